#include "report/delta.h"

#include "study/results/figures.h"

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

struct versus_text versus_text(struct arena *arena, const cJSON *subject, const char *path,
                               enum unit unit)
{
    const cJSON *versus = json_get(json_get(subject, "versus_baseline"), path);
    double difference = json_number(versus, "difference");
    double margin = json_number(versus, "high") - difference;
    if (isnan(difference))
        return (struct versus_text){"", "", NAN};
    const char *verdict = json_text(versus, "verdict");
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

const char *versus_weeks(struct arena *arena, const cJSON *policy)
{
    const cJSON *versus = figure_at(policy, "versus_baseline.wait.mean");
    if (!(json_number(versus, "weeks") > 1) || json_number(versus, "difference") == 0 ||
        cJSON_IsTrue(json_get(policy, "incomplete")))
        return "";
    return arena_format(arena, "%.0f of %.0f", json_number(versus, "weeks_held"),
                        json_number(versus, "weeks"));
}

bool versus_any_has(const cJSON *results, const char *path)
{
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(results, "policies"))
        if (figure_number(policy, path) > 0)
            return true;
    return false;
}

void versus_add_columns(struct arena *arena, const cJSON *results, const figure_list *figures,
                        figure_list *columns)
{
    for (size_t i = 0; i < figures->count; i++)
        if (figures->items[i].cost && figures->items[i].label &&
            versus_any_has(results, figures->items[i].path))
            PUSH(arena, *columns, figures->items[i]);
}

bool versus_partly_measured(const cJSON *policy)
{
    return json_number(policy, "utilization_max") - json_number(policy, "utilization") >=
           LEAST_SHARE;
}

const char *versus_bound(const cJSON *policy)
{
    return versus_partly_measured(policy) ? "≥ " : "";
}

const char *versus_busy_text(struct arena *arena, const cJSON *policy)
{
    return arena_format(arena, "%s%s", versus_bound(policy),
                        quantity_text(UNIT_SHARE, json_number(policy, "utilization")).text);
}
