#include "engine/sched/backfill.h"

enum { EVERY_PARTITION = -1 };

/* Ruling reservations out takes a look at every node. It pays where many are owed. */
enum { FEW_OWED = 8, NODES_PER_OWED = 8 };

/* NULL if it finds no room within the horizon. */
static const struct hold *reserve(struct walk *walk, struct task *task, option_mask options)
{
    struct replay *replay = walk->replay;
    if (!plan_find(replay, task, options, fsim_after(replay->now, walk->terms->horizon)))
        return NULL;
    ENSURE(replay->chosen.at > replay->now);
    struct hold *hold = plan_hold(replay, task, &replay->chosen);
    hold->confirmed_in = replay->passes;
    walk_drop_presumptions(walk);
    return hold;
}

static void owe_reservation(struct walk *walk, struct task *task, option_mask options)
{
    struct replay *replay = walk->replay;
    bool promises = !walk->any_blocked && task->promised == FSIM_NEVER;
    if (!promises && !walk->terms->keep_reservations)
        PUSH(replay->arena, replay->plan.owed, (struct owed_hold){task, options});
    else if (reserve(walk, task, options) && promises)
        task->promised = replay->chosen.at;
}

/* Voids the reservations that later jobs have kept, in one partition or in all. Jobs have been
 * planned around those, so the round begins again. */
static void drop_unconfirmed(struct walk *walk, int partition)
{
    struct replay *replay = walk->replay;
    struct holds *holds = &replay->plan.holds;
    for (size_t i = holds->by_start.count; i--;) {
        struct hold *hold = holds->by_start.items[i];
        if (hold->confirmed_in != replay->passes &&
            (partition == EVERY_PARTITION || hold->task->job.partition == partition)) {
            holds_remove(holds, hold);
            walk->outdated = walk->lifting = true;
        }
    }
}

bool backfill_overrules(struct walk *walk, const struct task *task, option_mask options)
{
    if (task->due_in == walk->replay->passes && walk_has_room(walk, task->lane->track, options))
        drop_unconfirmed(walk, EVERY_PARTITION);
    return walk->outdated;
}

static void stop_others(const struct walk *walk, int stopped)
{
    struct replay *replay = walk->replay;
    int count = replay->modules.census.partitions;
    for (int other = 0; other < count; other++)
        if (walk->terms->stops_too[(size_t)stopped * (size_t)count + (size_t)other])
            replay->partitions[other] =
                (struct partition_walk){.round = replay->passes, .stopped = true};
}

void backfill_block(struct walk *walk, struct task *task, option_mask options)
{
    struct replay *replay = walk->replay;
    const struct module *blocker = walk->blocker;
    struct partition_walk *partition = walk_partition(walk, task->lane->track);
    if (partition->skipping || task->blocked_in == replay->passes)
        return;
    task->blocked_in = replay->passes;
    fsim_blocking answer =
        blocker ? blocker->hooks->blocked(blocker->self, &task->job, partition->reserved)
                : FSIM_STOP;
    if ((unsigned)answer > FSIM_RESERVE_LAST)
        module_fault(blocker, "gave an answer to 'blocked' that does not exist");
    partition->stopped = answer == FSIM_STOP;
    partition->skipping = answer == FSIM_SKIP_ALL || answer == FSIM_RESERVE_LAST;
    if (partition->skipping && walk->terms->keep_reservations)
        drop_unconfirmed(walk, task->job.partition);
    if (!blocker && walk->terms->stops_too)
        stop_others(walk, task->lane->shape->partition);
    if (answer == FSIM_RESERVE || answer == FSIM_RESERVE_LAST) {
        partition->reserved++;
        walk->any_reserved = true;
        owe_reservation(walk, task, options);
    }
    walk->any_blocked = true;
}

static const struct hold *pay_next(struct walk *walk)
{
    struct plan *plan = &walk->replay->plan;
    struct owed_hold owed = plan->owed.items[plan->paid++];
    return reserve(walk, owed.task, owed.options);
}

/* Makes the reservations that are owed, in order, until one begins before `end`. False if none
 * does; those after the last that could have are then still owed. */
static bool pay_until_one_meets(struct walk *walk, fsim_time end)
{
    struct plan *plan = &walk->replay->plan;
    bool many = plan->owed.count > FEW_OWED + walk->replay->site.nodes.count / NODES_PER_OWED;
    for (size_t i = plan->paid; i < plan->owed.count; i++) {
        const struct owed_hold *owed = &plan->owed.items[i];
        if (many && !plan_may_start_before(walk->replay, owed->task, owed->options, end))
            continue;
        while (plan->paid <= i) {
            const struct hold *hold = pay_next(walk);
            if (hold && hold->from < end)
                return true;
        }
    }
    return false;
}

void backfill_pay_all(struct walk *walk)
{
    while (walk->replay->plan.paid < walk->replay->plan.owed.count)
        pay_next(walk);
}

bool backfill_allows_start(struct walk *walk, struct task *task, option_mask options)
{
    struct replay *replay = walk->replay;
    struct plan *plan = &replay->plan;
    plan->furthest = replay->now;
    if (!queue_track_fits(replay, replay->open, task->lane->track, options))
        return false;
    if (!plan->holds.by_start.count)
        pay_until_one_meets(walk, fsim_after(replay->now, task->in_lane.length));
    for (fsim_time paid_until = TIME_UNKNOWN;;) {
        /* More holds only take room away, but may steer a job to a placement that slows it less. */
        bool found = plan_find(replay, task, options, replay->now);
        if (plan->paid == plan->owed.count || plan->furthest <= paid_until ||
            (!found && plan->overreach.spread == 0))
            return found;
        fsim_time end = plan->furthest;
        if (!pay_until_one_meets(walk, end))
            paid_until = end;
    }
}

bool backfill_keeps(struct walk *walk, struct task *task)
{
    struct replay *replay = walk->replay;
    struct hold *hold = task->hold;
    if (hold->confirmed_in == replay->passes)
        return false;
    struct partition_walk *partition = walk_partition(walk, task->lane->track);
    if (!walk->lifting && hold->from > replay->now) {
        hold->confirmed_in = task->blocked_in = replay->passes;
        partition->reserved++;
        walk->any_blocked = true;
        return true;
    }
    task->due_in = hold->from <= replay->now ? replay->passes : 0;
    holds_remove(&replay->plan.holds, hold);
    task->lifted_in = replay->passes;
    walk_forget_failures(walk); /* what the tracks learnt held beside that reservation only */
    return false;
}

void backfill_close(struct walk *walk)
{
    struct replay *replay = walk->replay;
    struct plan *plan = &replay->plan;
    const hold_list *holds = &plan->holds.by_start;
    if (!walk->terms->keep_reservations) {
        holds_clear(&plan->holds);
        return;
    }
    /* One at "never" promises nothing. Kept, it would bar the jobs ahead of its own for ever. */
    for (size_t i = holds->count; i--;)
        if (holds->items[i]->confirmed_in != replay->passes || holds->items[i]->from >= SOMEDAY)
            holds_remove(&plan->holds, holds->items[i]);
    /* One that begins at the next tick waits for a job that is overdue, whose end brings a pass. */
    fsim_time first = holds->count ? holds->items[0]->from : SOMEDAY;
    if (first < SOMEDAY && first != plan->wake_at && first > replay->now + 1)
        replay_schedule(replay, plan->wake_at = first, EVENT_PASS, NULL);
}
