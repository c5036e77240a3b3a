#include "base/delimited.h"
#include "support/test.h"

static const struct {
    const char *delimiter, *text, *cells;
    enum quoting quoting;
} RECORDS[] = {
    {",", "", "<>"},
    {",", " a b ,,c\t,", "<a b><><c><>"},
    {",", "\"a,\"\"b\"\"\" , \" c \",\"\"", "<a,\"b\">< c ><>"},
    {",", "5\" disk,\"two\nlines\"", "<5\" disk><two\nlines>"},
    {",", "a,\"b,c", "<a><\"b><c>", QUOTES_OPEN},
    {",", "\"a\" b,\"c,d\"", "<\"a\" b><c,d>", QUOTES_STRAY},
    {"\t", "\t\"a\tb\"\t\t c", "<><a\tb><><c>"},
    {"||", "a|b||\"c||d\"||", "<a|b><c||d><>"},
    {"||", "\"a\"|b||c", "<\"a\"|b><c>", QUOTES_STRAY},
    {" ", "  0 \t-   \"a b\"\t7 ", "<0><-><a b><7>"},
    {" ", "  ", ""},
};

TEST_ROUNDS(a_record_gives_its_cells, COUNT_OF(RECORDS))
{
    struct delimited *record = delimited_create(test_arena(), RECORDS[round].delimiter);
    const char *text = RECORDS[round].text;
    ck_assert_int_eq(delimited_split(record, text, strlen(text)), RECORDS[round].quoting);
    const char *cells = "";
    for (size_t i = 0; i < record->cells.count; i++)
        cells = arena_format(test_arena(), "%s<%s>", cells, record->cells.items[i]);
    ck_assert_str_eq(cells, RECORDS[round].cells);
}

TEST(a_cell_starts_before_its_indent)
{
    struct delimited *record = delimited_create(test_arena(), "|");
    delimited_split(record, "\"a|b\"|  c", 9);
    ck_assert_uint_eq(record->starts.items[1], 6);
    record->quotes_are_text = true;
    delimited_split(record, "\"a|b\"|  c", 9);
    ck_assert_uint_eq(record->starts.items[1], 3);
}

TEST(a_quoted_cell_stays_open_until_a_line_closes_it)
{
    struct delimited *record = delimited_create(test_arena(), ",");
    const char *open[] = {"", "a, \"\"b\"\"", "\"\"", "a\",\"b"};
    const char *closed[] = {"\"", "a\",5\" disk", "a\"b"};
    for (size_t i = 0; i < COUNT_OF(open); i++)
        ck_assert(delimited_stays_open(record, open[i], strlen(open[i])));
    for (size_t i = 0; i < COUNT_OF(closed); i++)
        ck_assert(!delimited_stays_open(record, closed[i], strlen(closed[i])));
}
