/* The delimited and fixed-width forms: finding the header, and gathering lines into rows. */
#include "base/error.h"
#include "base/limits.h"
#include "traces/formats/sacct/ids.h"
#include "traces/formats/sacct/sacct.h"
#include "traces/formats/sacct/split.h"

#include <ctype.h>
#include <string.h>

enum { MOST_ROW_LINES = 1000, SHOWN = 60 };

struct text_reader {
    struct sacct_dump *dump;
    struct input *input;
    struct arena *arena;
    struct sacct_layout layout;
    struct splitter *splitter, *lookout; /* for the row, and for the line after it */
    bool any_free, free_at_end;          /* columns that may hold line breaks */
    const char *next;                    /* the line after those that were taken, or NULL */
    text_buffer row;
    uint64_t cut_fields; /* that were warned of */
    struct id_mender ids;
};

static bool is_blank(const char *line)
{
    return !line[strspn(line, " \t|,;\"")] || text_starts_with(line, "```"); /* if it was pasted */
}

/* sacct prints no colours, but `grep --color=always` wraps what it matched in them. In place. */
static char *without_colours(char *line)
{
    char *kept = line ? strchr(line, '\x1b') : NULL;
    if (!kept)
        return line;
    for (const char *at = kept; *at;) {
        size_t code = text_starts_with(at, "\x1b[") ? 2 + strspn(at + 2, "0123456789;") : 0;
        if (code && (at[code] == 'm' || at[code] == 'K'))
            at += code + 1;
        else
            *kept++ = *at++;
    }
    *kept = '\0';
    return line;
}

/* By any of the first lines, since one row may be damaged. Its TRES may be empty. */
static bool is_xdmod(struct arena *arena, const text_list *lines, struct sacct_layout *layout)
{
    text_list names = sacct_xdmod_names(arena);
    struct sacct_row row;
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        if (strchr(line, ':') && sacct_layout_of_names(arena, &names, line, layout) &&
            splitter_split(splitter_create(arena, layout), line, &row) == SPLIT_FITS &&
            isalpha((unsigned char)*row.cells[SACCT_STATE]) &&
            strchr(row.cells[SACCT_ELAPSED], ':'))
            return true;
    }
    return false;
}

/* Where there is no header: the lines above the first that could begin a row. */
static size_t count_titles(const text_list *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        size_t delimiters = 0;
        for (const char *at = line; (at = strpbrk(at, "|\t;,")) && !is_blank(at); at++)
            delimiters += at[1] != ' ' || *at == '|';
        if (delimiters > 1 || (delimiters && isdigit((unsigned char)*line)))
            return i;
    }
    return 0;
}

static bool holds_tres(const char *line)
{
    return strcasestr(line, "cpu=") && strcasestr(line, "node=");
}

/* The lines of the text that are not blank, as far as a header is looked for. */
static text_list first_lines(struct arena *arena, const char *head)
{
    text_list lines = {0};
    while (*head && lines.count < MOST_TITLE_LINES) {
        size_t length = strcspn(head, "\n");
        const char *line = without_colours(arena_text_n(arena, head, length));
        if (!is_blank(line) && !text_starts_with(line, "sacct: "))
            PUSH(arena, lines, line);
        head += length + (head[length] != '\0');
    }
    return lines;
}

/* The header's place among the lines, or -1. */
static int find_header(struct arena *arena, const text_list *lines)
{
    struct sacct_layout layout;
    for (size_t i = 0; i < lines->count && !holds_tres(lines->items[i]); i++)
        if (sacct_layout_of_header(arena, lines->items[i], &layout))
            return (int)i;
    return -1;
}

bool sacct_text_detect(const struct reading *reading, const char *head)
{
    struct arena *arena = reading->file_scratch;
    text_list lines = first_lines(arena, head);
    struct sacct_layout layout;
    if (!lines.count)
        return false;
    const char *row = lines.items[count_titles(&lines)];
    if (reading->columns.count)
        return sacct_layout_of_names(arena, &reading->columns, row, &layout);
    return holds_tres(row) || find_header(arena, &lines) >= 0 || is_xdmod(arena, &lines, &layout);
}

