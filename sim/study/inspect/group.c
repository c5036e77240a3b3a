#include "study/inspect/group.h"

/* From USE_WAIT_P50 on. */
static const double WAIT_PERCENTS[WAIT_RANK_COUNT] = {50, 95, 99, 100};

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

static double time_limit_used(const struct job *job)
{
    if (job->time_limit == FSIM_NEVER || job->time_limit <= 0 || job->unfinished)
        return NAN;
    return fmin(1, (double)job->duration / (double)job->time_limit);
}

void use_group_add_job(struct use_group *group, const struct trace *trace, size_t index,
                       const struct job_use *use, double wait)
{
    const struct job *job = &trace->jobs.items[index];
    double requested = trace_figure(trace, index, FIGURE_GPUS_REQUESTED);
    group->jobs += !job->is_continued;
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
    add_to_mean(&group->wait, wait, 1);
    for (int i = 0; i < MEASURED_COUNT; i++)
        add_to_mean(&group->signals[i],
                    trace_figure(trace, index, (enum figure)(FIRST_MEASURED + i)), use->gpu_hours);
}

/* Nearest rank: a percentile is the last wait that is needed to reach its share of the jobs. */
void use_group_rank_wait(struct use_group *group, double wait)
{
    for (size_t i = 0; i < WAIT_RANK_COUNT; i++)
        if (100 * group->waits_ranked < WAIT_PERCENTS[i] * group->wait.weight)
            group->wait_ranks[i] = wait;
    group->waits_ranked++;
}

struct use_result use_group_result(const struct use_group *group, double all_gpu_hours)
{
    double measured = group->busy.weight;
    struct use_result result = {group->name,
                                {
                                    [USE_JOBS] = (double)group->jobs,
                                    [USE_GPU_HOURS] = group->gpu_hours,
                                    [USE_SHARE] = group->gpu_hours / all_gpu_hours,
                                    [USE_UNREQUESTED_HOURS] = group->unrequested_gpu_hours,
                                    [USE_MEASURED_HOURS] = measured,
                                    [USE_COVERAGE] = measured / group->gpu_hours,
                                    [USE_BUSY_HOURS] = measured * mean_of(group->busy),
                                    [USE_IDLE_HOURS] = measured * (1 - mean_of(group->busy)),
                                    [USE_BUSY] = mean_of(group->busy),
                                    [USE_WAIT_JOBS] = group->wait.weight,
                                    [USE_WAIT_MEAN] = mean_of(group->wait),
                                }};
    const struct mean *requests[USE_FIGURES] = {
        [USE_GPUS_USED] = &group->gpus_used,   [USE_GPU_MEM_GB] = &group->gpu_mem_gb,
        [USE_GPU_MEMORY] = &group->gpu_memory, [USE_HOST_MEMORY] = &group->host_memory,
        [USE_TIME_LIMIT] = &group->time_limit,
    };
    for (int i = 0; i < USE_FIGURES; i++) {
        result.jobs_with[i] = requests[i] ? (double)requests[i]->jobs : (double)NAN;
        if (requests[i])
            result.figures[i] = mean_of(*requests[i]);
    }
    for (int i = 0; i < WAIT_RANK_COUNT; i++)
        result.figures[USE_WAIT_P50 + i] =
            group->wait.weight > 0 ? group->wait_ranks[i] : (double)NAN;
    for (int i = 0; i < MEASURED_COUNT; i++)
        result.figures[USE_FIRST_SIGNAL + i] = mean_of(group->signals[i]);
    return result;
}
