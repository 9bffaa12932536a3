/* The reports of the preloaded recorder, and PyTorch's traces. */
#include "formats/recording/pytorch.h"
#include "formats/recording/reports.h"
#include "tests/fuzz/targets.h"

static void check_sends(const struct graph_input *input, int32_t ranks) {
    for (size_t i = 0; i < input->recorded.count; i++) {
        const struct send send = input->recorded.sends[i];
        assert(send.from >= 0 && send.from < ranks && send.to >= 0 && send.to < ranks);
        assert(send.bytes >= 0 && send.messages >= 0);
    }
}

int fuzz_reports(struct lines *in, struct choice choice, struct error *err) {
    const struct graph_request request = {.weight = choice.flags & 1 ? "messages" : NULL,
                                          .no_one_sided = choice.flags & 2};
    struct graph_input input = {0};
    const int rc = reports_read(in, &request, &input, err);
    if (rc == 0) check_sends(&input, input.entries.rows);
    assert(input.recorded.mpi_seconds <= input.recorded.wall_seconds);
    graph_input_free(&input);
    return rc;
}

/* One trace among eight files. */
int fuzz_pytorch(struct lines *in, struct choice choice, struct error *err) {
    struct graph_input input = {0};
    struct traced_job job = {.sink = {&input, choice.flags & 1, false}, .files = 8};
    const int rc = pytorch_add_trace(&job, in, err);
    if (rc == 0) check_sends(&input, job.size);
    free(job.traced.ranks);
    graph_input_free(&input);
    return rc;
}
