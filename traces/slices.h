/* What the MIG slices that a trace names are slices of. */
#ifndef TRACES_SLICES_H
#define TRACES_SLICES_H

#include "cluster/catalogue.h"
#include "traces/trace.h"

/* Refuses a slice that no model has. Where models of several sizes have one, and the cluster does
 * not settle it, the trace's other slices do: that model joins `catalogue`, with an assumption. */
bool trace_settle_slices(struct trace *trace, struct catalogue *catalogue, fsim_error *error);

#endif
