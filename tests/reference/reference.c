/* Setting up, and the clock. */
#include "cluster/models.h"
#include "reference/state.h"
#include "support/test.h"

/* Timed passes go on for as long as a job waits, even one that can never start. */
#define TOO_LATE (30 * FSIM_DAY)

enum { MOST_LISTED = 2 }; /* partitions of one job */

static int team_named(struct plain *plain, const char *name)
{
    for (size_t i = 0; i < plain->teams.count; i++)
        if (!strcmp(plain->teams.items[i].name, name))
            return (int)i;
    PUSH(plain->arena, plain->teams, (fsim_team){name, .parent = -1, .shares = 1});
    return (int)plain->teams.count - 1;
}

/* With no spans, a job measured at exactly 0 is idle from its start. */
static struct idle_spans idle_of(const struct plain *plain, const struct plain_job *job)
{
    static const fsim_span ALWAYS = {0, TIME_LIMIT};
    struct idle_spans idle = trace_idle(plain->in->trace, job->index);
    double most = fmax(plain_figure(plain, job, FIGURE_GPU_UTIL),
                       plain_figure(plain, job, plain->in->signal));
    return !idle.count && most == 0 ? (struct idle_spans){&ALWAYS, 1} : idle;
}

static struct plain_job *read_job(struct plain *plain, size_t index, const struct job *row)
{
    const struct trace *trace = plain->in->trace;
    const char *model = names_text(trace->gpu_models, row->gpu_model);
    struct plain_job *job = plain->jobs_end++;
    *job = (struct plain_job){index, row, &plain->record.stories[index]};
    job->slice = profile_fraction(model) && row->gpus > 0 ? model : NULL;
    job->gpus = job->slice ? (fsim_gpus)ceil(row->gpus) * profile_fraction(model)
                           : llround(row->gpus * (double)FSIM_GPU);
    job->cpus = plain_millionths(plain_figure(plain, job, FIGURE_CPUS), 0);
    job->memory = plain_millionths(plain_figure(plain, job, FIGURE_MEM_GB), 0);
    job->team = team_named(plain, names_text(trace->teams, row->team));
    job->length =
        plain->in->cut_overruns ? time_min(row->duration, row->time_limit) : row->duration;
    job->own_limit = time_max(row->time_limit, job->length);
    job->limit = row->time_limit == FSIM_NEVER ? time_max(plain_site_wall(plain, job), job->length)
                                               : job->own_limit;
    job->idle = idle_of(plain, job);
    plain_confine_job(plain, job);
    job->arrival = row->follows_links ? row->submit : time_max(row->submit, row->eligible);
    job->first_start = job->ended_at = FSIM_NEVER;
    job->dependencies = dependencies_of(plain->arena, trace_text(trace, index, TEXT_DEPENDENCY));
    plain->first_submit = time_min(plain->first_submit, row->submit);
    return job;
}

static void add_entries(struct plain *plain, struct plain_job *job)
{
    const struct trace *trace = plain->in->trace;
    const char *list = trace_text(trace, job->index, TEXT_PARTITIONS);
    text_list names = text_split(plain->arena, list, ',');
    job->has_entries = *list;
    for (size_t i = 0; *list && i < names.count; i++) {
        struct job *row = arena_copy(plain->arena, job->row, 1, sizeof *row);
        row->partition = names_find(trace->partitions, names.items[i]);
        struct plain_job *entry = read_job(plain, job->index, row);
        entry->story = NEW(plain->arena, struct story);
        entry->original = job;
        entry->listed = i;
        entry->state = DONE;
    }
}

/* The pause is that after the recorded row, which may be only the last part of the previous job. */
static void find_previous(struct plain *plain, struct plain_job *job)
{
    const struct trace *recorded = plain->in->recorded;
    const char *id = trace_text(plain->in->trace, job->index, TEXT_PREVIOUS_ATTEMPT);
    EACH_JOB (plain, other)
        job->previous = strcmp(other->row->id, id) ? job->previous : other;
    for (size_t i = 0; i < recorded->jobs.count; i++) {
        const struct job *row = &recorded->jobs.items[i];
        if (!strcmp(row->id, id) && row->start != TIME_UNKNOWN)
            job->pause = time_max(job->arrival - row->start - row->duration, 0);
    }
}

