/* KONECT's edge lists, whose first line says what they are: "% sym unweighted". Their columns are
 * the two ends, counted from 1, then perhaps a weight and a time. */
#ifndef MAPCTL_FORMATS_TABLE_KONECT_H
#define MAPCTL_FORMATS_TABLE_KONECT_H

#include "formats/table/columns.h"
#include "formats/table/ids.h"

struct konect {
    bool found;
    bool bipartite;   /* each end's column counts its own vertices */
    bool weighted;    /* the third column is an amount, and not a sign */
    int64_t sizes[2]; /* the vertices of each column, if the second line gives them; else 0 */
};

bool konect_has_banner(struct span head);

/* Consumes nothing. Other lists are not `found`, and then the rest does nothing. */
int konect_open(struct lines *in, struct konect *konect, struct error *err);

void konect_apply(const struct konect *konect, const struct graph_request *request,
                  struct columns *columns, struct ids *ids);

/* After the last row: whether konect_finish() takes the place of ids_finish(). */
bool konect_counts_from_1(const struct konect *konect, const struct ids *ids);

/* Counts from 0, and puts the second kind of vertices behind the first. */
int konect_finish(const struct konect *konect, const struct graph_request *request,
                  const char *path, struct graph_input *input, struct error *err);

#endif
