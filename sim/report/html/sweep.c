#include "report/sweep.h"
#include "report/html/sweep_charts.h"
#include "report/html/widgets/table.h"
#include "report/summary/sweep/finding.h"
#include "report/summary/sweep/words.h"

#include <string.h>

/* Beyond these a page is too heavy to read, and sweep.csv has the rest. */
enum { MOST_SCENARIOS = 48, MOST_BEATEN_ROWS = 200 };

static size_t scenarios_shown(const struct pareto *pareto)
{
    return pareto->scenarios.count < MOST_SCENARIOS ? pareto->scenarios.count : MOST_SCENARIOS;
}

static void put_finding(struct html *page, const struct pareto *pareto,
                        const struct sweep_finding *finding)
{
    html_put(page, "<p class=\"note\">%s %s</p>\n", sweep_extent(page->arena, pareto),
             pareto->grid->design->description);
    for (size_t i = 0; i < finding->cautions.count; i++)
        html_put(page, "<p class=\"banner\">%s</p>\n", finding->cautions.items[i]);
    if (pareto->warnings.count)
        html_put(page, "<p class=\"banner\">There are <a href=\"#notes\">warnings</a>.</p>\n");
    html_put(page, "<dl class=\"answer\">");
    for (size_t i = 0; i < finding->parts.count; i++)
        html_put(page, "<dt>%s</dt><dd>%s</dd>\n", finding->parts.items[i].subject,
                 finding->parts.items[i].text);
    html_put(page, "</dl>\n");
    for (size_t i = 0; i < pareto->grid->design->watched.count; i++)
        if (pareto->shown[i] && !strcmp(pareto->watched[i].path, "owner_wait"))
            html_put(page, "<p class=\"note\">The owners' wait is how long teams wait for their "
                           "own guaranteed GPUs.</p>\n");
    if (scenarios_shown(pareto) < pareto->scenarios.count)
        html_put(page, "<p class=\"banner\">This page shows the first %d scenarios.</p>\n",
                 MOST_SCENARIOS);
}

static void put_standing(struct html *page, const struct pareto *pareto,
                         const struct scenario *scenario, const struct standing *standing)
{
    html_table_row(page, NULL, standing->variant->name);
    html_put(page, "<small>%s</small>", sweep_verdict(page->arena, scenario, standing));
    for (size_t i = 0; i < pareto->grid->design->watched.count; i++) {
        enum unit unit = sweep_unit(&pareto->watched[i]);
        struct spread spread = standing->figures[i];
        if (!pareto->shown[i])
            continue;
        html_table_value(page, standing == scenario->take ? "better" : "", unit, spread.mean,
                         sweep_value(page->arena, pareto, standing, i));
        if (spread.high > spread.low)
            html_put(page, "<small>%s to %s</small>",
                     quantity_text(unit, spread.mean < 0 ? spread.low : fmax(spread.low, 0)).text,
                     quantity_text(unit, spread.high).text);
    }
    html_table_figure(page, UNIT_AMOUNT, standing->unserved_gpu_hours);
}

static void put_standings(struct html *page, const struct pareto *pareto,
                          const struct scenario *scenario)
{
    const struct design *design = pareto->grid->design;
    size_t beaten = 0;
    html_table_begin(page, "Settings", "<Setting");
    for (size_t i = 0; i < design->watched.count; i++)
        if (pareto->shown[i])
            html_table_heading(page, NULL, sweep_figure_name(page->arena, &pareto->watched[i]));
    html_table_heading(page, NULL, "unserved GPU-hours");
    for (size_t i = 0; i < pareto->grid->variants.count; i++) {
        const struct standing *standing = &scenario->standings[i];
        if (standing == scenario->take || standing_is_unbeaten(standing) ||
            beaten++ < MOST_BEATEN_ROWS)
            put_standing(page, pareto, scenario, standing);
    }
    html_table_end(page);
    if (beaten > MOST_BEATEN_ROWS)
        html_put(page, "<p class=\"note\">%zu more %s beaten.</p>\n", beaten - MOST_BEATEN_ROWS,
                 beaten == MOST_BEATEN_ROWS + 1 ? "is" : "are");
}

