#include "traces/telemetry/log_damage.h"

#include "base/delimited.h"

#include <ctype.h>
#include <string.h>

static bool is_last_row(const struct usage_table *table)
{
    enum { AHEAD = 64 };
    const char *rest = input_peek(table->input, AHEAD);
    return !rest[strspn(rest, " \t\n")];
}

bool log_row_is_cut(const struct usage_table *table)
{
    if (!table->from_nvidia_smi || !table->values.count)
        return false;
    const struct value_column *last = &table->values.items[table->values.count - 1];
    const char *cell = table->table->cells[last->column];
    return last->column + 1 == table->table->dialect.names.count && last->cells_have_unit &&
           *cell && !cell[strspn(cell, "0123456789")] && is_last_row(table);
}

/* Words, as in "Unable to determine the device handle for GPU 0000:3B:00.0: Unknown Error". */
static bool is_complaint(const struct dialect *dialect, const text_list *cells)
{
    if (!cells->count || !isalpha((unsigned char)*cells->items[0]))
        return false;
    if (dialect->separator == ' ')
        return true;
    for (size_t i = 0; i < cells->count; i++)
        if (isdigit((unsigned char)*cells->items[i]))
            return false;
    return strchr(cells->items[0], ' ') && cells->count < dialect->names.count;
}

/* The rows below the header of another query would be read under the wrong names. A log that was
 * started again has its header on the line of the row that was cut. */
static bool is_other_header(const struct dialect *dialect, const text_list *cells)
{
    const text_list *names = &dialect->names;
    bool has_name = false, same = cells->count >= names->count;
    for (size_t i = 0; i < cells->count; i++)
        has_name |= text_ends_with(cells->items[i], "timestamp") ||
                    column_names_match(cells->items[i], "time");
    for (size_t i = 1; same && i < names->count; i++)
        same = column_names_match(cells->items[cells->count - i], names->items[names->count - i]);
    return has_name && !same;
}

static enum log_damage judge_cells(const struct usage_table *table, const text_list *cells,
                                   bool after_sample)
{
    const struct dialect *dialect = &table->table->dialect;
    if (is_other_header(dialect, cells))
        return DAMAGE_NONE;
    if (is_complaint(dialect, cells) && (table->from_nvidia_smi || dialect->separator != ' '))
        return DAMAGE_COMPLAINT;
    bool is_cut =
        table->from_nvidia_smi || (cells->count < dialect->names.count && is_last_row(table));
    return is_cut && after_sample ? DAMAGE_CUT_ROW : DAMAGE_NONE;
}

enum log_damage log_damage_of(const struct usage_table *table, bool after_sample)
{
    struct arena *scratch = arena_child(table->reading->file_scratch);
    struct delimited *row =
        delimited_create(scratch, arena_text_n(scratch, &table->table->dialect.separator, 1));
    delimited_split(row, table->table->text, strlen(table->table->text));
    text_list cells = {(const char **)row->cells.items, row->cells.count};
    enum log_damage damage = judge_cells(table, &cells, after_sample);
    arena_destroy(scratch);
    return damage;
}
