/* libFuzzer's entry. MAPCTL_FUZZ names the target. */
#include "core/base/memory.h"
#include "tests/fuzz/targets.h"

static const struct {
    const char *name;
    fuzz_target *run;
} targets[] = {
    {"graphs", fuzz_graphs},   {"clusters", fuzz_clusters},   {"npy", fuzz_npy},
    {"npz", fuzz_npz},         {"meshes", fuzz_meshes},       {"monitoring", fuzz_monitoring},
    {"reports", fuzz_reports}, {"pytorch", fuzz_pytorch},     {"mappings", fuzz_mappings},
    {"yaml", fuzz_yaml},       {"hostlists", fuzz_hostlists}, {"networks", fuzz_networks},
    {"tleaf", fuzz_tleaf},
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int __wrap_lines_open(struct lines *in, const char *path, struct error *err);

/* The linker puts this in place of lines_open(), so that no input can have a file opened. */
int __wrap_lines_open(struct lines *in, const char *path, struct error *err) {
    *in = (struct lines){0};
    return error_at(err, path, 0, "there are no files here", "cannot open");
}

void echo_open(struct echo *echo) {
    echo->out = open_memstream(&echo->bytes, &echo->size);
    assert(echo->out);
}

struct lines echo_lines(struct echo *echo) {
    struct lines in;
    struct error err;
    assert(fclose(echo->out) == 0);
    assert(lines_from_memory(&in, "echo", echo->bytes, echo->size, &err) == 0);
    free(echo->bytes);
    return in;
}

static fuzz_target *chosen_target(void) {
    const char *name = getenv("MAPCTL_FUZZ");
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (strcmp(name, targets[i].name) == 0) return targets[i].run;
    fputs("MAPCTL_FUZZ names no target\n", stderr);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2) return 0;
    struct lines in;
    struct error err = {0};
    assert(lines_from_memory(&in, "input", bytes + 2, size - 2, &err) == 0);
    const int rc = chosen_target()(&in, (struct choice){bytes[0], bytes[1]}, &err);
    lines_close(&in);
    assert(rc == 0 || (rc == -1 && err.message[0] && err.hint[0]));
    if (rc < 0 && getenv("MAPCTL_FUZZ_VALID")) {
        fprintf(stderr, "%s:%ld: %s\n", err.file, err.line, err.message);
        abort();
    }
    return 0;
}
