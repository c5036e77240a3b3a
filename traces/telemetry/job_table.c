#include "traces/telemetry/job_table.h"

#include "base/error.h"
#include "traces/formats/csv/idle.h"
#include "traces/telemetry/jobstats.h"

#include <string.h>

#define MOST_HOST_GB 1e6

struct row {
    double values[FIGURE_COUNT];
    size_t columns[FIGURE_COUNT]; /* that gave them */
    span_list idle;
    bool has_idle;
};

static bool read_figure(struct usage_table *table, struct value_column *column, double *value,
                        fsim_error *error)
{
    if (!usage_table_value(table, column, value, error))
        return false;
    double most = column->measure == MEASURE_PERCENT ? 100
                  : column->metric == METRIC_MEMORY  ? MOST_GPU_GB
                  : column->measure == MEASURE_GB    ? MOST_HOST_GB
                                                     : GPU_LIMIT;
    if (isnan(*value) || (*value >= 0 && *value <= most))
        return true;
    error_input(error, "'%.100s' is not between 0 and %s", table->table->cells[column->column],
                number_grouped(most, 0).text);
    return table_blame(table->table, column->column, error);
}

/* A figure in a column of its own outranks the summary's. */
static bool read_summary(struct arena *arena, const struct usage_table *table, struct row *row,
                         fsim_error *error)
{
    size_t column = (size_t)table->keys[KEY_JOBSTATS];
    struct jobstats stats;
    if (!jobstats_decode(arena, usage_table_key(table, KEY_JOBSTATS), &stats, error))
        return table_blame(table->table, column, error);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        row->values[figure] = (double)NAN;
        row->columns[figure] = column;
    }
    row->values[FIGURE_GPU_UTIL] = stats.gpu_util;
    row->values[FIGURE_GPU_MEM_GB] = stats.gpu_mem_gb;
    row->values[FIGURE_GPUS_USED] = stats.gpus_used;
    row->values[FIGURE_CPU_UTIL] = stats.cpu_util;
    return true;
}

static bool read_row(struct arena *arena, struct usage_table *table, struct row *row,
                     fsim_error *error)
{
    if (!read_summary(arena, table, row, error))
        return false;
    for (size_t i = 0; i < table->values.count; i++) {
        struct value_column *column = &table->values.items[i];
        double value;
        if (!read_figure(table, column, &value, error))
            return false;
        if (!isnan(value)) {
            row->values[column->figure] = value;
            row->columns[column->figure] = column->column;
        }
    }
    const char *idle = usage_table_key(table, KEY_IDLE);
    row->has_idle = *idle;
    return idle_parse(arena, idle, &row->idle, error) ||
           table_blame(table->table, (size_t)table->keys[KEY_IDLE], error);
}

static bool refuse_conflict(const struct usage_table *table, size_t column, fsim_error *error)
{
    error_input(error, "job '%.100s' was given another value before",
                usage_table_key(table, KEY_JOB));
    error_remedy(error, "give one row for each job; or samples, with a time column");
    return table_blame(table->table, column, error);
}

static bool check_agreement(const struct trace *stated, const struct usage_table *table, size_t job,
                            const struct row *row, fsim_error *error)
{
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (islessgreater(row->values[figure], trace_figure(stated, job, figure)))
            return refuse_conflict(table, row->columns[figure], error);
    struct idle_spans idle = trace_idle(stated, job);
    if (row->has_idle && idle.spans &&
        (idle.count != row->idle.count ||
         (idle.count && memcmp(idle.spans, row->idle.items, idle.count * sizeof(fsim_span)) != 0)))
        return refuse_conflict(table, (size_t)table->keys[KEY_IDLE], error);
    return true;
}

static bool check_gpus_used(const struct job *job, const struct usage_table *table,
                            const struct row *row, fsim_error *error)
{
    if (!isgreater(row->values[FIGURE_GPUS_USED], ceil(job->gpus)))
        return true;
    error_input(error, "%s GPUs were used, and job '%.100s' has %s",
                number_format(row->values[FIGURE_GPUS_USED]).text, job->id,
                number_format(job->gpus).text);
    return table_blame(table->table, row->columns[FIGURE_GPUS_USED], error);
}

static enum sample_fate keep(struct trace *stated, size_t job, const struct row *row)
{
    bool any = row->has_idle;
    bool news = row->has_idle && !trace_idle(stated, job).spans;
    if (news)
        trace_set_idle(stated, job, row->idle.items, row->idle.count);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (isnan(row->values[figure]))
            continue;
        any = true;
        news |= isnan(trace_figure(stated, job, figure));
        trace_set_figure(stated, job, figure, row->values[figure]);
    }
    return news ? SAMPLE_JOINED : any ? SAMPLE_DUPLICATE : SAMPLE_BLANK;
}

static bool is_empty(const struct row *row)
{
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (!isnan(row->values[figure]))
            return false;
    return !row->has_idle;
}

static void forget_summary_of_gpus(const struct usage_table *table, struct row *row)
{
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (figure != FIGURE_CPU_UTIL && row->columns[figure] == (size_t)table->keys[KEY_JOBSTATS])
            row->values[figure] = (double)NAN;
}

static bool add_row(struct telemetry *telemetry, const struct usage_table *table, struct row *row,
                    fsim_error *error)
{
    if (table->keys[KEY_JOBSTATS] >= 0 && is_empty(row)) /* a step, or a short job */
        return true;
    const char *id = usage_table_key(table, KEY_JOB);
    const run_list *runs = *id ? holders_of_name(telemetry->holders, id) : NULL;
    if (!runs || runs->count != 1) {
        bool several = runs && runs->count;
        account_add(telemetry->account, several ? SAMPLE_AMBIGUOUS : SAMPLE_UNKNOWN_JOB, 1, id);
        return true;
    }
    size_t job = runs->items[0].job;
    if (!jobstats_tells_gpus(&telemetry->trace->jobs.items[job]))
        forget_summary_of_gpus(table, row);
    if (!check_gpus_used(&telemetry->trace->jobs.items[job], table, row, error) ||
        !check_agreement(telemetry->stated, table, job, row, error))
        return false;
    account_add(telemetry->account, keep(telemetry->stated, job, row), 1, NULL);
    return true;
}

enum table_step figure_table_add_row(struct telemetry *telemetry, struct usage_table *table,
                                     fsim_error *error)
{
    struct arena *scratch = arena_child(telemetry->arena);
    struct row row = {0};
    bool added = read_row(scratch, table, &row, error) && add_row(telemetry, table, &row, error);
    arena_destroy(scratch);
    return added ? TABLE_ROW : TABLE_BAD_ROW;
}

void figure_table_apply(struct telemetry *telemetry, double *coverage)
{
    struct trace *trace = telemetry->trace;
    for (size_t job = 0; job < trace->jobs.count; job++) {
        struct idle_spans idle = trace_idle(telemetry->stated, job);
        if (idle.spans) {
            trace_set_idle(trace, job, idle.spans, idle.count);
            coverage[job] = fmax(coverage[job], 0);
        }
        for (enum figure figure = FIGURE_GPU_UTIL; figure < FIGURE_COUNT; figure++) {
            double value = trace_figure(telemetry->stated, job, figure);
            if (isnan(value))
                continue;
            trace_set_figure(trace, job, figure, value);
            coverage[job] =
                fmax(coverage[job], figure == FIGURE_GPU_UTIL || figure == FIGURE_SM_ACTIVE);
        }
    }
}
