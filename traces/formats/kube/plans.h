/* What a Job or a Workload says of its pods, which may be gone, or not yet made. */
#ifndef TRACES_FORMATS_KUBE_PLANS_H
#define TRACES_FORMATS_KUBE_PLANS_H

#include "traces/formats/kube/objects.h"
#include "traces/formats/kube/pods.h"

/* Each leaves the end of the sets unknown if the object has not finished. */
bool plan_of_job(struct pods *pods, const struct kube_object *job, struct plan *plan,
                 fsim_error *error);
bool plan_of_workload(struct pods *pods, const struct kube_object *workload, struct plan *plan,
                      fsim_error *error);

#endif
