#include "report/sweep.h"
#include "report/summary/sweep/finding.h"
#include "report/summary/sweep/words.h"
#include "report/text/table.h"

enum { MOST_FIGURES = 4, MOST_ROWS = 12 };

static void put_row(struct arena *arena, struct text_table *table, const struct pareto *pareto,
                    const struct standing *standing, const size_t *columns, size_t count)
{
    text_table_cell(table, "%s", standing->variant->name);
    for (size_t i = 0; i < count; i++)
        text_table_cell(table, "%s", sweep_value(arena, pareto, standing, columns[i]));
}

/* Of many settings, those that the finding names and the first that nothing beats. */
static void show_scenario(struct text_view *view, const struct pareto *pareto,
                          const struct scenario *scenario, text_buffer *out)
{
    struct arena *arena = view->arena;
    size_t variants = pareto->grid->variants.count;
    size_t columns[MOST_FIGURES];
    size_t count = 0;
    size_t rows = 0;
    for (size_t i = 0; i < pareto->grid->design->watched.count && count < MOST_FIGURES; i++)
        if (pareto->shown[i])
            columns[count++] = i;
    struct text_table *table =
        text_table_create(arena, arena_format(arena, "L%.*sl", (int)count, "rrrr"));
    text_table_cell(table, "%s", *scenario->name ? scenario->name : "setting");
    for (size_t i = 0; i < count; i++)
        text_table_cell(table, "%s", sweep_figure_name(arena, &pareto->watched[columns[i]]));
    text_table_cell(table, "%s", "");
    for (const struct standing *standing = scenario->standings;
         standing < scenario->standings + variants; standing++)
        if (variants <= MOST_ROWS || standing == scenario->standings ||
            standing == scenario->take || standing == scenario->best ||
            (standing_is_unbeaten(standing) && ++rows < MOST_ROWS) ||
            text_view_shows(view, "every setting")) {
            put_row(arena, table, pareto, standing, columns, count);
            text_table_cell(table, "%s", sweep_verdict(arena, scenario, standing));
        }
    text_append(arena, out, "\n");
    text_table_print(table, 0, out);
}

const char *sweep_text(struct text_view *view, const struct pareto *pareto)
{
    struct arena *arena = view->arena;
    struct sweep_finding finding = sweep_finding(arena, pareto);
    text_buffer out = {0};
    text_paragraph(arena, &out, "", arena_format(arena, "%s.", finding.headline));
    text_paragraph(arena, &out, "", sweep_extent(arena, pareto));
    for (size_t i = 0; i < finding.cautions.count; i++)
        text_paragraph(arena, &out, "", finding.cautions.items[i]);
    text_append(arena, &out, "\n");
    for (size_t i = 0; i < finding.parts.count; i++)
        text_paragraph(arena, &out, "  - ",
                       arena_format(arena, "%s: %s", finding.parts.items[i].subject,
                                    finding.parts.items[i].text));
    for (size_t i = 0; i < pareto->scenarios.count; i++)
        if (!i || text_view_shows(view, "a table for each scenario"))
            show_scenario(view, pareto, &pareto->scenarios.items[i], &out);
    if (view->details)
        TEXT_NOTE(view, "%s", sweep_rule(arena, pareto));
    return text_view_end(view, &pareto->assumptions, &out);
}
