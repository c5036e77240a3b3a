/* The cluster file's `teams`: cohorts, their ClusterQueues, and the namespaces that use each. */
#ifndef TRACES_CLUSTER_KUBE_TEAMS_H
#define TRACES_CLUSTER_KUBE_TEAMS_H

#include "traces/cluster/kube/queues.h"

void teams_import(struct inventory *inventory, const struct queues *queues, cJSON *document);

#endif
