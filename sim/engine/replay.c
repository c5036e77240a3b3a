#include "base/prefetch.h"
#include "engine/job/lifecycle.h"
#include "engine/job/start.h"
#include "engine/job/stop.h"
#include "engine/queue/pending_reason.h"
#include "engine/resource/fragmentation.h"
#include "engine/resource/outages.h"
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
    replay->arena = replay->events.arena = arena;
    replay->terms = *terms;
    replay->workload = terms->workload;
    replay->now = terms->workload->submits.from;
    if (terms->arrivals.sorted && terms->workload->trace->jobs.count)
        replay->now = time_min(replay->now, terms->arrivals.sorted[0].time);
    site_init(&replay->site, arena, terms->workload->cluster);
    if (!modules_set_up(replay, error))
        return NULL;
    site_finish(&replay->site);
    return replay;
}

const struct site *replay_site(const struct replay *replay)
{
    return &replay->site;
}

static void prepare(struct replay *replay)
{
    replay->real = select_add_view(replay);
    replay->empty = select_add_view(replay);
    replay->open = replay->modules.victims.count ? select_add_view(replay) : replay->real;
    replay->empty->pristine = true;
    preemptible_init(replay);
    replay->arrived_mix = mix_create(replay->arena, replay->workload->largest_node);
    replay->partitions =
        NEW_ARRAY(replay->arena, struct partition_walk, replay->modules.census.partitions);
    replay->users = NEW_ARRAY(replay->arena, struct user_walk, replay->modules.census.users);
    devices_init(replay);
    fragmentation_init(replay);
    shapes_init(replay);
    select_init(replay);
    queue_init(replay);
    plan_init(replay);
    hetjobs_init(replay);
    dependencies_init(replay);
    if (replay->modules.rate.count)
        residents_keep(replay);
    calendar_init(replay);
    outages_init(replay);
    if (events_first(&replay->events))
        replay->now = time_min(replay->now, events_first(&replay->events)->time);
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
    const struct task *task = event->task;
    return task &&
           ((event->kind <= EVENT_DEADLINE ? task_segment_number(task) : task->phase) !=
                event->phase ||
            (event->kind == EVENT_RECLAIM && (!task->claimant || task->leaves_at != event->time)));
}

static fsim_time next_event_time(struct replay *replay)
{
    const struct event *event;
    while ((event = events_first(&replay->events)) && has_lapsed(event))
        events_pop(&replay->events);
    return event ? event->time : FSIM_NEVER;
}

static void handle(struct replay *replay, struct event event)
{
    switch ((enum event_kind)event.kind) {
    case EVENT_END:
        stopping_finish(replay, event.task);
        break;
    case EVENT_BEGIN:
        running_begin_reconfigured(replay, event.task);
        break;
    case EVENT_IDLE:
    case EVENT_TIMER:
        module_notify(replay->modules.all.each[event.module],
                      event.kind == EVENT_IDLE ? FSIM_IDLE : FSIM_TIMER, event.task);
        break;
    case EVENT_DEADLINE:
        stopping_release(replay, event.task);
        break;
    case EVENT_OUTLIVED:
        running_outlive_estimate(replay, event.task);
        break;
    case EVENT_RETURN:
        lifecycle_return(replay, event.task);
        break;
    case EVENT_RECLAIM:
        stopping_evict(replay, event.task);
        break;
    case EVENT_REQUEUE:
        lifecycle_enqueue(replay, event.task);
        break;
    case EVENT_PASS:
        replay->pass_wanted = true;
        break;
    case EVENT_ARRIVE:
        replay->coming--;
        lifecycle_arrive(replay, event.phase);
        break;
    case EVENT_OUTAGE:
    case EVENT_RESTORE:
        outages_switch(replay, event.phase, event.kind == EVENT_OUTAGE ? 1 : -1);
        break;
    case EVENT_FAILURE:
        outages_fail(replay, (int)event.phase);
        break;
    case EVENT_REPAIR:
        outages_repair(replay, (int)event.phase);
        break;
    case EVENT_REVIEW:
        calendar_review(replay, event.phase);
        break;
    }
}

/* On a large cluster, a job has left the caches by the time that it ends. This fetches the nodes of
 * the event in hand, and the job of the next. */
static struct event take_event(struct replay *replay)
{
    struct event event = events_pop(&replay->events);
    const struct event *next = events_first(&replay->events);
    if (replay->events.heap.count < MANY_EVENTS)
        return event;
    if (next->task)
        prefetch(next->task, sizeof *next->task);
    if (event.task) {
        int node = event.task->only_piece.node;
        __builtin_prefetch(event.task->devices.items);
        __builtin_prefetch(&replay->site.extras[node]);
        prefetch(&replay->real->rooms[node], sizeof(struct room));
        prefetch(&replay->open->rooms[node], sizeof(struct room));
    }
    return event;
}

