/* The teams' floors as Slurm and Kueue would be told them. */
#ifndef POLICIES_FLOORS_DEPLOY_H
#define POLICIES_FLOORS_DEPLOY_H

#include "policies/floors/accounts.h"

struct floor_terms {
    struct lending lending;
    bool strict;
    fsim_time reclaim, min_run; /* `reclaim` is FSIM_NEVER if nobody is evicted */
};

/* One pool of GPUs, with nothing running. */
struct floor_pool {
    int index;
    int model; /* -1 unless floors are by model */
    struct accounts empty;
};

/* Where a team's own jobs are. Behind a wall, only its borrow_limit binds them. */
enum { IN_THE_OPEN = 1, BEHIND_A_WALL = 2 };

struct rollout {
    const fsim_host *host;
    struct floor_terms terms;
    struct floor_pool *pools; /* those that have GPUs */
    int pool_count;
    unsigned *jobs; /* by team; 0 if it has none */
};

static inline fsim_gpus floor_in(const struct rollout *rollout, const struct floor_pool *pool,
                                 int team)
{
    return rollout->host->team(rollout->host, team)->quotas[pool->index]->floor;
}

void floors_deploy(const fsim_host *host, struct floor_terms terms);
void floors_deploy_to_kueue(const struct rollout *rollout);
void floors_deploy_to_slurm(const struct rollout *rollout);

#endif
