#include "report/html/sweep_charts.h"

#include "base/guard.h"
#include "report/summary/sweep/words.h"
#include "study/sweep/curve.h"

#include <stdlib.h>

/* More lines than this cannot be told apart, and more than a few leave no room for figures. */
enum { MOST_LINES = 15, MOST_LABELLED_LINES = 3 };

/* An axis that spans more than this is logarithmic. */
enum { WIDE_FIGURES = 20, WIDE_VALUES = 10 };

/* In percent of the axis: marks must lie this far apart, and end this far from its ends. */
static const double LEAST_GAP = 7, MARGIN = 8;

/* The settings that one series joins. */
struct line {
    const char *name;
    standing_list standings;
    size_t parameter; /* that varies along it, if it has several */
};

typedef VECTOR(struct line) line_list;

/* A chart that is being filled. */
struct drawing {
    struct html *page;
    const struct pareto *pareto;
    struct chart chart;
    struct spread x, y; /* the range of each */
};

static struct axis axis_of(struct html *page, const struct pareto *pareto, size_t watched)
{
    const struct figure_row *figure = &pareto->watched[watched];
    return (struct axis){money_heading(page->arena, sweep_figure_name(page->arena, figure),
                                       unit_is_money(figure->unit) ? page->currency : NULL),
                         sweep_unit(figure), .has_zero = true};
}

static struct drawing begin(struct html *page, const struct pareto *pareto, struct axis x,
                            size_t watched)
{
    struct axis y = axis_of(page, pareto, watched);
    const char *title = arena_format(
        page->arena, "%s against %s",
        pareto->watched[watched].label ? pareto->watched[watched].label : y.title, x.title);
    return (struct drawing){page, pareto, {title, x, y}, {0, NAN, NAN}, {0, NAN, NAN}};
}

static struct spread stretched(struct spread range, double value)
{
    return (struct spread){0, fmin(range.low, value), fmax(range.high, value)};
}

/* The first colour is the baseline's grey. */
static void begin_series(struct drawing *drawing, const char *name, size_t colour, bool joined)
{
    PUSH(drawing->page->arena, drawing->chart.series,
         (struct chart_series){name, html_series_colour(colour), joined});
}

/* Adds to the latest series. */
static void plot(struct drawing *drawing, const struct scenario *scenario,
                 const struct standing *standing, struct chart_point point)
{
    struct arena *arena = drawing->page->arena;
    if (isnan(point.x) || isnan(point.y))
        return;
    const char *verdict = sweep_verdict(arena, scenario, standing);
    point.note =
        arena_format(arena, "%s%s%s", standing->variant->name, *verdict ? ": " : "", verdict);
    point.standing = standing == scenario->take       ? POINT_CHOSEN
                     : standing_is_eligible(standing) ? POINT_PLAIN
                                                      : POINT_RULED_OUT;
    PUSH(arena, drawing->chart.series.items[drawing->chart.series.count - 1].points, point);
    drawing->x = stretched(drawing->x, point.x);
    drawing->y = stretched(drawing->y, point.y);
}

static struct chart_point point_of(double x, struct spread y, const char *label)
{
    return (struct chart_point){x, y.mean, y.low, y.high, .label = label};
}

static bool spans(struct spread range, double ratio)
{
    return range.low > 0 && range.high > ratio * range.low;
}

/* Only if both axes vary. */
static size_t draw(struct drawing *drawing, size_t lines)
{
    struct chart *chart = &drawing->chart;
    if (!(drawing->x.high > drawing->x.low && drawing->y.high > drawing->y.low))
        return 0;
    if (lines > MOST_LINES)
        chart->title = arena_format(drawing->page->arena, "%s (%d of %zu lines)", chart->title,
                                    MOST_LINES, lines);
    chart->x.logarithmic |= !chart->x.marks.count && spans(drawing->x, WIDE_FIGURES);
    chart->y.logarithmic = spans(drawing->y, WIDE_FIGURES);
    html_chart(drawing->page, chart);
    return 1;
}

