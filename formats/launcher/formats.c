#include "formats/launcher/formats.h"

#include "core/base/memory.h"

static const struct placement_format *const formats[] = {
    &table_format, &list_format,  &json_format, &rankfile_format,
    &slurm_format, &hydra_format, &cray_format, &tree_format,
};

const struct placement_format *placement_format_at(size_t index) {
    return index < COUNT_OF(formats) ? formats[index] : NULL;
}

int placement_launch(const struct placement_format *format, FILE *out, struct launch *launch,
                     struct error *err) {
    const struct plan *plan = launch->placement->plan;
    if (format->needs_names && machine_is_relative(plan->machine))
        return error_set(err, "name them with --hosts, or run inside the allocation",
                         "the %s format needs the names of the %d hosts", format->name,
                         plan->machine->host_count);
    /* No launcher's file names GPUs. */
    launch->wrapped = constraints_want_gpus(&plan->constraints);
    return format->launch(out, launch, err);
}
