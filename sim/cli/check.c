#include "study/check/check.h"

#include "base/error.h"
#include "base/folder.h"
#include "base/output.h"
#include "cli/command.h"
#include "report/text/check.h"
#include "study/check/baseline.h"
#include "study/check/period_gate.h"

#include <stdio.h>
#include <unistd.h>

static const struct option_spec OPTIONS[] = {
    {"require", 0, "[LABEL:]FIGURE<=BOUND", "what must hold; may be repeated"},
    {"baseline", 0, "FILE", "earlier results; no figure may be worse than theirs"},
    {"period", 0, "LABEL", "the period of a trend to check (default: the last whole one)"},
    {"against", 0, "LABEL", "the period to compare it with (default: the whole one before)"},
    {"tolerance", 0, "[FIGURE=]AMOUNT", "how much worse a figure may be: 2% (default), 30s or any"},
    {"save", 0, "FILE", "if the checks pass, store a small baseline of these results"},
    {"junit", 0, "FILE", "write the checks as JUnit XML too"},
    {"json", 0, NULL, "print the checks as JSON"},
    {0},
};

/* A folder stands for its results.json, or its trend.json. */
static const char *file_of(struct arena *arena, const char *path)
{
    if (!path || !folder_exists(path))
        return path;
    const char *trend = arena_format(arena, "%s/trend.json", path);
    return access(trend, F_OK) ? arena_format(arena, "%s/results.json", path) : trend;
}

static bool check_usage(const settings *given, const struct gate *gate, fsim_error *error)
{
    bool is_trend = document_is_trend(gate->results);
    if (gate->baseline && document_is_trend(gate->baseline) != is_trend)
        return error_input(error, "a trend and a replay cannot be held to each other");
    if (is_trend)
        return !settings_text(given, "save") ||
               error_input(error, "a trend needs no --save: it holds its own earlier periods");
    if (settings_text(given, "period") || settings_text(given, "against"))
        return error_input(error, "--period and --against are for the results of 'fleetsim trend'");
    bool compares = gate->baseline || settings_text(given, "save");
    if (settings_text(given, "tolerance") && !compares)
        return error_input(error, "--tolerance needs a --baseline");
    if (compares || gate->requirements.count)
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
    return command_spares_input(settings_text(given, "save"), results, error) &&
           command_spares_input(junit, results, error) &&
           command_spares_input(junit, baseline, error) &&
           targets_read(arena, given, "require", &gate->requirements, error) &&
           tolerances_read(arena, given, &gate->tolerances, error) &&
           (gate->results = baseline_load(arena, results, error)) &&
           (!baseline || (gate->baseline = baseline_load(arena, baseline, error))) &&
           check_usage(given, gate, error);
}

static const struct gate_verdict *judge(const struct invocation *invocation,
                                        const struct gate *gate, fsim_error *error)
{
    const settings *given = &invocation->given;
    if (!document_is_trend(gate->results))
        return check_run(invocation->arena, gate, error);
    struct period_gate periods = {*gate, settings_text(given, "period"),
                                  settings_text(given, "against")};
    periods.compares = !gate->requirements.count || gate->baseline || periods.earlier ||
                       settings_text(given, "tolerance");
    return check_periods(invocation->arena, &periods, error);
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
        read_gate(invocation, &gate, error) ? judge(invocation, &gate, error) : NULL;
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
    .summary = "Fail if results miss a requirement or are worse than earlier ones, as for CI",
    .examples = "  fleetsim check results/results.json --require 'today:wait.p95<=1h'\n"
                "  fleetsim check results/results.json --require 'validation.verdict>=rough'\n"
                "  fleetsim check results/results.json --save baseline.json\n"
                "  fleetsim check results/results.json --baseline baseline.json --tolerance 5% \\\n"
                "      --tolerance wait.max=any --junit junit.xml\n"
                "  fleetsim check trend/trend.json --tolerance 20% --tolerance idle_gpus=5%\n",
    .options = {OPTIONS},
    .run = run,
};