static void advance(struct text_reader *reader)
{
    struct trace *trace = reader->dump->reading->trace;
    do
        reader->next = without_colours(input_line(reader->input, NULL));
    while (reader->next && (is_blank(reader->next) || sacct_take_message(trace, reader->next)));
}

static bool adopt_layout(struct text_reader *reader, fsim_error *error)
{
    reader->any_free = reader->free_at_end = false;
    for (size_t i = 0; i < reader->layout.columns.count; i++) {
        const struct sacct_column *column = &reader->layout.columns.items[i];
        if (column->shape == SHAPE_BLANK)
            continue;
        reader->free_at_end = column->shape == SHAPE_FREE;
        reader->any_free |= reader->free_at_end;
        trace_note_column(reader->dump->reading->trace, column->name,
                          column->field == SACCT_UNUSED ? NULL
                                                        : sacct_field_meaning(column->field));
    }
    return sacct_layout_check(&reader->layout, error);
}

static bool take_header(struct text_reader *reader, fsim_error *error)
{
    long line = input_line_number(reader->input);
    sacct_layout_of_header(reader->arena, reader->next, &reader->layout);
    advance(reader);
    if (!*reader->layout.delimiter && reader->next &&
        sacct_layout_rule(reader->arena, reader->next, &reader->layout))
        advance(reader);
    return adopt_layout(reader, error) || error_locate(error, input_name(reader->input), line);
}

static bool begin(struct text_reader *reader, fsim_error *error)
{
    const text_list *names = &reader->dump->reading->columns;
    text_list lines = first_lines(reader->arena, input_peek(reader->input, INPUT_HEAD_BYTES));
    int header = find_header(reader->arena, &lines);
    size_t titles = header >= 0 ? (size_t)header : count_titles(&lines);
    for (size_t i = 0; i <= titles; i++)
        advance(reader);
    if (!reader->next)
        return true;
    if (header >= 0)
        return take_header(reader, error);
    if (names->count)
        sacct_layout_of_names(reader->arena, names, reader->next, &reader->layout);
    else if (!is_xdmod(reader->arena, &lines, &reader->layout)) {
        error_input(error, "this sacct export has no header");
        return error_remedy(error, "give --columns the list that followed sacct's -o");
    }
    return adopt_layout(reader, error);
}

/* Dumps that were joined with cat bring their headers along. */
static bool at_header(const struct text_reader *reader)
{
    if (strchr(reader->next, '=') || !strcasestr(reader->next, "JobID"))
        return false;
    struct arena *scratch = arena_child(reader->arena);
    struct sacct_layout layout;
    bool found = sacct_layout_of_header(scratch, reader->next, &layout);
    arena_destroy(scratch);
    return found;
}

static bool at_totals(const struct text_reader *reader)
{
    if (isdigit((unsigned char)*reader->next))
        return false;
    const char *rest = input_peek(reader->input, SHOWN);
    return splitter_is_totals(reader->lookout, reader->next, !rest[strspn(rest, " \t\n")]);
}

static bool at_new_row(const struct text_reader *reader)
{
    return !reader->next || reader->row.count > MAX_RECORD_BYTES ||
           splitter_begins_row(reader->lookout, reader->next) || at_header(reader) ||
           at_totals(reader);
}

static void take_line(struct text_reader *reader)
{
    if (reader->row.count)
        text_append_n(reader->arena, &reader->row, "\n", 1);
    text_append_n(reader->arena, &reader->row, reader->next, strlen(reader->next));
    advance(reader);
}

static enum split_result split(const struct text_reader *reader, struct sacct_row *row)
{
    return splitter_split(reader->splitter, reader->row.items, row);
}

static bool is_whole(enum split_result result)
{
    return result == SPLIT_FITS || result == SPLIT_AMBIGUOUS;
}

/* Takes lines until they make a row, and then those that carry on its last column. */
static enum split_result gather_row(struct text_reader *reader, struct sacct_row *row)
{
    reader->row.count = 0;
    take_line(reader);
    enum split_result result = split(reader, row);
    for (int lines = 1; !is_whole(result) && reader->any_free && lines < MOST_ROW_LINES; lines++) {
        if (at_new_row(reader))
            return result;
        take_line(reader);
        result = split(reader, row);
    }
    size_t length = reader->row.count;
    while (reader->free_at_end && !at_new_row(reader) &&
           !splitter_resembles_row(reader->lookout, reader->next))
        take_line(reader);
    return reader->row.count > length ? split(reader, row) : result;
}

