/* An advice: its first screen, its steps, and the table of the options by their worth. */
#include "report/summary/advice.h"
#include "report/delta.h"
#include "report/html/sections/answer.h"
#include "report/summary/rule_words.h"
#include "report/text/deploy.h"

#include <string.h>

static const char *gpus_text(struct arena *arena, const struct proposal *proposal, const char *unit)
{
    double gpus = proposal->worth.likely;
    return advice_worth_text(arena, (struct range){gpus, gpus, gpus}, proposal->limit, unit);
}

/* "" if it has none. */
static const char *range_text(struct arena *arena, const struct proposal *proposal)
{
    struct range worth = proposal->worth;
    if (proposal->limit != WORTH_FOUND || round(worth.low) == round(worth.high))
        return "";
    return arena_format(arena, "(%s to %s)", number_grouped(round(worth.low) + 0.0, 0).text,
                        number_grouped(round(worth.high) + 0.0, 0).text);
}

static struct tile money_tile(const struct report *report, const struct advice *advice)
{
    const struct proposal *advised = advice->recommended;
    double money = advice_money(advice, advised);
    bool is_free = proposal_is_free(advice, advised);
    const char *what = is_free ? "In money" : "It costs";
    if (isnan(money))
        return (struct tile){what, "unknown", "no price was given"};
    return (struct tile){
        what,
        arena_text(report->arena,
                   quantity_money(is_free ? money : -money, report->about->currency).text),
        is_free ? arena_format(report->arena, "a year, which those %ss cost", report->unit)
                : "a year"};
}

static void add_gains(const struct report *report, const struct advice *advice,
                      struct first_screen *screen)
{
    struct arena *arena = report->arena;
    const struct proposal *advised = advice->recommended;
    const char *range = range_text(arena, advised);
    PUSH(arena, screen->gains,
         (struct tile){
             "It is worth", gpus_text(arena, advised, report->unit),
             *range ? arena_format(arena, "in a range of %.*s", (int)strlen(range) - 2, range + 1)
                    : ""});
    PUSH(arena, screen->gains, money_tile(report, advice));
    PUSH(
        arena, screen->gains,
        (struct tile){proposal_is_free(advice, advised) ? "Or a mean wait of" : "The mean wait is",
                      arena_text(arena, headline_text(advised->result, HEADLINE_WAIT_MEAN).text),
                      arena_format(arena, "instead of %s%s",
                                   headline_text(report->ranking.baseline, HEADLINE_WAIT_MEAN).text,
                                   proposal_is_free(advice, advised)
                                       ? arena_format(arena, ", if you keep every %s", report->unit)
                                       : "")});
}

/* The steps of the advice stand above the chart, and need not be spelled out again. */
static const char *name_of(const struct report *report, const struct advice *advice,
                           const struct answer *answer, const struct proposal *proposal)
{
    struct arena *arena = report->arena;
    const struct proposal *step = advice->recommended;
    while (step && step != proposal)
        step = step->follows;
    size_t rules = text_split(arena, proposal_action(arena, proposal), ';').count;
    if (step == advice->recommended && step && rules == 2)
        return "Both changes above";
    if (step && answer->actions.count && rules > 1)
        return arena_format(arena, "The %s%zu changes above",
                            rules < answer->actions.count ? "first " : "", rules);
    if (advice->recommended && proposal->follows == advice->recommended)
        return arena_format(arena, "What is advised, and also %s", proposal->action);
    return capitalized(arena, answer_option(arena, report->results, proposal->result));
}

static const char *remark_on(const struct report *report, const struct advice *advice,
                             const struct proposal *proposal)
{
    if (proposal->breaches.count)
        return "breaks a guardrail";
    if (proposal->yearly_cost > 0)
        return arena_format(report->arena, "costs %s a year",
                            quantity_money(proposal->yearly_cost, report->about->currency).text);
    if (proposal->misses.count)
        return "misses the target";
    if (proposal->is_clear || proposal->offer || proposal == advice->recommended ||
        proposal->worth.high < 0)
        return NULL;
    return proposal->follows->follows ? "adds nothing clear" : "no clear gain";
}

struct first_screen first_screen_of_advice(const struct report *report, const struct advice *advice,
                                           const struct answer *answer)
{
    struct arena *arena = report->arena;
    struct first_screen screen = {
        .chart = {
            arena_format(arena, "What each option is worth, in %ss", report->unit),
            arena_format(arena, "Worth is how many fewer %ss would give %s. A line is its range.",
                         report->unit,
                         advice->has_queue ? "today's waits" : "waits at that service level")}};
    if (advice->recommended)
        add_gains(report, advice, &screen);
    EACH_PROPOSAL (advice, proposal) {
        if (!proposal->follows || !advice_shows(advice, proposal))
            continue;
        const char *range = range_text(arena, proposal);
        struct ranged_bar bar = {name_of(report, advice, answer, proposal),
                                 remark_on(report, advice, proposal),
                                 proposal == advice->recommended ? "chosen"
                                 : proposal->breaches.count      ? "barred"
                                                                 : "",
                                 proposal->worth.likely,
                                 *range ? proposal->worth.low : (double)NAN,
                                 *range ? proposal->worth.high : (double)NAN,
                                 gpus_text(arena, proposal, NULL),
                                 range};
        first_screen_chart(arena, &screen, bar, true);
    }
    first_screen_fit(arena, &screen);
    return screen;
}

