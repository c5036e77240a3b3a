/* The cluster's levels as Slurm and Kueue would be told them. */
#ifndef POLICIES_TOPOLOGY_DEPLOY_H
#define POLICIES_TOPOLOGY_DEPLOY_H

#include "fleetsim/policy.h"

void topology_deploy(const fsim_host *host, fsim_time wait);

#endif
