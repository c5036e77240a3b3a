/* The time that a trace covers. docs/compare.md has the rules. */
#ifndef TRACES_PERIOD_H
#define TRACES_PERIOD_H

#include "traces/trace.h"

/* From the first to the last. The trace must have jobs. */
fsim_span trace_submits(const struct trace *trace);

/* The same, but it begins after any stragglers. An export holds the older jobs that were still
 * held, queued or running when it began, and nothing else of their time. One that tells its
 * own period has that. */
fsim_span trace_period(struct arena *arena, const struct trace *trace);

#endif
