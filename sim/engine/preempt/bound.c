#include "engine/preempt/running_list.h"
#include "engine/preempt/preempt.h"

/* A second module that takes or protects would move the first one's reach. */
void preemptible_init(struct preemption *preemption)
{
    const struct modules *modules = preemption->modules;
    if (modules->victims.count != 1)
        return;
    const struct module *module = modules->victims.each[0];
    if (!module->hooks->most_taken || modules->protects.count > (module->hooks->protects != NULL))
        return;
    preemption->preemptible = (struct preemptible){
        module, resources_add_view(preemption->plan->resources),
        NEW_ARRAY(preemption->arena, struct team_preemptible, modules->census.teams)};
}

void preemptible_touch(struct preemption *preemption, const struct task *task)
{
    struct preemptible *preemptible = &preemption->preemptible;
    if (!preemptible->module || preemptible->teams[task->job.team].stale)
        return;
    preemptible->teams[task->job.team].stale = true;
    PUSH(preemption->arena, preemptible->stale, task->job.team);
}

static void set_firm(struct preemptible *preemptible, struct task *task, bool firm)
{
    if (task->firm == firm)
        return;
    task->firm = firm;
    preemptible->teams[task->job.team].loose += firm ? (size_t)-1 : 1;
    view_use(preemptible->firm, task->pieces.items, task->pieces.count, firm ? 1 : -1);
}

void preemptible_add(struct preemption *preemption, struct task *task)
{
    struct team_preemptible *team = &preemption->preemptible.teams[task->job.team];
    starts_link(&team->latest_started, task, AMONG_TEAM, true);
    team->loose++;
    preemptible_touch(preemption, task);
}

void preemptible_remove(struct preemption *preemption, struct task *task)
{
    struct team_preemptible *team = &preemption->preemptible.teams[task->job.team];
    set_firm(&preemption->preemptible, task, false);
    starts_unlink(&team->latest_started, task, AMONG_TEAM);
    team->loose--;
    preemptible_touch(preemption, task);
}

void preemptible_hold(struct preemption *preemption, const struct task *task, int step)
{
    if (preemption->preemptible.module)
        view_use(preemption->preemptible.firm, task->pieces.items, task->pieces.count, step);
}

static void review_team(struct preemptible *preemptible, int number)
{
    struct team_preemptible *team = &preemptible->teams[number];
    fsim_gpus left = preemptible->module->hooks->most_taken(preemptible->module->self, number);
    size_t exposed = 0;
    for (struct task *task = team->latest_started; task && (left > 0 || exposed < team->loose);
         task = task->by_start[AMONG_TEAM].earlier) {
        bool is_exposed = left > 0 && claims_may_take(task);
        set_firm(preemptible, task, !is_exposed);
        exposed += is_exposed;
        left -= is_exposed ? task->job.held_gpus : 0;
    }
    team->stale = false;
}

#ifdef CHECK_CACHES
/* A team's bound may have fallen since its review, but no job within it may count as firm. */
static void check_team(const struct preemptible *preemptible, int number)
{
    fsim_gpus left = preemptible->module->hooks->most_taken(preemptible->module->self, number);
    for (const struct task *task = preemptible->teams[number].latest_started; task && left > 0;
         task = task->by_start[AMONG_TEAM].earlier) {
        ENSURE(!claims_may_take(task) || !task->firm);
        left -= claims_may_take(task) ? task->job.held_gpus : 0;
    }
}
#endif

bool preemptible_may_suffice(struct preemption *preemption, const struct shape *shape, option_mask options)
{
    struct preemptible *preemptible = &preemption->preemptible;
    if (!preemptible->module)
        return true;
    while (preemptible->stale.count)
        review_team(preemptible, preemptible->stale.items[--preemptible->stale.count]);
#ifdef CHECK_CACHES
    for (int team = 0; team < preemption->modules->census.teams; team++)
        check_team(preemptible, team);
#endif
    for (; options; options &= options - 1) {
        /* A share or a slice may fit beside a job and not without it, so more room is no bound. */
        const struct option *option = &shape->options.items[lowest_bit(options)];
        if (option->large.part || select_has_room(&preemption->selector->placing, preemptible->firm, option))
            return true;
    }
    return false;
}
