#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/files/input.h"
#include "cli/files/output.h"
#include "core/base/memory.h"
#include "core/pattern/pattern.h"

#define MAX_SIZE 1e15 /* of any count of bytes, items or cells */
#define USUAL_ORDER "tp-cp-ep-dp-pp"

enum { MOST_COUNTS_SHOWN = 32 };

static const struct option parameters[] = {
    {"dims", OPTION_TEXT, "AxBx...", .help = "stencil, pencil: ranks along each dimension"},
    {"domain", OPTION_TEXT, "AxBx...", .help = "stencil, pencil: cells of the whole domain"},
    {"periodic", OPTION_FLAG, .help = "stencil: wrap round in every dimension"},
    {"periodic-dims", OPTION_TEXT, "D,...", .help = "stencil: wrap round in these, counted from 0"},
    {"corners", OPTION_FLAG, .help = "stencil: exchange edges and corners, not only faces"},
    {"halo", OPTION_INTEGER, "N", "stencil: layers of cells (default 1)", .min = 1,
     .max = MAX_SIZE},
    {"tensor", OPTION_INTEGER, "N", "training: tensor-parallel ranks (default 1)", .min = 1,
     .max = MAX_VERTICES},
    {"pipeline", OPTION_INTEGER, "N", "training: pipeline stages (default 1)", .min = 1,
     .max = MAX_VERTICES},
    {"data", OPTION_INTEGER, "N", "training: data-parallel replicas (default 1)", .min = 1,
     .max = MAX_VERTICES},
    {"context", OPTION_INTEGER, "N", "training: ranks that share a sequence (default 1)", .min = 1,
     .max = MAX_VERTICES},
    {"expert", OPTION_INTEGER, "N", "training: ranks that share the experts (default 1)", .min = 1,
     .max = MAX_VERTICES},
    {"order", OPTION_TEXT, "AXES", .help = "training: fastest first (default " USUAL_ORDER ")"},
    {"tensor-bytes", OPTION_INTEGER, "N", "training: summed in a tensor group (default 100000)",
     .max = MAX_SIZE},
    {"pipeline-bytes", OPTION_INTEGER, "N", "training: each way between stages (default 1000)",
     .max = MAX_SIZE},
    {"data-bytes", OPTION_INTEGER, "N", "training: summed between replicas (default 10000)",
     .max = MAX_SIZE},
    {"context-bytes", OPTION_INTEGER, "N", "training: passed round a context ring (default 30000)",
     .max = MAX_SIZE},
    {"expert-bytes", OPTION_INTEGER, "N", "training: to each other expert rank (default 10000)",
     .max = MAX_SIZE},
    {"expert-data-bytes", OPTION_INTEGER, "N",
     "training: summed between replicas of experts (default 10000)", .max = MAX_SIZE},
    {"ranks", OPTION_INTEGER, "N", "ring, collectives: how many ranks", .min = 1,
     .max = MAX_VERTICES},
    {"algorithm", OPTION_CHOICE, .help = "collectives: how the data is routed",
     .choices = algorithm_name},
    {"root", OPTION_INTEGER, "RANK", "collectives: the root (default 0)", .max = MAX_VERTICES},
    {"items", OPTION_INTEGER, "N", "collectives: the vector's length, or items to share out",
     .max = MAX_SIZE},
    {"counts", OPTION_TEXT, "N,...", .help = "scatter, gather, allgather: each rank's items"},
    {"bytes", OPTION_INTEGER, "N", "size of a message, or of one item or cell (default 1)",
     .max = MAX_SIZE},
    {0},
};

static const char *kind_name(size_t index) {
    return pattern_kind_at(index) ? pattern_kind_at(index)->name : NULL;
}

static bool kind_takes(const struct pattern_kind *kind, const char *name) {
    struct span rest = {kind->parameters, kind->parameters + strlen(kind->parameters)}, word;
    while (span_word(&rest, &word))
        if (span_is(word, name)) return true;
    return false;
}

static int check_parameters(const struct call *call, const struct pattern_kind *kind,
                            struct error *err) {
    for (const struct option *option = parameters; option->name; option++) {
        if (!call_has(call, option->name) || kind_takes(kind, option->name)) continue;
        error_fill(err, true, NULL, 0, NULL, "--%s does not apply to %s", option->name, kind->name);
        error_hint(err, "the options of %s are: %s", kind->name, kind->parameters);
        return -1;
    }
    if (call_has(call, "items") && call_has(call, "counts"))
        return error_usage(err, "keep one of them", "--items and --counts are both given");
    return 0;
}

/* Reads an option's list of numbers from `min` to `max`, parted by x, commas or blanks. Returns how
 * many there are, 0 if the option was not given. */