/* Of the variant's parameters, the one that moves that figure most; numbers go before words. */
static size_t main_parameter(struct arena *arena, const struct pareto *pareto,
                             const struct scenario *scenario, const struct variant *variant,
                             size_t watched)
{
    const struct design *design = pareto->grid->design;
    size_t chosen = MAX_PARAMETERS;
    double most = -INFINITY;
    for (size_t i = 0; i < design->parameters.count; i++) {
        standing_list curve = curve_through(arena, pareto, scenario, variant, i);
        struct spread range = {0, NAN, NAN};
        for (size_t at = 0; at < curve.count; at++)
            range = stretched(range, curve.items[at]->figures[watched].mean);
        double weight = parameter_is_ordered(&design->parameters.items[i])
                            ? fmax(range.high - range.low, 0)
                            : -1;
        if (curve.count > 1 && weight > most) {
            most = weight;
            chosen = i;
        }
    }
    return chosen;
}

struct tracing {
    struct arena *arena;
    const struct pareto *pareto;
    const struct scenario *scenario;
    struct names *seen; /* every line, even beyond those that are kept */
    line_list lines;
};

static void add_line(struct tracing *tracing, const struct standing *standing, size_t parameter)
{
    const struct variant *variant = standing->variant;
    const struct design *design = tracing->pareto->grid->design;
    struct line line = {curve_name(tracing->arena, design, variant, parameter), {0}, parameter};
    int count = names_count(tracing->seen);
    if (names_add(tracing->seen, line.name) < count || count >= MOST_LINES)
        return;
    if (parameter < MAX_PARAMETERS)
        line.standings =
            curve_through(tracing->arena, tracing->pareto, tracing->scenario, variant, parameter);
    else
        PUSH(tracing->arena, line.standings, standing);
    PUSH(tracing->arena, tracing->lines, line);
}

/* `along` has for each policy the parameter that its lines follow, or MAX_PARAMETERS for none; with
 * `only_varied`, a policy that lacks it is left out. The lines of the baseline and of the setting
 * to take come first, and so are never dropped. */
static struct tracing trace_lines(struct arena *arena, const struct pareto *pareto,
                                  const struct scenario *scenario, const size_t *along,
                                  bool only_varied)
{
    struct tracing tracing = {arena, pareto, scenario, names_create(arena)};
    for (size_t i = 0; i <= pareto->grid->variants.count; i++) {
        const struct standing *standing =
            i == 1 ? scenario->take : &scenario->standings[i ? i - 1 : 0];
        if (standing &&
            (!only_varied || standing->variant->values[along[standing->variant->policy]]))
            add_line(&tracing, standing, along[standing->variant->policy]);
    }
    return tracing;
}

/* Sets the ends. False if the marks would then lie too close together. */
static bool fit_marks(struct axis *axis)
{
    double low = axis->marks.items[0].value;
    double high = axis->marks.items[axis->marks.count - 1].value;
    double share = MARGIN / (100 - 2 * MARGIN);
    axis->low = axis->logarithmic ? low / pow(high / low, share) : low - share * (high - low);
    axis->high = axis->logarithmic ? high * pow(high / low, share) : high + share * (high - low);

    for (size_t i = 1; i < axis->marks.count; i++)
        if (!(axis_percent(axis, axis->marks.items[i].value) -
                  axis_percent(axis, axis->marks.items[i - 1].value) >=
              LEAST_GAP))
            return false;
    return true;
}

/* A mark for each value: to scale if they lie well apart there, and else in even steps, which words
 * and "never" need too. */
static struct axis axis_of_values(struct arena *arena, const char *name, const text_list *values)
{
    struct axis axis = {name, UNIT_AMOUNT};
    bool has_words = false;
    for (size_t i = 0; i < values->count; i++) {
        double position = parameter_position(values->items[i]);
        has_words |= isnan(position);
        PUSH(arena, axis.marks, (struct axis_mark){position, values->items[i]});
    }
    ENSURE(axis.marks.items);
    struct spread range = {0, axis.marks.items[0].value, axis.marks.items[values->count - 1].value};
    axis.logarithmic = spans(range, WIDE_VALUES) && values->count > 2;
    if (fit_marks(&axis))
        return axis;
    axis.logarithmic = !axis.logarithmic && spans(range, 1);
    if (fit_marks(&axis))
        return axis;
    for (size_t i = 0; i < values->count; i++)
        axis.marks.items[i].value = (double)i;
    axis.is_stepped = !has_words;
    axis.logarithmic = false;
    axis.low = -0.5;
    axis.high = (double)values->count - 0.5;
    return axis;
}

