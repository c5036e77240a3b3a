/* Bars from zero, to either side, each with a line for its range. */
#ifndef REPORT_HTML_WIDGETS_RANGES_H
#define REPORT_HTML_WIDGETS_RANGES_H

#include "report/html/widgets/page.h"

struct ranged_bar {
    const char *name;
    const char *remark;      /* under the name; or NULL */
    const char *style;       /* "chosen", "barred" or "" */
    double value, low, high; /* the last two may be NAN */
    const char *value_text, *range_text;
};

struct ranges {
    const char *title, *note;
    VECTOR(struct ranged_bar) rows;
};

void html_ranges(struct html *page, const struct ranges *ranges);

#endif
