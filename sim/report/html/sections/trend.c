#include "report/trend.h"
#include "report/html/sections/sections.h"
#include "report/html/widgets/bars.h"

enum { MOST_TEAMS = 100, MOST_COLUMNS = 26 };

static void put_table(const struct report *report, const struct trend_table *table)
{
    struct html *page = report->page;
    html_table_begin(page, table->title,
                     arena_format(report->arena, "<%s", *table->headings.items));
    for (size_t i = 1; i < table->headings.count; i++)
        html_table_heading(page, NULL, table->headings.items[i]);
    for (size_t i = 0; i < table->cells.count; i++) {
        struct trend_cell cell = table->cells.items[i];
        if (i % table->headings.count)
            html_table_value(page, isnan(cell.value) ? "faint" : "", cell.unit, cell.value,
                             cell.text);
        else
            html_table_row(page, NULL, cell.text);
    }
    html_table_end(page);
}

/* In GPUs, so that a short month and a partial one stand on the same scale. */
static void put_bars(const struct report *report, const struct trend *trend)
{
    static const struct bar_part PARTS[] = {{"Busy", "busy"},
                                            {"Held but idle", "idle_other"},
                                            {"Serving headroom", "idle_serving"},
                                            {"Held, use not measured", "unmeasured"}};
    struct arena *arena = report->arena;
    struct bars bars = {arena_format(arena, "The %ss that jobs held, on average", report->unit),
                        UNIT_AMOUNT, arena_format(arena, "%ss", report->unit), PARTS,
                        COUNT_OF(PARTS)};
    EACH_PERIOD(trend, period)
    {
        const double *figures = period->overall.figures;
        double hours = time_in_hours(period->recorded);
        if (!period->recorded)
            continue;
        double *values = NEW_ARRAY(arena, double, COUNT_OF(PARTS));
        values[0] = fmax(0, figures[TREND_BUSY_HOURS] / hours);
        values[1] = fmax(0, figures[TREND_IDLE_GPUS]);
        values[2] = fmax(0, figures[TREND_SERVING_IDLE_HOURS] / hours);
        values[3] = figures[TREND_UNMEASURED_HOURS] / hours;
        PUSH(arena, bars.rows,
             (struct bar){arena_format(arena, "%s%s", period->label, period->whole ? "" : "*"),
                          NULL, values});
    }
    html_bars(report->page, &bars);
}

void section_trend(const struct report *report, const struct trend *trend)
{
    struct html *page = report->page;
    struct trend_tables all = trend_tabulate(report->arena, trend, MOST_TEAMS, MOST_COLUMNS);
    html_section(page, "periods", "The site, period by period", "Periods");
    if (trend->has_starts)
        put_bars(report, trend);
    for (size_t i = 0; i < all.tables.count; i++) {
        if (i == all.of_the_site)
            html_section(page, "teams", "Each team", "Teams");
        html_put(page, "<h3>%s</h3>", all.tables.items[i].title);
        put_table(report, &all.tables.items[i]);
        if (i + 1 == all.of_the_site)
            html_put(page, "<p class=\"note\">%s</p>\n",
                     text_join(report->arena, &all.legend, " "));
    }
}
