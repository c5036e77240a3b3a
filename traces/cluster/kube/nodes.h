/* The cluster file's `levels` and `nodes`. */
#ifndef TRACES_CLUSTER_KUBE_NODES_H
#define TRACES_CLUSTER_KUBE_NODES_H

#include "traces/cluster/kube/inventory.h"

/* Also lists the inventory's machines and models. */
bool nodes_import(struct inventory *inventory, cJSON *document);

#endif
