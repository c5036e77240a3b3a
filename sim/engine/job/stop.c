#include "engine/job/stop.h"

#include "engine/job/lifecycle.h"
#include "engine/job/running_list.h"
#include "engine/job/segment.h"
#include "engine/job/start.h"
#include "engine/preempt/preempt.h"
#include "engine/resource/fragmentation.h"
#include "engine/state.h"

enum { MOST_FRUITLESS = 100 };

static void return_room(struct replay *replay, struct task *task)
{
    const piece_list *pieces = &task->pieces;
    plan_remove_end(replay, task);
    view_give(replay->real, pieces->items, pieces->count);
    if (replay->open != replay->real)
        view_give(replay->open, pieces->items, pieces->count);
    devices_give(replay, task);
    fragmentation_update(replay, pieces);
    if (replay->calendar.bookings.count)
        calendar_note_stop(replay, task);
    replay->holding--;
    replay->pass_wanted = replay->job_stopped = true;
    task->state = TASK_AWAY;
    task->phase++;
}

static void vacate(struct replay *replay, struct task *task)
{
    if (task->claimant)
        claims_forget_victim(replay, task);
    return_room(replay, task);
    starts_unlink(&replay->latest_started, task, AMONG_ALL);
    if (replay->preemptible.module)
        preemptible_remove(replay, task);
    replay->fleet.allocated -= task->segment.gpus;
    if (replay->modules.rate.count)
        segments_divide_gpu(replay, task);
    modules_notify(replay, FSIM_STOPPED, task);
    modules_notify(replay, FSIM_RETURNED, task);
}

/* Ends the stretch at `reached`, of which the work up to `kept` stands. */
static void stop(struct replay *replay, struct task *task, enum ending ending, double reached,
                 double kept)
{
    segments_report(replay, task, ending, reached, kept);
    task->result.run += replay->now - task->job.started_at;
    if (task->state != TASK_RENTED)
        vacate(replay, task);
    task->saved = kept;
}

void stopping_finish(struct replay *replay, struct task *task)
{
    double length = (double)task->course.length;
    stop(replay, task, ENDED_FINISHED, length, length);
    lifecycle_end(replay, task, ENDED_FINISHED, NULL);
}

static double last_checkpoint(const struct replay *replay, const struct task *task, double reached)
{
    if (task->job.job_class != FSIM_BATCH)
        return reached;
    double recorded = trace_figure(replay->workload->trace, task->job.index, FIGURE_CHECKPOINT);
    double interval =
        task->checkpoint ? (double)task->checkpoint : round(recorded * (double)FSIM_SECOND);
    return interval > 0 ? fmax(floor(reached / interval + 1e-12) * interval, task->saved)
                        : task->saved;
}

/* Stops a stretch short of the job's end, to go on from `resume`. False if that kills the job. */
static bool interrupt(struct replay *replay, struct task *task, enum ending ending, double kept,
                      double resume)
{
    task->fruitless = resume > task->saved ? 0 : task->fruitless + 1;
    bool killed = task->fruitless == MOST_FRUITLESS;
    stop(replay, task, killed ? ENDED_KILLED : ending, segments_position(replay, task), kept);
    task->saved = resume;
    task->was_released = ending == ENDED_EXPIRED;
    if (killed)
        lifecycle_end(replay, task, ENDED_KILLED, "it was interrupted 100 times without progress");
    return !killed;
}

void stopping_evict(struct replay *replay, struct task *task)
{
    double kept = last_checkpoint(replay, task, segments_position(replay, task));
    task->result.evictions++;
    if (!interrupt(replay, task, ENDED_EVICTED, kept, kept))
        return;
    if (task->out_for == FSIM_NEVER)
        lifecycle_end(replay, task, ENDED_KILLED, "it was cancelled to make room");
    else if (task->out_for)
        replay_schedule(replay, replay->now + task->out_for, EVENT_REQUEUE, task);
    else
        lifecycle_enqueue(replay, task);
}

void stopping_fail(struct replay *replay, struct task *task)
{
    if (task->state == TASK_STARTING) {
        task->result.waited[REASON_ORDER] -= task->work_start - replay->now;
        running_count_starting(replay, task, -1);
        return_room(replay, task);
        modules_notify(replay, FSIM_RETURNED, task);
        lifecycle_enqueue(replay, task);
        return;
    }
    double kept = last_checkpoint(replay, task, segments_position(replay, task));
    task->result.failures++;
    if (interrupt(replay, task, ENDED_FAILED, kept, kept))
        lifecycle_enqueue(replay, task);
}

void stopping_release(struct replay *replay, struct task *task)
{
    const struct course *course = &task->course;
    double reached = segments_position(replay, task);
    size_t span = course_span_after(course, reached);
    double resume = reached;
    /* The clock rounds to the millisecond, so an instant that begins a span may fall just short. */
    if (span < course->idle.count && (double)course->idle.spans[span].from <= reached + 1)
        resume = (double)time_min(course->idle.spans[span].to, course->length);
    fsim_time back = time_max(segments_time_at(task, resume), replay->now);
    task->result.releases++;
    if (!interrupt(replay, task, ENDED_EXPIRED, reached, resume))
        return;
    if (resume >= (double)course->length) {
        lifecycle_end(replay, task, ENDED_EXPIRED, NULL);
    } else {
        task->result.returns++;
        replay_schedule(replay, back, EVENT_RETURN, task);
    }
}
