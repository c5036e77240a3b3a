#include "base/prefetch.h"
#include "engine/host/host.h"
#include "engine/job/cancel.h"
#include "engine/job/dependency.h"
#include "engine/job/hetjob.h"
#include "engine/job/lifecycle.h"
#include "engine/job/outages.h"
#include "engine/job/start.h"
#include "engine/job/stop.h"
#include "engine/sched/cycle.h"
#include "engine/state.h"

enum {
    PROGRESS_STEP = 4096,
    MANY_EVENTS = 512,
    /* Timers that fire this often, with nothing running and nothing to come, will never stop. */
    MOST_FUTILE_TIMERS = 1000000
};

struct replay *replay_create(struct arena *arena, const struct replay_terms *terms,
                             fsim_error *error)
{
    struct replay *replay = NEW(arena, struct replay);
    replay->arena = replay->clock.arena = arena;
    replay->terms = *terms;
    replay->workload = terms->workload;
    replay->clock.now = terms->workload->submits.from;
    if (terms->arrivals.sorted && terms->workload->trace->jobs.count)
        replay->clock.now = time_min(replay->clock.now, terms->arrivals.sorted[0].time);
    site_init(&replay->resources.site, arena, terms->workload->cluster);
    replay->error = error;
    modules_take_census(&replay->modules, terms->workload, terms->arrivals.shaken);
    const struct module blank = {host_table(&replay->modules.census), .replay = replay};
    modules_open_order(&replay->modules, arena, terms->workload);
    for (size_t i = 0; i < terms->module_count; i++)
        modules_add(&replay->modules, arena, blank, &terms->modules[i]);
    modules_close_order(&replay->modules, arena, terms->workload);
    if (!modules_set_up(&replay->modules, error))
        return NULL;
    site_finish(&replay->resources.site);
    return replay;
}

const struct site *replay_site(const struct replay *replay)
{
    return &replay->resources.site;
}

static void prepare(struct replay *replay)
{
    struct modules *modules = &replay->modules;
    /* A placer's `shape` is for how a job is spread, and may not make it a share. */
    bool reshapes = modules->shape.count > (modules->placer->hooks->shape != NULL);
    resources_init(&replay->resources,
                   (struct resource_terms){&replay->workload->mix, modules->victims.count, reshapes,
                                           replay->terms.names_devices});
    select_init(&replay->selector, &replay->resources, replay->workload, modules->placer);
    plan_init(&replay->plan, &replay->resources, &replay->clock, &replay->selector, modules);
    queue_init(&replay->queue, &replay->clock, modules, &replay->selector);
    preempt_init(&replay->preemption, &replay->plan, modules);
    jobs_init(&replay->jobs, &replay->queue, &replay->preemption, replay->terms.arrivals.seed);
    cycle_init(&replay->sched, &replay->jobs);
    if (clock_first(&replay->clock))
        replay->clock.now = time_min(replay->clock.now, clock_first(&replay->clock)->time);
}

/* At FSIM_NEVER once all have come. */
static struct arrival next_arrival(const struct replay *replay)
{
    const struct trace *trace = replay->workload->trace;
    size_t next = replay->next_arrival;
    if (next == trace->jobs.count)
        return (struct arrival){FSIM_NEVER, next};
    if (replay->terms.arrivals.sorted)
        return replay->terms.arrivals.sorted[next];
    return (struct arrival){job_arrival(&trace->jobs.items[next]), next};
}

static bool has_lapsed(const struct event *event)
{
    const struct job_record *job = event->job;
    return job &&
           ((event->kind <= EVENT_DEADLINE ? job_segment_number(job) : job->phase) !=
                event->phase ||
            (event->kind == EVENT_RECLAIM && (!job->claimant || job->leaves_at != event->time)));
}

static fsim_time next_event_time(struct replay *replay)
{
    const struct event *event;
    while ((event = clock_first(&replay->clock)) && has_lapsed(event))
        clock_pop(&replay->clock);
    return event ? event->time : FSIM_NEVER;
}

