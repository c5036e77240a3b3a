/* Kueue's ClusterQueues and cohorts as one tree, with their quotas of GPUs. */
#ifndef TRACES_CLUSTER_KUBE_QUEUES_H
#define TRACES_CLUSTER_KUBE_QUEUES_H

#include "traces/cluster/kube/inventory.h"

/* One resource of one flavor, in GPUs. A limit that is not set is NAN. */
struct grant {
    int model; /* as a flavor's */
    double nominal, borrowing, lending;
};

struct kueue_queue {
    const char *name;
    const cJSON *spec; /* NULL for a cohort that has no object */
    bool is_cohort;
    int parent;    /* or -1 */
    double weight; /* or NAN */
    VECTOR(struct grant) grants;
};

struct queues {
    VECTOR(struct kueue_queue) all;
    bool by_model; /* there are several GPU models, and each grant is of one */
};

/* Leaves out the ClusterQueues that have no quota of GPUs. */
bool queues_read(struct inventory *inventory, struct queues *queues);

#endif
