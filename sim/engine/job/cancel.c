#include "engine/job/cancel.h"

#include "engine/job/claim.h"
#include "engine/job/dependency.h"
#include "engine/job/hetjob.h"

static const char *cause_of(const struct jobs *jobs, size_t job)
{
    return jobs->workload->trace->jobs.items[job].unfinished ? "it still waited as the trace ended"
                                                             : "it was cancelled while it waited";
}

static void leave_unseen(struct jobs *jobs, size_t index)
{
    struct job_record *job = job_create(jobs, index);
    job_end(jobs, job, ENDED_NEVER_STARTED, cause_of(jobs, index));
    if (jobs->hetjobs)
        hetjobs_arrive(jobs, job, index);
}

bool cancel_set_time(struct jobs *jobs, size_t job)
{
    fsim_time until = trace_queued_until(jobs->workload->trace, job);
    if (until <= jobs->clock->now) {
        leave_unseen(jobs, job);
        return false;
    }
    jobs->coming++;
    clock_schedule_for_site(jobs->clock, until, EVENT_CANCEL, job);
    return true;
}

void cancel_if_waiting(struct jobs *jobs, size_t job)
{
    const struct hold *hold = &jobs->holds->of_node[job];
    jobs->coming--;
    if (hold->stage < HOLD_ARRIVED)
        leave_unseen(jobs, job);
    if (hold->stage == HOLD_ENDED || hold->job->phase != hold->phase)
        return;
    if (hold->job->state == JOB_CLAIMING)
        claims_cancel(jobs, hold->job);
    if (hold->stage == HOLD_ENDED) /* it was refused as it joined the queue again */
        return;
    job_withdraw(jobs, hold->job);
    job_end(jobs, hold->job, ENDED_NEVER_STARTED, cause_of(jobs, job));
    jobs->clock->cycle_wanted = jobs->clock->room_came_free = true;
}
