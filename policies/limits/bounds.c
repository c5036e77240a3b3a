#include "policies/limits/bounds.h"

#include "policies/survey.h"

#include <math.h>
#include <string.h>

/* Two QOS, a user, the teams up to the top, a partition and the parameters. */
enum { MOST_TEAMS = 64, MOST_LEVELS = MOST_TEAMS + 5 };

enum owner { OWNER_QOS, OWNER_ASSOCIATION, OWNER_PARTITION, OWNER_PARAMETERS };

/* The sets of limits over a job, in the order in which they override each other. */
struct levels {
    struct level {
        const fsim_limits *limits;
        enum owner owner;
    } each[MOST_LEVELS];
    int count;
    bool waives_wall, waives_nodes; /* of the partition's own, by the job's QOS */
};

enum key_kind { KEY_JOBS, KEY_TALLY, KEY_TALLY_TEAM, KEY_BOUND };

enum unstated { UNSTATED_USER, UNSTATED_TEAM, UNSTATED_CPUS, UNSTATED_MEMORY };

struct binder binder_open(const fsim_host *host, bool with_site)
{
    return (struct binder){host, with_site, survey_largest_node(host)};
}

static void warn_unstated(struct binder *binder, enum unstated what)
{
    static const char *const WORDS[][2] = {
        [UNSTATED_USER] = {"for each user", "user"},
        [UNSTATED_TEAM] = {"for each team", "team"},
        [UNSTATED_CPUS] = {"on CPUs", "cpus"},
        [UNSTATED_MEMORY] = {"on memory", "mem_gb"},
    };
    if (!(binder->warned >> what & 1))
        binder->host->warn(binder->host, "limits %s do not bind the jobs that state no %s",
                           WORDS[what][0], WORDS[what][1]);
    binder->warned |= 1U << what;
}

void binder_warn_of_amounts(struct binder *binder, const struct bounds *bounds, const fsim_job *job)
{
    if (bounds->weigh_cpus && isnan(job->cpus))
        warn_unstated(binder, UNSTATED_CPUS);
    if (bounds->weigh_memory && isnan(job->mem_gb))
        warn_unstated(binder, UNSTATED_MEMORY);
}

/* The pointer holds until the next call. */
static void **slot_for(struct binder *binder, const int64_t *key, size_t size)
{
    const fsim_host *host = binder->host;
    size_t number = (size_t)host->number(host, key, size);
    if (number >= binder->slot_count) {
        void **slots = host->allocate(host, 2 * number + 1, sizeof(void *));
        for (size_t i = 0; i < binder->slot_count; i++)
            slots[i] = binder->slots[i];
        binder->slots = slots;
        binder->slot_count = 2 * number + 1;
    }
    return &binder->slots[number];
}

static void add_level(struct levels *levels, const fsim_limits *limits, enum owner owner)
{
    if (limits)
        levels->each[levels->count++] = (struct level){limits, owner};
}

static void add_associations(const fsim_host *host, const fsim_job *job, struct levels *levels)
{
    const fsim_team *team = host->team(host, job->team);
    for (int i = 0; i < team->member_count; i++)
        if (!strcmp(team->members[i]->name, host->user_name(host, job->user)))
            add_level(levels, team->members[i]->limits, OWNER_ASSOCIATION);
    for (int at = job->team, depth = 0; at >= 0 && depth < MOST_TEAMS; at = team->parent, depth++) {
        team = host->team(host, at);
        add_level(levels, team->limits, OWNER_ASSOCIATION);
    }
}

static void add_site(const fsim_host *host, const fsim_job *job, struct levels *levels)
{
    const fsim_rules *partition = host->rules_of(host, FSIM_PARTITION, job);
    const fsim_rules *own = host->rules_of(host, FSIM_QOS, job);
    const fsim_rules *imposed = partition && partition->qos != own ? partition->qos : NULL;
    bool own_first = own && own->over_partition;
    const fsim_rules *both[] = {own_first ? own : imposed, own_first ? imposed : own};
    for (int i = 0; i < 2; i++)
        add_level(levels, both[i] ? both[i]->limits : NULL, OWNER_QOS);
    add_associations(host, job, levels);
    add_level(levels, partition ? partition->limits : NULL, OWNER_PARTITION);
    levels->waives_wall = own && own->over_partition_wall;
    levels->waives_nodes = own && own->over_partition_nodes;
}

