#include "traces/telemetry/columns.h"

#include "base/error.h"
#include "base/limits.h"
#include "traces/formats/csv/fields.h"
#include "traces/telemetry/nvidia_smi.h"
#include "traces/telemetry/series.h"

#include <string.h>

enum { MOST_SPELLINGS = 8 };

static const char *const KEY_NAMES[KEY_COUNT][MOST_SPELLINGS] = {
    [KEY_TIME] = {"time", "timestamp", "ts", "datetime", "sample_time", "time_s"},
    [KEY_DATE] = {"date"},
    [KEY_JOB] = {"job_id", "job_id_raw", "hpc_job", "slurm_job_id", "job", "id"},
    [KEY_HOST] = {"node", "host", "hostname", "node_name"},
    [KEY_INDEX] = {"gpu", "index", "gpu_index", "gpu_id", "gpu_idx", "minor_number", "device"},
    [KEY_UUID] = {"uuid", "gpu_uuid"},
    [KEY_BUS] = {"pci.bus_id", "gpu_bus_id"},
    [KEY_SLICE] = {"GPU_I_ID"},
    [KEY_IDLE] = {"idle"},
    [KEY_JOBSTATS] = {"AdminComment", "jobstats"},
};

static int rank_as(enum key key, const char *name)
{
    for (int rank = 0; rank < MOST_SPELLINGS && KEY_NAMES[key][rank]; rank++)
        if (column_names_match(KEY_NAMES[key][rank], name))
            return rank;
    return MOST_SPELLINGS;
}

static struct value_column column_of_figure(enum figure figure, double unit)
{
    enum metric metric = 0;
    while (metric < METRIC_COUNT && METRIC_FIGURES[metric] != figure)
        metric++;
    enum measure measure = FIELDS[FIELD_FIRST_FIGURE + figure].measure;
    return (struct value_column){.metric = metric,
                                 .figure = figure,
                                 .measure = measure,
                                 .unit = unit > 0 ? unit : 1,
                                 .unit_is_assumed = unit <= 0};
}

/* False if the name is that of no measurement. */
static bool read_heading(const char *name, struct value_column *column)
{
    const struct series_source *source = series_source_named(name);
    struct heading heading = smi_heading(name);
    if (source && source->metric != METRIC_OWNER) {
        enum figure figure = METRIC_FIGURES[source->metric];
        *column =
            column_of_figure(figure == FIGURE_COUNT ? FIGURE_GPU_UTIL : figure, source->scale);
        column->metric = source->metric;
        column->figure = figure;
        return true;
    }
    if (heading.field < 0)
        heading = heading_read(name);
    int figure = heading.field - FIELD_FIRST_FIGURE;
    if (figure < FIGURE_GPU_UTIL || figure >= FIGURE_COUNT)
        return false;
    *column = column_of_figure((enum figure)figure, heading.unit);
    return true;
}

static bool is_known_name(const char *name)
{
    struct value_column column;
    for (enum key key = 0; key < KEY_COUNT; key++)
        if (rank_as(key, name) < MOST_SPELLINGS)
            return true;
    return read_heading(name, &column);
}

static bool is_known(const char *name, const void *map)
{
    return is_known_name(renaming_apply(map, name).name) || dmon_knows(name);
}

static bool is_measurement(const char *name)
{
    struct value_column column;
    return read_heading(name, &column) || !rank_as(KEY_IDLE, name) ||
           rank_as(KEY_JOBSTATS, name) < MOST_SPELLINGS;
}

static bool any_name(const text_list *names, const renaming *map, bool (*test)(const char *))
{
    for (size_t i = 0; i < names->count; i++)
        if (test(renaming_apply(map, names->items[i]).name))
            return true;
    return false;
}

bool usage_map_check(const renaming *map, fsim_error *error)
{
    for (size_t i = 0; i < map->count; i++) {
        struct value_column column;
        const char *name = map->items[i].name;
        if (map->items[i].factor > 0 ? read_heading(name, &column) : is_known_name(name))
            continue;
        error_input(error, "--usage-map: '%.100s' is no %s", name,
                    map->items[i].factor > 0 ? "measurement" : "column of telemetry");
        return error_remedy(error, "write as in time=when,job_id=run,node=box,gpu_util=busy*100");
    }
    return true;
}

struct header {
    struct dialect_hint hint; /* with columns, if the file has no header */
    text_list names;
    bool guessed;
};

static struct header find_header(struct reading *reading, const renaming *map, const char *head)
{
    struct arena *arena = reading->file_scratch;
    struct header header = {
        .hint = {.is_known = is_known, .context = map, .given = reading->given}};
    header.names = dialect_detect(arena, head, &header.hint).names;
    if (any_name(&header.names, map, is_known_name))
        return header;
    const char *given = settings_text(reading->given, "usage-columns");
    header.hint.columns =
        given ? text_split(arena, given, ',') : smi_guess_columns(arena, &header.names);
    header.guessed = !given && header.hint.columns.count;
    if (header.hint.columns.count)
        header.names = header.hint.columns;
    return header;
}

bool usage_table_detect(struct reading *reading, const renaming *map, const char *head)
{
    struct header header = find_header(reading, map, head);
    return any_name(&header.names, map, is_measurement) || dmon_is_header(&header.names);
}