static void put_trade_offs(struct html *page, const struct pareto *pareto,
                           const struct scenario *scenario)
{
    html_put(page, "<div class=\"pair\">");
    size_t drawn = sweep_draw_trade_offs(page, pareto, scenario);
    html_put(page, "</div>\n");
    if (!drawn)
        html_missing(page, "There is no trade to draw: that takes two objectives that differ "
                           "between the settings.");
}

static void put_curves(struct html *page, const struct pareto *pareto,
                       const struct scenario *scenario)
{
    const struct design *design = pareto->grid->design;
    for (size_t i = 0; i < design->parameters.count; i++) {
        if (design->parameters.items[i].values.count < 2)
            continue;
        html_put(page, "<h3>Varying %s</h3><p>%s</p><div class=\"pair\">",
                 design->parameters.items[i].name,
                 finding_of_parameter(page->arena, pareto, scenario, i));
        sweep_draw_curves(page, pareto, scenario, i);
        html_put(page, "</div>\n");
    }
}

static void put_each_scenario(struct html *page, const struct pareto *pareto,
                              void (*put)(struct html *, const struct pareto *,
                                          const struct scenario *))
{
    if (pareto->scenarios.count == 1) {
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
        html_missing(page, "The first objective is the same at every load.");
}

static void put_notes(struct html *page, const struct pareto *pareto)
{
    html_section(page, "notes", "Warnings and assumptions", "Assumptions");
    html_list(page, &pareto->warnings);
    html_list(page, &pareto->assumptions);
    char *study =
        arena_text(page->arena, json_print(page->arena, pareto->grid->design->reader.root));
    for (char *at = study; (at = strchr(at, '\t'));)
        *at = ' ';
    html_folded_lines(page, "The study file", study);
}

static const char *range_of(const struct pareto *pareto)
{
    return pareto->grid->design->seeds.count > 1 ? "from the lowest seed to the highest"
                                                 : "the replicas' 95% interval";
}

const char *sweep_html(struct arena *arena, const struct pareto *pareto)
{
    const struct grid *grid = pareto->grid;
    const struct action_site *site = &scenario_baseline(pareto->scenarios.items)->site;
    struct html page = {arena, .hours = arena_format(arena, "%s-hours", site->unit),
                        .currency = site->currency};
    struct sweep_finding finding = sweep_finding(arena, pareto);
    put_finding(&page, pareto, &finding);
    if (grid->variants.count > 1) {
        html_section(&page, "trades", "What each gain costs", "Trade-offs");
        html_put(
            &page,
            "<p class=\"note\">Each point is a setting. The ringed one is the one to take, and "
            "one with a broken outline is ruled out. An upright stroke is %s.</p>\n",
            range_of(pareto));
        put_each_scenario(&page, pareto, put_trade_offs);
    }
    if (grid->variants.count > grid->design->policies.count) {
        html_section(&page, "curves", "What each parameter does", "Parameters");
        html_put(&page, "<p class=\"note\">A line keeps the other parameters fixed, and a dotted "
                        "level is the baseline. A figure that does not clearly move is not drawn."
                        "</p>\n");
        put_each_scenario(&page, pareto, put_curves);
    }
    if (grid->design->loads.count > 1)
        put_loads(&page, pareto);
    html_section(&page, "unbeaten", "Every setting", "Settings");
    put_each_scenario(&page, pareto, put_standings);
    html_put(&page, "<p class=\"note\">%s A range is %s.</p>\n", sweep_rule(arena, pareto),
             range_of(pareto));
    put_notes(&page, pareto);
    return html_document(&page, finding.headline);
}