static struct plain *set_up(struct arena *arena, const struct plain_inputs *inputs)
{
    size_t jobs = inputs->trace->jobs.count;
    const struct cluster *cluster = inputs->cluster;
    struct plain *plain = NEW(arena, struct plain);
    *plain = (struct plain){arena,
                            inputs,
                            &inputs->rules,
                            cluster,
                            (int)cluster->nodes.count,
                            inputs->nodes,
                            .first_submit = FSIM_NEVER,
                            .last_main_pass = -FSIM_DAY,
                            .next_main_pass = FSIM_NEVER};
    plain->record = (struct record){NEW_ARRAY(arena, struct story, jobs), jobs};
    plain->jobs = NEW_ARRAY(arena, struct plain_job, (1 + MOST_LISTED) * jobs);
    plain->jobs_end = plain->jobs;
    for (size_t i = 0; i < cluster->teams.count; i++)
        PUSH(arena, plain->teams, cluster->teams.items[i]);
    for (size_t i = 0; i < jobs; i++)
        read_job(plain, i, &inputs->trace->jobs.items[i]);
    EACH_JOB (plain, job)
        find_previous(plain, job);
    for (size_t i = 0; i < jobs; i++)
        add_entries(plain, &plain->jobs[i]);
    if (plain->node_count > MOST_NODES || plain->teams.count > MOST_TEAMS)
        ck_abort_msg("the cluster is too large for the plain replay");
    plain_measure_jobs(plain);
    plain_survey_reach(plain);
    plain_open_calendar(plain);
    return plain;
}

/* Of the timers that are due: the first end, or else the first that was set. */
static bool fire_next_timer(struct plain *plain)
{
    struct timer *timers = plain->timers.items;
    size_t next = SIZE_MAX;
    for (size_t i = 0; i < plain->timers.count; i++)
        if (timers[i].time == plain->now &&
            (next == SIZE_MAX || (timers[i].kind <= GROWS_OLD && timers[next].kind > GROWS_OLD)))
            next = i;
    if (next == SIZE_MAX)
        return false;
    struct timer timer = timers[next];
    memmove(timers + next, timers + next + 1, (--plain->timers.count - next) * sizeof timer);
    plain_fire(plain, timer);
    return true;
}

static void run_instant(struct plain *plain)
{
    while (fire_next_timer(plain))
        continue;
    plain_release(plain);
    EACH_JOB (plain, job)
        if (job->state == UNBORN && job->arrival == plain->now)
            plain_come_due(plain, job);
    if (plain->pass_wanted || plain->next_main_pass == plain->now)
        plain_pass(plain);
}

static fsim_time next_event(const struct plain *plain)
{
    fsim_time next = FSIM_NEVER;
    for (size_t i = 0; i < plain->timers.count; i++)
        next = time_min(next, plain->timers.items[i].time);
    EACH_JOB (plain, job)
        next = time_min(next, job->state == UNBORN ? job->arrival : plain_release_time(plain, job));
    return next;
}

/* The passes that the clock alone causes, most of them only while jobs wait. */
static fsim_time next_timed_pass(const struct plain *plain)
{
    fsim_time period = plain->rules->fair.period;
    fsim_time recomputing =
        period ? plain->now + period - (plain->now - plain->first_submit) % period : FSIM_NEVER;
    if (!plain_anybody_waits(plain))
        return plain->next_main_pass;
    return time_min(plain->next_main_pass,
                    time_min(recomputing, plain_next_change_of_hours(plain)));
}

/* Nodes go on failing for ever, which matters until the window ends. */
static bool is_over(const struct plain *plain, fsim_time next)
{
    EACH_JOB (plain, job)
        if (job->state != DONE)
            return next > TOO_LATE;
    return next >= plain->in->window.to;
}

struct record plain_replay(struct arena *arena, const struct plain_inputs *inputs)
{
    struct plain *plain = set_up(arena, inputs);
    for (fsim_time next;
         !is_over(plain, next = time_min(next_event(plain), next_timed_pass(plain)));
         run_instant(plain)) {
        plain->pass_wanted = next_timed_pass(plain) == next;
        if (next > plain->now)
            plain_book_interval(plain, next);
        plain->now = next;
    }
    EACH_JOB (plain, job)
        if (job->state != DONE)
            job->story->ending = ENDED_FAILED; /* as no job may end: it shows as a difference */
    plain_book_interval(plain, time_max(inputs->window.to, plain->now));
    return plain->record;
}
