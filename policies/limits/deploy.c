/* In the replay a parameter holds beside the site's limits. In Slurm only the first limit of a kind
 * is tested, even if it is looser: the partition's QOS, then the job's, then the association. */
#include "policies/limits/deploy.h"

#include "policies/deploy/lines.h"

#include <inttypes.h>
#include <math.h>

#define NEW_QOS "limits"

struct rollout {
    const fsim_host *host;
    struct limit_terms terms;
    const struct named_partition *partitions;
};

/* By scope: for a QOS, for an account, and for a user in one. NULL where Slurm has none. */
enum holder { OF_QOS, OF_ACCOUNT, OF_USER };
static const char *const TRES_KEYS[][4] = {
    {"MaxTRESPerJob", "MaxTRESPerUser", "MaxTRESPerAccount", "GrpTRES"},
    {"MaxTRESPerJob", NULL, NULL, "GrpTRES"},
    {"MaxTRESPerJob", "GrpTRES", NULL, "GrpTRES"},
};
static const char *const JOBS_KEYS[][4] = {
    {NULL, "MaxJobsPerUser", "MaxJobsPerAccount", "GrpJobs"},
    {NULL, "MaxJobs", NULL, "GrpJobs"},
    {NULL, "MaxJobs", NULL, "GrpJobs"},
};

/* A QOS or a team, and perhaps a user in that team. */
struct owner {
    enum holder holder;
    const char *name, *user;
};

static void set(const fsim_host *host, struct owner owner, const char *setting)
{
    host->deploy(host, SLURM_CONF, "AccountingStorageEnforce=limits");
    if (owner.holder == OF_USER)
        deploy_modify_user(host, owner.name, owner.user, "%s", setting);
    else
        deploy_modify(host, owner.holder == OF_QOS ? "qos" : "account", owner.name, "%s", setting);
}

static void set_limit(const fsim_host *host, struct owner owner, const fsim_limit *limit,
                      double most)
{
    static const char *const TRES[] = {
        [FSIM_CPUS] = "cpu", [FSIM_MEM_GB] = "mem", [FSIM_NODES] = "node"};
    const char *key =
        (limit->resource == FSIM_JOBS ? JOBS_KEYS : TRES_KEYS)[owner.holder][limit->scope];
    if (!key) {
        host->deploy(host, "other", "Slurm has no counterpart to one of the limits of %s.",
                     host->quote(host, owner.name));
        return;
    }
    const char *tres =
        limit->resource == FSIM_GPUS ? deploy_gpu_tres(host, limit->model) : TRES[limit->resource];
    double amount = floor(limit->resource == FSIM_MEM_GB ? 1024 * most + 0.5 : most);
    if (limit->resource == FSIM_JOBS)
        set(host, owner, deploy_format(host, "%s=%.0f", key, fmin(amount, INT32_MAX)));
    else if (tres)
        set(host, owner, deploy_format(host, "%s=%s=%.0f", key, tres, amount));
}

static const fsim_limit *of_same_kind(const fsim_limits *limits, const fsim_limit *limit)
{
    for (int i = 0; limits && i < limits->count; i++) {
        const fsim_limit *other = limits->each[i];
        if (other->scope == limit->scope && other->resource == limit->resource &&
            other->model == limit->model)
            return other;
    }
    return NULL;
}

static bool has_tighter(const fsim_limits *limits, const fsim_limit *limit)
{
    const fsim_limit *other = of_same_kind(limits, limit);
    return other && other->most < limit->most;
}

static bool is_covered(const struct rollout *rollout, const struct named_partition *partition)
{
    const bool *covers = rollout->terms.covers;
    return !covers || (partition->index >= 0 && covers[partition->index]);
}

static const fsim_rules *qos_of(const struct rollout *rollout,
                                const struct named_partition *partition)
{
    return rollout->terms.with_site && partition->rules ? partition->rules->qos : NULL;
}

