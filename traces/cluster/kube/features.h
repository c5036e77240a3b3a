/* A node's labels and taints, as the features that jobs' constraints and flavors ask for. */
#ifndef TRACES_CLUSTER_KUBE_FEATURES_H
#define TRACES_CLUSTER_KUBE_FEATURES_H

#include "traces/cluster/kube/inventory.h"

/* Decides which labels count: those that tell some of the nodes from others. */
void features_choose(struct inventory *inventory, const object_list *nodes);

/* KEY=VALUE for each of the labels that counts, sorted. */
text_list features_of_labels(const struct inventory *inventory, const cJSON *labels);

/* Those of its labels, and one for the taints that a pod must tolerate: taints=A+B or taints=none.
 */
text_list features_of_node(const struct inventory *inventory, const struct object *node);

/* Whether `labels` has each of the `wanted`. */
bool labels_match(const cJSON *labels, const cJSON *wanted);

#endif
