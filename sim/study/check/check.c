#include "study/check/check.h"

#include "base/error.h"
#include "study/check/baseline.h"
#include "study/results/typed.h"

#include <string.h>

struct checking {
    struct arena *arena;
    const struct gate *gate;
    const struct results *results, *baseline; /* the gate's */
    struct gate_verdict *verdict;
    figure_list modules; /* the rows of the results, and then of the baseline */
};

static void add_check(const struct checking *checking, struct gate_check check)
{
    PUSH(checking->arena, checking->verdict->checks, check);
    checking->verdict->failures += check.verdict == CHECK_FAILED;
}

static void fail(const struct checking *checking, const char *label, const char *name,
                 const char *reason)
{
    add_check(checking, (struct gate_check){label, name, CHECK_FAILED, reason});
}

#define NOTE(checking, ...) text_note((checking)->arena, &(checking)->verdict->notes, __VA_ARGS__)

/* A single replay is taken to vary as the other side's replicas do. */
static double chance_of(const struct checking *checking, const char *path,
                        const struct movement *movement)
{
    double before = movement->before.margin;
    double after = movement->after.margin;
    if (figure_is_unserved(path) || (isnan(before) && isnan(after)))
        return 0;
    if (isnan(before))
        return after * sqrt(1 + checking->results->about->replicas);
    if (isnan(after))
        return before * sqrt(1 + checking->baseline->about->replicas);
    return hypot(before, after);
}

static enum check_verdict verdict_of(const struct movement *movement)
{
    double change = movement->after.value - movement->before.value;
    double loss = -change * movement->figure->direction;
    double rounding = 1e-9 * fabs(movement->before.value);
    if (isnan(change))
        return isinf(movement->allowed) ? CHECK_TOLERATED : CHECK_FAILED;
    if (fabs(change) <= rounding)
        return CHECK_SAME;
    if (loss == 0)
        return CHECK_MOVED;
    if (fabs(change) <= movement->chance)
        return CHECK_UNCLEAR;
    if (loss < 0)
        return CHECK_IMPROVED;
    return loss > movement->allowed + rounding ? CHECK_FAILED : CHECK_TOLERATED;
}

static const char *reason_of(struct arena *arena, const char *path, const struct movement *movement)
{
    enum unit unit = movement->figure->unit;
    if (isnan(movement->after.value))
        return "the baseline has this figure, and the results do not";
    return arena_format(
        arena, "it went from %s to %s%s", measure_format(unit, movement->before.value).text,
        measure_format(unit, movement->after.value).text,
        figure_is_unserved(path) ? ": more work goes unserved" : ", beyond the tolerance");
}

static bool has_own_tolerance(const tolerance_list *tolerances, const char *path)
{
    for (size_t i = 0; i < tolerances->count; i++)
        if (!strcmp(tolerances->items[i].pattern, path))
            return true;
    return false;
}