static int parse_list(const struct call *call, const char *name, int64_t min, int64_t max,
                      int64_t *values, size_t room, struct error *err) {
    const char *text = call_text(call, name);
    if (!text) return 0;
    const char *blanks = " \t\r\n", *at = text + strspn(text, blanks);
    for (size_t count = 0; isdigit((unsigned char)*at);) {
        if (count == room)
            return error_usage(err, "give fewer", "--%s has more than %zu numbers", name, room);
        char *end;
        values[count] = strtoll(at, &end, 10);
        if (values[count] < min || values[count++] > max) break;
        at = end + strspn(end, blanks);
        if (!*at) return (int)count;
        if (strchr("xX,", *at)) at += 1 + strspn(at + 1, blanks);
    }
    error_fill(err, true, NULL, 0, NULL, "--%s cannot be '%.100s'", name, text);
    error_hint(err, "give whole numbers from %" PRId64 " to %" PRId64 ", parted by x or commas",
               min, max);
    return -1;
}

static int parse_shape(const struct call *call, const char *name, struct shape *shape,
                       struct error *err) {
    shape->count = parse_list(call, name, 1, MAX_SIZE, shape->size, MAX_DIMENSIONS, err);
    return shape->count;
}

static int parse_grid(const struct call *call, struct pattern *pattern, struct error *err) {
    if (parse_shape(call, "dims", &pattern->dims, err) < 0) return -1;
    if (parse_shape(call, "domain", &pattern->domain, err) < 0) return -1;
    if (pattern->dims.count == 0) return 0;
    int64_t wrapped[MAX_DIMENSIONS];
    const int count =
        parse_list(call, "periodic-dims", 0, pattern->dims.count - 1, wrapped, MAX_DIMENSIONS, err);
    for (int d = 0; d < pattern->dims.count; d++)
        pattern->periodic[d] = count == 0 && call_has(call, "periodic");
    for (int i = 0; i < count; i++) pattern->periodic[wrapped[i]] = true;
    return count;
}

/* Sets pattern->offset to *offset, which the caller frees. */
static int parse_counts(const struct call *call, struct pattern *pattern, int64_t **offset,
                        struct error *err) {
    if (!call_has(call, "counts")) return 0;
    const size_t room = strlen(call_text(call, "counts"));
    int64_t *sums = array_new(room + 1, sizeof *sums);
    if (!sums) return error_memory(err);
    pattern->offset = *offset = sums;
    const int count = parse_list(call, "counts", 0, MAX_SIZE, sums + 1, room, err);
    if (count < 0) return -1;
    if (pattern->ranks && pattern->ranks != count)
        return error_usage(err, "give one count for each rank, 0 if it holds nothing",
                           "--counts has %d numbers for %d ranks", count, pattern->ranks);
    pattern->ranks = count;
    for (int i = 0; i < count; i++)
        if ((sums[i + 1] += sums[i]) > (int64_t)MAX_SIZE)
            return error_usage(err, "use a larger item, with --bytes",
                               "--counts add up to more than %g", MAX_SIZE);
    return 0;
}

static struct pattern parse_numbers(const struct call *call, const struct pattern_kind *kind) {
    return (struct pattern){
        .kind = kind,
        .algorithm = (enum algorithm)call_choice(call, "algorithm"),
        .ranks = (int32_t)call_integer(call, "ranks", 0),
        .root = (int32_t)call_integer(call, "root", 0),
        .bytes = call_integer(call, "bytes", 1),
        .items = call_integer(call, "items", -1),
        .corners = call_has(call, "corners"),
        .halo = call_integer(call, "halo", 1),
    };
}

static const struct {
    const char *abbreviation, *option, *bytes_option;
    int64_t bytes;
} axes[TRAINING_AXES] = {
    [AXIS_TENSOR] = {"tp", "tensor", "tensor-bytes", 100000},
    [AXIS_CONTEXT] = {"cp", "context", "context-bytes", 30000},
    [AXIS_EXPERT] = {"ep", "expert", "expert-bytes", 10000},
    [AXIS_DATA] = {"dp", "data", "data-bytes", 10000},
    [AXIS_PIPELINE] = {"pp", "pipeline", "pipeline-bytes", 1000},
};

/* An axis of one rank may be left out. The experts need the data axis, for their replicas. */
static int parse_order(const char *text, struct training *training, struct error *err) {
    const char *hint = "name each axis once, as in --order " USUAL_ORDER, *separators = "-, ";
    bool named[TRAINING_AXES] = {0};
    int count = 0;
    for (const char *at = text; *(at += strspn(at, separators)); at += strcspn(at, separators)) {
        const struct span name = {at, at + strcspn(at, separators)};
        enum training_axis axis = 0;
        while (!span_is(name, axes[axis].abbreviation) || named[axis])
            if (++axis == TRAINING_AXES)
                return error_usage(err, hint, "--order cannot be '%.100s'", text);
        named[training->order[count++] = axis] = true;
    }
    for (enum training_axis axis = 0; axis < TRAINING_AXES; axis++) {
        if (named[axis]) continue;
        if (training->ranks[axis] > 1 || (axis == AXIS_DATA && training->ranks[AXIS_EXPERT] > 1))
            return error_usage(err, hint, "--order lacks %s", axes[axis].abbreviation);
        training->order[count++] = axis;
    }
    return 0;
}

