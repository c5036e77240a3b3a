#include "engine/job/dependency.h"
#include "engine/job/hetjob.h"
#include "engine/job/lifecycle.h"

#include "engine/queue/priority.h"

#include <string.h>

static struct task *fresh_task(struct jobs *jobs)
{
    if (!jobs->spare_tasks.count)
        return NEW(jobs->arena, struct task);
    return jobs->spare_tasks.items[--jobs->spare_tasks.count];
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
static struct lane *find_lane(struct jobs *jobs, struct task *task, const char **cause)
{
    struct request request;
    modules_shape(jobs->modules, task, &request);
    *cause = request.shape.refusal;
    if (*cause)
        return NULL;
    task->stretches.count = 0;
    for (int i = 0; i < request.offer_count; i++)
        PUSH(jobs->arena, task->stretches, request.offers[i].stretch);
    struct lane *lane = queue_lane_for(jobs->queue, task, shape_for(jobs, task, &request));
    *cause = lane->cause;
    return lane->admitted ? lane : NULL;
}

static void end_unserved(struct jobs *jobs, struct task *task, const char *cause)
{
    lifecycle_end(jobs, task, task->job.starts ? ENDED_KILLED : ENDED_NEVER_STARTED, cause);
}

static bool join(struct jobs *jobs, struct task *task)
{
    const char *cause;
    struct lane *lane = find_lane(jobs, task, &cause);
    if (!lane) {
        end_unserved(jobs, task, cause);
        return false;
    }
    if (!task->lane)
        modules_notify(jobs->modules, FSIM_ARRIVED, task);
    task->state = TASK_WAITING;
    task->in_lane.length = plan_length(task, task->estimate, 1);
    lane->shape->longest_restart = time_max(lane->shape->longest_restart, task->restart);
    lane->shape->has_deadlines |= task->deadline != FSIM_NEVER;
    order_enter(jobs->queue, task);
    queue_join(jobs->queue, task, lane);
    jobs->clock->pass_wanted = true;
    return true;
}

void lifecycle_enqueue(struct jobs *jobs, struct task *task)
{
    task->job.queued_at = jobs->clock->now;
    task->promised = FSIM_NEVER;
    if (join(jobs, task))
        modules_notify(jobs->modules, FSIM_QUEUED, task);
}

void lifecycle_return(struct jobs *jobs, struct task *task)
{
    task->job.arrival = jobs->clock->now;
    task->standing.ticket = jobs->queue->tickets++;
    lifecycle_enqueue(jobs, task);
}

void lifecycle_arrive(struct jobs *jobs, size_t index)
{
    struct task *task = fresh_task(jobs);
    workload_describe(jobs->workload, index, &task->job);
    task->course = course_of(jobs->workload, index);
    task->result = (struct job_result){.job = &task->job, .first_start = TIME_UNKNOWN};
    task->lane = NULL;
    task->saved = 0;
    task->hetjob = NULL;
    task->state = TASK_AWAY;
    task->fruitless = 0;
    task->was_released = false;
    jobs->active++;
    if (jobs->modules->flags & FSIM_USES_STRANDED)
        mix_add(&jobs->selector->arrived_mix, task->job.gpus, amount_of(task->job.cpus), task->job.nodes);
    lifecycle_return(jobs, task);
    if (jobs->hetjobs)
        hetjobs_arrive(jobs, task, index);
}

void lifecycle_withdraw(struct jobs *jobs, struct task *task)
{
    if (task->hold)
        holds_remove(&jobs->plan->holds, task->hold);
    queue_leave(jobs->queue, task);
    task->state = TASK_AWAY;
}

void lifecycle_reshape(struct jobs *jobs, struct task *task)
{
    lifecycle_withdraw(jobs, task);
    join(jobs, task);
}

void lifecycle_abandon(struct jobs *jobs, struct task *task, const char *cause)
{
    lifecycle_withdraw(jobs, task);
    end_unserved(jobs, task, cause);
}

void lifecycle_end(struct jobs *jobs, struct task *task, enum ending ending, const char *cause)
{
    struct job_result *result = &task->result;
    if (task->hetjob)
        hetjobs_leave(jobs, task);
    result->ending = ending;
    result->cause = cause;
    result->end = ending == ENDED_NEVER_STARTED ? TIME_UNKNOWN : jobs->clock->now;
    result->unserved = cause ? (double)task->course.length - task->saved : 0;
    OBSERVE(jobs, job, result);
    if (task->lane)
        modules_notify(jobs->modules, FSIM_ENDED, task);
    if (jobs->tethers)
        dependencies_note_end(jobs, task->job.index);
    task->phase++;
    jobs->active--;
    PUSH(jobs->arena, jobs->spare_tasks, task);
}
