#include "base/error.h"
#include "traces/formats/pai/tables.h"

/* What the tasks of one job that started add up to, in whole CPUs and GPUs. NAN is unknown. */
struct totals {
    double start, end;
    double gpus, cpus, mem_gb;
    double gpus_busy, cpus_busy, mem_used_gb;
    double gpu_mem_gb, gpu_mem_sum_gb;
    int gpu_model;
    bool mixes_models, has_open_task;
};

static double mean_of(struct pai_mean mean)
{
    return mean.count ? mean.sum / (double)mean.count : (double)NAN;
}

static void add_task(struct totals *totals, const struct pai_task *task)
{
    totals->start = fmin(totals->start, task->start);
    totals->end = fmax(totals->end, task->end);
    totals->has_open_task |= isnan(task->end);
    totals->mem_used_gb += task->instances * mean_of(task->mem_use);
    totals->cpus += task->instances * task->cpu / 100;
    totals->mem_gb += task->instances * task->mem_gb;
    totals->cpus_busy += task->instances * mean_of(task->cpu_use) / 100;
    if (!(task->gpu > 0))
        return;
    totals->gpus += task->instances * task->gpu / 100;
    totals->gpus_busy += task->instances * mean_of(task->gpu_use) / 100;
    totals->gpu_mem_gb = fmax(totals->gpu_mem_gb, task->gpu_mem_gb / ceil(task->gpu / 100));
    totals->gpu_mem_sum_gb += task->instances * mean_of(task->gpu_mem_use);
    totals->mixes_models |= totals->gpu_model && totals->gpu_model != task->gpu_model;
    totals->gpu_model = task->gpu_model;
}

static struct totals totals_of(const struct pai *pai, const struct pai_job *job)
{
    struct totals totals = {.start = NAN, .end = NAN, .gpu_mem_gb = NAN};
    for (int i = job->first_task; i >= 0; i = pai->tasks.items[i].next)
        if (pai->tasks.items[i].listed && !isnan(pai->tasks.items[i].start))
            add_task(&totals, &pai->tasks.items[i]);
    if (totals.has_open_task)
        totals.end = isnan(job->end) ? job->end : fmax(job->end, totals.end);
    totals.gpus = round(totals.gpus * 1e6) / 1e6;
    if (totals.gpus > 0) /* shares that add up to one GPU bring all their memory to it */
        totals.gpu_mem_gb = fmax(totals.gpu_mem_gb, totals.gpu_mem_sum_gb / ceil(totals.gpus));
    return totals;
}

static const char *reason_to_drop(const struct pai_job *job, const struct totals *totals)
{
    if (isnan(totals->start))
        return "never started";
    if (isnan(job->submit))
        return "no submit time";
    if (isnan(totals->end))
        return "no end time";
    if (totals->end < totals->start)
        return "ends before it starts";
    return totals->gpus <= GPU_LIMIT ? NULL : "no usable count of GPUs";
}

/* An instance can use more than the share that it asked for, and a job cannot pass 100%. */
static double percent_of(double used, double asked)
{
    return asked > 0 && !isnan(used) ? fmin(100 * used / asked, 100) : (double)NAN;
}

/* Adds `gpus` of the job, with the rest of its request in proportion. */
static struct job *add_part(struct trace *trace, const struct pai_job *source,
                            const struct totals *totals, double gpus, fsim_error *error)
{
    struct job *job = trace_add_job(trace, error);
    if (!job)
        return NULL;
    time_from_seconds(source->submit, &job->submit);
    time_from_seconds(totals->start, &job->start);
    time_from_seconds(totals->end - totals->start, &job->duration);
    job->gpus = gpus;
    job->user = source->user;
    job->state = source->state;
    job->gpu_model = totals->mixes_models ? 0 : totals->gpu_model;
    size_t index = trace->jobs.count - 1;
    double part = gpus < totals->gpus ? gpus / totals->gpus : 1;
    trace_set_figure(trace, index, FIGURE_CPUS, part * totals->cpus);
    trace_set_figure(trace, index, FIGURE_MEM_GB, part * totals->mem_gb);
    trace_set_figure(trace, index, FIGURE_MEM_USED_GB, part * totals->mem_used_gb);
    trace_set_figure(trace, index, FIGURE_GPU_UTIL, percent_of(totals->gpus_busy, totals->gpus));
    trace_set_figure(trace, index, FIGURE_CPU_UTIL, percent_of(totals->cpus_busy, totals->cpus));
    trace_set_figure(trace, index, FIGURE_GPU_MEM_GB, totals->gpu_mem_gb);
    return job;
}

