#include "engine/sched/backfill.h"

enum { EVERY_PARTITION = -1 };

/* Ruling reservations out takes a look at every node. It pays where many are next. */
enum { FEW_OWED = 8, NODES_PER_OWED = 8 };

/* NULL if it finds no room within the horizon. */
static const struct hold *reserve(struct scheduler *sched, struct task *task, option_mask options, bool promises)
{
    const struct placement *placement = plan_find(sched->plan, task, options, fsim_after(sched->clock->now, sched->terms->horizon));
    if (!placement)
        return NULL;
    ENSURE(placement->at > sched->clock->now);
    struct hold *hold = plan_hold(sched->plan, task, placement);
    if (promises)
        task->promised = placement->at;
    hold->confirmed_in = sched->plan->passes;
    walk_drop_presumptions(sched);
    return hold;
}

static void owe_reservation(struct scheduler *sched, struct task *task, option_mask options)
{
    bool promises = !sched->any_blocked && task->promised == FSIM_NEVER;
    if (!promises && !sched->terms->keep_reservations)
        PUSH(sched->arena, sched->deferred, (struct deferred){task, options});
    else
        reserve(sched, task, options, promises);
}

/* Voids the reservations that later jobs have kept, in one partition or in all. Jobs have been
 * planned around those, so the round begins again. */
static void drop_unconfirmed(struct scheduler *sched, int partition)
{
    struct holds *holds = &sched->plan->holds;
    for (size_t i = holds->by_start.count; i--;) {
        struct hold *hold = holds->by_start.items[i];
        if (hold->confirmed_in != sched->plan->passes &&
            (partition == EVERY_PARTITION || hold->task->job.partition == partition)) {
            holds_remove(holds, hold);
            sched->outdated = sched->lifting = true;
        }
    }
}

bool backfill_overrules(struct scheduler *sched, const struct task *task, option_mask options)
{
    if (task->due_in == sched->plan->passes && walk_has_room(sched, task->lane->track, options))
        drop_unconfirmed(sched, EVERY_PARTITION);
    return sched->outdated;
}

static void stop_others(const struct scheduler *sched, int stopped)
{
    int count = sched->modules->census.partitions;
    for (int other = 0; other < count; other++)
        if (sched->terms->stops_too[(size_t)stopped * (size_t)count + (size_t)other])
            sched->partitions[other] =
                (struct partition_walk){.round = sched->plan->passes, .stopped = true};
}

void backfill_block(struct scheduler *sched, struct task *task, option_mask options)
{
    const struct module *blocker = sched->blocker;
    struct partition_walk *partition = walk_partition(sched, task->lane->track);
    if (partition->skipping || task->blocked_in == sched->plan->passes)
        return;
    task->blocked_in = sched->plan->passes;
    fsim_blocking answer =
        blocker ? blocker->hooks->blocked(blocker->self, &task->job, partition->reserved)
                : FSIM_STOP;
    if ((unsigned)answer > FSIM_RESERVE_LAST)
        module_fault(blocker, "gave an answer to 'blocked' that does not exist");
    partition->stopped = answer == FSIM_STOP;
    partition->skipping = answer == FSIM_SKIP_ALL || answer == FSIM_RESERVE_LAST;
    if (partition->skipping && sched->terms->keep_reservations)
        drop_unconfirmed(sched, task->job.partition);
    if (!blocker && sched->terms->stops_too)
        stop_others(sched, task->shape->partition);
    if (answer == FSIM_RESERVE || answer == FSIM_RESERVE_LAST) {
        partition->reserved++;
        sched->any_reserved = true;
        owe_reservation(sched, task, options);
    }
    sched->any_blocked = true;
}

static const struct hold *pay_next(struct scheduler *sched)
{
    struct deferred next = sched->deferred.items[sched->made++];
    return reserve(sched, next.task, next.options, false);
}

/* Makes the reservations that are owed, in order, until one begins before `end`. False if none
 * does; those after the last that could have are then still next. */
static bool pay_until_one_meets(struct scheduler *sched, fsim_time end)
{
    struct plan *plan = sched->plan;
    bool many = sched->deferred.count > FEW_OWED + sched->plan->site->nodes.count / NODES_PER_OWED;
    for (size_t i = sched->made; i < sched->deferred.count; i++) {
        const struct deferred *next = &sched->deferred.items[i];
        if (many && !plan_may_start_before(sched->plan, next->task, next->options, end))
            continue;
        while (sched->made <= i) {
            const struct hold *hold = pay_next(sched);
            if (hold && hold->from < end)
                return true;
        }
    }
    return false;
}

void backfill_pay_all(struct scheduler *sched)
{
    while (sched->made < sched->deferred.count)
        pay_next(sched);
}

const struct placement *backfill_find_start(struct scheduler *sched, struct task *task, option_mask options)
{
    struct plan *plan = sched->plan;
    plan->furthest = sched->clock->now;
    if (!queue_track_fits(sched->queue, sched->open, task->lane->track, options))
        return NULL;
    if (!plan->holds.by_start.count)
        pay_until_one_meets(sched, fsim_after(sched->clock->now, task->in_lane.length));
    for (fsim_time paid_until = TIME_UNKNOWN;;) {
        /* More holds only take room away, but may steer a job to a placement that slows it less. */
        const struct placement *found = plan_find(sched->plan, task, options, sched->clock->now);
        if (sched->made == sched->deferred.count || plan->furthest <= paid_until ||
            (!found && plan->overreach.spread == 0))
            return found;
        fsim_time end = plan->furthest;
        if (!pay_until_one_meets(sched, end))
            paid_until = end;
    }
}

bool backfill_keeps(struct scheduler *sched, struct task *task)
{
    struct hold *hold = task->hold;
    if (hold->confirmed_in == sched->plan->passes)
        return false;
    struct partition_walk *partition = walk_partition(sched, task->lane->track);
    if (!sched->lifting && hold->from > sched->clock->now) {
        hold->confirmed_in = task->blocked_in = sched->plan->passes;
        partition->reserved++;
        sched->any_blocked = true;
        return true;
    }
    task->due_in = hold->from <= sched->clock->now ? sched->plan->passes : 0;
    holds_remove(&sched->plan->holds, hold);
    task->lifted_in = sched->plan->passes;
    walk_forget_failures(sched); /* what the tracks learnt held beside that reservation only */
    return false;
}

void backfill_close(struct scheduler *sched)
{
    struct plan *plan = sched->plan;
    const hold_list *holds = &plan->holds.by_start;
    if (!sched->terms->keep_reservations) {
        holds_clear(&plan->holds);
        return;
    }
    /* One at "never" promises nothing. Kept, it would bar the jobs ahead of its own for ever. */
    for (size_t i = holds->count; i--;)
        if (holds->items[i]->confirmed_in != sched->plan->passes || holds->items[i]->from >= SOMEDAY)
            holds_remove(&plan->holds, holds->items[i]);
    /* One that begins at the next tick waits for a job that is overdue, whose end brings a pass. */
    fsim_time first = holds->count ? holds->items[0]->from : SOMEDAY;
    if (first < SOMEDAY && first != plan->wake_at && first > sched->clock->now + 1)
        clock_schedule(sched->clock, plan->wake_at = first, EVENT_PASS, NULL);
}
