/* An x-y chart of lines or scattered points, with intervals, tooltips and a legend. */
#ifndef REPORT_HTML_WIDGETS_CHART_H
#define REPORT_HTML_WIDGETS_CHART_H

#include "report/html/widgets/axis.h"

struct chart_point {
    double x, y;       /* a point with a NAN is left out */
    double low, high;  /* an interval about y, drawn if high > low */
    const char *note;  /* for its tooltip; or NULL */
    const char *label; /* beside it, where there is room; or NULL */
    enum point_standing { POINT_PLAIN, POINT_CHOSEN, POINT_RULED_OUT } standing;
};

struct chart_series {
    const char *name, *colour; /* see html_series_colour */
    bool joined;               /* by a line, in the order given */
    VECTOR(struct chart_point) points;
    bool is_level; /* its one point is drawn as a dashed line across the chart */
};

struct chart {
    const char *title;
    /* With `low` and `high` equal, an axis is fitted to the points; a linear y starts at 0. */
    struct axis x, y;
    bool hides_points; /* until the pointer is on one */
    VECTOR(struct chart_series) series;
};

void html_chart(struct html *page, const struct chart *chart);

#endif
