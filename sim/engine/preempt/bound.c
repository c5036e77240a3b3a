#include "engine/preempt/preempt.h"
#include "engine/state.h"
#include "engine/job/running_list.h"

/* A second module that takes or protects would move the first one's reach. */
void exposure_init(struct replay *replay)
{
    const struct modules *modules = &replay->modules;
    if (modules->victims.count != 1)
        return;
    const struct module *module = modules->victims.each[0];
    if (!module->hooks->most_taken || modules->protects.count > (module->hooks->protects != NULL))
        return;
    replay->exposure =
        (struct exposure){module, placing_add_view(replay),
                          NEW_ARRAY(replay->arena, struct team_exposure, modules->census.teams)};
}

void exposure_touch(struct replay *replay, const struct task *task)
{
    struct exposure *exposure = &replay->exposure;
    if (!exposure->module || exposure->teams[task->job.team].stale)
        return;
    exposure->teams[task->job.team].stale = true;
    PUSH(replay->arena, exposure->stale, task->job.team);
}

static void set_firm(struct exposure *exposure, struct task *task, bool firm)
{
    if (task->firm == firm)
        return;
    task->firm = firm;
    exposure->teams[task->job.team].loose += firm ? (size_t)-1 : 1;
    view_use(exposure->firm, task->pieces.items, task->pieces.count, firm ? 1 : -1);
}

void exposure_add(struct replay *replay, struct task *task)
{
    struct team_exposure *team = &replay->exposure.teams[task->job.team];
    starts_link(&team->latest_started, task, AMONG_TEAM, true);
    team->loose++;
    exposure_touch(replay, task);
}

void exposure_remove(struct replay *replay, struct task *task)
{
    struct team_exposure *team = &replay->exposure.teams[task->job.team];
    set_firm(&replay->exposure, task, false);
    starts_unlink(&team->latest_started, task, AMONG_TEAM);
    team->loose--;
    exposure_touch(replay, task);
}

void exposure_hold(struct replay *replay, const struct task *task, int step)
{
    if (replay->exposure.module)
        view_use(replay->exposure.firm, task->pieces.items, task->pieces.count, step);
}

static void review_team(struct exposure *exposure, int number)
{
    struct team_exposure *team = &exposure->teams[number];
    fsim_gpus left = exposure->module->hooks->most_taken(exposure->module->self, number);
    size_t exposed = 0;
    for (struct task *task = team->latest_started; task && (left > 0 || exposed < team->loose);
         task = task->by_start[AMONG_TEAM].earlier) {
        bool is_exposed = left > 0 && claims_may_take(task);
        set_firm(exposure, task, !is_exposed);
        exposed += is_exposed;
        left -= is_exposed ? task->job.held_gpus : 0;
    }
    team->stale = false;
}

bool exposure_may_suffice(struct replay *replay, const struct shape *shape, option_mask options)
{
    struct exposure *exposure = &replay->exposure;
    if (!exposure->module)
        return true;
    while (exposure->stale.count)
        review_team(exposure, exposure->stale.items[--exposure->stale.count]);
    for (; options; options &= options - 1) {
        /* A share or a slice may fit beside a job and not without it, so more room is no bound. */
        const struct option *option = &shape->options.items[lowest_bit(options)];
        if (option->large.part || placing_has_room(&replay->placing, exposure->firm, option))
            return true;
    }
    return false;
}
