/* The parts of one replay. Only replay.c, which wires them and runs the loop, and the modules'
 * calls in host/ see them all. */
#ifndef ENGINE_STATE_H
#define ENGINE_STATE_H

#include "engine/replay.h"
#include "engine/sched/queue_scan.h"

struct replay {
    struct arena *arena;
    struct replay_terms terms;
    const struct workload *workload;
    fsim_error *error; /* during set-up */
    size_t next_arrival;

    /* Each calls only those before it. */
    struct resources resources;
    struct clock clock;
    struct modules modules;
    struct selector selector;
    struct plan plan;
    struct queue queue;
    struct preemption preemption;
    struct jobs jobs;
    struct scheduler sched;
};

#endif
