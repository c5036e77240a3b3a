/* Host calls by which a module speaks to the user. */
#include "base/error.h"
#include "engine/host/host.h"
#include "engine/state.h"

static struct findings *findings_of(const fsim_host *host)
{
    return replay_of(host)->terms.findings;
}

/* Declares `text`, made from the calling function's format and arguments. */
#define FORMAT_TEXT(host, format)                                                                  \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *text = arena_vformat(findings_of(host)->arena, format, arguments);                 \
    va_end(arguments)

FSIM_PRINTF(2, 3) static bool reject(const fsim_host *host, const char *format, ...)
{
    host_require_setup(host);
    FORMAT_TEXT(host, format);
    return error_input(replay_of(host)->error, "%s", text);
}

FSIM_PRINTF(2, 3) static void cannot_act(const fsim_host *host, const char *format, ...)
{
    struct findings *findings = findings_of(host);
    FORMAT_TEXT(host, format);
    PUSH(findings->arena, findings->powerless, (struct remark){module_of(host)->hooks->name, text});
}

static void add_figure(const fsim_host *host, int team, const char *name, double value)
{
    struct findings *findings = findings_of(host);
    struct finding found = {module_of(host)->hooks->name, arena_text(findings->arena, name), team,
                            value};
    PUSH(findings->arena, findings->figures, found);
}

static void figure(const fsim_host *host, const char *name, double value)
{
    add_figure(host, FSIM_EVERY_TEAM, name, value);
}

static void team_figure(const fsim_host *host, int team, const char *name, double value)
{
    host_require_index(host, team, host->census->teams);
    add_figure(host, team, name, value);
}

static void describe(const fsim_host *host, const fsim_figure *given)
{
    struct findings *findings = findings_of(host);
    host_require(host, given && given->size == sizeof *given && given->name,
                 "described a figure without its size or its name");
    host_require(host,
                 (unsigned)given->unit <= FSIM_UNIT_MONEY_A_YEAR &&
                     given->better >= FSIM_LOWER_IS_BETTER &&
                     given->better <= FSIM_HIGHER_IS_BETTER,
                 "gave a figure an unknown unit or direction");
    fsim_figure copy = *given;
    copy.name = arena_text(findings->arena, given->name);
    copy.label = given->label ? arena_text(findings->arena, given->label) : copy.name;
    copy.cost = given->cost ? arena_text(findings->arena, given->cost) : NULL;
    PUSH(findings->arena, findings->described,
         (struct described_figure){module_of(host)->hooks->name, copy});
}

static void declare(const fsim_host *host, unsigned traits)
{
    struct findings *findings = findings_of(host);
    const fsim_module *module = module_of(host)->hooks;
    if (traits & ~findings_traits(findings, module))
        PUSH(findings->arena, findings->declared, (struct declaration){module, traits});
}

FSIM_PRINTF(2, 3) static void assume(const fsim_host *host, const char *format, ...)
{
    FORMAT_TEXT(host, format);
    text_note(findings_of(host)->arena, &findings_of(host)->assumptions, "%s", text);
}

FSIM_PRINTF(2, 3) static void warn(const fsim_host *host, const char *format, ...)
{
    FORMAT_TEXT(host, format);
    text_note(findings_of(host)->arena, &findings_of(host)->warnings, "%s", text);
}

FSIM_PRINTF(3, 4)
static void deploy(const fsim_host *host, const char *target, const char *format, ...)
{
    struct findings *findings = findings_of(host);
    FORMAT_TEXT(host, format);
    struct deployed_lines lines = {module_of(host)->hooks, arena_text(findings->arena, target),
                                   text};
    PUSH(findings->arena, findings->deployment, lines);
}

static const char *quote(const fsim_host *host, const char *name)
{
    return text_quoted(replay_of(host)->arena, name);
}

static fsim_span window(const fsim_host *host)
{
    return replay_of(host)->terms.window;
}

void host_add_reporting(fsim_host *host)
{
    host->reject = reject;
    host->cannot_act = cannot_act;
    host->figure = figure;
    host->team_figure = team_figure;
    host->describe = describe;
    host->declare = declare;
    host->assume = assume;
    host->warn = warn;
    host->deploy = deploy;
    host->quote = quote;
    host->window = window;
}
