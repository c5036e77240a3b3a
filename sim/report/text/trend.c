#include "report/trend.h"
#include "report/text/markdown.h"
#include "report/text/table.h"

#include <string.h>

enum { PERIODS_ON_A_TERMINAL = 6, PERIODS_IN_MARKDOWN = 12 };

static void print_table(struct arena *arena, const struct trend_table *from, text_buffer *out)
{
    char *layout = NEW_ARRAY(arena, char, from->headings.count + 1);
    memset(layout, 'r', from->headings.count);
    *layout = 'l';
    struct text_table *table = text_table_create(arena, layout);
    for (size_t i = 0; i < from->headings.count; i++)
        text_table_cell(table, "%s", from->headings.items[i]);
    for (size_t i = 0; i < from->cells.count; i++)
        text_table_cell(table, "%s", from->cells.items[i].text);
    text_append(arena, out, "\n");
    text_paragraph(arena, out, "", from->title);
    text_table_print(table, 2, out);
}

const char *trend_text(struct text_view *view, const struct trend *trend, size_t top)
{
    struct arena *arena = view->arena;
    struct answer answer = answer_of_trend(arena, trend);
    struct trend_tables all = trend_tabulate(arena, trend, top, PERIODS_ON_A_TERMINAL);
    text_buffer out = {0};
    text_paragraph(arena, &out, "", arena_format(arena, "%s.", answer.headline));
    text_append(arena, &out, "\n");
    text_paragraph(arena, &out, "", answer.setting);
    for (size_t i = 0; i < answer.cautions.count; i++)
        text_paragraph(arena, &out, "", answer.cautions.items[i]);
    text_append(arena, &out, "%s", answer.parts.count ? "\n" : "");
    for (size_t i = 0; i < answer.parts.count; i++)
        text_paragraph(arena, &out, arena_format(arena, "%-11s", answer.parts.items[i].topic),
                       answer.parts.items[i].text.items);
    for (size_t i = 0; i < all.tables.count; i++)
        if (!i || text_view_shows(view, i < all.of_the_site ? "the GPUs' use" : "each team"))
            print_table(arena, &all.tables.items[i], &out);
    if (!view->details)
        all.legend.count = all.legend_of_the_first;
    text_append(arena, &out, "\n");
    text_paragraph(arena, &out, "", text_join(arena, &all.legend, " "));
    text_view_note_dropped(view, trend->about);
    return text_view_end(view, &trend->about->assumptions, &out);
}

static void put_table(struct markdown *page, const struct trend_table *table)
{
    size_t columns = table->headings.count;
    markdown_put(page, "\n### ", table->title, "\n\n|");
    for (size_t i = 0; i < columns; i++)
        markdown_put(page, " ", table->headings.items[i], " |");
    for (size_t i = 0; i < columns; i++)
        markdown_put(page, i ? "--:|" : "\n|---|", "", "");
    for (size_t row = 0; row < table->cells.count; row += columns)
        for (size_t i = 0; i < columns; i++)
            markdown_put(page, i ? " " : "\n| ", table->cells.items[row + i].text, " |");
    markdown_put(page, "\n", "", "");
}

const char *trend_markdown(struct arena *arena, const struct trend *trend, size_t top,
                           const char *note)
{
    struct markdown page = {arena};
    struct answer answer = answer_of_trend(arena, trend);
    struct trend_tables all = trend_tabulate(arena, trend, top, PERIODS_IN_MARKDOWN);
    markdown_put_answer(&page, &answer, note);
    for (size_t i = 0; i < all.tables.count; i++)
        put_table(&page, &all.tables.items[i]);
    markdown_put(&page, "\n", text_join(arena, &all.legend, " "), "\n");
    markdown_put_notes(&page, trend->about);
    return page.out.items;
}
