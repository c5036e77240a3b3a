#include "engine/sched/backfill.h"

#include "engine/planner/earliest_start.h"
#include "engine/sched/candidates.h"

enum { EVERY_PARTITION = -1 };

/* Ruling reservations out takes a look at every node. It pays where many are next. */
enum { FEW_DEFERRED = 8, NODES_PER_DEFERRED = 8 };

/* In a deep queue most jobs find no room within the horizon, and longer ones of the same shape then
 * find none either. A limit for each user needs every job visited. */
static void learn_from_horizon(struct scheduler *sched, struct request_group *group)
{
    if (scan_is_plain(sched) && !group->shape->range &&
        sched->terms->most_jobs_of_user == INT64_MAX)
        candidates_pass_over(sched, group, sched->plan->furthest - sched->clock->now - 1);
}

/* NULL if it finds no room within the horizon. */
static const struct job_reservation *reserve(struct scheduler *sched, struct job_record *job,
                                             option_mask options, bool promises)
{
    const struct placement *placement =
        plan_find(sched->plan, job, options, fsim_after(sched->clock->now, sched->terms->horizon));
    if (!placement) {
        learn_from_horizon(sched, job->equiv->group);
        return NULL;
    }
    ENSURE(placement->at > sched->clock->now);
    struct job_reservation *reservation = plan_reserve(sched->plan, job, placement);
    if (promises)
        job->promised = placement->at;
    reservation->confirmed_in = sched->plan->round;
    scan_drop_presumptions(sched);
    return reservation;
}

static void defer_reservation(struct scheduler *sched, struct job_record *job, option_mask options)
{
    bool promises = !sched->any_blocked && job->promised == FSIM_NEVER;
    if (!promises && !sched->terms->keep_reservations)
        PUSH(sched->arena, sched->deferred, (struct deferred){job, options});
    else
        reserve(sched, job, options, promises);
}

/* Voids the reservations that later jobs have kept, in one partition or in all. Jobs have been
 * planned around those, so the round begins again. */
static void drop_unconfirmed(struct scheduler *sched, int partition)
{
    struct reservations *reservations = &sched->plan->reservations;
    for (size_t i = reservations->by_start.count; i--;) {
        struct job_reservation *reservation = reservations->by_start.items[i];
        if (reservation->confirmed_in != sched->plan->round &&
            (partition == EVERY_PARTITION || reservation->job->shape->partition == partition)) {
            reservations_remove(reservations, reservation);
            sched->outdated = sched->compressing = true;
        }
    }
}

bool backfill_overrules(struct scheduler *sched, const struct job_record *job, option_mask options)
{
    if (job->due_in == sched->plan->round && scan_has_room(sched, job->equiv->group, options))
        drop_unconfirmed(sched, EVERY_PARTITION);
    return sched->outdated;
}

static void stop_others(const struct scheduler *sched, int stopped)
{
    int count = sched->modules->census.partitions;
    for (int other = 0; other < count; other++)
        if (sched->terms->stops_too[(size_t)stopped * (size_t)count + (size_t)other])
            sched->partitions[other] =
                (struct partition_scan){.round = sched->plan->round, .stopped = true};
}

/* In a strict scan, of a job that does not fit. One in a reservation stops only that. */
static bool stops_partition(const struct scheduler *sched, const struct job_record *job)
{
    const struct confinement *confinement = job->shape->confinement;
    bool withholds = sched->terms->withholds_nodes;
    if (withholds && confinement->is_pinned) {
        advance_withhold(sched->plan, confinement->nodes);
        return false;
    }
    if (withholds && !confinement->queue)
        advance_withhold_partition(sched->plan, job->shape->partition);
    if (sched->terms->stops_too && !confinement->queue)
        stop_others(sched, job->shape->partition);
    return true;
}

void backfill_block(struct scheduler *sched, struct job_record *job, option_mask options)
{
    const struct module *blocker = sched->blocker;
    struct partition_scan *partition = scan_partition(sched, job->equiv->group);
    if (partition->skipping || job->blocked_in == sched->plan->round)
        return;
    job->blocked_in = sched->plan->round;
    if (!blocker && !stops_partition(sched, job))
        return;
    fsim_blocking answer =
        blocker ? blocker->hooks->blocked(blocker->self, &job->info, partition->reserved)
                : FSIM_STOP;
    if ((unsigned)answer > FSIM_RESERVE_LAST)
        module_fault(blocker, "gave an answer to 'blocked' that does not exist");
    partition->stopped = answer == FSIM_STOP;
    partition->skipping = answer == FSIM_SKIP_ALL || answer == FSIM_RESERVE_LAST;
    if (partition->skipping && sched->terms->keep_reservations)
        drop_unconfirmed(sched, job->shape->partition);
    if (answer == FSIM_RESERVE || answer == FSIM_RESERVE_LAST) {
        partition->reserved++;
        sched->any_reserved = true;
        defer_reservation(sched, job, options);
    }
    sched->any_blocked = true;
}

