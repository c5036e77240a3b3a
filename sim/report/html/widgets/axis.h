/* The axes of a plot. Positions are percentages, so a plot fits any width and its text keeps its
 * size. */
#ifndef REPORT_HTML_WIDGETS_AXIS_H
#define REPORT_HTML_WIDGETS_AXIS_H

#include "report/format.h"
#include "report/html/widgets/page.h"

struct axis_mark {
    double value;
    const char *name;
};

struct axis {
    const char *title;
    enum unit unit;
    bool logarithmic; /* then what is at or below `low` lies at `low` */
    double low, high;
    VECTOR(struct axis_mark) marks; /* of an x axis, in order and in place of round values */
    bool is_stepped;                /* its marks are numbers, but lie evenly */
    bool has_zero; /* if it is linear and fitted to the points, as a y axis always has */
};

/* Moves both ends out to round values. */
void axis_round(struct axis *axis);

/* Whether its marks need a second row, and so more room below. */
bool axis_is_staggered(const struct axis *axis);

/* From 0 at `low` to 100 at `high`. */
double axis_percent(const struct axis *axis, double value);

/* The grid and the labels, within an <svg>. The title says so if the axis is logarithmic. */
void axis_put_x(struct html *page, const struct axis *axis);
void axis_put_y(struct html *page, const struct axis *axis);

#endif
