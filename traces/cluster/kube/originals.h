/* The cluster file's `kueue_objects`: each queue and cohort as the site has it, so that a
 * deployment can be given as patches to them. */
#ifndef TRACES_CLUSTER_KUBE_ORIGINALS_H
#define TRACES_CLUSTER_KUBE_ORIGINALS_H

#include "traces/cluster/kube/queues.h"

/* `teams` are the names that the queues got. */
void originals_write(const struct inventory *inventory, const struct queues *queues,
                     const char *const *teams, cJSON *document);

#endif
