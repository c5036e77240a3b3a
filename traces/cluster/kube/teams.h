/* The cluster file's `teams`: cohorts, their ClusterQueues, and the namespaces that use each. */
#ifndef TRACES_CLUSTER_KUBE_TEAMS_H
#define TRACES_CLUSTER_KUBE_TEAMS_H

#include "traces/cluster/kube/queues.h"

/* Returns whether the quotas add up to more GPUs than there are, so that floors were lowered. */
bool teams_import(struct inventory *inventory, const struct queues *queues, cJSON *document);

#endif
