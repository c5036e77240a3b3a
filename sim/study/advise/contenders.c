/* The list of options: today's policy, the user's own stacks, the offers, and what the search adds.
 */
#include "base/error.h"
#include "cluster/quotas.h"
#include "study/advise/advising.h"
#include "study/policy/action.h"
#include "study/policy/levers.h"
#include "study/results/results.h"

#include <string.h>
#include <strings.h>

/* A fitted baseline has rivals where their misfit is no more than this above its own. */
#define NEARLY_AS_GOOD 0.15

bool setup_change(const struct advising *advising, struct setup *setup, const char *change)
{
    const char *text = arena_format(advising->arena, "_+%s", change);
    for (size_t i = 0; i < advising->baselines; i++) {
        struct stack before = setup->stacks[i];
        before.label = "_";
        struct stack_scope scope = {advising->study->registry, &(settings){0},
                                    &(stack_list){&before, 1}};
        if (!stack_parse(advising->arena, &scope, text, &setup->stacks[i], advising->error))
            return false;
        setup->stacks[i].label = change;
    }
    return true;
}

bool setup_is_like(struct arena *arena, const struct setup *a, const struct setup *b)
{
    return a->cluster == b->cluster &&
           !strcmp(stack_spell(arena, a->stacks), stack_spell(arena, b->stacks));
}

static bool bans_borrowing(const struct advising *advising, const struct setup *setup)
{
    return teams_change(advising, setup->cluster, (struct team_change){TEAMS_MAY_BORROW},
                        &(const char *){0});
}

/* The rule is the same for all, whatever a purchase says of its own floors. But a team that may not
 * borrow gains only from nodes in its floor, so there the purchase is taken at its word. */
bool setup_follow_floors_rule(const struct advising *advising, struct setup *setup)
{
    if (!stack_has(setup->stacks, PURCHASE_MODULE))
        return true;
    struct setup shared = *setup;
    if (!setup_change(advising, &shared, PURCHASE_SHARED))
        return false;
    if (bans_borrowing(advising, setup) &&
        (!setup->floor_gpus || setup_is_like(advising->arena, setup, &shared)))
        setup->floor_gpus = 0;
    else
        *setup = shared;
    return true;
}

/* Labels name folders, and some file systems ignore letter case. */
static bool is_taken(const struct advising *advising, const char *label)
{
    for (size_t i = 0; i < advising->contenders.count; i++)
        if (!strcasecmp(advising->contenders.items[i]->proposal.label, label))
            return true;
    return !strcasecmp(label, "advice.json");
}

struct contender *contender_add(struct advising *advising, const struct contender *follows,
                                const char *label, const char *action, struct setup setup)
{
    struct arena *arena = advising->arena;
    struct contender *contender = NEW(arena, struct contender);
    if (follows && follows->proposal.follows)
        label = arena_format(arena, "%s+%s", follows->proposal.label, label);
    const char *unique = label;
    for (int number = 2; is_taken(advising, unique); number++)
        unique = arena_format(arena, "%s-%d", label, number);
    const struct stack *before = follows ? follows->setup.stacks : setup.stacks;
    const char *of_stack = action_between(arena, advising->study, before, setup.stacks).text;
    if (!action)
        action = of_stack;
    else if (strcmp(stack_spell(arena, before), stack_spell(arena, setup.stacks)) != 0)
        action = arena_format(arena, "%s; %s", action, of_stack);
    *contender = (struct contender){
        {unique, action, follows ? &follows->proposal : NULL,
         .cluster = setup.cluster == advising->study->cluster ? NULL : setup.cluster,
         .months = {NAN, NAN, NAN}},
        setup,
        .guess = (follows ? follows->guess - follows->setup.added_gpus : 0) + setup.added_gpus};
    PUSH(arena, advising->contenders, contender);
    return contender;
}

