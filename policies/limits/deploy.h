/* The cluster file's limits, and those of the parameters, as Slurm would be told them. */
#ifndef POLICIES_LIMITS_DEPLOY_H
#define POLICIES_LIMITS_DEPLOY_H

#include "fleetsim/policy.h"

struct limit_terms {
    const fsim_limits *stated; /* by the parameters */
    const bool *covers;        /* by partition; NULL if they bind in all */
    bool every_class, with_site, resubmits;
};

void limits_deploy(const fsim_host *host, struct limit_terms terms);

#endif
