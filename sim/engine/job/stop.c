#include "engine/job/stop.h"

#include "engine/job/lifecycle.h"
#include "engine/job/segment.h"
#include "engine/job/start.h"
#include "engine/preempt/running_list.h"

enum { MOST_FRUITLESS = 100 };

static void return_room(struct jobs *jobs, struct job_record *job)
{

    plan_remove_end(jobs->plan, job);
    resources_give(jobs->resources, &job->pieces, &job->grant);
    job_tell_held(jobs, job, -1);
    if (jobs->plan->advance.all.count)
        advance_note_stop(jobs->plan, job);
    jobs->holding--;
    jobs->clock->cycle_wanted = jobs->clock->room_came_free = true;
    job_enter(job, JOB_AWAY);
    job->phase++;
}

static void vacate(struct jobs *jobs, struct job_record *job)
{
    if (job->claimant)
        preempt_forget_victim(jobs->preemption, job);
    return_room(jobs, job);
    running_unlink(&jobs->latest_started, job, AMONG_ALL);
    if (jobs->preemption->preemptible.module)
        preemptible_remove(jobs->preemption, job);
    jobs->fleet.allocated -= job->segment.gpus;
    if (jobs->modules->rate.count)
        segments_divide_gpu(jobs, job);
    modules_notify(jobs->modules, FSIM_STOPPED, job);
    modules_notify(jobs->modules, FSIM_RETURNED, job);
}

/* Ends the stretch at `reached`, of which the work up to `kept` stands. */
static void stop(struct jobs *jobs, struct job_record *job, enum ending ending, double reached,
                 double kept)
{
    segments_report(jobs, job, ending, reached, kept);
    job->result.run += jobs->clock->now - job->info.started_at;
    if (job->state == JOB_RENTED)
        job_enter(job, JOB_AWAY);
    else
        vacate(jobs, job);
    job->saved = kept;
}

void job_finish(struct jobs *jobs, struct job_record *job)
{
    double length = (double)job->recording.length;
    stop(jobs, job, ENDED_FINISHED, length, length);
    job_end(jobs, job, ENDED_FINISHED, NULL);
}

static double last_checkpoint(const struct jobs *jobs, const struct job_record *job, double reached)
{
    if (job->info.job_class != FSIM_BATCH)
        return reached;
    double recorded = trace_figure(jobs->workload->trace, job->info.index, FIGURE_CHECKPOINT);
    double interval =
        job->checkpoint ? (double)job->checkpoint : round(recorded * (double)FSIM_SECOND);
    return interval > 0 ? fmax(floor(reached / interval + 1e-12) * interval, job->saved)
                        : job->saved;
}

/* Stops a stretch short of the job's end, to go on from `resume`. False if that kills the job. */
static bool interrupt(struct jobs *jobs, struct job_record *job, enum ending ending, double kept,
                      double resume)
{
    job->fruitless = resume > job->saved ? 0 : job->fruitless + 1;
    bool killed = job->fruitless == MOST_FRUITLESS;
    stop(jobs, job, killed ? ENDED_KILLED : ending, segments_position(jobs, job), kept);
    job->saved = resume;
    job->was_released = ending == ENDED_EXPIRED;
    if (killed)
        job_end(jobs, job, ENDED_KILLED, "it was interrupted 100 times without progress");
    return !killed;
}

void job_evict(struct jobs *jobs, struct job_record *job)
{
    double kept = last_checkpoint(jobs, job, segments_position(jobs, job));
    job->result.evictions++;
    if (!interrupt(jobs, job, ENDED_EVICTED, kept, kept))
        return;
    if (job->out_for == FSIM_NEVER)
        job_end(jobs, job, ENDED_KILLED, "it was cancelled to make room");
    else if (job->out_for)
        clock_schedule(jobs->clock, jobs->clock->now + job->out_for, EVENT_REQUEUE, job);
    else
        job_enqueue(jobs, job);
}

void job_fail(struct jobs *jobs, struct job_record *job)
{
    if (job->state == JOB_STARTING) {
        job->result.waited[REASON_ORDER] -= job->work_start - jobs->clock->now;
        job_count_starting(jobs, job, -1);
        return_room(jobs, job);
        modules_notify(jobs->modules, FSIM_RETURNED, job);
        job_enqueue(jobs, job);
        return;
    }
    double kept = last_checkpoint(jobs, job, segments_position(jobs, job));
    job->result.failures++;
    if (interrupt(jobs, job, ENDED_FAILED, kept, kept))
        job_enqueue(jobs, job);
}

void job_release(struct jobs *jobs, struct job_record *job)
{
    const struct recorded_run *recording = &job->recording;
    double reached = segments_position(jobs, job);
    size_t span = recording_span_after(recording, reached);
    double resume = reached;
    /* The clock rounds to the millisecond, so an instant that begins a span may fall just short. */
    if (span < recording->idle.count && (double)recording->idle.spans[span].from <= reached + 1)
        resume = (double)time_min(recording->idle.spans[span].to, recording->length);
    fsim_time back = time_max(segments_time_at(job, resume), jobs->clock->now);
    job->result.releases++;
    if (!interrupt(jobs, job, ENDED_EXPIRED, reached, resume))
        return;
    if (resume >= (double)recording->length) {
        job_end(jobs, job, ENDED_EXPIRED, NULL);
    } else {
        job->result.returns++;
        clock_schedule(jobs->clock, back, EVENT_RETURN, job);
    }
}
