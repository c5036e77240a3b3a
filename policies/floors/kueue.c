/* A team is a ClusterQueue, and a parent a Cohort, unless its children are only namespaces. */
#include "policies/deploy/labels.h"
#include "policies/deploy/lines.h"
#include "policies/floors/deploy.h"
#include "policies/floors/queues.h"

#include <inttypes.h>
#include <string.h>

struct queues {
    const struct rollout *rollout;
    const char **teams, **flavors;
    const int *of_team;
    bool *is_shared; /* by team: its children stand in its queue */
};

static const char *field(const fsim_host *host, const char *key, fsim_gpus gpus)
{
    return gpus == FSIM_UNLIMITED
               ? ""
               : deploy_format(host, ", %s: %.9g", key, (double)gpus / (double)FSIM_GPU);
}

static void deploy_quota(const struct queues *queues, const struct floor_pool *pool,
                         const char *object, fsim_quota quota)
{
    const fsim_host *host = queues->rollout->host;
    host->deploy(
        host, "Kueue", "%s%s%s: {name: nvidia.com/gpu%s%s%s}", object,
        pool->model < 0 ? "" : ", flavor ", pool->model < 0 ? "" : queues->flavors[pool->model],
        field(host, "nominalQuota", quota.floor), field(host, "borrowingLimit", quota.borrow_limit),
        field(host, "lendingLimit", quota.lend_limit));
}

static const char *queue_in(const struct queues *queues, int team, int cohort)
{
    return deploy_format(queues->rollout->host, "ClusterQueue %s, cohortName %s",
                         queues->teams[team], queues->teams[cohort]);
}

/* Only a ClusterQueue takes jobs, so a parent's own get one with no quota, in its Cohort. */
static void deploy_team(const struct queues *queues, const struct floor_pool *pool, int team)
{
    const fsim_host *host = queues->rollout->host;
    const struct account *account = &pool->empty.of[team];
    fsim_quota quota = {floor_in(queues->rollout, pool, team), account->borrow_limit,
                        account->lend_limit};
    if (!account->has_children || queues->is_shared[team]) {
        /* Kueue refuses a lendingLimit above the nominalQuota, where it would not bind. */
        quota.lend_limit = quota.lend_limit > quota.floor ? FSIM_UNLIMITED : quota.lend_limit;
        deploy_quota(queues, pool, queue_in(queues, team, account->parent), quota);
        return;
    }
    deploy_quota(queues, pool,
                 deploy_format(host, "Cohort %s, parentName %s", queues->teams[team],
                               queues->teams[account->parent]),
                 quota);
    if (queues->rollout->jobs[team])
        deploy_quota(queues, pool, queue_in(queues, team, team),
                     (fsim_quota){0, FSIM_UNLIMITED, FSIM_UNLIMITED});
}

static const char **flavor_labels(const fsim_host *host)
{
    const char **names = host->allocate(host, (size_t)host->census->models, sizeof *names);
    for (int i = 0; i < host->census->models; i++)
        names[i] = host->model(host, i)->name;
    return deploy_labels(host, names, host->census->models);
}

static void deploy_reclaim(const fsim_host *host, struct floor_terms terms)
{
    host->deploy(host, "Kueue", "ClusterQueue: spec.preemption.reclaimWithinCohort: Any");
    host->deploy(host, "Kueue", "Pod: terminationGracePeriodSeconds: %" PRId64,
                 (terms.reclaim + FSIM_SECOND - 1) / FSIM_SECOND);
    host->deploy(host, "other",
                 "Kueue reclaims from the lowest priority first, and spares no serving job%s.",
                 terms.min_run ? "; it has no counterpart to lend:min_run" : "");
}

void floors_deploy_to_kueue(const struct rollout *rollout)
{
    const fsim_host *host = rollout->host;
    struct queues queues = {rollout, deploy_team_labels(host), flavor_labels(host),
                            queues_of_teams(host),
                            host->allocate(host, (size_t)host->census->teams, sizeof(bool))};
    for (int team = 0; team < host->census->teams; team++)
        queues.is_shared[queues.of_team[team]] |= queues.of_team[team] != team;
    host->declare(host, FSIM_KEEPS_FLOORS | (rollout->terms.lending.lends ? FSIM_LENDS : 0) |
                            (rollout->terms.lending.serving_lends ? FSIM_LENDS_SERVING : 0));
    if (rollout->terms.strict)
        host->deploy(host, "Kueue", "ClusterQueue: spec.queueingStrategy: StrictFIFO");
    if (rollout->terms.reclaim != FSIM_NEVER)
        deploy_reclaim(host, rollout->terms);
    for (int team = 0; team < host->census->teams; team++) {
        const char *name = host->team(host, team)->name;
        if (queues.of_team[team] != team)
            host->deploy(host, "Kueue", "# %s submits to %s", host->quote(host, name),
                         queues.teams[queues.of_team[team]]);
        else if (strcmp(name, queues.teams[team]) != 0 && (*name || rollout->jobs[team]))
            host->deploy(host, "Kueue", "# %s stands for %s", queues.teams[team],
                         *name ? host->quote(host, name) : "the jobs that name no team");
    }
    for (int i = 0; i < rollout->pool_count; i++) {
        const struct floor_pool *pool = &rollout->pools[i];
        deploy_quota(&queues, pool, deploy_format(host, "Cohort %s", queues.teams[CLUSTER]),
                     (fsim_quota){pool->empty.unfloored, FSIM_UNLIMITED, FSIM_UNLIMITED});
        for (int team = 0; team < host->census->teams; team++)
            if (queues.of_team[team] == team &&
                (*host->team(host, team)->name || rollout->jobs[team]))
                deploy_team(&queues, pool, team);
    }
}
