#include "report/html/widgets/table.h"

#include <math.h>

void html_table_begin(struct html *page, const char *name, const char *headings)
{
    html_put(page, "<div class=\"scroll\"><table data-name=\"%s\"><thead><tr>", name);
    page->in_headings = true;
    text_list parts = text_split(page->arena, headings, '|');
    for (size_t i = 0; i < parts.count; i++)
        if (*parts.items[i] == '<')
            html_put(page, "<th class=\"text\">%s", parts.items[i] + 1);
        else
            html_table_heading(page, NULL, parts.items[i]);
}

static void put_name(struct html *page, const char *colour, const char *name)
{
    if (colour)
        html_key(page, colour, name);
    else
        html_put(page, "%s", name);
}

void html_table_heading(struct html *page, const char *colour, const char *heading)
{
    html_put(page, "<th>");
    put_name(page, colour, heading);
}

static void begin_row(struct html *page, const char *attributes)
{
    text_append(page->arena, &page->body, "%s\n<tr%s><th scope=\"row\">",
                page->in_headings ? "<tbody>" : "", attributes);
    page->in_headings = false;
}

void html_table_row(struct html *page, const char *colour, const char *name)
{
    begin_row(page, "");
    put_name(page, colour, name);
}

void html_table_total(struct html *page, const char *name)
{
    begin_row(page, " class=\"sum\"");
    html_put(page, "%s", name);
}

void html_table_text(struct html *page, const char *text)
{
    html_put(page, "<td class=\"text\">%s", text);
}

/* What the download adds to the heading. NULL for a plain number. */
static const char *unit_words(const struct html *page, enum unit unit)
{
    switch (unit) {
    case UNIT_SHARE:
        return "fraction";
    case UNIT_DURATION:
        return "seconds";
    case UNIT_DATE:
        return "Unix seconds";
    case UNIT_GPU_HOURS:
        return page->hours ? page->hours : "GPU-hours";
    case UNIT_MONEY:
        return page->currency;
    case UNIT_MONEY_A_YEAR:
        return page->currency ? arena_format(page->arena, "%s a year", page->currency) : "a year";
    case UNIT_FIT_VERDICT:
    case UNIT_CHANGE_VERDICT:
        return "rank";
    default:
        return NULL;
    }
}

/* Ends the opening tag of an element that shows a figure. */
static void put_figure(struct html *page, const char *style, enum unit unit, double value,
                       const char *text)
{
    if (*style)
        html_put(page, " class=\"%s\"", style);
    if (isfinite(value))
        html_put(page, " data-value=\"%s\"", arena_format(page->arena, "%.12g", value + 0.0));
    if (isfinite(value) && unit_words(page, unit))
        html_put(page, " data-unit=\"%s\"", unit_words(page, unit));
    html_put(page, ">%s", text);
}

void html_table_value(struct html *page, const char *style, enum unit unit, double value,
                      const char *text)
{
    html_put(page, "<td");
    put_figure(page, style, unit, value, text);
}

void html_table_figure(struct html *page, enum unit unit, double value)
{
    html_table_value(page, isnan(value) || value == 0 ? "faint" : "", unit, value,
                     quantity_text(unit, value).text);
}

void html_table_detail(struct html *page, const char *style, const char *name, enum unit unit,
                       double value, const char *text)
{
    html_put(page, "<small data-name=\"%s\"", name);
    put_figure(page, style, unit, value, text);
    html_put(page, "</small>");
}

void html_table_end(struct html *page)
{
    html_put(page, "</table></div>\n");
}