static fsim_time wall_of(const struct levels *levels)
{
    fsim_time wall = FSIM_NEVER;
    for (const struct level *level = levels->each; level < levels->each + levels->count; level++)
        if (level->owner == OWNER_PARTITION ? !levels->waives_wall && level->limits->wall < wall
                                            : wall == FSIM_NEVER)
            wall = level->limits->wall;
    return wall;
}

/* An association's MaxJobs gives way to a QOS's MaxJobsPerAccount too. */
static bool stands_for(const struct bound *earlier, const fsim_limit *limit, enum owner owner)
{
    const fsim_limit *other = earlier->limit;
    if (other->resource != limit->resource || other->model != limit->model)
        return false;
    if (owner == OWNER_ASSOCIATION && limit->scope == FSIM_IN_TOTAL && !earlier->of_qos)
        return false;
    return other->scope == limit->scope ||
           (owner == OWNER_ASSOCIATION && earlier->of_qos && limit->resource == FSIM_JOBS &&
            limit->scope == FSIM_PER_USER && other->scope == FSIM_PER_TEAM);
}

/* The first level that has a limit wins, even if it is looser; but the totals of a user, a team and
 * its parents hold together. A partition's own limits and the parameters always hold. */
static bool is_overridden(const struct bounds *earlier, const fsim_limit *limit, enum owner owner)
{
    for (size_t i = 0; owner < OWNER_PARTITION && i < earlier->count; i++)
        if (stands_for(&earlier->each[i], limit, owner))
            return true;
    return false;
}

/* Jobs that name no user are not all one user's, and likewise for teams. */
static bool can_count(struct binder *binder, const fsim_job *job, const fsim_limit *limit)
{
    const fsim_host *host = binder->host;
    if (limit->scope == FSIM_PER_USER && !*host->user_name(host, job->user))
        warn_unstated(binder, UNSTATED_USER);
    else if (limit->scope == FSIM_PER_TEAM && !*host->team(host, job->team)->name)
        warn_unstated(binder, UNSTATED_TEAM);
    else
        return true;
    return false;
}

static struct tally *tally_for(struct binder *binder, const fsim_job *job, const fsim_limit *limit,
                               enum owner owner)
{
    const fsim_host *host = binder->host;
    bool by_user = limit->scope == FSIM_PER_USER;
    bool by_team = limit->scope == FSIM_PER_TEAM || (by_user && owner == OWNER_ASSOCIATION);
    int64_t key[] = {KEY_TALLY, (intptr_t)limit, by_user ? job->user : -1,
                     by_team ? job->team : -1};
    void **slot = slot_for(binder, key, sizeof key);
    struct tally *tally = *slot = *slot ? *slot : host->allocate(host, 1, sizeof(struct tally));
    int64_t team_key[] = {KEY_TALLY_TEAM, (intptr_t)tally, job->team};
    slot = slot_for(binder, team_key, sizeof team_key);
    if (!*slot) {
        struct tally_team *added = *slot = host->allocate(host, 1, sizeof(struct tally_team));
        *added = (struct tally_team){tally->teams, job->team};
        tally->teams = added;
    }
    return tally;
}

static void add_bound(struct binder *binder, struct bounds *bounds, const fsim_job *job,
                      const fsim_limit *limit, enum owner owner)
{
    struct bound bound = {limit, .enforced = !is_overridden(bounds, limit, owner),
                          .of_qos = owner == OWNER_QOS};
    if (limit->scope != FSIM_PER_JOB)
        bound.tally = tally_for(binder, job, limit, owner);
    int64_t key[] = {KEY_BOUND, bounds->number, (intptr_t)limit, (intptr_t)bound.tally,
                     bound.enforced};
    bounds->number = 1 + binder->host->number(binder->host, key, sizeof key);
    bounds->weigh_cpus |= limit->resource == FSIM_CPUS;
    bounds->weigh_memory |= limit->resource == FSIM_MEM_GB;
    bounds->each[bounds->count++] = bound;
}

