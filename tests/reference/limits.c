/* Limits on what runs at once, on a job's size and on its wall time: docs/policies/limits.md. */
#include "reference/state.h"

#include <string.h>

/* Where a set of limits is written. That decides whose jobs count towards them. */
struct holder {
    enum { OF_QOS, OF_USER, OF_TEAM, OF_PARTITION, OF_PARAMETERS } kind;
    const fsim_limits *limits; /* or NULL */
    const fsim_rules *qos;
    int team;
};

/* In the order in which they win. */
struct holders {
    int count;
    struct holder each[MOST_TEAMS + 3];
};

static const fsim_rules *described(const struct plain *plain, fsim_rules_kind kind,
                                   const char *name)
{
    const struct rule_book *book = &plain->cluster->rules[kind];
    int index = book->names ? names_find(book->names, name) : -1;
    return index < 0 ? NULL : &book->each[index];
}

const fsim_rules *plain_partition_rules(const struct plain *plain, const struct plain_job *job)
{
    return described(plain, FSIM_PARTITION, plain_partition_name(plain, job));
}

static const fsim_rules *own_qos(const struct plain *plain, const struct plain_job *job)
{
    return described(plain, FSIM_QOS, trace_text(plain->in->trace, job->index, TEXT_QOS));
}

static const fsim_rules *partitions_qos(const struct plain *plain, const struct plain_job *job)
{
    const fsim_rules *partition = plain_partition_rules(plain, job);
    return partition ? partition->qos : NULL;
}

static void add_holder(struct holders *holders, struct holder holder)
{
    if (holder.limits)
        holders->each[holders->count++] = holder;
}

static void add_qos(struct holders *holders, const fsim_rules *qos)
{
    if (qos)
        add_holder(holders, (struct holder){OF_QOS, qos->limits, qos});
}

static struct holders holders_of(const struct plain *plain, const struct plain_job *job)
{
    struct holders holders = {0};
    if (!plain->rules->limits.site)
        return holders;
    const fsim_rules *own = own_qos(plain, job);
    bool own_first = own && own->over_partition;
    add_qos(&holders, own_first ? own : partitions_qos(plain, job));
    add_qos(&holders, own_first ? partitions_qos(plain, job) : own);
    const fsim_team *teams = plain->teams.items;
    const char *user = names_text(plain->in->trace->users, job->row->user);
    for (int i = 0; i < teams[job->team].member_count; i++)
        if (!strcmp(teams[job->team].members[i]->name, user))
            add_holder(&holders, (struct holder){OF_USER, teams[job->team].members[i]->limits});
    for (int team = job->team; team >= 0; team = teams[team].parent)
        add_holder(&holders, (struct holder){OF_TEAM, teams[team].limits, .team = team});
    return holders;
}

static const fsim_limits *partitions_own(const struct plain *plain, const struct plain_job *job)
{
    const fsim_rules *partition = plain_partition_rules(plain, job);
    return partition && plain->rules->limits.site ? partition->limits : NULL;
}

static bool parameters_bind(const struct plain *plain, const struct plain_job *job)
{
    const text_list *partitions = &plain->rules->limits.partitions;
    return plain->rules->limits.classes >> job->row->job_class & 1 &&
           (!partitions->count ||
            plain_position_in(partitions, plain_partition_name(plain, job)) < partitions->count);
}

static bool falls_under(const struct plain *plain, const struct holder *holder,
                        const struct plain_job *job, const struct plain_job *other)
{
    switch (holder->kind) {
    case OF_QOS:
        return own_qos(plain, other) == holder->qos || partitions_qos(plain, other) == holder->qos;
    case OF_USER:
        return other->team == job->team && other->row->user == job->row->user;
    case OF_TEAM:
        return plain_is_within(plain, other->team, holder->team);
    case OF_PARTITION:
        return other->row->partition == job->row->partition;
    default:
        return parameters_bind(plain, other);
    }
}

static bool counts_with(const struct plain *plain, const struct holder *holder, fsim_scope scope,
                        const struct plain_job *job, const struct plain_job *other)
{
    bool same_team = other->team == job->team;
    if (scope == FSIM_PER_JOB || !falls_under(plain, holder, job, other))
        return false;
    if (scope == FSIM_PER_USER)
        return other->row->user == job->row->user && (same_team || holder->kind != OF_TEAM);
    return scope == FSIM_IN_TOTAL || same_team;
}

/* The fewest of the cluster's largest that would hold it. */
static double nodes_counted(const struct plain *plain, const struct plain_job *job,
                            const struct way *way)
{
    int largest = 1;
    for (int node = 0; node < plain->node_count; node++)
        largest = plain->nodes[node].gpus > largest ? plain->nodes[node].gpus : largest;
    return job->row->nodes ? job->row->nodes : fmax(ceil(gpus_as_number(way->gpus) / largest), 1);
}

static double amount(const struct plain *plain, const fsim_limit *limit,
                     const struct plain_job *job, const struct way *way)
{
    switch (limit->resource) {
    case FSIM_JOBS:
        return 1;
    case FSIM_GPUS:
        return limit->model < 0 || limit->model == way->model ? gpus_as_number(way->gpus) : 0;
    case FSIM_CPUS:
        return (double)job->cpus / 1e6;
    case FSIM_MEM_GB:
        return (double)job->memory / 1e6;
    default:
        return nodes_counted(plain, job, way);
    }
}

