#include "engine/select/slowdown.h"

#include "engine/select/locality.h"

/* A job that did nothing but wait for data still takes some time. */
#define LEAST_PACE 1e-6

static double while_active(const struct job_record *job, double mean, double unknown)
{
    return fsim_while_active(mean, recording_active_share(&job->recording), unknown);
}

double pace_of_work(const struct selector *selector, const struct job_record *job,
                    const struct option *option)
{
    double stretch = option->offer < 0 ? 1 : job->stretches.items[option->offer];
    double scale = option->kernel_scale;
    if (scale == 1 && job->stall_saved == 0)
        return stretch;
    double percent = trace_figure(selector->workload->trace, job->info.index, FIGURE_GPU_UTIL);
    double in_kernels = while_active(job, percent / 100, 1);
    double saved = while_active(job, job->stall_saved, 0);
    return fmax(stretch * (1 - in_kernels + in_kernels * scale) - saved, LEAST_PACE);
}

/* The most by which a job can be sped up, and still have the GPU time for its measured work. */
static double most_speed_up(const struct selector *selector, const struct job_record *job,
                            double work)
{
    double busy = while_active(job, workload_signal(selector->workload, job->info.index), 0);
    if (!job->info.gpus)
        return 1 / busy;
    double room =
        work / job->option->kernel_scale * (double)job->info.held_gpus / (double)job->info.gpus;
    return fmax(fmin(room, 1) / busy, 1);
}

struct pace pace_granted(struct selector *selector, const struct job_record *job)
{
    double work = pace_of_work(selector, job, job->option);
    double recorded = locality_recorded_slowdown(selector, job);
    if (recorded > 1)
        recorded = fmin(recorded, most_speed_up(selector, job, work));
    double placed = job->spread * job->checkpointing / recorded;
    return (struct pace){placed, placed * work};
}