/* The figures of advice_table's row, from its second cell on. */
static void put_figures(const struct report *report, const struct advice *advice,
                        const struct advice_row *row)
{
    const struct proposal *proposal = row->proposal;
    const struct {
        enum unit unit;
        double value;
    } figures[] = {{UNIT_AMOUNT, proposal->worth.likely},
                   {UNIT_MONEY_A_YEAR, advice_money(advice, proposal)},
                   {UNIT_DURATION, versus_figure(proposal->result, HEADLINE_WAIT_MEAN)},
                   {UNIT_DURATION, versus_figure(proposal->result, HEADLINE_WAIT_P95)},
                   {UNIT_COUNT, proposal->weeks ? proposal->weeks_won : (double)NAN},
                   {UNIT_AMOUNT, proposal->months.likely}};
    for (size_t i = 0; i + 2 < row->cells.count; i++)
        html_table_value(report->page, proposal == advice->recommended ? "better" : "",
                         figures[i].unit, figures[i].value, row->cells.items[i + 1]);
}

static void put_options(const struct report *report, const struct advice *advice)
{
    struct html *page = report->page;
    advice_rows rows = advice_table(report->arena, advice);
    size_t last = rows.items->cells.count - 1;
    text_buffer headings = {0};
    for (size_t column = 0; column <= last; column++)
        text_append(report->arena, &headings, "%s%s%s", column ? "|" : "", column % last ? "" : "<",
                    text_starts_with(rows.items->cells.items[column], "p95")
                        ? rows.items->cells.items[column]
                        : capitalized(report->arena, rows.items->cells.items[column]));
    text_append(report->arena, &headings, "|<%s", capitalized(report->arena, rows.items->who_pays));
    html_table_begin(page, "options", headings.items);
    for (const struct advice_row *row = rows.items + 1; row < rows.items + rows.count; row++) {
        const struct proposal *proposal = row->proposal;
        html_table_row(
            page, html_series_colour((size_t)(proposal->result - advice->results->policies.items)),
            proposal->label);
        if (proposal->follows && proposal->follows->follows)
            html_put(page, "<small>as “%s”, and %s</small>", proposal->follows->label,
                     proposal->action);
        else if (proposal->follows)
            html_put(page, "<small>%s</small>", proposal->action);
        put_figures(report, advice, row);
        html_table_text(page, row->cells.items[last]);
        html_table_text(page, row->who_pays);
        if (proposal->breaches.count)
            html_put(page, "<small class=\"worse\">It breaks a guardrail: %s.</small>",
                     advice_breach_text(report->arena, advice, proposal->breaches.items));
    }
    html_table_end(page);
}

void section_advice_steps(const struct report *report, const struct advice *advice)
{
    struct html *page = report->page;
    advice_steps steps = advice_steps_of(report->arena, advice);
    if (!steps.count)
        return;
    html_put(page, "<h3>%s</h3><ol>", advice_steps_title(advice));
    for (const struct advice_step *step = steps.items; step < steps.items + steps.count; step++) {
        const char *lines = deploy_change_text(report->arena, step->proposal->result,
                                               step->proposal->follows->result);
        html_put(page, "<li><b>%s</b> %s<br>Who pays: %s", step->action, step->gain,
                 step->who_pays);
        if (*lines)
            html_folded_lines(page, "Its configuration", lines);
        html_put(page, "</li>\n");
    }
    html_put(page, "</ol>\n");
}

static void put_guardrails(const struct report *report, const struct advice *advice)
{
    if (!advice->guardrails.count)
        return;
    html_put(report->page,
             "<details><summary>The guardrails, which an option must keep</summary><ul>");
    for (size_t i = 0; i < advice->guardrails.count; i++) {
        const char *typed = advice->guardrails.items[i].text;
        html_put(report->page, "<li>%s<small><code>%s</code></small></li>\n",
                 sentence_from(report->arena,
                               words_of_target(report->arena, &advice->results->modules, typed)),
                 typed);
    }
    html_put(report->page, "</ul><p class=\"note\"><code>--require</code> adds one, or replaces "
                           "that on the same figure.</p></details>\n");
}

void section_advice_options(const struct report *report, const struct advice *advice)
{
    text_list notes = advice_notes(report->arena, advice, false);
    html_section(report->page, "worth", "What each option is worth", "Worth");
    put_options(report, advice);
    for (size_t i = 0; i < notes.count; i++)
        html_put(report->page, "<p class=\"note\">%s</p>\n", notes.items[i]);
    html_put(report->page,
             "<p class=\"note\">A week is won if its mean wait is shorter than today's. The "
             "verdict is on the worth, "
             "and not on the wait: an option can shorten the mean wait and still spare no %ss. "
             "A gain that is clear on average can have a range that reaches below 0, since the "
             "range is that of a single period.</p>\n",
             report->unit);
    put_guardrails(report, advice);
}
