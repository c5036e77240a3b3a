/* One scheduling pass: walking the queue in order, and starting, claiming or reserving. */
#ifndef ENGINE_SCHED_CYCLE_H
#define ENGINE_SCHED_CYCLE_H

#include "fleetsim/types.h"

struct replay;

/* How far the pass has got in one partition. */
struct partition_walk {
    uint64_t round;
    int64_t reserved;
    bool stopped;  /* no later job may start */
    bool skipping; /* a job that cannot start needs no visit */
};

struct user_walk {
    uint64_t round;
    int64_t tested;
};

void cycle_run(struct replay *replay);

#endif
