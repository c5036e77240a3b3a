/* A pod's node selector, node affinity and tolerations, as a job's constraint.
 *
 * A node's label is the feature KEY=VALUE. Its taints are one feature, taints=KEY+KEY or
 * taints=none, since a constraint has no word for "not". */
#ifndef TRACES_FORMATS_KUBE_CONSTRAINTS_H
#define TRACES_FORMATS_KUBE_CONSTRAINTS_H

#include "traces/formats/kube/pods.h"

/* NULL for no cluster. */
struct node_labels *node_labels_of(struct arena *arena, const struct cluster *cluster);

/* The keys of the labels that the cluster's nodes have as features. */
text_list node_label_keys(const struct pods *pods);

/* From the spec of a pod. */
struct placement placement_of(struct pods *pods, const cJSON *spec);

/* Adds one toleration, which has a `key` and an `effect`. */
void placement_tolerate(struct pods *pods, struct placement *placement, const cJSON *toleration);

/* Whether the site has taints: by the cluster file, or with none, by what pods tolerate. */
bool site_has_taints(const struct pods *pods);

const char *placement_constraint(struct arena *arena, const struct pods *pods,
                                 const struct placement *placement, bool has_taints);

#endif
