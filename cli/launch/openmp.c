/* An OpenMP runtime that is told to bind pins the main thread to the first place as soon as it is
 * loaded, and every later thread and child inherits that one core. That is right for a program
 * whose threads are all OpenMP's, and ruins one that only links a library which has them. */
#include "cli/launch/openmp.h"

#include <limits.h>
#include <string.h>

#include "cli/launch/job.h"
#include "cli/launch/memory_file.h"
#include "core/base/limits.h"
#include "core/base/memory.h"

enum { LINE_BYTES = 256 };

static void read_first_line(const char *path, char line[LINE_BYTES]) {
    FILE *in = fopen(path, "re");
    if (!in || !fgets(line, LINE_BYTES, in)) line[0] = '\0';
    line[strcspn(line, "\n")] = '\0';
    if (in) fclose(in);
}

static bool is_python(const char *program) {
    const char *slash = strrchr(program, '/');
    char path[PATH_MAX], line[LINE_BYTES] = "";
    if (span_starts(span_of(slash ? slash + 1 : program), "python")) return true;
    if (program_find(program, path)) read_first_line(path, line);
    return strncmp(line, "#!", 2) == 0 && strstr(line, "python");
}

static void write_place(FILE *out, const struct numbers *cpus, const struct numbers *among) {
    const char *before = "{";
    for (int32_t i = 0; i < cpus->count; i++) {
        if (!numbers_hold(among, cpus->items[i])) continue;
        fprintf(out, "%s%d", before, cpus->items[i]);
        before = ",";
    }
    fputc('}', out);
}

/* A place for each core, as "cores" gives, except that the main thread's holds them all. */
static int write_places(FILE *out, const struct numbers *cpus, struct error *err) {
    struct numbers core = {0};
    int rc = 0;
    write_place(out, cpus, cpus);
    for (int32_t i = 1; i < cpus->count && rc == 0; i++) {
        char path[96], line[LINE_BYTES];
        snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list",
                 cpus->items[i]);
        read_first_line(path, line);
        if (!line[0]) snprintf(line, sizeof line, "%d", cpus->items[i]);
        rc = numbers_parse(span_of(line), MAX_LISTED_CPUS, &core, err);
        bool is_first = rc == 0;
        for (int32_t t = 0; t < core.count && core.items[t] < cpus->items[i]; t++)
            is_first &= !numbers_hold(cpus, core.items[t]);
        if (!is_first) continue;
        fputc(',', out);
        write_place(out, &core, cpus);
    }
    free(core.items);
    return rc;
}

static int set_places(const char *program, int32_t cores, const struct numbers *cpus,
                      struct error *err) {
    if (cores == 1 || !is_python(program))
        return setenv("OMP_PLACES", "cores", false) < 0 ? error_memory(err) : 0;
    struct memory_file places;
    int rc = memory_file_open(&places) ? write_places(places.out, cpus, err) : 0;
    rc = memory_file_close(&places, rc, err);
    if (rc == 0 && setenv("OMP_PLACES", places.text, false) < 0) rc = error_memory(err);
    free(places.text);
    return rc;
}

int openmp_set(const struct task *task, const char *program, int32_t cores,
               const struct numbers *cpus, struct error *err) {
    char number[16];
    snprintf(number, sizeof number, "%d", cores);
    if (setenv("OMP_NUM_THREADS", number, false) < 0) return error_memory(err);
    /* Several cores and one thread: the cores are meant for something else. */
    const char *threads = getenv("OMP_NUM_THREADS");
    if (cores > 1 && (task->by_torchrun || (threads && strcmp(threads, "1") == 0))) return 0;
    if (setenv("OMP_PROC_BIND", "close", false) < 0) return error_memory(err);
    return set_places(program, cores, cpus, err);
}
