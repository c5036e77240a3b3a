/* A device plugin may offer one GPU, or one MIG slice, as several devices: as NVIDIA's time slices
 * and MPS clients, or as AMD's partitions. */
#ifndef TRACES_CLUSTER_KUBE_DEVICES_H
#define TRACES_CLUSTER_KUBE_DEVICES_H

#include "cluster/catalogue.h"
#include "traces/cluster/kube/inventory.h"

/* One GPU resource of a node. */
struct devices {
    const struct object *node;
    const cJSON *item;
    double installed;        /* its capacity */
    const fsim_model *model; /* NULL if the product is unknown */
    const char *product;
    double other_gpus; /* that nvidia.com/gpu.count counts too; NAN if they are carved */
};

/* How many of the devices make one GPU or slice. Where that cannot be known, the error says which
 * label would tell. */
bool devices_per_gpu(struct inventory *inventory, const struct devices *devices, double *count);

#endif
