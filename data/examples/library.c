/* Maps, scores and partitions through libmapctl.
 *
 *     cc library.c $(pkg-config --cflags --libs mapctl) && ./a.out
 */
#include <mapctl.h>
#include <stdio.h>

enum { RANKS = 16 };

int main(void) {
    /* Each rank talks to the next in a ring, and far more to the one across from it. */
    int32_t from[2 * RANKS], to[2 * RANKS];
    double bytes[2 * RANKS];
    for (int32_t i = 0; i < 2 * RANKS; i++) {
        from[i] = i / 2;
        to[i] = (from[i] + (i % 2 ? RANKS / 2 : 1)) % RANKS;
        bytes[i] = i % 2 ? 1e6 : 1e3;
    }

    mapctl_error error;
    mapctl_machine *machine = NULL;
    mapctl_mapping *mapping = NULL;
    mapctl_scores *scores = NULL;
    mapctl_parts *parts = NULL;
    mapctl_graph *graph =
        mapctl_graph_from_sends(RANKS, sizeof bytes / sizeof *bytes, from, to, bytes, &error);
    /* 4 hosts of 2 packages of 2 cores */
    if (graph) machine = mapctl_machine_from_hierarchy("4:2:2", NULL, &error);
    if (machine) mapping = mapctl_map(graph, machine, NULL, &error);
    if (mapping)
        scores = mapctl_score(graph, machine, mapctl_mapping_cores(mapping), 1, NULL, &error);
    if (scores) parts = mapctl_partition(graph, 4, NULL, &error);

    const int failed = !parts;
    if (failed) {
        fprintf(stderr, "mapctl: %s\n", error.message);
    } else {
        for (int32_t rank = 0; rank < RANKS; rank++)
            printf("rank %d: core %d, on host %s\n", rank, mapctl_mapping_cores(mapping)[rank],
                   mapctl_mapping_host(mapping, rank));
        printf("cost %.0f, default order %.0f\n", mapctl_scores_figure(scores, 0, "cost"),
               mapctl_scores_figure(scores, 0, "default_cost"));
        printf("4 clusters cut %.0f\n", mapctl_parts_cut(parts));
    }

    mapctl_parts_free(parts);
    mapctl_scores_free(scores);
    mapctl_mapping_free(mapping);
    mapctl_machine_free(machine);
    mapctl_graph_free(graph);
    return failed;
}
