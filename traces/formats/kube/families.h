/* Which pods are of one job. A pod's `job` is its own controller, if that runs its pods as a job.
 * Its `family` is what the user submitted: its Workload, else the top of that line of owners. A pod
 * on its own has neither. */
#ifndef TRACES_FORMATS_KUBE_FAMILIES_H
#define TRACES_FORMATS_KUBE_FAMILIES_H

#include "traces/formats/kube/pods.h"

/* Also adds stand-ins for the pods that a Job or a Workload tells of, and that are not there. */
void families_find(struct pods *pods);

/* Of its family, or its own. */
const char *pod_job_name(const struct pod *pod);

/* Its Workload's, if it has one; else NULL. */
const struct plan *pod_workload_plan(const struct pod *pod);

/* What the user asked for. Kueue adds the labels of the flavor that it chose to the pod's own. */
const struct pod *pod_as_submitted(const struct pod *pod);

/* Whether its pods need each other by their kind. A Job's may be so many separate tasks. */
bool family_is_gang(const struct owner *family);

/* Whether it gets on with fewer pods than it asked for. */
bool family_is_elastic(const struct owner *family);

#endif