/* The site's QOS, from 0; NULL past the last, or if the replay left their limits out. */
static const fsim_rules *site_qos(const struct rollout *rollout, int index)
{
    return rollout->terms.with_site ? rollout->host->rules(rollout->host, FSIM_QOS, index) : NULL;
}

/* Whether the QOS is that of a partition that the parameters bind, or of one that they do not. */
static bool is_imposed(const struct rollout *rollout, const fsim_rules *qos, bool covered)
{
    for (const struct named_partition *at = rollout->partitions; at->name; at++)
        if (qos_of(rollout, at) == qos && is_covered(rollout, at) == covered)
            return true;
    return false;
}

/* Whether OverPartQOS on it would change which of the site's own limits binds. */
static bool rivals_a_partitions(const struct rollout *rollout, const fsim_rules *qos)
{
    for (const struct named_partition *at = rollout->partitions; at->name; at++) {
        const fsim_rules *imposed = qos_of(rollout, at);
        if (!imposed || imposed == qos || !imposed->limits)
            continue;
        if (imposed->limits->wall != FSIM_NEVER && qos->limits->wall != FSIM_NEVER)
            return true;
        for (int i = 0; i < qos->limits->count; i++)
            if (of_same_kind(imposed->limits, qos->limits->each[i]))
                return true;
    }
    return false;
}

/* Whether the QOS must go before the partition's, or its own tighter limit would be lost. */
static bool must_go_first(const struct rollout *rollout, const fsim_rules *qos,
                          const fsim_limit *limit)
{
    if (qos->over_partition || !has_tighter(qos->limits, limit))
        return false;
    for (const struct named_partition *at = rollout->partitions; at->name; at++) {
        const fsim_rules *imposed = qos_of(rollout, at);
        if (is_covered(rollout, at) && !(imposed && of_same_kind(imposed->limits, limit)))
            return true;
    }
    return !rollout->partitions->name;
}

static bool goes_first(const struct rollout *rollout, const fsim_rules *qos)
{
    bool first = qos->over_partition;
    for (int i = 0; i < rollout->terms.stated->count; i++)
        first |= must_go_first(rollout, qos, rollout->terms.stated->each[i]) &&
                 !rivals_a_partitions(rollout, qos);
    return first;
}

static const char *tighter_association(const fsim_host *host, const fsim_limit *limit)
{
    for (int i = 0; i < host->census->teams; i++) {
        const fsim_team *team = host->team(host, i);
        if (has_tighter(team->limits, limit))
            return team->name;
        for (int at = 0; at < team->member_count; at++)
            if (has_tighter(team->members[at]->limits, limit))
                return team->members[at]->name;
    }
    return NULL;
}

/* The QOS, team or user for whom the limit would come out wrong in a partition's QOS; or NULL. */
static const char *obstacle_to(const struct rollout *rollout, const fsim_limit *limit)
{
    const fsim_rules *qos;
    for (int i = 0; (qos = site_qos(rollout, i)); i++) {
        bool is_lowered = is_imposed(rollout, qos, true)
                              ? !has_tighter(qos->limits, limit)
                              : goes_first(rollout, qos) && of_same_kind(qos->limits, limit) &&
                                    !has_tighter(qos->limits, limit);
        bool binds_outside = is_imposed(rollout, qos, true) ? is_imposed(rollout, qos, false)
                                                            : rollout->terms.covers != NULL;
        if ((is_lowered && binds_outside) ||
            (must_go_first(rollout, qos, limit) && rivals_a_partitions(rollout, qos)))
            return qos->name;
    }
    bool overrides_associations = limit->scope == FSIM_PER_JOB || limit->resource == FSIM_JOBS;
    return rollout->terms.with_site && overrides_associations
               ? tighter_association(rollout->host, limit)
               : NULL;
}

static void note_counts_apart(const fsim_host *host, const fsim_limit *limit, const char *qos)
{
    if (limit->scope == FSIM_PER_USER)
        host->deploy(host, "other",
                     "Slurm tests a user's jobs in the QOS %s on their own, so with jobs elsewhere "
                     "too a user can pass the new limit.",
                     host->quote(host, qos));
}

