/* The cells of a telemetry table, once columns.c has found what they hold. */
#include "traces/telemetry/columns.h"

#include "base/error.h"
#include "traces/telemetry/nvidia_smi.h"

#include <string.h>

static bool is_missing(const char *cell)
{
    return smi_is_excuse(cell) || cell_is_missing(cell);
}

const char *usage_table_key(const struct usage_table *table, enum key key)
{
    if (table->keys[key] < 0)
        return "";
    const char *cell = cell_id(table->table->cells[table->keys[key]]);
    return !*cell || (key == KEY_JOBSTATS ? cell_is_missing(cell) : is_missing(cell)) ? "" : cell;
}

bool usage_table_value(struct usage_table *table, struct value_column *column, double *value,
                       fsim_error *error)
{
    const char *cell = table->table->cells[column->column];
    struct quantity quantity;
    *value = (double)NAN;
    if (is_missing(cell))
        return true;
    if (!cell_quantity(cell, table->table->dialect.decimal, column->measure, &quantity, error))
        return table_blame(table->table, column->column, error);
    *value = quantity.has_unit ? quantity.value : scaled(quantity.value, column->unit);
    column->unit_is_assumed &= !quantity.has_unit;
    column->cells_have_unit |= quantity.has_unit;
    column->fractions += *value > 0 && *value < 1;
    column->largest = *value <= 100 ? fmax(column->largest, *value) : column->largest;
    return true;
}

static bool may_hold_fractions(const struct value_column *column)
{
    return column->unit_is_assumed && column->measure == MEASURE_PERCENT && column->largest > 0 &&
           column->largest <= 1;
}

/* Tensor cores, say, may well stay below 1% while the GPU is busy. */
static bool plainly_holds_fractions(const struct usage_table *table,
                                    const struct value_column *column)
{
    for (size_t i = 0; column->figure != FIGURE_GPU_UTIL && i < table->values.count; i++)
        if (table->values.items[i].measure == MEASURE_PERCENT && table->values.items[i].largest > 1)
            return false;
    return may_hold_fractions(column) && column->fractions;
}

static bool ask_for_scale(const struct usage_table *table, const struct value_column *column,
                          fsim_error *error)
{
    const char *name = table->table->dialect.names.items[column->column];
    const char *figure = FIGURE_NAMES[column->figure];
    error_input(
        error,
        "the column '%.100s' never passes 1, so it may hold fractions where percent is meant",
        name);
    error_remedy(error, "give --usage-map '%s=%.100s*100', or '%s=%.100s*1' if it is in percent",
                 figure, name, figure, name);
    return error_locate(error, input_name(table->input), 0);
}

bool usage_table_review(const struct usage_table *table, fsim_error *error)
{
    struct trace *trace = table->reading->trace;
    for (size_t i = 0; i < table->values.count; i++) {
        const struct value_column *column = &table->values.items[i];
        const char *name = table->table->dialect.names.items[column->column];
        if (column->unit_is_assumed && column->measure == MEASURE_GB)
            text_note(
                trace->arena, &trace->warnings,
                "the telemetry's column '%s' states no unit, and was read as GB; for MiB give "
                "--usage-map '%s [MiB]=%s'",
                name, name, name);
        if (plainly_holds_fractions(table, column))
            return ask_for_scale(table, column, error);
        if (may_hold_fractions(column))
            text_note(trace->arena, &trace->warnings,
                      "the telemetry's column '%s' never passes 1, so it may hold fractions where "
                      "percent is meant; if so, give --usage-map '%s=%s*100'",
                      name, name, name);
        if (table->from_nvidia_smi && column->figure == FIGURE_MEM_BW)
            text_note(trace->arena, &trace->assumptions,
                      "nvidia-smi's utilization.memory, the time in which memory was read or "
                      "written, stands in for mem_bw.");
    }
    return true;
}
