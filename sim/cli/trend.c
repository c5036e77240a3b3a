#include "report/trend.h"
#include "base/error.h"
#include "cli/details.h"
#include "cli/repeat.h"
#include "cli/report_folder.h"
#include "study/trend/subject.h"
#include "traces/load.h"
#include "traces/summary.h"

#include <stdio.h>

extern const struct command trend_command;

enum { USUAL_TOP = 10 };

static const struct option_spec OPTIONS[] = {
    {"output", 'o', "DIR", "write report.html and trend.json"},
    {"note", 0, "TEXT", "a caution for the top of the report, such as what was deployed when"},
    {"json", 0, NULL, "print every figure as JSON, in place of the tables"},
    {"markdown", 0, NULL, "print the answer and the tables as Markdown"},
    {"top", 0, "N", "how many teams a table shows (default: 10)"},
    {0},
};

static const char *text_of(const struct invocation *invocation, const struct trend *trend,
                           size_t top)
{
    struct arena *arena = invocation->arena;
    const settings *given = &invocation->given;
    if (settings_switch(given, "json"))
        return arena_format(arena, "%s\n", json_print(arena, trend->json));
    if (settings_switch(given, "markdown"))
        return trend_markdown(arena, trend, top, settings_text(given, "note"));
    struct text_view *view = details_view(invocation, settings_text(given, "output"));
    view->details |= settings_text(given, "top") != NULL; /* the teams' tables are details */
    return trend_text(view, trend, top);
}

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const settings *given = &invocation->given;
    int64_t top = USUAL_TOP;
    struct trend_subject subject;
    struct output_folder *folder = NULL;
    if (settings_switch(given, "json") && settings_switch(given, "markdown"))
        return error_input(error, "give --json or --markdown, and not both");
    if (!settings_integer(given, "top", 1, INT32_MAX, &top, error) ||
        !report_folder_open(invocation, "trend.json", &folder, error) ||
        !trend_load(arena, &invocation->operands, given, &subject, error))
        return false;
    const struct trend *trend = trend_make(arena, &subject, error);
    if (!trend)
        return false;
    if (folder &&
        !report_folder_save(
            arena, folder, "trend.json", trend->json,
            report_of_trend(arena, trend, repeat_origin(&trend_command, invocation)), error))
        return false;
    command_warn(invocation, &trend->about->warnings);
    fputs(text_of(invocation, trend, (size_t)top), stdout);
    return true;
}

const struct command trend_command = {
    .name = "trend",
    .operands = "TRACE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Set a site's recorded months or weeks side by side, and say what changed",
    .examples = "  fleetsim trend site\n"
                "  fleetsim trend march.txt april.txt -c cluster.json --usage dcgm/ -o trend\n"
                "  fleetsim trend sacct.txt --by 14d --window 2026-03-02.. --markdown\n",
    .options = {TREND_OPTIONS, OPTIONS, DETAILS_OPTIONS, TRACE_OPTIONS, SIGNAL_OPTIONS},
    .run = run,
};