static void add_new_qos(const fsim_host *host)
{
    host->deploy(host, "sacctmgr", "add qos " NEW_QOS);
    deploy_modify(host, "qos", NEW_QOS, "Flags+=DenyOnLimit");
}

/* A partition has one QOS. Those that have none share a new one, and so count together. */
static bool impose_new_qos(const struct rollout *rollout)
{
    const fsim_host *host = rollout->host;
    bool needed = !rollout->partitions->name;
    bool all_free = !rollout->terms.covers;
    for (const struct named_partition *at = rollout->partitions; at->name; at++) {
        all_free &= !qos_of(rollout, at);
        if (!is_covered(rollout, at) || qos_of(rollout, at))
            continue;
        deploy_partition(host, at->name, "QOS=" NEW_QOS);
        needed = true;
    }
    if (!needed)
        return false;
    add_new_qos(host);
    host->deploy(host, SLURM_CONF,
                 "# The QOS '" NEW_QOS "' must exist first: run sacctmgr's 'add' lines");
    if (all_free)
        host->deploy(host, SLURM_CONF, "PartitionName=DEFAULT QOS=" NEW_QOS);
    return true;
}

static void impose(const struct rollout *rollout, const fsim_limit *limit)
{
    const fsim_host *host = rollout->host;
    const char *obstacle = obstacle_to(rollout, limit);
    if (obstacle) {
        host->deploy(host, "other",
                     "No line sets the limit of %.0f %s for each %s. Slurm tests only one limit of "
                     "a kind, and this one would change what binds %s: set it by hand in each QOS "
                     "and association that has none tighter.",
                     limit->most, limit->resource == FSIM_JOBS ? "jobs" : "GPUs",
                     limit->scope == FSIM_PER_JOB ? "job" : "user", host->quote(host, obstacle));
        return;
    }
    int holders = impose_new_qos(rollout);
    if (holders)
        set_limit(host, (struct owner){OF_QOS, NEW_QOS}, limit, limit->most);
    const fsim_rules *qos;
    for (int i = 0; (qos = site_qos(rollout, i)); i++) {
        bool is_tested = is_imposed(rollout, qos, true) ||
                         (goes_first(rollout, qos) && of_same_kind(qos->limits, limit));
        if (is_tested && !has_tighter(qos->limits, limit))
            set_limit(host, (struct owner){OF_QOS, qos->name}, limit, limit->most);
        if (must_go_first(rollout, qos, limit))
            deploy_modify(host, "qos", qos->name, "Flags+=OverPartQOS");
        if (is_tested && holders++)
            note_counts_apart(host, limit, qos->name);
    }
}

/* A partition's MaxTime holds beside every other limit, as max_wall does. */
static void impose_wall(const struct rollout *rollout)
{
    const fsim_host *host = rollout->host;
    int64_t minutes = deploy_minutes(host, "MaxTime", rollout->terms.stated->wall);
    host->deploy(host, SLURM_CONF, "EnforcePartLimits=ANY");
    if (!rollout->terms.covers)
        host->deploy(host, SLURM_CONF, "PartitionName=DEFAULT MaxTime=%" PRId64, minutes);
    for (const struct named_partition *at = rollout->partitions; at->name; at++)
        if (is_covered(rollout, at))
            deploy_partition(host, at->name, "MaxTime=%" PRId64, minutes);
    host->deploy(host, "other", "Lower any DefaultTime that is above the new MaxTime.");
    const fsim_rules *qos;
    for (int i = 0; (qos = host->rules(host, FSIM_QOS, i)); i++)
        if (qos->over_partition_wall)
            host->deploy(host, "other",
                         "MaxTime does not bind the QOS %s, where the replay's max_wall did: lower "
                         "its MaxWall too.",
                         host->quote(host, qos->name));
}

