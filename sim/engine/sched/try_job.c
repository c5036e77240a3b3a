#include "engine/sched/try_job.h"

#include "engine/job/start.h"
#include "engine/preempt/preempt.h"
#include "engine/queue/priority.h"
#include "engine/sched/backfill.h"
#include "engine/sched/candidates.h"

/* The job would have ended before the first hold, had its placement not slowed it. Others of its
 * shape would get the same placement, so only those that are short enough to be slowed can start.
 * A restart is not slowed, and nor is a deadline. */
static fsim_time longest_after_overreach(struct walk *walk, const struct shape *shape,
                                         option_mask options)
{
    struct replay *replay = walk->replay;
    const struct plan *plan = &replay->plan;
    if (options & (options - 1) || shape->has_deadlines || plan->holds.whole_nodes ||
        replay->calendar.bookings.count || walk->terms->keep_reservations)
        return FSIM_NEVER;
    fsim_time first = plan->holds.by_start.items[0]->from;
    if (first >= SOMEDAY || plan_last_obstacle(replay, plan->furthest) > first)
        return FSIM_NEVER;
    fsim_time restart = shape->longest_restart;
    double work = (double)(first - replay->now - restart - plan->overreach.delay + 1);
    fsim_time longest = restart + (fsim_time)(work / plan->overreach.spread) + 2;
    walk->presumes = true;
    return time_min(longest, first - replay->now);
}

/* After a failed search: the longest that a job of the same shape can be, and yet start. If there
 * was no room up to the job's end, there is none for any job that meets the same reservations. */
static fsim_time longest_after_failure(struct walk *walk, const struct task *task,
                                       option_mask options)
{
    struct replay *replay = walk->replay;
    fsim_time end = fsim_after(replay->now, task->in_lane.length);
    fsim_time last_start = plan_last_obstacle(replay, end);
    if (replay->plan.furthest <= end ||
        plan_last_obstacle(replay, replay->plan.furthest) <= last_start)
        return last_start > replay->now ? last_start - replay->now : -1;
    if (replay->plan.overreach.spread > 0 && last_start == TIME_UNKNOWN)
        return longest_after_overreach(walk, task->lane->shape, options);
    return FSIM_NEVER;
}

/* The same for the job's whole range, by a search with the least of its shapes. Only a want of room
 * tells of the others, whose placements may be slowed differently. */
static fsim_time longest_in_range(struct walk *walk, struct task *task, option_mask options)
{
    struct replay *replay = walk->replay;
    struct lane *lane = task->lane;
    struct lane least = {.shape = lane->track->shape, .track = lane->track};
    task->lane = &least;
    bool found = plan_find(replay, task, options, replay->now);
    task->lane = lane;
    return found || replay->plan.overreach.spread > 0 ? FSIM_NEVER
                                                      : longest_after_failure(walk, task, options);
}

static void learn_from_failure(struct walk *walk, struct task *task, option_mask options)
{
    struct track *track = task->lane->track;
    fsim_time longest = longest_after_failure(walk, task, options);
    if (track->shape->range) {
        walk_bound_lane(walk, task->lane, longest);
        if (longest >= track->longest || !walk_has_room(walk, track, options))
            return;
        longest = longest_in_range(walk, task, options);
    }
    track->longest = time_min(track->longest, longest);
}

/* A job that the calendar bars from some nodes does not speak for the shorter ones of its lane. */
static void learn_claim_is_futile(struct walk *walk, const struct task *task, fsim_time until)
{
    struct replay *replay = walk->replay;
    if (calendar_last_closing(replay, until) > replay->now)
        return;
    task->lane->futile_in = replay->walks;
    walk->presumes = true;
}

