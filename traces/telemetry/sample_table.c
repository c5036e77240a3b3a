#include "traces/telemetry/sample_table.h"

#include "base/error.h"
#include "base/stamp.h"
#include "traces/telemetry/log_damage.h"
#include "traces/telemetry/nvidia_smi.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH_PART = 300, MOMENT_MS = 100 };

struct sample_table {
    struct telemetry *telemetry;
    struct usage_table *table;
    int host, label; /* where a row states none */
    int last_device;
    fsim_time last_time;
    text_buffer moment; /* a date and a time of day from two columns */
    bool after_sample, has_rows, has_time_of_day;
};

/* The file's name and its folder's. */
static const char *path_tail(const char *path)
{
    const char *at = path + strlen(path);
    for (int slashes = 0; at > path && (at[-1] != '/' || !slashes++);)
        at--;
    return strlen(at) < LONGEST_PATH_PART ? at : "";
}

static bool parts_words(const char *text, const char *at)
{
    return at == text || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)*at);
}

/* The longest run of whole words that names a node; the later, in a tie. */
static int host_in_path(const struct holders *holders, const char *path)
{
    int host = -1;
    size_t longest = 1;
    for (const char *from = path; *from; from++) {
        size_t most = parts_words(path, from) ? strcspn(from, "/.") : 0;
        for (size_t length = longest; length <= most; length++) {
            char word[LONGEST_PATH_PART] = "";
            int found = parts_words(path, from + length)
                            ? holders_find_host(holders, memcpy(word, from, length))
                            : -1;
            if (found > NAMELESS_HOST) {
                host = found;
                longest = length;
            }
        }
    }
    return host;
}

static int label_in_path(struct holders *holders, struct arena *arena, const char *path)
{
    static const char *const PREFIXES[] = {"job-", "job_", "slurm-"};
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
        const char *prefix = strstr(path, PREFIXES[i]);
        const char *id = prefix ? prefix + strlen(PREFIXES[i]) : "";
        size_t length = strspn(id, "0123456789");
        if (length && id[length] == '_' && isdigit((unsigned char)id[length + 1]))
            length += 1 + strspn(id + length + 1, "0123456789"); /* an array's task */
        if (length)
            return holders_label(holders, arena_text_n(arena, id, length));
    }
    return NO_LABEL;
}

struct sample_table *sample_table_begin(struct telemetry *telemetry, struct usage_table *table,
                                        bool alone)
{
    struct arena *arena = table->reading->file_scratch;
    struct trace *trace = telemetry->trace;
    const char *path = path_tail(input_name(table->input));
    struct sample_table *samples = NEW(arena, struct sample_table);
    *samples = (struct sample_table){telemetry, table, -1, NO_LABEL, .last_device = -1};
    if (table->keys[KEY_JOB] >= 0 || table->keys[KEY_HOST] >= 0)
        return samples;
    samples->label = label_in_path(telemetry->holders, arena, path);
    samples->host = host_in_path(telemetry->holders, path);
    if (samples->host < 0 && samples->label == NO_LABEL && alone) {
        samples->host = holders_only_host(telemetry->holders);
        if (samples->host >= 0)
            text_note(trace->arena, &trace->warnings,
                      "%s names no host, and is taken to be of the one on which all jobs ran",
                      input_name(table->input));
    }
    return samples;
}

static int device_of(const struct sample_table *samples, int label)
{
    const struct usage_table *table = samples->table;
    const char *host = usage_table_key(table, KEY_HOST);
    const char *index = usage_table_key(table, KEY_INDEX);
    struct device_name name = {.host = *host ? holders_host(samples->telemetry->holders, host)
                                             : samples->host,
                               .label = label,
                               .uuid = usage_table_key(table, KEY_UUID),
                               .index = *index ? index : usage_table_key(table, KEY_BUS),
                               .instance = usage_table_key(table, KEY_SLICE),
                               .profile = "",
                               .util_holds_for_slice = !table->from_nvidia_smi};
    name.pooled = !*name.uuid && !*name.index && !table->from_nvidia_smi;
    return devices_number(samples->telemetry->devices, &name);
}

static bool is_time_of_day(const char *cell)
{
    size_t digits = strspn(cell, "0123456789");
    return digits && digits <= 2 && cell[digits] == ':';
}

/* A spreadsheet writes a date with a time of 00:00, which is left off. */
static const char *with_date(struct sample_table *samples, const char *time_of_day)
{
    struct reading *reading = samples->table->reading;
    const char *date = samples->table->table->cells[samples->table->keys[KEY_DATE]];
    const char *end = date;
    struct stamp stamp = {0};
    size_t length = stamp_scan_date(&end, &stamp) ? (size_t)(end - date) : strlen(date);
    if (stamp.order_open && !reading->calendar.order) { /* the later dates may settle it */
        struct calendar trial = reading->calendar;
        fsim_time time;
        fsim_error error;
        calendar_read(&trial, date, &time, &error);
        reading->calendar.order = trial.order;
        reading->calendar.ahead = trial.ahead;
    }
    samples->moment.count = 0;
    text_append_n(reading->file_scratch, &samples->moment, date, length);
    text_append(reading->file_scratch, &samples->moment, " %s", time_of_day);
    return samples->moment.items;
}