static double place_on(const struct axis *axis, const char *value)
{
    for (size_t i = 0; i < axis->marks.count; i++)
        if (axis->marks.items[i].name == value)
            return axis->marks.items[i].value;
    return NAN;
}

static bool moves_along(const struct pareto *pareto, const line_list *lines, size_t watched)
{
    for (size_t i = 0; i < lines->count; i++)
        if (curve_moves(pareto, &lines->items[i].standings, watched))
            return true;
    return false;
}

static void put_baseline_level(struct drawing *drawing, const struct scenario *scenario,
                               size_t watched)
{
    const struct standing *baseline = scenario->standings;
    if (isnan(baseline->figures[watched].mean))
        return;
    begin_series(drawing, baseline->variant->name, 0, false);
    drawing->chart.series.items->is_level = true;
    plot(
        drawing, scenario, baseline,
        (struct chart_point){drawing->chart.x.marks.items->value, baseline->figures[watched].mean});
}

static size_t draw_curve(struct html *page, const struct tracing *tracing, struct axis x,
                         size_t watched)
{
    const struct scenario *scenario = tracing->scenario;
    const line_list *lines = &tracing->lines;
    struct drawing drawing = begin(page, tracing->pareto, x, watched);
    if (!scenario->standings->variant->values[lines->items->parameter])
        put_baseline_level(&drawing, scenario, watched);
    for (const struct line *line = lines->items; line < lines->items + lines->count; line++) {
        begin_series(&drawing, line->name, 1 + (size_t)(line - lines->items), true);
        for (size_t i = 0; i < line->standings.count; i++) {
            const struct standing *standing = line->standings.items[i];
            bool has_room = lines->count <= MOST_LABELLED_LINES || standing == scenario->take;
            plot(&drawing, scenario, standing,
                 point_of(place_on(&x, standing->variant->values[line->parameter]),
                          standing->figures[watched],
                          has_room ? sweep_value(page->arena, tracing->pareto, standing, watched)
                                   : NULL));
        }
    }
    return draw(&drawing, (size_t)names_count(tracing->seen));
}

size_t sweep_draw_curves(struct html *page, const struct pareto *pareto,
                         const struct scenario *scenario, size_t parameter)
{
    const struct design *design = pareto->grid->design;
    const struct design_parameter *varied = &design->parameters.items[parameter];
    text_list values = parameter_in_order(page->arena, varied);
    struct axis x = axis_of_values(page->arena, varied->name, &values);
    size_t *along = NEW_ARRAY(page->arena, size_t, design->policies.count);
    for (size_t i = 0; i < design->policies.count; i++)
        along[i] = parameter;
    struct tracing tracing = trace_lines(page->arena, pareto, scenario, along, true);
    size_t drawn = 0;
    for (size_t watched = 0; tracing.lines.count && watched < design->watched.count; watched++)
        if (!watched || moves_along(pareto, &tracing.lines, watched))
            drawn += draw_curve(page, &tracing, x, watched);
    return drawn;
}

/* A bare number would be taken for a figure. */
static const char *value_label(struct arena *arena, const struct design_parameter *parameter,
                               const char *value)
{
    return number_parse(value, &(double){0}) ? arena_format(arena, "%s=%s", parameter->name, value)
                                             : value;
}

/* Words have no order, so a line through them would mean nothing. */
static void plot_trade_off(struct drawing *drawing, const struct tracing *tracing, size_t number,
                           size_t other)
{
    struct arena *arena = drawing->page->arena;
    const struct line *line = &tracing->lines.items[number];
    const struct design_parameter *varied =
        line->standings.count > 1
            ? &tracing->pareto->grid->design->parameters.items[line->parameter]
            : NULL;
    begin_series(drawing,
                 varied ? arena_format(arena, "%s, by %s", line->name, varied->name) : line->name,
                 number, varied && parameter_is_ordered(varied));
    for (size_t i = 0; i < line->standings.count; i++) {
        const struct standing *standing = line->standings.items[i];
        plot(drawing, tracing->scenario, standing,
             point_of(standing->figures[other].mean, standing->figures[0],
                      varied
                          ? value_label(arena, varied, standing->variant->values[line->parameter])
                          : line->name));
    }
}

