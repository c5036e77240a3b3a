/* The settings of ClusterQueues and of Kueue's Configuration, from the teams and from the modules'
 * lines. A line such as "ClusterQueue: spec.queueingStrategy: StrictFIFO" sets that field in all.
 */
#ifndef STUDY_POLICY_KUEUE_SETTINGS_H
#define STUDY_POLICY_KUEUE_SETTINGS_H

#include "base/json.h"
#include "fleetsim/site.h"

/* `own` is NULL under a stack that does not heed the queues' own settings. */
void queue_settings_apply(struct arena *arena, const fsim_queue *own, const text_list *lines,
                          cJSON *spec);

/* What the lines need of it, with null for a section that must be absent. */
const cJSON *configuration_of(struct arena *arena, const char *version, const text_list *lines);

#endif
