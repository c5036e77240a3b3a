#include "study/results/policy.h"

#include "study/policy/action.h"
#include "study/policy/deployment.h"
#include "study/results/module_figures.h"
#include "study/results/no_longer_held.h"
#include "study/results/paired_stats.h"
#include "study/results/payers.h"

#include <string.h>

struct describing {
    struct arena *arena;
    const struct comparison *comparison;
    size_t stack;
    const struct totals *totals;
    const struct findings *findings;
};

static cJSON *object_at(cJSON *parent, const char *key)
{
    cJSON *found = json_get(parent, key);
    return found ? found : json_add_object(parent, key);
}

static void add_ledger(cJSON *parent, const double *rows, int count)
{
    cJSON *ledger = json_add_object(parent, "ledger");
    for (int row = 0; row < count; row++)
        json_add_number(ledger, LEDGER_NAMES[row], rows[row]);
}

static void add_jobs_and_waits(cJSON *parent, const struct group *group)
{
    cJSON *wait = json_add_object(parent, "wait");
    for (enum headline figure = HEADLINE_WAIT_MEAN; figure <= HEADLINE_UNSERVED; figure++) {
        const char *path = FIGURES[figure].path;
        const char *dot = strchr(path, '.');
        json_add_number(dot ? wait : parent, dot ? dot + 1 : path, figure_of_group(group, figure));
    }
    cJSON *reasons = json_add_object(parent, "wait_reasons");
    for (int reason = 0; reason < REASON_COUNT; reason++)
        json_add_number(reasons, REASON_NAMES[reason], group->waited[reason] / (double)FSIM_SECOND);
    cJSON *jobs = json_add_object(parent, "jobs");
    for (int i = 0; i < COUNTS; i++)
        json_add_number(jobs, COUNT_NAMES[i], (double)group->counts[i]);
}

static void add_kept_free(cJSON *policy, const double *rows, fsim_span window)
{
    cJSON *kept_free = json_add_object(policy, "kept_free_gpus");
    for (enum reason reason = 0; reason < REASON_COUNT; reason++)
        json_add_number(kept_free, REASON_NAMES[reason],
                        ledger_kept_free(rows, reason, time_in_hours(window.to - window.from)));
}

static void add_groups(const struct describing *subject, enum dimension by, cJSON *policy)
{
    const struct totals *totals = subject->totals;
    cJSON *groups = json_add_object(policy, DIMENSION_NAMES[by]);
    for (size_t i = 0; i < totals->groups[by].count; i++) {
        const struct named_group *named = &totals->groups[by].items[i];
        if (!named->name)
            continue;
        cJSON *group = json_add_object(groups, named->name);
        json_add_number(group, "gpu_hours", ledger_allocated(named->group.ledger));
        add_ledger(group, named->group.ledger, ALLOCATED_ROWS);
        add_jobs_and_waits(group, &named->group);
        versus_describe_group(subject->arena, subject->comparison, subject->stack, by, i, group);
    }
}

/* The team whose mean wait rose the most; the baseline's is the one that waits longest. */
static void add_worst_team(const cJSON *policy, cJSON *costs)
{
    const char *path =
        json_get(policy, "versus_baseline") ? "versus_baseline.wait.mean.difference" : "wait.mean";
    const cJSON *teams = json_get(policy, "by_team");
    const cJSON *worst = NULL;
    const cJSON *team;
    cJSON_ArrayForEach (team, teams)
        if (figure_number(team, path) > (worst ? figure_number(worst, path) : -(double)INFINITY))
            worst = team;
    if (!worst || cJSON_GetArraySize(teams) < 2) {
        json_add_text(costs, "worst_team", NULL);
        return;
    }
    cJSON *object = json_add_object(costs, "worst_team");
    json_add_text(object, "name", worst->string);
    json_add_number(object, "mean_wait", figure_number(worst, "wait.mean"));
    json_add_number(object, "difference",
                    figure_number(worst, "versus_baseline.wait.mean.difference"));
}

