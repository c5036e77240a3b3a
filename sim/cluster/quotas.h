/* Teams' quotas: their sums, and what they become on a cluster of another size. */
#ifndef CLUSTER_QUOTAS_H
#define CLUSTER_QUOTAS_H

#include "base/limits.h"
#include "cluster/cluster.h"

/* In GPUs of all models. */
double quotas_floor_of(const struct cluster *cluster, const fsim_team *team);

/* Whether some team's floor is above 0. `cluster` may be NULL. */
bool quotas_have_floors(const struct cluster *cluster);

/* Scales the floors, and the limits on borrowing and lending, in a copy of the cluster's document.
 * `gpus` are the new counts by model, and last those of a model that the cluster does not know. */
void quotas_scale(struct arena *arena, const struct cluster *cluster, struct cJSON *document,
                  const double gpus[MAX_MODELS + 1]);

#endif
