/* A trace's teams are namespaces, so each has to be found under the ClusterQueue that it uses. */
#ifndef TRACES_CLUSTER_KUBE_NAMESPACES_H
#define TRACES_CLUSTER_KUBE_NAMESPACES_H

#include "traces/cluster/kube/queues.h"

struct tenant {
    const char *space;
    size_t queue;
};

struct naming {
    const char **teams;            /* by queue: its name, with a suffix where that is taken */
    VECTOR(struct tenant) tenants; /* but for a namespace that is named as its own queue */
};

/* From the LocalQueues, and from namespace selectors that pick by name. */
struct naming naming_of(struct inventory *inventory, const struct queues *queues);

#endif
