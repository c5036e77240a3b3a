#include "engine/select/slowdown.h"

#include "engine/select/locality.h"

/* A job that did nothing but wait for data still takes some time. */
#define LEAST_PACE 1e-6

static double while_active(const struct task *task, double mean, double unknown)
{
    return fsim_while_active(mean, course_active_share(&task->course), unknown);
}

double pace_of_work(const struct selector *selector, const struct task *task,
                    const struct option *option)
{
    double stretch = option->offer < 0 ? 1 : task->stretches.items[option->offer];
    double scale = option->kernel_scale;
    if (scale == 1 && task->stall_saved == 0)
        return stretch;
    double percent = trace_figure(selector->workload->trace, task->job.index, FIGURE_GPU_UTIL);
    double in_kernels = while_active(task, percent / 100, 1);
    double saved = while_active(task, task->stall_saved, 0);
    return fmax(stretch * (1 - in_kernels + in_kernels * scale) - saved, LEAST_PACE);
}

/* The most by which a job can be sped up, and still have the GPU time for its measured work. */
static double most_speed_up(const struct selector *selector, const struct task *task, double work)
{
    double busy = while_active(task, workload_signal(selector->workload, task->job.index), 0);
    if (!task->job.gpus)
        return 1 / busy;
    double room =
        work / task->option->kernel_scale * (double)task->job.held_gpus / (double)task->job.gpus;
    return fmax(fmin(room, 1) / busy, 1);
}

struct pace pace_granted(struct selector *selector, const struct task *task)
{
    double work = pace_of_work(selector, task, task->option);
    double recorded = span_recorded_slowdown(selector, task);
    if (recorded > 1)
        recorded = fmin(recorded, most_speed_up(selector, task, work));
    double placed = task->spread * task->checkpointing / recorded;
    return (struct pace){placed, placed * work};
}
