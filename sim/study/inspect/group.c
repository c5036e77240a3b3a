#include "study/inspect/group.h"

#include "study/study.h"

static const struct {
    const char *key;
    double percent;
} WAIT_RANKS[WAIT_RANK_COUNT] = {{"p50", 50}, {"p95", 95}, {"p99", 99}, {"max", 100}};

static void add_to_mean(struct mean *mean, double value, double weight)
{
    if (isnan(value) || isnan(weight))
        return;
    mean->sum += value * weight;
    mean->weight += weight;
    mean->jobs++;
}

static double mean_of(struct mean mean)
{
    return mean.weight > 0 ? mean.sum / mean.weight : (double)NAN;
}

double inspect_recorded_wait(const struct job *job)
{
    return job->start == TIME_UNKNOWN ? (double)NAN : time_in_seconds(study_recorded_wait(job));
}

static double time_limit_used(const struct job *job)
{
    if (job->time_limit == FSIM_NEVER || job->time_limit <= 0 || job->unfinished)
        return NAN;
    return fmin(1, (double)job->duration / (double)job->time_limit);
}

void use_group_add_job(struct use_group *group, const struct trace *trace, size_t index,
                       const struct job_use *use)
{
    const struct job *job = &trace->jobs.items[index];
    double requested = trace_figure(trace, index, FIGURE_GPUS_REQUESTED);
    group->jobs++;
    group->gpu_hours += use->gpu_hours;
    if (requested < job->gpus)
        group->unrequested_gpu_hours += use->gpu_hours * (1 - requested / job->gpus);
    add_to_mean(&group->busy, use->busy, use->gpu_hours);
    add_to_mean(&group->gpus_used, use->gpus_used, use->gpu_hours);
    add_to_mean(&group->gpu_memory, use->gpu_memory, use->gpu_hours);
    add_to_mean(&group->gpu_mem_gb, trace_figure(trace, index, FIGURE_GPU_MEM_GB), use->gpu_hours);
    add_to_mean(&group->host_memory, use->host_memory,
                trace_figure(trace, index, FIGURE_MEM_GB) * time_in_hours(job->duration));
    add_to_mean(&group->time_limit, time_limit_used(job), 1);
    add_to_mean(&group->wait, inspect_recorded_wait(job), 1);
    for (int i = 0; i < MEASURED_COUNT; i++)
        add_to_mean(&group->signals[i],
                    trace_figure(trace, index, (enum figure)(FIRST_MEASURED + i)), use->gpu_hours);
}

/* Nearest rank: a percentile is the last wait that is needed to reach its share of the jobs. */
void use_group_rank_wait(struct use_group *group, double wait)
{
    for (size_t i = 0; i < WAIT_RANK_COUNT; i++)
        if (100 * group->waits_ranked < WAIT_RANKS[i].percent * group->wait.weight)
            group->wait_ranks[i] = wait;
    group->waits_ranked++;
}

static void put_wait(const struct use_group *group, cJSON *object)
{
    json_add_number(object, "jobs", group->wait.weight);
    json_add_number(object, "mean", mean_of(group->wait));
    for (size_t i = 0; i < WAIT_RANK_COUNT; i++)
        json_add_number(object, WAIT_RANKS[i].key,
                        group->wait.weight > 0 ? group->wait_ranks[i] : (double)NAN);
}

static void put_signals(const struct use_group *group, cJSON *object)
{
    for (int i = 0; i < MEASURED_COUNT; i++)
        if (group->signals[i].weight > 0)
            json_add_number(object, FIGURE_NAMES[FIRST_MEASURED + i], mean_of(group->signals[i]));
}

static void put_requests(const struct use_group *group, cJSON *object)
{
    const struct {
        const char *key;
        struct mean mean;
    } figures[] = {
        {"gpus_used", group->gpus_used},        {"gpu_mem_gb", group->gpu_mem_gb},
        {"gpu_memory_used", group->gpu_memory}, {"host_memory_used", group->host_memory},
        {"time_limit_used", group->time_limit},
    };
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        json_add_number(object, figures[i].key, mean_of(figures[i].mean));
    cJSON *jobs = json_add_object(object, "jobs_with");
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        json_add_number(jobs, figures[i].key, (double)figures[i].mean.jobs);
}

void use_group_put(const struct use_group *group, double all_gpu_hours, cJSON *object)
{
    double measured = group->busy.weight;
    json_add_number(object, "jobs", (double)group->jobs);
    json_add_number(object, "gpu_hours", group->gpu_hours);
    json_add_number(object, "share", group->gpu_hours / all_gpu_hours);
    json_add_number(object, "unrequested_gpu_hours", group->unrequested_gpu_hours);
    json_add_number(object, "measured_gpu_hours", measured);
    json_add_number(object, "coverage", measured / group->gpu_hours);
    json_add_number(object, "busy_gpu_hours", measured * mean_of(group->busy));
    json_add_number(object, "idle_gpu_hours", measured * (1 - mean_of(group->busy)));
    json_add_number(object, "busy", mean_of(group->busy));
    put_requests(group, object);
    put_signals(group, json_add_object(object, "signals"));
    put_wait(group, json_add_object(object, "wait"));
}
