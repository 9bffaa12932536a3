/* Adds up the traffic of several inputs. */
#ifndef MAPCTL_FORMATS_GRAPH_SUM_H
#define MAPCTL_FORMATS_GRAPH_SUM_H

#include "formats/graph/formats.h"

/* sum->graph += term->graph x factor, for a factor >= 0 and a *sum that starts as {0}. The sum has
 * the ranks of its largest term. Terms must have the same labels, or none. It takes over the
 * labels, and the vertex weights of the first term that has them for every rank. */
int graph_sum_add(struct graph_input *sum, struct graph_input *term, double factor,
                  struct error *err);

#endif
