#include "report/explain/job_rows.h"

#include "base/csv_writer.h"
#include "base/delimited.h"
#include "base/error.h"
#include "base/input.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

/* No cells, if its quotes are broken. The writer never puts a line break in a cell. */
static text_list split(struct arena *arena, const char *text)
{
    struct delimited *record = delimited_create(arena, ",");
    text_list cells = {0};
    if (delimited_split(record, text, strlen(text)) == QUOTES_SOUND)
        for (size_t i = 0; i < record->cells.count; i++)
            PUSH(arena, cells, csv_unguard(record->cells.items[i]));
    return cells;
}

/* Most lines need not be split to see that they are another job's. */
static bool is_about(struct arena *arena, const char *line, const char *job)
{
    if (*line != '"' && *line != '\'')
        return text_starts_with(line, job) && strcspn(line, ",") == strlen(job);
    struct arena *scratch = arena_child(arena);
    text_list cells = split(scratch, line);
    bool matches = !cells.count || !strcmp(cells.items[0], job);
    arena_destroy(scratch);
    return matches;
}

static bool add_cell(const text_list *header, const text_list *cells, struct job_column column,
                     cJSON *row, fsim_error *error)
{
    size_t at = 0;
    while (at < header->count && strcmp(header->items[at], column.name) != 0)
        at++;
    if (at == header->count)
        return error_input(error, "there is no column '%s'", column.name);
    const char *cell = cells->items[at];
    double number = NAN;
    if (column.is_number && *cell && !number_parse(cell, &number))
        return error_input(error, "%s: '%s' is not a number", column.name, cell);
    if (column.is_number)
        json_add_number(row, column.name, number);
    else
        json_add_text(row, column.name, *cell ? cell : NULL);
    return true;
}

static bool add_row(const text_list *header, text_list cells, const struct job_column *columns,
                    cJSON *rows, fsim_error *error)
{
    if (cells.count != header->count)
        return error_input(error, "the row has %zu cells, and the header %zu", cells.count,
                           header->count);
    cJSON *row = json_add_object(rows, NULL);
    for (; columns->name; columns++)
        if (!add_cell(header, &cells, *columns, row, error))
            return false;
    return true;
}

static bool read_rows(struct arena *arena, struct input *input, const struct job_column *columns,
                      const char *job, cJSON *rows, fsim_error *error)
{
    const char *line = input_line(input, NULL);
    text_list header = split(arena, line ? line : "");
    if (!header.count || strcmp(header.items[0], "job_id") != 0)
        return error_input(error, "the first column is not job_id");
    while ((line = input_line(input, NULL)))
        if (is_about(arena, line, job) &&
            !add_row(&header, split(arena, line), columns, rows, error))
            return false;
    return true;
}

cJSON *job_rows_read(struct arena *arena, const char *path, const struct job_column *columns,
                     const char *job, fsim_error *error)
{
    cJSON *rows = json_own(arena, cJSON_CreateArray());
    struct arena *scratch = arena_child(arena);
    struct input *input = input_open(scratch, path, error);
    bool read = input && read_rows(scratch, input, columns, job, rows, error);
    if (input && !read) {
        input_locate(input, error);
        error_remedy(error, "explain needs the files as compare -o wrote them; run it again");
    }
    read = input && input_finish(input, error) && read;
    arena_destroy(scratch);
    return read ? rows : NULL;
}
