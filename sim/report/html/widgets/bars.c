#include "report/html/widgets/bars.h"

#include <math.h>

/* The percent of the width that a label needs, in a wide window and in a narrow one. */
enum { ROOM_WHEN_WIDE = 5, ROOM_WHEN_NARROW = 14 };

static double sum_of(const struct bars *bars, const struct bar *row)
{
    double sum = 0;
    for (size_t i = 0; i < bars->part_count; i++)
        sum += fmax(row->values[i], 0);
    return sum;
}

static void put_part(struct html *page, const struct bars *bars, const struct bar *row,
                     size_t number, double left, double width)
{
    const struct bar_part *part = &bars->parts[number];
    double share = row->values[number] / sum_of(bars, row);
    html_put(page, "<g class=\"%s\"><title>%s · %s: %s%s%s", part->colour, row->name, part->name,
             quantity_text(bars->unit, row->values[number]).text, bars->unit_name ? " " : "",
             bars->unit_name);
    if (bars->part_count > 1)
        html_put(page, " (%s)", quantity_text(UNIT_SHARE, share).text);
    html_put(page, "</title><rect x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\"/>", left, width);
    if (bars->part_count > 1 && width >= ROOM_WHEN_WIDE)
        html_put(page, "<text class=\"%s\" x=\"%.2f%%\" y=\"50%%\">%.0f%%</text>",
                 width < ROOM_WHEN_NARROW ? "wide" : "", left + width / 2, 100 * share);
    html_put(page, "</g>");
}

static void put_row(struct html *page, const struct bars *bars, const struct bar *row, double scale)
{
    if (row->colour)
        html_key(page, row->colour, row->name);
    else
        html_put(page, "<span>%s</span>", row->name);
    html_put(page, "<svg%s role=\"img\" aria-label=\"%s\">", bars->whole > 0 ? " class=gauge" : "",
             row->name);
    double left = 0;
    for (size_t i = 0; i < bars->part_count; i++) {
        double width = 100 * row->values[i] / scale;
        if (!(width > 1e-6))
            continue;
        put_part(page, bars, row, i, left, width);
        left += width;
    }
    html_put(page, "</svg><span class=\"total\">%s</span>\n",
             row->total ? row->total : quantity_text(bars->unit, sum_of(bars, row)).text);
}

static void put_legend(struct html *page, const struct bars *bars, double scale)
{
    html_put(page, "<p class=\"legend\">");
    for (size_t part = 0; part < bars->part_count; part++) {
        bool present = false;
        for (size_t i = 0; i < bars->rows.count; i++)
            present |= bars->rows.items[i].values[part] > 1e-8 * scale;
        if (present)
            html_key(page, bars->parts[part].colour, bars->parts[part].name);
    }
    html_put(page, "</p>");
}

void html_bars(struct html *page, const struct bars *bars)
{
    double scale = bars->whole;
    for (size_t i = 0; i < bars->rows.count; i++)
        scale = fmax(scale, sum_of(bars, &bars->rows.items[i]));
    html_put(page, "<figure><figcaption>%s</figcaption><div class=\"bars\">\n", bars->title);
    for (size_t i = 0; i < bars->rows.count; i++)
        put_row(page, bars, &bars->rows.items[i], scale);
    html_put(page, "</div>");
    if (bars->part_count > 1)
        put_legend(page, bars, scale);
    html_put(page, "</figure>\n");
}
