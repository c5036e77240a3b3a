#include "study/check/check.h"

#include "base/error.h"
#include "study/check/baseline.h"
#include "study/results/envelope.h"
#include "study/results/results.h"
#include "study/validate/validate.h"

#include <string.h>

struct checking {
    struct arena *arena;
    const struct gate *gate;
    cJSON *checks;
    text_list notes;
    figure_list modules; /* the rows of the results, and then of the baseline */
};

/* One figure of one policy, in the baseline and in the results. */
struct movement {
    const char *label, *path;
    const struct figure_row *figure;
    struct reading_of_figure before, after;
    double allowed, chance;
};

static cJSON *add_check(const struct checking *checking, const char *label, const char *name,
                        const char *verdict, const char *reason)
{
    cJSON *check = json_add_object(checking->checks, NULL);
    json_add_text(check, "policy", label);
    json_add_text(check, "name", name);
    json_add_text(check, "verdict", verdict);
    json_add_text(check, "reason", reason);
    return check;
}

/* Half the 95% interval of the difference. A single replay is taken to vary as the other side's
 * replicas do. */
static double chance_of(const struct gate *gate, const struct movement *movement)
{
    double before = movement->before.margin;
    double after = movement->after.margin;
    if (figure_is_unserved(movement->path) || (isnan(before) && isnan(after)))
        return 0;
    if (isnan(before))
        return after * sqrt(1 + json_number(gate->results, "replicas"));
    if (isnan(after))
        return before * sqrt(1 + json_number(gate->baseline, "replicas"));
    return hypot(before, after);
}

static const char *verdict_of(const struct movement *movement)
{
    double change = movement->after.value - movement->before.value;
    double loss = -change * movement->figure->direction;
    double rounding = 1e-9 * fabs(movement->before.value);
    if (isnan(change))
        return isinf(movement->allowed) ? "tolerated" : "failed";
    if (fabs(change) <= rounding)
        return "same";
    if (loss == 0)
        return "moved";
    if (fabs(change) <= movement->chance)
        return "unclear";
    if (loss < 0)
        return "improved";
    return loss > movement->allowed + rounding ? "failed" : "tolerated";
}

static const char *reason_of(struct arena *arena, const struct movement *movement)
{
    enum unit unit = movement->figure->unit;
    if (isnan(movement->after.value))
        return "the baseline has this figure, and the results do not";
    return arena_format(arena, "it went from %s to %s%s",
                        measure_format(unit, movement->before.value).text,
                        measure_format(unit, movement->after.value).text,
                        figure_is_unserved(movement->path) ? ": more work goes unserved"
                                                           : ", beyond the tolerance");
}

static void add_movement(const struct checking *checking, const struct movement *movement)
{
    const char *verdict = verdict_of(movement);
    cJSON *check =
        add_check(checking, movement->label, movement->path, verdict,
                  strcmp(verdict, "failed") ? NULL : reason_of(checking->arena, movement));
    json_add_text(check, "better", direction_name(movement->figure->direction));
    json_add_text(check, "unit", UNIT_NAMES[movement->figure->unit]);
    json_add_number(check, "baseline", movement->before.value);
    json_add_number(check, "value", movement->after.value);
    json_add_bool(check, "mean_of_replicas", !isnan(movement->after.margin));
    json_add_number(check, "tolerance", movement->allowed);
    json_add_number(check, "interval", movement->chance);
}

static bool has_own_tolerance(const tolerance_list *tolerances, const char *path)
{
    for (size_t i = 0; i < tolerances->count; i++)
        if (!strcmp(tolerances->items[i].pattern, path))
            return true;
    return false;
}

static void compare_figure(const struct checking *checking, const struct tolerance *tolerance,
                           const cJSON *before, const cJSON *after)
{
    struct arena *arena = checking->arena;
    text_list paths = measure_expand(arena, before, tolerance->pattern);
    struct leeway leeway;
    tolerance_leeway(tolerance, &checking->modules, &leeway,
                     &(fsim_error){0}); /* see check_units */
    for (size_t i = 0; i < paths.count; i++) {
        if (strcmp(paths.items[i], tolerance->pattern) != 0 &&
            has_own_tolerance(&checking->gate->tolerances, paths.items[i]))
            continue;
        struct movement movement = {json_text(before, "label"), paths.items[i],
                                    figure_find(&checking->modules, paths.items[i]),
                                    measure_read(arena, before, paths.items[i]),
                                    measure_read(arena, after, paths.items[i])};
        movement.allowed = leeway.amount + leeway.share * fabs(movement.before.value);
        movement.chance = chance_of(checking->gate, &movement);
        if (!isnan(movement.before.value))
            add_movement(checking, &movement);
    }
}

