/* How long the jobs that never started would have run. */
#ifndef TRACES_TRANSFORM_ESTIMATE_H
#define TRACES_TRANSFORM_ESTIMATE_H

#include "traces/trace.h"

/* The trace with a duration for each of those, and a note of how it was found; the trace itself if
 * it has none. */
const struct trace *trace_with_estimates(struct arena *arena, const struct trace *trace,
                                         text_list *notes);

#endif
