/* Line i holds the first core of rank i, counted over the whole machine. */
#include "formats/graph/weights.h"
#include "formats/launcher/formats.h"
#include "formats/launcher/mapping.h"

static int write_list(FILE *out, const struct placement *placement, struct error *err) {
    (void)err;
    for (int32_t v = 0; v < placement->plan->ranks; v++) {
        put_integer(out, 0, placement_binding(placement, v)->core);
        putc_unlocked('\n', out);
    }
    return 0;
}

static int read_list(struct lines *in, struct mapping *mapping, struct error *err) {
    const int32_t cores = mapping->plan->machine->tree.leaves;
    int rc;
    for (int64_t rank = 0, core; (rc = lines_next_data(in, "#", err)) > 0; rank++)
        if (lines_integer(in, "the core", 0, cores - 1, &core, err) < 0 || lines_end(in, err) < 0 ||
            mapping_put(mapping, rank, (int32_t)core, err) < 0)
            return -1;
    return rc;
}

const struct placement_format list_format = {"list", .write = write_list, .read = read_list};
