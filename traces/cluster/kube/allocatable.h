/* The hardware behind what one node offers to the scheduler. */
#ifndef TRACES_CLUSTER_KUBE_ALLOCATABLE_H
#define TRACES_CLUSTER_KUBE_ALLOCATABLE_H

#include "traces/cluster/kube/inventory.h"
#include "traces/cluster/mig_layout.h"

struct offer {
    const char *model;
    carving_list parts; /* none without GPUs */
    int gpus;
    int devices_per_gpu;     /* of the whole ones */
    double cpus, mem_gb;     /* NAN if unstated */
    double units, unit_gpus; /* as in a machine */
};

bool offer_read(struct inventory *inventory, const struct object *node, struct offer *offer);

#endif
