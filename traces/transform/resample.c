#include "traces/transform/resample.h"

#include "base/datetime.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/random.h"
#include "traces/links/dependencies.h"
#include "traces/links/links.h"

#include <stdlib.h>

/* Apart from the streams of a seed that the replicas take. */
#define RESAMPLING_STREAM UINT64_MAX

/* Rounds show in the copies' ids. These lie beyond any factor's, so that no two ids are alike. */
enum { FIRST_REDRAWN_ROUND = 100000, FIRST_TEAM_ROUND = 1000000 };

/* A job of the new trace. Round 0 is the recorded job, and any later round a copy. */
struct pick {
    fsim_time submit;
    int round;
    size_t job;
};

/* A job's place in the order in which its team's last, partial round takes jobs. */
struct ticket {
    int team;
    uint64_t lot;
    fsim_time submit;
    size_t first, job; /* the submit and `first` are those of the first job that it is linked to */
};

struct sampler {
    struct arena *scratch;
    const struct trace *trace;
    const struct resampling *terms;
    fsim_time period;
    const size_t *firsts;   /* by job: linked jobs are drawn, and moved, with it. May be NULL */
    const bool *singletons; /* by text; may be NULL */
    VECTOR(struct ticket) tickets;
    VECTOR(struct pick) picks;
};

fsim_time resample_period(fsim_span span)
{
    fsim_time length = span.to - span.from;
    if (length >= 2 * WEEK)
        return WEEK;
    return length >= 2 * FSIM_DAY ? FSIM_DAY : 0;
}

static bool is_resampled(const struct resampling *terms, const struct job *job)
{
    return fsim_submitted_in(terms->span, job->submit);
}

static size_t first_of(const struct sampler *sampler, size_t job)
{
    return sampler->firsts ? sampler->firsts[job] : job;
}

static uint64_t team_lot(const struct sampler *sampler, int team, int round)
{
    uint64_t seed = random_branch(sampler->terms->seed, RESAMPLING_STREAM);
    return random_branch(random_branch(seed, (uint64_t)round), (uint64_t)team);
}

/* The same for all the jobs of a user's week. Jobs with no user go by the hour, or a team's whole
 * week would come and go as one. */
static uint64_t lot_of(const struct sampler *sampler, const struct job *job, int round)
{
    fsim_time unit = job->user && sampler->period ? sampler->period : FSIM_HOUR;
    uint64_t user = random_branch(team_lot(sampler, job->team, round), (uint64_t)job->user);
    return random_branch(user, (uint64_t)((job->submit - sampler->terms->span.from) / unit));
}

/* A copy comes at the same time of another week, counting round from the last to the first. */
static fsim_time submit_of(const struct sampler *sampler, const struct job *job, int round)
{
    fsim_span span = sampler->terms->span;
    fsim_time period = sampler->period;
    if (!round || !period)
        return job->submit;
    uint64_t others = (uint64_t)((span.to - span.from) / period - 1);
    int64_t later = 1 + (int64_t)(random_branch(lot_of(sampler, job, round), 0) % others);
    fsim_time first = span.from + (job->submit - span.from) % period;
    int64_t places = (span.to - first) / period + 1;
    return first + ((job->submit - first) / period + later) % places * period;
}

static void pick(struct sampler *sampler, size_t job, int round)
{
    const struct job *first = &sampler->trace->jobs.items[first_of(sampler, job)];
    fsim_time shift = submit_of(sampler, first, round) - first->submit;
    fsim_time submit = sampler->trace->jobs.items[job].submit + shift;
    PUSH(sampler->scratch, sampler->picks, (struct pick){submit, round, job});
}