static void deploy_own(const fsim_host *host, struct owner owner, const fsim_limits *limits)
{
    if (limits && limits->wall != FSIM_NEVER)
        set(host, owner,
            deploy_format(host, "MaxWall=%" PRId64, deploy_minutes(host, "MaxWall", limits->wall)));
    for (int i = 0; limits && i < limits->count; i++)
        set_limit(host, owner, limits->each[i], limits->each[i]->most);
}

static void deploy_for_classes(const struct rollout *rollout)
{
    const fsim_host *host = rollout->host;
    deploy_job_qos(host, NEW_QOS, true);
    add_new_qos(host);
    deploy_own(host, (struct owner){OF_QOS, NEW_QOS}, rollout->terms.stated);
    host->deploy(host, "other",
                 "Slurm knows no classes: a job_submit plug-in must give the QOS '" NEW_QOS
                 "' to the jobs that these limits bind. It then overrides their associations' "
                 "limits of the same kinds, and a partition's QOS overrides it.");
}

static void deploy_partition_limits(const fsim_host *host, const fsim_rules *partition)
{
    const fsim_limits *limits = partition->limits;
    if (partition->qos && deploy_name(host, partition->qos->name) == partition->qos->name)
        deploy_partition(host, partition->name, "QOS=%s", partition->qos->name);
    if (limits && limits->wall != FSIM_NEVER)
        deploy_partition(host, partition->name, "MaxTime=%" PRId64,
                         deploy_minutes(host, "MaxTime", limits->wall));
    for (int i = 0; limits && i < limits->count; i++) {
        const fsim_limit *limit = limits->each[i];
        if (limit->scope == FSIM_PER_JOB && limit->resource == FSIM_NODES)
            deploy_partition(host, partition->name, "MaxNodes=%.0f", floor(limit->most));
        else
            host->deploy(host, "other",
                         "A partition in Slurm limits only a job's time and nodes: put the other "
                         "limits of %s in its QOS.",
                         host->quote(host, partition->name));
    }
}

static void deploy_site(const fsim_host *host)
{
    const fsim_rules *rules;
    for (int i = 0; (rules = host->rules(host, FSIM_PARTITION, i)); i++)
        deploy_partition_limits(host, rules);
    for (int i = 0; (rules = host->rules(host, FSIM_QOS, i)); i++) {
        deploy_own(host, (struct owner){OF_QOS, rules->name}, rules->limits);
        if (rules->over_partition)
            deploy_modify(host, "qos", rules->name, "Flags+=OverPartQOS");
        if (rules->over_partition_wall)
            deploy_modify(host, "qos", rules->name, "Flags+=PartitionTimeLimit");
        if (rules->over_partition_nodes)
            deploy_modify(host, "qos", rules->name, "Flags+=PartitionMaxNodes");
    }
    for (int i = 0; i < host->census->teams; i++) {
        const fsim_team *team = host->team(host, i);
        deploy_own(host, (struct owner){OF_ACCOUNT, team->name}, team->limits);
        for (int at = 0; at < team->member_count; at++)
            deploy_own(host, (struct owner){OF_USER, team->name, team->members[at]->name},
                       team->members[at]->limits);
    }
}

void limits_deploy(const fsim_host *host, struct limit_terms terms)
{
    struct rollout rollout = {host, terms, deploy_partitions(host)};
    bool has_wall = terms.stated->wall != FSIM_NEVER;
    if (terms.with_site)
        deploy_site(host);
    if (!terms.every_class && (has_wall || terms.stated->count))
        deploy_for_classes(&rollout);
    for (int i = 0; terms.every_class && i < terms.stated->count; i++)
        impose(&rollout, terms.stated->each[i]);
    if (terms.every_class && has_wall)
        impose_wall(&rollout);
    if (has_wall && terms.resubmits)
        host->deploy(host, "other",
                     "Slurm refuses a job that asks for more than max_wall, where the replay ran "
                     "it in parts: users must split such jobs themselves. limits:overlong=refuse "
                     "models those who do not.");
}
