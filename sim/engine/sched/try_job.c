#include "engine/sched/try_job.h"

#include "engine/job/claim.h"
#include "engine/job/copies.h"
#include "engine/job/hetjob.h"
#include "engine/job/start.h"
#include "engine/queue/priority.h"
#include "engine/sched/backfill.h"
#include "engine/sched/candidates.h"

/* The job would have ended before the first reservation, had its placement not slowed it. Others of
 * its shape would get the same placement, so only those that are short enough to be slowed can
 * start. A restart is not slowed, and nor is a deadline. */
static fsim_time longest_after_overreach(struct scheduler *sched, const struct shape *shape,
                                         option_mask options)
{
    const struct plan *plan = sched->plan;
    if (options & (options - 1) || shape->has_deadlines || plan->reservations.whole_nodes ||
        sched->plan->advance.all.count || sched->terms->keep_reservations)
        return FSIM_NEVER;
    fsim_time first = plan->reservations.by_start.items[0]->from;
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
static fsim_time longest_after_failure(struct scheduler *sched, const struct job_record *job,
                                       option_mask options)
{
    fsim_time end = fsim_after(sched->clock->now, job->in_class.length);
    fsim_time last_start = plan_last_obstacle(sched->plan, end);
    if (sched->plan->furthest <= end ||
        plan_last_obstacle(sched->plan, sched->plan->furthest) <= last_start)
        return last_start > sched->clock->now ? last_start - sched->clock->now : -1;
    if (sched->plan->overreach.spread > 0 && last_start == TIME_UNKNOWN)
        return longest_after_overreach(sched, job->shape, options);
    return FSIM_NEVER;
}

/* The same for the job's whole range, by a search with the least of its shapes. Only a want of room
 * tells of the others, whose placements may be slowed differently. */
static fsim_time longest_in_range(struct scheduler *sched, struct job_record *job,
                                  option_mask options)
{
    job->shape = job->equiv->group->shape;
    bool found = plan_find(sched->plan, job, options, sched->clock->now);
    job->shape = job->equiv->shape;
    return found || sched->plan->overreach.spread > 0 ? FSIM_NEVER
                                                      : longest_after_failure(sched, job, options);
}

static void learn_from_failure(struct scheduler *sched, struct job_record *job, option_mask options)
{
    struct request_group *group = job->equiv->group;
    fsim_time longest = longest_after_failure(sched, job, options);
    if (group->shape->range) {
        scan_bound_class(sched, job->equiv, longest);
        if (longest >= group->longest || !scan_has_room(sched, group, options))
            return;
        longest = longest_in_range(sched, job, options);
    }
    group->longest = time_min(group->longest, longest);
}

/* If an advance reservation barred the job from some nodes, shorter ones of its class may still
 * claim. */
static void learn_claim_is_futile(struct scheduler *sched, const struct job_record *job,
                                  fsim_time until)
{
    if (advance_last_closing(sched->plan, until) > sched->clock->now)
        return;
    job->equiv->futile_in = sched->scans;
    sched->presumes = true;
}

static bool claim(struct scheduler *sched, struct job_record *job, struct request_group *group)
{
    if (!sched->evicts || job->hetjob || job->equiv->futile_in == sched->scans ||
        !candidates_may_claim(sched, group))
        return false;
    option_mask options = scan_evicting_options(sched, group);
    bool had_reservations = sched->plan->reservations.by_start.count || sched->any_reserved;
    fsim_time until = fsim_after(sched->clock->now, job->in_class.length);
    /* A job that has room, and stands behind a reservation, needs nobody evicted. */
    if (!scan_has_room_for(sched, job, options)) {
        group->last_dry_run_failed =
            !claims_try(sched->jobs, job, options, !(options & ~group->owed), &until);
        if (!group->last_dry_run_failed) {
            sched->outdated = had_reservations;
            scan_drop_presumptions(sched);
            return true;
        }
    }
    learn_claim_is_futile(sched, job, until);
    return false;
}

/* A scan that asks `blocked` may be limited in how many jobs it tests. */
static bool may_test(struct scheduler *sched, const struct job_record *job)
{
    if (!sched->blocker || !sched->counts_tests)
        return true;
    struct user_scan *user = &sched->users[job->info.user];
    if (user->round != sched->plan->round)
        *user = (struct user_scan){sched->plan->round, 0};
    if (user->tested++ >= sched->terms->most_jobs_of_user)
        return false;
    sched->tested++;
    return true;
}

static void drop_reservation(struct scheduler *sched, const struct job_record *job)
{
    if (job->reservation) {
        reservations_remove(&sched->plan->reservations, job->reservation);
        scan_forget_failures(sched);
    }
}

/* A component that fits while its fellows do not stops a strict queue, and is otherwise passed. */
static void start_hetjob(struct scheduler *sched, struct job_record *job, option_mask options)
{
    struct hetjob *hetjob = job->hetjob;
    if (hetjob->arrived < hetjob->size)
        return;
    sched->plan->steady_until = TIME_UNKNOWN; /* later they may be placed so that all fit */
    backfill_reserve_all(sched);
    for (size_t i = 0; i < hetjob->size; i++)
        if (hetjob->waiting.items[i]->blocked_in != sched->plan->round)
            drop_reservation(sched, hetjob->waiting.items[i]);
    if (!hetjobs_start(sched->jobs, hetjob) && !sched->blocker)
        backfill_block(sched, job, options);
}

static void start(struct scheduler *sched, struct job_record *job,
                  const struct placement *placement)
{
    drop_reservation(sched, job);
    /* Others may fit now that did not: jobs of several slices on a newly carved GPU, and those
     * whose placer turned the earlier room down. */
    const struct piece *first = placement->pieces.items;
    if ((first->profile && first->device == FSIM_FRESH_DEVICE) ||
        sched->jobs->shapes.placer_may_decline)
        scan_forget_failures(sched);
    job_start(sched->jobs, job, placement);
}

static void try_to_schedule(struct scheduler *sched, struct job_record *job)
{
    struct request_group *group = job->equiv->group;
    option_mask options = scan_options(sched, group);
    if (!may_test(sched, job) || (job->reservation && backfill_keeps(sched, job)))
        return;
    bool is_ruled_out = job->in_class.length > group->longest && group->scan == sched->scans;
    const struct placement *placement =
        is_ruled_out ? NULL : backfill_find_start(sched, job, options);
    if (!placement) {
        if (job->due_in == sched->plan->round && scan_has_room_for(sched, job, options) &&
            backfill_overrules(sched, job, options))
            return;
        if (!is_ruled_out)
            learn_from_failure(sched, job, options);
        if (!claim(sched, job, group))
            backfill_block(sched, job, options);
        return;
    }
    /* Its reservations in other partitions are about to go, but those after them were planned
     * beside them. */
    if (job_waits_elsewhere_too(job) && sched->made < sched->deferred.count) {
        backfill_reserve_all(sched);
        placement = backfill_find_start(sched, job, options);
    }
    if (!candidates_recount(sched))
        return;
    if (job->hetjob)
        start_hetjob(sched, job, options);
    else
        start(sched, job, placement);
    /* The next of a strict queue may be owed, and the turn of those is over. */
    if (job->strict && sched->scope == SCAN_REST && job->state != JOB_WAITING)
        clock_schedule(sched->clock, sched->clock->now, EVENT_CYCLE, NULL);
    scan_drop_presumptions(sched);
}

/* Keys may be costly, and nobody stands after a job that waits alone. */
static void move_cursor(struct scheduler *sched, struct job_record *job)
{
    if (sched->queue->count > 1) {
        sched->cursor = *order_sort_key(sched->queue, job);
        return;
    }
    sched->cursor.sequence = UINT64_MAX;
    for (size_t i = 0; i < sched->modules->order.count; i++)
        sched->cursor.keys[i] = INFINITY;
}

void try_job(struct scheduler *sched, struct job_record *job)
{
    move_cursor(sched, job);
    group_pass_candidate(job->equiv->group);
    bool holds_others_up =
        job_waits_elsewhere_too(job) || (sched->queue->most_tasks && job->equiv->array);
    try_to_schedule(sched, job);
    if (holds_others_up && job->state != JOB_WAITING)
        scan_forget_failures(sched);
    sched->has_passed |= job->state == JOB_WAITING || sched->queue->has_gates;
}

/* Where every blocked job reserves, a scan would walk on to the last job that fits. A few
 * reservations of whole nodes mostly cover all that is free, and it can end there. They are
 * made early for that, which pays only where more jobs wait than there are nodes. */
bool try_to_rule_out(struct scheduler *sched, struct request_group *group)
{
    if (!sched->any_reserved || !scan_is_plain(sched) ||
        sched->queue->count < sched->plan->site->nodes.count)
        return false;
    struct job_record *job = group_shortest(group);
    if (group->tried_in == sched->scans &&
        !backfill_reserve_until(sched, fsim_after(sched->clock->now, job->in_class.length)))
        return false;
    group->tried_in = sched->scans;
    if (!backfill_find_start(sched, job, group->allowed))
        learn_from_failure(sched, job, group->allowed);
    return group->longest < job->in_class.length;
}
