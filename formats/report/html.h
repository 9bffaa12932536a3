/* The pieces that both pages are made of. They need no script and load nothing. */
#ifndef MAPCTL_FORMATS_REPORT_HTML_H
#define MAPCTL_FORMATS_REPORT_HTML_H

#include <stdio.h>

#include "formats/report/report.h"

/* Writes `markup` with each %s replaced by a string as plain text. The only other conversions are
 * %d, %g (to a hundredth) and %%. Very long strings are cut. */
void html(FILE *out, const char *markup, ...) PRINTF_LIKE(2, 3);

/* Up to and including the heading "KIND of NAME". */
void html_begin(FILE *out, const char *kind, const struct subject *subject);
void html_end(FILE *out);

/* A headline figure, inside <div class=tiles>. */
void html_tile(FILE *out, const char *title, const char *figure, const char *remark);

/* A table cell with a bar, filled to `share` of 1, beside its text. */
void html_bar_cell(FILE *out, double share, const char *text);

void html_style(FILE *out);

/* The classes s0 to s5 of the style sheet. s5 reaches up to the `most` that a picture holds, and
 * each of the others to half of the next: on a wider scale, light traffic would look like heavy. */
enum { SHADES = 6 };

/* For a value above 0. */
int shade_of(double value, double most);
void html_legend(FILE *out, double most, const char *unit, const char *meaning);

#endif
