#include "formats/graph/ompi.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"

#define FIRST_SECTION "# POINT TO POINT"
#define LAST_SECTION "# COLLECTIVES"

static const char *const damaged = "record the job again, and let it end through MPI_Finalize";
static const char *const incomplete =
    "each rank writes its file in MPI_Finalize, to a folder that must be visible on every host";

/* The lines that hold traffic. The others (C, O2A, A2O, A2A) describe collectives whose messages
 * are in E or I already. */
static const struct traffic_line {
    const char *type;
    bool one_sided, inbound;
} traffic_lines[] = {
    {"E", false, false}, /* the application's messages */
    {"I", false, false}, /* those of collectives and of MPI itself */
    {"S", true, false},  /* MPI_Put */
    {"R", true, true},   /* MPI_Get */
};

static int expect_word(struct lines *in, const char *expected, struct error *err) {
    struct span word;
    if (span_word(&in->rest, &word) && span_is(word, expected)) return 0;
    return lines_error(in, err, damaged, "the word '%s' is missing", expected);
}

/* TYPE RANK PEER N bytes M msgs sent [HISTOGRAM] */
static int add_traffic(struct monitoring *job, int32_t rank, const struct traffic_line *line,
                       struct lines *in, struct error *err) {
    int64_t own, peer, bytes, messages;
    if (lines_integer(in, "the rank", 0, MAX_VERTICES - 1, &own, err) < 0 ||
        lines_integer(in, "the peer", 0, MAX_VERTICES - 1, &peer, err) < 0 ||
        lines_integer(in, "the number of bytes", 0, INT64_MAX, &bytes, err) < 0 ||
        expect_word(in, "bytes", err) < 0 ||
        lines_integer(in, "the number of messages", 0, INT64_MAX, &messages, err) < 0 ||
        expect_word(in, "msgs", err) < 0)
        return -1;
    if (own != rank)
        return lines_error(in, err, "keep the names that Open MPI gave the files",
                           "traffic of rank %" PRId64 " in the file of rank %d", own, rank);
    if (peer >= job->ranks)
        return lines_error(in, err, incomplete, "the file of rank %" PRId64 " is missing", peer);
    if (line->one_sided && job->sink.no_one_sided) return 0;
    amount_add(line->one_sided ? &job->one_sided : &job->two_sided, (union weight){bytes}, false);
    const struct send send = {line->inbound ? (int32_t)peer : rank,
                              line->inbound ? rank : (int32_t)peer, bytes, messages};
    return sink_add(&job->sink, send, MEASURED, err);
}

/* D NAME procs: 0,1,2. Nothing else tells that the files of silent last ranks are missing. */
static int check_communicator(const struct monitoring *job, struct lines *in, struct error *err) {
    struct span name, label;
    if (!span_word(&in->rest, &name) || !span_is(name, "MPI_COMM_WORLD") ||
        !span_word(&in->rest, &label) || !span_is(label, "procs:"))
        return 0;
    int32_t members = 1;
    for (const char *at = in->rest.at; at < in->rest.end; at++) members += *at == ',';
    if (members == job->ranks) return 0;
    if (members < job->ranks)
        return lines_error(in, err, "keep the files of each run in a folder of their own",
                           "the job had %d ranks, but there are %d files", members, job->ranks);
    return lines_error(in, err, in->unfinished ? damaged : incomplete,
                       "the file of rank %d is missing: the job had %d ranks", job->ranks, members);
}

static int add_line(struct monitoring *job, int32_t rank, struct lines *in, struct error *err) {
    struct span type;
    if (!span_word(&in->rest, &type) || *type.at == '#') return 0;
    for (size_t i = 0; i < COUNT_OF(traffic_lines); i++)
        if (span_is(type, traffic_lines[i].type))
            return add_traffic(job, rank, &traffic_lines[i], in, err);
    if (span_is(type, "D")) return check_communicator(job, in, err);
    if (span_is(type, "C") || span_is(type, "O2A") || span_is(type, "A2O") || span_is(type, "A2A"))
        return 0;
    return lines_error(in, err, damaged, "'%.*s' starts no line of Open MPI's monitoring",
                       SHOWN(type));
}

