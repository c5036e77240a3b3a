#include "report/html/widgets/chart.h"

#include "report/html/widgets/point_labels.h"

#include <math.h>

/* In pixels, of a plot whose points have labels. */
enum { LABELLED_HEIGHT = 260 };

static bool is_drawn(const struct chart_point *point)
{
    return isfinite(point->x) && isfinite(point->y);
}

static void reach(struct axis *axis, double value)
{
    if (axis->logarithmic && value <= 0)
        return;
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

static struct axis fitted(const struct chart *chart, bool upright)
{
    struct axis axis = upright ? chart->y : chart->x;
    if (axis.high > axis.low)
        return axis;
    axis.low = axis.high = (upright || axis.has_zero) && !axis.logarithmic ? 0 : (double)NAN;
    for (size_t i = 0; i < chart->series.count; i++)
        for (size_t j = 0; j < chart->series.items[i].points.count; j++) {
            const struct chart_point *point = &chart->series.items[i].points.items[j];
            if (is_drawn(point))
                reach(&axis, upright ? point->y : point->x);
            if (is_drawn(point) && upright && point->high > point->low)
                reach(&axis, point->high);
        }
    axis.low = isnan(axis.low) ? 0 : axis.low;
    axis_round(&axis);
    return axis;
}

static double height_of(const struct chart *chart, double y)
{
    return 100 - fmax(0, axis_percent(&chart->y, y));
}

static void put_line(struct html *page, const struct chart *chart,
                     const struct chart_series *series)
{
    html_put(page, "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\">"
                   "<polyline class=\"line\" points=\"");
    for (size_t i = 0; i < series->points.count; i++) {
        const struct chart_point *point = &series->points.items[i];
        if (is_drawn(point))
            html_put(page, "%.2f,%.2f ", axis_percent(&chart->x, point->x),
                     height_of(chart, point->y));
    }
    html_put(page, "\"/></svg>");
}

static const char *x_text(struct arena *arena, const struct axis *axis, double x)
{
    for (size_t i = 0; i < axis->marks.count; i++)
        if (axis->marks.items[i].value == x)
            return axis->marks.items[i].name;
    return arena_text(arena, quantity_text(axis->unit, x).text);
}

static void put_point(struct html *page, const struct chart *chart, const char *name,
                      const struct chart_point *point)
{
    static const char *const STYLES[] = {[POINT_CHOSEN] = "chosen", [POINT_RULED_OUT] = "out"};
    double x = axis_percent(&chart->x, point->x);
    if (point->high > point->low)
        html_put(
            page,
            "<line class=\"line range\" x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>",
            x, x, height_of(chart, point->low), height_of(chart, point->high));
    html_put(page, "<circle");
    if (point->standing)
        html_put(page, " class=\"%s\"", STYLES[point->standing]);
    html_put(page, " cx=\"%.2f%%\" cy=\"%.2f%%\" r=\"%d\"><title>%s%s%s · %s: %s · %s: %s", x,
             height_of(chart, point->y), point->standing == POINT_CHOSEN ? 6 : 4, name,
             point->note ? " · " : "", point->note, chart->x.title,
             x_text(page->arena, &chart->x, point->x), chart->y.title,
             quantity_text(chart->y.unit, point->y).text);
    html_put(page, "</title></circle>");
}

static void put_level(struct html *page, const struct chart *chart,
                      const struct chart_series *series)
{
    double y = series->points.items->y;
    html_put(page,
             "<line class=\"line level\" x2=\"100%%\" y1=\"%.2f%%\" y2=\"%.2f%%\">"
             "<title>%s · %s: %s</title></line>",
             height_of(chart, y), height_of(chart, y), series->name, chart->y.title,
             quantity_text(chart->y.unit, y).text);
}

static void put_series(struct html *page, const struct chart *chart,
                       const struct chart_series *series)
{
    html_put(page, "<g class=\"series %s\">", series->colour);
    if (series->is_level)
        put_level(page, chart, series);
    else if (series->joined)
        put_line(page, chart, series);
    for (size_t i = 0; !series->is_level && i < series->points.count; i++)
        if (is_drawn(&series->points.items[i]))
            put_point(page, chart, series->name, &series->points.items[i]);
    html_put(page, "</g>\n");
}

/* Every point, since labels keep clear of them all; or none, if none has a label. */
static point_labels labels_of(struct arena *arena, const struct chart *chart)
{
    point_labels labels = {0};
    bool any = false;
    for (const struct chart_series *series = chart->series.items;
         series < chart->series.items + chart->series.count; series++)
        for (size_t i = 0; !series->is_level && i < series->points.count; i++) {
            const struct chart_point *point = &series->points.items[i];
            any |= point->label != NULL;
            if (is_drawn(point))
                PUSH(arena, labels,
                     (struct point_label){axis_percent(&chart->x, point->x),
                                          height_of(chart, point->y), point->label,
                                          point->standing == POINT_CHOSEN,
                                          series->joined && i && is_drawn(point - 1)});
        }
    return any ? labels : (point_labels){0};
}

void html_chart(struct html *page, const struct chart *chart)
{
    struct chart drawn = *chart;
    drawn.x = fitted(chart, false);
    drawn.y = fitted(chart, true);
    point_labels labels = labels_of(page->arena, &drawn);
    html_put(page,
             "<figure><figcaption>%s</figcaption><div class=\"plot%s%s\">"
             "<svg role=\"img\" aria-label=\"%s\"",
             chart->title, chart->hides_points ? " smooth" : "",
             axis_is_staggered(&drawn.x) ? " staggered" : "", chart->title);
    if (labels.count)
        html_put(page, " style=\"height:%dpx\"", LABELLED_HEIGHT);
    html_put(page, ">");
    axis_put_x(page, &drawn.x);
    axis_put_y(page, &drawn.y);
    for (size_t i = 0; i < chart->series.count; i++)
        put_series(page, &drawn, &chart->series.items[i]);
    html_point_labels(page, &labels, LABELLED_HEIGHT);
    html_put(page, "</svg></div><p class=\"legend\">");
    for (size_t i = 0; i < chart->series.count; i++)
        if (chart->series.items[i].points.count)
            html_key(page, chart->series.items[i].colour, chart->series.items[i].name);
    html_put(page, "</p></figure>\n");
}
