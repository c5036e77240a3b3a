#include "engine/preempt/preempt.h"

#include "engine/job/lifecycle.h"
#include "engine/job/slowdown.h"
#include "engine/job/start.h"
#include "engine/state.h"

#include <string.h>

struct trial {
    struct task *claimant;
    option_mask options;
    bool fits;
};

void claims_close_devices(struct view *view, const struct task *victim, int step)
{
    for (size_t i = 0; i < victim->pieces.count; i++) {
        const struct piece *piece = &victim->pieces.items[i];
        if (piece->part)
            view_close_device(view, piece->node, piece->device, step);
    }
}

static bool claimant_fits(struct replay *replay)
{
    const struct trial *trial = replay->trial;
    return select_fits_any(replay, replay->open, trial->claimant, trial->claimant->lane->shape,
                           trial->options);
}

bool claims_take(struct replay *replay, struct task *victim, fsim_time delay)
{
    struct trial *trial = replay->trial;
    if (trial->fits || !claims_may_take(victim) || modules_protect(replay, victim, trial->claimant))
        return trial->fits;
    victim->claimant = trial->claimant;
    victim->leaves_at = replay->now + delay;
    victim->out_for = 0;
    PUSH(replay->arena, trial->claimant->victims, victim);
    modules_notify(replay, FSIM_CHOSEN, victim);
    return trial->fits = dry_run_add(replay, victim) && claimant_fits(replay);
}

void claims_keep_out(struct replay *replay, struct task *victim, fsim_time length)
{
    if (victim->claimant == replay->trial->claimant)
        victim->out_for = length;
}

/* A claim outranks reservations, but not what the calendar holds before `until`. */
static void begin_trial(struct replay *replay, const struct task *task, fsim_time until)
{
    view_begin_trial(replay->open);
    calendar_bar(replay, &task->job, (fsim_span){replay->now, until});
}

static void undo_trial(struct replay *replay)
{
    select_lift_bars(&replay->placing);
    view_undo_trial(replay->open);
}

static void strike_off(struct replay *replay, struct task *claimant, size_t index)
{
    struct task **victims = claimant->victims.items;
    struct task *victim = victims[index];
    memmove(victims + index, victims + index + 1,
            (--claimant->victims.count - index) * sizeof(struct task *));
    victim->claimant = NULL;
    modules_notify(replay, FSIM_LET_OFF, victim);
}

/* Last taken first. The very last was needed, or the job would have fitted before. */
static void spare_the_unnecessary(struct replay *replay, struct task *claimant)
{
    for (size_t i = claimant->victims.count - 1; i--;) {
        const struct task *victim = claimant->victims.items[i];
        if (!dry_run_restore(replay, victim, 1) || claimant_fits(replay))
            strike_off(replay, claimant, i);
        else
            dry_run_restore(replay, victim, -1);
    }
    for (size_t i = 0; i < claimant->victims.count; i++)
        dry_run_show(replay, claimant->victims.items[i]);
}

static fsim_time last_departure(const struct replay *replay, const struct task *claimant)
{
    fsim_time last = replay->now;
    for (size_t i = 0; i < claimant->victims.count; i++)
        last = time_max(last, claimant->victims.items[i]->leaves_at);
    return last;
}

static fsim_time end_as_chosen(struct replay *replay, const struct task *task, fsim_time start)
{
    double slowdown = pace_planned(replay, task, replay->chosen.option) * replay->chosen.spread;
    return fsim_after(start, plan_length(task, task->estimate, slowdown));
}

/* A job that waits for victims, or is slowed by its placement, may last into a further booking.
 * This then moves `until`, for another trial. */
static bool overreaches(struct replay *replay, const struct task *task, fsim_time start,
                        fsim_time *until)
{
    fsim_time end = end_as_chosen(replay, task, start);
    if (calendar_last_closing(replay, end) < *until)
        return false;
    *until = end;
    return true;
}

