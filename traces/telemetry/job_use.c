#include "traces/telemetry/job_use.h"

#include <string.h>

/* Shorter ones are pauses between kernels, and no policy acts on them. */
#define SHORTEST_IDLE FSIM_MINUTE

/* Below this share of a job's GPU time, samples are thin evidence. */
#define WELL_COVERED 0.5

struct job_use {
    struct {
        double sum, gpus;
    } means[METRIC_MEMORY]; /* of the devices' own means; none for METRIC_ENGINE_ACTIVE */
    double peak_util, peak_memory;
    double gpus_measured, gpus_used, covered;
    bool on_slices;
    bool used_unclear;        /* a mean over several GPUs does not say which of them worked */
    struct arena *idle_arena; /* so that the spans are never held twice */
    span_list idle;           /* when all its devices so far were */
};

struct job_uses {
    struct telemetry *telemetry;
    struct job_use **by_job;
    span_list common;
    bool engine_stood_in, pooled;
};

struct job_uses *job_uses_create(struct telemetry *telemetry)
{
    struct job_uses *uses = NEW(telemetry->arena, struct job_uses);
    uses->telemetry = telemetry;
    uses->by_job = NEW_ARRAY(telemetry->arena, struct job_use *, telemetry->trace->jobs.count);
    return uses;
}

static void intersect(struct job_uses *uses, const span_list *a, const span_list *b)
{
    uses->common.count = 0;
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        fsim_span both = {time_max(a->items[i].from, b->items[j].from),
                          time_min(a->items[i].to, b->items[j].to)};
        if (both.to - both.from >= SHORTEST_IDLE)
            PUSH(uses->telemetry->arena, uses->common, both);
        if (a->items[i].to < b->items[j].to)
            i++;
        else
            j++;
    }
}

static void narrow_idle(struct job_uses *uses, struct job_use *use, const span_list *zeroes)
{
    intersect(uses, use->gpus_measured > 0 ? &use->idle : zeroes, zeroes);
    arena_destroy(use->idle_arena);
    use->idle_arena = NULL;
    use->idle = (span_list){0};
    if (!uses->common.count)
        return;
    use->idle_arena = arena_child(uses->telemetry->arena);
    RESERVE(use->idle_arena, use->idle, uses->common.count); /* a copy would take a whole chunk */
    use->idle.count = uses->common.count;
    memcpy(use->idle.items, uses->common.items, use->idle.count * sizeof(fsim_span));
}

static void add_mean(struct job_use *use, enum metric metric, const struct sum *sum, double gpus)
{
    if (sum->weight > 0) {
        use->means[metric].sum += gpus * sum->weighted / sum->weight;
        use->means[metric].gpus += gpus;
    }
}

static void add_activity(struct job_uses *uses, struct job_use *use, const struct stay *stay,
                         double gpus)
{
    enum metric best = METRIC_GPU_UTIL;
    while (stay->sums[best].weight <= 0)
        if (++best == (enum metric)ACTIVITY_COUNT)
            return;
    const struct sum *activity = &stay->sums[best];
    if (best != METRIC_SM_ACTIVE) {
        add_mean(use, METRIC_GPU_UTIL, activity, gpus);
        use->peak_util = fmax(use->peak_util, activity->peak);
    }
    uses->engine_stood_in |= best == METRIC_ENGINE_ACTIVE;
    narrow_idle(uses, use, &stay->zeroes[best]);
    use->gpus_measured += gpus;
    use->covered += gpus * (double)activity->covered;
    use->gpus_used += activity->peak > 0 ? gpus : 0;
    use->used_unclear |= activity->peak > 0 && gpus > 1;
}

void job_uses_add(struct job_uses *uses, const struct device *device, const struct stay *stay)
{
    struct job_use **use = &uses->by_job[stay->job];
    if (!*use) {
        *use = NEW(uses->telemetry->arena, struct job_use);
        (*use)->peak_util = (*use)->peak_memory = (double)NAN;
    }
    (*use)->on_slices |= device->is_slice && device->fraction != FSIM_GPU;
    double gpus = 1;
    if (device->pooled) {
        uses->pooled = true;
        int nodes = device->host < 0 ? 1 : holders_node_count(uses->telemetry->holders, stay->job);
        gpus = fmax(1, uses->telemetry->trace->jobs.items[stay->job].gpus / nodes);
    }
    add_activity(uses, *use, stay, gpus);
    for (enum metric metric = METRIC_SM_ACTIVE; metric < METRIC_MEMORY; metric++)
        add_mean(*use, metric, &stay->sums[metric], gpus);
    if (stay->sums[METRIC_MEMORY].weight > 0)
        (*use)->peak_memory = fmax((*use)->peak_memory, stay->sums[METRIC_MEMORY].peak);
}

/* To the samples' own precision, so that a mean of equal values prints as that value. */
static double rounded(double value)
{
    return value > 0 ? fmax(round(value * 1e6), 1) / 1e6 : value;
}

