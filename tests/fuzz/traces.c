/* The readers of traces. What one accepts has sound jobs, and reads back the same once converted.
 */
#include "base/guard.h"
#include "fuzz/targets.h"
#include "traces/formats/csv/write.h"
#include "traces/load.h"
#include "traces/table/cell.h"

#include <stdio.h>
#include <string.h>

static bool is_time(fsim_time time)
{
    return time >= -TIME_LIMIT && time <= TIME_LIMIT;
}

static void check_job(const struct trace *trace, size_t index)
{
    const struct job *job = &trace->jobs.items[index];
    ENSURE(*job->id && is_time(job->submit));
    ENSURE(job->start == TIME_UNKNOWN || is_time(job->start));
    ENSURE(job->duration >= 0 && is_time(job->duration));
    ENSURE(job->time_limit == FSIM_NEVER || (job->time_limit > 0 && is_time(job->time_limit)));
    ENSURE(job->gpus >= 0 && job->gpus <= GPU_LIMIT && job->nodes >= 0);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        ENSURE(!(trace_figure(trace, index, figure) < 0) || figure == FIGURE_NICE ||
               figure == FIGURE_QUEUED_UNTIL);
}

static void check_same_job(const struct trace *trace, const struct trace *again, size_t index)
{
    const struct job *a = &trace->jobs.items[index];
    const struct job *b = &again->jobs.items[index];
    size_t whole = cell_id_length(a->id); /* 7.0 is read as 7, which may be taken */
    ENSURE(!strncmp(a->id, b->id, whole) && strchr("#", b->id[whole]));
    ENSURE(a->submit == b->submit && a->eligible == b->eligible && a->start == b->start);
    ENSURE(a->duration == b->duration && a->time_limit == b->time_limit);
    ENSURE(a->gpus == b->gpus && a->nodes == b->nodes && a->priority == b->priority);
    ENSURE(a->job_class == b->job_class && a->preemptible == b->preemptible);
    ENSURE(trace_idle(trace, index).count == trace_idle(again, index).count);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        double first = trace_figure(trace, index, figure);
        double second = trace_figure(again, index, figure);
        ENSURE(first == second || (isnan(first) && isnan(second)));
    }
}

static void check_conversion(struct arena *arena, const struct trace *trace)
{
    fsim_error error = {0};
    remove("native.csv");
    struct output *output = output_open(arena, "native.csv", &error);
    ENSURE(output && trace_write(arena, trace, output, &error));
    text_list paths = text_split(arena, "native.csv", ',');
    settings given = {0};
    settings_add(arena, &given, "format", "csv");
    const struct trace *again = trace_load(arena, &paths, &given, NULL, &error);
    if (!again)
        guard_abandon("the converted trace is refused: %s", error.cause);
    ENSURE(again->jobs.count == trace->jobs.count);
    for (size_t i = 0; i < trace->jobs.count; i++)
        check_same_job(trace, again, i);
}

/* Rows may be skipped in every other input, so that both ways are tried. */
static void try_reader(const struct fuzz_input *input, const char *files, settings given)
{
    struct arena *arena = input->arena;
    if (input->size % 2)
        settings_add(arena, &given, "skip-bad-rows", "true");
    text_list paths = text_split(arena, files, ',');
    fsim_error error = {0};
    const struct trace *trace = trace_load(arena, &paths, &given, NULL, &error);
    if (!trace) {
        fuzz_check_refusal(&error);
        return;
    }
    for (size_t i = 0; i < trace->tallies.count; i++)
        ENSURE(isfinite(trace->tallies.items[i].gpu_hours) &&
               trace->tallies.items[i].gpu_hours >= 0);
    for (size_t i = 0; i < trace->jobs.count; i++)
        check_job(trace, i);
    check_conversion(arena, trace);
}

static settings option(const struct fuzz_input *input, const char *name, const char *value)
{
    settings given = {0};
    settings_add(input->arena, &given, name, value);
    return given;
}

void fuzz_swf(const struct fuzz_input *input)
{
    try_reader(input, fuzz_file(input, 0, "trace"), option(input, "format", "swf"));
}

/* A table whose format is detected, --map and --columns. */
void fuzz_csv(const struct fuzz_input *input)
{
    settings given = option(input, "map", fuzz_part(input, 1));
    if (*fuzz_part(input, 2))
        settings_add(input->arena, &given, "columns", fuzz_part(input, 2));
    try_reader(input, fuzz_file(input, 0, "trace"), given);
}

void fuzz_pai(const struct fuzz_input *input)
{
    fuzz_file(input, 0, "pai_job_table");
    fuzz_file(input, 1, "pai_task_table");
    fuzz_file(input, 2, "pai_sensor_table");
    try_reader(input, "pai_job_table,pai_task_table,pai_sensor_table", (settings){0});
}

/* An export, and --columns. */
void fuzz_sacct(const struct fuzz_input *input)
{
    settings given = option(input, "format", "sacct");
    settings_add(input->arena, &given, "shards-per-gpu", "4");
    if (*fuzz_part(input, 1))
        settings_add(input->arena, &given, "columns", fuzz_part(input, 1));
    try_reader(input, fuzz_file(input, 0, "trace"), given);
}

void fuzz_pbs(const struct fuzz_input *input)
{
    try_reader(input, fuzz_file(input, 0, "trace"), option(input, "format", "pbs"));
}

void fuzz_kubernetes(const struct fuzz_input *input)
{
    try_reader(input, fuzz_file(input, 0, "trace"), option(input, "format", "kubernetes"));
}

/* A trace, and its --usage. */
void fuzz_telemetry(const struct fuzz_input *input)
{
    try_reader(input, fuzz_file(input, 0, "trace"),
               option(input, "usage", fuzz_file(input, 1, "usage")));
}
