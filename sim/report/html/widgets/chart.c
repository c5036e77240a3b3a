#include "report/html/widgets/chart.h"

#include <math.h>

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
    axis.low = axis.high = upright && !axis.logarithmic ? 0 : (double)NAN;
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

static void put_point(struct html *page, const struct chart *chart, const char *name,
                      const struct chart_point *point)
{
    double x = axis_percent(&chart->x, point->x);
    if (point->high > point->low)
        html_put(page,
                 "<line class=\"line\" x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>",
                 x, x, height_of(chart, point->low), height_of(chart, point->high));
    html_put(page, "<circle cx=\"%.2f%%\" cy=\"%.2f%%\" r=\"4\"><title>%s%s%s · %s: %s · %s: %s", x,
             height_of(chart, point->y), name, point->note ? " · " : "", point->note,
             chart->x.title, quantity_text(chart->x.unit, point->x).text, chart->y.title,
             quantity_text(chart->y.unit, point->y).text);
    html_put(page, "</title></circle>");
}

static void put_series(struct html *page, const struct chart *chart,
                       const struct chart_series *series)
{
    html_put(page, "<g class=\"series %s\">", series->colour);
    if (series->joined)
        put_line(page, chart, series);
    for (size_t i = 0; i < series->points.count; i++)
        if (is_drawn(&series->points.items[i]))
            put_point(page, chart, series->name, &series->points.items[i]);
    html_put(page, "</g>\n");
}

void html_chart(struct html *page, const struct chart *chart)
{
    struct chart drawn = *chart;
    drawn.x = fitted(chart, false);
    drawn.y = fitted(chart, true);
    html_put(page,
             "<figure><figcaption>%s</figcaption><div class=\"plot%s\">"
             "<svg role=\"img\" aria-label=\"%s\">",
             chart->title, chart->hides_points ? " smooth" : "", chart->title);
    axis_put_x(page, &drawn.x);
    axis_put_y(page, &drawn.y);
    for (size_t i = 0; i < chart->series.count; i++)
        put_series(page, &drawn, &chart->series.items[i]);
    html_put(page, "</svg></div><p class=\"legend\">");
    for (size_t i = 0; i < chart->series.count; i++)
        html_key(page, chart->series.items[i].colour, chart->series.items[i].name);
    html_put(page, "</p></figure>\n");
}
