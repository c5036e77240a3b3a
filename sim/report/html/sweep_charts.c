#include "report/html/sweep_charts.h"

#include "report/sweep.h"

#include <stdlib.h>

/* More lines than this cannot be told apart, and an axis that spans more is logarithmic. */
enum { MOST_LINES = 16, WIDE_RATIO = 20 };

/* A chart that is being filled, with its series by name. */
struct drawing {
    struct html *page;
    struct chart chart;
    struct names *series;
    struct spread x, y; /* the range of each */
    bool by_policy;     /* its series are policies, which keep their colours from chart to chart */
};

enum unit sweep_unit(const struct figure_row *figure)
{
    return figure->unit == UNIT_COUNT ? UNIT_AMOUNT : figure->unit;
}

static struct axis axis_of(struct html *page, const struct pareto *pareto, size_t watched)
{
    const struct figure_row *figure = &pareto->watched[watched];
    return (struct axis){sweep_figure_name(page->arena, figure), sweep_unit(figure)};
}

static struct drawing begin(struct html *page, struct axis x, struct axis y)
{
    const char *title = arena_format(page->arena, "%s against %s", y.title, x.title);
    return (struct drawing){
        page, {title, x, y}, names_create(page->arena), {0, NAN, NAN}, {0, NAN, NAN}};
}

static struct spread stretched(struct spread range, double value)
{
    return (struct spread){0, fmin(range.low, value), fmax(range.high, value)};
}

static void plot(struct drawing *drawing, const char *series, double x, struct spread y,
                 const struct standing *standing)
{
    struct arena *arena = drawing->page->arena;
    if (isnan(x) || isnan(y.mean))
        return;
    size_t number = (size_t)names_add(drawing->series, series);
    size_t colour = drawing->by_policy ? standing->variant->policy : number;
    RESERVE(arena, drawing->chart.series, number + 1);
    if (number == drawing->chart.series.count)
        PUSH(arena, drawing->chart.series,
             (struct chart_series){series, html_series_colour(colour)});
    const char *note = arena_format(arena, "%s%s", standing->variant->name,
                                    standing->incomplete ? " (serves less work)" : "");
    PUSH(arena, drawing->chart.series.items[number].points,
         (struct chart_point){x, y.mean, y.low, y.high, note});
    drawing->x = stretched(drawing->x, x);
    drawing->y = stretched(drawing->y, y.mean);
}

static int by_x(const void *left, const void *right)
{
    double a = ((const struct chart_point *)left)->x;
    double b = ((const struct chart_point *)right)->x;
    return (a > b) - (a < b);
}

static bool is_wide(struct spread range)
{
    return range.low > 0 && range.high > WIDE_RATIO * range.low;
}

/* Only if both axes vary. */
static size_t draw(struct drawing *drawing, bool joined)
{
    struct chart *chart = &drawing->chart;
    if (!(drawing->x.high > drawing->x.low && drawing->y.high > drawing->y.low))
        return 0;
    if (joined && chart->series.count > MOST_LINES) {
        chart->title = arena_format(drawing->page->arena, "%s (%d of %zu lines)", chart->title,
                                    MOST_LINES, chart->series.count);
        chart->series.count = MOST_LINES;
    }
    for (size_t i = 0; joined && i < chart->series.count; i++) {
        struct chart_series *series = &chart->series.items[i];
        series->joined = true;
        qsort(series->points.items, series->points.count, sizeof *series->points.items, by_x);
    }
    chart->x.logarithmic = is_wide(drawing->x);
    chart->y.logarithmic = is_wide(drawing->y);
    html_chart(drawing->page, chart);
    return 1;
}

/* NAN for a word, and for "never". */
static double position_of(const char *value)
{
    double number;
    fsim_time length;
    if (number_parse(value, &number))
        return number;
    return duration_parse(value, &length) && length != FSIM_NEVER ? time_in_seconds(length)
                                                                  : (double)NAN;
}

