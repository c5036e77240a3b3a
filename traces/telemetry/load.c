#include "traces/telemetry/load.h"

#include "base/error.h"
#include "base/folder.h"
#include "traces/nodelist.h"
#include "traces/telemetry/job_table.h"
#include "traces/telemetry/join.h"
#include "traces/telemetry/prometheus.h"
#include "traces/telemetry/sample_table.h"
#include "traces/telemetry/series.h"

#include <string.h>

struct usage_file {
    const char *path;
    bool named;    /* and not just found in a folder */
    bool of_trace; /* so that it is among the trace's inputs already */
};

struct usage {
    struct reading *reading;
    struct telemetry telemetry;
    renaming map;
    struct names *paths;
    VECTOR(struct usage_file) files;
    enum date_order order_given;
    text_list passed_over;
};

static void list_file(struct usage *usage, struct usage_file file)
{
    if ((size_t)names_add(usage->paths, file.path) == usage->files.count)
        PUSH(usage->telemetry.arena, usage->files, file);
}

static bool list_path(struct usage *usage, const char *path, fsim_error *error)
{
    text_list files = {0};
    if (!folder_exists(path)) {
        list_file(usage, (struct usage_file){path, .named = true});
        return true;
    }
    if (!folder_list(usage->telemetry.arena, path, &files, error))
        return false;
    for (size_t i = 0; i < files.count; i++)
        list_file(usage, (struct usage_file){files.items[i]});
    if (files.count)
        return true;
    error_input(error, "--usage: this folder holds no files");
    return error_locate(error, path, 0);
}

static bool list_files(struct usage *usage, fsim_error *error)
{
    const struct reading *reading = usage->reading;
    for (size_t i = 0; i < reading->telemetry.count; i++)
        list_file(usage, (struct usage_file){reading->telemetry.items[i], true, true});
    text_list paths = settings_all(usage->telemetry.arena, reading->given, "usage");
    for (size_t i = 0; i < paths.count; i++)
        if (!list_path(usage, paths.items[i], error))
            return false;
    return true;
}

static bool read_rows(struct usage *usage, struct usage_table *table, fsim_error *error)
{
    struct telemetry *telemetry = &usage->telemetry;
    struct sample_table *samples =
        table->keys[KEY_TIME] < 0 ? NULL
                                  : sample_table_begin(telemetry, table, usage->files.count == 1);
    for (enum table_step step; (step = table_next(table->table, error)) != TABLE_END;) {
        if (samples)
            step = sample_table_add_row(samples, step, error);
        else if (step == TABLE_ROW)
            step = figure_table_add_row(telemetry, table, error);
        if (step == TABLE_ROW)
            continue;
        if (step == TABLE_FAILED || !reading_skip_row(usage->reading, table->input, error))
            return false;
        account_add(telemetry->account, SAMPLE_BAD_ROW, samples ? table->values.count : 1, NULL);
    }
    return (!samples || sample_table_end(samples, error)) && usage_table_review(table, error);
}

static bool read_table(struct usage *usage, struct input *input, fsim_error *error)
{
    struct calendar *calendar = &usage->reading->calendar;
    struct usage_table table;
    calendar->ahead = input;
    calendar->order = usage->order_given;
    bool read = usage_table_open(usage->reading, &usage->map, input, &table, error) &&
                read_rows(usage, &table, error);
    calendar->ahead = NULL;
    return read;
}

static bool refuse_metrics_page(const struct input *input, fsim_error *error)
{
    error_input(error,
                "this is an exporter's /metrics page, which holds one moment and no history");
    error_remedy(error, "fetch the period with fleetsim-prometheus, or save what Prometheus "
                        "answers to /api/v1/query_range");
    return error_locate(error, input_name(input), 0);
}