/* A job is whole GPUs or a share of one, so 2.5 GPUs become two that start together. */
static bool add_job(struct trace *trace, const char *name, const struct pai_job *source,
                    const struct totals *totals, fsim_error *error)
{
    double first = totals->gpus < 1 ? totals->gpus : floor(totals->gpus);
    struct job *job = add_part(trace, source, totals, first, error);
    if (!job)
        return false;
    job->id = arena_text(trace->arena, name);
    if (totals->gpus_busy > totals->gpus)
        trace_tally(trace, ROW_REPAIRED, "use above the request, counted as 100%",
                    trace_job_gpu_hours(trace, job));
    if (first == totals->gpus)
        return true;
    job = add_part(trace, source, totals, round((totals->gpus - first) * 1e6) / 1e6, error);
    if (!job)
        return false;
    job->id = arena_format(trace->arena, "%s+1", name);
    trace_set_text(trace, trace->jobs.count - 1, TEXT_STARTS_WITH, name);
    trace_tally(trace, ROW_REPAIRED, "share of a GPU split from its job",
                trace_job_gpu_hours(trace, job));
    return true;
}

/* `became_jobs` of the job's task rows are counted already. */
static void tally_tasks(struct trace *trace, const struct pai *pai, const struct pai_job *job,
                        size_t became_jobs)
{
    for (int i = job->first_task; i >= 0; i = pai->tasks.items[i].next) {
        const struct pai_task *task = &pai->tasks.items[i];
        bool joined = job->listed && task->listed;
        if (task->listed && became_jobs)
            became_jobs--;
        else if (task->listed)
            trace_tally(trace, joined ? ROW_MERGED : ROW_DROPPED,
                        joined ? "task of a job" : "task of no listed job", 0);
        for (size_t row = 0; row < task->sensor_rows; row++)
            trace_tally(trace, joined ? ROW_MERGED : ROW_DROPPED,
                        joined ? "sensor of a task" : "sensor of no listed task", 0);
    }
}

static bool join_job(struct trace *trace, const struct pai *pai, int number, fsim_error *error)
{
    const struct pai_job *job = &pai->jobs.items[number];
    struct totals totals = totals_of(pai, job);
    const char *reason = reason_to_drop(job, &totals);
    size_t before = trace->jobs.count;
    if (reason)
        trace_tally(trace, ROW_DROPPED, reason,
                    fmax(totals.gpus * (totals.end - totals.start) / 3600, 0));
    else if (!add_job(trace, names_text(pai->job_names, number), job, &totals, error))
        return false;
    tally_tasks(trace, pai, job, trace->jobs.count > before + 1);
    return true;
}

bool pai_join(struct reading *reading, fsim_error *error)
{
    const struct pai *pai = reading->state;
    struct trace *trace = reading->trace;
    if (!pai->was_read[PAI_JOBS] || !pai->was_read[PAI_TASKS]) {
        error_input(error, "a PAI trace needs both pai_job_table and pai_task_table");
        return error_remedy(error, "name the folder that holds them, with pai_sensor_table for "
                                   "measured use");
    }
    for (size_t i = 0; i < pai->order.count; i++)
        if (!join_job(trace, pai, pai->order.items[i], error))
            return false;
    for (size_t i = 0; i < pai->jobs.count; i++)
        if (!pai->jobs.items[i].listed)
            tally_tasks(trace, pai, &pai->jobs.items[i], 0);
    text_note(trace->arena, &trace->assumptions,
              "A PAI job holds the sum of its instances' requests from its first task's start to "
              "its last task's end, on the type of GPU that it was given.");
    return true;
}
