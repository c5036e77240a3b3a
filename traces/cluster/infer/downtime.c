/* An empty machine may be down, or just quiet. It was down only if the jobs of several users waited
 * meanwhile, hardly any started, and it filled again with those that had waited. */
#include "traces/cluster/infer/outages.h"

#include <stdlib.h>

#define EMPTY_SHARE 0.05 /* of the machine */

/* Administrators' tests start in an outage: one for so many jobs that wait at its end. */
enum { WAITING_PER_TEST = 4 };

/* Before a planned outage, no limit reaches further than this past its end. A replay keeps every
 * job out of one, so a job with no limit would wait for the last of them. */
#define FURTHEST_CROSSING (7 * FSIM_DAY)

struct run {
    fsim_time start, arrival, limit_end;
    fsim_time next_arrival; /* the earliest, of this run and all that start later */
    double size;
    int user; /* a number of its own, where the trace does not tell users apart */
};

struct survey {
    struct arena *arena;
    VECTOR(struct run) runs; /* by start */
    room_steps room;
    double installed;
};

static int by_start(const void *first, const void *second)
{
    const struct run *a = first;
    const struct run *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static void list_runs(struct survey *survey, const struct trace *trace, enum room_unit unit)
{
    bool has_users = names_count(trace->users) > 2; /* with the blank name */
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        double size = room_of_job(trace, i, unit);
        if (job->start != TIME_UNKNOWN && size > 0)
            PUSH(survey->arena, survey->runs,
                 (struct run){job->start, job_arrival(job), fsim_after(job->start, job->time_limit),
                              .size = size, has_users && job->user ? job->user : -1 - (int)i});
    }
    if (survey->runs.count)
        qsort(survey->runs.items, survey->runs.count, sizeof *survey->runs.items, by_start);
    fsim_time earliest = FSIM_NEVER;
    for (size_t i = survey->runs.count; i--;)
        survey->runs.items[i].next_arrival = earliest =
            time_min(earliest, survey->runs.items[i].arrival);
}

/* Since when the machine was empty before run `next`, and had room for what started then. Else it
 * was being cleared for a large job. */
static fsim_time empty_since(const struct survey *survey, size_t next, fsim_time earliest)
{
    fsim_time time = survey->runs.items[next].start;
    double size = 0;
    for (size_t i = next; i < survey->runs.count && survey->runs.items[i].start == time; i++)
        size += survey->runs.items[i].size;
    double least_free = fmax((1 - EMPTY_SHARE) * survey->installed, fmin(size, survey->installed));
    for (size_t step = room_step_at(&survey->room, time - 1);
         time > earliest && survey->room.items[step].free + ROOM_ROUNDING >= least_free; step--)
        time = survey->room.items[step].time;
    return time_max(time, earliest);
}

/* The jobs that had waited for SHORTEST_OUTAGE when a run started. */
struct backlog {
    size_t jobs;
    bool has_several_users;
    double released; /* the size of those that started within as long again */
};

static struct backlog backlog_at(const struct survey *survey, size_t next)
{
    const struct run *run = &survey->runs.items[next];
    const struct run *first = NULL;
    fsim_time time = run->start;
    struct backlog backlog = {0};
    for (; run < survey->runs.items + survey->runs.count &&
           run->next_arrival <= time - SHORTEST_OUTAGE;
         run++) {
        if (run->arrival > time - SHORTEST_OUTAGE)
            continue;
        first = first ? first : run;
        backlog.jobs++;
        backlog.has_several_users |= run->user != first->user;
        backlog.released += run->start <= time + SHORTEST_OUTAGE ? run->size : 0;
    }
    return backlog;
}

/* When the limits of the earlier runs have run out, but for an empty machine's worth. */
static fsim_time limits_end(const struct survey *survey, fsim_span span)
{
    enum { PARTS = 64 };
    double crossing[PARTS + 1] = {0};
    fsim_time part = ((span.to - span.from) / PARTS / FSIM_SECOND + 1) * FSIM_SECOND;
    for (const struct run *run = survey->runs.items; run->start < span.from; run++) {
        if (run->limit_end > span.to + FURTHEST_CROSSING)
            return FSIM_NEVER;
        if (run->limit_end > span.from)
            crossing[time_min((run->limit_end - span.from - 1) / part, PARTS)] += run->size;
    }
    double sum = 0;
    for (int i = PARTS; i >= 0; i--)
        if ((sum += crossing[i]) > EMPTY_SHARE * survey->installed)
            return span.from + (i + 1) * part;
    return span.from;
}

/* Jobs end before their limits, so a machine is empty before the time that it was cleared for. One
 * that was not cleared is drained: the jobs that it killed are in the trace at their short length.
 */
static struct outage outage_of(const struct survey *survey, fsim_span span)
{
    fsim_time cleared = limits_end(survey, span);
    if (cleared <= span.from + (span.to - span.from) / 2)
        return (struct outage){.span = {cleared, span.to}, .planned = true};
    return (struct outage){.span = span, .drain = true};
}

/* The outage that run `next` ended; it is empty if there was none. */
static fsim_span outage_before(const struct survey *survey, size_t next, fsim_time earliest)
{
    const struct run *runs = survey->runs.items;
    fsim_span span = {time_max(runs[next].next_arrival, earliest), runs[next].start};
    if (span.to - span.from < SHORTEST_OUTAGE || (next && runs[next - 1].start == span.to))
        return (fsim_span){0};
    span.from = empty_since(survey, next, span.from);
    if (span.to - span.from < SHORTEST_OUTAGE)
        return (fsim_span){0};
    struct backlog backlog = backlog_at(survey, next);
    size_t tests = backlog.jobs / WAITING_PER_TEST;
    if (next > tests)
        span.from = time_max(span.from, runs[next - 1 - tests].start + FSIM_SECOND);
    bool was_down =
        backlog.has_several_users && backlog.released >= EMPTY_SHARE * survey->installed;
    return was_down && span.to - span.from >= SHORTEST_OUTAGE ? span : (fsim_span){0};
}

void find_downtime(struct arena *arena, const struct room_record *record, fsim_span period,
                   outage_list *found)
{
    const struct cluster *cluster = record->cluster;
    struct survey survey = {arena_child(arena)};
    struct room_question all = {bitmap_create(survey.arena, cluster->nodes.count),
                                cluster_gpu_count(cluster) ? ROOM_IN_GPUS : ROOM_IN_CPUS};
    node_set nodes = {0};
    for (int node = 0; node < (int)cluster->nodes.count; node++) {
        bitmap_add(all.nodes, node);
        PUSH(arena, nodes, node);
    }
    survey.installed = room_installed(cluster, all.nodes, all.unit);
    if (survey.installed > 0) {
        survey.room = room_over_time(survey.arena, record, all);
        list_runs(&survey, record->trace, all.unit);
    }
    for (size_t next = 0; next < survey.runs.count; next++) {
        fsim_span span = outage_before(&survey, next, period.from);
        if (span.from == span.to || span.from >= period.to)
            continue;
        struct outage outage = outage_of(&survey, span);
        outage.nodes = nodes;
        PUSH(arena, *found, outage);
        period.from = span.to;
    }
    arena_destroy(survey.arena);
}
