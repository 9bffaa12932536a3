/* The mapping table, mapctl-mapping(5), row by row. */
#ifndef MAPCTL_FORMATS_LAUNCHER_TABLE_H
#define MAPCTL_FORMATS_LAUNCHER_TABLE_H

#include <stdio.h>

#include "formats/text/lines.h"

#define TABLE_SIGNATURE "# mapctl table "
enum { TABLE_VERSION = 2 };

/* Start with {.in = in}. */
struct rank_table {
    struct lines *in;
    FILE *identities;       /* if not NULL, gets the lines of identities.h, without their prefix */
    bool versioned;         /* mapctl wrote it; a table typed by hand has no header */
    int64_t declared, rows; /* in the header; so far */
    long examined;          /* the line up to which nothing can be skipped */
};

/* 1: a row, whose rank is taken and whose other columns are in `in->rest`; 0: the end of a table
 * that is whole; -1: an error. */
int rank_table_next(struct rank_table *table, int64_t *rank, struct error *err);

/* Counts and passes over rows that are not `rank`'s, many at a time and without checking them. It
 * may stop before any row. */
int rank_table_skip(struct rank_table *table, int64_t rank, struct error *err);

/* They last until the next row is read. `gpu` may be empty. */
struct rank_row {
    struct span host, cores, cpus, gpu;
};

int rank_table_columns(struct rank_table *table, struct rank_row *row, struct error *err);

#endif