static void set_figure(struct trace *trace, size_t job, enum figure figure, double value,
                       bool replaces)
{
    if (!isnan(value) && (replaces || isnan(trace_figure(trace, job, figure))))
        trace_set_figure(trace, job, figure, rounded(value));
}

/* A figure is of what the job asked for, and a sample is of the whole GPU. */
static double of_share(const struct job *job, enum metric metric, double percent)
{
    bool is_share = job->gpus > 0 && job->gpus < 1 && metric < METRIC_MFU && !isnan(percent);
    return is_share ? fmin(percent / job->gpus, 100) : percent;
}

static bool all_measured(const struct job *job, const struct job_use *use)
{
    return use->gpus_measured > 0 && use->gpus_measured > job->gpus - 1e-6;
}

static void set_figures(struct trace *trace, size_t index, const struct job_use *use, bool replaces)
{
    const struct job *job = &trace->jobs.items[index];
    for (enum metric metric = 0; metric < METRIC_MEMORY; metric++)
        if (use->means[metric].gpus > 0)
            set_figure(trace, index, METRIC_FIGURES[metric],
                       of_share(job, metric, use->means[metric].sum / use->means[metric].gpus),
                       replaces);
    set_figure(trace, index, FIGURE_GPU_UTIL_PEAK, of_share(job, METRIC_GPU_UTIL, use->peak_util),
               replaces);
    double memory = fmax(use->peak_memory, trace_figure(trace, index, FIGURE_GPU_MEM_GB));
    set_figure(trace, index, FIGURE_GPU_MEM_GB, memory, true); /* either may have missed the peak */
    if (all_measured(job, use) && !use->used_unclear)
        set_figure(trace, index, FIGURE_GPUS_USED, fmin(use->gpus_used, job->gpus), replaces);
}

static void set_idle(struct trace *trace, size_t index, struct job_use *use, bool replaces)
{
    const struct job *job = &trace->jobs.items[index];
    if (use->gpus_measured <= 0 || (trace_idle(trace, index).spans && !replaces))
        return;
    if (all_measured(job, use) && job->start != TIME_UNKNOWN)
        trace_set_idle(trace, index, use->idle.items, use->idle.count);
    else if (!all_measured(job, use) && use->gpus_used <= 0)
        trace_set_idle(trace, index, NULL, 0); /* with no spans, a mean of 0 is idle throughout */
    arena_destroy(use->idle_arena);
}

struct job_count {
    size_t jobs;
    double gpu_hours;
};

static void warn_of(struct trace *trace, struct job_count count, const char *what)
{
    if (count.jobs)
        text_note(trace->arena, &trace->warnings, "%s job%s (%s GPU-hours) %s",
                  number_grouped((double)count.jobs, 0).text, count.jobs == 1 ? "" : "s",
                  number_grouped(count.gpu_hours, 1).text, what);
}

static void count_job(struct job_count *count, const struct trace *trace, const struct job *job)
{
    count->jobs++;
    count->gpu_hours += trace_job_gpu_hours(trace, job);
}

static void note_assumptions(const struct job_uses *uses)
{
    struct trace *trace = uses->telemetry->trace;
    if (uses->engine_stood_in)
        text_note(trace->arena, &trace->assumptions,
                  "GR_ENGINE_ACTIVE stands in for gpu_util on MIG slices, and on GPUs that report "
                  "no GPU_UTIL.");
    if (uses->pooled)
        text_note(trace->arena, &trace->assumptions,
                  "A sample that names no GPU is taken for the mean over its job's GPUs.");
}

void job_uses_apply(struct job_uses *uses, double least_coverage, double *coverage)
{
    struct trace *trace = uses->telemetry->trace;
    struct job_count refused = {0}, thin = {0}, startless = {0}, oversized = {0};
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        struct job_use *use = uses->by_job[i];
        if (!use)
            continue;
        double share = fmin(use->covered / fmax(1, ceil(job->gpus) * (double)job->duration), 1);
        if (share < least_coverage) {
            count_job(&refused, trace, job);
            continue;
        }
        if (share < WELL_COVERED && use->gpus_measured > 0)
            count_job(&thin, trace, job);
        if (job->start == TIME_UNKNOWN)
            count_job(&startless, trace, job);
        if (use->on_slices && job->gpus >= 1 && trace_job_gpus(trace, job) >= job->gpus)
            count_job(&oversized, trace, job);
        set_figures(trace, i, use, share >= WELL_COVERED);
        set_idle(trace, i, use, share >= WELL_COVERED);
        coverage[i] = share;
    }
    warn_of(trace, refused, "got no figures from their samples, which are below --min-coverage");
    warn_of(trace, thin,
            "had samples for under half of their GPU time, and the means of those "
            "stand for all of it; --min-coverage 50 leaves them unmeasured");
    warn_of(trace, startless,
            "had no recorded start, so all samples with their ids were taken, "
            "and they have no idle spans");
    warn_of(trace, oversized,
            "ran on MIG slices, which the trace counts as whole GPUs; on Kubernetes, give -c with "
            "the file of import-kube");
    note_assumptions(uses);
}
