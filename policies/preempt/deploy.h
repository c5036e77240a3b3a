/* Preemption as Slurm and Kueue would be told it. */
#ifndef POLICIES_PREEMPT_DEPLOY_H
#define POLICIES_PREEMPT_DEPLOY_H

#include "policies/preempt/terms.h"

void preempt_deploy(const fsim_host *host, const struct preempt_terms *terms);

#endif
