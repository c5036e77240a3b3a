#include "traces/formats/sacct/split.h"

#include "base/delimited.h"
#include "traces/formats/sacct/column_syntax.h"
#include "traces/formats/sacct/submit_line.h"
#include "traces/table/cell.h"

#include <ctype.h>
#include <string.h>

/* Past this many spare delimiters, the rest of a row is one piece. */
enum { MOST_SPARE = 4096, SHORTEST_DATE = 8 };

struct splitter {
    struct arena *arena;
    const struct sacct_layout *layout;
    const char *text;
    struct delimited *record;
    VECTOR(struct piece) pieces;
    text_buffer store; /* pieces of fixed width, and cells that are made of several */
    VECTOR(bool) dead_ends;
    unsigned leeway;
    bool greedy;
    size_t starts[MOST_COLUMNS + 2]; /* each column's first piece, and then the count of pieces */
};

struct splitter *splitter_create(struct arena *arena, const struct sacct_layout *layout)
{
    struct splitter *splitter = NEW(arena, struct splitter);
    *splitter =
        (struct splitter){arena, layout, .record = delimited_create(arena, layout->delimiter)};
    return splitter;
}

/* Room was made for all at once, so earlier copies stay where they are. */
static char *copy_span(struct splitter *splitter, size_t from, size_t to)
{
    char *copy = splitter->store.items + splitter->store.count;
    memcpy(copy, splitter->text + from, to - from);
    copy[to - from] = '\0';
    splitter->store.count += to - from + 1;
    return text_trim(copy);
}

/* Quotes that are not a spreadsheet's are a user's own, and stay. */
static void cut_at_delimiters(struct splitter *splitter, size_t length, bool mind_quotes)
{
    struct delimited *record = splitter->record;
    record->quotes_are_text = !mind_quotes;
    delimited_split(record, splitter->text, length);
    size_t width = strlen(record->delimiter);
    size_t most = splitter->layout->columns.count + MOST_SPARE;
    size_t count = record->cells.count < most ? record->cells.count : most;
    for (size_t i = 0; i < count; i++) {
        size_t from = record->starts.items[i];
        size_t to = i + 1 < count ? record->starts.items[i + 1] - width : length;
        const char *text =
            i + 1 < most ? text_trim(record->cells.items[i]) : copy_span(splitter, from, to);
        PUSH(splitter->arena, splitter->pieces, (struct piece){text, from, to});
    }
}

/* Stops at the first column that does not end where the header's does. */
static void cut_at_edges(struct splitter *splitter, size_t length)
{
    const struct sacct_layout *layout = splitter->layout;
    for (size_t i = 0; i < layout->columns.count; i++) {
        size_t from = layout->edges.items[i], to = layout->edges.items[i + 1] - 1;
        if (to < length ? splitter->text[to] != ' ' : to > length && layout->padded)
            return;
        from = from < length ? from : length;
        to = to < length ? to : length;
        struct piece piece = {copy_span(splitter, from, to), from, to};
        PUSH(splitter->arena, splitter->pieces, piece);
    }
}

static void cut(struct splitter *splitter, const char *text, bool mind_quotes)
{
    size_t length = strlen(text);
    splitter->text = text;
    splitter->pieces.count = splitter->store.count = 0;
    RESERVE(splitter->arena, splitter->store, 2 * (length + MOST_COLUMNS + 2));
    if (*splitter->layout->delimiter)
        cut_at_delimiters(splitter, length, mind_quotes);
    else
        cut_at_edges(splitter, length);
}

/* A submit line takes all that it can from free text after it, or its secrets would pass for a
 * name. A constraint such as a|b takes all that could be features. */
static struct reach reach_of(const struct splitter *splitter, size_t index, size_t first,
                             size_t count, bool *fewest_first)
{
    const struct sacct_column *column = &splitter->layout->columns.items[index];
    const struct piece *pieces = splitter->pieces.items + first;
    struct reach reach = shape_reach(column->shape, pieces, count, splitter->leeway);
    bool strict = (count > 1 || first > index) && !(splitter->leeway & LEEWAY_UNKNOWN);
    *fewest_first = column->shape == SHAPE_FREE && !splitter->greedy;
    if (column->field == SACCT_SUBMIT_LINE) {
        if (index + 1 < splitter->layout->columns.count && column[1].shape == SHAPE_FREE)
            *fewest_first = splitter->greedy;
        if (strict && !submit_line_has_command(pieces->text))
            reach.most = !*pieces->text;
    } else if (strict && column->field == SACCT_CONSTRAINTS &&
               *splitter->layout->delimiter == '|') {
        *fewest_first = false;
        for (reach.most = 1; reach.most < count && *pieces->text; reach.most++)
            if (!submit_is_constraint(pieces[reach.most].text))
                break;
    }
    return reach;
}

/* Whether the columns from `column` on can share out the pieces from `first` on. A list takes as
 * many as it can, and free text as few, unless the search is greedy. */
static bool fit_from(struct splitter *splitter, size_t column, size_t first)
{
    size_t columns = splitter->layout->columns.count, pieces = splitter->pieces.count;
    splitter->starts[column] = first;
    if (column == columns)
        return first == pieces;
    size_t spare = pieces - columns, spent = first - column;
    bool *dead_end = &splitter->dead_ends.items[column * (spare + 1) + spent];
    if (*dead_end)
        return false;
    bool fewest_first;
    struct reach reach = reach_of(splitter, column, first, spare - spent + 1, &fewest_first);
    for (size_t i = 0; reach.least + i <= reach.most; i++)
        if (fit_from(splitter, column + 1,
                     first + (fewest_first ? reach.least + i : reach.most - i)))
            return true;
    *dead_end = true;
    return false;
}

