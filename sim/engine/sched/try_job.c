#include "engine/sched/try_job.h"

#include "engine/job/start.h"
#include "engine/job/claim.h"
#include "engine/job/hetjob.h"
#include "engine/queue/priority.h"
#include "engine/sched/backfill.h"
#include "engine/sched/candidates.h"

/* The job would have ended before the first hold, had its placement not slowed it. Others of its
 * shape would get the same placement, so only those that are short enough to be slowed can start.
 * A restart is not slowed, and nor is a deadline. */
static fsim_time longest_after_overreach(struct scheduler *sched, const struct shape *shape,
                                         option_mask options)
{
    const struct plan *plan = sched->plan;
    if (options & (options - 1) || shape->has_deadlines || plan->holds.whole_nodes ||
        sched->plan->calendar.bookings.count || sched->terms->keep_reservations)
        return FSIM_NEVER;
    fsim_time first = plan->holds.by_start.items[0]->from;
    if (first >= SOMEDAY || plan_last_obstacle(sched->plan, plan->furthest) > first)
        return FSIM_NEVER;
    fsim_time restart = shape->longest_restart;
    double work = (double)(first - sched->clock->now - restart - plan->overreach.delay + 1);
    fsim_time longest = restart + (fsim_time)(work / plan->overreach.spread) + 2;
    sched->presumes = true;
    return time_min(longest, first - sched->clock->now);
}

/* After a failed search: the longest that a job of the same shape can be, and yet start. If there
 * was no room up to the job's end, there is none for any job that meets the same reservations. */
static fsim_time longest_after_failure(struct scheduler *sched, const struct task *task,
                                       option_mask options)
{
    fsim_time end = fsim_after(sched->clock->now, task->in_lane.length);
    fsim_time last_start = plan_last_obstacle(sched->plan, end);
    if (sched->plan->furthest <= end ||
        plan_last_obstacle(sched->plan, sched->plan->furthest) <= last_start)
        return last_start > sched->clock->now ? last_start - sched->clock->now : -1;
    if (sched->plan->overreach.spread > 0 && last_start == TIME_UNKNOWN)
        return longest_after_overreach(sched, task->shape, options);
    return FSIM_NEVER;
}

/* The same for the job's whole range, by a search with the least of its shapes. Only a want of room
 * tells of the others, whose placements may be slowed differently. */
static fsim_time longest_in_range(struct scheduler *sched, struct task *task, option_mask options)
{
    task->shape = task->lane->track->shape;
    bool found = plan_find(sched->plan, task, options, sched->clock->now);
    task->shape = task->lane->shape;
    return found || sched->plan->overreach.spread > 0 ? FSIM_NEVER
                                                      : longest_after_failure(sched, task, options);
}

static void learn_from_failure(struct scheduler *sched, struct task *task, option_mask options)
{
    struct track *track = task->lane->track;
    fsim_time longest = longest_after_failure(sched, task, options);
    if (track->shape->range) {
        walk_bound_lane(sched, task->lane, longest);
        if (longest >= track->longest || !walk_has_room(sched, track, options))
            return;
        longest = longest_in_range(sched, task, options);
    }
    track->longest = time_min(track->longest, longest);
}

/* A job that the calendar bars from some nodes does not speak for the shorter ones of its lane. */
static void learn_claim_is_futile(struct scheduler *sched, const struct task *task, fsim_time until)
{
    if (calendar_last_closing(sched->plan, until) > sched->clock->now)
        return;
    task->lane->futile_in = sched->walks;
    sched->presumes = true;
}

static bool claim(struct scheduler *sched, struct task *task, struct track *track)
{
    if (!sched->evicts || task->hetjob || task->lane->futile_in == sched->walks ||
        !candidates_may_claim(sched, track))
        return false;
    option_mask options = walk_evicting_options(sched, track);
    bool had_holds = sched->plan->holds.by_start.count || sched->any_reserved;
    fsim_time until = fsim_after(sched->clock->now, task->in_lane.length);
    /* A job that has room, and stands behind a reservation, needs nobody evicted. */
    if (!walk_has_room_for(sched, task, options)) {
        track->last_trial_failed =
            !claims_try(sched->jobs, task, options, !(options & ~track->owed), &until);
        if (!track->last_trial_failed) {
            sched->outdated = had_holds;
            walk_drop_presumptions(sched);
            return true;
        }
    }
    learn_claim_is_futile(sched, task, until);
    return false;
}

