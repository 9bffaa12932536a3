#include "formats/recording/reports.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/recording/collective.h"

/* Beyond this an alltoall has millions of equal pairs, which would take gigabytes. */
enum { MOST_ALLTOALL_RANKS = 2048 };

static const char *const damaged = "record the job again; was the disk full?";

/* World ranks first, first + stride, ... */
struct run {
    int64_t first, count, stride;
};

/* Collectives wait until the job is known to be whole, and so as large as its reports claim. */
struct waiting {
    struct collective collective;
    size_t first_run, end_run;
    int32_t members;
};

/* The jobs of one size, added up. */
struct jobs {
    int32_t size;
    size_t begun;
    struct roll finished;
    struct error failure; /* the first that a rank told of; its message is empty if none did */
    double wall, in_mpi;  /* nanoseconds of all ranks */
    double outside;
    struct run *runs;
    size_t run_count, run_capacity;
    struct waiting *waiting;
    size_t waiting_count, waiting_capacity;
};

struct reader {
    struct sink sink;
    struct jobs jobs; /* the largest so far */
    bool smaller_jobs;
    int32_t rank;         /* whose report is being read */
    struct waiting group; /* the last in that report */
};

static void jobs_free(struct jobs *jobs) {
    free(jobs->finished.ranks);
    free(jobs->runs);
    free(jobs->waiting);
}

static int read_amount(struct lines *in, const char *what, int64_t *amount, struct error *err) {
    return lines_integer(in, what, 0, INT64_MAX, amount, err);
}

/* KIND RANK BYTES MESSAGES, for a kind in [first, end) and a rank below `ranks`. */
static int read_tally(struct lines *in, enum traffic first, enum traffic end, int32_t ranks,
                      struct collective *tally, struct error *err) {
    struct span word;
    span_word(&in->rest, &word);
    for (tally->traffic = first; !span_is(word, traffic_name(tally->traffic));)
        if (++tally->traffic == end)
            return lines_error(in, err, damaged, "'%.*s' is no kind of traffic", SHOWN(word));
    int64_t rank;
    if (lines_integer(in, "the rank", 0, ranks - 1, &rank, err) < 0 ||
        read_amount(in, "the number of bytes", &tally->bytes, err) < 0)
        return -1;
    tally->root = (int32_t)rank;
    return read_amount(in, "the number of messages", &tally->calls, err);
}

static int read_pair(struct reader *reader, struct lines *in, bool inbound, struct error *err) {
    struct collective tally;
    if (read_tally(in, 0, TRAFFIC_BARRIER, reader->jobs.size, &tally, err) < 0) return -1;
    if (tally.traffic == TRAFFIC_ONE_SIDED && reader->sink.no_one_sided) return 0;
    const int32_t own = reader->rank, peer = tally.root;
    const struct send send = {inbound ? peer : own, inbound ? own : peer, tally.bytes, tally.calls};
    return sink_add(&reader->sink, send, tally.traffic == TRAFFIC_MODEL ? MODELLED : MEASURED, err);
}

static int read_to(struct reader *reader, struct lines *in, struct error *err) {
    return read_pair(reader, in, false, err);
}

static int read_from(struct reader *reader, struct lines *in, struct error *err) {
    return read_pair(reader, in, true, err);
}

static int read_group(struct reader *reader, struct lines *in, struct error *err) {
    struct jobs *jobs = &reader->jobs;
    struct waiting *group = &reader->group;
    *group = (struct waiting){.first_run = jobs->run_count};
    while (span_length(span_trim(in->rest)) > 0) {
        struct run run;
        if (lines_integer(in, "the rank", 0, jobs->size - 1, &run.first, err) < 0 ||
            lines_integer(in, "the count", 1, jobs->size - group->members, &run.count, err) < 0 ||
            lines_integer(in, "the stride", -jobs->size, jobs->size, &run.stride, err) < 0)
            return -1;
        const int64_t last = run.first + (run.count - 1) * run.stride;
        if (last < 0 || last >= jobs->size)
            return lines_error(in, err, damaged, "the group has ranks that the job has not");
        if (!array_reserve(&jobs->runs, &jobs->run_capacity, jobs->run_count + 1, sizeof run))
            return error_memory(err);
        jobs->runs[jobs->run_count++] = run;
        group->members += (int32_t)run.count;
    }
    group->end_run = jobs->run_count;
    return 0;
}

static int read_collective(struct reader *reader, struct lines *in, struct error *err) {
    struct jobs *jobs = &reader->jobs;
    struct waiting one = reader->group;
    if (one.members == 0) return lines_error(in, err, damaged, "the collective has no group");
    if (read_tally(in, TRAFFIC_BARRIER, TRAFFIC_KINDS, one.members, &one.collective, err) < 0)
        return -1;
    if (!array_reserve(&jobs->waiting, &jobs->waiting_capacity, jobs->waiting_count + 1,
                       sizeof one))
        return error_memory(err);
    jobs->waiting[jobs->waiting_count++] = one;
    return 0;
}