static struct axis parameter_axis(const struct design_parameter *parameter)
{
    struct axis axis = {parameter->name, UNIT_AMOUNT};
    for (size_t i = 0; i < parameter->values.count; i++) {
        const char *value = parameter->values.items[i];
        if (!number_parse(value, &(double){0}) && !isnan(position_of(value)))
            axis.unit = UNIT_DURATION;
    }
    return axis;
}

/* The policy, with its parameters but the one that varies along the line. */
static const char *line_name(struct arena *arena, const struct design *design,
                             const struct variant *variant, size_t varied)
{
    text_buffer name = {0};
    text_append(arena, &name, "%s", variant->label);
    for (size_t i = 0; i < design->parameters.count; i++)
        if (i != varied && variant->values[i])
            text_append(arena, &name, " %s=%s", design->parameters.items[i].name,
                        variant->values[i]);
    return name.items;
}

static size_t draw_curve(struct html *page, const struct pareto *pareto,
                         const struct scenario *scenario, size_t parameter, size_t watched)
{
    const struct design *design = pareto->grid->design;
    struct drawing drawing = begin(page, parameter_axis(&design->parameters.items[parameter]),
                                   axis_of(page, pareto, watched));
    for (size_t i = 0; i < pareto->grid->variants.count; i++) {
        const struct standing *standing = &scenario->standings[i];
        const char *value = standing->variant->values[parameter];
        if (value)
            plot(&drawing, line_name(page->arena, design, standing->variant, parameter),
                 position_of(value), standing->figures[watched], standing);
    }
    return draw(&drawing, true);
}

size_t sweep_draw_curves(struct html *page, const struct pareto *pareto,
                         const struct scenario *scenario)
{
    const struct design *design = pareto->grid->design;
    size_t drawn = 0;
    for (size_t parameter = 0; parameter < design->parameters.count; parameter++) {
        html_put(page, "<div class=\"pair\">");
        for (size_t watched = 0; watched < design->watched.count; watched++)
            drawn += draw_curve(page, pareto, scenario, parameter, watched);
        html_put(page, "</div>\n");
    }
    return drawn;
}

size_t sweep_draw_trade_offs(struct html *page, const struct pareto *pareto,
                             const struct scenario *scenario)
{
    const struct design *design = pareto->grid->design;
    size_t drawn = 0;
    for (size_t other = 1; other < design->watched.count; other++) {
        if (pareto->watched[other].direction == NEITHER_IS_BETTER)
            continue;
        struct drawing drawing =
            begin(page, axis_of(page, pareto, other), axis_of(page, pareto, 0));
        drawing.by_policy = true;
        for (size_t i = 0; i < pareto->grid->variants.count; i++) {
            const struct standing *standing = &scenario->standings[i];
            plot(&drawing, standing->variant->label, standing->figures[other].mean,
                 standing->figures[0], standing);
        }
        drawn += draw(&drawing, false);
    }
    return drawn;
}

size_t sweep_draw_loads(struct html *page, const struct pareto *pareto,
                        const struct scenario *first)
{
    const struct grid *grid = pareto->grid;
    struct drawing drawing =
        begin(page, (struct axis){"load", UNIT_AMOUNT}, axis_of(page, pareto, 0));
    for (const struct scenario *at = first; at < first + grid->design->loads.count; at++) {
        double load = position_of(grid_load_name(page->arena, grid, at->cells));
        for (size_t i = 0; i < grid->variants.count; i++)
            plot(&drawing, grid->variants.items[i].name, load, at->standings[i].figures[0],
                 &at->standings[i]);
    }
    if (grid->design->traces.count * grid->design->clusters.count > 1)
        drawing.chart.title =
            arena_format(page->arena, "%s: %s %s", drawing.chart.title,
                         grid->design->traces.items[first->cells->trace].label,
                         grid->design->clusters.items[first->cells->cluster].label);
    return draw(&drawing, true);
}
