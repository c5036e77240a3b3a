/* A cluster deletes what has finished, so its objects may be only a part of its history. */
#ifndef TRACES_FORMATS_KUBE_RETENTION_H
#define TRACES_FORMATS_KUBE_RETENTION_H

#include "traces/trace.h"

/* Warns if the jobs show that. Where they also show from when on none is missing, the trace opens
 * then. */
void retention_check(struct arena *scratch, struct trace *trace);

#endif
