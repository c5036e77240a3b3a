#include "support/csv_file.h"

#include "support/test.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>

struct parsing {
    struct csv_file file;
    text_list row;
};

static void take_cell(void *text, size_t length, void *context)
{
    struct parsing *parsing = context;
    PUSH(test_arena(), parsing->row, arena_text_n(test_arena(), text, length));
}

static void take_row(int terminator, void *context)
{
    (void)terminator;
    struct parsing *parsing = context;
    if (parsing->file.header.count)
        PUSH(test_arena(), parsing->file.rows, parsing->row);
    else
        parsing->file.header = parsing->row;
    parsing->row = (text_list){0};
}

struct csv_file parse_csv(const char *text)
{
    struct parsing parsing = {0};
    struct csv_parser parser;
    size_t length = strlen(text);
    ck_assert(!csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI));
    ck_assert_msg(csv_parse(&parser, text, length, take_cell, take_row, &parsing) == length &&
                      !csv_fini(&parser, take_cell, take_row, &parsing),
                  "not CSV: %.500s", text);
    csv_free(&parser);
    return parsing.file;
}

static size_t find_column(const struct csv_file *file, const char *column)
{
    size_t at = 0;
    while (at < file->header.count && strcmp(file->header.items[at], column) != 0)
        at++;
    return at;
}

bool csv_has_column(const struct csv_file *file, const char *column)
{
    return find_column(file, column) < file->header.count;
}

const char *csv_cell(const struct csv_file *file, size_t row, const char *column)
{
    size_t at = find_column(file, column);
    /* Not ck_assert, which writes to a file each time that it passes. */
    if (row >= file->rows.count || at == file->header.count)
        ck_abort_msg("there is no %s in row %zu", column, row);
    return at < file->rows.items[row].count ? file->rows.items[row].items[at] : "";
}

double csv_number(const struct csv_file *file, size_t row, const char *column)
{
    const char *cell = csv_cell(file, row, column);
    return *cell ? strtod(cell, NULL) : (double)NAN;
}
