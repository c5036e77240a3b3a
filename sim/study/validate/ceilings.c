#include "study/validate/ceilings.h"

#include "metrics/ledger.h"
#include "traces/cluster/infer/holdings.h"
#include "traces/cluster/infer/room.h"

#include <stdlib.h>
#include <string.h>

/* A lead explains so much of the user's waiting beside room, and so much of everyone's waiting. */
#define LEAST_OF_OWN 0.5
#define LEAST_OF_ALL 0.01

/* Each wait is looked at so many times, evenly spaced. A user meets any peak once or twice. */
enum { LOOKS = 8, LEAST_JOBS_HELD = 5 };

/* What a user had running from then on. */
struct use {
    int user;
    fsim_time time;
    double amounts[CEILING_UNITS];
};

/* A user's waiting while there was room, in seconds. */
struct evidence {
    double beside_room, at_ceiling[CEILING_UNITS];
    int jobs_held[CEILING_UNITS];
};

struct survey {
    struct arena *arena;
    const struct trace *trace;
    VECTOR(struct use) uses;                     /* by user, and then by time */
    const struct height *heights[CEILING_UNITS]; /* by user */
    struct evidence *users;
    double all_wait;
};

static double amount_of_job(const struct trace *trace, const struct job *job,
                            enum ceiling_unit unit)
{
    return unit == CEILING_GPUS ? trace_job_gpus(trace, job) : 1;
}

static int by_user_and_time(const void *first, const void *second)
{
    const struct use *a = first;
    const struct use *b = second;
    return a->user != b->user ? a->user - b->user : time_compare(&a->time, &b->time);
}

static void list_uses(struct survey *survey)
{
    const struct trace *trace = survey->trace;
    PUSH(survey->arena, survey->uses, (struct use){-1});
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++) {
        if (job->start == TIME_UNKNOWN)
            continue;
        double gpus = trace_job_gpus(trace, job);
        PUSH(survey->arena, survey->uses, (struct use){job->user, job->start, {gpus, 1}});
        PUSH(survey->arena, survey->uses,
             (struct use){job->user, job->start + job->duration, {-gpus, -1}});
    }
    struct use *uses = survey->uses.items;
    qsort(uses, survey->uses.count, sizeof *uses, by_user_and_time);
    /* Each user's changes add up to nothing, so one running sum serves them all. */
    for (size_t i = 1; i < survey->uses.count; i++)
        for (int unit = 0; unit < CEILING_UNITS; unit++)
            uses[i].amounts[unit] += uses[i - 1].amounts[unit];
}

static const struct use *use_at(const struct survey *survey, int user, fsim_time time)
{
    struct use key = {user, time};
    size_t low = 0, high = survey->uses.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(by_user_and_time(&survey->uses.items[middle], &key) <= 0 ? &low : &high) = middle;
    }
    return &survey->uses.items[low];
}

static const struct height *find_heights(const struct survey *survey, enum ceiling_unit unit)
{
    const struct trace *trace = survey->trace;
    holdings held = {0};
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++) {
        holdings_add_run(survey->arena, &held, job->user, job, amount_of_job(trace, job, unit));
        holdings_add_wait(survey->arena, &held, job->user, job);
    }
    return holdings_heights(survey->arena, &held, names_count(trace->users));
}

static void weigh_wait(struct survey *survey, const room_steps *room, const struct job *job)
{
    struct evidence *user = &survey->users[job->user];
    fsim_time wait = job->start - job_arrival(job);
    double weight = time_in_seconds(wait) / LOOKS;
    bool was_held[CEILING_UNITS] = {0};
    survey->all_wait += time_in_seconds(wait);
    for (int look = 0; look < LOOKS; look++) {
        fsim_time time = job_arrival(job) + wait / LOOKS * look + wait / LOOKS / 2;
        const struct room_step *step = &room->items[room_step_at(room, time)];
        if (step->is_down || step->free + ROOM_ROUNDING < trace_job_gpus(survey->trace, job))
            continue;
        user->beside_room += weight;
        const struct use *use = use_at(survey, job->user, time);
        for (enum ceiling_unit unit = 0; unit < CEILING_UNITS; unit++) {
            double wanted = use->amounts[unit] + amount_of_job(survey->trace, job, unit);
            bool is_held =
                use->amounts[unit] > ROOM_ROUNDING &&
                wanted > (double)survey->heights[unit][job->user].sustained + ROOM_ROUNDING;
            user->at_ceiling[unit] += is_held ? weight : 0;
            was_held[unit] |= is_held;
        }
    }
    for (int unit = 0; unit < CEILING_UNITS; unit++)
        user->jobs_held[unit] += was_held[unit];
}

static void weigh_waits(struct survey *survey, const struct room_record *record, fsim_span window)
{
    for (size_t reach = 0; reach < record->reaches.count; reach++) {
        struct arena *scratch = arena_child(survey->arena);
        room_steps room = room_over_time(
            scratch, record, (struct room_question){record->reaches.items[reach], ROOM_IN_GPUS});
        for (size_t i = 0; i < survey->trace->jobs.count; i++) {
            const struct job *job = &survey->trace->jobs.items[i];
            if (record->reach_of[i] == (int)reach && job->gpus > 0 &&
                job->start > job_arrival(job) && fsim_submitted_in(window, job->submit))
                weigh_wait(survey, &room, job);
        }
        arena_destroy(scratch);
    }
}

static int largest_first(const void *first, const void *second)
{
    const struct ceiling *a = first;
    const struct ceiling *b = second;
    return a->share != b->share ? (a->share < b->share ? 1 : -1) : strcmp(a->user, b->user);
}

ceiling_list ceilings_find(struct arena *arena, const struct trace *trace,
                           const struct cluster *cluster, fsim_span window)
{
    struct survey survey = {arena_child(arena), trace};
    survey.users = NEW_ARRAY(survey.arena, struct evidence, names_count(trace->users));
    for (enum ceiling_unit unit = 0; unit < CEILING_UNITS; unit++)
        survey.heights[unit] = find_heights(&survey, unit);
    list_uses(&survey);
    weigh_waits(&survey, room_record_create(survey.arena, trace, cluster), window);
    ceiling_list found = {0};
    for (int i = 1; i < names_count(trace->users); i++) { /* user 0 has no name */
        const struct evidence *user = &survey.users[i];
        enum ceiling_unit unit = user->at_ceiling[CEILING_JOBS] > user->at_ceiling[CEILING_GPUS]
                                     ? CEILING_JOBS
                                     : CEILING_GPUS;
        double held = user->at_ceiling[unit];
        if (user->jobs_held[unit] >= LEAST_JOBS_HELD && held >= LEAST_OF_OWN * user->beside_room &&
            held >= LEAST_OF_ALL * survey.all_wait)
            PUSH(arena, found,
                 (struct ceiling){names_text(trace->users, i), unit,
                                  (double)survey.heights[unit][i].sustained,
                                  held / survey.all_wait});
    }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, largest_first);
    arena_destroy(survey.arena);
    return found;
}
