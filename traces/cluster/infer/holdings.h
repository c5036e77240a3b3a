/* How much each of some owners (pools of GPUs, or nodes) held over time, by the recorded starts. */
#ifndef TRACES_CLUSTER_INFER_HOLDINGS_H
#define TRACES_CLUSTER_INFER_HOLDINGS_H

#include "traces/trace.h"

struct holding {
    fsim_time time;
    double change;
    int owner;
    int queued; /* the change in the jobs that wait for the owner */
};

typedef VECTOR(struct holding) holdings;

void holdings_add(struct arena *arena, holdings *held, int owner, fsim_span span, double amount);

/* A job's recorded run, short of its last moments: logs often end a job only after its successor
 * has started on the same GPUs. */
void holdings_add_run(struct arena *arena, holdings *held, int owner, const struct job *job,
                      double amount);
void holdings_add_wait(struct arena *arena, holdings *held, int owner, const struct job *job);

/* Both are rounded up. */
struct height {
    int64_t peak;
    int64_t sustained; /* the peak, without levels that were rare while jobs queued */
};

struct height *holdings_heights(struct arena *arena, holdings *held, int owners);

#endif
