#include "traces/summary.h"

#include "traces/telemetry/coverage.h"

#include <string.h>

static const double LEAST_SM_COVERAGE = 0.9;

static const char *const FATE_NAMES[] = {
    [ROW_MERGED] = "merged", [ROW_DROPPED] = "dropped", [ROW_REPAIRED] = "repaired"};

const struct option_spec SIGNAL_OPTIONS[] = {
    {"signal", 0, "NAME",
     "which metric counts as busy: gpu_util or sm_active (default: automatic)"},
    {0},
};

static enum figure best_covered_signal(const struct trace *trace)
{
    if (!trace->figures[FIGURE_SM_ACTIVE].count)
        return FIGURE_GPU_UTIL;
    double covered = 0, measured = 0;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        bool has_sm_active = !isnan(trace_figure(trace, i, FIGURE_SM_ACTIVE));
        if (!has_sm_active && isnan(trace_figure(trace, i, FIGURE_GPU_UTIL)))
            continue;
        double hours = trace_job_gpu_hours(trace, &trace->jobs.items[i]);
        measured += hours;
        covered += has_sm_active ? hours : 0;
    }
    return covered > 0 && covered / measured >= LEAST_SM_COVERAGE - 1e-12 ? FIGURE_SM_ACTIVE
                                                                          : FIGURE_GPU_UTIL;
}

bool trace_choose_signal(const struct trace *trace, const settings *given, enum figure *signal,
                         fsim_error *error)
{
    static const enum figure SIGNALS[] = {FIGURE_GPU_UTIL, FIGURE_SM_ACTIVE};
    const char *const names[] = {FIGURE_NAMES[SIGNALS[0]], FIGURE_NAMES[SIGNALS[1]], NULL};
    int choice = -1;
    if (!settings_choice(given, "signal", names, &choice, error))
        return false;
    *signal = choice < 0 ? best_covered_signal(trace) : SIGNALS[choice];
    return true;
}

struct signal_sums {
    size_t jobs;
    double gpu_hours, weighted;
};

struct outcome_sums {
    size_t jobs;
    double gpu_hours;
};

struct sums {
    double gpu_hours;
    size_t unfinished, never_started;
    struct signal_sums signals[FIGURE_COUNT]; /* from FIGURE_GPU_UTIL on: the measured ones */
    struct outcome_sums *outcomes;            /* by state */
    enum figure present[FIGURE_COUNT];        /* the signals that the trace has a column for */
    size_t signal_count;
};

static void add_job(struct sums *sums, const struct trace *trace, size_t index)
{
    const struct job *job = &trace->jobs.items[index];
    double hours = trace_job_gpu_hours(trace, job);
    sums->gpu_hours += hours;
    sums->unfinished += job->unfinished && !job->never_started;
    sums->never_started += job->never_started;
    sums->outcomes[job->state].jobs++;
    sums->outcomes[job->state].gpu_hours += hours;
    for (size_t i = 0; i < sums->signal_count; i++) {
        struct signal_sums *signal = &sums->signals[sums->present[i]];
        double value = trace_figure(trace, index, sums->present[i]);
        if (isnan(value))
            continue;
        signal->jobs++;
        signal->gpu_hours += hours;
        signal->weighted += hours * value;
    }
}

static void put_tallies(const struct trace *trace, cJSON *object)
{
    cJSON *rows[COUNT_OF(FATE_NAMES)], *hours[COUNT_OF(FATE_NAMES)];
    for (size_t fate = 0; fate < COUNT_OF(FATE_NAMES); fate++)
        rows[fate] = json_add_object(object, FATE_NAMES[fate]);
    cJSON *by_cause = json_add_object(object, "gpu_hours_by_cause");
    for (size_t fate = 0; fate < COUNT_OF(FATE_NAMES); fate++)
        hours[fate] = json_add_object(by_cause, FATE_NAMES[fate]);
    for (size_t i = 0; i < trace->tallies.count; i++) {
        const struct tally *tally = &trace->tallies.items[i];
        json_add_number(rows[tally->fate], tally->cause, (double)tally->rows);
        json_add_number(hours[tally->fate], tally->cause, tally->gpu_hours);
    }
}

static void put_signals(const struct sums *sums, cJSON *signals)
{
    for (enum figure figure = FIGURE_GPU_UTIL; figure < FIGURE_COUNT; figure++) {
        const struct signal_sums *signal = &sums->signals[figure];
        if (!signal->jobs)
            continue;
        cJSON *entry = json_add_object(signals, FIGURE_NAMES[figure]);
        json_add_number(entry, "gpu_hours", signal->gpu_hours);
        json_add_number(entry, "coverage", signal->gpu_hours / sums->gpu_hours);
        json_add_number(entry, "mean", signal->weighted / signal->gpu_hours);
    }
}

static void put_outcomes(const struct trace *trace, const struct sums *sums, cJSON *outcomes)
{
    for (int state = 0; state < names_count(trace->states); state++) {
        if (!sums->outcomes[state].jobs)
            continue;
        cJSON *entry = json_add_object(outcomes, names_text(trace->states, state));
        json_add_number(entry, "jobs", (double)sums->outcomes[state].jobs);
        json_add_number(entry, "gpu_hours", sums->outcomes[state].gpu_hours);
    }
}

static struct sums sums_of(struct arena *arena, const struct trace *trace, fsim_span window)
{
    struct sums sums = {.outcomes =
                            NEW_ARRAY(arena, struct outcome_sums, names_count(trace->states))};
    for (enum figure figure = FIGURE_GPU_UTIL; figure < FIGURE_COUNT; figure++)
        if (trace->figures[figure].count)
            sums.present[sums.signal_count++] = figure;
    for (size_t i = 0; i < trace->jobs.count; i++)
        if (fsim_submitted_in(window, trace->jobs.items[i].submit))
            add_job(&sums, trace, i);
    return sums;
}

void trace_summarize_signals(struct arena *arena, const struct trace *trace, fsim_span window,
                             cJSON *object)
{
    struct sums sums = sums_of(arena, trace, window);
    put_signals(&sums, object);
}

void trace_summarize(struct arena *arena, const struct trace *trace, enum figure signal,
                     cJSON *object)
{
    struct sums sums = sums_of(arena, trace, (fsim_span){INT64_MIN, FSIM_NEVER});
    json_add_text(object, "format", trace->format);
    json_add_bool(object, "synthetic", trace->synthetic);
    json_add_number(object, "rows", (double)trace->rows);
    json_add_number(object, "jobs", (double)trace_job_count(trace));
    json_add_number(object, "unfinished_jobs", (double)sums.unfinished);
    json_add_number(object, "left_waiting_jobs", (double)sums.never_started);
    put_tallies(trace, object);
    json_add_number(object, "gpu_hours", sums.gpu_hours);
    json_add_number(object, "measured_gpu_hours", sums.signals[signal].gpu_hours);
    json_add_text(object, "signal", FIGURE_NAMES[signal]);
    put_signals(&sums, json_add_object(object, "signals"));
    put_outcomes(trace, &sums, json_add_object(object, "outcomes"));
    if (trace->usage)
        account_summarize(trace->usage, json_add_object(object, "usage"));
}

const char *trace_unit(const char *format)
{
    return format && !strcmp(format, "swf") ? "processor" : "GPU";
}