static void add_costs(const struct describing *subject, cJSON *policy)
{
    const struct group *all = &subject->totals->all;
    cJSON *costs = json_add_object(policy, "costs");
    json_add_number(costs, "evictions", (double)all->counts[COUNT_EVICTIONS]);
    json_add_number(costs, "lost_gpu_hours", all->ledger[LEDGER_LOST]);
    json_add_number(costs, "interruptions", (double)all->counts[COUNT_INTERRUPTIONS]);
    json_add_number(costs, "interruption_wait", all->waited_again / (double)FSIM_SECOND);
    json_add_number(costs, "slowed_jobs", (double)all->counts[COUNT_SLOWED]);
    json_add_number(costs, "slipped_starts", (double)all->counts[COUNT_SLIPPED]);
    json_add_number(costs, "longest_wait", figure_of_group(all, HEADLINE_WAIT_MAX));
    add_worst_team(policy, costs);
    cJSON *unserved = json_add_object(policy, "unserved");
    for (size_t i = 0; i < subject->totals->unserved.count; i++) {
        const struct unserved *entry = &subject->totals->unserved.items[i];
        cJSON *cause = json_add_object(unserved, entry->cause);
        json_add_number(cause, "jobs", (double)entry->jobs);
        json_add_number(cause, "gpu_hours", entry->gpu_hours);
    }
}

static void add_left_waiting(const struct left_waiting *left, cJSON *policy)
{
    cJSON *object = json_add_object(policy, "left_waiting");
    json_add_number(object, "jobs", (double)left->jobs);
    json_add_number(object, "started", (double)left->started);
    json_add_number(object, "mean_wait",
                    left->jobs ? left->waited / (double)left->jobs / (double)FSIM_SECOND
                               : (double)NAN);
    json_add_number(object, "gpu_hours", left->gpu_hours);
}

static void add_findings(const struct describing *subject, cJSON *policy)
{
    const struct findings *findings = subject->findings;
    cJSON *modules = json_add_object(policy, "modules");
    for (size_t i = 0; i < findings->figures.count; i++) {
        const struct finding *figure = &findings->figures.items[i];
        cJSON *parent = object_at(modules, figure->module);
        if (figure->team != FSIM_EVERY_TEAM)
            parent = object_at(object_at(parent, "by_team"),
                               subject->comparison->workload->teams.items[figure->team]->name);
        cJSON_DeleteItemFromObjectCaseSensitive(parent, figure->name);
        json_add_number(parent, figure->name, figure->value);
    }
    module_figures_write(subject->arena, findings, policy);
    cJSON *powerless = json_add_object(policy, "cannot_act");
    for (size_t i = 0; i < findings->powerless.count; i++)
        if (!json_get(powerless, findings->powerless.items[i].subject))
            json_add_text(powerless, findings->powerless.items[i].subject,
                          findings->powerless.items[i].text);
}

static void add_traits(const struct describing *subject, cJSON *policy)
{
    const struct stack *stack = &subject->comparison->policy_set->stacks.items[subject->stack];
    unsigned flags = 0;
    for (size_t i = 0; i < stack->modules.count; i++)
        flags |= stack->modules.items[i].module->flags;
    json_add_bool(policy, "oracle", findings_traits(subject->findings, NULL) & FSIM_IS_ORACLE);
    json_add_bool(policy, "weighs_stranded", flags & FSIM_USES_STRANDED);
}

/* Of a module that ends idle sessions, and says for what share of them the idle spans are known.
 * Where few are, it might free anything up to all idle interactive time. */
static void add_freed_range(const struct describing *subject, cJSON *module)
{
    double known = json_number(module, "idle_known_share");
    if (isnan(known) || !subject->stack || json_get(module, "freed_gpu_hours"))
        return;
    const double *baseline = comparison_replay(subject->comparison, 0, 0)->totals->ledger;
    double idle = baseline[LEDGER_IDLE_INTERACTIVE];
    double freed = idle - subject->totals->ledger[LEDGER_IDLE_INTERACTIVE];
    cJSON *gain = json_add_object(module, "freed_gpu_hours");
    json_add_number(gain, "low", freed);
    json_add_number(gain, "high", known < 0.5 ? idle : freed);
}

