/* Nodes that nobody used for days may have been out of service, or just not wanted. They were out
 * only if jobs that had room on them waited nearly throughout, though their users had nothing
 * running: that rules out a limit on each user, and a job that waits for another. */
#include "traces/cluster/infer/outages.h"

enum {
    SHORTEST_LOSS = 48, /* in hours */
    LEVELS = 20,        /* a loss is rounded down to so many parts of the nodes */
    MOST_HOURS = 200000 /* only a wrong date makes a trace longer */
};

#define NEARLY_THROUGHOUT 0.9

/* Nodes that are alike in size, and in the jobs that may use them. */
struct group {
    node_set nodes;
    struct bitmap members;
    int node_size;
};

typedef VECTOR(struct group) group_list;

struct survey {
    struct arena *arena;
    const struct room_record *record;
    fsim_time from;
    int hours;
    bool *is_down;      /* by hour */
    uint64_t **running; /* by user, a bit for each hour in which a job of theirs ran */
};

static fsim_time hour_begins(const struct survey *survey, int hour)
{
    return survey->from + hour * FSIM_HOUR;
}

/* The first that begins at `time` or later. */
static int next_hour(const struct survey *survey, fsim_time time)
{
    return (int)time_min(time_max(time - survey->from + FSIM_HOUR - 1, 0) / FSIM_HOUR,
                         survey->hours);
}

static void mark_running(struct survey *survey)
{
    const struct trace *trace = survey->record->trace;
    survey->running = NEW_ARRAY(survey->arena, uint64_t *, names_count(trace->users));
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++) {
        if (job->start == TIME_UNKNOWN)
            continue;
        uint64_t **hours = &survey->running[job->user];
        if (!*hours)
            *hours = NEW_ARRAY(survey->arena, uint64_t, bitmap_words((size_t)survey->hours));
        int end = next_hour(survey, job->start + job->duration);
        for (int hour = next_hour(survey, job->start); hour < end; hour++)
            (*hours)[hour >> 6] |= bit_at(hour);
    }
}

static group_list list_groups(const struct survey *survey)
{
    const struct room_record *record = survey->record;
    struct names *keys = names_create(survey->arena);
    int *key = NEW_ARRAY(survey->arena, int, record->reaches.count + 1);
    group_list groups = {0};
    RESERVE(survey->arena, groups, 1);
    for (int node = 0; node < (int)record->cluster->nodes.count; node++) {
        if (!(key[0] = record->cluster->nodes.items[node].gpus))
            continue;
        for (size_t i = 0; i < record->reaches.count; i++)
            key[i + 1] = bitmap_has(record->reaches.items[i], node);
        size_t index = (size_t)names_add_n(keys, key, (record->reaches.count + 1) * sizeof *key);
        if (index == groups.count)
            PUSH(survey->arena, groups,
                 (struct group){.members =
                                    bitmap_create(survey->arena, record->cluster->nodes.count),
                                .node_size = key[0]});
        PUSH(survey->arena, groups.items[index].nodes, node);
        bitmap_add(groups.items[index].members, node);
    }
    return groups;
}

/* So many free GPUs are sure to hold the job. Where the record does not say on which nodes they
 * were, they may have been scattered. */
static double sure_room(const struct survey *survey, const struct group *group, size_t index)
{
    const struct room_record *record = survey->record;
    const struct job *job = &record->trace->jobs.items[index];
    double gpus = room_of_job(record->trace, index, ROOM_IN_GPUS);
    double piece = room_piece(job, gpus, group->node_size);
    if (record->cluster->is_pool)
        return gpus;
    if (piece > group->node_size)
        return INFINITY;
    if (record->knows_nodes)
        return fmax(job->nodes, ceil(gpus / group->node_size)) * group->node_size;
    return fmax(gpus, job->nodes * group->node_size) +
           (double)group->nodes.count * fmax(piece - 1, 0);
}

/* By hour: the least room that would have let a job start, whose user had nothing running. */
static double *least_wanted(struct arena *arena, const struct survey *survey,
                            const struct group *group)
{
    const struct room_record *record = survey->record;
    double *wanted = NEW_ARRAY(arena, double, survey->hours);
    for (int hour = 0; hour < survey->hours; hour++)
        wanted[hour] = INFINITY;
    for (size_t i = 0; i < record->trace->jobs.count; i++) {
        const struct job *job = &record->trace->jobs.items[i];
        if (job->start <= job_arrival(job) || job->gpus == 0 ||
            !bitmap_has(record->reaches.items[record->reach_of[i]], group->nodes.items[0]))
            continue;
        int end = next_hour(survey, job->start);
        for (int hour = next_hour(survey, job_arrival(job)); hour < end; hour++)
            if (!job->user || !(survey->running[job->user][hour >> 6] & bit_at(hour)))
                wanted[hour] = fmin(wanted[hour], sure_room(survey, group, i));
    }
    return wanted;
}