/* All ends, then timers, then arrivals, then one pass. */
static void run_instant(struct replay *replay)
{
    while (next_event_time(replay) == replay->now)
        handle(replay, take_event(replay));
    for (struct arrival next; (next = next_arrival(replay)).time == replay->now;) {
        if (!replay->tethers || !dependencies_hold(replay, next.job))
            lifecycle_arrive(replay, next.job);
        if (++replay->next_arrival % PROGRESS_STEP == 0 && replay->terms.progress)
            atomic_fetch_add(replay->terms.progress, PROGRESS_STEP);
    }
    if (replay->pass_wanted)
        cycle_run(replay);
}

static struct task *job_without_room(struct replay *replay, bool past_the_gates)
{
    for (size_t i = 0; i < replay->queue.tracks.count; i++) {
        struct track *track = replay->queue.tracks.items[i];
        if (past_the_gates && !track->allowed)
            continue;
        for (struct lane *lane = track_first_lane(track); lane; lane = track_next_lane(lane))
            if (!queue_lane_fits(replay, replay->real, lane, track->allowed))
                return lane_head(lane);
    }
    return NULL;
}

/* Nothing more will happen. Jobs that have no room go first, since others may wait behind them. */
static void break_deadlock(struct replay *replay)
{
    bool any_left = hetjobs_give_up(replay);
    for (struct task *task; (task = job_without_room(replay, false)); any_left = true)
        lifecycle_abandon(replay, task,
                          task->lane->track->allowed ? "its nodes never came back"
                                                     : "the policy never let it start");
    while (!any_left && replay->queue.count)
        lifecycle_abandon(replay, track_sample(replay->queue.tracks.items[0]),
                          "the policy never let it start");
    cycle_run(replay);
}

static bool may_bring_room(const struct event *event)
{
    if (event->task)
        return !has_lapsed(event);
    return event->kind != EVENT_TIMER && event->kind != EVENT_PASS && event->kind != EVENT_FAILURE;
}

/* A module's beat brings no node and no held component, so nobody waits through it for one. */
static bool abandon_the_hopeless(struct replay *replay)
{
    for (size_t i = 0; i < replay->events.heap.count; i++)
        if (may_bring_room(&replay->events.heap.items[i]))
            return false;
    bool any = hetjobs_are_deadlocked(replay) && hetjobs_give_up(replay);
    for (struct task *task; (task = job_without_room(replay, true)); any = true)
        lifecycle_abandon(replay, task, "its nodes never came back");
    if (any)
        cycle_run(replay);
    return any;
}

/* After the last job, nodes still go down and up until the window ends. */
static bool is_over(struct replay *replay)
{
    fsim_time end = replay->terms.window.to;
    return !replay->active && !replay->coming && next_arrival(replay).time == FSIM_NEVER &&
           (!replay->goes_down || end == FSIM_NEVER || next_event_time(replay) >= end);
}

static void move_to(struct replay *replay, fsim_time time)
{
    if (time == replay->now)
        return;
    pending_reasons_assign(replay, time);
    OBSERVE(replay, interval, (fsim_span){replay->now, time}, &replay->fleet);
    replay->now = time;
}

void replay_run(struct replay *replay, const struct observer *observers, size_t count)
{
    replay->observers = observers;
    replay->observers_end = observers + count;
    prepare(replay);
    OBSERVE(replay, interval, (fsim_span){-TIME_LIMIT, replay->now}, &replay->fleet);
    for (int futile = 0; !is_over(replay);) {
        fsim_time arrival = next_arrival(replay).time;
        fsim_time time = time_min(arrival, next_event_time(replay));
        bool stalled = arrival == FSIM_NEVER && !replay->coming && !replay->holding &&
                       replay->active == replay->queue.count;
        futile = stalled && replay->active ? futile + 1 : 0;
        if (futile && time != FSIM_NEVER && abandon_the_hopeless(replay))
            continue;
        if (time == FSIM_NEVER || futile > MOST_FUTILE_TIMERS) {
            ENSURE(stalled && !replay->claims.count);
            break_deadlock(replay);
            futile = 0;
            continue;
        }
        move_to(replay, time);
        run_instant(replay);
    }
    modules_report(replay);
    move_to(replay, FSIM_NEVER);
}