/* The most in any replay. Where no job asks for a GPU, jobs stand in for the work. */
static double unserved_share(const struct comparison *comparison, size_t stack)
{
    double most = 0;
    for (int64_t replica = 0; replica <= comparison->study->replicas; replica++) {
        const struct group *all = &comparison_replay(comparison, stack, replica)->totals->all;
        double jobs = (double)(all->counts[COUNT_NEVER_STARTED] + all->counts[COUNT_KILLED]);
        most =
            fmax(most, comparison->gpu_hours > 0 ? all->unserved_gpu_hours / comparison->gpu_hours
                                                 : jobs / (double)all->counts[COUNT_TOTAL]);
    }
    return fmin(most, 1);
}

static void add_action(const struct describing *subject, cJSON *policy)
{
    const struct policy_set *set = subject->comparison->policy_set;
    struct action action = action_between(subject->arena, subject->comparison->study,
                                          set->stacks.items, &set->stacks.items[subject->stack]);
    bool has_own_cluster = set->clusters && set->clusters[subject->stack];
    json_add_text(policy, "action", has_own_cluster ? set->actions[subject->stack] : action.text);
    json_add_text(policy, "in_place_of", action.in_place_of);
}

void results_describe_policy(struct arena *arena, const struct comparison *comparison, size_t stack,
                             cJSON *policy)
{
    const struct replayed *replayed = comparison_replay(comparison, stack, 0);
    const struct totals *totals = replayed->totals;
    struct describing subject = {arena, comparison, stack, totals, &replayed->findings};
    json_add_text(policy, "label", comparison->policy_set->stacks.items[stack].label);
    json_add_text(policy, "stack",
                  stack_spell(arena, &comparison->policy_set->stacks.items[stack]));
    json_add_text(policy, "brief_stack",
                  stack_spell_briefly(arena, &comparison->policy_set->stacks.items[stack]));
    add_action(&subject, policy);
    json_add_number(policy, "gpus", gpus_as_number(totals->installed));
    json_add_number(policy, "installed_gpu_hours", installed_gpu_hours(totals, comparison->window));
    for (enum headline figure = 0; figure < HEADLINE_WAIT_MEAN; figure++)
        json_add_number(policy, FIGURES[figure].path,
                        figure_of_totals(totals, comparison->window, figure));
    add_ledger(policy, totals->ledger, LEDGER_ROWS);
    add_jobs_and_waits(policy, &totals->all);
    add_kept_free(policy, totals->ledger, comparison->window);
    cJSON *modelled = json_add_object(policy, "modelled_speed");
    for (int way = 0; way < MODELLED_WAYS; way++)
        json_add_number(modelled, MODELLED_NAMES[way], totals->modelled[way]);
    json_add_number(policy, "unserved_share", unserved_share(comparison, stack));
    add_left_waiting(&totals->left_waiting, policy);
    versus_describe(arena, comparison, stack, policy);
    for (enum dimension by = 0; by < DIMENSIONS; by++)
        add_groups(&subject, by, policy);
    add_costs(&subject, policy);
    if (stack) {
        struct payers payers = payers_find(arena, comparison, stack, 0);
        payers_write(&payers, policy);
        no_longer_held_describe(arena, comparison, stack, policy);
    }
    add_traits(&subject, policy);
    add_findings(&subject, policy);
    cJSON *module;
    cJSON_ArrayForEach (module, json_get(policy, "modules"))
        add_freed_range(&subject, module);
    deployment_describe(arena, comparison_cluster(comparison, stack),
                        &comparison->policy_set->stacks.items[stack], subject.findings,
                        json_add_object(policy, "deployment"));
}
