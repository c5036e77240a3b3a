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

static bool read_cell(struct arena *arena, const text_list *header, const text_list *cells,
                      struct job_column column, char *row, fsim_error *error)
{
    size_t at = 0;
    while (at < header->count && strcmp(header->items[at], column.name) != 0)
        at++;
    if (at == header->count && !column.may_lack)
        return error_input(error, "there is no column '%s'", column.name);
    const char *cell = at < header->count ? cells->items[at] : "";
    double number = NAN;
    if (column.is_number && *cell && !number_parse(cell, &number))
        return error_input(error, "%s: '%s' is not a number", column.name, cell);
    const char *text = *cell ? arena_text(arena, cell) : NULL;
    if (column.is_number)
        memcpy(row + column.offset, &number, sizeof number);
    else
        memcpy(row + column.offset, (const void *)&text, sizeof text);
    return true;
}

struct reading {
    struct arena *arena, *scratch;
    struct job_rows *rows;
    text_buffer bytes; /* of the rows so far */
};

static bool add_row(struct reading *reading, const text_list *header, text_list cells,
                    fsim_error *error)
{
    if (cells.count != header->count)
        return error_input(error, "the row has %zu cell%s, and the header %zu", cells.count,
                           cells.count == 1 ? "" : "s", header->count);
    struct job_rows *rows = reading->rows;
    RESERVE(reading->arena, reading->bytes, reading->bytes.count + rows->row_size);
    char *row = reading->bytes.items + reading->bytes.count;
    reading->bytes.count += rows->row_size;
    rows->items = reading->bytes.items;
    rows->count++;
    for (const struct job_column *column = rows->columns; column->name; column++)
        if (!read_cell(reading->arena, header, &cells, *column, row, error))
            return false;
    return true;
}

static bool read_rows(struct reading *reading, struct input *input, const char *job,
                      fsim_error *error)
{
    struct arena *arena = reading->scratch;
    const char *line = input_line(input, NULL);
    text_list header = split(arena, line ? line : "");
    if (!header.count || strcmp(header.items[0], "job_id") != 0)
        return error_input(error, "the first column is not job_id");
    while ((line = input_line(input, NULL)))
        if (is_about(arena, line, job) && !add_row(reading, &header, split(arena, line), error))
            return false;
    return true;
}

bool job_rows_read(struct arena *arena, const char *path, const char *job, struct job_rows *rows,
                   fsim_error *error)
{
    struct arena *scratch = arena_child(arena);
    struct input *input = input_open(scratch, path, error);
    bool read = input && read_rows(&(struct reading){arena, scratch, rows}, input, job, error);
    if (input && !read) {
        input_locate(input, error);
        error_remedy(error, "explain needs the files as compare -o wrote them; run it again");
    }
    read = input && input_finish(input, error) && read;
    arena_destroy(scratch);
    return read;
}

void job_row_describe(const struct job_column *columns, size_t most, const void *row, cJSON *object)
{
    for (; most && columns->name; most--, columns++) {
        const void *member = (const char *)row + columns->offset;
        if (columns->is_number)
            json_add_number(object, columns->name, *(const double *)member);
        else
            json_add_text(object, columns->name, *(const char *const *)member);
    }
}