struct trial {
    const struct plain *plain;
    const struct plain_job *job;
    const struct way *way;
    bool alone;
};

static bool keeps_to(const struct trial *trial, const struct holder *holder,
                     const fsim_limit *limit)
{
    const struct plain *plain = trial->plain;
    double sum = amount(plain, limit, trial->job, trial->way);
    if (sum == 0 || (limit->scope == FSIM_PER_USER && !trial->job->row->user))
        return true;
    EACH_JOB (plain, other)
        if (!trial->alone && plain_holds_room(other) &&
            counts_with(plain, holder, limit->scope, trial->job, other))
            sum += amount(plain, limit, other, other->spot.way);
    return sum <= limit->most + 1e-9;
}

static bool overrides(const struct holder *first, const fsim_limit *early,
                      const struct holder *second, const fsim_limit *late)
{
    bool from_qos = first->kind == OF_QOS;
    if (early->resource != late->resource || early->model != late->model)
        return false;
    if (early->scope == late->scope)
        return from_qos || late->scope != FSIM_IN_TOTAL;
    return from_qos && second->kind != OF_QOS && late->resource == FSIM_JOBS &&
           early->scope == FSIM_PER_TEAM && late->scope == FSIM_PER_USER;
}

static bool is_overridden(const struct holders *holders, const struct holder *holder,
                          const fsim_limit *limit)
{
    for (const struct holder *first = holders->each; first < holder; first++)
        for (int i = 0; i < first->limits->count; i++)
            if (overrides(first, first->limits->each[i], holder, limit))
                return true;
    return false;
}

static bool keeps_to_file(const struct trial *trial)
{
    struct holders holders = holders_of(trial->plain, trial->job);
    struct holder partition = {OF_PARTITION, partitions_own(trial->plain, trial->job)};
    const fsim_rules *own = own_qos(trial->plain, trial->job);
    bool keeps = true;
    for (const struct holder *holder = holders.each; holder < holders.each + holders.count;
         holder++)
        for (int i = 0; i < holder->limits->count; i++)
            keeps &= is_overridden(&holders, holder, holder->limits->each[i]) ||
                     keeps_to(trial, holder, holder->limits->each[i]);
    for (int i = 0; partition.limits && i < partition.limits->count; i++)
        keeps &=
            (own && own->over_partition_nodes && partition.limits->each[i]->scope == FSIM_PER_JOB &&
             partition.limits->each[i]->resource == FSIM_NODES) ||
            keeps_to(trial, &partition, partition.limits->each[i]);
    return keeps;
}

/* The trace's clock begins on a Thursday. */
static bool is_large_hour(const struct plain *plain, fsim_time time)
{
    return plain->rules->limits.large_hours[(time / FSIM_HOUR + 3 * 24) % HOURS_IN_WEEK];
}

static bool keeps_to_parameters(const struct trial *trial)
{
    const struct plain *plain = trial->plain;
    const struct rules *rules = plain->rules;
    const fsim_limit stated[] = {{FSIM_PER_JOB, FSIM_GPUS, -1, rules->limits.max_gpus},
                                 {FSIM_PER_USER, FSIM_GPUS, -1, rules->limits.user_gpus},
                                 {FSIM_PER_USER, FSIM_JOBS, -1, rules->limits.user_jobs}};
    double gpus = gpus_as_number(trial->job->gpus);
    bool keeps =
        trial->alone || !is_large_hour(plain, plain->now) || !gpus || gpus >= rules->limits.large;
    for (size_t i = 0; i < COUNT_OF(stated); i++)
        keeps &= keeps_to(trial, &(struct holder){OF_PARAMETERS}, &stated[i]);
    return keeps;
}

fsim_time plain_site_wall(const struct plain *plain, const struct plain_job *job)
{
    struct holders holders = holders_of(plain, job);
    const fsim_limits *partition = partitions_own(plain, job);
    fsim_time wall = FSIM_NEVER;
    for (int i = 0; i < holders.count && wall == FSIM_NEVER; i++)
        wall = holders.each[i].limits->wall;
    const fsim_rules *own = own_qos(plain, job);
    return partition && !(own && own->over_partition_wall) ? time_min(wall, partition->wall) : wall;
}

fsim_time plain_wall(const struct plain *plain, const struct plain_job *job)
{
    fsim_time site = plain_site_wall(plain, job);
    fsim_time wall =
        time_min(site, parameters_bind(plain, job) ? plain->rules->limits.max_wall : FSIM_NEVER);
    fsim_time asked = job->row->time_limit == FSIM_NEVER ? site : job->row->time_limit;
    return asked > wall ? wall : FSIM_NEVER;
}

bool plain_keeps_limits(const struct plain *plain, const struct plain_job *job,
                        const struct way *way, bool alone)
{
    struct trial trial = {plain, job, way, alone};
    if (plain->rules->limits.refuses && job->row->time_limit != FSIM_NEVER &&
        plain_wall(plain, job) != FSIM_NEVER)
        return false;
    return keeps_to_file(&trial) && (!parameters_bind(plain, job) || keeps_to_parameters(&trial));
}

fsim_time plain_next_change_of_hours(const struct plain *plain)
{
    fsim_time hour = plain->now - plain->now % FSIM_HOUR;
    for (int i = 1; i < HOURS_IN_WEEK; i++)
        if (is_large_hour(plain, hour + i * FSIM_HOUR) != is_large_hour(plain, hour))
            return hour + i * FSIM_HOUR;
    return FSIM_NEVER;
}
