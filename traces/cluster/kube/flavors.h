/* Which GPUs a ResourceFlavor stands for. */
#ifndef TRACES_CLUSTER_KUBE_FLAVORS_H
#define TRACES_CLUSTER_KUBE_FLAVORS_H

#include "traces/cluster/kube/inventory.h"
#include "traces/formats/kube/resources.h"

enum { SEVERAL_MODELS = -1 };

struct flavor {
    bool has_gpus;
    int model;        /* in the inventory's `models`, or SEVERAL_MODELS */
    double unit_gpus; /* what one nvidia.com/gpu is there: below 1 on shared or sliced GPUs */
};

/* By its node labels. Without its object, by a GPU model in its name; else it is of all nodes. */
struct flavor flavor_named(struct inventory *inventory, const char *name);

/* The GPUs that one of a resource stands for there. */
double flavor_unit(const struct inventory *inventory, struct flavor flavor,
                   const struct gpu_resource *gpu);

#endif
