#include "formats/report/seconds.h"

#include <stdio.h>

#include "core/base/memory.h"

#define A_MODEL "a model: 'mapctl run --compare' measures."

struct amount_text seconds_text(double seconds) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    size_t unit = 0;
    for (; seconds > 0 && seconds < 0.9995 && unit + 1 < COUNT_OF(units); unit++) seconds *= 1000;
    struct amount_text out;
    if (seconds >= 999.5 && seconds < 1e9)
        snprintf(out.text, sizeof out.text, "%.0f %s", seconds, units[unit]);
    else
        snprintf(out.text, sizeof out.text, "%.3g %s", seconds, units[unit]);
    return out;
}

struct amount_text predicted_text(const struct machine *machine, double predicted) {
    return machine_has_bandwidth(machine) ? seconds_text(predicted) : rounded_text(predicted, "");
}

struct link_name limit_name(const struct machine *machine, const struct prediction *prediction) {
    return prediction->limit < 0 ? (struct link_name){"none"}
                                 : link_name(machine, prediction->limit);
}

struct sentence saving_sentence(const struct machine *machine, struct job_time job,
                                const struct prediction *before, const struct prediction *after) {
    const bool timed = machine_has_bandwidth(machine);
    if (job.wall == 0 || job.in_mpi == 0)
        return sentence("%s", timed ? "The times come from " A_MODEL : "");
    if (!timed)
        return sentence("The recorded run spent %s of %s in MPI, so no mapping saves more. "
                        "Give --bandwidth for an estimate.",
                        seconds_text(job.in_mpi).text, seconds_text(job.wall).text);
    if (!clearly_below(after->seconds, before->seconds))
        return sentence("It saves no time on the network, in a run of %s. This is " A_MODEL,
                        seconds_text(job.wall).text);
    return sentence("It saves about %s of %s, of which %s were in MPI. This is " A_MODEL,
                    seconds_text(seconds_saved(job, before->seconds, after->seconds)).text,
                    seconds_text(job.wall).text, seconds_text(job.in_mpi).text);
}