static void pick_whole_rounds(struct sampler *sampler)
{
    for (size_t i = 0; i < sampler->trace->jobs.count; i++) {
        size_t first = first_of(sampler, i);
        const struct job *job = &sampler->trace->jobs.items[first];
        double factor = is_resampled(sampler->terms, job) ? sampler->terms->factors[job->team] : 1;
        int rounds = (int)factor;
        for (int round = 0; round < rounds; round++)
            pick(sampler, i, round);
        if (factor > rounds)
            PUSH(sampler->scratch, sampler->tickets,
                 (struct ticket){job->team, lot_of(sampler, job, rounds), job->submit, first, i});
    }
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_tickets(const void *left, const void *right)
{
    const struct ticket *a = left;
    const struct ticket *b = right;
    if (a->team != b->team)
        return ORDER(a->team, b->team);
    if (a->lot != b->lot)
        return ORDER(a->lot, b->lot);
    if (a->submit != b->submit)
        return ORDER(a->submit, b->submit);
    return a->first != b->first ? ORDER(a->first, b->first) : ORDER(a->job, b->job);
}

static int compare_picks(const void *left, const void *right)
{
    const struct pick *a = left;
    const struct pick *b = right;
    if (a->submit != b->submit)
        return ORDER(a->submit, b->submit);
    return a->round != b->round ? ORDER(a->round, b->round) : ORDER(a->job, b->job);
}

static double hours_of(const struct sampler *sampler, const struct ticket *ticket)
{
    return trace_job_gpu_hours(sampler->trace, &sampler->trace->jobs.items[ticket->job]);
}

/* Takes one team's jobs until they make up the factor's fraction of its GPU-hours, or of its jobs
 * if it has none. The job on the line is taken by chance, so that small teams grow too. */
static void pick_part(struct sampler *sampler, const struct ticket *tickets, size_t count)
{
    double factor = sampler->terms->factors[tickets->team];
    int round = (int)factor;
    double chance = ldexp((double)(team_lot(sampler, tickets->team, round) >> 11), -53);
    double hours = 0;
    for (size_t i = 0; i < count; i++)
        hours += hours_of(sampler, &tickets[i]);
    double left = (factor - round) * (hours > 0 ? hours : (double)count);
    for (size_t i = 0, end = 0; i < count;) {
        double weight = 0;
        for (; end < count && tickets[end].first == tickets[i].first; end++)
            weight += hours > 0 ? hours_of(sampler, &tickets[end]) : 1;
        bool follows = i && *trace_text(sampler->trace, tickets[i].job, TEXT_STARTS_WITH);
        if (chance * weight >= left && !follows)
            return;
        while (i < end)
            pick(sampler, tickets[i++].job, round);
        left -= weight;
    }
}

static void pick_partial_rounds(struct sampler *sampler)
{
    struct ticket *tickets = sampler->tickets.items;
    size_t count = sampler->tickets.count;
    if (count)
        qsort(tickets, count, sizeof *tickets, compare_tickets);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && tickets[end].team == tickets[first].team)
            end++;
        pick_part(sampler, &tickets[first], end - first);
    }
}

/* The copies of one round name each other, and no job of another round. */
struct round {
    struct arena *arena;
    int number;
};

static const char *id_in_round(void *context, const char *id)
{
    const struct round *round = context;
    return round->number && *id ? arena_format(round->arena, "%s~%d", id, round->number) : id;
}

static const char *text_in_round(const struct sampler *sampler, struct round round, size_t job,
                                 int column)
{
    const char *text = trace_text(sampler->trace, job, column);
    if (column == TEXT_DEPENDENCY && *text)
        return dependencies_rename(round.arena, text, id_in_round, &round);
    bool is_id = column == TEXT_STARTS_WITH || column == TEXT_RAW_ID ||
                 column == TEXT_PREVIOUS_ATTEMPT || column == TEXT_ARRAY_JOB ||
                 (column == TEXT_NAME && sampler->singletons &&
                  sampler->singletons[trace_text_number(sampler->trace, job, column)]);
    return is_id ? id_in_round(&round, text) : text;
}

static void copy_columns(struct trace *trace, const struct sampler *sampler, struct pick picked)
{
    const struct trace *old = sampler->trace;
    struct round round = {sampler->scratch, picked.round};
    size_t job = trace->jobs.count - 1;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        trace_set_figure(trace, job, figure, trace_figure(old, picked.job, figure));
    for (int column = 0; column < (int)old->text_columns.count; column++)
        if (trace_has_text(old, column))
            trace_set_text(trace, job, column, text_in_round(sampler, round, picked.job, column));
    if (old->idle.count)
        PUSH(trace->arena, trace->idle, trace_idle(old, picked.job));
}

static void copy_job(struct trace *trace, const struct sampler *sampler, struct pick picked)
{
    const struct trace *old = sampler->trace;
    struct job job = old->jobs.items[picked.job];
    if (job.eligible != TIME_UNKNOWN)
        job.eligible += picked.submit - job.submit;
    if (picked.round)
        job.start = TIME_UNKNOWN;
    job.submit = picked.submit;
    job.id = id_in_round(&(struct round){trace->arena, picked.round}, job.id);
    PUSH(trace->arena, trace->jobs, job);
    copy_columns(trace, sampler, picked);
    if (job.never_started)
        trace_set_never_started(trace, trace->jobs.count - 1,
                                trace_queued_until(old, picked.job) + picked.submit -
                                    old->jobs.items[picked.job].submit);
}

