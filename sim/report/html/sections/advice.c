/* The first screen of an advice: the options by their worth, and the steps. */
#include "report/summary/advice.h"
#include "report/html/sections/sections.h"
#include "report/text/deploy.h"

#include <ctype.h>

static const char *heading_of(struct arena *arena, const char *text)
{
    return text_starts_with(text, "p95")
               ? text
               : arena_format(arena, "%c%s", toupper((unsigned char)*text), text + 1);
}

/* What the cell of that column sorts by. */
static double order_of(const struct proposal *proposal, size_t column)
{
    const double values[] = {0,
                             proposal->worth.likely,
                             proposal->yearly_cost > 0 ? -proposal->yearly_cost
                                                       : proposal->worth.likely,
                             proposal->result->figures[HEADLINE_WAIT_MEAN],
                             proposal->result->figures[HEADLINE_WAIT_P95],
                             proposal->weeks_won,
                             proposal->months.likely};
    return values[column];
}

static void put_options(const struct report *report, const struct advice *advice)
{
    struct html *page = report->page;
    advice_rows rows = advice_table(report->arena, advice);
    size_t last = rows.items->cells.count - 1;
    text_buffer headings = {0};
    for (size_t column = 0; column <= last; column++)
        text_append(report->arena, &headings, "%s%s%s", column ? "|" : "", column % last ? "" : "<",
                    heading_of(report->arena, rows.items->cells.items[column]));
    html_table_begin(page, "The options", headings.items);
    for (const struct advice_row *row = rows.items + 1; row < rows.items + rows.count; row++) {
        const struct proposal *proposal = row->proposal;
        html_table_row(
            page, html_series_colour((size_t)(proposal->result - advice->results->policies.items)),
            proposal->label);
        if (proposal->follows)
            html_put(page, "<small>%s%s</small>", proposal->follows->follows ? "and " : "",
                     proposal->action);
        for (size_t column = 1; column < last; column++)
            html_table_cell(page, proposal == advice->recommended ? "better" : "",
                            order_of(proposal, column), row->cells.items[column]);
        html_table_text(page, row->cells.items[last]);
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
            html_put(page, "<details><summary>Its configuration</summary><pre>%s</pre></details>",
                     lines);
        html_put(page, "</li>\n");
    }
    html_put(page, "</ol>\n");
}

void section_advice_options(const struct report *report, const struct advice *advice)
{
    text_list notes = advice_notes(report->arena, advice);
    html_section(report->page, "worth", "What each option is worth", "Worth");
    put_options(report, advice);
    for (size_t i = 0; i < notes.count; i++)
        html_put(report->page, "<p class=\"note\">%s</p>\n", notes.items[i]);
}