/* Every report of traffic has one such line. */
static int read_times(struct reader *reader, struct lines *in, struct error *err) {
    int64_t wall, in_mpi;
    if (read_amount(in, "the wall time", &wall, err) < 0 ||
        lines_integer(in, "the time in MPI", 0, wall, &in_mpi, err) < 0)
        return -1;
    reader->jobs.wall += (double)wall;
    reader->jobs.in_mpi += (double)in_mpi;
    return roll_add(&reader->jobs.finished, reader->rank, err);
}

static int read_outside(struct reader *reader, struct lines *in, struct error *err) {
    int64_t bytes;
    if (read_amount(in, "the number of bytes", &bytes, err) < 0) return -1;
    reader->jobs.outside += (double)bytes;
    return 0;
}

static int read_code(struct lines *in, int64_t *code, struct error *err) {
    return lines_integer(in, "the code", INT32_MIN, INT32_MAX, code, err);
}

static int read_began(struct reader *reader, struct lines *in, struct error *err) {
    reader->jobs.begun++;
    return read_code(in, &(int64_t){0}, err);
}

static int read_aborted(struct reader *reader, struct lines *in, struct error *err) {
    int64_t code;
    if (read_code(in, &code, err) < 0) return -1;
    if (!reader->jobs.failure.message[0])
        (void)error_set(&reader->jobs.failure, "record a run that ends normally",
                        "rank %d called MPI_Abort with code %" PRId64, reader->rank, code);
    return 0;
}

static int read_failed(struct reader *reader, struct lines *in, struct error *err) {
    if (!reader->jobs.failure.message[0])
        (void)error_set(&reader->jobs.failure, "record with more memory for each rank",
                        "rank %d had no memory left to record in", reader->rank);
    return read_code(in, &(int64_t){0}, err);
}

static const struct {
    const char *key;
    int (*read)(struct reader *reader, struct lines *in, struct error *err);
} line_kinds[] = {
    {"to", read_to},
    {"from", read_from},
    {"group", read_group},
    {"collective", read_collective},
    {"nanoseconds", read_times},
    {"outside", read_outside},
    {"began", read_began},
    {"aborted", read_aborted},
    {"failed", read_failed},
};

static int read_line(struct reader *reader, struct lines *in, struct span key, struct error *err) {
    for (size_t i = 0; i < COUNT_OF(line_kinds); i++)
        if (span_is(key, line_kinds[i].key))
            return line_kinds[i].read(reader, in, err) < 0 ? -1 : lines_end(in, err);
    return lines_error(in, err, damaged, "'%.*s' starts no line of a report", SHOWN(key));
}

static void begin_larger_jobs(struct reader *reader, int32_t size) {
    reader->smaller_jobs |= reader->jobs.size > 0;
    jobs_free(&reader->jobs);
    reader->jobs = (struct jobs){.size = size};
    entries_free(&reader->sink.input->entries);
    recorded_free(&reader->sink.input->recorded);
}

static int read_report(struct reader *reader, struct lines *in, struct error *err) {
    struct span key;
    int64_t version, rank, size;
    if (!span_word(&in->rest, &key) || !span_is(key, REPORT_OPENING))
        return lines_error(in, err, damaged, "a report must start with '" REPORT_OPENING "'");
    if (lines_integer(in, "the version", 1, INT32_MAX, &version, err) < 0) return -1;
    if (version > REPORT_VERSION)
        return lines_error(in, err, "use a later mapctl", "the report has version %" PRId64,
                           version);
    if (lines_integer(in, "the rank", 0, MAX_VERTICES - 1, &rank, err) < 0 ||
        lines_integer(in, "the number of ranks", rank + 1, MAX_VERTICES, &size, err) < 0)
        return -1;
    if (size > reader->jobs.size) begin_larger_jobs(reader, (int32_t)size);
    reader->smaller_jobs |= size < reader->jobs.size;
    reader->rank = (int32_t)rank;
    reader->group.members = 0;
    int rc;
    while ((rc = lines_next_data(in, "", err)) > 0) {
        span_word(&in->rest, &key);
        if (span_is(key, "end")) return 0;
        if (size == reader->jobs.size && read_line(reader, in, key, err) < 0) return -1;
    }
    if (rc < 0) return -1;
    return lines_error(in, err, damaged, "the report of rank %d is cut short", reader->rank);
}

static int read_reports(void *reader, struct lines *in, struct error *err) {
    int rc;
    while ((rc = lines_next_data(in, "", err)) > 0)
        if (read_report(reader, in, err) < 0) return -1;
    return rc;
}

