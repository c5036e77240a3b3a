#include "policies/fairshare/deploy.h"

#include "policies/deploy/lines.h"
#include "policies/deploy/priorities.h"

#include <inttypes.h>
#include <math.h>

static int64_t whole(const fsim_host *host, const char *key, double value)
{
    return deploy_whole(host, (struct whole_setting){key, 0, UINT32_MAX - 2}, value);
}

/* One of 0 is left to the stack's defaults, since another module may need it. */
static void deploy_weight(const fsim_host *host, const char *key, double weight)
{
    if (weight > 0)
        host->deploy(host, SLURM_CONF, "%s=%" PRId64, key, whole(host, key, weight));
}

/* Slurm divides a QOS's priority by the highest, as the replay does a job's by their range. */
static void deploy_own_priorities(const fsim_host *host, double weight)
{
    struct priorities priorities = deploy_priorities(host);
    double lowest = fmin((double)priorities.values[0], 0);
    for (int i = 0; i < priorities.count; i++)
        deploy_modify(host, "qos", priorities.qos[i], "Priority=%" PRId64,
                      whole(host, "Priority", (double)priorities.values[i] - lowest));
    deploy_weight(host, "PriorityWeightQOS", priorities.count ? weight : 0);
}

static void deploy_tres_weights(const fsim_host *host, const double *weights)
{
    static const char *const NAMES[TRES_COUNT] = {"GRES/gpu", "CPU", "Mem", "Node"};
    const char *list = "";
    for (int i = 0; i < TRES_COUNT; i++)
        if (weights[i] != 0)
            list = deploy_format(host, "%s,%s=%.10g", list, NAMES[i], weights[i]);
    if (weights[TRES_GPU] != 0)
        deploy_gpu_tres(host, -1);
    if (*list)
        host->deploy(host, SLURM_CONF, "PriorityWeightTRES=%s", list + 1);
}

void weights_deploy(const fsim_host *host, const struct weights *weights)
{
    enum { MOST_JOB_FACTOR = 65533 };
    deploy_weight(host, "PriorityWeightFairshare", weights->fairshare);
    deploy_weight(host, "PriorityWeightAge", weights->age);
    deploy_weight(host, "PriorityWeightJobSize", weights->size);
    deploy_weight(host, "PriorityWeightQOS", weights->rules[FSIM_QOS]);
    deploy_weight(host, "PriorityWeightPartition", weights->rules[FSIM_PARTITION]);
    deploy_tres_weights(host, weights->tres);
    if (weights->rules[FSIM_QOS] > 0)
        host->declare(host, FSIM_KEEPS_SITE_QOS);
    const fsim_rules *own;
    for (int i = 0; weights->rules[FSIM_QOS] > 0 && (own = host->rules(host, FSIM_QOS, i)); i++)
        deploy_modify(host, "qos", own->name, "Priority=%" PRId64,
                      whole(host, "Priority", own->priority));
    struct whole_setting factor = {"PriorityJobFactor", 0, MOST_JOB_FACTOR};
    for (const struct named_partition *at = deploy_partitions(host);
         weights->rules[FSIM_PARTITION] > 0 && at->name; at++)
        deploy_partition(host, at->name, "PriorityJobFactor=%" PRId64,
                         deploy_whole(host, factor, at->rules ? at->rules->priority : 0));
    if (weights->priority > 0 && weights->rules[FSIM_QOS] > 0)
        host->deploy(host, "other",
                     "Slurm gets no lines for fairshare:priority, which needs the one weight of "
                     "the QOS that fairshare:qos has taken.");
    else if (weights->priority > 0)
        deploy_own_priorities(host, weights->priority);
}

static bool all_shares_are_whole(const fsim_host *host)
{
    for (int i = 0; i < host->census->teams; i++) {
        const fsim_team *team = host->team(host, i);
        if (team->shares != floor(team->shares))
            return false;
        for (int at = 0; at < team->member_count; at++)
            if (team->members[at]->shares != floor(team->members[at]->shares))
                return false;
    }
    return true;
}

static const char *shares_setting(const fsim_host *host, double shares)
{
    enum { MOST_SHARES = INT32_MAX - 1 }; /* the next stands for "parent" */
    struct whole_setting setting = {"fairshare", shares > 0, MOST_SHARES};
    return deploy_format(host, "fairshare=%" PRId64, deploy_whole(host, setting, shares));
}

/* Slurm's shares are whole numbers, and only their ratios count. */
void shares_deploy(const fsim_host *host)
{
    double scale = all_shares_are_whole(host) ? 1 : 1000;
    for (int i = 0; i < host->census->teams; i++) {
        const fsim_team *team = host->team(host, i);
        deploy_modify(host, "account", team->name, "%s",
                      shares_setting(host, scale * team->shares));
        if (scale > 1)
            deploy_modify_user(host, team->name, NULL, "%s", shares_setting(host, scale));
        for (int at = 0; at < team->member_count; at++) {
            const fsim_member *member = team->members[at];
            deploy_modify_user(host, team->name, member->name, "%s",
                               member->follows_team ? "fairshare=parent"
                                                    : shares_setting(host, scale * member->shares));
        }
    }
}
