#include "formats/machine/overview.h"

#include <inttypes.h>

#include "core/base/memory.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/numbers.h"
#include "formats/network/overview.h"

/* What ranks can use. */
struct totals {
    int32_t hosts, cores;
    int64_t cpus, gpus;
};

static void count_host(const struct host_kind *kind, struct totals *totals) {
    const int32_t before = totals->cores;
    for (const struct core *core = kind->cores; core < kind->cores + kind->core_count; core++) {
        totals->cores += !core->barred;
        totals->cpus += core->barred ? 0 : core->cpu_count;
    }
    totals->hosts += totals->cores > before;
    totals->gpus += kind->gpu_count;
}

static struct totals count_machine(const struct machine *machine) {
    struct totals totals = {0};
    for (int32_t h = 0; h < machine->host_count; h++)
        count_host(&machine->kinds[machine->hosts[h].kind], &totals);
    return totals;
}

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

static void write_totals(FILE *out, struct totals totals) {
    fprintf(out, "%d core%s", totals.cores, plural(totals.cores));
    if (totals.cpus > totals.cores) fprintf(out, ", %" PRId64 " hardware threads", totals.cpus);
    if (totals.gpus) fprintf(out, ", %" PRId64 " GPU%s", totals.gpus, plural(totals.gpus));
}

static void write_levels(FILE *out, const struct tree *tree) {
    const int width = 2 * tree->depth + 8;
    if (tree->depth)
        fprintf(out, "\n%-*s %9s %12s %10s\n", width, "level", "count", "cores each", "distance");
    for (int l = 0; l < tree->depth; l++) {
        const struct level *level = &tree->level[l];
        int32_t least = INT32_MAX, most = 0;
        for (int32_t g = 0; g < level->count; g++) {
            const int32_t size = level->first[g + 1] - level->first[g];
            if (size < least) least = size;
            if (size > most) most = size;
        }
        char sizes[32];
        snprintf(sizes, sizeof sizes, least < most ? "%d-%d" : "%d", least, most);
        fprintf(out, "%*s%-*s %9d %12s %10.12g\n", 2 * l, "", width - 2 * l, level->name,
                level->count, sizes, level->distance);
    }
}

/* Prints the list, if it holds anything, and empties it. */
static void write_list(FILE *out, const char *title, struct numbers *list) {
    if (list->count == 0) return;
    numbers_sort(list);
    fprintf(out, "  %s ", title);
    numbers_write(out, list->items, list->count);
    fputc('\n', out);
    list->count = 0;
}

static void write_details(FILE *out, const struct host_kind *kind, struct numbers *list) {
    for (const struct core *core = kind->cores; core < kind->cores + kind->core_count; core++)
        for (int32_t i = 0; i < core->cpu_count && !core->barred; i++)
            list->items[list->count++] = kind->cpus[core->first_cpu + i];
    write_list(out, "CPUs", list);
    for (int32_t c = 0; c < kind->core_count; c++)
        if (kind->cores[c].speed) list->items[list->count++] = c;
    write_list(out, "slower cores", list);
    for (int32_t c = 0; c < kind->core_count; c++)
        if (kind->cores[c].barred) list->items[list->count++] = c;
    write_list(out, "outside the job's affinity mask: cores", list);
    for (int32_t g = 0; g < kind->gpu_count; g++) {
        const struct gpu *gpu = &kind->gpus[g];
        fprintf(out, "  GPU %d (%s) near cores %d-%d\n", gpu->number, gpu_vendor_names[gpu->vendor],
                gpu->first_core, gpu->first_core + gpu->core_count - 1);
    }
}

static int compare_sorts(const struct host *x, const struct host *y) {
    return x->kind != y->kind ? x->kind - y->kind : y->max_ranks - x->max_ranks;
}

static int compare_hosts(const void *a, const void *b) {
    const struct host *x = a, *y = b;
    return compare_sorts(x, y) ? compare_sorts(x, y) : x->order - y->order;
}

/* One paragraph for all hosts that are alike. */
static void write_hosts(FILE *out, const struct machine *machine, struct host *hosts,
                        const char **names, struct numbers *list) {
    for (int32_t h = 0; h < machine->host_count; h++) hosts[h] = machine->hosts[h];
    qsort(hosts, machine->host_count, sizeof *hosts, compare_hosts);
    for (int32_t h = 0, end; h < machine->host_count; h = end) {
        for (end = h; end < machine->host_count && !compare_sorts(hosts + h, hosts + end); end++)
            names[end - h] = hosts[end].name;
        struct totals each = {0};
        count_host(&machine->kinds[hosts[h].kind], &each);
        fputc('\n', out);
        hostlist_write(out, names, end - h);
        fputs(": ", out);
        write_totals(out, each);
        if (hosts[h].max_ranks)
            fprintf(out, ", at most %d rank%s", hosts[h].max_ranks, plural(hosts[h].max_ranks));
        fputs(end - h > 1 ? " each\n" : "\n", out);
        write_details(out, &machine->kinds[hosts[h].kind], list);
    }
}

int overview_write_text(FILE *out, const struct machine *machine, struct error *err) {
    int32_t most_cpus = 0;
    for (int32_t k = 0; k < machine->kind_count; k++)
        if (machine->kinds[k].cpu_count > most_cpus) most_cpus = machine->kinds[k].cpu_count;
    struct numbers list = {.items = array_new(most_cpus, sizeof *list.items)};
    struct host *hosts = array_new(machine->host_count, sizeof *hosts);
    const char **names = array_new(machine->host_count, sizeof *names);
    const int rc = list.items && hosts && names ? 0 : error_memory(err);
    if (rc == 0) {
        const struct totals totals = count_machine(machine);
        fprintf(out, "%d host%s, ", totals.hosts, plural(totals.hosts));
        write_totals(out, totals);
        fputs(machine->assumed ? " (assumed)\n" : "\n", out);
        write_levels(out, &machine->tree);
        network_overview_write(out, machine);
        write_hosts(out, machine, hosts, names, &list);
    }
    free(list.items);
    free(hosts);
    free(names);
    return rc;
}

int overview_write_json(FILE *out, const struct machine *machine, struct error *err) {
    json_t *levels = json_array(), *hosts = json_array();
    for (int l = 0; l < machine->tree.depth; l++) {
        const struct level *level = &machine->tree.level[l];
        levels = json_appended(levels, json_pack("{ss si sf}", "name", level->name, "count",
                                                 level->count, "distance", level->distance));
    }
    for (const struct host *host = machine->hosts; host < machine->hosts + machine->host_count;
         host++) {
        struct totals own = {0};
        count_host(&machine->kinds[host->kind], &own);
        json_t *object = json_pack("{ss si si}", "name", host->name, "cores", own.cores,
                                   "max_ranks", host->max_ranks);
        hosts = json_appended(hosts, network_host_json(machine, host, object));
    }
    const struct totals totals = count_machine(machine);
    json_t *root = json_pack("{si si sI sI sb so so so}", "hosts", totals.hosts, "cores",
                             totals.cores, "cpus", (json_int_t)totals.cpus, "gpus",
                             (json_int_t)totals.gpus, "assumed", machine->assumed, "levels", levels,
                             "network", network_overview_json(machine), "host_list", hosts);
    char *text = json_text(root, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    if (!text) return error_memory(err);
    fprintf(out, "%s\n", text);
    free(text);
    return 0;
}
