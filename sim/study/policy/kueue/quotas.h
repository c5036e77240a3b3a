/* The resourceGroups of a ClusterQueue or a Cohort. What is right already keeps its spelling. */
#ifndef STUDY_POLICY_KUEUE_QUOTAS_H
#define STUDY_POLICY_KUEUE_QUOTAS_H

#include "base/json.h"
#include "fleetsim/site.h"
#include "traces/formats/kube/requests.h"

struct quotas {
    struct arena *arena;
    cJSON *spec;
    const cJSON *units; /* by flavor and resource: how many GPUs one is, unless 1 */
    const char *gpu;    /* the resource, for a quota of GPUs that is new */
    bool is_cohort, has_parent;
};

/* Gives those flavors this quota together, in the proportions that they have. Where there is none,
 * the first gets it. False if Kueue would not take that. */
bool quotas_set(const struct quotas *quotas, const text_list *flavors, enum resource resource,
                fsim_allowance wanted);

/* Takes off the limits that Kueue would refuse. */
void quotas_settle(const struct quotas *quotas);

/* Those with a quota of GPUs, in the order in which they are tried. */
text_list quotas_gpu_flavors(const struct quotas *quotas);

/* The first resource of whole GPUs in a spec, or NULL. */
const char *quotas_gpu_name(const cJSON *spec);

#endif
