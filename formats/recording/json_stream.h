/* Walks through a JSON text one value at a time. A profiler's trace may hold gigabytes of events,
 * of which few are worth parsing. */
#ifndef MAPCTL_FORMATS_RECORDING_JSON_STREAM_H
#define MAPCTL_FORMATS_RECORDING_JSON_STREAM_H

#include "formats/text/lines.h"

/* Takes the bracket if it comes next, after any blanks, commas and colons: 1 if so, else 0 or -1.
 * The end of the input is an error. */
int json_stream_bracket(struct lines *in, char bracket, struct error *err);

/* Takes the text of the next key or value, checking no more than that its brackets close. */
int json_stream_value(struct lines *in, struct span *text, struct error *err);

#endif
