/* Traces that hold another's jobs in a new order, or only some of them. */
#ifndef TRACES_TRANSFORM_SELECTION_H
#define TRACES_TRANSFORM_SELECTION_H

#include "traces/trace.h"

/* Its job n is the job `picks[n]` of the old trace. It shares the old one's names and notes. */
struct trace *trace_select(struct arena *arena, const struct trace *trace, const size_t *picks,
                           size_t count);

/* The jobs' numbers by submit, and in file order at one instant. */
size_t *trace_submit_order(struct arena *arena, const struct trace *trace);

/* The jobs by submit, and in file order at one instant; the trace itself if they are so already.
 * Whatever replays a trace takes it in this form, so that the order of its rows decides nothing. */
const struct trace *trace_by_submit(struct arena *arena, const struct trace *trace);

/* Without the jobs that never started; the trace itself if it has none. */
const struct trace *trace_of_started(struct arena *arena, const struct trace *trace);

/* Numbers users, teams and the like in the order of their first jobs, and drops unused names.
 * Ties and seeded draws go by those numbers. */
void trace_renumber_names(struct trace *trace);

#endif