static bool add_today(struct advising *advising)
{
    const struct guess *guess = &advising->given.guess;
    struct setup setup = {{advising->given.stacks.items[0]}, advising->study->cluster, "today's"};
    struct stack_scope scope = {advising->study->registry, &(settings){0}};
    double misfit = INFINITY;
    for (size_t i = 0; i < guess->tried.count; i++)
        misfit =
            guess->tried.items[i].stack == guess->stack ? guess->tried.items[i].misfit : misfit;
    advising->baselines = 1;
    for (size_t i = 0; i < guess->tried.count && advising->baselines < MOST_BASELINES; i++) {
        const struct candidate *rival = &guess->tried.items[i];
        if (rival->stack == guess->stack || !(rival->misfit <= misfit + NEARLY_AS_GOOD))
            continue;
        struct stack *stack = &setup.stacks[advising->baselines++];
        if (!stack_parse(advising->arena, &scope, rival->stack, stack, advising->error))
            return false;
        stack->label = rival->stack;
        text_note(advising->arena, &advising->advice->assumptions,
                  "The ranges also cover %s as the baseline, which fits the record about as well.",
                  rival->stack);
    }
    advising->plan = contender_add(advising, NULL, setup.stacks[0].label, NULL, setup);
    return true;
}

static bool add_offer(struct advising *advising, const struct contender *follows,
                      const struct offer *offer, const struct contender *alone)
{
    struct setup setup = follows->setup;
    if (!setup_change(advising, &setup, offer->change))
        return error_prefix(advising->error, "--offer %.200s: ", strchr(offer->change, ':') + 1);
    setup.added_gpus = alone ? alone->setup.added_gpus : 0;
    setup.floor_gpus = alone ? alone->setup.floor_gpus : 0;
    contender_add(advising, follows, offer->label, NULL, setup)->proposal.offer = offer;
    return true;
}

/* Modules' figures are checked last, when the stacks that have them are known. */
static bool check_rules(const struct advising *advising, const target_list *rules, size_t first,
                        const cJSON *results)
{
    for (size_t i = first; i < rules->count; i++)
        if (!figure_is_a_modules(rules->items[i].pattern) &&
            !scan_check_targets(advising->arena, &(target_list){&rules->items[i], 1}, results,
                                advising->error))
            return false;
    return true;
}

/* Whether the GPUs that the stack buys count towards the same floors as the group's. */
static bool shares_floors(const struct advising *advising, const struct stack *stack)
{
    const struct cluster *cluster = advising->study->cluster;
    const char *name = stack_parameter(advising->arena, stack, PURCHASE_MODULE, "model");
    const fsim_node *last = &cluster->nodes.items[cluster->nodes.count - 1];
    while (last > cluster->nodes.items && !last->gpus)
        last--;
    return !cluster->quota_by_model ||
           (*name ? cluster_find_model(cluster, name) : last->model) ==
               cluster->nodes.items[advising->group.nodes.items[0]].model;
}

static void take_figures(struct advising *advising, const struct results *results)
{
    const struct policy_result *today = results->policies.items;
    advising->usual = today->json;
    advising->advice->least_gain = fmax(1, today->gpus / 100);
    for (size_t i = 1; i < advising->contenders.count; i++) {
        struct contender *contender = advising->contenders.items[i];
        const struct policy_result *policy = &results->policies.items[i];
        double gpus = policy->gpus - today->gpus;
        contender->guess = contender->setup.added_gpus = fmax(gpus, 0);
        contender->setup.floor_gpus =
            shares_floors(advising, contender->setup.stacks) ? fmax(gpus, 0) : 0;
        contender->proposal.yearly_cost = policy->yearly_cost - today->yearly_cost;
        if (!contender->proposal.offer)
            continue;
        if (isnan(advising->advice->gpu_year) && isfinite(contender->proposal.yearly_cost)) {
            advising->advice->gpu_year = contender->proposal.yearly_cost / gpus;
            text_note(advising->arena, &advising->advice->assumptions,
                      "A spared GPU is priced as one of %s, with no power or upkeep. --price "
                      "gives another price.",
                      contender->proposal.label);
        }
    }
}