static int parse_training(const struct call *call, struct training *training, struct error *err) {
    bool divided = false;
    for (int axis = 0; axis < TRAINING_AXES; axis++) {
        training->ranks[axis] = call_integer(call, axes[axis].option, 1);
        training->bytes[axis] = call_integer(call, axes[axis].bytes_option, axes[axis].bytes);
        divided |= training->ranks[axis] > 1;
    }
    training->expert_data_bytes = call_integer(call, "expert-data-bytes", axes[AXIS_DATA].bytes);
    if (!divided)
        return error_usage(err, "write, for example, --tensor 8 --pipeline 4 --data 16",
                           "training needs --tensor, --context, --pipeline or --data above 1");
    const char *order = call_text(call, "order");
    return parse_order(order ? order : USUAL_ORDER, training, err);
}

static int check_ranks(const struct pattern *pattern, struct error *err) {
    const struct pattern_kind *kind = pattern->kind;
    if (kind_takes(kind, "dims") && pattern->dims.count == 0)
        return error_usage(err, "give the ranks along each dimension, as in --dims 8x4",
                           "%s needs --dims", kind->name);
    if (!kind_takes(kind, "ranks") || pattern->root < pattern->ranks) return 0;
    if (pattern->ranks == 0)
        return error_usage(err, "write, for example, --ranks 64", "%s needs --ranks", kind->name);
    return error_usage(err, "ranks count from 0", "--root %d is not among %d ranks", pattern->root,
                       pattern->ranks);
}

/* The two arrays that MPI_Scatterv and its like would be given. */
static void say_chunks(const struct call *call, const struct pattern *pattern) {
    char counts[MOST_COUNTS_SHOWN * 20] = "", displs[sizeof counts] = "";
    int counts_used = 0, displs_used = 0;
    for (int32_t rank = 0; rank < pattern->ranks; rank++) {
        const int64_t start = pattern_offset(pattern, rank);
        counts_used += snprintf(counts + counts_used, sizeof counts - counts_used, " %" PRId64,
                                pattern_offset(pattern, rank + 1) - start);
        displs_used +=
            snprintf(displs + displs_used, sizeof displs - displs_used, " %" PRId64, start);
    }
    say(call, "counts%s, displs%s", counts, displs);
}

static void summarise(const struct call *call, const struct pattern *pattern,
                      struct pattern_size size) {
    const bool routed = pattern->algorithm != ALGORITHM_DEFAULT;
    say(call, "%s%s%s: %d ranks, %" PRId64 " pairs, %" PRId64 " bytes",
        routed ? algorithm_name(pattern->algorithm) : "", routed ? " " : "", pattern->kind->name,
        pattern->ranks, size.pairs, size.bytes);
    if (kind_takes(pattern->kind, "counts") && (pattern->offset || pattern->items >= 0) &&
        pattern->ranks <= MOST_COUNTS_SHOWN)
        say_chunks(call, pattern);
}

struct stream {
    const struct pattern *pattern;
    struct pattern_row *row;
};

static struct graph_row stream_row(const void *context, int32_t rank) {
    const struct stream *stream = context;
    pattern_fill_row(stream->pattern, rank, stream->row);
    return (struct graph_row){stream->row->count, stream->row->to, stream->row->weight, NULL};
}

static int write_pattern(const struct call *call, const struct pattern *pattern,
                         struct error *err) {
    struct pattern_row row = {0};
    struct pattern_size size;
    const struct stream stream = {pattern, &row};
    const struct graph_rows rows = {
        .n = pattern->ranks, .row = stream_row, .context = &stream, .notes = &call->notes};
    int rc = pattern_measure(pattern, &row, &size, err);
    if (rc == 0) rc = graph_output(call, &rows, err);
    if (rc == 0) summarise(call, pattern, size);
    pattern_row_free(&row);
    return rc;
}

static int run(const struct call *call, struct error *err) {
    const int kind = name_find(kind_name, call->operands[0], "pattern", err);
    if (kind < 0) return -1;
    struct pattern pattern = parse_numbers(call, pattern_kind_at(kind));
    if (check_parameters(call, pattern.kind, err) < 0 || parse_grid(call, &pattern, err) < 0)
        return -1;
    if (kind_takes(pattern.kind, "order") && parse_training(call, &pattern.training, err) < 0)
        return -1;
    int64_t *offset = NULL;
    int rc = parse_counts(call, &pattern, &offset, err);
    if (rc == 0) rc = check_ranks(&pattern, err);
    if (rc == 0) rc = pattern_prepare(&pattern, &call->notes, err);
    if (rc == 0) rc = write_pattern(call, &pattern, err);
    free(offset);
    return rc;
}

const struct command pattern_command = {
    .name = "pattern",
    .operands = "KIND",
    .summary = "Write the traffic of a known communication pattern",
    .example = "mapctl pattern stencil --dims 16x16x8 --periodic -o halo.graph",
    .options = {parameters, graph_output_options, output_options},
    .min_operands = 1,
    .max_operands = 1,
    .operand_choices = kind_name,
    .run = run,
};
