/* The cells of a row that hold counts, amounts and times. */
#include "base/error.h"
#include "base/limits.h"
#include "traces/formats/csv/row.h"

#include <string.h>
#include <strings.h>

/* Beyond any real amount, and whole numbers up to it are exact. */
static const double LARGEST_QUANTITY = 9e15;

static bool store_time(fsim_time *time, double seconds, const char *cell, fsim_error *error)
{
    if (time_from_seconds(seconds, time))
        return true;
    error_input(error, "'%.100s' is too large for seconds", cell);
    return error_remedy(error, "if it is in milliseconds, scale it as in --map submit=COLUMN/1000");
}

static bool check_count(double value, int most, const char *cell, fsim_error *error)
{
    if (value > most)
        return error_input(error, "'%.100s' passes the limit of %d", cell, most);
    return value == (int)value || error_input(error, "'%.100s' is not a whole number", cell);
}

static bool store_gpus(struct job *job, double value, const char *cell, fsim_error *error)
{
    /* A scale such as 0.001 leaves dust. */
    if (value > 1 && value != (double)(int64_t)value && fabs(value - round(value)) < 1e-9)
        value = round(value);
    if (value > 0 && value < 1 && !gpus_from_number(value))
        return error_input(error, "'%.100s' is too small a share of a GPU", cell);
    if (value >= 1 && !check_count(value, GPU_LIMIT, cell, error))
        return error_remedy(error, "a job takes whole GPUs, or a share of one");
    job->gpus = value;
    return true;
}

static bool store_pool_size(struct row *row, double value, const char *cell, fsim_error *error)
{
    int64_t *size = &row->trace->pool_size;
    if (!check_count(value, GPU_LIMIT, cell, error))
        return false;
    if (!*size)
        *size = (int64_t)value;
    if (value == 0 || (int64_t)value == *size)
        return true;
    row->reader->refuses_file = true;
    error_input(error, "'%.100s' differs from the earlier %lld", cell, (long long)*size);
    return error_remedy(error, "replay the logs of different machines one at a time");
}

static bool store_figure(struct row *row, enum field field, double value, const char *cell,
                         fsim_error *error)
{
    if (FIELDS[field].measure == MEASURE_PERCENT && value > 100) {
        error_input(error, "'%.100s' is above 100%%", cell);
        return error_remedy(error, "give the mean over all that the job asked for, not a sum");
    }
    struct field_signs *signs = &row->reader->signs[field];
    if (value > signs->largest)
        signs->largest = value;
    fsim_time checked;
    if (FIELDS[field].measure == MEASURE_SECONDS && !store_time(&checked, value, cell, error))
        return false;
    enum figure figure = (enum figure)(field - FIELD_FIRST_FIGURE);
    bool is_whole = figure > FIGURE_QUEUED_UNTIL && figure < FIGURE_GPU_UTIL &&
                    FIELDS[field].measure == MEASURE_COUNT;
    if (is_whole && !check_count(fabs(value), INT32_MAX, cell, error))
        return false;
    trace_set_figure(row->trace, row->index, figure, value);
    return true;
}

static bool store_number(struct row *row, enum field field, double value, const char *cell,
                         fsim_error *error)
{
    struct job *job = row->job;
    switch (field) {
    case FIELD_SUBMIT:
        return store_time(&job->submit, value, cell, error);
    case FIELD_ELIGIBLE:
        return store_time(&job->eligible, value, cell, error);
    case FIELD_START:
        return store_time(&job->start, value, cell, error);
    case FIELD_END:
        return store_time(&row->end, value, cell, error);
    case FIELD_WAIT:
        return store_time(&row->wait, value, cell, error);
    case FIELD_QUEUED_UNTIL:
        return store_time(&row->queued_until, value, cell, error);
    case FIELD_DURATION:
        return store_time(&job->duration, value, cell, error);
    case FIELD_TIME_LIMIT:
        return store_time(&job->time_limit, value, cell, error);
    case FIELD_GPUS:
        return store_gpus(job, value, cell, error);
    case FIELD_NODES:
        job->nodes = (int)fmin(value, MAX_NODES);
        return check_count(value, MAX_NODES, cell, error);
    case FIELD_POOL_SIZE:
        return store_pool_size(row, value, cell, error);
    case FIELD_PRIORITY:
        job->priority = (int64_t)value;
        return (double)job->priority == value ||
               error_input(error, "'%.100s' is not a whole number", cell) ||
               error_remedy(error, "scale it, as in --map 'priority=COLUMN*1000'");
    default:
        return store_figure(row, field, value, cell, error);
    }
}

