/* How much of the engine's work each effort gets. Each stage goes on from the one before. */
#ifndef MAPCTL_CORE_PARTITION_STAGES_H
#define MAPCTL_CORE_PARTITION_STAGES_H

#include "core/partition/instance.h"

struct stages {
    const struct partition_problem *problem;
    struct instance instance;
    bool started; /* instance.part holds a partition */
    double fault; /* of that, after a stage */
    uint64_t round;
};

/* Both return false when memory runs out. */

/* One search with `growth` times the effort's work. */
bool run_stage(struct stages *stages, enum effort effort, int growth);

/* All that `fast` or `default` does: one stage, and more while no partition keeps the constraints.
 */
bool run_first_stages(struct stages *stages);

#endif
