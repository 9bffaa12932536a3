#include "mpi/preload/recorder.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "mpi/preload/report.h"

/* What each start of a persistent request costs. */
struct plan {
    struct charge {
        struct account account;
        int64_t bytes;
    } * charges;
    size_t count, capacity;
};

/* How much of [start, end) lies in the window, if the watch runs. */
static int64_t counted_time(const struct stopwatch *watch, int64_t start, int64_t end) {
    if (start < watch->resumed) start = watch->resumed;
    if (start < watch->from) start = watch->from;
    if (end > watch->until) end = watch->until;
    return watch->paused || end < start ? 0 : end - start;
}

static void set_window(struct stopwatch *watch) {
    const int64_t millisecond = 1000000;
    const char *window = getenv(RECORD_WINDOW_VARIABLE);
    watch->from = watch->resumed = clock_read(&watch->clock);
    watch->until = INT64_MAX;
    if (!window) return;
    char *rest;
    watch->from += strtoll(window, &rest, 10) * millisecond;
    watch->until = watch->resumed + strtoll(rest + (*rest == ','), NULL, 10) * millisecond;
}

void recorder_prepare(struct recorder *recorder, const char *folder) {
    report_prepare(recorder, folder);
    clock_begin_calibration(&recorder->stopwatch.clock);
}

void recorder_start(struct preload *state, bool threads) {
    struct recorder *recorder = &state->recorder;
    recorder->threads = threads;
    state->mpi.Comm_group(state->mpi.abi.comm_world, &recorder->world);
    if (state->rank == 0) report_event(state, "began", 0);
    clock_end_calibration(&recorder->stopwatch.clock);
    set_window(&recorder->stopwatch);
    recorder->on = true;
}

void recorder_pause(struct recorder *recorder, bool paused) {
    struct stopwatch *watch = &recorder->stopwatch;
    recorder_lock(recorder);
    if (paused != watch->paused) {
        const int64_t time = clock_read(&watch->clock);
        watch->wall += counted_time(watch, watch->resumed, time);
        watch->resumed = time;
        watch->paused = paused;
    }
    recorder_unlock(recorder);
}

void recorder_finish(struct preload *state) {
    struct recorder *recorder = &state->recorder;
    if (!atomic_exchange(&recorder->on, false)) return;
    recorder_pause(recorder, true);
    recorder_lock(recorder);
    report_traffic(state);
    recorder_unlock(recorder);
}

void charge(struct call *call, struct account account, int64_t bytes) {
    struct recorder *recorder = &call->state->recorder;
    struct plan *plan = call->plan;
    struct cell *cell;
    if (plan) {
        if (array_reserve(&plan->charges, &plan->capacity, plan->count + 1, sizeof *plan->charges))
            plan->charges[plan->count++] = (struct charge){account, bytes};
        else
            recorder->out_of_memory = true;
    } else if (account.rank == UNDEFINED) {
        recorder->outside += bytes;
    } else if ((cell = table_add(&recorder->tallies, tally_key(account)))) {
        cell->tally.bytes += bytes;
        cell->tally.messages++;
    } else {
        recorder->out_of_memory = true;
    }
}

void request_start(struct call *call, handle request) {
    const struct cell *cell = table_find(&call->state->recorder.requests, request);
    const struct plan *plan = cell ? cell->pointer : NULL;
    for (size_t i = 0; plan && i < plan->count; i++)
        charge(call, plan->charges[i].account, plan->charges[i].bytes);
}

void request_forget(struct recorder *recorder, handle request) {
    struct cell *cell = table_find(&recorder->requests, request);
    if (!cell) return;
    struct plan *plan = cell->pointer;
    free(plan->charges);
    free(plan);
    table_remove(&recorder->requests, cell);
}

/* The request is a persistent call's last argument. Its handle may have served another before. */
static void plan_request(struct call *call) {
    struct recorder *recorder = &call->state->recorder;
    const handle request =
        handle_at(call->mpi, call->argument[call->function->arity - 1].pointer, 0);
    request_forget(recorder, request);
    if (!call->function->shape->count) return;
    call->plan = array_new(1, sizeof *call->plan);
    struct cell *cell = call->plan ? table_add(&recorder->requests, request) : NULL;
    if (!cell) {
        free(call->plan);
        recorder->out_of_memory = true;
        return;
    }
    cell->pointer = call->plan;
    call->function->shape->count(call);
}

/* Counting follows the call, so that MPI is asked only about arguments that it has accepted. */
int record_call(struct call *call) {
    struct recorder *recorder = &call->state->recorder;
    struct stopwatch *watch = &recorder->stopwatch;
    const struct shape *shape = call->function->shape;
    if (call->nested || !recorder->on || shape->untimed) return call_pass(call);
    const int64_t start = clock_read(&watch->clock);
    const int rc = call_pass(call);
    const int64_t end = clock_read(&watch->clock);

    recorder_lock(recorder);
    /* Where the calls of threads overlap, the time counts once. */
    watch->in_mpi +=
        counted_time(watch, start > watch->last_return ? start : watch->last_return, end);
    if (end > watch->last_return) watch->last_return = end;
    const bool counts = !watch->paused && start >= watch->from && start < watch->until;
    if (rc == SUCCESS && call->function->form & PERSISTENT)
        plan_request(call);
    else if (rc == SUCCESS && counts && shape->count)
        shape->count(call);
    recorder_unlock(recorder);

    /* At once, so that the report is there even if the job never ends by itself. */
    if (end >= watch->until) recorder_finish(call->state);
    return rc;
}
