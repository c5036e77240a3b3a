#include "report/sweep.h"
#include "report/html/sweep_charts.h"
#include "report/html/widgets/table.h"

#include <string.h>

/* Beyond these a page is too heavy to read, and sweep.csv has the rest. */
enum { MOST_SCENARIOS = 48, MOST_BEATEN_ROWS = 200 };

static size_t scenarios_shown(const struct pareto *pareto)
{
    return pareto->scenarios.count < MOST_SCENARIOS ? pareto->scenarios.count : MOST_SCENARIOS;
}

static void put_tile(struct html *page, size_t count, const char *noun, const char *detail)
{
    html_put(page, "<div><b>%zu</b>%s%s%s</div>", count, noun, count == 1 ? "" : "s", detail);
}

static void put_introduction(struct html *page, const struct pareto *pareto)
{
    const struct grid *grid = pareto->grid;
    if (grid->design->description)
        html_put(page, "<p>%s</p>\n", grid->design->description);
    if (pareto->synthetic)
        html_put(page, "<p class=\"banner\">Jobs are synthetic, and describe no real site.</p>\n");
    html_put(page, "<div class=\"tiles\">");
    put_tile(page, grid->variants.count, "setting", "");
    put_tile(page, pareto->scenarios.count, "scenario", ": a trace, a cluster and a load");
    put_tile(page, grid->design->seeds.count, "seed", "");
    put_tile(page, grid->cells.count, "cell", ", each a row of sweep.csv");
    html_put(page, "</div>\n");
    if (scenarios_shown(pareto) < pareto->scenarios.count)
        html_put(page, "<p class=\"banner\">This page shows the first %d scenarios.</p>\n",
                 MOST_SCENARIOS);
    if (pareto->warnings.count)
        html_put(page, "<p class=\"banner\">There are <a href=\"#notes\">warnings</a>.</p>\n");
}

static void put_standing(struct html *page, const struct pareto *pareto,
                         const struct standing *standing)
{
    const struct design *design = pareto->grid->design;
    html_table_row(page, NULL, standing->variant->name);
    if (standing->incomplete)
        html_table_text(page, "leaves work unserved");
    else if (standing->breaks)
        html_table_text(page, arena_format(page->arena, "breaks %s", standing->breaks));
    else
        html_table_text(page, standing->beaten_by ? standing->beaten_by->variant->name : "nothing");
    for (size_t i = 0; i < design->watched.count; i++) {
        enum unit unit = sweep_unit(&pareto->watched[i]);
        struct spread spread = standing->figures[i];
        if (!pareto->shown[i])
            continue;
        html_table_cell(page, standing_is_unbeaten(standing) ? "better" : "", spread.mean,
                        quantity_text(unit, spread.mean).text);
        if (spread.high > spread.low)
            html_put(page, "<small>%s to %s</small>", quantity_text(unit, spread.low).text,
                     quantity_text(unit, spread.high).text);
    }
    html_table_figure(page, UNIT_AMOUNT, standing->unserved_gpu_hours);
}

static void put_standings(struct html *page, const struct pareto *pareto,
                          const struct scenario *scenario)
{
    const struct design *design = pareto->grid->design;
    size_t count = pareto->grid->variants.count;
    size_t beaten = 0;
    text_list cautions = sweep_cautions(page->arena, pareto, scenario);
    for (size_t i = 0; i < cautions.count; i++)
        html_put(page, "<p class=\"banner\">%s</p>\n", cautions.items[i]);
    html_table_begin(page, "Settings", "<Setting|<Beaten by");
    for (size_t i = 0; i < design->watched.count; i++)
        if (pareto->shown[i])
            html_table_heading(page, NULL, sweep_figure_name(page->arena, &pareto->watched[i]));
    html_table_heading(page, NULL, "unserved GPU-hours");
    for (size_t i = 0; i < count; i++)
        if (standing_is_unbeaten(&scenario->standings[i]))
            put_standing(page, pareto, &scenario->standings[i]);
    for (size_t i = 0; i < count; i++)
        if (!standing_is_unbeaten(&scenario->standings[i]) && beaten++ < MOST_BEATEN_ROWS)
            put_standing(page, pareto, &scenario->standings[i]);
    html_table_end(page);
    if (beaten > MOST_BEATEN_ROWS)
        html_put(page, "<p class=\"note\">%zu more %s beaten.</p>\n", beaten - MOST_BEATEN_ROWS,
                 beaten == MOST_BEATEN_ROWS + 1 ? "is" : "are");
    html_put(page, "<div class=\"pair\">");
    sweep_draw_trade_offs(page, pareto, scenario);
    html_put(page, "</div>\n");
}