static void compare_figure(const struct checking *checking, const struct tolerance *tolerance,
                           const struct policy_result *before, const struct policy_result *after)
{
    struct arena *arena = checking->arena;
    text_list paths = measure_expand(arena, before->json, tolerance->pattern);
    struct leeway leeway;
    tolerance_leeway(tolerance, &checking->modules, &leeway,
                     &(fsim_error){0}); /* see check_units */
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (strcmp(path, tolerance->pattern) != 0 &&
            has_own_tolerance(&checking->gate->tolerances, path))
            continue;
        struct movement movement = {figure_find(&checking->modules, path),
                                    measure_read(arena, before->json, path),
                                    measure_read(arena, after->json, path)};
        if (isnan(movement.before.value))
            continue;
        movement.allowed = leeway.amount + leeway.share * fabs(movement.before.value);
        movement.chance = chance_of(checking, path, &movement);
        enum check_verdict verdict = verdict_of(&movement);
        const char *reason = verdict == CHECK_FAILED ? reason_of(arena, path, &movement) : NULL;
        add_check(checking, (struct gate_check){before->label, path, verdict, reason, movement});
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

static text_list modules_of(struct arena *arena, const struct policy_result *policy)
{
    return text_split(arena, policy->stack ? policy->stack : "", '+');
}

static void note_changes(struct checking *checking, const struct policy_result *before,
                         const struct policy_result *after)
{
    const char *changes = changes_between(checking->arena, modules_of(checking->arena, before),
                                          modules_of(checking->arena, after));
    if (*changes)
        NOTE(checking, "%s's stack has changed: %s.", before->label, changes);
    if (fabs(before->gpus - after->gpus) > 0)
        NOTE(checking, "%s had %g GPU%s, and has %g now.", before->label, before->gpus,
             before->gpus == 1 ? "" : "s", after->gpus);
}

static void compare_policy(struct checking *checking, const struct policy_result *before)
{
    const struct gate *gate = checking->gate;
    const struct policy_result *after = policy_labelled(checking->results, before->label);
    if (!after) {
        fail(checking, before->label, "present",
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
    const char *changes = changes_between(arena, checking->baseline->about->cluster.not_modelled,
                                          checking->results->about->cluster.not_modelled);
    if (*changes)
        fail(checking, NULL, "not_modelled",
             arena_format(arena, "settings that are not modelled have changed: %s", changes));
    else
        add_check(checking, (struct gate_check){NULL, "not_modelled", CHECK_SAME});
}

static bool check_tolerance(const struct checking *checking, const char *pattern, fsim_error *error)
{
    struct arena *arena = checking->arena;
    EACH_POLICY (checking->baseline, policy)
        if (measure_exists(arena, policy->json, pattern))
            return true;
    EACH_POLICY (checking->results, policy) {
        if (measure_exists(arena, policy->json, pattern)) {
            error_input(error, "the baseline does not hold that figure");
            return error_remedy(error, "--save a new one with this --tolerance");
        }
    }
    return measure_refuse(arena, checking->results->policies.items->json, pattern, error);
}

static void note_replicas(struct checking *checking)
{
    double before = fmax(0, checking->baseline->about->replicas);
    double after = fmax(0, checking->results->about->replicas);
    if (before + after > 0)
        NOTE(checking,
             "A figure is the mean of the replicas, where they give one. The baseline has "
             "%.0f, and the results have %.0f.",
             before, after);
}

static bool compare_with_baseline(struct checking *checking, fsim_error *error)
{
    const struct gate *gate = checking->gate;
    if (!baseline_check_alike(checking->arena, gate->baseline, gate->results,
                              &checking->verdict->notes, error))
        return false;
    for (size_t i = 0; i < gate->tolerances.count; i++) {
        const struct tolerance *tolerance = &gate->tolerances.items[i];
        if (tolerance->named && !check_tolerance(checking, tolerance->pattern, error))
            return error_prefix(error, "--tolerance %.200s: ", tolerance->pattern);
    }
    note_replicas(checking);
    compare_not_modelled(checking);
    EACH_POLICY (checking->baseline, policy)
        compare_policy(checking, policy);
    EACH_POLICY (checking->results, policy)
        if (!policy_labelled(checking->baseline, policy->label))
            NOTE(checking, "%s is not in the baseline, so it was compared with nothing.",
                 policy->label);
    return true;
}

static const char *describe_attainment(const struct checking *checking, struct attainment found)
{
    const char *fact = arena_format(
        checking->arena, "%s is %s", found.path,
        measure_format(figure_find(&checking->modules, found.path)->unit, found.value).text);
    return found.is_mean ? arena_format(checking->arena, "%s, as the mean of %.0f replicas", fact,
                                        checking->results->about->replicas)
                         : fact;
}

static void test_requirement(const struct checking *checking, const struct target *target,
                             const cJSON *policy, const char *label)
{
    struct arena *arena = checking->arena;
    struct attainment found =
        target_test(arena, target, policy, checking->results->policies.items->json);
    fsim_error absence = {0};
    if (!measure_exists(arena, policy, target->pattern))
        measure_refuse(arena, policy, target->pattern, &absence);
    const char *reason = *absence.cause
                             ? arena_format(arena, "%s; %s", absence.cause, absence.remedy)
                             : describe_attainment(checking, found);
    if (target->of_baseline && !*absence.cause)
        reason = arena_format(
            arena, "%s, and the bound is %s", reason,
            measure_format(figure_find(&checking->modules, found.path)->unit, found.bound).text);
    add_check(checking,
              (struct gate_check){label, target->text, found.met ? CHECK_MET : CHECK_FAILED, reason,
                                  .is_requirement = true, .attainment = found});
}

static bool is_on_validation(const struct target *target)
{
    return text_starts_with(target->pattern, "validation.");
}

static void test_requirements(const struct checking *checking, const struct policy_result *policy)
{
    const struct gate *gate = checking->gate;
    const char *label = policy->label;
    bool required = false;
    for (size_t i = 0; i < gate->requirements.count; i++) {
        const struct target *target = &gate->requirements.items[i];
        bool is_the_measure = target->of_baseline && policy->is_baseline;
        if (target_applies(target, label) && !is_on_validation(target) && !is_the_measure) {
            test_requirement(checking, target, policy->json, label);
            required = true;
        }
    }
    const char *fault =
        targets_unserved_fault(checking->arena, &gate->requirements, policy, policy->incomplete);
    if (required && fault)
        fail(checking, label, "complete",
             arena_format(checking->arena,
                          "%s. That flatters its waits; a requirement on unserved_share or "
                          "unserved_gpu_hours allows it",
                          fault));
}

/* It is the baseline's, and stands at the top of the results. */
static void test_validation(const struct checking *checking, const struct target *target)
{
    const struct results *results = checking->results;
    const char *label = results->policies.items->label;
    if (!target_applies(target, label))
        fail(checking, target->label, target->text, "only the first policy is validated");
    else if (!results->about->validation.verdict)
        fail(checking, label, target->text,
             "the results were not validated, which takes a trace with recorded starts");
    else
        test_requirement(checking, target, results->json, label);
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

const struct gate_verdict *check_run(struct arena *arena, const struct gate *gate,
                                     fsim_error *error)
{
    struct gate_verdict *verdict = NEW(arena, struct gate_verdict);
    struct checking checking = {arena, gate, results_read(arena, gate->results),
                                gate->baseline ? results_read(arena, gate->baseline) : NULL,
                                verdict};
    module_figures_add_all(arena, gate->results, &checking.modules);
    module_figures_add_all(arena, gate->baseline, &checking.modules);
    if (!check_units(&checking, error) ||
        (gate->baseline && !compare_with_baseline(&checking, error)))
        return NULL;
    for (size_t i = 0; i < gate->requirements.count; i++) {
        const struct target *target = &gate->requirements.items[i];
        if (target->label && !policy_labelled(checking.results, target->label))
            fail(&checking, target->label, target->text, "the results have no such policy");
        else if (target->of_baseline &&
                 (checking.results->policies.count < 2 ||
                  (target->label &&
                   target_applies(target, checking.results->policies.items->label))))
            fail(&checking, target->label, target->text,
                 "baseline is the first policy of the results, and is not held to itself; "
                 "against earlier results, give --baseline and --tolerance");
        else if (is_on_validation(target))
            test_validation(&checking, target);
    }
    EACH_POLICY (checking.results, policy)
        test_requirements(&checking, policy);
    if (checking.results->about->validation.caution)
        PUSH(arena, verdict->notes, checking.results->about->validation.caution);
    return verdict;
}
