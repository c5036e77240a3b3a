#include "engine/preempt/preempt.h"
#include "engine/preempt/running_list.h"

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

void preemptible_touch(struct preemption *preemption, const struct job_record *job)
{
    struct preemptible *preemptible = &preemption->preemptible;
    if (!preemptible->module || preemptible->teams[job->info.team].stale)
        return;
    preemptible->teams[job->info.team].stale = true;
    PUSH(preemption->arena, preemptible->stale, job->info.team);
}

static void set_firm(struct preemptible *preemptible, struct job_record *job, bool firm)
{
    if (job->firm == firm)
        return;
    job->firm = firm;
    preemptible->teams[job->info.team].loose += firm ? (size_t)-1 : 1;
    view_use(preemptible->firm, job->pieces.items, job->pieces.count, firm ? 1 : -1);
}

void preemptible_add(struct preemption *preemption, struct job_record *job)
{
    struct team_preemptible *team = &preemption->preemptible.teams[job->info.team];
    running_link(&team->latest_started, job, AMONG_TEAM, true);
    team->loose++;
    preemptible_touch(preemption, job);
}

void preemptible_remove(struct preemption *preemption, struct job_record *job)
{
    struct team_preemptible *team = &preemption->preemptible.teams[job->info.team];
    set_firm(&preemption->preemptible, job, false);
    running_unlink(&team->latest_started, job, AMONG_TEAM);
    team->loose--;
    preemptible_touch(preemption, job);
}

void preemptible_hold(struct preemption *preemption, const struct job_record *job, int step)
{
    if (preemption->preemptible.module)
        view_use(preemption->preemptible.firm, job->pieces.items, job->pieces.count, step);
}

static void review_team(struct preemptible *preemptible, int number)
{
    struct team_preemptible *team = &preemptible->teams[number];
    fsim_gpus left = preemptible->module->hooks->most_taken(preemptible->module->self, number);
    size_t exposed = 0;
    for (struct job_record *job = team->latest_started; job && (left > 0 || exposed < team->loose);
         job = job->by_start[AMONG_TEAM].earlier) {
        bool is_exposed = left > 0 && preempt_may_take(job);
        set_firm(preemptible, job, !is_exposed);
        exposed += is_exposed;
        left -= is_exposed ? job->info.held_gpus : 0;
    }
    team->stale = false;
}

#ifdef CHECK_CACHES
/* A team's bound may have fallen since its review, but no job within it may count as firm. */
static void check_team(const struct preemptible *preemptible, int number)
{
    fsim_gpus left = preemptible->module->hooks->most_taken(preemptible->module->self, number);
    for (const struct job_record *job = preemptible->teams[number].latest_started; job && left > 0;
         job = job->by_start[AMONG_TEAM].earlier) {
        ENSURE(!preempt_may_take(job) || !job->firm);
        left -= preempt_may_take(job) ? job->info.held_gpus : 0;
    }
}
#endif

bool preemptible_may_suffice(struct preemption *preemption, const struct shape *shape,
                             option_mask options)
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
        if (option->large.part ||
            select_has_room(&preemption->selector->question, preemptible->firm, option))
            return true;
    }
    return false;
}