static void put_curves(struct html *page, const struct pareto *pareto,
                       const struct scenario *scenario)
{
    if (!sweep_draw_curves(page, pareto, scenario))
        html_missing(page,
                     "No figure moves with a parameter that is a number or a duration. The "
                     "study's \"parameters\" say what to vary, and its \"figures\" what to draw.");
}

static void put_each_scenario(struct html *page, const struct pareto *pareto,
                              void (*put)(struct html *, const struct pareto *,
                                          const struct scenario *))
{
    if (pareto->scenarios.count == 1) {
        if (*pareto->scenarios.items->name)
            html_put(page, "<h3>%s</h3>\n", pareto->scenarios.items->name);
        put(page, pareto, pareto->scenarios.items);
        return;
    }
    html_tabs_begin(page);
    for (size_t i = 0; i < scenarios_shown(pareto); i++) {
        html_tab_begin(page, pareto->scenarios.items[i].name, !i);
        put(page, pareto, &pareto->scenarios.items[i]);
        html_tab_end(page);
    }
    html_tabs_end(page);
}

static void put_loads(struct html *page, const struct pareto *pareto)
{
    size_t loads = pareto->grid->design->loads.count;
    size_t drawn = 0;
    html_section(page, "loads", "As demand grows", "Load");
    for (size_t i = 0; i < scenarios_shown(pareto); i += loads)
        drawn += sweep_draw_loads(page, pareto, &pareto->scenarios.items[i]);
    if (!drawn)
        html_missing(page, "This takes two loads that are plain factors, and a figure that moves.");
}

static void put_notes(struct html *page, const struct pareto *pareto)
{
    html_section(page, "notes", "Warnings and assumptions", "Assumptions");
    html_list(page, &pareto->warnings);
    html_list(page, &pareto->assumptions);
    html_put(page, "<details><summary>The study file</summary><pre>");
    char *rest =
        arena_text(page->arena, json_print(page->arena, pareto->grid->design->reader.root));
    for (char *at = rest; (at = strchr(at, '\t'));)
        *at = ' ';
    while (rest)
        html_put(page, "%s\n", strsep(&rest, "\n"));
    html_put(page, "</pre></details>\n");
}

const char *sweep_html(struct arena *arena, const struct pareto *pareto)
{
    struct html page = {arena};
    put_introduction(&page, pareto);
    html_section(&page, "unbeaten", "The settings that nothing beats", "Settings");
    html_put(&page, "<p class=\"note\">%s A range is %s.</p>\n", sweep_rule(arena, pareto),
             pareto->grid->design->seeds.count > 1 ? "from the lowest seed to the highest"
                                                   : "the replicas' 95% interval");
    put_each_scenario(&page, pareto, put_standings);
    html_section(&page, "curves", "What each parameter trades", "Curves");
    html_put(&page,
             "<p class=\"note\">A value such as never has no place on an axis, and is only in "
             "the table above.</p>\n");
    put_each_scenario(&page, pareto, put_curves);
    if (pareto->grid->design->loads.count > 1)
        put_loads(&page, pareto);
    put_notes(&page, pareto);
    return html_document(&page, "A sweep of scheduling policies");
}
