#include "engine/job/lifecycle.h"

#include "engine/queue/priority.h"
#include "engine/state.h"

#include <string.h>

static struct task *fresh_task(struct replay *replay)
{
    if (!replay->spare_tasks.count)
        return NEW(replay->arena, struct task);
    return replay->spare_tasks.items[--replay->spare_tasks.count];
}

static struct course course_of(const struct workload *workload, size_t index)
{
    static const fsim_span ALWAYS = {0, TIME_LIMIT};
    struct course course = workload_course(workload, index);
    if (!course.idle.count && workload_never_used(workload, index))
        course.idle = (struct idle_spans){&ALWAYS, 1};
    return course;
}

/* NULL, with a cause, if the job cannot run. */
static struct lane *find_lane(struct replay *replay, struct task *task, const char **cause)
{
    struct request request;
    modules_shape(replay, task, &request);
    *cause = request.shape.refusal;
    if (*cause)
        return NULL;
    task->stretches.count = 0;
    for (int i = 0; i < request.offer_count; i++)
        PUSH(replay->arena, task->stretches, request.offers[i].stretch);
    struct lane *lane = queue_lane_for(replay, task, shape_for(replay, task, &request));
    *cause = lane->cause;
    return lane->admitted ? lane : NULL;
}

static void end_unserved(struct replay *replay, struct task *task, const char *cause)
{
    lifecycle_end(replay, task, task->job.starts ? ENDED_KILLED : ENDED_NEVER_STARTED, cause);
}

static bool join(struct replay *replay, struct task *task)
{
    const char *cause;
    struct lane *lane = find_lane(replay, task, &cause);
    if (!lane) {
        end_unserved(replay, task, cause);
        return false;
    }
    if (!task->lane)
        modules_notify(replay, FSIM_ARRIVED, task);
    task->state = TASK_WAITING;
    task->in_lane.length = plan_length(task, task->estimate, 1);
    lane->shape->longest_restart = time_max(lane->shape->longest_restart, task->restart);
    lane->shape->has_deadlines |= task->deadline != FSIM_NEVER;
    order_enter(replay, task);
    queue_join(replay, task, lane);
    replay->pass_wanted = true;
    return true;
}

void lifecycle_enqueue(struct replay *replay, struct task *task)
{
    task->job.queued_at = replay->now;
    task->promised = FSIM_NEVER;
    if (join(replay, task))
        modules_notify(replay, FSIM_QUEUED, task);
}

void lifecycle_return(struct replay *replay, struct task *task)
{
    task->job.arrival = replay->now;
    task->standing.ticket = replay->queue.tickets++;
    lifecycle_enqueue(replay, task);
}

void lifecycle_arrive(struct replay *replay, size_t index)
{
    struct task *task = fresh_task(replay);
    workload_describe(replay->workload, index, &task->job);
    task->course = course_of(replay->workload, index);
    task->result = (struct job_result){.job = &task->job, .first_start = TIME_UNKNOWN};
    task->lane = NULL;
    task->saved = 0;
    task->hetjob = NULL;
    task->state = TASK_AWAY;
    task->fruitless = 0;
    task->was_released = false;
    replay->active++;
    if (replay->modules.flags & FSIM_USES_STRANDED)
        mix_add(&replay->arrived_mix, task->job.gpus, amount_of(task->job.cpus), task->job.nodes);
    lifecycle_return(replay, task);
    if (replay->hetjobs)
        hetjobs_arrive(replay, task, index);
}

void lifecycle_withdraw(struct replay *replay, struct task *task)
{
    if (task->hold)
        holds_remove(&replay->plan.holds, task->hold);
    queue_leave(replay, task);
    task->state = TASK_AWAY;
}

void lifecycle_reshape(struct replay *replay, struct task *task)
{
    lifecycle_withdraw(replay, task);
    join(replay, task);
}

void lifecycle_abandon(struct replay *replay, struct task *task, const char *cause)
{
    lifecycle_withdraw(replay, task);
    end_unserved(replay, task, cause);
}

void lifecycle_end(struct replay *replay, struct task *task, enum ending ending, const char *cause)
{
    struct job_result *result = &task->result;
    if (task->hetjob)
        hetjobs_leave(replay, task);
    result->ending = ending;
    result->cause = cause;
    result->end = ending == ENDED_NEVER_STARTED ? TIME_UNKNOWN : replay->now;
    result->unserved = cause ? (double)task->course.length - task->saved : 0;
    OBSERVE(replay, job, result);
    if (task->lane)
        modules_notify(replay, FSIM_ENDED, task);
    if (replay->tethers)
        dependencies_note_end(replay, task->job.index);
    task->phase++;
    replay->active--;
    PUSH(replay->arena, replay->spare_tasks, task);
}
