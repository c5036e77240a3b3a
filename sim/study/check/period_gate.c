/* A period has the keys of a policy, so each is dressed as one and goes through check_run. */
#include "study/check/period_gate.h"

#include "base/error.h"
#include "study/results/envelope.h"
#include "study/results/results.h"
#include "study/trend/trend.h"

#include <float.h>
#include <string.h>

static const char *label_of(const cJSON *period)
{
    return json_text(period, "label");
}

/* The one of that label, or else the last whole one that begins before `until`. */
static const cJSON *find_period(struct arena *arena, const cJSON *trend, const char *label,
                                double until, fsim_error *error)
{
    const cJSON *found = NULL;
    const cJSON *period;
    text_list labels = {0};
    cJSON_ArrayForEach (period, json_get(trend, "periods")) {
        if (!label_of(period))
            continue;
        PUSH(arena, labels, label_of(period));
        if (label ? !strcmp(label_of(period), label)
                  : json_flag(period, "whole") && json_number(period, "from") < until)
            found = period;
    }
    if (found && json_flag(found, "whole"))
        return found;
    if (label && !found) {
        text_unknown(error, "period", label, &labels);
        return NULL;
    }
    if (label)
        error_input(error, "only part of %.200s was recorded", label);
    else
        error_input(error, "the trend has no %swhole period", isinf(until) ? "" : "earlier ");
    error_remedy(error, "export a longer time, or give trend a shorter --by");
    return NULL;
}

/* Makes unknown what rests on too little measurement. Gives whether there was any. */
static bool hide_unsound(cJSON *group)
{
    bool any = false;
    for (enum trend_figure figure = 0; figure < TREND_FIGURES; figure++) {
        const char *key = TREND_PATHS[figure];
        if (trend_coverage_suffices(figure, json_number(group, "coverage")) ||
            isnan(json_number(group, key)))
            continue;
        cJSON_DeleteItemFromObjectCaseSensitive(group, key);
        json_add_number(group, key, NAN);
        any = true;
    }
    return any;
}

/* Only the teams that submitted jobs in `gated` are kept: the others have no waits to hold. */
static void add_as_policy(struct arena *arena, const cJSON *period, const char *label,
                          const cJSON *gated, cJSON *results, text_list *notes)
{
    cJSON *policy = json_add_copy(json_get(results, "policies"), NULL, period);
    cJSON_DeleteItemFromObjectCaseSensitive(policy, "label");
    json_add_text(policy, "label", label);
    if (hide_unsound(policy))
        text_note(arena, notes, "Use was measured for %s of the time held in %s, so %s unknown.",
                  measure_format(UNIT_SHARE, json_number(period, "coverage")).text,
                  label_of(period),
                  isnan(json_number(policy, "busy")) ? "busy and idle time count as"
                                                     : "its sums of busy and idle time count as");
    cJSON *teams = json_get(policy, "by_team");
    for (cJSON *team = cJSON_IsObject(teams) ? teams->child : NULL, *next; team; team = next) {
        next = team->next;
        if (figure_number(json_get(json_get(gated, "by_team"), team->string), "jobs.total") > 0)
            hide_unsound(team);
        else
            cJSON_Delete(cJSON_DetachItemViaPointer(teams, team));
    }
}

static cJSON *no_results(struct arena *arena)
{
    cJSON *results = document_create(arena, RESULTS_FORMAT);
    json_add_array(results, "policies");
    return results;
}

/* The usual figures of a replay are too many: in a record they move with demand, and by chance. */
static tolerance_list tolerances_of_periods(struct arena *arena, const tolerance_list *given)
{
    tolerance_list kept = {0};
    struct tolerance busy = {TREND_PATHS[TREND_BUSY]};
    bool names_busy = false;
    for (const struct tolerance *at = given->items; at < given->items + given->count; at++) {
        if (at->named || !strcmp(at->pattern, TREND_PATHS[TREND_WAIT_MEAN]) ||
            !strcmp(at->pattern, TREND_PATHS[TREND_WAIT_P95]))
            PUSH(arena, kept, *at);
        if (!at->named && !busy.text && !figure_is_unserved(at->pattern))
            busy.text = at->text;
        names_busy |= !strcmp(at->pattern, busy.pattern);
    }
    if (!names_busy && busy.text)
        PUSH(arena, kept, busy);
    return kept;
}