static void handle(struct replay *replay, struct event event)
{
    switch ((enum event_kind)event.kind) {
    case EVENT_END:
        job_finish(&replay->jobs, event.job);
        break;
    case EVENT_BEGIN:
        job_begin_reconfigured(&replay->jobs, event.job);
        break;
    case EVENT_IDLE:
    case EVENT_TIMER:
        module_notify(replay->modules.all.each[event.module],
                      event.kind == EVENT_IDLE ? FSIM_IDLE : FSIM_TIMER, event.job);
        break;
    case EVENT_DEADLINE:
        job_release(&replay->jobs, event.job);
        break;
    case EVENT_OUTLIVED:
        job_outlive_estimate(&replay->jobs, event.job);
        break;
    case EVENT_RETURN:
        job_return(&replay->jobs, event.job);
        break;
    case EVENT_RECLAIM:
        job_evict(&replay->jobs, event.job);
        break;
    case EVENT_REQUEUE:
        job_enqueue(&replay->jobs, event.job);
        break;
    case EVENT_GIVE_IN:
        if (event.job->state == JOB_WAITING)
            job_reshape(&replay->jobs, event.job);
        break;
    case EVENT_CYCLE:
        replay->clock.cycle_wanted = true;
        break;
    case EVENT_RELEASE:
        break;
    case EVENT_LINK:
        dependencies_fire(&replay->jobs, event.phase);
        break;
    case EVENT_CANCEL:
        cancel_if_waiting(&replay->jobs, event.phase);
        break;
    case EVENT_OUTAGE:
    case EVENT_RESTORE:
        outages_switch(&replay->jobs, event.phase, event.kind == EVENT_OUTAGE ? 1 : -1);
        break;
    case EVENT_FAILURE:
        outages_fail(&replay->jobs, (int)event.phase);
        break;
    case EVENT_REPAIR:
        outages_repair(&replay->jobs, (int)event.phase);
        break;
    case EVENT_REVIEW:
        advance_review(&replay->plan, event.phase);
        break;
    }
}

/* On a large cluster, a job has left the caches by the time that it ends. This fetches the nodes of
 * the event in hand, and the job of the next. */
static struct event take_event(struct replay *replay)
{
    struct event event = clock_pop(&replay->clock);
    const struct event *next = clock_first(&replay->clock);
    if (replay->clock.heap.count < MANY_EVENTS)
        return event;
    if (next->job)
        prefetch(next->job, sizeof *next->job);
    if (event.job) {
        int node = event.job->only_piece.node;
        __builtin_prefetch(event.job->grant.devices.items);
        __builtin_prefetch(&replay->resources.site.extras[node]);
        prefetch(&replay->resources.real->rooms[node], sizeof(struct room));
        prefetch(&replay->resources.open->rooms[node], sizeof(struct room));
    }
    return event;
}

/* All ends, then timers, then the jobs that were held, then new ones, then one cycle. */
static void run_instant(struct replay *replay)
{
    struct jobs *jobs = &replay->jobs;
    while (next_event_time(replay) == replay->clock.now)
        handle(replay, take_event(replay));
    if (jobs->holds)
        dependencies_release(jobs);
    for (struct arrival next; (next = next_arrival(replay)).time == replay->clock.now;) {
        if (jobs->holds)
            dependencies_come_due(jobs, next.job);
        else
            job_arrive(jobs, job_create(jobs, next.job), job_take_place(jobs));
        if (++replay->next_arrival % PROGRESS_STEP == 0 && replay->terms.progress)
            atomic_fetch_add(replay->terms.progress, PROGRESS_STEP);
    }
    if (replay->clock.cycle_wanted)
        cycle_run(&replay->sched);
}

static struct job_record *job_without_room(struct replay *replay, bool past_the_gates)
{
    for (size_t i = 0; i < replay->queue.groups.count; i++) {
        struct request_group *group = replay->queue.groups.items[i];
        if (past_the_gates && !group->allowed)
            continue;
        for (struct equiv_class *equiv = group_first_class(group); equiv;
             equiv = group_next_class(equiv))
            if (!queue_class_fits(&replay->queue, replay->resources.real, equiv, group->allowed))
                return class_head(equiv);
    }
    return NULL;
}

