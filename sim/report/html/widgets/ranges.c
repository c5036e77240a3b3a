#include "report/html/widgets/ranges.h"

#include "report/html/widgets/axis.h"

#include <math.h>

static void put_row(struct html *page, const struct ranged_bar *row, const struct axis *axis)
{
    double zero = axis_percent(axis, 0);
    double at = axis_percent(axis, row->value);
    html_put(page, "<div class=\"%s\"><span>%s", row->style, row->name);
    if (row->remark)
        html_put(page, " <em>%s</em>", row->remark);
    html_put(page,
             "</span><svg role=\"img\" aria-label=\"%s\"><g><title>%s · %s %s</title>"
             "<rect x=\"%.2f%%\" y=\"3\" width=\"%.2f%%\" height=\"16\"/>",
             row->name, row->name, row->value_text, row->range_text, fmin(zero, at),
             fabs(at - zero));
    if (row->low < row->high) {
        double low = axis_percent(axis, row->low);
        double high = axis_percent(axis, row->high);
        html_put(page,
                 "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"11\" y2=\"11\"/>"
                 "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"7\" y2=\"15\"/>"
                 "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"7\" y2=\"15\"/>",
                 low, high, low, low, high, high);
    }
    html_put(page,
             "</g><line class=\"zero\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"22\"/></svg>"
             "<span><b>%s</b> <small>%s</small></span></div>\n",
             zero, zero, row->value_text, row->range_text);
}

void html_ranges(struct html *page, const struct ranges *ranges)
{
    struct axis axis = {0};
    for (size_t i = 0; i < ranges->rows.count; i++) {
        const struct ranged_bar *row = &ranges->rows.items[i];
        axis.low = fmin(axis.low, fmin(row->value, row->low));
        axis.high = fmax(axis.high, fmax(row->value, row->high));
    }
    axis.high = axis.high > axis.low ? axis.high : 1;
    html_put(page, "<figure><figcaption>%s</figcaption><div class=\"ranges\">\n", ranges->title);
    for (size_t i = 0; i < ranges->rows.count; i++)
        put_row(page, &ranges->rows.items[i], &axis);
    html_put(page, "</div><p class=\"note\">%s</p></figure>\n", ranges->note);
}