static bool add_checks(struct arena *arena, const struct gate *gate, struct gate_verdict *verdict,
                       fsim_error *error)
{
    const struct gate_verdict *part = check_run(arena, gate, error);
    for (size_t i = 0; part && i < part->checks.count; i++)
        if (part->checks.items[i].policy) /* the others are of a replay's cluster */
            PUSH(arena, verdict->checks, part->checks.items[i]);
    verdict->failures += part ? part->failures : 0;
    return part;
}

static bool check_alike(const cJSON *earlier, const cJSON *later, fsim_error *error)
{
    static const char *const TERMS[] = {"by", "currency", "trace.signal"};
    for (size_t i = 0; i < COUNT_OF(TERMS); i++) {
        const char *before = cJSON_GetStringValue(figure_at(earlier, TERMS[i]));
        const char *after = cJSON_GetStringValue(figure_at(later, TERMS[i]));
        if (before && after && strcmp(before, after) != 0)
            return error_input(error, "the baseline's %s is %.100s, and this trend's is %.100s",
                               TERMS[i], before, after);
    }
    return true;
}

static void note_setting(struct arena *arena, const cJSON *trend, const cJSON *before,
                         const cJSON *after, text_list *notes)
{
    const char *label = label_of(after);
    double queued = figure_number(after, TREND_PATHS[TREND_STILL_QUEUED]);
    if (before)
        text_note(arena, notes,
                  "%s is held against %s, both as recorded. Demand went from %s to %s GPUs.", label,
                  label_of(before),
                  measure_format(UNIT_AMOUNT, json_number(before, "demand_gpus")).text,
                  measure_format(UNIT_AMOUNT, json_number(after, "demand_gpus")).text);
    if (queued > 0)
        text_note(arena, notes, "The waits of %s leave out jobs that were still queued: %s.", label,
                  number_grouped(queued, 0).text);
    const cJSON *last = json_get(trend, "periods")->child->prev;
    if (last != after && label_of(last) && !json_flag(last, "whole"))
        text_note(arena, notes, "%s is partial, and is not checked.", label_of(last));
}

const struct gate_verdict *check_periods(struct arena *arena, const struct period_gate *gate,
                                         fsim_error *error)
{
    const cJSON *trend = gate->gate.results;
    const cJSON *other = gate->gate.baseline;
    const cJSON *after = find_period(arena, trend, gate->period, INFINITY, error);
    if (!after || (other && !check_alike(other, trend, error)))
        return NULL;
    /* With no dates, two trends do not share a clock. */
    double until = other && !json_flag(other, "unix_time") ? DBL_MAX : json_number(after, "from");
    const cJSON *before = find_period(arena, other ? other : trend, gate->earlier, until,
                                      gate->compares ? error : &(fsim_error){0});
    if (gate->compares && !before)
        return NULL;
    const char *label = label_of(after);
    struct gate_verdict *verdict = NEW(arena, struct gate_verdict);
    verdict->of_periods = true;
    note_setting(arena, trend, before, after, &verdict->notes);
    cJSON *earlier = no_results(arena), *later = no_results(arena), *both = no_results(arena);
    if (before) {
        add_as_policy(arena, before, label, after, earlier, &verdict->notes);
        add_as_policy(arena, before, "baseline", after, both, &verdict->notes);
    }
    add_as_policy(arena, after, label, after, later, &verdict->notes);
    add_as_policy(arena, after, label, after, both, &verdict->notes);
    struct gate comparing = {later, earlier, tolerances_of_periods(arena, &gate->gate.tolerances)};
    struct gate requiring = {both};
    for (size_t i = 0; i < gate->gate.requirements.count; i++) {
        struct target target = gate->gate.requirements.items[i];
        target.label = target.label ? target.label : label;
        PUSH(arena, requiring.requirements, target);
    }
    if ((gate->compares && !add_checks(arena, &comparing, verdict, error)) ||
        !add_checks(arena, &requiring, verdict, error))
        return NULL;
    if (verdict->checks.count)
        return verdict;
    error_input(error, "the periods have no recorded waits and no measured use to compare");
    return NULL;
}
