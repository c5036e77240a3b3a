#include "engine/job/start.h"

#include "engine/job/lifecycle.h"
#include "engine/preempt/running_list.h"
#include "engine/job/segment.h"
#include "engine/select/slowdown.h"

#include <string.h>

void running_adopt(struct jobs *jobs, struct task *task, const struct placement *placement)
{
    size_t count = placement->pieces.count;
    task->only_piece = placement->pieces.items[0];
    task->pieces = (piece_list){&task->only_piece, count};
    if (count > 1) {
        RESERVE(jobs->arena, task->many_pieces, count);
        task->pieces.items =
            memcpy(task->many_pieces.items, placement->pieces.items, count * sizeof(struct piece));
    }
    task->spread = placement->spread;
}

void running_grant(struct jobs *jobs, struct task *task, const struct placement *placement)
{
    running_adopt(jobs, task, placement);
    task->option = placement->option;
    task->job.held_gpus = task->option->gpus;
    task->job.held_model = task->option->model;
    preemptible_touch(jobs->preemption, task);
    modules_notify(jobs->modules, FSIM_GRANTED, task);
}

static void count_start(const struct jobs *jobs, struct task *task)
{
    struct job_result *result = &task->result;
    task->job.started_at = jobs->clock->now;
    if (!task->job.starts++)
        result->first_start = jobs->clock->now;
    if (task->was_released)
        result->waited_again += jobs->clock->now - task->job.queued_at;
    task->work_start = jobs->clock->now + task->restart;
}

static void begin(struct jobs *jobs, struct task *task)
{
    task->state = TASK_RUNNING;
    count_start(jobs, task);
    starts_link(&jobs->latest_started, task, AMONG_ALL, jobs->modules->victims.count);
    if (jobs->preemption->preemptible.module)
        preemptible_add(jobs->preemption, task);
    segments_begin(jobs, task);
    if (task->estimate < task->limit && task->in_plan.length < task->limit_end)
        clock_schedule(jobs->clock, task->in_plan.length, EVENT_OUTLIVED, task);
    if (jobs->modules->rate.count)
        segments_divide_gpu(jobs, task);
    modules_notify(jobs->modules, FSIM_STARTED, task);
}

void running_count_starting(struct jobs *jobs, const struct task *task, int step)
{
    preemptible_hold(jobs->preemption, task, step);
    jobs->starting += (size_t)step;
    jobs->starting_gpus += step * task->job.held_gpus;
    jobs->fleet.down += step * FSIM_GPU * task->grant.reconfiguring;
}

void running_begin_reconfigured(struct jobs *jobs, struct task *task)
{
    running_count_starting(jobs, task, -1);
    begin(jobs, task);
}

void running_occupy(struct jobs *jobs, struct task *task)
{
    fsim_time ready = resources_take(jobs->resources, &task->pieces, &task->grant, jobs->clock->now);
    jobs->holding++;
    task->phase++;
    task->result.slipped |= jobs->clock->now > task->promised;
    task->pace = pace_granted(jobs->selector, task);
    double slowdown = pace_planned(jobs->selector, task, task->option) * task->spread;
    task->limit_end = fsim_after(ready, plan_length(task, task->limit, slowdown));
    plan_add_end(jobs->plan, task, fsim_after(ready, plan_length(task, task->estimate, slowdown)));
    if (ready == jobs->clock->now) {
        begin(jobs, task);
        return;
    }
    task->state = TASK_STARTING;
    task->work_start = ready;
    task->result.waited[REASON_ORDER] += ready - jobs->clock->now;
    running_count_starting(jobs, task, 1);
    clock_schedule(jobs->clock, ready, EVENT_BEGIN, task);
}

void running_start(struct jobs *jobs, struct task *task, const struct placement *placement)
{
    queue_leave(jobs->queue, task);
    running_grant(jobs, task, placement);
    running_occupy(jobs, task);
}

void running_outlive_estimate(struct jobs *jobs, struct task *task)
{
    task->unclaimed_end = task->limit_end;
    plan_move_end(jobs->plan, task,
                  task->claimant ? time_min(task->limit_end, task->leaves_at) : task->limit_end,
                  task->closes_devices);
    jobs->clock->pass_wanted = true;
}

fsim_time running_rent(struct jobs *jobs, struct task *task, fsim_time longest)
{
    fsim_time length = task->restart + llround((double)task->course.length - task->saved);
    if (task->state != TASK_WAITING || task->hetjob || length > longest)
        return -1;
    lifecycle_withdraw(jobs, task);
    jobs->clock->pass_wanted = true;
    task->state = TASK_RENTED;
    task->phase++;
    task->option = NULL;
    task->pieces.count = 0;
    task->job.held_gpus = 0;
    task->pace = (struct pace){1, 1};
    task->deadline = FSIM_NEVER;
    count_start(jobs, task);
    segments_begin(jobs, task);
    return length;
}
