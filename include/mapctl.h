/* mapctl: places the ranks of a parallel job on cores, partitions graphs, and scores mappings.
 * Build with `pkg-config --cflags --libs mapctl`. libmapctl(3) has the details.
 *
 * The library never forks, prints, exits, or changes the environment or signals. Any threads may
 * call it at once, and share whatever is passed as const. Everything counts from 0. */
#ifndef MAPCTL_H
#define MAPCTL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct mapctl_options mapctl_options;
typedef struct mapctl_graph mapctl_graph;
typedef struct mapctl_machine mapctl_machine;
typedef struct mapctl_mapping mapctl_mapping;
typedef struct mapctl_parts mapctl_parts;
typedef struct mapctl_scores mapctl_scores;

/* A call that fails returns NULL or -1, and fills its `error` unless that is NULL. */
typedef struct mapctl_error {
    char message[512], hint[512];
    char file[1024]; /* empty when no file is at fault */
    int64_t line;    /* 0 when no line is */
    int32_t usage;   /* 1 if the call was wrong, 0 if its input was or memory ran out */
} mapctl_error;

const char *mapctl_version(void);

/* Options have the names and values of the command's: "effort" and "strong", "nodes" and "4".
 * Wherever options are taken, NULL stands for the defaults. */
mapctl_options *mapctl_options_new(void);
int mapctl_options_set(mapctl_options *options, const char *name, const char *value,
                       mapctl_error *error);
void mapctl_options_on_warning(mapctl_options *options,
                               void (*warn)(void *context, const char *text), void *context);

/* An undirected graph as METIS takes it: the edges of vertex v lead to neighbours[offsets[v]] up
 * to before offsets[v + 1], and each is listed from both ends. NULL weights are all 1. The arrays
 * are borrowed, not copied: they must stay as they are until the graph is freed. */
mapctl_graph *mapctl_graph_from_csr(int32_t vertices, const int64_t *offsets,
                                    const int32_t *neighbours, const int64_t *edge_weights,
                                    const int64_t *vertex_weights, mapctl_error *error);
/* From sends in any order, which are added up by pair. This one copies. */
mapctl_graph *mapctl_graph_from_sends(int32_t ranks, int64_t sends, const int32_t *from,
                                      const int32_t *to, const double *bytes, mapctl_error *error);
mapctl_graph *mapctl_graph_read(const char *path, const mapctl_options *options,
                                mapctl_error *error);
int32_t mapctl_graph_vertices(const mapctl_graph *graph);

/* From a loaded hwloc topology (NULL: this host's), a file, or arities such as "32:2:16". */
struct hwloc_topology;
mapctl_machine *mapctl_machine_from_hwloc(struct hwloc_topology *topology,
                                          const mapctl_options *options, mapctl_error *error);
mapctl_machine *mapctl_machine_read(const char *path, const mapctl_options *options,
                                    mapctl_error *error);
mapctl_machine *mapctl_machine_from_hierarchy(const char *arities, const mapctl_options *options,
                                              mapctl_error *error);
int32_t mapctl_machine_cores(const mapctl_machine *machine);

/* Places each vertex of the graph as a rank. The machine must outlive the mapping. */
mapctl_mapping *mapctl_map(const mapctl_graph *graph, const mapctl_machine *machine,
                           const mapctl_options *options, mapctl_error *error);
/* Each rank's first core, counted depth-first over the whole machine. */
const int32_t *mapctl_mapping_cores(const mapctl_mapping *mapping);
const char *mapctl_mapping_host(const mapctl_mapping *mapping, int32_t rank);
/* Returns how many CPUs the rank has, and writes at most `room` of their OS numbers. */
int32_t mapctl_mapping_cpus(const mapctl_mapping *mapping, int32_t rank, int32_t *cpus,
                            int32_t room);

mapctl_parts *mapctl_partition(const mapctl_graph *graph, int32_t clusters,
                               const mapctl_options *options, mapctl_error *error);
/* One cluster for each core, at the least cost: cluster i belongs on core i. */
mapctl_parts *mapctl_partition_onto(const mapctl_graph *graph, const mapctl_machine *machine,
                                    const mapctl_options *options, mapctl_error *error);
const int32_t *mapctl_parts_clusters(const mapctl_parts *parts); /* of each vertex */
double mapctl_parts_cut(const mapctl_parts *parts);
double mapctl_parts_cost(const mapctl_parts *parts); /* on the machine; without one, the cut */

/* Scores mappings that lie one after another in `cores`, each like mapctl_mapping_cores(). */
mapctl_scores *mapctl_score(const mapctl_graph *graph, const mapctl_machine *machine,
                            const int32_t *cores, int32_t mappings, const mapctl_options *options,
                            mapctl_error *error);
/* A figure of one mapping, such as "cost" or "default_cost"; NaN if there is none of that name. */
double mapctl_scores_figure(const mapctl_scores *scores, int32_t mapping, const char *name);

/* Each accepts NULL. */
void mapctl_options_free(mapctl_options *options);
void mapctl_graph_free(mapctl_graph *graph);
void mapctl_machine_free(mapctl_machine *machine);
void mapctl_mapping_free(mapctl_mapping *mapping);
void mapctl_parts_free(mapctl_parts *parts);
void mapctl_scores_free(mapctl_scores *scores);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
