/* Whether a trace and a cluster belong together, and can tell policies apart. */
#ifndef TRACES_CLUSTER_CHECK_H
#define TRACES_CLUSTER_CHECK_H

#include "cluster/cluster.h"
#include "traces/trace.h"

/* The GPU time of the jobs submitted in the window, ends included, over that of `gpus` GPUs from
 * their first submit to their last. NAN if either is nothing. The window may be WHOLE_TRACE. */
double trace_offered_load(const struct trace *trace, double gpus, fsim_span window);

#define WHOLE_TRACE ((fsim_span){-TIME_LIMIT, FSIM_NEVER})

/* Warns of recorded use above the inventory, of too much or too little load, of a window that is
 * short beside the jobs, and of outages and reservations that miss the trace. */
void trace_check_fit(struct arena *arena, const struct trace *trace, const struct cluster *cluster,
                     fsim_span window, text_list *warnings);

#endif
