#include "cli/options/device.h"

#include "cli/console.h"
#include "cli/files/output.h"
#include "core/base/memory.h"

enum { DEVICE_CPU, DEVICE_OPENCL };

static const char *device_kind(size_t index) {
    static const char *const names[] = {[DEVICE_CPU] = "cpu", [DEVICE_OPENCL] = "opencl"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

const struct option device_options[] = {
    {"device", OPTION_CHOICE, .help = "where k-means runs", .choices = device_kind},
    {0},
};

/* A driver's compiler may install handlers that swallow signals, so the old ones are put back. Its
 * threads inherit the mask and never take a signal, which lets output_write() hold those back. */
static int open_keeping_signals(struct kmeans_device **out, struct error *err) {
    struct sigaction actions[NSIG];
    bool known[NSIG];
    sigset_t before;
    signals_hold(&before);
    for (int number = 1; number < NSIG; number++)
        known[number] = sigaction(number, NULL, &actions[number]) == 0;
    const int rc = device_open(out, err);
    for (int number = 1; number < NSIG; number++)
        if (known[number]) sigaction(number, &actions[number], NULL);
    signals_release(&before);
    return rc;
}

int call_device(const struct call *call, const struct method *method, struct kmeans_device **out,
                struct error *err) {
    if (call_choice(call, "device") == DEVICE_CPU) return 0;
    if (!method->clusters_rows)
        return error_usage(err, "add --method kmeans, or leave out --device",
                           "--method %s runs on the CPU only", method->name);
    if (open_keeping_signals(out, err) < 0) return -1;
    say(call, "device: %s", device_name(*out));
    return 0;
}
