/* Nodes that go down: the cluster file's outages and drains, and seeded failures. */
#ifndef ENGINE_JOB_OUTAGES_H
#define ENGINE_JOB_OUTAGES_H

#include "engine/job/jobs.h"

void outages_init(struct jobs *jobs);

/* `step` is 1 as it begins, and -1 as it ends. */
void outages_switch(struct jobs *jobs, size_t index, int step);

/* The GPUs of draining nodes that jobs still hold, and that so are not down yet. */
fsim_gpus outages_still_held(struct jobs *jobs);

/* The drained units of a pool that no job holds any more, unless all of it is down. */
fsim_gpus outages_down_in_pool(const struct jobs *jobs);

/* Of a node that has been up since `after`; or FSIM_NEVER. */
fsim_time outages_next_failure(uint64_t replay_seed, double per_1000_node_days, int node,
                               fsim_time after);

void outages_fail(struct jobs *jobs, int node);
void outages_repair(struct jobs *jobs, int node);

#endif