static bool is_waived(const struct levels *levels, const struct level *level,
                      const fsim_limit *limit)
{
    return levels->waives_nodes && level->owner == OWNER_PARTITION &&
           limit->scope == FSIM_PER_JOB && limit->resource == FSIM_NODES;
}

static struct bounds *bind(struct binder *binder, const fsim_job *job, const fsim_limits *extra)
{
    struct levels levels = {.count = 0};
    if (binder->with_site)
        add_site(binder->host, job, &levels);
    fsim_time wall = wall_of(&levels);
    add_level(&levels, extra, OWNER_PARAMETERS);
    size_t size = sizeof(struct bounds);
    for (int i = 0; i < levels.count; i++)
        size += (size_t)levels.each[i].limits->count * sizeof(struct bound);
    struct bounds *bounds = binder->host->allocate(binder->host, 1, size);
    bounds->wall = wall;
    for (const struct level *level = levels.each; level < levels.each + levels.count; level++)
        for (int i = 0; i < level->limits->count; i++)
            if (!is_waived(&levels, level, level->limits->each[i]) &&
                can_count(binder, job, level->limits->each[i]))
                add_bound(binder, bounds, job, level->limits->each[i], level->owner);
    return bounds;
}

const struct bounds *binder_find(struct binder *binder, const fsim_job *job,
                                 const fsim_limits *extra)
{
    const fsim_rules *qos = binder->host->rules_of(binder->host, FSIM_QOS, job);
    int64_t key[] = {KEY_JOBS, job->user, job->team, job->partition, qos ? qos->index : -1, !extra};
    struct bounds *bounds = *slot_for(binder, key, sizeof key);
    if (!bounds) {
        bounds = bind(binder, job, extra);
        *slot_for(binder, key, sizeof key) = bounds;
    }
    return bounds;
}

static int64_t in_units(double amount)
{
    return amount > 0 ? llround(fmin(amount, 1e10) * (double)FSIM_GPU) : 0;
}

static int64_t need_of(const struct binder *binder, const fsim_limit *limit, const fsim_job *job,
                       const fsim_ask *ask)
{
    switch (limit->resource) {
    case FSIM_GPUS:
        return limit->model < 0 || limit->model == ask->model ? ask->gpus : 0;
    case FSIM_CPUS:
        return in_units(job->cpus);
    case FSIM_MEM_GB:
        return in_units(job->mem_gb);
    case FSIM_NODES:
        return in_units((double)nodes_needed(job, ask->gpus, binder->largest_node));
    default:
        return in_units(1);
    }
}

const fsim_limit *binder_test(const struct binder *binder, const struct bounds *bounds,
                              const fsim_job *job, const fsim_ask *ask, bool on_empty)
{
    for (const struct bound *bound = bounds->each; bound < bounds->each + bounds->count; bound++) {
        struct tally *tally = on_empty ? NULL : bound->tally;
        int64_t taken = tally ? tally->taken : 0;
        int64_t need = need_of(binder, bound->limit, job, ask);
        if (tally && bound->enforced && need > tally->largest_need)
            tally->largest_need = need;
        if (bound->enforced && need && need > in_units(bound->limit->most) - taken)
            return bound->limit;
    }
    return NULL;
}

/* Far enough below the limit, every job passes both before and after. */
static void charge(const fsim_host *host, const struct bound *bound, int64_t amount)
{
    struct tally *tally = bound->tally;
    int64_t higher = tally->taken + (amount > 0 ? amount : 0);
    tally->taken += amount;
    if (amount && tally->largest_need > in_units(bound->limit->most) - higher)
        for (const struct tally_team *each = tally->teams; each; each = each->next)
            host->regate(host, each->team);
}

void binder_charge(const struct binder *binder, const struct bounds *bounds, const fsim_job *job,
                   int step)
{
    fsim_ask held = {job->held_gpus, job->held_model};
    for (const struct bound *bound = bounds->each; bound < bounds->each + bounds->count; bound++)
        if (bound->tally)
            charge(binder->host, bound, step * need_of(binder, bound->limit, job, &held));
}
