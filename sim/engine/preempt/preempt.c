#include "engine/preempt/preempt.h"

#include "engine/select/slowdown.h"

#include <string.h>

struct dry_run {
    struct job_record *claimant;
    option_mask options;
    bool fits;
};

void preempt_init(struct preemption *preemption, struct plan *plan, struct modules *modules)
{
    *preemption =
        (struct preemption){plan->arena, plan->open, plan->clock, modules, plan->selector, plan};
    preemptible_init(preemption);
}

static bool claimant_fits(struct preemption *preemption)
{
    const struct dry_run *dry_run = preemption->dry_run;
    return select_fits_any(preemption->selector, preemption->open, dry_run->claimant,
                           dry_run->claimant->shape, dry_run->options);
}

bool preempt_take(struct preemption *preemption, struct job_record *victim, fsim_time delay)
{
    struct dry_run *dry_run = preemption->dry_run;
    if (dry_run->fits || !preempt_may_take(victim) ||
        modules_protect(preemption->modules, victim, dry_run->claimant))
        return dry_run->fits;
    victim->claimant = dry_run->claimant;
    victim->leaves_at = preemption->clock->now + delay;
    victim->out_for = 0;
    PUSH(preemption->arena, dry_run->claimant->victims, victim);
    modules_notify(preemption->modules, FSIM_CHOSEN, victim);
    return dry_run->fits = freed_add(preemption, victim) && claimant_fits(preemption);
}

void preempt_keep_out(struct preemption *preemption, struct job_record *victim, fsim_time length)
{
    if (victim->claimant == preemption->dry_run->claimant)
        victim->out_for = length;
}

/* A claim outranks backfill's reservations, but not advance ones that begin before `until`. */
static void begin_dry_run(struct preemption *preemption, const struct job_record *job,
                          fsim_time until)
{
    view_begin_dry_run(preemption->open);
    advance_bar(preemption->plan, &job->info, (fsim_span){preemption->clock->now, until});
}

static void undo_dry_run(struct preemption *preemption)
{
    select_lift_bars(&preemption->selector->question);
    view_undo_dry_run(preemption->open);
}

static void strike_off(struct preemption *preemption, struct job_record *claimant, size_t index)
{
    struct job_record **victims = claimant->victims.items;
    struct job_record *victim = victims[index];
    memmove(victims + index, victims + index + 1,
            (--claimant->victims.count - index) * sizeof(struct job_record *));
    victim->claimant = NULL;
    modules_notify(preemption->modules, FSIM_LET_OFF, victim);
}

/* Last taken first. The very last was needed, or the job would have fitted before. */
static void spare_the_unnecessary(struct preemption *preemption, struct job_record *claimant)
{
    for (size_t i = claimant->victims.count - 1; i--;) {
        const struct job_record *victim = claimant->victims.items[i];
        if (!freed_restore(preemption, victim, 1) || claimant_fits(preemption))
            strike_off(preemption, claimant, i);
        else
            freed_restore(preemption, victim, -1);
    }
    for (size_t i = 0; i < claimant->victims.count; i++)
        freed_show(preemption, claimant->victims.items[i]);
}

static fsim_time last_departure(const struct preemption *preemption,
                                const struct job_record *claimant)
{
    fsim_time last = preemption->clock->now;
    for (size_t i = 0; i < claimant->victims.count; i++)
        last = time_max(last, claimant->victims.items[i]->leaves_at);
    return last;
}

static fsim_time planned_end(struct preemption *preemption, const struct job_record *job,
                             fsim_time start)
{
    const struct placement *placement = &preemption->placement;
    double slowdown =
        pace_planned(preemption->selector, job, placement->option) * placement->spread;
    return fsim_after(start, plan_length(job, job->estimate, slowdown));
}

fsim_time preempt_planned_end(struct preemption *preemption, const struct job_record *claimant)
{
    return planned_end(preemption, claimant, last_departure(preemption, claimant));
}

/* A job that waits for victims, or is slowed by its placement, may last into a further advance
 * reservation. This then moves `until`, for another dry run. */
static bool overreaches(struct preemption *preemption, const struct job_record *job,
                        fsim_time start, fsim_time *until)
{
    fsim_time end = planned_end(preemption, job, start);
    if (advance_last_closing(preemption->plan, end) < *until)
        return false;
    *until = end;
    return true;
}

