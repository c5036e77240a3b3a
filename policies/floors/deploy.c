#include "policies/floors/deploy.h"

#include "policies/floors/reach.h"

static unsigned *locate_jobs(const fsim_host *host)
{
    const struct reach *reach = reach_survey(host);
    unsigned *jobs = host->allocate(host, (size_t)host->census->teams, sizeof *jobs);
    for (size_t i = 0; i < host->census->jobs; i++) {
        const fsim_job *job = host->survey(host, i);
        jobs[job->team] |= reach_is_walled(reach, job->partition) ? BEHIND_A_WALL : IN_THE_OPEN;
    }
    for (int team = 0; team < host->census->teams; team++)
        if (jobs[team] & BEHIND_A_WALL)
            host->deploy(host, "other",
                         "On nodes that are one team's alone, the replay held it to its "
                         "borrow_limit only. Kueue's quotas count those nodes too, and so do "
                         "Slurm's caps for a team that also runs elsewhere.");
    return jobs;
}

void floors_deploy(const fsim_host *host, struct floor_terms terms)
{
    if (host->census->shaken) /* nobody reads a replica's lines, and many teams make many */
        return;
    int pools = host->census->quota_pools;
    if (terms.min_run == FSIM_NEVER)
        terms.reclaim = FSIM_NEVER;
    struct rollout rollout = {host, terms,
                              host->allocate(host, (size_t)pools, sizeof(struct floor_pool)),
                              .jobs = locate_jobs(host)};
    for (int i = 0; i < pools; i++) {
        struct floor_pool pool = {i, pools > 1 ? i : -1, accounts_open(host, i, terms.lending)};
        if (pool.empty.size)
            rollout.pools[rollout.pool_count++] = pool;
    }
    floors_deploy_to_slurm(&rollout);
    floors_deploy_to_kueue(&rollout);
}
