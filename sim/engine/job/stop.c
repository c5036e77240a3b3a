#include "engine/job/stop.h"

#include "engine/job/lifecycle.h"
#include "engine/preempt/running_list.h"
#include "engine/job/segment.h"
#include "engine/job/start.h"

enum { MOST_FRUITLESS = 100 };

static void return_room(struct jobs *jobs, struct task *task)
{
    
    plan_remove_end(jobs->plan, task);
    resources_give(jobs->resources, &task->pieces, &task->grant);
    if (jobs->plan->calendar.bookings.count)
        calendar_note_stop(jobs->plan, task);
    jobs->holding--;
    jobs->clock->pass_wanted = jobs->clock->job_stopped = true;
    task->state = TASK_AWAY;
    task->phase++;
}

static void vacate(struct jobs *jobs, struct task *task)
{
    if (task->claimant)
        claims_forget_victim(jobs->preemption, task);
    return_room(jobs, task);
    starts_unlink(&jobs->latest_started, task, AMONG_ALL);
    if (jobs->preemption->preemptible.module)
        preemptible_remove(jobs->preemption, task);
    jobs->fleet.allocated -= task->segment.gpus;
    if (jobs->modules->rate.count)
        segments_divide_gpu(jobs, task);
    modules_notify(jobs->modules, FSIM_STOPPED, task);
    modules_notify(jobs->modules, FSIM_RETURNED, task);
}

/* Ends the stretch at `reached`, of which the work up to `kept` stands. */
static void stop(struct jobs *jobs, struct task *task, enum ending ending, double reached,
                 double kept)
{
    segments_report(jobs, task, ending, reached, kept);
    task->result.run += jobs->clock->now - task->job.started_at;
    if (task->state != TASK_RENTED)
        vacate(jobs, task);
    task->saved = kept;
}

void stopping_finish(struct jobs *jobs, struct task *task)
{
    double length = (double)task->course.length;
    stop(jobs, task, ENDED_FINISHED, length, length);
    lifecycle_end(jobs, task, ENDED_FINISHED, NULL);
}

static double last_checkpoint(const struct jobs *jobs, const struct task *task, double reached)
{
    if (task->job.job_class != FSIM_BATCH)
        return reached;
    double recorded = trace_figure(jobs->workload->trace, task->job.index, FIGURE_CHECKPOINT);
    double interval =
        task->checkpoint ? (double)task->checkpoint : round(recorded * (double)FSIM_SECOND);
    return interval > 0 ? fmax(floor(reached / interval + 1e-12) * interval, task->saved)
                        : task->saved;
}

/* Stops a stretch short of the job's end, to go on from `resume`. False if that kills the job. */
static bool interrupt(struct jobs *jobs, struct task *task, enum ending ending, double kept,
                      double resume)
{
    task->fruitless = resume > task->saved ? 0 : task->fruitless + 1;
    bool killed = task->fruitless == MOST_FRUITLESS;
    stop(jobs, task, killed ? ENDED_KILLED : ending, segments_position(jobs, task), kept);
    task->saved = resume;
    task->was_released = ending == ENDED_EXPIRED;
    if (killed)
        lifecycle_end(jobs, task, ENDED_KILLED, "it was interrupted 100 times without progress");
    return !killed;
}

void stopping_evict(struct jobs *jobs, struct task *task)
{
    double kept = last_checkpoint(jobs, task, segments_position(jobs, task));
    task->result.evictions++;
    if (!interrupt(jobs, task, ENDED_EVICTED, kept, kept))
        return;
    if (task->out_for == FSIM_NEVER)
        lifecycle_end(jobs, task, ENDED_KILLED, "it was cancelled to make room");
    else if (task->out_for)
        clock_schedule(jobs->clock, jobs->clock->now + task->out_for, EVENT_REQUEUE, task);
    else
        lifecycle_enqueue(jobs, task);
}

void stopping_fail(struct jobs *jobs, struct task *task)
{
    if (task->state == TASK_STARTING) {
        task->result.waited[REASON_ORDER] -= task->work_start - jobs->clock->now;
        running_count_starting(jobs, task, -1);
        return_room(jobs, task);
        modules_notify(jobs->modules, FSIM_RETURNED, task);
        lifecycle_enqueue(jobs, task);
        return;
    }
    double kept = last_checkpoint(jobs, task, segments_position(jobs, task));
    task->result.failures++;
    if (interrupt(jobs, task, ENDED_FAILED, kept, kept))
        lifecycle_enqueue(jobs, task);
}

void stopping_release(struct jobs *jobs, struct task *task)
{
    const struct course *course = &task->course;
    double reached = segments_position(jobs, task);
    size_t span = course_span_after(course, reached);
    double resume = reached;
    /* The clock rounds to the millisecond, so an instant that begins a span may fall just short. */
    if (span < course->idle.count && (double)course->idle.spans[span].from <= reached + 1)
        resume = (double)time_min(course->idle.spans[span].to, course->length);
    fsim_time back = time_max(segments_time_at(task, resume), jobs->clock->now);
    task->result.releases++;
    if (!interrupt(jobs, task, ENDED_EXPIRED, reached, resume))
        return;
    if (resume >= (double)course->length) {
        lifecycle_end(jobs, task, ENDED_EXPIRED, NULL);
    } else {
        task->result.returns++;
        clock_schedule(jobs->clock, back, EVENT_RETURN, task);
    }
}