static void give_notice(struct preemption *preemption, struct job_record *victim)
{
    view_close_shared(preemption->open, &victim->pieces, 1);
    preemptible_touch(preemption, victim);
    victim->unclaimed_end = victim->in_plan.length;
    plan_move_end(preemption->plan, victim, time_min(victim->in_plan.length, victim->leaves_at),
                  true);
    clock_schedule(preemption->clock, victim->leaves_at, EVENT_RECLAIM, victim);
}

static bool find_victims(struct preemption *preemption, struct job_record *job, option_mask options,
                         bool owed, fsim_time until)
{
    struct dry_run dry_run = {job, options};
    fsim_ask ask = option_ask(&job->shape->options.items[lowest_bit(options)]);
    preemption->dry_run = &dry_run;
    begin_dry_run(preemption, job, until);
    freed_begin(preemption, job, options);
    for (size_t i = 0; i < preemption->modules->victims.count && !dry_run.fits; i++) {
        const struct module *module = preemption->modules->victims.each[i];
        module->hooks->victims(module->self, &job->info, &ask, owed);
    }
    if (dry_run.fits)
        spare_the_unnecessary(preemption, job);
    bool placed = dry_run.fits && select_best(preemption->selector, preemption->open, job, options,
                                              &preemption->placement);
    undo_dry_run(preemption);
    preemption->dry_run = NULL;
    return placed;
}

const struct placement *preempt_make_room(struct preemption *preemption, struct job_record *job,
                                          option_mask options, bool owed, fsim_time *until)
{
    for (;;) {
        bool placed = find_victims(preemption, job, options, owed, *until);
        if (placed && !overreaches(preemption, job, last_departure(preemption, job), until)) {

            for (size_t i = 0; i < job->victims.count; i++)
                give_notice(preemption, job->victims.items[i]);
            return &preemption->placement;
        }
        while (job->victims.count)
            strike_off(preemption, job, job->victims.count - 1);
        if (!placed)
            return NULL;
    }
}

void preempt_forget_victim(struct preemption *preemption, struct job_record *victim)
{
    struct job_record *claimant = victim->claimant;
    size_t index = claimant->victims.count - 1;
    while (claimant->victims.items[index] != victim)
        index--;
    view_close_shared(preemption->open, &victim->pieces, -1);
    plan_move_end(preemption->plan, victim, victim->unclaimed_end, false);
    preemptible_touch(preemption, victim);
    strike_off(preemption, claimant, index);
}

const struct placement *preempt_room_without_victims(struct preemption *preemption,
                                                     struct job_record *job)
{
    struct shape *shape = job->shape;
    if (preemption->selector->real->sets.items[job->option->set->number].free < job->option->gpus)
        return NULL;
    fsim_time until = fsim_after(preemption->clock->now, job->in_class.length);
    bool fits;
    do {
        begin_dry_run(preemption, job, until);
        view_give(preemption->open, job->pieces.items, job->pieces.count);
        fits = select_best(preemption->selector, preemption->open, job,
                           shape_option_bit(shape, job->option), &preemption->placement);
        undo_dry_run(preemption);
    } while (fits && overreaches(preemption, job, preemption->clock->now, &until));
    return fits ? &preemption->placement : NULL;
}

const struct option *preempt_try(struct preemption *preemption, const struct job_record *job,
                                 option_mask options, const fsim_trial *trial)
{
    struct selector *selector = preemption->selector;
    begin_dry_run(preemption, job, fsim_after(preemption->clock->now, job->in_class.length));
    if (trial->empty)
        select_lift_bars(&selector->question);
    select_bar_all_but(&selector->question, trial->nodes);
    /* The room of another's victim is spoken for. */
    for (size_t i = 0; i < trial->gone_count; i++) {
        const struct job_record *gone = record_of(trial->gone[i]);
        if (!gone->claimant)
            view_give(preemption->open, gone->pieces.items, gone->pieces.count);
    }
    bool fits = select_best(selector, trial->empty ? selector->empty : preemption->open, job,
                            options, &preemption->placement);
    undo_dry_run(preemption);
    return fits ? preemption->placement.option : NULL;
}
