/* The stack of modules that is nearest to a site's Kueue and kube-scheduler. */
#ifndef TRACES_CLUSTER_KUBE_POLICY_H
#define TRACES_CLUSTER_KUBE_POLICY_H

#include "traces/cluster/kube/queues.h"

/* Notes each setting that it leaves out. NULL after an error. */
const char *stack_of_site(struct inventory *inventory, const struct queues *queues);

#endif