/* By hour: the GPUs that were free throughout it. */
static double *always_free(struct arena *arena, const struct survey *survey,
                           const struct group *group)
{
    const struct room_record *record = survey->record;
    struct room_question question = {group->members, ROOM_IN_GPUS,
                                     record->knows_nodes ? group->node_size : 0};
    room_steps steps = room_over_time(arena, record, question);
    double *unused = NEW_ARRAY(arena, double, survey->hours);
    for (int hour = 0; hour < survey->hours; hour++) {
        size_t step = room_step_at(&steps, hour_begins(survey, hour));
        unused[hour] = steps.items[step].free;
        while (++step < steps.count && steps.items[step].time < hour_begins(survey, hour + 1))
            unused[hour] = fmin(unused[hour], steps.items[step].free);
    }
    return unused;
}

/* By hour: the most GPUs that some stretch of SHORTEST_LOSS around it shows to have been out. */
static double *losses_of(struct arena *arena, const struct survey *survey,
                         const struct group *group)
{
    const double *wanted = least_wanted(arena, survey, group);
    const double *unused = always_free(arena, survey, group);
    double *lost = NEW_ARRAY(arena, double, survey->hours);
    for (int first = 0; first + SHORTEST_LOSS <= survey->hours; first++) {
        double spare = INFINITY;
        int starved = 0, up = 0;
        for (int hour = first; hour < first + SHORTEST_LOSS; hour++)
            spare = fmin(spare, unused[hour]);
        for (int hour = first; hour < first + SHORTEST_LOSS; hour++) {
            up += !survey->is_down[hour];
            starved += !survey->is_down[hour] && wanted[hour] <= spare + ROOM_ROUNDING;
        }
        if (2 * up < SHORTEST_LOSS || starved < NEARLY_THROUGHOUT * up)
            continue;
        for (int hour = first; hour < first + SHORTEST_LOSS; hour++)
            lost[hour] = fmax(lost[hour], spare);
    }
    return lost;
}

/* In whole nodes, or in a pool's units, of which one is always left. */
static int rounded_loss(const struct survey *survey, const struct group *group, double gpus)
{
    bool is_pool = survey->record->cluster->is_pool;
    int64_t all = is_pool ? group->node_size : (int64_t)group->nodes.count;
    int64_t units = (int64_t)(fmax(gpus, 0) / (is_pool ? 1 : group->node_size) + ROOM_ROUNDING);
    return (int)time_min(units * LEVELS / all * all / LEVELS, all - is_pool);
}

static void add_losses(struct arena *arena, const struct survey *survey, const struct group *group,
                       outage_list *found)
{
    struct arena *scratch = arena_child(survey->arena);
    const double *lost = losses_of(scratch, survey, group);
    for (int first = 0, end = 0; first < survey->hours; first = end) {
        int units = rounded_loss(survey, group, lost[first]);
        while (end < survey->hours && rounded_loss(survey, group, lost[end]) == units)
            end++;
        struct outage outage = {.span = {hour_begins(survey, first), hour_begins(survey, end)},
                                .drain = true};
        bool is_pool = survey->record->cluster->is_pool;
        for (int i = 0; units && i < (is_pool ? 1 : units); i++)
            PUSH(arena, outage.nodes, group->nodes.items[i]);
        outage.gpus = is_pool ? units : 0;
        if (units)
            PUSH(arena, *found, outage);
    }
    arena_destroy(scratch);
}

void find_lost_capacity(struct arena *arena, const struct room_record *record, fsim_span period,
                        outage_list *found)
{
    fsim_time hours = (period.to - period.from) / FSIM_HOUR;
    if (hours < SHORTEST_LOSS || hours > MOST_HOURS)
        return;
    struct survey survey = {arena_child(arena), record, period.from, (int)hours};
    survey.is_down = NEW_ARRAY(survey.arena, bool, hours);
    for (size_t i = 0; i < found->count; i++) {
        fsim_span span = found->items[i].span;
        for (int hour = next_hour(&survey, span.from); hour < next_hour(&survey, span.to); hour++)
            survey.is_down[hour] = true;
    }
    mark_running(&survey);
    group_list groups = list_groups(&survey);
    for (size_t i = 0; i < groups.count; i++)
        add_losses(arena, &survey, &groups.items[i], found);
    arena_destroy(survey.arena);
}
