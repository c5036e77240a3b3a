#include "policies/floors/deploy.h"

void floors_deploy(const fsim_host *host, struct floor_terms terms)
{
    if (host->census->shaken) /* nobody reads a replica's lines, and many teams make many */
        return;
    int pools = host->census->quota_pools;
    if (terms.min_run == FSIM_NEVER)
        terms.reclaim = FSIM_NEVER;
    struct rollout rollout = {host, terms,
                              host->allocate(host, (size_t)pools, sizeof(struct floor_pool))};
    for (int i = 0; i < pools; i++) {
        struct floor_pool pool = {i, pools > 1 ? i : -1, accounts_open(host, i, terms.lending)};
        if (pool.empty.size)
            rollout.pools[rollout.pool_count++] = pool;
    }
    floors_deploy_to_slurm(&rollout);
    floors_deploy_to_kueue(&rollout);
}