static const struct job_reservation *reserve_next(struct scheduler *sched)
{
    struct deferred next = sched->deferred.items[sched->made++];
    return reserve(sched, next.job, next.options, false);
}

bool backfill_reserve_until(struct scheduler *sched, fsim_time end)
{
    bool many =
        sched->deferred.count > FEW_DEFERRED + sched->plan->site->nodes.count / NODES_PER_DEFERRED;
    for (size_t i = sched->made; i < sched->deferred.count; i++) {
        const struct deferred *next = &sched->deferred.items[i];
        if (many && !plan_may_start_before(sched->plan, next->job, next->options, end))
            continue;
        while (sched->made <= i) {
            const struct job_reservation *reservation = reserve_next(sched);
            if (reservation && reservation->from < end)
                return true;
        }
    }
    return false;
}

void backfill_reserve_all(struct scheduler *sched)
{
    while (sched->made < sched->deferred.count)
        reserve_next(sched);
}

const struct placement *backfill_find_start(struct scheduler *sched, struct job_record *job,
                                            option_mask options)
{
    struct plan *plan = sched->plan;
    plan->furthest = sched->clock->now;
    if (!queue_group_fits(sched->queue, sched->open, job->equiv->group, options))
        return NULL;
    if (!plan->reservations.by_start.count)
        backfill_reserve_until(sched, fsim_after(sched->clock->now, job->in_class.length));
    for (fsim_time made_until = TIME_UNKNOWN;;) {
        /* More reservations only take room away, but may steer a job to a placement that slows it
         * less. */
        const struct placement *found = plan_find(sched->plan, job, options, sched->clock->now);
        if (sched->made == sched->deferred.count || plan->furthest <= made_until ||
            (!found && plan->overreach.spread == 0))
            return found;
        fsim_time end = plan->furthest;
        if (!backfill_reserve_until(sched, end))
            made_until = end;
    }
}

bool backfill_keeps(struct scheduler *sched, struct job_record *job)
{
    struct job_reservation *reservation = job->reservation;
    if (reservation->confirmed_in == sched->plan->round)
        return false;
    struct partition_scan *partition = scan_partition(sched, job->equiv->group);
    if (!sched->compressing && reservation->from > sched->clock->now) {
        reservation->confirmed_in = job->blocked_in = sched->plan->round;
        partition->reserved++;
        sched->any_blocked = true;
        return true;
    }
    job->due_in = reservation->from <= sched->clock->now ? sched->plan->round : 0;
    reservations_remove(&sched->plan->reservations, reservation);
    job->compressed_in = sched->plan->round;
    scan_forget_failures(sched); /* what the groups learnt held beside that reservation only */
    return false;
}

void backfill_close(struct scheduler *sched)
{
    struct plan *plan = sched->plan;
    const reservation_list *reservations = &plan->reservations.by_start;
    if (sched->blocker && sched->terms->plan)
        plan->steady_until = time_min(plan->steady_until, earliest_next_opening(plan));
    if (!sched->terms->keep_reservations) {
        reservations_clear(&plan->reservations);
        return;
    }
    /* One at "never" promises nothing. Kept, it would bar the jobs ahead of its own for ever. */
    for (size_t i = reservations->count; i--;)
        if (reservations->items[i]->confirmed_in != sched->plan->round ||
            reservations->items[i]->from >= SOMEDAY)
            reservations_remove(&plan->reservations, reservations->items[i]);
    /* One that begins at the next tick waits for a job that is overdue, whose end brings a cycle.
     */
    fsim_time first = reservations->count ? reservations->items[0]->from : SOMEDAY;
    if (first < SOMEDAY && first != plan->wake_at && first > sched->clock->now + 1)
        clock_schedule(sched->clock, plan->wake_at = first, EVENT_CYCLE, NULL);
}
