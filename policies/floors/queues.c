#include "policies/floors/queues.h"

static bool has_quota(const fsim_host *host, const fsim_team *team)
{
    for (int pool = 0; pool < host->census->quota_pools; pool++) {
        const fsim_quota *quota = team->quotas[pool];
        if (quota->floor || quota->borrow_limit != FSIM_UNLIMITED ||
            quota->lend_limit != FSIM_UNLIMITED)
            return true;
    }
    return false;
}

const int *queues_of_teams(const fsim_host *host)
{
    int count = host->census->teams;
    bool *is_cohort = host->allocate(host, (size_t)count, sizeof(bool));
    int *queues = host->allocate(host, (size_t)count, sizeof(int));
    for (int i = 0; i < count; i++) {
        const fsim_team *team = host->team(host, i);
        if (team->parent < 0)
            continue;
        is_cohort[team->parent] |= has_quota(host, team);
        int grandparent = host->team(host, team->parent)->parent;
        if (grandparent >= 0)
            is_cohort[grandparent] = true;
    }
    for (int i = 0; i < count; i++) {
        int parent = host->team(host, i)->parent;
        queues[i] = parent < 0 || is_cohort[parent] ? i : parent;
    }
    return queues;
}
