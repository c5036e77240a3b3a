/* Which of a node's GPUs each job held, where a column of the trace tells. */
#ifndef TRACES_TELEMETRY_GPU_INDEXES_H
#define TRACES_TELEMETRY_GPU_INDEXES_H

#include "traces/telemetry/job_index.h"

/* The job's GPUs on the node of a host's run, from the first index on; NULL if not recorded.
 * `column` is of the trace's texts, or -1. */
const char *indexes_of(const struct trace *trace, int column, const struct run *run);

bool indexes_hold(const char *list, long index);

#endif
