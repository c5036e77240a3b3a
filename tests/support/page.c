#include "support/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* From `at` up to `end`, or all of it. */
static const char *up_to(const char *at, const char *end)
{
    const char *found = strstr(at, end);
    return found ? arena_text_n(test_arena(), at, (size_t)(found - at)) : at;
}

static const char *attribute(const char *tag, const char *name)
{
    const char *at = strstr(up_to(tag, ">"), arena_format(test_arena(), " %s=\"", name));
    return at ? up_to(at + strlen(name) + 3, "\"") : "";
}

static double value_of(const char *tag)
{
    const char *value = tag ? attribute(tag, "data-value") : "";
    return *value ? strtod(value, NULL) : (double)NAN;
}

static struct page_cell cell_of(const char *markup)
{
    text_buffer text = {0};
    text_append(test_arena(), &text, "%s", "");
    for (const char *at = up_to(markup, "<small"); *at; at++) {
        if (*at == '<')
            at = strchr(at, '>');
        else if (*at != '\n')
            text_append_n(test_arena(), &text, at, 1);
    }
    return (struct page_cell){text.items, attribute(markup, "class"), value_of(markup),
                              value_of(strstr(markup, "<small data-name=\"change\""))};
}

static struct page_row row_of(const char *markup)
{
    struct page_row row = {!strcmp(attribute(markup, "class"), "sum")};
    for (const char *at = strstr(markup, "<th"); at; at = strstr(at + 1, "<td")) {
        const char *cell = arena_format(test_arena(), "<%s", up_to(at + 1, "<td"));
        PUSH(test_arena(), row.cells, cell_of(cell));
    }
    return row;
}

static struct page_table table_at(const char *at)
{
    const char *markup = up_to(at, "</table>");
    struct page_table table = {attribute(markup, "data-name")};
    for (const char *row = markup; (row = strstr(row + 1, "\n<tr"));)
        PUSH(test_arena(), table.rows, row_of(up_to(row + 1, "\n<tr")));
    return table;
}

page_tables page_read(const char *page)
{
    page_tables tables = {0};
    for (const char *at = page; (at = strstr(at + 1, "<table data-name"));)
        PUSH(test_arena(), tables, table_at(at));
    return tables;
}

const char *page_table(const char *page, const char *table)
{
    const char *at = strstr(page, arena_format(test_arena(), "<table data-name=\"%s\"", table));
    ck_assert_msg(at, "no table %s", table);
    struct page_table found = table_at(at);
    text_buffer text = {0};
    for (size_t row = 0; row < found.rows.count; row++) {
        const struct page_row *cells = &found.rows.items[row];
        for (size_t i = 0; i < cells->cells.count; i++)
            text_append(test_arena(), &text, "%s%c", cells->cells.items[i].text,
                        i + 1 < cells->cells.count ? '|' : '\n');
    }
    return text.items;
}

const char *page_row(const char *page, const char *table, const char *name)
{
    const char *rows = arena_format(test_arena(), "\n%s", page_table(page, table));
    const char *at = strstr(rows, arena_format(test_arena(), "\n%s|", name));
    ck_assert_msg(at, "no row %s in:%s", name, rows);
    return up_to(at + 1, "\n");
}
