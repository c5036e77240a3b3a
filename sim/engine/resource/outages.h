/* Nodes that go down: the cluster file's outages, and seeded failures. */
#ifndef ENGINE_RESOURCE_OUTAGES_H
#define ENGINE_RESOURCE_OUTAGES_H

#include "fleetsim/types.h"

struct replay;

void outages_init(struct replay *replay);

/* `step` is 1 as it begins, and -1 as it ends. */
void outages_switch(struct replay *replay, size_t outage, int step);

/* Of a node that has been up since `after`; or FSIM_NEVER. */
fsim_time outages_next_failure(uint64_t replay_seed, double per_1000_node_days, int node,
                               fsim_time after);

void outages_fail(struct replay *replay, int node);
void outages_repair(struct replay *replay, int node);

#endif
