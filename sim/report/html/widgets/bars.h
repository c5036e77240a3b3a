/* Rows of stacked bars on one scale, with a legend. */
#ifndef REPORT_HTML_WIDGETS_BARS_H
#define REPORT_HTML_WIDGETS_BARS_H

#include "report/format.h"
#include "report/html/widgets/page.h"

struct bar_part {
    const char *name, *colour;
};

struct bar {
    const char *name;
    const char *colour;   /* of the mark before its name; or NULL */
    const double *values; /* one for each part */
    const char *total;    /* what stands after it; NULL for the sum */
};

struct bars {
    const char *title;
    enum unit unit;
    const char *unit_name; /* follows a value in a tooltip, as "GPU-hours" does; or NULL */
    const struct bar_part *parts;
    size_t part_count;
    double whole; /* the value of the full width; 0 fits the longest row */
    VECTOR(struct bar) rows;
};

/* The legend leaves out parts that no row has, and is itself left out if there is only one part. */
void html_bars(struct html *page, const struct bars *bars);

#endif