/* A walk that asks `blocked` may be limited in how many jobs it tests. */
static bool may_test(struct scheduler *sched, const struct task *task)
{
    if (!sched->blocker || !sched->counts_tests)
        return true;
    struct user_walk *user = &sched->users[task->job.user];
    if (user->round != sched->plan->passes)
        *user = (struct user_walk){sched->plan->passes, 0};
    if (user->tested++ >= sched->terms->most_jobs_of_user)
        return false;
    sched->tested++;
    return true;
}

static void give_up_hold(struct scheduler *sched, const struct task *task)
{
    if (task->hold) {
        holds_remove(&sched->plan->holds, task->hold);
        walk_forget_failures(sched);
    }
}

/* A component that fits while its fellows do not stops a strict queue, and is otherwise passed. */
static void start_hetjob(struct scheduler *sched, struct task *task, option_mask options)
{
    struct hetjob *hetjob = task->hetjob;
    if (hetjob->arrived < hetjob->size)
        return;
    backfill_pay_all(sched);
    for (size_t i = 0; i < hetjob->size; i++)
        if (hetjob->waiting.items[i]->blocked_in != sched->plan->passes)
            give_up_hold(sched, hetjob->waiting.items[i]);
    if (!hetjobs_start(sched->jobs, hetjob) && !sched->blocker)
        backfill_block(sched, task, options);
}

static void start(struct scheduler *sched, struct task *task, const struct placement *placement)
{
    give_up_hold(sched, task);
    /* Others may fit now that did not: jobs of several slices on a newly carved GPU, and those
     * whose placer turned the earlier room down. */
    const struct piece *first = placement->pieces.items;
    if ((first->profile && first->device == FSIM_FRESH_DEVICE) || sched->jobs->shapes.placer_may_decline)
        walk_forget_failures(sched);
    running_start(sched->jobs, task, placement);
}

static void take_turn(struct scheduler *sched, struct task *task)
{
    struct track *track = task->lane->track;
    option_mask options = walk_options(sched, track);
    if (!may_test(sched, task) || (task->hold && backfill_keeps(sched, task)))
        return;
    const struct placement *placement = backfill_find_start(sched, task, options);
    if (!placement) {
        if (task->due_in == sched->plan->passes && walk_has_room_for(sched, task, options) &&
            backfill_overrules(sched, task, options))
            return;
        learn_from_failure(sched, task, options);
        if (!claim(sched, task, track))
            backfill_block(sched, task, options);
        return;
    }
    if (task->hetjob)
        start_hetjob(sched, task, options);
    else
        start(sched, task, placement);
    /* The next of a strict queue may be owed, and the turn of those is over. */
    if (task->strict && sched->scope == WALK_REST && task->state != TASK_WAITING)
        clock_schedule(sched->clock, sched->clock->now, EVENT_PASS, NULL);
    walk_drop_presumptions(sched);
}

/* Keys may be costly, and nobody stands after a job that waits alone. */
static void move_cursor(struct scheduler *sched, struct task *task)
{
    if (sched->queue->count > 1) {
        sched->cursor = *order_standing(sched->queue, task);
        return;
    }
    sched->cursor.ticket = UINT64_MAX;
    for (size_t i = 0; i < sched->modules->order.count; i++)
        sched->cursor.keys[i] = INFINITY;
}

void try_job(struct scheduler *sched, struct task *task)
{
    move_cursor(sched, task);
    track_pass_candidate(task->lane->track);
    take_turn(sched, task);
    sched->has_passed |= task->state == TASK_WAITING || sched->queue->has_gates;
}