static bool refuse_rivals(const text_list *names, size_t first, size_t second, fsim_error *error)
{
    error_input(error, "the columns '%.100s' and '%.100s' hold the same thing", names->items[first],
                names->items[second]);
    return error_remedy(error, "leave one out with --usage-map '%.100s='", names->items[second]);
}

static bool bind_key(struct usage_table *table, enum key key, fsim_error *error)
{
    const text_list *names = &table->table->dialect.names;
    int best = MOST_SPELLINGS;
    table->keys[key] = -1;
    for (size_t i = 0; i < names->count; i++) {
        int rank = rank_as(key, renaming_apply(table->map, names->items[i]).name);
        if (rank < MOST_SPELLINGS && table->keys[key] >= 0 && (rank == best || key == KEY_TIME))
            return refuse_rivals(names, (size_t)table->keys[key], i, error);
        if (rank < best) {
            best = rank;
            table->keys[key] = (int)i;
        }
    }
    return true;
}

static bool is_key(const struct usage_table *table, size_t column)
{
    for (enum key key = 0; key < KEY_COUNT; key++)
        if (table->keys[key] == (int)column)
            return key < KEY_IDLE || table->keys[KEY_TIME] < 0;
    return false;
}

static bool bind_value(struct usage_table *table, size_t at, text_list *unused, fsim_error *error)
{
    struct arena *arena = table->reading->file_scratch;
    const text_list *names = &table->table->dialect.names;
    struct value_column column;
    bool of_samples = table->keys[KEY_TIME] >= 0;
    struct meaning meaning = renaming_apply(table->map, names->items[at]);
    if (!read_heading(meaning.name, &column) ||
        (of_samples ? column.metric == METRIC_COUNT : column.figure == FIGURE_COUNT)) {
        if (*names->items[at] && !is_key(table, at))
            PUSH(arena, *unused, names->items[at]);
        return true;
    }
    for (size_t i = 0; i < table->values.count; i++)
        if (of_samples ? table->values.items[i].metric == column.metric
                       : table->values.items[i].figure == column.figure)
            return refuse_rivals(names, table->values.items[i].column, at, error);
    column.column = at;
    column.unit *= meaning.factor > 0 ? meaning.factor : 1;
    column.unit_is_assumed &= meaning.factor <= 0;
    PUSH(arena, table->values, column);
    table->from_nvidia_smi |= smi_heading(names->items[at]).field >= 0;
    return true;
}

static bool check_needs(const struct usage_table *table, fsim_error *error)
{
    bool has_text = table->keys[KEY_IDLE] >= 0 || table->keys[KEY_JOBSTATS] >= 0;
    bool measures = table->values.count || (has_text && table->keys[KEY_TIME] < 0);
    if (measures && (table->keys[KEY_TIME] >= 0 || table->keys[KEY_JOB] >= 0))
        return true;
    if (dmon_is_header(&table->table->dialect.names)) {
        error_input(error, "this log of nvidia-smi dmon has no times");
        return error_remedy(error, "record it with nvidia-smi dmon -s um -o DT");
    }
    error_input(error, "no column for %s among: %.600s",
                measures ? "time or job_id" : "a measurement, such as gpu_util,",
                text_join(table->reading->file_scratch, &table->table->dialect.names, ", "));
    return error_remedy(
        error, "samples need a time (nvidia-smi's timestamp), and per-job figures a "
               "job_id; name columns with --usage-map, or --usage-columns if there is no header");
}

static bool bind(struct usage_table *table, fsim_error *error)
{
    struct trace *trace = table->reading->trace;
    size_t count = table->table->dialect.names.count;
    text_list unused = {0};
    if (count > MAX_COLUMNS)
        return error_input(error, "the table passes the limit of %d columns", MAX_COLUMNS);
    for (enum key key = 0; key < KEY_COUNT; key++)
        if (!bind_key(table, key, error))
            return false;
    if (table->keys[KEY_TIME] < 0) {
        table->keys[KEY_TIME] = table->keys[KEY_DATE];
        table->keys[KEY_DATE] = -1;
    }
    for (size_t at = 0; at < count; at++)
        if (!bind_value(table, at, &unused, error))
            return false;
    if (unused.count)
        text_note(trace->arena, &trace->assumptions,
                  "Telemetry columns that were not used: %.600s.",
                  text_join(table->reading->file_scratch, &unused, ", "));
    return check_needs(table, error);
}

bool usage_table_open(struct reading *reading, const renaming *map, struct input *input,
                      struct usage_table *table, fsim_error *error)
{
    struct trace *trace = reading->trace;
    struct header header = find_header(reading, map, input_peek(input, INPUT_HEAD_BYTES));
    *table = (struct usage_table){reading, map, input,
                                  table_open(reading->file_scratch, input, &header.hint, error)};
    if (header.guessed)
        text_note(trace->arena, &trace->warnings,
                  "a log with no header was read by its units, as --usage-columns %s; give that "
                  "option with the log's --query-gpu list to be sure",
                  text_join(reading->file_scratch, &header.names, ","));
    if (table->table && dmon_is_header(&table->table->dialect.names)) {
        table->map = dmon_renaming(reading->file_scratch, map);
        table->from_nvidia_smi = true;
    }
    return table->table && bind(table, error);
}