static bool is_endless(enum field field, const char *cell)
{
    static const char *const WORDS[] = {"never", "unlimited", "infinite", "inf", "partition_limit"};
    for (size_t i = 0; FIELDS[field].measure == MEASURE_SECONDS && i < COUNT_OF(WORDS); i++)
        if (!strcasecmp(cell, WORDS[i]))
            return field != FIELD_DURATION;
    return field == FIELD_TIME_LIMIT && !strcmp(cell, "-1");
}

static bool read_instant(struct row_reader *reader, enum field field, const char *cell,
                         struct quantity *quantity, fsim_error *error)
{
    enum decimal_mark mark = reader->table->dialect.decimal;
    size_t numeric = strspn(cell, "0123456789");
    bool dated = numeric && (cell[numeric] == '-' || cell[numeric] == '/');
    if (!dated && cell_quantity(cell, mark, MEASURE_SECONDS, quantity, error)) {
        reader->signs[field].had_exponent |= strstr(cell, "E+") != NULL;
        double milliseconds = quantity->value * (double)FSIM_SECOND;
        reader->signs[field].had_fine_fraction |= fabs(milliseconds - round(milliseconds)) > 1e-3;
        return true;
    }
    if (!dated && strstr(error->remedy, "--decimal"))
        return false;
    fsim_time time;
    if (!calendar_read(&reader->reading->calendar, cell, &time, error))
        return false;
    *quantity = (struct quantity){time_in_seconds(time), true};
    return true;
}

static bool read_quantity(struct row_reader *reader, enum field field, const char *cell,
                          struct quantity *quantity, fsim_error *error)
{
    const struct field_spec *spec = &FIELDS[field];
    if (spec->kind == KIND_INSTANT)
        return read_instant(reader, field, cell, quantity, error);
    if (!cell_quantity(cell, reader->table->dialect.decimal, spec->measure, quantity, error))
        return false;
    if (quantity->value < 0 && field != FIELD_PRIORITY && field != FIELD_NICE)
        return error_input(error, "'%.100s' is negative", cell) ||
               error_remedy(error, "leave the cell empty if it is unknown");
    if (spec->measure != MEASURE_GB || quantity->has_unit || quantity->value == 0 ||
        reader->mapping.sources[field].unit_stated || reader->mapping.sources[field].mapped)
        return true;
    error_input(error, "'%.100s' has no unit", cell);
    return error_remedy(error, "say that it is GB with --map %s=COLUMN, or MB with COLUMN/1024",
                        spec->name);
}

static void note_unit(struct field_signs *signs, const char *cell)
{
    const char *colon = strchr(cell, ':');
    signs->had_unit = true;
    signs->had_short_clock |= colon && !strchr(colon + 1, ':') && !strpbrk(cell, "-/ ");
}

static bool apply_factor(const struct table *table, int column, double *value, fsim_error *error)
{
    struct quantity factor;
    const char *cell = table->cells[column];
    if (!cell_quantity(cell, table->dialect.decimal, MEASURE_COUNT, &factor, error))
        return error_prefix(error, "its factor ");
    *value *= factor.value;
    return factor.value >= 0 || error_input(error, "its factor '%.100s' is negative", cell);
}

/* A value that carries its own unit is not scaled. */
static bool read_any_number(struct row *row, enum field field, const char *cell, fsim_error *error)
{
    struct row_reader *reader = row->reader;
    const struct source *source = &reader->mapping.sources[field];
    struct quantity quantity;
    if (cell_is_missing(cell) || is_endless(field, cell))
        return true;
    if (!read_quantity(reader, field, cell, &quantity, error))
        return false;
    if (source->factor_column != NO_COLUMN &&
        !apply_factor(reader->table, source->factor_column, &quantity.value, error))
        return false;
    if (source->unit_stated && !quantity.has_unit)
        quantity.value = quantity.value * source->times / source->over;
    if (!(fabs(quantity.value) <= LARGEST_QUANTITY))
        return error_input(error, "'%.100s' is too large", cell);
    if (quantity.has_unit)
        note_unit(&reader->signs[field], cell);
    return store_number(row, field, quantity.value, cell, error);
}

/* Most cells of most tables are a few digits, perhaps with a point, and need none of that. */
bool row_read_number(struct row *row, const struct binding *binding, const char *cell,
                     fsim_error *error)
{
    const char *end = cell;
    double value;
    bool plain =
        binding->as_written && short_decimal_scan(&end, binding->takes_point, &value) && !*end;
    return plain ? store_number(row, binding->field, value, cell, error)
                 : read_any_number(row, binding->field, cell, error);
}

bool row_set_constant(struct row *row, enum field field, fsim_error *error)
{
    const struct source *source = &row->reader->mapping.sources[field];
    double value = fmin(source->times / source->over, LARGEST_QUANTITY);
    return store_number(row, field, value, number_format(value).text, error) ||
           error_prefix(error, "--map %s: ", FIELDS[field].name);
}