static void commit(struct replay *replay, struct task *task)
{
    fsim_time end = end_as_chosen(replay, task, last_departure(replay, task));
    for (size_t i = 0; i < task->victims.count; i++) {
        struct task *victim = task->victims.items[i];
        claims_close_devices(replay->open, victim, 1);
        preemptible_touch(replay, victim);
        victim->unclaimed_end = victim->in_plan.length;
        plan_move_end(replay, victim, time_min(victim->in_plan.length, victim->leaves_at), true);
        replay_schedule(replay, victim->leaves_at, EVENT_RECLAIM, victim);
    }
    queue_leave(replay, task);
    queue_join(replay, task, queue_claim_lane(replay, task->lane->shape));
    task->state = TASK_CLAIMING;
    running_grant(replay, task, &replay->chosen);
    view_take(replay->open, task->pieces.items, task->pieces.count);
    preemptible_hold(replay, task, 1);
    plan_add_end(replay, task, end);
    PUSH(replay->arena, replay->claims, task);
}

static bool find_victims(struct replay *replay, struct task *task, option_mask options, bool owed,
                         fsim_time until)
{
    struct trial trial = {task, options};
    const struct option *first = &task->lane->shape->options.items[lowest_bit(options)];
    fsim_ask ask = {first->gpus, first->model};
    replay->trial = &trial;
    begin_trial(replay, task, until);
    dry_run_begin(replay, task, options);
    for (size_t i = 0; i < replay->modules.victims.count && !trial.fits; i++) {
        const struct module *module = replay->modules.victims.each[i];
        module->hooks->victims(module->self, &task->job, &ask, owed);
    }
    if (trial.fits)
        spare_the_unnecessary(replay, task);
    bool placed = trial.fits && select_best(replay, replay->open, task, options);
    undo_trial(replay);
    replay->trial = NULL;
    return placed;
}

bool claims_try(struct replay *replay, struct task *task, option_mask options, bool owed,
                fsim_time *until)
{
    for (;;) {
        bool placed = find_victims(replay, task, options, owed, *until);
        if (placed && !overreaches(replay, task, last_departure(replay, task), until)) {
            commit(replay, task);
            return true;
        }
        while (task->victims.count)
            strike_off(replay, task, task->victims.count - 1);
        if (!placed)
            return false;
    }
}

void claims_forget_victim(struct replay *replay, struct task *victim)
{
    struct task *claimant = victim->claimant;
    size_t index = claimant->victims.count - 1;
    while (claimant->victims.items[index] != victim)
        index--;
    claims_close_devices(replay->open, victim, -1);
    plan_move_end(replay, victim, victim->unclaimed_end, false);
    preemptible_touch(replay, victim);
    strike_off(replay, claimant, index);
}

static bool fits_without_victims(struct replay *replay, struct task *task)
{
    struct shape *shape = task->lane->shape;
    if (replay->real->sets.items[task->option->set->number].free < task->option->gpus)
        return false;
    fsim_time until = fsim_after(replay->now, task->in_lane.length);
    bool fits;
    do {
        begin_trial(replay, task, until);
        view_give(replay->open, task->pieces.items, task->pieces.count);
        fits = select_best(replay, replay->open, task, shape_option_bit(shape, task->option));
        undo_trial(replay);
    } while (fits && overreaches(replay, task, replay->now, &until));
    return fits;
}

static void give_up(struct replay *replay, struct task *task)
{
    holds_clear(&replay->plan.holds);
    while (task->victims.count)
        claims_forget_victim(replay, task->victims.items[task->victims.count - 1]);
    plan_remove_end(replay, task);
    preemptible_hold(replay, task, -1);
    view_give(replay->open, task->pieces.items, task->pieces.count);
}

void claims_cancel(struct replay *replay, struct task *task)
{
    size_t kept = 0;
    for (size_t i = 0; i < replay->claims.count; i++)
        if (replay->claims.items[i] != task)
            replay->claims.items[kept++] = replay->claims.items[i];
    replay->claims.count = kept;
    give_up(replay, task);
    modules_notify(replay, FSIM_RETURNED, task);
    lifecycle_reshape(replay, task);
}

static bool settle(struct replay *replay, struct task *task)
{
    bool elsewhere = task->victims.count;
    if (elsewhere && !fits_without_victims(replay, task))
        return false;
    give_up(replay, task);
    if (elsewhere)
        running_adopt(replay, task, &replay->chosen);
    queue_leave(replay, task);
    running_occupy(replay, task);
    return true;
}

void claims_settle(struct replay *replay)
{
    size_t kept = 0;
    for (size_t i = 0; i < replay->claims.count; i++)
        if (!settle(replay, replay->claims.items[i]))
            replay->claims.items[kept++] = replay->claims.items[i];
    replay->claims.count = kept;
}
