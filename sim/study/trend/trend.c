#include "study/trend/trend.h"

#include "study/results/envelope.h"
#include "traces/summary.h"

#include <string.h>

const char *const TREND_PATHS[TREND_FIGURES] = {
    [TREND_JOBS] = "jobs.total",
    [TREND_LEFT_WAITING] = "left_waiting.jobs",
    [TREND_STILL_QUEUED] = "left_waiting.still_queued",
    [TREND_GPU_HOURS] = "gpu_hours",
    [TREND_DEMAND] = "demand_gpus",
    [TREND_WAIT_MEAN] = "wait.mean",
    [TREND_WAIT_P50] = "wait.p50",
    [TREND_WAIT_P95] = "wait.p95",
    [TREND_WAIT_P99] = "wait.p99",
    [TREND_WAIT_MAX] = "wait.max",
    [TREND_ALLOCATED_GPUS] = "allocated_gpus",
    [TREND_ALLOCATION] = "allocation",
    [TREND_ALLOCATED_HOURS] = "allocated_gpu_hours",
    [TREND_UNMEASURED_HOURS] = "unmeasured_gpu_hours",
    [TREND_COVERAGE] = "coverage",
    [TREND_BUSY] = "busy",
    [TREND_UTILIZATION] = "utilization",
    [TREND_BUSY_HOURS] = "busy_gpu_hours",
    [TREND_IDLE_HOURS] = "idle_gpu_hours",
    [TREND_SERVING_IDLE_HOURS] = "serving_idle_gpu_hours",
    [TREND_IDLE_GPUS] = "idle_gpus",
    [TREND_IDLE_COST] = "idle_cost",
    [TREND_IDLE_COST_A_DAY] = "idle_cost_a_day",
};

static void put_group(struct arena *arena, const struct trend_group *group, cJSON *object)
{
    for (int i = 0; i < TREND_FIGURES; i++) {
        const char *key = strchr(TREND_PATHS[i], '.');
        cJSON *parent = object;
        if (key) {
            const char *name = arena_text_n(arena, TREND_PATHS[i], (size_t)(key - TREND_PATHS[i]));
            parent =
                json_get(object, name) ? json_get(object, name) : json_add_object(object, name);
        }
        json_add_number(parent, key ? key + 1 : TREND_PATHS[i], group->figures[i]);
    }
}

static void put_periods(struct arena *arena, const struct trend *trend, cJSON *array)
{
    EACH_PERIOD(trend, period)
    {
        cJSON *object = json_add_object(array, NULL);
        json_add_text(object, "label", period->label);
        json_add_number(object, "from", time_in_seconds(period->span.from));
        json_add_number(object, "to", time_in_seconds(period->span.to));
        json_add_number(object, "recorded", time_in_seconds(period->recorded));
        json_add_bool(object, "whole", period->whole);
        put_group(arena, &period->overall, object);
        cJSON *teams = json_add_object(object, "by_team");
        for (size_t i = 0; i < trend->teams.count; i++)
            if (period->teams[i])
                put_group(arena, period->teams[i], json_add_object(teams, trend->teams.items[i]));
    }
}

static void put_changes(const struct trend *trend, cJSON *object)
{
    json_add_text(object, "before", trend->before ? trend->before->label : NULL);
    json_add_text(object, "after", trend->before ? trend->after->label : NULL);
    cJSON *array = json_add_array(object, "changes");
    for (size_t i = 0; i < trend->changes.count; i++) {
        const struct trend_change *change = &trend->changes.items[i];
        cJSON *entry = json_add_object(array, NULL);
        json_add_text(entry, "team", change->team);
        json_add_text(entry, "figure", TREND_PATHS[change->figure]);
        json_add_number(entry, "before", change->before);
        json_add_number(entry, "after", change->after);
    }
}

static void assume(struct arena *arena, const struct trend *trend, text_list *notes)
{
    const struct trend_subject *subject = trend->subject;
    text_note(arena, notes,
              "A job's demand and wait count in the period of its submit. The time that it held "
              "counts in the periods in which it ran, with its mean use all through.");
    if (!trend->has_starts)
        text_note(arena, notes, "A job with no recorded start is taken to run from its arrival.");
    if (!isnan(trend->gpus))
        text_note(arena, notes, "The cluster had %s GPUs in every period.",
                  number_grouped(trend->gpus, 0).text);
    if (!isnan(subject->price))
        text_note(arena, notes, "A GPU-hour costs %s%s%s.", number_format(subject->price).text,
                  subject->currency ? " " : "", subject->currency ? subject->currency : "");
    if (!subject->rule.has_dates)
        text_note(arena, notes,
                  "The trace has no dates, so time 0 begins a week, and a month is 28 days.");
    else if (!subject->rule.zone)
        text_note(arena, notes, "Periods begin at midnight UTC; --timezone names another zone.");
}

static void warn(struct arena *arena, const struct trend *trend, text_list *notes)
{
    text_list overfull = {0}, unpriced = {0};
    bool has_prices = trend_idle_figure(trend) == TREND_IDLE_COST_A_DAY;
    EACH_PERIOD(trend, period)
    {
        const double *figures = period->overall.figures;
        if (figures[TREND_ALLOCATION] > 1.001)
            PUSH(arena, overfull, period->label);
        if (has_prices && figures[TREND_IDLE_HOURS] > 0 && isnan(figures[TREND_IDLE_COST]))
            PUSH(arena, unpriced, period->label);
    }
    if (overfull.count)
        text_note(arena, notes, "jobs held more GPUs than the cluster has, in %s",
                  text_join(arena, &overfull, ", "));
    if (unpriced.count)
        text_note(arena, notes,
                  "some idle GPUs are of no model with a price, so their cost is unknown in %s",
                  text_join(arena, &unpriced, ", "));
}

static void put_notes(struct arena *arena, const struct trend *trend, cJSON *document)
{
    text_list assumptions = {0};
    text_list warnings = {0};
    assume(arena, trend, &assumptions);
    document_note_all(arena, &assumptions, &trend->subject->trace->assumptions);
    document_note_all(arena, &warnings, &trend->subject->trace->warnings);
    if (trend->subject->cluster)
        document_note_all(arena, &warnings, &trend->subject->cluster->warnings);
    warn(arena, trend, &warnings);
    json_add_texts(document, "assumptions", &assumptions);
    json_add_texts(document, "warnings", &warnings);
}

const struct trend *trend_make(struct arena *arena, const struct trend_subject *subject,
                               fsim_error *error)
{
    const struct trace *trace = subject->trace;
    double gpus =
        (double)(subject->cluster ? cluster_gpu_count(subject->cluster) : trace->pool_size);
    cJSON *document = document_create(arena, TREND_FORMAT);
    struct trend *trend = NEW(arena, struct trend);
    *trend = (struct trend){subject, document, .gpus = gpus > 0 ? gpus : (double)NAN,
                            .has_starts = inspect_has_starts(trace)};
    if (!trend_account(arena, trend, error))
        return NULL;
    trend_find_changes(arena, trend);
    json_add_text(document, "by", period_noun(&subject->rule));
    json_add_bool(document, "unix_time", trace->has_dates);
    json_add_text(document, "currency", subject->currency);
    json_add_number(json_add_object(document, "cluster"), "gpus", trend->gpus);
    document_add_inputs(document, trace, subject->cluster);
    trace_summarize(arena, trace, subject->signal, json_add_object(document, "trace"));
    put_periods(arena, trend, json_add_array(document, "periods"));
    put_changes(trend, json_add_object(document, "compared"));
    put_notes(arena, trend, document);
    trend->about = preamble_read(arena, document);
    return trend;
}
