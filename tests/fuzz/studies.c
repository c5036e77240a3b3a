/* The parsers of what is asked: stacks, study files, stored results and requirements. */
#include "base/guard.h"
#include "fuzz/targets.h"
#include "report/text/check.h"
#include "study/check/baseline.h"
#include "study/check/check.h"
#include "study/results/results.h"
#include "study/sweep/variants.h"

#include <string.h>

enum { MOST_VARIANTS_TRIED = 8 };

static void check_spelling(struct arena *arena, const struct registry *registry,
                           const struct stack *stack)
{
    fsim_error error = {0};
    struct stack_scope scope = {registry, &(settings){0}, NULL};
    struct stack again = {0};
    const char *spelling = stack_spell(arena, stack);
    ENSURE(stack_parse(arena, &scope, spelling, &again, &error));
    ENSURE(!strcmp(stack_spell(arena, &again), spelling));
}

/* A stack, and the one that is named `today`. */
void fuzz_stack(const struct fuzz_input *input)
{
    struct arena *arena = input->arena;
    fsim_error error = {0};
    settings named = {0};
    settings_add(arena, &named, "today", fuzz_part(input, 1));
    struct stack_scope scope = {registry_load(arena, &(settings){0}, &error), &named, NULL};
    struct stack stack = {0};
    if (stack_parse(arena, &scope, fuzz_part(input, 0), &stack, &error))
        check_spelling(arena, scope.registry, &stack);
    else
        fuzz_check_refusal(&error);
}

static bool try_variants(struct arena *arena, const struct design *design, fsim_error *error)
{
    struct cluster cluster = {0};
    settings_add(arena, &cluster.policies, "today", "fairshare+backfill+quota");
    struct study study = {.registry = registry_load(arena, &(settings){0}, error),
                          .cluster = &cluster};
    variant_list variants = {0};
    if (!variants_list(arena, design, study.registry, &variants))
        return false;
    ENSURE(variants.count >= design->policies.count && variants.count <= MAX_CELLS);
    for (size_t i = 0; i < variants.count; i += variants.count / MOST_VARIANTS_TRIED + 1) {
        struct stack stack;
        if (!variant_stack(arena, design, &study, &variants.items[i], &stack, &(text_list){0}))
            return false;
        check_spelling(arena, study.registry, &stack);
    }
    return true;
}

/* No file or plug-in that the study names is opened. */
void fuzz_study(const struct fuzz_input *input)
{
    fsim_error error = {0};
    const struct design *design =
        design_load(input->arena, fuzz_file(input, 0, "study.json"), &(settings){0}, &error);
    if (!design || !try_variants(input->arena, design, &error))
        fuzz_check_refusal(&error);
}

/* An option for each line of the text. */
static settings repeated(struct arena *arena, const char *option, const char *text)
{
    settings given = {0};
    text_list lines = text_split(arena, text, '\n');
    for (size_t i = 0; i < lines.count; i++)
        if (*lines.items[i])
            settings_add(arena, &given, option, lines.items[i]);
    return given;
}

/* NULL, after a proper refusal. */
static const struct gate_verdict *try_gate(struct arena *arena, const struct gate *gate)
{
    fsim_error error = {0};
    const struct gate_verdict *verdict = check_run(arena, gate, &error);
    if (verdict)
        ENSURE(check_document(arena, verdict) && check_text(arena, verdict) &&
               *check_junit(arena, verdict));
    else
        fuzz_check_refusal(&error);
    return verdict;
}

/* What --save stores must be taken as a baseline of the same results. */
static void check_saved(struct arena *arena, const struct gate *gate)
{
    fsim_error error = {0};
    text_list figures = {0};
    for (size_t i = 0; i < gate->tolerances.count; i++)
        PUSH(arena, figures, gate->tolerances.items[i].pattern);
    const char *text = json_print(arena, baseline_of(arena, gate->results, &figures));
    struct fuzz_input saved = {arena, text, strlen(text)};
    const cJSON *baseline = baseline_load(arena, fuzz_file(&saved, 0, "saved.json"), &error);
    if (!baseline || !baseline_check_alike(arena, baseline, gate->results, &(text_list){0}, &error))
        guard_abandon("the saved baseline is refused: %s", error.cause);
}

/* Results, their baseline, and the lines of --tolerance. */
void fuzz_baseline(const struct fuzz_input *input)
{
    struct arena *arena = input->arena;
    fsim_error error = {0};
    settings given = repeated(arena, "tolerance", fuzz_part(input, 2));
    struct gate gate = {0};
    if (!tolerances_read(arena, &given, &gate.tolerances, &error) ||
        !(gate.results = baseline_load(arena, fuzz_file(input, 0, "results.json"), &error)) ||
        !(gate.baseline = baseline_load(arena, fuzz_file(input, 1, "baseline.json"), &error))) {
        fuzz_check_refusal(&error);
        return;
    }
    if (try_gate(arena, &gate))
        check_saved(arena, &gate);
}

/* The lines of --require, and results. */
void fuzz_require(const struct fuzz_input *input)
{
    struct arena *arena = input->arena;
    fsim_error error = {0};
    settings given = repeated(arena, "require", fuzz_part(input, 0));
    struct gate gate = {0};
    if (!targets_read(arena, &given, "require", &gate.requirements, &error) ||
        !(gate.results = baseline_load(arena, fuzz_file(input, 1, "results.json"), &error))) {
        fuzz_check_refusal(&error);
        return;
    }
    for (size_t i = 0; i < gate.requirements.count; i++)
        ENSURE(gate.requirements.items[i].amount || gate.requirements.items[i].of_baseline);
    const struct gate_verdict *verdict = try_gate(arena, &gate);
    /* No requirement may pass by going unchecked. */
    ENSURE(!verdict || verdict->checks.count >= gate.requirements.count);
}
