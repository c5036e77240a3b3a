#include "report/delta.h"

#include <math.h>
#include <string.h>

/* The least that shows with one decimal of a percent. */
static const double LEAST_SHARE = 0.0005;

static const char *points_text(struct arena *arena, double difference, double margin)
{
    const char *change =
        fabs(difference) < LEAST_SHARE
            ? "0.0"
            : arena_format(arena, "%s%.1f", difference < 0 ? "−" : "+", 100 * fabs(difference));
    return margin >= LEAST_SHARE ? arena_format(arena, "%s ± %.1f pts", change, 100 * margin)
                                 : arena_format(arena, "%s pts", change);
}

struct versus_text versus_text(struct arena *arena, struct change change, enum unit unit)
{
    double difference = change.difference;
    double margin = change.high - difference;
    if (isnan(difference))
        return (struct versus_text){"", "", NAN};
    const char *verdict = change.verdict;
    if (difference == 0 && !(margin > 0))
        return (struct versus_text){"same", verdict, 0};
    if (unit == UNIT_SHARE)
        return (struct versus_text){points_text(arena, difference, margin),
                                    fabs(difference) < LEAST_SHARE ? "" : verdict, difference};
    const char *text = arena_text(arena, quantity_change(unit, difference).text);
    if (margin > 0)
        text = arena_format(arena, "%s ± %s", text, quantity_text(unit, margin).text);
    return (struct versus_text){text, verdict, difference};
}

double versus_figure(const struct policy_result *policy, enum headline figure)
{
    double mean = policy->replicas[figure].mean;
    bool is_unshaken = figure == HEADLINE_WAIT_MAX || figure >= HEADLINE_UNSERVED;
    return is_unshaken || isnan(mean) ? policy->figures[figure] : mean;
}

struct number_text headline_text(const struct policy_result *policy, enum headline figure)
{
    return quantity_text(FIGURES[figure].unit, versus_figure(policy, figure));
}

/* NULL unless some job of the group started in that replay. */
static const struct group *group_in(const struct comparison *comparison, size_t stack,
                                    int64_t replica, enum dimension by, size_t number)
{
    const struct totals *totals = comparison_replay(comparison, stack, replica)->totals;
    if (by < DIMENSIONS && number >= totals->groups[by].count)
        return NULL;
    const struct group *group =
        by < DIMENSIONS ? &totals->groups[by].items[number].group : &totals->all;
    return group->counts[COUNT_STARTED] ? group : NULL;
}

/* The replicas, or 0 for the unshaken replay alone if one of them has no wait for the group. */
static int64_t replicas_with(const struct comparison *comparison, size_t stack, enum dimension by,
                             size_t number)
{
    for (int64_t replica = 1; replica <= comparison->study->replicas; replica++)
        if (!group_in(comparison, stack, replica, by, number))
            return 0;
    return comparison->study->replicas;
}

void versus_reasons(const struct comparison *comparison, size_t stack, enum dimension by,
                    size_t number, double means[REASON_COUNT])
{
    int64_t replicas = replicas_with(comparison, stack, by, number);
    memset(means, 0, REASON_COUNT * sizeof *means);
    for (int64_t replica = replicas > 0; replica <= replicas; replica++) {
        const struct group *group = group_in(comparison, stack, replica, by, number);
        for (int reason = 0; group && reason < REASON_COUNT; reason++)
            means[reason] += group->waited[reason] / (double)FSIM_SECOND /
                             (double)group->counts[COUNT_STARTED] / fmax(1, (double)replicas);
    }
}

double versus_group_figure(const struct comparison *comparison, size_t stack, enum dimension by,
                           size_t number, enum headline figure)
{
    int64_t replicas = replicas_with(comparison, stack, by, number);
    double sum = 0;
    for (int64_t replica = replicas > 0; replica <= replicas; replica++) {
        const struct group *group = group_in(comparison, stack, replica, by, number);
        sum += group ? figure_of_group(group, figure) : (double)NAN;
    }
    return sum / fmax(1, (double)replicas);
}

const char *versus_weeks(struct arena *arena, const struct policy_result *policy)
{

    if (!(policy->weeks > 1) || policy->changes[HEADLINE_WAIT_MEAN].difference == 0 ||
        policy->incomplete)
        return "";
    return arena_format(arena, "%.0f of %.0f", policy->weeks_held, policy->weeks);
}

bool versus_any_has(const struct results *results, const struct figure_row *figure)
{
    EACH_POLICY (results, policy)
        if (figure_number(policy->json, figure->path) > 0)
            return true;
    return false;
}

void versus_add_columns(struct arena *arena, const struct results *results,
                        const figure_list *figures, figure_list *columns)
{
    for (size_t i = 0; i < figures->count; i++)
        if (figures->items[i].cost && figures->items[i].label &&
            versus_any_has(results, &figures->items[i]))
            PUSH(arena, *columns, figures->items[i]);
}

bool versus_partly_measured(const struct policy_result *policy)
{
    return policy->figures[HEADLINE_UTILIZATION_MAX] - policy->figures[HEADLINE_UTILIZATION] >=
           LEAST_SHARE;
}

const char *versus_bound(const struct policy_result *policy)
{
    return versus_partly_measured(policy) ? "≥ " : "";
}

const char *versus_busy_text(struct arena *arena, const struct policy_result *policy)
{
    return arena_format(arena, "%s%s", versus_bound(policy),
                        headline_text(policy, HEADLINE_UTILIZATION).text);
}