/* The texts of `own` that `other` lacks, each behind `lead`. */
static void list_absent(struct arena *arena, text_list own, text_list other, const char *lead,
                        text_list *changes)
{
    struct names *known = names_create(arena);
    for (size_t i = 0; i < other.count; i++)
        names_add(known, other.items[i]);
    for (size_t i = 0; i < own.count; i++)
        if (names_find(known, own.items[i]) < 0)
            text_note(arena, changes, "%s '%s'", lead, own.items[i]);
}

/* As "was 'a'; now 'b'", or "". */
static const char *changes_between(struct arena *arena, text_list earlier, text_list later)
{
    text_list changes = {0};
    list_absent(arena, earlier, later, "was", &changes);
    list_absent(arena, later, earlier, "now", &changes);
    return text_join(arena, &changes, "; ");
}

static text_list modules_of(struct arena *arena, const cJSON *policy)
{
    const char *stack = json_text(policy, "stack");
    return text_split(arena, stack ? stack : "", '+');
}

static void note_changes(struct checking *checking, const cJSON *before, const cJSON *after)
{
    const char *label = json_text(before, "label");
    const char *changes = changes_between(checking->arena, modules_of(checking->arena, before),
                                          modules_of(checking->arena, after));
    double gpus[] = {json_number(before, "gpus"), json_number(after, "gpus")};
    if (*changes)
        text_note(checking->arena, &checking->notes, "%s's stack has changed: %s.", label, changes);
    if (fabs(gpus[0] - gpus[1]) > 0)
        text_note(checking->arena, &checking->notes, "%s had %g GPUs, and has %g now.", label,
                  gpus[0], gpus[1]);
}

static void compare_policy(struct checking *checking, const cJSON *before)
{
    const struct gate *gate = checking->gate;
    const cJSON *after = results_policy(gate->results, json_text(before, "label"));
    if (!after) {
        add_check(checking, json_text(before, "label"), "present", "failed",
                  "the baseline has this policy, and the results do not");
        return;
    }
    note_changes(checking, before, after);
    for (size_t i = 0; i < gate->tolerances.count; i++)
        compare_figure(checking, &gate->tolerances.items[i], before, after);
}

/* The replay cannot see what such a setting does, so equal figures prove nothing. */
static void compare_not_modelled(const struct checking *checking)
{
    struct arena *arena = checking->arena;
    const struct gate *gate = checking->gate;
    const char *changes = changes_between(
        arena, json_texts(arena, json_get(gate->baseline, "cluster"), "not_modelled"),
        json_texts(arena, json_get(gate->results, "cluster"), "not_modelled"));
    add_check(checking, NULL, "not_modelled", *changes ? "failed" : "same",
              *changes
                  ? arena_format(arena, "settings that are not modelled have changed: %s", changes)
                  : NULL);
}

static bool check_tolerance(struct arena *arena, const struct gate *gate, const char *pattern,
                            fsim_error *error)
{
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(gate->baseline, "policies"))
        if (measure_exists(arena, policy, pattern))
            return true;
    cJSON_ArrayForEach (policy, json_get(gate->results, "policies")) {
        if (measure_exists(arena, policy, pattern)) {
            error_input(error, "the baseline does not hold that figure");
            return error_remedy(error, "--save a new one with this --tolerance");
        }
    }
    return measure_refuse(arena, json_get(gate->results, "policies")->child, pattern, error);
}

static void note_replicas(struct checking *checking)
{
    double before = fmax(0, json_number(checking->gate->baseline, "replicas"));
    double after = fmax(0, json_number(checking->gate->results, "replicas"));
    if (before + after > 0)
        text_note(checking->arena, &checking->notes,
                  "A figure is the mean of the replicas, where they give one. The baseline has "
                  "%.0f, and the results have %.0f.",
                  before, after);
}

static bool compare_with_baseline(struct checking *checking, fsim_error *error)
{
    const struct gate *gate = checking->gate;
    if (!baseline_check_alike(checking->arena, gate->baseline, gate->results, &checking->notes,
                              error))
        return false;
    for (size_t i = 0; i < gate->tolerances.count; i++) {
        const struct tolerance *tolerance = &gate->tolerances.items[i];
        if (tolerance->named && !check_tolerance(checking->arena, gate, tolerance->pattern, error))
            return error_prefix(error, "--tolerance %.200s: ", tolerance->pattern);
    }
    note_replicas(checking);
    compare_not_modelled(checking);
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(gate->baseline, "policies"))
        compare_policy(checking, policy);
    cJSON_ArrayForEach (policy, json_get(gate->results, "policies"))
        if (!results_policy(gate->baseline, json_text(policy, "label")))
            text_note(checking->arena, &checking->notes,
                      "%s is not in the baseline, so it was compared with nothing.",
                      json_text(policy, "label"));
    return true;
}