static bool read_time(struct sample_table *samples, fsim_time *time, fsim_error *error)
{
    struct usage_table *table = samples->table;
    size_t column = (size_t)table->keys[KEY_TIME];
    const char *cell = table->table->cells[column];
    if (is_time_of_day(cell) && table->keys[KEY_DATE] < 0) {
        error_input(error, "'%.100s' is a time of day, and no column gives the date", cell);
        error_remedy(error, "name one with --usage-map date=COLUMN; nvidia-smi dmon needs -o DT");
        return table_blame(table->table, column, error);
    }
    if (is_time_of_day(cell))
        cell = with_date(samples, cell);
    struct stamp stamp = {0};
    samples->has_time_of_day =
        samples->has_time_of_day || !stamp_read(cell, &stamp) || stamp.has_time;
    struct quantity seconds;
    bool read =
        calendar_read(&table->reading->calendar, cell, time, error) ||
        (cell_decimal_mark(cell) != DECIMAL_UNKNOWN &&
         cell_quantity(cell, table->table->dialect.decimal, MEASURE_COUNT, &seconds, error) &&
         time_from_seconds(seconds.value, time));
    if (read && table->reading->trace->has_dates && *time < FIRST_YEAR_ENDS) {
        error_input(error, "'%.100s' is no date, and the trace's times are dates", cell);
        read = error_remedy(error,
                            table->from_nvidia_smi
                                ? "nvidia-smi dmon needs -o DT; in a spreadsheet, format the cells"
                                : "write Unix time or a date; in a spreadsheet, format the cells");
    }
    return read || table_blame(table->table, column, error);
}

/* nvidia-smi prints a row for each GPU, a moment apart, whether or not a column names them. */
static bool check_one_gpu(struct sample_table *samples, int device, fsim_time time,
                          fsim_error *error)
{
    const struct usage_table *table = samples->table;
    bool follows = device == samples->last_device && llabs(time - samples->last_time) < MOMENT_MS;
    samples->last_device = device;
    samples->last_time = time;
    if (!follows || !table->from_nvidia_smi || table->keys[KEY_INDEX] >= 0 ||
        table->keys[KEY_UUID] >= 0 || table->keys[KEY_BUS] >= 0)
        return true;
    error_input(error, "the rows are of several GPUs, and no column tells which");
    error_remedy(error, "add index to nvidia-smi's --query-gpu");
    return table_blame(table->table, (size_t)table->keys[KEY_TIME], error);
}

static enum table_step add_samples(struct sample_table *samples, fsim_error *error)
{
    struct usage_table *table = samples->table;
    fsim_time time;
    double values[METRIC_COUNT];
    size_t zoneless = table->reading->calendar.zoneless;
    if (!read_time(samples, &time, error))
        return TABLE_BAD_ROW;
    for (size_t i = 0; i < table->values.count; i++)
        if (!usage_table_value(table, &table->values.items[i], &values[i], error))
            return TABLE_BAD_ROW;
    const char *job = usage_table_key(table, KEY_JOB);
    int label = *job ? holders_label(samples->telemetry->holders, job) : samples->label;
    int device = device_of(samples, label);
    if (!check_one_gpu(samples, device, time, error))
        return TABLE_FAILED;
    telemetry_note_clock(samples->telemetry, device, table->reading->calendar.zoneless > zoneless);
    samples->has_rows = true;
    for (size_t i = 0; i < table->values.count; i++)
        telemetry_add(samples->telemetry, device, table->values.items[i].metric, time, values[i],
                      label);
    return TABLE_ROW;
}

static enum table_step pass_over(struct sample_table *samples, fsim_error *error)
{
    const struct usage_table *table = samples->table;
    struct arena *scratch = arena_child(table->reading->file_scratch);
    account_add(samples->telemetry->account, SAMPLE_BAD_ROW, table->values.count,
                arena_format(scratch, "%s:%ld", input_name(table->input), table->table->line));
    arena_destroy(scratch);
    *error = (fsim_error){0};
    return TABLE_ROW;
}

enum table_step sample_table_add_row(struct sample_table *samples, enum table_step step,
                                     fsim_error *error)
{
    const struct usage_table *table = samples->table;
    if (step == TABLE_ROW && table->from_nvidia_smi &&
        dmon_is_units(table->table->cells[table->keys[KEY_TIME]]))
        return TABLE_ROW;
    if (step == TABLE_ROW && log_row_is_cut(table))
        return pass_over(samples, error);
    if (step == TABLE_ROW)
        step = add_samples(samples, error);
    enum log_damage damage =
        step == TABLE_BAD_ROW ? log_damage_of(table, samples->after_sample) : DAMAGE_NONE;
    if (damage != DAMAGE_COMPLAINT)
        samples->after_sample = step == TABLE_ROW;
    return damage ? pass_over(samples, error) : step;
}

/* Every sample would be taken at midnight. */
bool sample_table_end(const struct sample_table *samples, fsim_error *error)
{
    const struct usage_table *table = samples->table;
    const char *name = table->table->dialect.names.items[table->keys[KEY_TIME]];
    if (!samples->has_rows || samples->has_time_of_day)
        return true;
    error_input(error, "the column '%.100s' holds dates with no time of day", name);
    error_remedy(error,
                 "name the time with --usage-map time=COLUMN; or, for a row to a job, leave "
                 "the date out with --usage-map '%.100s='",
                 name);
    return error_locate(error, input_name(table->input), 0);
}