static bool fit(struct splitter *splitter, bool greedy)
{
    size_t columns = splitter->layout->columns.count;
    size_t states = columns * (splitter->pieces.count - columns + 1);
    RESERVE(splitter->arena, splitter->dead_ends, states);
    memset(splitter->dead_ends.items, 0, states * sizeof(bool));
    splitter->greedy = greedy;
    return fit_from(splitter, 0, 0);
}

static void fill_row(struct splitter *splitter, struct sacct_row *row)
{
    *row = (struct sacct_row){0};
    for (size_t i = 0; i < splitter->layout->columns.count; i++) {
        const struct sacct_column *column = &splitter->layout->columns.items[i];
        const struct piece *first = &splitter->pieces.items[splitter->starts[i]];
        const struct piece *last = &splitter->pieces.items[splitter->starts[i + 1] - 1];
        row->mended |= column->shape == SHAPE_FREE && column->field != SACCT_CONSTRAINTS &&
                       (first != last || strchr(first->text, '\n'));
        if (column->field != SACCT_UNUSED)
            row->cells[column->field] =
                first == last ? first->text : copy_span(splitter, first->from, last->to);
    }
}

/* After `row` was filled: whether the other extreme moves a user, an account or the like. */
static bool is_ambiguous(struct splitter *splitter, const struct sacct_row *row)
{
    const char *id = row->cells[row->cells[SACCT_ID] ? SACCT_ID : SACCT_RAW_ID];
    if (splitter->pieces.count == splitter->layout->columns.count || strchr(id, '.'))
        return false;
    fit(splitter, true);
    for (size_t i = 0; i < splitter->layout->columns.count; i++) {
        const struct sacct_column *column = &splitter->layout->columns.items[i];
        const char *other = splitter->pieces.items[splitter->starts[i]].text;
        bool one_word = column->shape == SHAPE_WORD || column->shape == SHAPE_PARTITIONS;
        if (one_word && column->field != SACCT_UNUSED &&
            !text_starts_with(row->cells[column->field], other))
            return true;
    }
    return false;
}

static bool fit_with_least_leeway(struct splitter *splitter)
{
    if (splitter->pieces.count < splitter->layout->columns.count)
        return false;
    splitter->leeway = strcmp(splitter->layout->delimiter, ",") ? 0 : LEEWAY_LISTS;
    if (fit(splitter, false))
        return true;
    splitter->leeway |= LEEWAY_UNKNOWN;
    return fit(splitter, false);
}

enum split_result splitter_split(struct splitter *splitter, const char *text, struct sacct_row *row)
{
    cut(splitter, text, true);
    size_t columns = splitter->layout->columns.count;
    if (splitter->pieces.count < columns && strchr(text, '"') && *text != '"')
        cut(splitter, text, false);
    if (fit_with_least_leeway(splitter)) {
        fill_row(splitter, row);
        return is_ambiguous(splitter, row) ? SPLIT_AMBIGUOUS : SPLIT_FITS;
    }
    if (splitter->pieces.count != columns)
        return SPLIT_FAILED;
    for (size_t i = 0; i <= columns; i++)
        splitter->starts[i] = i;
    fill_row(splitter, row);
    return SPLIT_MISSHAPEN;
}

/* Whether the first pieces have their columns' shapes, up to the id and the free text after it. */
static bool begins_well(const struct splitter *splitter)
{
    bool past_id = false;
    size_t count = 0;
    for (; count < splitter->pieces.count && count < splitter->layout->columns.count; count++) {
        enum sacct_shape shape = splitter->layout->columns.items[count].shape;
        if (past_id && (shape == SHAPE_FREE || count > 2))
            break;
        if (!shape_fits(shape, splitter->pieces.items[count].text))
            return false;
        past_id |= shape == SHAPE_ID;
    }
    return past_id && splitter->pieces.count > 1;
}

bool splitter_begins_row(struct splitter *splitter, const char *line)
{
    cut(splitter, line, true);
    return begins_well(splitter) || fit_with_least_leeway(splitter);
}

bool splitter_resembles_row(struct splitter *splitter, const char *line)
{
    cut(splitter, line, true);
    if (2 * splitter->pieces.count < splitter->layout->columns.count)
        return false;
    for (size_t i = 0; i < splitter->pieces.count; i++) {
        const char *text = splitter->pieces.items[i].text;
        if (isdigit((unsigned char)*text) && strlen(text) >= SHORTEST_DATE &&
            shape_fits(SHAPE_TIME, text))
            return true;
    }
    return false;
}

bool splitter_is_totals(struct splitter *splitter, const char *line, bool is_last)
{
    if (splitter_begins_row(splitter, line))
        return false;
    const struct piece *pieces = splitter->pieces.items;
    size_t first = 0, count = splitter->pieces.count;
    while (first < count && !*pieces[first].text)
        first++;
    bool labelled = cell_labels_totals(first < count ? pieces[first].text : line);
    if (count < splitter->layout->columns.count)
        return labelled && is_last;
    int submit = sacct_layout_find(splitter->layout, SACCT_SUBMIT);
    return labelled || (first && !*pieces[submit].text);
}