/* Nothing more will happen. Jobs that have no room go first, since others may wait behind them. */
static void break_deadlock(struct replay *replay)
{
    if (!replay->queue.count) {
        dependencies_break_ring(&replay->jobs);
        clock_schedule(&replay->clock, replay->clock.now, EVENT_CYCLE, NULL);
        return;
    }
    bool any_left = hetjobs_give_up(&replay->jobs);
    for (struct job_record *job; (job = job_without_room(replay, false)); any_left = true)
        job_abandon(&replay->jobs, job,
                    job->equiv->group->allowed ? "its nodes never came back"
                                               : "the policy never let it start");
    while (!any_left && replay->queue.count)
        job_abandon(&replay->jobs, group_sample(replay->queue.groups.items[0]),
                    "the policy never let it start");
    cycle_run(&replay->sched);
}

static bool may_bring_room(const struct event *event)
{
    if (event->job)
        return !has_lapsed(event);
    return event->kind != EVENT_TIMER && event->kind != EVENT_CYCLE && event->kind != EVENT_FAILURE;
}

/* A module's beat brings no node and no held component, so nobody waits through it for one. */
static bool abandon_the_hopeless(struct replay *replay)
{
    for (size_t i = 0; i < replay->clock.heap.count; i++)
        if (may_bring_room(&replay->clock.heap.items[i]))
            return false;
    bool any = hetjobs_are_deadlocked(&replay->jobs) && hetjobs_give_up(&replay->jobs);
    for (struct job_record *job; (job = job_without_room(replay, true)); any = true)
        job_abandon(&replay->jobs, job, "its nodes never came back");
    if (any)
        cycle_run(&replay->sched);
    return any;
}

static bool has_jobs(const struct jobs *jobs)
{
    return jobs->active || (jobs->holds && jobs->holds->held);
}

/* After the last job, nodes still go down and up until the window ends. */
static bool is_over(struct replay *replay)
{
    fsim_time end = replay->terms.window.to;
    return !has_jobs(&replay->jobs) && next_arrival(replay).time == FSIM_NEVER &&
           (!replay->jobs.goes_down || end == FSIM_NEVER || next_event_time(replay) >= end);
}

static void move_to(struct replay *replay, fsim_time time)
{
    if (time == replay->clock.now)
        return;
    jobs_observe(&replay->jobs, (fsim_span){replay->clock.now, time});
    replay->clock.now = time;
}

void replay_run(struct replay *replay, const struct observer *observers, size_t count)
{
    prepare(replay);
    replay->jobs.observers = observers;
    replay->jobs.observers_end = observers + count;
    for (size_t i = 0; i < count; i++)
        replay->jobs.tells_changes |= observers[i].queued != NULL;
    jobs_observe(&replay->jobs, (fsim_span){-TIME_LIMIT, replay->clock.now});
    for (int futile = 0; !is_over(replay);) {
        fsim_time arrival = next_arrival(replay).time;
        fsim_time time = time_min(arrival, next_event_time(replay));
        bool stalled = arrival == FSIM_NEVER && !replay->jobs.coming && !replay->jobs.holding &&
                       replay->jobs.active == queue_jobs(&replay->queue);
        futile = stalled && has_jobs(&replay->jobs) ? futile + 1 : 0;
        if (futile && time != FSIM_NEVER && abandon_the_hopeless(replay))
            continue;
        if (time == FSIM_NEVER || futile > MOST_FUTILE_TIMERS) {
            ENSURE(stalled && !replay->jobs.claims.count);
            break_deadlock(replay);
            futile = 0;
            continue;
        }
        move_to(replay, time);
        run_instant(replay);
    }
    modules_report(&replay->modules);
    move_to(replay, FSIM_NEVER);
}
