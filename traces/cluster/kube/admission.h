/* What only the module kueue reads: the flavors, and each queue's settings and quotas in them. */
#ifndef TRACES_CLUSTER_KUBE_ADMISSION_H
#define TRACES_CLUSTER_KUBE_ADMISSION_H

#include "traces/cluster/kube/queues.h"

/* The top level's `flavors`. */
void admission_write_flavors(struct inventory *inventory, const struct queues *queues,
                             cJSON *document);

/* A team's `queue` and `flavors`. `lowered` says that the teams' floors are below the quotas. */
void admission_write_queue(struct inventory *inventory, const struct queues *queues,
                           const struct kueue_queue *queue, bool lowered, cJSON *team);

#endif