static bool check_size(const struct trace *trace, const struct resampling *terms, fsim_error *error)
{
    double jobs = 0;
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++)
        jobs += is_resampled(terms, job) ? ceil(terms->factors[job->team]) : 1;
    if (jobs <= MAX_JOBS)
        return true;
    error_input(error, "that load passes the limit of %d jobs", MAX_JOBS);
    return error_remedy(error, "give a lower factor, or a shorter --window");
}

static struct sampler sampler_begin(struct arena *arena, const struct trace *trace,
                                    const struct resampling *terms)
{
    struct sampler sampler = {arena_child(arena), trace, terms, resample_period(terms->span)};
    sampler.firsts = links_leaders(sampler.scratch, trace);
    sampler.singletons = links_singleton_names(sampler.scratch, trace);
    return sampler;
}

/* The picks of a round from FIRST_TEAM_ROUND on go to the team that it stands for. */
static struct trace *sampler_finish(struct arena *arena, struct sampler *sampler)
{
    struct trace *made = trace_without_jobs(arena, sampler->trace);
    if (sampler->picks.count)
        qsort(sampler->picks.items, sampler->picks.count, sizeof(struct pick), compare_picks);
    RESERVE(arena, made->jobs, sampler->picks.count);
    for (size_t i = 0; i < sampler->picks.count; i++) {
        copy_job(made, sampler, sampler->picks.items[i]);
        if (sampler->picks.items[i].round >= FIRST_TEAM_ROUND)
            made->jobs.items[i].team = sampler->picks.items[i].round - FIRST_TEAM_ROUND;
    }
    arena_destroy(sampler->scratch);
    return made;
}

struct trace *trace_resample(struct arena *arena, const struct trace *trace,
                             const struct resampling *terms, fsim_error *error)
{
    if (!check_size(trace, terms, error))
        return NULL;
    struct sampler sampler = sampler_begin(arena, trace, terms);
    pick_whole_rounds(&sampler);
    pick_partial_rounds(&sampler);
    return sampler_finish(arena, &sampler);
}

/* Picks the job for each week that draws its own. A last, partial week lends only what it has. */
static void redraw_job(struct sampler *sampler, size_t job, const struct job *first)
{
    fsim_span span = sampler->terms->span;
    fsim_time period = sampler->period;
    fsim_time offset = (first->submit - span.from) % period;
    int64_t own = (first->submit - span.from) / period;
    int64_t weeks = (span.to - span.from - offset) / period + 1;
    uint64_t user = random_branch(team_lot(sampler, first->team, FIRST_REDRAWN_ROUND),
                                  (uint64_t)(first->user ? first->user : -1 - offset / FSIM_DAY));
    for (int64_t week = 0; week < weeks; week++) {
        double chance = ldexp((double)(random_branch(user, (uint64_t)week) >> 11), -53);
        if ((int64_t)(chance * (double)weeks) == own)
            PUSH(sampler->scratch, sampler->picks,
                 (struct pick){sampler->trace->jobs.items[job].submit + (week - own) * period,
                               week == own ? 0 : FIRST_REDRAWN_ROUND + (int)week, job});
    }
}

struct trace *trace_redraw(struct arena *arena, const struct trace *trace,
                           const struct resampling *terms)
{
    struct sampler sampler = sampler_begin(arena, trace, terms);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *first = &trace->jobs.items[first_of(&sampler, i)];
        if (sampler.period && is_resampled(terms, first) && first->duration <= sampler.period)
            redraw_job(&sampler, i, first);
        else
            pick(&sampler, i, 0);
    }
    return sampler_finish(arena, &sampler);
}

struct trace *trace_add_team(struct arena *arena, const struct trace *trace,
                             const struct resampling *terms, int like, const char *name)
{
    struct names *teams = names_create(arena);
    for (int team = 0; team < names_count(trace->teams); team++)
        names_add(teams, names_text(trace->teams, team));
    int round = FIRST_TEAM_ROUND + names_add(teams, name);
    struct sampler sampler = sampler_begin(arena, trace, terms);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *first = &trace->jobs.items[first_of(&sampler, i)];
        pick(&sampler, i, 0);
        if (first->team == like && is_resampled(terms, first))
            pick(&sampler, i, round);
    }
    struct trace *made = sampler_finish(arena, &sampler);
    made->teams = teams;
    return made;
}

struct trace *trace_excerpt(struct arena *arena, const struct trace *trace, fsim_span span)
{
    struct resampling terms = {.span = span};
    struct sampler sampler = sampler_begin(arena, trace, &terms);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        if (job->submit <= span.to &&
            time_max(job->submit, job->start) + job->duration >= span.from - WEEK)
            pick(&sampler, i, 0);
    }
    return sampler_finish(arena, &sampler);
}