static bool refuse_row(const struct text_reader *reader, enum split_result result,
                       fsim_error *error)
{
    /* What is left of a broken row may be part of a submit line. */
    bool secret = sacct_layout_find(&reader->layout, SACCT_SUBMIT_LINE) >= 0;
    const char *text = secret ? "..." : reader->row.items;
    if (reader->row.count > MAX_RECORD_BYTES)
        return error_input(error, "a row passes the limit of %d MiB a record",
                           MAX_RECORD_BYTES >> 20);
    if (result == SPLIT_AMBIGUOUS)
        error_input(error,
                    "text in this row holds the delimiter, and the columns beside it could "
                    "be read in two ways: '%.*s'",
                    SHOWN, text);
    else
        error_input(error, "this row does not have the %zu columns from %s to %s: '%.*s'",
                    reader->layout.columns.count, reader->layout.columns.items[0].name,
                    reader->layout.columns.items[reader->layout.columns.count - 1].name, SHOWN,
                    text);
    return sacct_advise_export(error);
}

/* Fixed width ends a value that it cut with a plus. */
static bool was_cut(const struct sacct_layout *layout, size_t column, const char *cell)
{
    size_t width = layout->edges.items[column + 1] - layout->edges.items[column] - 1;
    return text_ends_with(cell, "+") && strlen(cell) == width;
}

static bool still_serves(enum sacct_field field, const char *cell)
{
    bool is_id = field == SACCT_ID || field == SACCT_RAW_ID;
    return field == SACCT_NAME || field == SACCT_STATE || (is_id && strpbrk(cell, ".["));
}

static bool is_dispensable(enum sacct_field field)
{
    return field == SACCT_QOS || field == SACCT_NODE_LIST || field >= SACCT_USAGE_AVE;
}

static bool check_cuts(struct text_reader *reader, struct sacct_row *row, fsim_error *error)
{
    struct trace *trace = reader->dump->reading->trace;
    for (size_t i = 0; i + 1 < reader->layout.edges.count; i++) {
        enum sacct_field field = reader->layout.columns.items[i].field;
        if (field == SACCT_UNUSED || !was_cut(&reader->layout, i, row->cells[field]) ||
            still_serves(field, row->cells[field]))
            continue;
        if (!is_dispensable(field)) {
            error_input(error, "%s was cut to its column's width: '%s'", sacct_field_name(field),
                        row->cells[field]);
            return sacct_advise_export(error);
        }
        row->cells[field] = "";
        if (!(reader->cut_fields >> field & 1))
            text_note(trace->arena, &trace->warnings,
                      "values of %s that were cut to the column's width were left out; sacct -P "
                      "cuts none",
                      sacct_field_name(field));
        reader->cut_fields |= UINT64_C(1) << field;
    }
    return true;
}

static bool read_row(struct text_reader *reader, fsim_error *error)
{
    long line = input_line_number(reader->input);
    if (at_totals(reader)) {
        trace_tally(reader->dump->reading->trace, ROW_DROPPED, "row of totals", 0);
        advance(reader);
        return true;
    }
    struct sacct_row row;
    enum split_result result = gather_row(reader, &row);
    if (result == SPLIT_FITS || result == SPLIT_MISSHAPEN) {
        if (!check_cuts(reader, &row, error))
            return error_locate(error, input_name(reader->input), line);
        if (sacct_mend_ids(reader->arena, &reader->ids, &row, error))
            return sacct_add_row(reader->dump, &row, reader->input, line, error);
    } else {
        refuse_row(reader, result, error);
    }
    error_locate(error, input_name(reader->input), line);
    return reading_bad_row(reader->dump->reading, reader->input, error);
}

bool sacct_text_read(struct sacct_dump *dump, struct input *input, fsim_error *error)
{
    struct text_reader reader = {dump, input, dump->reading->file_scratch};
    reader.splitter = splitter_create(reader.arena, &reader.layout);
    reader.lookout = splitter_create(reader.arena, &reader.layout);
    bool read = begin(&reader, error);
    while (read && reader.next)
        read = at_header(&reader) ? take_header(&reader, error) : read_row(&reader, error);
    return read;
}
