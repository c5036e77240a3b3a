/* A trace and a cluster file that a site can share, and that replay as its own do. */
#ifndef TRACES_TRANSFORM_ANONYMIZE_H
#define TRACES_TRANSFORM_ANONYMIZE_H

#include "base/json.h"
#include "cluster/cluster.h"
#include "traces/trace.h"
#include "traces/transform/pseudonyms.h"

/* Replaces ids and names, and removes the text that no replay reads. `cluster` may be NULL.
 * The trace must have passed node_lists_check. */
struct aliases *anonymize_trace(struct trace *trace, const struct cluster *cluster);

/* The cluster file under the aliases that its trace was given. */
const cJSON *anonymize_cluster(struct aliases *aliases, const struct cluster *cluster);

#endif