static const char *describe_attainment(const struct checking *checking, struct attainment found)
{
    const char *fact = arena_format(
        checking->arena, "%s is %s", found.path,
        measure_format(figure_find(&checking->modules, found.path)->unit, found.value).text);
    return found.is_mean ? arena_format(checking->arena, "%s, as the mean of %.0f replicas", fact,
                                        json_number(checking->gate->results, "replicas"))
                         : fact;
}

static void test_requirement(const struct checking *checking, const struct target *target,
                             const cJSON *policy, const char *label)
{
    struct arena *arena = checking->arena;
    struct attainment found = target_test(arena, target, policy);
    fsim_error absence = {0};
    if (!measure_exists(arena, policy, target->pattern))
        measure_refuse(arena, policy, target->pattern, &absence);
    const char *reason = *absence.cause
                             ? arena_format(arena, "%s; %s", absence.cause, absence.remedy)
                             : describe_attainment(checking, found);
    cJSON *check = add_check(checking, label, target->text, found.met ? "met" : "failed", reason);
    json_add_number(check, "value", found.value);
    json_add_bool(check, "mean_of_replicas", found.is_mean);
}

static bool is_on_validation(const struct target *target)
{
    return text_starts_with(target->pattern, "validation.");
}

static void test_requirements(const struct checking *checking, const cJSON *policy)
{
    const struct gate *gate = checking->gate;
    const char *label = json_text(policy, "label");
    bool required = false;
    for (size_t i = 0; i < gate->requirements.count; i++) {
        const struct target *target = &gate->requirements.items[i];
        if (target_applies(target, label) && !is_on_validation(target)) {
            test_requirement(checking, target, policy, label);
            required = true;
        }
    }
    const char *fault = targets_unserved_fault(checking->arena, &gate->requirements, policy,
                                               results_unserved_share(gate->results, policy),
                                               cJSON_IsTrue(json_get(policy, "incomplete")));
    if (required && fault)
        add_check(checking, label, "complete", "failed",
                  arena_format(checking->arena,
                               "%s. That flatters its waits; a requirement on unserved_share or "
                               "unserved_gpu_hours allows it",
                               fault));
}

/* It is the baseline's, and stands at the top of the results. */
static void test_validation(const struct checking *checking, const struct target *target)
{
    const cJSON *results = checking->gate->results;
    const char *label = json_text(json_get(results, "policies")->child, "label");
    if (!target_applies(target, label))
        add_check(checking, target->label, target->text, "failed",
                  "only the first policy is validated");
    else if (!json_get(results, "validation"))
        add_check(checking, label, target->text, "failed",
                  "the results were not validated, which takes a trace with recorded starts");
    else
        test_requirement(checking, target, results, label);
}

static bool check_units(const struct checking *checking, fsim_error *error)
{
    const struct gate *gate = checking->gate;
    for (size_t i = 0; i < gate->tolerances.count; i++) {
        const struct tolerance *tolerance = &gate->tolerances.items[i];
        if (!tolerance_leeway(tolerance, &checking->modules, &(struct leeway){0}, error))
            return error_prefix(error, "--tolerance %.200s=%.200s: ", tolerance->pattern,
                                tolerance->text);
    }
    for (size_t i = 0; i < gate->requirements.count; i++) {
        const struct target *target = &gate->requirements.items[i];
        if (!target_check_bound(target, &checking->modules, error))
            return error_prefix(error, "--require %.200s: ", target->text);
    }
    return true;
}

const cJSON *check_run(struct arena *arena, const struct gate *gate, fsim_error *error)
{
    cJSON *verdict = document_create(arena, CHECK_FORMAT);
    struct checking checking = {arena, gate, json_add_array(verdict, "checks")};
    module_figures_add_all(arena, gate->results, &checking.modules);
    module_figures_add_all(arena, gate->baseline, &checking.modules);
    if (!check_units(&checking, error) ||
        (gate->baseline && !compare_with_baseline(&checking, error)))
        return NULL;
    for (size_t i = 0; i < gate->requirements.count; i++) {
        const struct target *target = &gate->requirements.items[i];
        if (target->label && !results_policy(gate->results, target->label))
            add_check(&checking, target->label, target->text, "failed",
                      "the results have no such policy");
        else if (is_on_validation(target))
            test_validation(&checking, target);
    }
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(gate->results, "policies"))
        test_requirements(&checking, policy);
    const char *caution = validation_caution(arena, json_get(gate->results, "validation"));
    if (caution)
        PUSH(arena, checking.notes, caution);
    json_add_texts(verdict, "notes", &checking.notes);
    json_add_bool(verdict, "passed", !check_count_failures(verdict));
    return verdict;
}

bool check_failed(const cJSON *check)
{
    return !strcmp(json_text(check, "verdict"), "failed");
}

size_t check_count_failures(const cJSON *verdict)
{
    size_t failures = 0;
    const cJSON *check;
    cJSON_ArrayForEach (check, json_get(verdict, "checks"))
        failures += check_failed(check);
    return failures;
}
