#include "engine/job/start.h"

#include "engine/job/lifecycle.h"
#include "engine/job/running_list.h"
#include "engine/job/segment.h"
#include "engine/job/slowdown.h"
#include "engine/resource/fragmentation.h"
#include "engine/state.h"

#include <string.h>

void running_adopt(struct replay *replay, struct task *task, const struct placement *placement)
{
    size_t count = placement->pieces.count;
    task->only_piece = placement->pieces.items[0];
    task->pieces = (piece_list){&task->only_piece, count};
    if (count > 1) {
        RESERVE(replay->arena, task->many_pieces, count);
        task->pieces.items =
            memcpy(task->many_pieces.items, placement->pieces.items, count * sizeof(struct piece));
    }
    task->spread = placement->spread;
}

void running_grant(struct replay *replay, struct task *task, const struct placement *placement)
{
    running_adopt(replay, task, placement);
    task->option = placement->option;
    task->job.held_gpus = task->option->gpus;
    task->job.held_model = task->option->model;
    preemptible_touch(replay, task);
    modules_notify(replay, FSIM_GRANTED, task);
}

static void count_start(const struct replay *replay, struct task *task)
{
    struct job_result *result = &task->result;
    task->job.started_at = replay->now;
    if (!task->job.starts++)
        result->first_start = replay->now;
    if (task->was_released)
        result->waited_again += replay->now - task->job.queued_at;
    task->work_start = replay->now + task->restart;
}

static void begin(struct replay *replay, struct task *task)
{
    task->state = TASK_RUNNING;
    count_start(replay, task);
    starts_link(&replay->latest_started, task, AMONG_ALL, replay->modules.victims.count);
    if (replay->preemptible.module)
        preemptible_add(replay, task);
    segments_begin(replay, task);
    if (task->estimate < task->limit && task->in_plan.length < task->limit_end)
        replay_schedule(replay, task->in_plan.length, EVENT_OUTLIVED, task);
    if (replay->modules.rate.count)
        segments_divide_gpu(replay, task);
    modules_notify(replay, FSIM_STARTED, task);
}

void running_count_starting(struct replay *replay, const struct task *task, int step)
{
    preemptible_hold(replay, task, step);
    replay->starting += (size_t)step;
    replay->starting_gpus += step * task->job.held_gpus;
    replay->fleet.down += step * FSIM_GPU * task->reconfiguring;
}

void running_begin_reconfigured(struct replay *replay, struct task *task)
{
    running_count_starting(replay, task, -1);
    begin(replay, task);
}

void running_occupy(struct replay *replay, struct task *task)
{
    const piece_list *pieces = &task->pieces;
    fsim_time ready = devices_take(replay, task);
    view_take(replay->real, pieces->items, pieces->count);
    if (replay->open != replay->real)
        view_take(replay->open, pieces->items, pieces->count);
    fragmentation_update(replay, pieces);
    replay->holding++;
    task->phase++;
    task->result.slipped |= replay->now > task->promised;
    task->pace = pace_granted(replay, task);
    double slowdown = pace_planned(replay, task, task->option) * task->spread;
    task->limit_end = fsim_after(ready, plan_length(task, task->limit, slowdown));
    plan_add_end(replay, task, fsim_after(ready, plan_length(task, task->estimate, slowdown)));
    if (ready == replay->now) {
        begin(replay, task);
        return;
    }
    task->state = TASK_STARTING;
    task->work_start = ready;
    task->result.waited[REASON_ORDER] += ready - replay->now;
    running_count_starting(replay, task, 1);
    replay_schedule(replay, ready, EVENT_BEGIN, task);
}

void running_start(struct replay *replay, struct task *task, const struct placement *placement)
{
    queue_leave(replay, task);
    running_grant(replay, task, placement);
    running_occupy(replay, task);
}

void running_outlive_estimate(struct replay *replay, struct task *task)
{
    task->unclaimed_end = task->limit_end;
    plan_move_end(replay, task,
                  task->claimant ? time_min(task->limit_end, task->leaves_at) : task->limit_end,
                  task->closes_devices);
    replay->pass_wanted = true;
}

fsim_time running_rent(struct replay *replay, struct task *task, fsim_time longest)
{
    fsim_time length = task->restart + llround((double)task->course.length - task->saved);
    if (task->state != TASK_WAITING || task->hetjob || length > longest)
        return -1;
    lifecycle_withdraw(replay, task);
    replay->pass_wanted = true;
    task->state = TASK_RENTED;
    task->phase++;
    task->option = NULL;
    task->pieces.count = 0;
    task->job.held_gpus = 0;
    task->pace = (struct pace){1, 1};
    task->deadline = FSIM_NEVER;
    count_start(replay, task);
    segments_begin(replay, task);
    return length;
}
