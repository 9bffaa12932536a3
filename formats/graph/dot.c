/* Graphviz's DOT language, for drawing. */
#include <ctype.h>

#include "formats/graph/weights.h"

/* Layouts sum weights in 32 bits, and multiply them first. */
enum { MAX_PULL = 10000 };

/* Graphviz reads escapes and HTML entities in a label. */
static void put_label(FILE *out, const char *label) {
    for (; *label; label++) {
        if (*label == '"' || *label == '\\') fputc('\\', out);
        fputc(iscntrl((unsigned char)*label) ? ' ' : *label, out);
        if (*label == '&') fputs("amp;", out);
    }
}

static void dot_write(FILE *out, const struct graph_rows *rows) {
    const long double heaviest = row_totals(rows).heaviest;
    const bool scaled = heaviest > MAX_PULL || (rows->real && heaviest > 0);
    if (scaled)
        note(rows->notes, "scaled the layout's weights to at most %d; the labels are exact",
             MAX_PULL);
    fputs("graph traffic {\n", out);
    for (int32_t v = 0; v < rows->n && !ferror(out); v++) {
        const struct graph_row row = rows->row(rows->context, v);
        fprintf(out, "  %d", v);
        if (rows->labels && *rows->labels[v]) {
            fputs(" [label=\"", out);
            put_label(out, rows->labels[v]);
            fputs("\"]", out);
        }
        fputs(";\n", out);
        for (size_t i = 0; i < row.count && row.to[i] < v; i++) {
            fprintf(out, "  %d -- %d [weight", row.to[i], v);
            put_integer(out, '=',
                        weight_scaled(row.weight[i], rows->real, scaled ? MAX_PULL / heaviest : 1));
            fputs(", label=", out);
            put_weight(out, '"', row.weight[i], rows->real);
            fputs("\"];\n", out);
        }
    }
    fputs("}\n", out);
}

const struct graph_format dot_format = {.name = "dot", .suffix = ".dot", .write = dot_write};