size_t sweep_draw_trade_offs(struct html *page, const struct pareto *pareto,
                             const struct scenario *scenario)
{
    const variant_list *variants = &pareto->grid->variants;
    size_t *along = NEW_ARRAY(page->arena, size_t, pareto->grid->design->policies.count);
    size_t drawn = 0;
    for (size_t other = 1; other < pareto->grid->design->watched.count; other++) {
        if (pareto->watched[other].direction == NEITHER_IS_BETTER)
            continue;
        for (size_t i = 0; i < variants->count; i++)
            if (!i || variants->items[i].policy != variants->items[i - 1].policy)
                along[variants->items[i].policy] =
                    main_parameter(page->arena, pareto, scenario, &variants->items[i], other);
        struct tracing tracing = trace_lines(page->arena, pareto, scenario, along, false);
        struct drawing drawing = begin(page, pareto, axis_of(page, pareto, other), 0);
        for (size_t i = 0; i < tracing.lines.count; i++)
            plot_trade_off(&drawing, &tracing, i, other);
        drawn += draw(&drawing, (size_t)names_count(tracing.seen));
    }
    return drawn;
}

/* The baseline, the settings to take at any load, and then the rest. */
static struct names *variants_by_interest(struct arena *arena, const struct pareto *pareto,
                                          const struct scenario *first, size_t *order)
{
    const struct grid *grid = pareto->grid;
    size_t loads = grid->design->loads.count;
    struct names *seen = names_create(arena);
    for (size_t i = 0; i <= loads + grid->variants.count; i++) {
        const struct standing *standing = !i           ? first->standings
                                          : i <= loads ? first[i - 1].take
                                                       : &first->standings[i - loads - 1];
        int number = standing ? names_add(seen, standing->variant->name) : MOST_LINES;
        if (number < MOST_LINES)
            order[number] = (size_t)(standing->variant - grid->variants.items);
    }
    return seen;
}

static int by_x(const void *left, const void *right)
{
    double a = ((const struct chart_point *)left)->x;
    double b = ((const struct chart_point *)right)->x;
    return (a > b) - (a < b);
}

size_t sweep_draw_loads(struct html *page, const struct pareto *pareto,
                        const struct scenario *first)
{
    struct arena *arena = page->arena;
    const struct grid *grid = pareto->grid;
    struct design_parameter loads = {"load"};
    for (size_t i = 0; i < grid->design->loads.count; i++)
        PUSH(arena, loads.values, grid_load_name(arena, grid, first[i].cells));
    text_list values = parameter_in_order(arena, &loads);
    struct drawing drawing = begin(page, pareto, axis_of_values(arena, "load", &values), 0);
    size_t order[MOST_LINES];
    size_t lines = (size_t)names_count(variants_by_interest(arena, pareto, first, order));
    for (size_t line = 0; line < lines && line < MOST_LINES; line++) {
        begin_series(&drawing, grid->variants.items[order[line]].name, line, true);
        for (size_t i = 0; i < loads.values.count; i++) {
            const struct standing *standing = &first[i].standings[order[line]];
            bool has_room = !line || lines <= MOST_LABELLED_LINES || standing == first[i].take;
            plot(&drawing, &first[i], standing,
                 point_of(place_on(&drawing.chart.x, loads.values.items[i]), standing->figures[0],
                          has_room ? sweep_value(arena, pareto, standing, 0) : NULL));
        }
        struct chart_series *series = &drawing.chart.series.items[line];
        if (series->points.count)
            qsort(series->points.items, series->points.count, sizeof *series->points.items, by_x);
    }
    if (grid->design->traces.count * grid->design->clusters.count > 1)
        drawing.chart.title =
            arena_format(arena, "%s: %s %s", drawing.chart.title,
                         grid->design->traces.items[first->cells->trace].label,
                         grid->design->clusters.items[first->cells->cluster].label);
    return draw(&drawing, lines);
}
