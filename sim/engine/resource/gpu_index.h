/* Which GPU of its node a job gets, and the time that turning it whole or carved takes. */
#ifndef ENGINE_RESOURCE_GPU_INDEX_H
#define ENGINE_RESOURCE_GPU_INDEX_H

#include "engine/select/select.h"

struct gpu {
    bool converted; /* since it last stood empty */
    bool busy;      /* held whole */
    bool carved;    /* on demand */
};

struct devices {
    struct gpu *gpus;    /* NULL where GPUs have no indexes */
    fsim_time *ready_at; /* of those that were converted */
    bool splits;
};

void devices_init(struct replay *replay);

/* False on a pool, whose units cannot be shared. */
bool devices_can_split(struct replay *replay);

/* How long these pieces would wait for their GPUs, if they were placed now. */
fsim_time devices_delay(const struct replay *replay, const piece_list *pieces);

/* Names the GPUs of the task's pieces, before the views take them. Gives the time at which they
 * are ready, and counts in the task those that go down until then. */
fsim_time devices_take(struct replay *replay, struct task *task);

/* After the views have got the pieces back. A GPU that this empties is ready, even if an outage has
 * cut its reconfiguring short. */
void devices_give(struct replay *replay, const struct task *task);

#endif
