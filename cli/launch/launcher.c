#include "cli/launch/launcher.h"

#include <string.h>

#include "cli/launch/job.h"
#include "cli/launch/memory_file.h"
#include "cli/launch/shell.h"
#include "core/base/memory.h"
#include "formats/text/text.h"

/* A family's programs are tried in order. Every MPI has an mpirun and an mpiexec, so those count
 * only if their --version holds the family's sign. Intel's is a Hydra too, and so comes first. */
static const struct family {
    enum launcher_kind kind;
    const char *name, *alias, *sign, *programs[4];
} families[] = {
    {LAUNCHER_SRUN, "slurm", .programs = {"srun"}},
    {LAUNCHER_INTEL, "intel", "intelmpi", "Intel(R) MPI", {"mpirun", "mpiexec"}},
    {LAUNCHER_HYDRA, "mpich", "hydra", "HYDRA", {"mpiexec.hydra", "mpirun", "mpiexec"}},
    {LAUNCHER_OPEN_MPI, "openmpi", "ompi", "Open", {"mpirun", "mpirun.openmpi", "mpiexec"}},
    {LAUNCHER_FLUX, "flux", .programs = {"flux"}},
    {LAUNCHER_TORCHRUN, "torchrun", .programs = {"torchrun"}},
};

static const char choices[] =
    "give --launcher srun, mpirun, openmpi, mpich, intel, flux or torchrun, or the path of one";

static const char *file_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static const struct family *family_by_program(const char *program) {
    for (const struct family *row = families; row < families + COUNT_OF(families); row++)
        if (!row->sign && strcmp(file_name(program), row->programs[0]) == 0) return row;
    return NULL;
}

bool is_launcher(const char *program) {
    const struct span name = span_of(file_name(program));
    return family_by_program(program) || span_starts(name, "mpirun") ||
           span_starts(name, "mpiexec");
}

/* An mpirun that does not say whose it is passes for Open MPI's: `exec` stops a wrong launch. */
static int identify(const char *program, enum launcher_kind *kind, struct error *err) {
    const struct family *known = family_by_program(program);
    *kind = known ? known->kind : LAUNCHER_OPEN_MPI;
    if (known) return 0;
    struct memory_file command;
    if (memory_file_open(&command)) {
        shell_write(command.out, program);
        fputs(" --version", command.out);
    }
    int rc = memory_file_close(&command, 0, err);
    char *answer = NULL;
    if (rc == 0) rc = shell_ask(command.text, &answer, err);
    for (size_t i = 0; rc == 0 && !known && i < COUNT_OF(families); i++)
        if (families[i].sign && strstr(answer, families[i].sign)) known = &families[i];
    free(command.text);
    free(answer);
    if (known) *kind = known->kind;
    if (rc < 0 || known || is_launcher(program)) return rc;
    return error_usage(err, choices, "'%s' is no launcher that mapctl knows", program);
}

/* 1: the program is there, and *out is filled; 0: it is not; -1: an error. */
static int try_program(const char *program, struct launcher *out, struct error *err) {
    if (!program_find(program, out->program)) return 0;
    snprintf(out->program, sizeof out->program, "%s", program);
    return identify(program, &out->kind, err) < 0 ? -1 : 1;
}

static int find_of_family(const struct family *family, struct launcher *out, struct error *err) {
    for (const char *const *program = family->programs; *program; program++) {
        const int found = try_program(*program, out, err);
        if (found < 0 || (found && out->kind == family->kind)) return found;
    }
    return 0;
}

static int find_unasked(struct launcher *out, struct error *err) {
    /* Flux may run inside Slurm's job. */
    const char *const programs[] = {getenv("FLUX_URI") ? "flux" : NULL,
                                    getenv("SLURM_JOB_ID") ? "srun" : NULL, "mpirun", "mpiexec"};
    int found = 0;
    for (size_t i = 0; i < COUNT_OF(programs) && !found; i++)
        if (programs[i]) found = try_program(programs[i], out, err);
    return found;
}

int launcher_find(const char *name, struct launcher *out, struct error *err) {
    const struct family *family = NULL;
    for (const struct family *row = families; name && row < families + COUNT_OF(families); row++)
        if (span_is(span_of(name), row->name) || (row->alias && span_is(span_of(name), row->alias)))
            family = row;
    int found;
    if (family)
        found = find_of_family(family, out, err);
    else
        found = name ? try_program(name, out, err) : find_unasked(out, err);
    if (found) return found < 0 ? -1 : 0;
    if (!name)
        return error_set(err, "is the MPI module loaded? Or give --launcher",
                         "found no launcher: no mpirun, and no job of Slurm or Flux");
    error_fill(err, !family && !is_launcher(name), NULL, 0, choices,
               "the launcher '%s' is not on the PATH", name);
    return -1;
}