int monitoring_add(struct monitoring *job, int32_t rank, struct lines *in, struct error *err) {
    bool complete = false; /* all traffic stands above the last section */
    int rc;
    while ((rc = lines_next(in, err)) > 0) {
        complete |= span_is(span_trim(in->rest), LAST_SECTION);
        if (add_line(job, rank, in, err) < 0) return -1;
    }
    if (rc < 0 || complete) return rc;
    return lines_error(in, err, damaged, "the file is cut short: '" LAST_SECTION "' is missing");
}

/* The rank in NAME.RANK.prof or NAME.RANK.prof.gz, and the length of NAME; -1 for other files. */
static int64_t parse_name(const char *file, int *name_length) {
    struct span digits = span_of(file);
    if (span_length(digits) > 3 && strcasecmp(digits.end - 3, ".gz") == 0) digits.end -= 3;
    if (span_length(digits) < 5 || strncasecmp(digits.end - 5, ".prof", 5) != 0) return -1;
    digits.at = digits.end -= 5;
    while (digits.at > file && is_digit(digits.at[-1])) digits.at--;
    int64_t rank;
    if (digits.at == file || digits.at[-1] != '.' || !span_integer(digits, &rank)) return -1;
    *name_length = (int)(digits.at - file) - 1;
    return rank;
}

/* macOS adds a "._" twin of each file to archives. */
static bool is_rank_name(const char *name) {
    int length;
    return strncmp(name, "._", 2) != 0 && parse_name(name, &length) >= 0;
}

static int is_rank_file(const struct dirent *file) {
    return is_rank_name(file->d_name);
}

static int by_rank(const struct dirent **a, const struct dirent **b) {
    int length;
    const int64_t x = parse_name((*a)->d_name, &length), y = parse_name((*b)->d_name, &length);
    return x != y ? (x > y) - (x < y) : strcmp((*a)->d_name, (*b)->d_name);
}

static int check_names(const char *folder, struct dirent *const *files, int count,
                       struct error *err) {
    if (count == 0)
        return error_at(err, folder, 0, "'mapctl record' makes them",
                        "the folder holds no monitoring files (NAME.RANK.prof)");
    int first_length = 0, length = 0;
    parse_name(files[0]->d_name, &first_length);
    for (int i = 0; i < count; i++) {
        const char *file = files[i]->d_name;
        const int64_t rank = parse_name(file, &length);
        if (rank < i || length != first_length || memcmp(file, files[0]->d_name, length) != 0)
            return error_at(err, folder, 0, "keep the files of each run in a folder of their own",
                            "%s and %s are not from one run", files[i - 1]->d_name, file);
        if (rank > i)
            return error_at(err, folder, 0, incomplete, "the file of rank %d is missing", i);
    }
    return 0;
}

static int add_file(struct monitoring *job, int32_t rank, const char *folder, const char *file,
                    struct error *err) {
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    struct lines in;
    if (lines_open(&in, path, err) < 0) return -1;
    const int rc = monitoring_add(job, rank, &in, err);
    lines_close(&in);
    return rc;
}

/* No line names the one-sided component, but pt2pt's messages hold at least the same bytes. */
static void warn_of_double_count(const struct monitoring *job, const struct notes *notes) {
    if (job->one_sided.whole > 0 && job->one_sided.whole <= job->two_sided.whole)
        note(notes,
             "%s one-sided bytes are included; if the job ran with '--mca osc pt2pt' they count "
             "twice, and --no-one-sided is right",
             amount_text(job->one_sided).text);
}

static int read_folder(const char *folder, const struct graph_request *request,
                       struct graph_input *input, struct error *err) {
    struct monitoring job = {0};
    if (sink_open(&job.sink, request, input, err) < 0) return -1;
    struct dirent **files;
    const int count = scandir(folder, &files, is_rank_file, by_rank);
    if (count < 0)
        return error_at(err, folder, 0, "name the folder that holds the files of all ranks",
                        "cannot list monitoring files: %s", strerror(errno));
    input->entries.rows = input->entries.columns = job.ranks = count;
    int rc = check_names(folder, files, count, err);
    for (int i = 0; i < count && rc == 0; i++)
        rc = add_file(&job, i, folder, files[i]->d_name, err);
    for (int i = 0; i < count; i++) free(files[i]);
    free(files);
    if (rc == 0) warn_of_double_count(&job, request->notes);
    return rc;
}

const struct graph_format ompi_format = {
    .name = "ompi",
    .signature = FIRST_SECTION,
    .read_path = read_folder,
    .owns_file = is_rank_name,
};
