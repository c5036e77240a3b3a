/* Kueue's ClusterQueues and cohorts as one tree, with their quotas. */
#ifndef TRACES_CLUSTER_KUBE_QUEUES_H
#define TRACES_CLUSTER_KUBE_QUEUES_H

#include "traces/cluster/kube/flavors.h"

enum grant_resource { GRANT_GPUS, GRANT_CPUS, GRANT_MEMORY, GRANT_RESOURCES };

/* In GPUs, CPUs or gigabytes. A limit that is not set is NAN. */
struct amounts {
    double nominal, borrowing, lending;
};

/* What a queue has in one flavor. */
struct grant {
    int flavor;
    bool covers[GRANT_RESOURCES];
    struct amounts amounts[GRANT_RESOURCES];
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
    struct names *flavor_names; /* of those that have a quota, numbered as `flavors` */
    VECTOR(struct flavor) flavors;
    bool by_model; /* there are several GPU models, and each grant is of one */
};

/* As its flavor's. */
static inline int grant_model(const struct queues *queues, const struct grant *grant)
{
    return queues->flavors.items[grant->flavor].model;
}

/* The two as one quota. */
struct amounts amounts_add(struct amounts first, struct amounts second);

/* Leaves out the ClusterQueues that have no quota of GPUs. */
bool queues_read(struct inventory *inventory, struct queues *queues);

#endif
