#include "traces/table/table.h"

#include "base/delimited.h"
#include "base/error.h"
#include "base/limits.h"

#include <string.h>

struct table_source {
    struct arena *arena;
    struct input *input;
    struct delimited *row;
    text_buffer lines; /* of a row with line breaks in its cells */
};

/* A stray quote that ran over line ends took rows with it, so that is past skipping. */
static enum table_step refuse_quotes(struct table *table, size_t taken, fsim_error *error)
{
    struct table_source *source = table->source;
    if (taken > MAX_RECORD_BYTES)
        error_input(error, "a quoted cell passes the limit of %d MiB a record",
                    MAX_RECORD_BYTES >> 20);
    else
        error_input(error, "a quote is not closed, or stands within a cell");
    error_remedy(error, "put the whole cell in quotes, and double those within it");
    error_locate(error, input_name(source->input), table->line);
    return input_line_number(source->input) == table->line ? TABLE_BAD_ROW : TABLE_FAILED;
}

static bool is_as_wide_as_a_row(const struct table *table, const char *line)
{
    size_t cells = 1;
    for (; *line; line++)
        cells += *line == table->dialect.separator;
    return cells > 1 && cells == table->dialect.names.count;
}

/* Two stray quotes make valid CSV too, of one row that holds those between them. */
static enum table_step split_lines(struct table *table, const char *line, size_t length,
                                   fsim_error *error)
{
    struct table_source *source = table->source;
    text_buffer *lines = &source->lines;
    lines->count = 0;
    text_append_n(source->arena, lines, line, length);
    do {
        bool was_whole = is_as_wide_as_a_row(table, line);
        line = input_line(source->input, &length);
        if (!line || (was_whole && is_as_wide_as_a_row(table, line)))
            return refuse_quotes(table, lines->count, error);
        if (lines->count + 1 + length > MAX_RECORD_BYTES)
            return refuse_quotes(table, lines->count + 1 + length, error);
        text_append_n(source->arena, lines, "\n", 1);
        text_append_n(source->arena, lines, line, length);
    } while (delimited_stays_open(source->row, line, length));
    return delimited_split(source->row, lines->items, lines->count) == QUOTES_SOUND
               ? TABLE_ROW
               : refuse_quotes(table, lines->count, error);
}

static enum table_step split(struct table *table, const char *line, size_t length,
                             fsim_error *error)
{
    enum quoting quoting = delimited_split(table->source->row, line, length);
    if (quoting == QUOTES_OPEN)
        return split_lines(table, line, length, error);
    return quoting == QUOTES_SOUND ? TABLE_ROW : refuse_quotes(table, length, error);
}

/* Empty, or a rule such as ---|:--. */
static bool says_nothing(const struct table_source *source)
{
    for (size_t i = 0; i < source->row->cells.count; i++) {
        const char *cell = source->row->cells.items[i];
        if (*cell > '=' || (*cell >= '0' && *cell <= '9') || cell[strspn(cell, "-=+: \x1a")])
            return false;
    }
    return true;
}

static bool repeats_header(const struct table *table)
{
    const text_list *names = &table->dialect.names;
    char *const *cells = table->source->row->cells.items;
    if (table->source->row->cells.count < names->count)
        return false;
    /* Nearly every row has a number, and no header does. */
    for (size_t i = 0; i < names->count; i++)
        if (*cells[i] >= '0' && *cells[i] <= '9' && *cells[i] != *names->items[i])
            return false;
    for (size_t i = 0; i < names->count; i++) {
        const char *cell = cells[i] + (text_starts_with(cells[i], "\ufeff") ? 3 : 0);
        if (!column_names_match(cell, names->items[i]))
            return false;
    }
    return true;
}

/* Only empty cells may be left over, and only unnamed ones left out. */
static bool fit_width(struct table *table)
{
    struct table_source *source = table->source;
    const text_list *names = &table->dialect.names;
    for (size_t i = names->count; i < source->row->cells.count; i++)
        if (*source->row->cells.items[i])
            return false;
    for (size_t i = source->row->cells.count; i < names->count; i++)
        if (*names->items[i])
            return false;
    while (source->row->cells.count < names->count)
        PUSH(source->arena, source->row->cells, strchr(source->row->cells.items[0], '\0'));
    table->cells = source->row->cells.items;
    return true;
}

static enum table_step refuse_width(const struct table *table, fsim_error *error)
{
    size_t count = table->source->row->cells.count;
    size_t width = table->dialect.names.count;
    error_input(error, "the row has %zu cell%s, where the table has %zu columns", count,
                count == 1 ? "" : "s", width);
    error_remedy(error, count > width ? "put quotes around a cell that holds the separator"
                                      : "give it a cell for each column, even if empty");
    error_locate(error, input_name(table->source->input), table->line);
    return TABLE_BAD_ROW;
}

/* An id may begin with # too, but not with "# ". */
static bool is_comment(const char *line, char separator)
{
    if (*line == '`')
        return text_starts_with(line, "```"); /* around a table that was pasted from a page */
    return *line == '#' && (strspn(line + 1, " \t#") || !strchr(line, separator));
}

enum table_step table_next(struct table *table, fsim_error *error)
{
    struct table_source *source = table->source;
    size_t length;
    for (char *line; (line = input_line(source->input, &length));) {
        table->line = input_line_number(source->input);
        table->text = line;
        if (is_comment(line, table->dialect.separator))
            continue;
        enum table_step step = split(table, line, length, error);
        if (step != TABLE_ROW)
            return step;
        if (!says_nothing(source) && !repeats_header(table))
            return fit_width(table) ? TABLE_ROW : refuse_width(table, error);
    }
    return TABLE_END;
}

static bool read_decimal_option(const settings *given, struct dialect *dialect, fsim_error *error)
{
    static const char *const MARKS[] = {"point", "comma", NULL};
    int mark = -1;
    if (given && !settings_choice(given, "decimal", MARKS, &mark, error))
        return false;
    if (mark >= 0)
        dialect->decimal = mark ? DECIMAL_COMMA : DECIMAL_POINT;
    return true;
}

struct table *table_open(struct arena *arena, struct input *input, const struct dialect_hint *hint,
                         fsim_error *error)
{
    struct table *table = NEW(arena, struct table);
    table->dialect = dialect_detect(arena, input_peek(input, INPUT_HEAD_BYTES), hint);
    if (!read_decimal_option(hint->given, &table->dialect, error))
        return NULL;
    for (size_t i = 0; i < table->dialect.lines_before; i++)
        input_line(input, NULL);
    table->source = NEW(arena, struct table_source);
    *table->source = (struct table_source){
        arena, input, delimited_create(arena, arena_text_n(arena, &table->dialect.separator, 1))};
    if (table->dialect.names.count)
        return table;
    error_input(error, "the file is empty");
    error_locate(error, input_name(input), 0);
    input_finish(input, error);
    return NULL;
}

bool table_blame(const struct table *table, size_t column, fsim_error *error)
{
    error_prefix(error, "column '%.100s': ", table->dialect.names.items[column]);
    return error_locate(error, input_name(table->source->input), table->line);
}