/* One replay of each, so that what the user got wrong is told at once. */
static bool try_given(struct advising *advising)
{
    struct policy_set stacks = {0};
    for (size_t i = 0; i < advising->contenders.count; i++) {
        PUSH(advising->arena, stacks.stacks, advising->contenders.items[i]->setup.stacks[0]);
        stacks.stacks.items[i].label = advising->contenders.items[i]->proposal.label;
    }
    advising->whole = *advising->study;
    advising->whole.replicas = 0;
    const struct comparison *comparison =
        compare_run(advising->arena, &advising->whole, &stacks, NULL, NULL, advising->error);
    if (!comparison)
        return false;
    advising->whole.checks_plugins = false;
    const cJSON *results = results_document(advising->arena, comparison);
    const struct results *typed = results_read(advising->arena, results);
    if (isnan(typed->policies.items->figures[HEADLINE_WAIT_MEAN]))
        return error_input(advising->error, "no job of the window starts under today's policy, so "
                                            "there are no waits to advise on") ||
               error_remedy(advising->error, "'fleetsim compare' shows why");
    take_figures(advising, typed);
    return check_rules(advising, &advising->advice->targets, 0, results) &&
           check_rules(advising, &advising->advice->guardrails, advising->default_guardrails,
                       results);
}

bool contenders_begin(struct advising *advising)
{
    struct arena *arena = advising->arena;
    text_list texts = settings_all(arena, advising->request->given, "policy");
    if (!(texts.count
              ? policy_set_choose(arena, advising->study, &texts, &advising->given, advising->error)
              : policy_set_of_baseline(arena, advising->study, &advising->given,
                                       advising->error)) ||
        !add_today(advising))
        return false;
    const struct contender *today = advising->contenders.items[0];
    if (advising->offers.count && stack_has(today->setup.stacks, PURCHASE_MODULE))
        return error_input(advising->error,
                           "today's stack adds nodes itself, and an offer would replace them") ||
               error_remedy(advising->error, "put those nodes in the cluster file");
    for (size_t i = 1; i < advising->given.stacks.count; i++) {
        struct setup setup = today->setup;
        setup.stacks[0] = advising->given.stacks.items[i];
        contender_add(advising, today, setup.stacks[0].label, NULL, setup);
    }
    for (size_t i = 0; i < advising->offers.count; i++)
        if (!add_offer(advising, today, &advising->offers.items[i], NULL))
            return false;
    return try_given(advising);
}

/* Floors, or Kueue's quotas by flavor. */
static bool has_quotas(const struct cluster *cluster)
{
    for (size_t i = 0; i < cluster->teams.count; i++)
        if (cluster->teams.items[i].flavor_count)
            return true;
    return quotas_have_floors(cluster);
}

/* The same purchase, handed out as floors. */
static bool add_twin(struct advising *advising, const struct contender *purchase)
{
    const struct contender *before = (const struct contender *)purchase->proposal.follows;
    struct arena *arena = advising->arena;
    struct setup setup = purchase->setup;
    if (!setup_change(advising, &setup, PURCHASE_IN_FLOORS))
        return false;
    if (!has_quotas(setup.cluster) || setup_is_like(arena, &setup, &purchase->setup))
        return true;
    struct contender *twin = contender_add(
        advising, before, arena_format(arena, "%s-in-floors", purchase->proposal.offer->label),
        NULL, setup);
    twin->proposal.offer = purchase->proposal.offer;
    twin->proposal.twin = &purchase->proposal;
    if (!bans_borrowing(advising, &setup)) {
        twin->worths = purchase->worths;
        twin->curves = purchase->curves;
    }
    return true;
}

bool contenders_add_purchases(struct advising *advising)
{
    const struct advice *advice = advising->advice;
    bool combines =
        advising->plan->proposal.follows && (advice->targets.count || advice->growth.count);
    for (size_t i = 0; i < advising->offers.count; i++) {
        const struct contender *alone =
            advising->contenders.items[advising->given.stacks.count + i];
        if (!add_twin(advising, alone) ||
            (combines && !add_offer(advising, advising->plan, alone->proposal.offer, alone)))
            return false;
        if (combines && bans_borrowing(advising, &advising->plan->setup) &&
            !add_twin(advising, advising->contenders.items[advising->contenders.count - 1]))
            return false;
    }
    return true;
}
