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

void html_table_row(struct html *page, const char *colour, const char *name)
{
    if (page->in_headings)
        html_put(page, "<tbody>");
    page->in_headings = false;
    html_put(page, "\n<tr><th scope=\"row\">");
    put_name(page, colour, name);
}

void html_table_text(struct html *page, const char *text)
{
    html_put(page, "<td class=\"text\">%s", text);
}

void html_table_cell(struct html *page, const char *style, double value, const char *text)
{
    html_put(page, "<td");
    if (*style)
        html_put(page, " class=\"%s\"", style);
    if (isfinite(value))
        html_put(page, " data-value=\"%.9g\"", value);
    html_put(page, ">%s", text);
}

void html_table_figure(struct html *page, enum unit unit, double value)
{
    html_table_cell(page, isnan(value) || value == 0 ? "faint" : "", value,
                    quantity_text(unit, value).text);
}

void html_table_end(struct html *page)
{
    html_put(page, "</table></div>\n");
}
