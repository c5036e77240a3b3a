/* Moving a view forward through the planned ends and the holds, until a job fits for its length. */
#ifndef ENGINE_PLANNER_EARLIEST_START_H
#define ENGINE_PLANNER_EARLIEST_START_H

#include "engine/planner/reservation.h"

/* What a sweep has withheld on one node, for holds that begin inside the job's length. */
struct withheld {
    struct piece amounts;
    uint64_t closed_devices;
    bool closed;
    bool stale, listed;
};

struct sweep_memory {
    struct withheld *on_node;
    VECTOR(int) stale, listed;
};

/* The earliest placement from now to `latest`, into `replay->candidate`. */
bool sweep_earliest(struct replay *replay, const struct task *task, struct option *option,
                    fsim_time length, fsim_time latest);

#endif