static bool read_file(struct usage *usage, const struct usage_file *file, fsim_error *error)
{
    struct reading *reading = usage->reading;
    const char *encoding = settings_text(reading->given, "usage-encoding");
    if (!encoding || file->of_trace)
        encoding = settings_text(reading->given, "encoding");
    struct input *input = input_open_encoded(reading->file_scratch, file->path, encoding, error);
    if (!input)
        return false;
    const char *head = input_peek(input, INPUT_HEAD_BYTES);
    const char *start = head + strspn(head, " \t\n");
    bool is_json = *start == '{' || (*start == '[' && strchr("{] \t\n", start[1]));
    bool is_page = !is_json && series_is_metrics_page(head);
    if (is_page && (file->named || usage->files.count == 1))
        return refuse_metrics_page(input, error);
    if (is_page || (!file->named && !(is_json ? prometheus_detect(head)
                                              : usage_table_detect(reading, &usage->map, head)))) {
        PUSH(usage->telemetry.arena, usage->passed_over, strrchr(file->path, '/') + 1);
        return input_is_binary(input) || input_finish(input, error);
    }
    bool read = is_json ? series_read(&usage->telemetry, reading->file_scratch, input, error)
                        : read_table(usage, input, error);
    if (file->of_trace && read)
        return true;
    if (!reading_end_file(reading, input, read, error))
        return false;
    reading->trace->inputs.items[reading->trace->inputs.count - 1].is_usage = true;
    return true;
}

static bool read_files(struct usage *usage, fsim_error *error)
{
    struct reading *reading = usage->reading;
    struct trace *trace = reading->trace;
    bool read = true;
    if (trace->has_dates && !reading->calendar.zone)
        usage->telemetry.zones = reading->calendar.zoneless ? TRACE_ZONELESS : TRACE_ZONED;
    reading->calendar = (struct calendar){.zone = reading->calendar.zone};
    for (size_t i = 0; read && i < usage->files.count; i++) {
        reading->file_scratch = arena_child(reading->scratch);
        read = read_file(usage, &usage->files.items[i], error);
        arena_destroy(reading->file_scratch);
        reading->file_scratch = NULL;
    }
    calendar_report(trace->arena, &reading->calendar, &trace->warnings);
    if (usage->passed_over.count)
        text_note(trace->arena, &trace->warnings, "not read, being no telemetry: %.400s",
                  text_join(reading->scratch, &usage->passed_over, ", "));
    return read;
}

static void apply(struct telemetry *telemetry, struct job_uses *uses, double least_coverage)
{
    struct trace *trace = telemetry->trace;
    struct usage_account *account = telemetry->account;
    double *coverage = NEW_ARRAY(telemetry->arena, double, trace->jobs.count);
    for (size_t i = 0; i < trace->jobs.count; i++)
        coverage[i] = (double)NAN;
    job_uses_apply(uses, least_coverage, coverage);
    figure_table_apply(telemetry, coverage);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        if (isnan(coverage[i]))
            continue;
        double hours = trace_job_gpu_hours(trace, &trace->jobs.items[i]);
        account->jobs++;
        account->job_gpu_hours += hours;
        account->covered_gpu_hours += hours * coverage[i];
    }
    account_note_coverage(account, &trace->assumptions);
    account_warn(account, &trace->warnings);
    trace->usage = account;
}

static bool join(struct usage *usage, fsim_error *error)
{
    struct telemetry *telemetry = &usage->telemetry;
    int64_t least_percent = 0;
    if (!settings_integer(usage->reading->given, "min-coverage", 0, 100, &least_percent, error) ||
        !renaming_read(telemetry->arena, usage->reading->given, &usage->map, error) ||
        !usage_map_check(&usage->map, error) || !list_files(usage, error))
        return false;
    if (!usage->files.count)
        return true;
    if (!node_lists_check(telemetry->arena, telemetry->trace, error))
        return false;
    telemetry->account = account_create(telemetry->trace->arena);
    telemetry->holders = holders_create(telemetry->arena, telemetry->trace);
    telemetry->devices = devices_create(telemetry->arena);
    telemetry->samples = samples_create(telemetry->arena);
    telemetry->stated = trace_create(telemetry->arena);
    struct job_uses *uses = read_files(usage, error) ? telemetry_join(telemetry, error) : NULL;
    if (!uses)
        return false;
    apply(telemetry, uses, (double)least_percent / 100);
    return true;
}

bool usage_join(struct reading *reading, fsim_error *error)
{
    struct arena *arena = arena_child(reading->scratch);
    struct usage usage = {.reading = reading,
                          .telemetry = {arena, reading->trace},
                          .paths = names_create(arena),
                          .order_given = reading->calendar.order};
    bool joined = join(&usage, error);
    arena_destroy(arena);
    return joined;
}
