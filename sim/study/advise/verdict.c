/* The options on the trace as it is: which rules they keep, who pays, and which one to take. */
#include "study/advise/advising.h"

static void test_rule(const struct advising *advising, const struct target *rule, bool is_usual,
                      const struct policy_result *policy, breach_list *breaches)
{
    struct arena *arena = advising->arena;
    const struct results *results = advising->advice->results;
    struct attainment found = target_test(arena, rule, policy->json, results->policies.items->json);
    enum unit unit = figure_find(&results->modules, found.path)->unit;
    if (!found.met && !(is_usual && isnan(found.value)))
        PUSH(arena, *breaches,
             (struct breach){rule->text,
                             arena_format(arena, "%s is %s, against a bound of %s", found.path,
                                          measure_format(unit, found.value).text,
                                          measure_format(unit, found.bound).text),
                             found});
}

/* By the rule of target.h, as `check` applies it to the same bounds. */
static void test_unserved(const struct advising *advising, const struct policy_result *policy,
                          breach_list *breaches)
{
    const struct advice *advice = advising->advice;
    size_t usual = advising->default_guardrails;
    target_list required = {advice->guardrails.items + usual, advice->guardrails.count - usual};
    const char *fault =
        targets_unserved_fault(advising->arena, &required, policy, policy->incomplete);
    if (fault && !targets_bound_unserved(&advice->targets, policy))
        PUSH(advising->arena, *breaches, (struct breach){"unserved work", fault});
}

static void test_rules(const struct advising *advising, struct proposal *proposal)
{
    const struct advice *advice = advising->advice;
    for (size_t i = 0; i < advice->guardrails.count; i++)
        test_rule(advising, &advice->guardrails.items[i], i < advising->default_guardrails,
                  proposal->result, &proposal->breaches);
    for (size_t i = 0; i < advice->targets.count; i++)
        test_rule(advising, &advice->targets.items[i], false, proposal->result, &proposal->misses);
    if (advice->targets.count)
        test_unserved(advising, proposal->result, &proposal->misses);
    else if (advice->guardrails.count > advising->default_guardrails)
        test_unserved(advising, proposal->result, &proposal->breaches);
}

static size_t index_of(const struct advice *advice, const struct proposal *proposal)
{
    return (size_t)(proposal->result - advice->results->policies.items);
}

static void count_weeks(const struct advice *advice, struct proposal *proposal)
{
    size_t weeks = advice->comparison->replays->weeks.count;
    for (size_t week = 0; weeks > 1 && week < weeks; week++) {
        double change = versus_week(advice->comparison, index_of(advice, proposal), week);
        proposal->weeks += !isnan(change);
        proposal->weeks_won += change < 0;
    }
}

void verdict_judge(struct advising *advising)
{
    const struct advice *advice = advising->advice;
    const struct policy_result *result = advice->results->policies.items;
    double today = result->yearly_cost;
    EACH_PROPOSAL (advice, proposal) {
        proposal->result = result++;
        proposal->yearly_cost = proposal->twin      ? proposal->twin->yearly_cost
                                : proposal->follows ? proposal->result->yearly_cost - today
                                                    : 0;
        test_rules(advising, proposal);
        if (!proposal->follows)
            continue;
        proposal->payers =
            payers_find(advising->arena, advice->comparison, index_of(advice, proposal),
                        index_of(advice, proposal->follows));
        count_weeks(advice, proposal);
    }
}

proposal_list proposal_steps(struct arena *arena, const struct proposal *proposal)
{
    if (!proposal->follows)
        return (proposal_list){0};
    proposal_list steps = proposal_steps(arena, proposal->follows);
    PUSH(arena, steps, (struct proposal *)proposal);
    return steps;
}

const char *proposal_action(struct arena *arena, const struct proposal *proposal)
{
    if (!proposal->follows || !proposal->follows->follows)
        return proposal->action;
    return arena_format(arena, "%s; %s", proposal_action(arena, proposal->follows),
                        proposal->action);
}

static int changes_in(const struct proposal *proposal)
{
    return proposal->follows ? 1 + (proposal->twin != NULL) + changes_in(proposal->follows) : 0;
}

static double cost_of(const struct proposal *proposal)
{
    return isnan(proposal->yearly_cost) ? (double)INFINITY : proposal->yearly_cost;
}

static bool is_on_the_way(const struct advising *advising, const struct proposal *proposal)
{
    const struct proposal *step = &advising->plan->proposal;
    while (step && step != proposal)
        step = step->follows;
    return step;
}

/* The cheaper, then the smaller purchase, then the fewer changes. Between the rest the search has
 * chosen, on other demand than their figures are of. */
static bool goes_before(const struct advising *advising, const struct proposal *a,
                        const struct proposal *b)
{
    if (cost_of(a) != cost_of(b))
        return cost_of(a) < cost_of(b);
    if (a->result->gpus != b->result->gpus)
        return a->result->gpus < b->result->gpus;
    if (changes_in(a) != changes_in(b))
        return changes_in(a) < changes_in(b);
    if (is_on_the_way(advising, a) != is_on_the_way(advising, b))
        return is_on_the_way(advising, a);
    return a->worth.likely > b->worth.likely;
}

/* The plan, as far as it holds. Failing that, the best other change. */
static const struct proposal *best_free(const struct advising *advising)
{
    const struct proposal *best = &advising->plan->proposal;
    while (best->follows && (!best->is_clear || best->breaches.count))
        best = best->follows;
    if (best->follows)
        return best;
    EACH_PROPOSAL (advising->advice, proposal)
        if (proposal_is_free(advising->advice, proposal) && proposal->is_clear &&
            !proposal->breaches.count && proposal->worth.likely > best->worth.likely)
            best = proposal;
    return best->follows ? best : NULL;
}

/* It is to be ordered so that it runs by the earliest month in which policy alone may run out. */
static void find_next_purchase(const struct advising *advising)
{
    struct advice *advice = advising->advice;
    const struct proposal *lasting = advice_longest_free(advice);
    const struct proposal *next = NULL;
    EACH_PROPOSAL (advice, proposal)
        if (proposal->offer && !proposal->breaches.count &&
            proposal->months.likely > lasting->months.likely &&
            (!next || cost_of(proposal) < cost_of(next) ||
             (cost_of(proposal) == cost_of(next) && proposal->months.likely > next->months.likely)))
            next = proposal;
    advice->next_purchase = next;
    advice->order_in =
        next ? fmax(0, lasting->months.low - (double)next->offer->lead / (double)MONTH)
             : (double)NAN;
}

const struct proposal *advice_longest_free(const struct advice *advice)
{
    const struct proposal *longest = advice_outcome(advice);
    longest = longest->offer ? advice->options.items[0] : longest;
    return advice->best_free && advice->best_free->months.likely > longest->months.likely
               ? advice->best_free
               : longest;
}

void verdict_choose(struct advising *advising)
{
    struct advice *advice = advising->advice;
    const struct proposal *chosen = NULL;
    /* A requirement that today's policy breaks is as good as a target. */
    bool has_aim = advice->targets.count || advice->options.items[0]->breaches.count;
    advice->best_free = best_free(advising);
    EACH_PROPOSAL (advice, proposal)
        if (has_aim && !proposal->misses.count && !proposal->breaches.count &&
            (!chosen || goes_before(advising, proposal, chosen)))
            chosen = proposal;
    if (!chosen || (!advice->targets.count && advice->best_free))
        chosen = advice->best_free;
    advice->recommended = chosen && chosen->follows ? chosen : NULL;
    find_next_purchase(advising);
}