static int check_whole(struct jobs *jobs, const char *path, struct error *err) {
    if (jobs->failure.message[0])
        return error_at(err, path, 0, jobs->failure.hint, "%s", jobs->failure.message);
    if (jobs->size == 0)
        return error_at(err, path, 0,
                        "the files HOST" REPORT_SUFFIX " are missing or empty; is the disk full?",
                        "no rank has reported, not even that MPI_Init was done");
    const size_t begun = jobs->begun ? jobs->begun : 1, expected = begun * jobs->size;
    const int32_t odd = roll_call(&jobs->finished, jobs->size, begun);
    if (odd == jobs->size) return 0;
    if (jobs->finished.count == 0)
        return error_at(err, path, 0, "record a run that ends normally, or give --duration",
                        "none of the %d ranks reached MPI_Finalize: a time limit, a signal or a "
                        "crash cut the job short",
                        jobs->size);
    return error_at(err, path, 0,
                    "each rank must reach MPI_Finalize within the time limit, have LD_PRELOAD from "
                    "the launcher, and see the folder",
                    "%zu of %zu ranks reported; rank %d is %s", jobs->finished.count, expected, odd,
                    jobs->finished.count > expected ? "there too often" : "missing");
}

static int expand_collectives(const struct reader *reader, const struct notes *notes,
                              struct error *err) {
    const struct jobs *jobs = &reader->jobs;
    int32_t *members = array_new(jobs->size, sizeof *members);
    int rc = members ? 0 : error_memory(err);
    double left_out = 0;
    for (size_t i = 0; i < jobs->waiting_count && rc == 0; i++) {
        const struct waiting *one = &jobs->waiting[i];
        if (one->collective.traffic == TRAFFIC_ALLTOALL && one->members > MOST_ALLTOALL_RANKS) {
            left_out += (double)one->collective.bytes * one->members * (one->members - 1);
            continue;
        }
        int32_t count = 0;
        for (size_t r = one->first_run; r < one->end_run; r++)
            for (int64_t k = 0; k < jobs->runs[r].count; k++)
                members[count++] = (int32_t)(jobs->runs[r].first + k * jobs->runs[r].stride);
        rc = collective_expand(&reader->sink, one->collective, members, count, err);
    }
    free(members);
    if (rc == 0 && left_out > 0)
        note(notes, "%.0f bytes of MPI_Alltoall among more than %d ranks are left out", left_out,
             MOST_ALLTOALL_RANKS);
    return rc;
}

static void summarise(const struct reader *reader, const struct notes *notes) {
    const struct jobs *jobs = &reader->jobs;
    struct graph_input *input = reader->sink.input;
    struct recorded *recorded = &input->recorded;
    input->entries.rows = input->entries.columns = jobs->size;
    recorded->wall_seconds = jobs->wall / 1e9 / jobs->size;
    recorded->mpi_seconds = jobs->in_mpi / 1e9 / jobs->size;
    sink_describe(&reader->sink);
    input_describe(input, "; %.3f s were recorded, %.3f s of them in MPI", recorded->wall_seconds,
                   recorded->mpi_seconds);
    if (jobs->begun > 1) note(notes, "%zu jobs of %d ranks are added up", jobs->begun, jobs->size);
    if (reader->smaller_jobs) note(notes, "jobs of fewer than %d ranks are left out", jobs->size);
    if (jobs->outside > 0)
        note(notes, "%.0f bytes to or from processes outside MPI_COMM_WORLD are left out",
             jobs->outside);
}

/* From the stream if there is one, else from the path. */
static int read_job(const char *path, struct lines *in, const struct graph_request *request,
                    struct graph_input *input, struct error *err) {
    struct reader reader = {0};
    if (sink_open(&reader.sink, request, input, err) < 0) return -1;
    int rc = in ? read_reports(&reader, in, err)
                : read_each_file(path, &reports_format, read_reports, &reader, err);
    if (rc >= 0) rc = check_whole(&reader.jobs, path, err);
    if (rc == 0) rc = expand_collectives(&reader, request->notes, err);
    if (rc == 0) summarise(&reader, request->notes);
    jobs_free(&reader.jobs);
    return rc;
}

int reports_read(struct lines *in, const struct graph_request *request, struct graph_input *input,
                 struct error *err) {
    return read_job(in->path, in, request, input, err);
}

static int read_folder(const char *path, const struct graph_request *request,
                       struct graph_input *input, struct error *err) {
    return read_job(path, NULL, request, input, err);
}

static bool is_report_file(const char *name) {
    return has_suffix(name, REPORT_SUFFIX);
}

const struct graph_format reports_format = {.name = "preload",
                                            .signature = REPORT_OPENING " ",
                                            .read_path = read_folder,
                                            .owns_file = is_report_file};
