#include "report/text/table.h"
#include "support/test.h"

#include <math.h>

static const char *printed(const struct text_table *table)
{
    text_buffer out = {0};
    text_table_print(table, 2, &out);
    return out.items;
}

TEST(columns_line_up_by_what_a_terminal_shows)
{
    struct text_table *table = text_table_create(test_arena(), "lrl");
    text_table_headings(table, "team|jobs|note");
    text_table_cell(table, "視覚é");
    text_table_number(table, 12345, 0);
    text_table_cell(table, "%s", "");
    text_table_cell(table, "\033[");
    text_table_share(table, NAN);
    text_table_share(table, 0.5);
    ck_assert_str_eq(printed(table), "  team     jobs  note\n"
                                     "  視覚é  12,345\n"
                                     "  \\x1b[       -  50.0%\n");
}

TEST(text_gives_way_to_figures_at_the_edge)
{
    struct text_table *table = text_table_create(test_arena(), "lr");
    text_table_cell(table, "%0200d", 0);
    text_table_number(table, 42, 0);
    ck_assert_uint_eq(strlen(printed(table)), TERMINAL_COLUMNS + 1);
    ASSERT_HOLDS(printed(table), "0...  42\n");
}

TEST(a_paragraph_folds_at_spaces_and_keeps_long_words_whole)
{
    text_buffer out = {0};
    text_paragraph(test_arena(), &out, "- ", arena_format(test_arena(), "a %096d b %0120d", 0, 0));
    ck_assert_str_eq(out.items, arena_format(test_arena(), "- a %096d\n  b\n  %0120d\n", 0, 0));
}