static bool claim(struct walk *walk, struct task *task, struct track *track)
{
    struct replay *replay = walk->replay;
    if (!walk->evicts || task->hetjob || task->lane->futile_in == replay->walks ||
        !candidates_may_claim(walk, track))
        return false;
    option_mask options = walk_evicting_options(walk, track);
    bool had_holds = replay->plan.holds.by_start.count || walk->any_reserved;
    fsim_time until = fsim_after(replay->now, task->in_lane.length);
    /* A job that has room, and stands behind a reservation, needs nobody evicted. */
    if (!walk_has_room_for(walk, task, options)) {
        track->last_trial_failed =
            !claims_try(replay, task, options, !(options & ~track->owed), &until);
        if (!track->last_trial_failed) {
            walk->outdated = had_holds;
            walk_drop_presumptions(walk);
            return true;
        }
    }
    learn_claim_is_futile(walk, task, until);
    return false;
}

/* A walk that asks `blocked` may be limited in how many jobs it tests. */
static bool may_test(struct walk *walk, const struct task *task)
{
    if (!walk->blocker || !walk->counts_tests)
        return true;
    struct user_walk *user = &walk->replay->users[task->job.user];
    if (user->round != walk->replay->passes)
        *user = (struct user_walk){walk->replay->passes, 0};
    if (user->tested++ >= walk->terms->most_jobs_of_user)
        return false;
    walk->tested++;
    return true;
}

/* A component that fits while its fellows do not stops a strict queue, and is otherwise passed. */
static void start_hetjob(struct walk *walk, struct task *task, option_mask options)
{
    bool all_here = task->hetjob->arrived == task->hetjob->size;
    if (!hetjobs_start(walk, task->hetjob) && all_here && !walk->blocker)
        backfill_block(walk, task, options);
}

static void start(struct walk *walk, struct task *task)
{
    struct replay *replay = walk->replay;
    if (task->hold) {
        holds_remove(&replay->plan.holds, task->hold);
        walk_forget_failures(walk);
    }
    /* Others may fit now that did not: jobs of several slices on a newly carved GPU, and those
     * whose placer turned the earlier room down. */
    const struct piece *first = replay->chosen.pieces.items;
    if ((first->profile && first->device == FSIM_FRESH_DEVICE) || replay->shapes.placer_may_decline)
        walk_forget_failures(walk);
    running_start(replay, task, &replay->chosen);
}

static void take_turn(struct walk *walk, struct task *task)
{
    struct replay *replay = walk->replay;
    struct track *track = task->lane->track;
    option_mask options = walk_options(walk, track);
    if (!may_test(walk, task) || (task->hold && backfill_keeps(walk, task)))
        return;
    if (!backfill_allows_start(walk, task, options)) {
        if (task->due_in == replay->passes && walk_has_room_for(walk, task, options) &&
            backfill_overrules(walk, task, options))
            return;
        learn_from_failure(walk, task, options);
        if (!claim(walk, task, track))
            backfill_block(walk, task, options);
        return;
    }
    if (task->hetjob)
        start_hetjob(walk, task, options);
    else
        start(walk, task);
    /* The next of a strict queue may be owed, and the turn of those is over. */
    if (task->strict && walk->scope == WALK_REST && task->state != TASK_WAITING)
        replay_schedule(replay, replay->now, EVENT_PASS, NULL);
    walk_drop_presumptions(walk);
}

/* Keys may be costly, and nobody stands after a job that waits alone. */
static void move_cursor(struct walk *walk, struct task *task)
{
    struct replay *replay = walk->replay;
    if (replay->queue.count > 1) {
        walk->cursor = *order_standing(replay, task);
        return;
    }
    walk->cursor.ticket = UINT64_MAX;
    for (size_t i = 0; i < replay->modules.order.count; i++)
        walk->cursor.keys[i] = INFINITY;
}

void try_job(struct walk *walk, struct task *task)
{
    struct replay *replay = walk->replay;
    move_cursor(walk, task);
    track_pass_candidate(task->lane->track);
    take_turn(walk, task);
    walk->has_passed |= task->state == TASK_WAITING || replay->queue.has_gates;
}
