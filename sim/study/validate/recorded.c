#include "study/validate/recorded.h"

#include "traces/transform/work.h"

static void tally_job(const struct observer *observer, const struct workload *workload,
                      size_t index)
{
    const struct job *job = &workload->trace->jobs.items[index];
    fsim_job request;
    workload_describe(workload, index, &request);
    request.held_model = -1;
    struct job_result result = {&request, ENDED_FINISHED,
                                .end = work_recorded_end(workload->trace, index),
                                .run = job->duration};
    result.waited[REASON_ORDER] = work_recorded_wait(workload->trace, index);
    observer->job(observer->context, &result);
}

struct recorded recorded_waits(struct arena *arena, const struct comparison *comparison)
{
    const struct trace *trace = comparison->workload->trace;
    struct arena *scratch = arena_child(arena);
    struct site no_site = {0};
    struct tallying *tally =
        tally_create(scratch, comparison->workload, &no_site, comparison->window);
    struct observer observer = tally_observer(tally);
    struct recorded recorded = {0};
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        if (job->never_started || !fsim_submitted_in(comparison->window, job->submit))
            continue;
        recorded.jobs++;
        recorded.unlimited += job->time_limit == FSIM_NEVER;
        recorded.held += job->eligible != TIME_UNKNOWN;
        recorded.mean_run += time_in_seconds(job->duration);
        if (job->start != TIME_UNKNOWN)
            tally_job(&observer, comparison->workload, i);
    }
    recorded.mean_run /= (double)recorded.jobs;
    recorded.totals = tally_finish(tally, arena);
    arena_destroy(scratch);
    return recorded;
}

fsim_span occupancy_step(const struct occupancy *occupancy, int step)
{
    fsim_span window = occupancy->window;
    fsim_time length = window.to - window.from;
    return (fsim_span){window.from + length * step / OCCUPANCY_STEPS,
                       window.from + length * (step + 1) / OCCUPANCY_STEPS};
}

static void add_span(const struct occupancy *occupancy, double *means, fsim_span span,
                     double amount)
{
    fsim_span window = occupancy->window;
    span = span_overlap(span, window);
    if (span.from >= span.to)
        return;
    int step = (int)((span.from - window.from) * OCCUPANCY_STEPS / (window.to - window.from));
    for (; step < OCCUPANCY_STEPS && occupancy_step(occupancy, step).from < span.to; step++) {
        fsim_span whole = occupancy_step(occupancy, step);
        fsim_span part = span_overlap(span, whole);
        if (part.to > part.from)
            means[step] += amount * (double)(part.to - part.from) / (double)(whole.to - whole.from);
    }
}

struct occupancy recorded_occupancy(const struct comparison *comparison)
{
    const struct trace *trace = comparison->study->trace; /* with every attempt */
    struct occupancy occupancy = {comparison->window};
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        if (job->never_started)
            add_span(&occupancy, occupancy.waiting_jobs,
                     (fsim_span){job_arrival(job), trace_queued_until(trace, i)}, 1);
        if (job->start == TIME_UNKNOWN)
            continue;
        add_span(&occupancy, occupancy.gpus, (fsim_span){job->start, job->start + job->duration},
                 trace_job_gpus(trace, job));
        add_span(&occupancy, occupancy.waiting_jobs,
                 (fsim_span){job->start - study_recorded_wait(job), job->start}, 1);
    }
    return occupancy;
}

static void on_interval(void *context, fsim_span span, const struct fleet *fleet)
{
    struct occupancy *occupancy = context;
    add_span(occupancy, occupancy->gpus, span, gpus_as_number(fleet->allocated));
    add_span(occupancy, occupancy->waiting_jobs, span, (double)fleet->waiting);
}

static bool begin(void *context, const struct comparison *comparison, size_t stack,
                  const struct site *site, struct arena *lasting, struct arena *passing,
                  struct observer *observer, fsim_error *error)
{
    (void)stack, (void)site, (void)lasting, (void)passing, (void)error;
    *(struct occupancy *)context = (struct occupancy){comparison->window};
    *observer = (struct observer){context, on_interval};
    return true;
}

static bool finish(const struct observer *observer, fsim_error *error)
{
    (void)observer, (void)error;
    return true;
}

struct recorder occupancy_recorder(struct occupancy *occupancy)
{
    return (struct recorder){occupancy, begin, finish};
}
