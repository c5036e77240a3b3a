/* The weights and the tree of shares as Slurm would be told them. */
#ifndef POLICIES_FAIRSHARE_DEPLOY_H
#define POLICIES_FAIRSHARE_DEPLOY_H

#include "fleetsim/policy.h"

/* As for PriorityWeightTRES. */
enum tres { TRES_GPU, TRES_CPU, TRES_MEM, TRES_NODE, TRES_COUNT };

struct weights {
    double fairshare, age, size, priority;
    double rules[2]; /* by fsim_rules_kind */
    double tres[TRES_COUNT];
};

/* With the priorities of the QOS and partitions that they weigh. */
void weights_deploy(const fsim_host *host, const struct weights *weights);

void shares_deploy(const fsim_host *host);

#endif
