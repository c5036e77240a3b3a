#include "engine/preempt/preempt.h"

#include "engine/select/slowdown.h"

#include <string.h>

struct trial {
    struct task *claimant;
    option_mask options;
    bool fits;
};

void preempt_init(struct preemption *preemption, struct plan *plan, struct modules *modules)
{
    *preemption = (struct preemption){plan->arena, plan->open, plan->clock, modules, plan->selector, plan};
    preemptible_init(preemption);
}

static bool claimant_fits(struct preemption *preemption)
{
    const struct trial *trial = preemption->trial;
    return select_fits_any(preemption->selector, preemption->open, trial->claimant, trial->claimant->shape,
                           trial->options);
}

bool claims_take(struct preemption *preemption, struct task *victim, fsim_time delay)
{
    struct trial *trial = preemption->trial;
    if (trial->fits || !claims_may_take(victim) || modules_protect(preemption->modules, victim, trial->claimant))
        return trial->fits;
    victim->claimant = trial->claimant;
    victim->leaves_at = preemption->clock->now + delay;
    victim->out_for = 0;
    PUSH(preemption->arena, trial->claimant->victims, victim);
    modules_notify(preemption->modules, FSIM_CHOSEN, victim);
    return trial->fits = dry_run_add(preemption, victim) && claimant_fits(preemption);
}

void claims_keep_out(struct preemption *preemption, struct task *victim, fsim_time length)
{
    if (victim->claimant == preemption->trial->claimant)
        victim->out_for = length;
}

/* A claim outranks reservations, but not what the calendar holds before `until`. */
static void begin_trial(struct preemption *preemption, const struct task *task, fsim_time until)
{
    view_begin_trial(preemption->open);
    calendar_bar(preemption->plan, &task->job, (fsim_span){preemption->clock->now, until});
}

static void undo_trial(struct preemption *preemption)
{
    select_lift_bars(&preemption->selector->placing);
    view_undo_trial(preemption->open);
}

static void strike_off(struct preemption *preemption, struct task *claimant, size_t index)
{
    struct task **victims = claimant->victims.items;
    struct task *victim = victims[index];
    memmove(victims + index, victims + index + 1,
            (--claimant->victims.count - index) * sizeof(struct task *));
    victim->claimant = NULL;
    modules_notify(preemption->modules, FSIM_LET_OFF, victim);
}

/* Last taken first. The very last was needed, or the job would have fitted before. */
static void spare_the_unnecessary(struct preemption *preemption, struct task *claimant)
{
    for (size_t i = claimant->victims.count - 1; i--;) {
        const struct task *victim = claimant->victims.items[i];
        if (!dry_run_restore(preemption, victim, 1) || claimant_fits(preemption))
            strike_off(preemption, claimant, i);
        else
            dry_run_restore(preemption, victim, -1);
    }
    for (size_t i = 0; i < claimant->victims.count; i++)
        dry_run_show(preemption, claimant->victims.items[i]);
}

static fsim_time last_departure(const struct preemption *preemption, const struct task *claimant)
{
    fsim_time last = preemption->clock->now;
    for (size_t i = 0; i < claimant->victims.count; i++)
        last = time_max(last, claimant->victims.items[i]->leaves_at);
    return last;
}

static fsim_time planned_end(struct preemption *preemption, const struct task *task, fsim_time start)
{
    const struct placement *placement = &preemption->placement;
    double slowdown = pace_planned(preemption->selector, task, placement->option) * placement->spread;
    return fsim_after(start, plan_length(task, task->estimate, slowdown));
}

fsim_time preempt_planned_end(struct preemption *preemption, const struct task *claimant)
{
    return planned_end(preemption, claimant, last_departure(preemption, claimant));
}

/* A job that waits for victims, or is slowed by its placement, may last into a further booking.
 * This then moves `until`, for another trial. */
static bool overreaches(struct preemption *preemption, const struct task *task, fsim_time start,
                        fsim_time *until)
{
    fsim_time end = planned_end(preemption, task, start);
    if (calendar_last_closing(preemption->plan, end) < *until)
        return false;
    *until = end;
    return true;
}

static void give_notice(struct preemption *preemption, struct task *victim)
{
    view_close_shared(preemption->open, &victim->pieces, 1);
    preemptible_touch(preemption, victim);
    victim->unclaimed_end = victim->in_plan.length;
    plan_move_end(preemption->plan, victim, time_min(victim->in_plan.length, victim->leaves_at), true);
    clock_schedule(preemption->clock, victim->leaves_at, EVENT_RECLAIM, victim);
}

static bool find_victims(struct preemption *preemption, struct task *task, option_mask options, bool owed,
                         fsim_time until)
{
    struct trial trial = {task, options};
    fsim_ask ask = option_ask(&task->shape->options.items[lowest_bit(options)]);
    preemption->trial = &trial;
    begin_trial(preemption, task, until);
    dry_run_begin(preemption, task, options);
    for (size_t i = 0; i < preemption->modules->victims.count && !trial.fits; i++) {
        const struct module *module = preemption->modules->victims.each[i];
        module->hooks->victims(module->self, &task->job, &ask, owed);
    }
    if (trial.fits)
        spare_the_unnecessary(preemption, task);
    bool placed = trial.fits && select_best(preemption->selector, preemption->open, task, options, &preemption->placement);
    undo_trial(preemption);
    preemption->trial = NULL;
    return placed;
}

const struct placement *preempt_make_room(struct preemption *preemption, struct task *task, option_mask options, bool owed,
                fsim_time *until)
{
    for (;;) {
        bool placed = find_victims(preemption, task, options, owed, *until);
        if (placed && !overreaches(preemption, task, last_departure(preemption, task), until)) {
            
            for (size_t i = 0; i < task->victims.count; i++)
                give_notice(preemption, task->victims.items[i]);
            return &preemption->placement;
        }
        while (task->victims.count)
            strike_off(preemption, task, task->victims.count - 1);
        if (!placed)
            return NULL;
    }
}

void claims_forget_victim(struct preemption *preemption, struct task *victim)
{
    struct task *claimant = victim->claimant;
    size_t index = claimant->victims.count - 1;
    while (claimant->victims.items[index] != victim)
        index--;
    view_close_shared(preemption->open, &victim->pieces, -1);
    plan_move_end(preemption->plan, victim, victim->unclaimed_end, false);
    preemptible_touch(preemption, victim);
    strike_off(preemption, claimant, index);
}

const struct placement *preempt_room_without_victims(struct preemption *preemption, struct task *task)
{
    struct shape *shape = task->shape;
    if (preemption->selector->real->sets.items[task->option->set->number].free < task->option->gpus)
        return NULL;
    fsim_time until = fsim_after(preemption->clock->now, task->in_lane.length);
    bool fits;
    do {
        begin_trial(preemption, task, until);
        view_give(preemption->open, task->pieces.items, task->pieces.count);
        fits = select_best(preemption->selector, preemption->open, task, shape_option_bit(shape, task->option), &preemption->placement);
        undo_trial(preemption);
    } while (fits && overreaches(preemption, task, preemption->clock->now, &until));
    return fits ? &preemption->placement : NULL;
}

