/* A pod's labels and spec: its own, or those of the template in a Job or a Workload. */
#ifndef TRACES_FORMATS_KUBE_POD_SPEC_H
#define TRACES_FORMATS_KUBE_POD_SPEC_H

#include "traces/formats/kube/pods.h"

/* `item` has a `metadata` and a `spec`. */
bool pod_read_spec(struct pods *pods, struct pod *pod, const cJSON *item, fsim_error *error);

void roles_read(struct pods *pods, const char **roles, const cJSON *labels);

/* Lowers `limit` to the seconds under `key`, if they are stated. */
bool time_limit_read(const cJSON *spec, const char *key, fsim_time *limit, fsim_error *error);

#endif
