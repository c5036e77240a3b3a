/* A cluster for a trace that came with none. */
#ifndef TRACES_CLUSTER_INFER_INFER_H
#define TRACES_CLUSTER_INFER_INFER_H

#include "cluster/cluster.h"
#include "traces/trace.h"

/* An SWF log's pool; else the recorded nodes; else the sustained peak of use; else the size that
 * gives 85% offered load. Nodes are added until every job fits. Its assumptions say how it was
 * made. */
const struct cluster *cluster_infer(struct arena *arena, const struct trace *trace,
                                    fsim_error *error);

/* The cluster with the outages and the lost capacity that the record shows, marked as inferred.
 * The cluster itself if it shows none, or the cluster states its own. */
const struct cluster *cluster_infer_outages(struct arena *arena, const struct trace *trace,
                                            const struct cluster *cluster, fsim_error *error);

#endif
