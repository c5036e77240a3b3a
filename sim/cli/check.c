#include "study/check/check.h"

#include "base/error.h"
#include "base/folder.h"
#include "base/output.h"
#include "cli/command.h"
#include "report/text/check.h"
#include "study/check/baseline.h"

#include <stdio.h>

static const struct option_spec OPTIONS[] = {
    {"require", 0, "[LABEL:]FIGURE<=BOUND", "what must hold; may be repeated"},
    {"baseline", 0, "FILE", "earlier results, which no figure may fall behind"},
    {"tolerance", 0, "[FIGURE=]AMOUNT", "how far behind, as in 2% (default), 30s or any"},
    {"save", 0, "FILE", "if the checks pass, store a small baseline of these results"},
    {"junit", 0, "FILE", "write the checks as JUnit XML too"},
    {"json", 0, NULL, "print the checks as JSON"},
    {0},
};

/* A folder stands for its results.json. */
static const char *file_of(struct arena *arena, const char *path)
{
    return path && folder_exists(path) ? arena_format(arena, "%s/results.json", path) : path;
}

static bool check_usage(const settings *given, fsim_error *error)
{
    bool compares = settings_text(given, "baseline") || settings_text(given, "save");
    if (settings_text(given, "tolerance") && !compares)
        return error_input(error, "--tolerance needs a --baseline");
    if (compares || settings_text(given, "require"))
        return true;
    error_input(error, "there is nothing to check");
    return error_remedy(error, "give --require 'wait.p95<=1h', or --baseline FILE");
}

static bool read_gate(const struct invocation *invocation, struct gate *gate, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const settings *given = &invocation->given;
    const char *results = file_of(arena, invocation->operands.items[0]);
    const char *baseline = file_of(arena, settings_text(given, "baseline"));
    const char *junit = settings_text(given, "junit");
    return check_usage(given, error) &&
           command_spares_input(settings_text(given, "save"), results, error) &&
           command_spares_input(junit, results, error) &&
           command_spares_input(junit, baseline, error) &&
           targets_read(arena, given, "require", &gate->requirements, error) &&
           tolerances_read(arena, given, &gate->tolerances, error) &&
           (gate->results = baseline_load(arena, results, error)) &&
           (!baseline || (gate->baseline = baseline_load(arena, baseline, error)));
}

static bool save(struct arena *arena, const struct gate *gate, const char *path, fsim_error *error)
{
    text_list figures = {0};
    for (size_t i = 0; i < gate->tolerances.count; i++)
        PUSH(arena, figures, gate->tolerances.items[i].pattern);
    const char *text = json_print(arena, baseline_of(arena, gate->results, &figures));
    return output_save(arena, path, arena_format(arena, "%s\n", text), error);
}

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const char *junit = settings_text(&invocation->given, "junit");
    const char *saved = settings_text(&invocation->given, "save");
    struct gate gate = {0};
    const struct gate_verdict *verdict =
        read_gate(invocation, &gate, error) ? check_run(arena, &gate, error) : NULL;
    if (!verdict || (junit && !output_save(arena, junit, check_junit(arena, verdict), error)))
        return false;
    invocation->target_missed = verdict->failures > 0;
    if (settings_switch(&invocation->given, "json"))
        puts(json_print(arena, check_document(arena, verdict)));
    else if (verdict->checks.count)
        fputs(check_text(arena, verdict), stdout);
    return !saved || invocation->target_missed || save(arena, &gate, saved, error);
}

const struct command check_command = {
    .name = "check",
    .operands = "RESULTS.json",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Hold results to requirements and to a baseline, as a gate for CI",
    .examples = "  fleetsim check results/results.json --require 'today:wait.p95<=1h'\n"
                "  fleetsim check results/results.json --require 'validation.verdict>=rough'\n"
                "  fleetsim check results/results.json --save baseline.json\n"
                "  fleetsim check results/results.json --baseline baseline.json --tolerance 5% \\\n"
                "      --tolerance wait.max=any --junit junit.xml\n",
    .options = {OPTIONS},
    .run = run,
};
