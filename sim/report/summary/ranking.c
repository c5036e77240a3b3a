#include "report/summary/ranking.h"

#include "report/text/table.h"

#include <string.h>

/* A 95th percentile that rises by less than this share is no reason to forgo a gain. */
static const double TAIL_TOLERANCE = 0.05;

static struct change wait_change(const struct policy_result *policy)
{
    return policy->changes[HEADLINE_WAIT_MEAN];
}

bool ranking_gains(const struct policy_result *policy)
{
    return wait_change(policy).high < 0;
}

static bool lengthens_tail(const struct ranking *ranking, const struct policy_result *policy)
{
    struct change change = policy->changes[HEADLINE_WAIT_P95];
    double scale = fmax(ranking->baseline->figures[HEADLINE_WAIT_P95],
                        ranking->baseline->figures[HEADLINE_WAIT_MEAN]);
    return change.low > 0 && change.difference > TAIL_TOLERANCE * scale;
}

/* What has no price is not free. Between two such, the GPUs decide. */
static double cost_of(const struct policy_result *policy)
{
    return isnan(policy->yearly_cost) ? (double)INFINITY : policy->yearly_cost;
}

bool ranking_costs_more(const struct policy_result *policy, const struct policy_result *other)
{
    if (isinf(cost_of(policy)) && isinf(cost_of(other)))
        return policy->gpus > other->gpus;
    return cost_of(policy) > cost_of(other);
}

/* Intervals that do not overlap show a difference, however the replicas are paired. Those of the
 * changes are the narrower where the baseline is much like both, and those of the waits elsewhere.
 */
static bool is_clearly_shorter(const struct policy_result *policy,
                               const struct policy_result *other)
{
    return wait_change(policy).high < wait_change(other).low ||
           policy->replicas[HEADLINE_WAIT_MEAN].high < other->replicas[HEADLINE_WAIT_MEAN].low;
}

static bool is_of_use(const struct ranking *ranking, const struct policy_result *policy)
{
    return ranking_gains(policy) ||
           (policy->headroom.met &&
            (ranking->needs_change || ranking_costs_more(ranking->baseline, policy)));
}

/* What rules it out whatever the others do; DRAWBACKS if nothing does. */
static enum drawback own_drawback(const struct ranking *ranking, const struct policy_result *policy)
{
    if (policy->is_oracle)
        return DRAWBACK_ORACLE;
    if (ranking->has_target && !policy->headroom.met)
        return DRAWBACK_MISSES;
    if (ranking->needs_change)
        return DRAWBACKS;
    if (ranking->has_target && ranking_costs_more(policy, ranking->baseline))
        return DRAWBACK_DEARER;
    return ranking_gains(policy) && lengthens_tail(ranking, policy) ? DRAWBACK_TAIL : DRAWBACKS;
}

/* Cost decides first, then the tail, then the mean. */
static bool goes_before(const struct ranking *ranking, const struct policy_result *policy,
                        const struct policy_result *other)
{
    if (ranking_costs_more(policy, other) || ranking_costs_more(other, policy))
        return ranking_costs_more(other, policy);
    if (lengthens_tail(ranking, policy) != lengthens_tail(ranking, other))
        return lengthens_tail(ranking, other);
    return wait_change(policy).difference < wait_change(other).difference;
}

static enum drawback drawback_beside(const struct ranking *ranking,
                                     const struct policy_result *policy,
                                     const struct policy_result *best)
{
    if (ranking_costs_more(policy, best))
        return DRAWBACK_DEARER;
    if (lengthens_tail(ranking, policy) && !lengthens_tail(ranking, best))
        return DRAWBACK_TAIL;
    return is_clearly_shorter(best, policy) ? DRAWBACK_SMALLER : DRAWBACKS;
}

static void file_policy(struct arena *arena, struct ranking *ranking,
                        const struct policy_result *policy, const struct policy_result *best)
{
    enum drawback drawback = own_drawback(ranking, policy);
    if (drawback == DRAWBACKS)
        drawback = drawback_beside(ranking, policy, best);
    policy_list *list = drawback == DRAWBACKS ? &ranking->leaders : &ranking->others[drawback];
    PUSH(arena, *list, policy);
}

struct ranking ranking_make(struct arena *arena, const struct results *results)
{
    struct ranking ranking = {results->policies.items, results->about->targets.count > 0};
    ranking.needs_change = ranking.has_target && !ranking.baseline->headroom.met;
    policy_list useful = {0};
    const struct policy_result *best = NULL;
    for (size_t i = 1; i < results->policies.count; i++) {
        const struct policy_result *policy = &results->policies.items[i];
        if (policy->incomplete) {
            PUSH(arena, ranking.incomplete, policy);
        } else if (is_of_use(&ranking, policy)) {
            PUSH(arena, useful, policy);
            if (own_drawback(&ranking, policy) == DRAWBACKS &&
                (!best || goes_before(&ranking, policy, best)))
                best = policy;
        }
    }
    for (size_t i = 0; i < useful.count; i++)
        file_policy(arena, &ranking, useful.items[i], best);
    return ranking;
}

bool ranking_has_no_jobs(const struct ranking *ranking)
{
    return ranking->baseline->jobs[COUNT_TOTAL] == 0;
}

bool policy_list_has(const policy_list *policies, const struct policy_result *policy)
{
    for (size_t i = 0; i < policies->count; i++)
        if (policies->items[i] == policy)
            return true;
    return false;
}

const char *ranking_foldable(struct arena *arena, const char *stack)
{
    if (strlen(stack) < TERMINAL_COLUMNS)
        return stack;
    text_list modules = text_split(arena, stack, '+');
    text_list parts = text_split(arena, text_join(arena, &modules, " + "), ',');
    return text_join(arena, &parts, ", ");
}
