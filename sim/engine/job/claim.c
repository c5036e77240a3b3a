#include "engine/job/claim.h"

#include "engine/job/copies.h"
#include "engine/job/lifecycle.h"
#include "engine/job/start.h"

bool claims_try(struct jobs *jobs, struct job_record *job, option_mask options, bool owed,
                fsim_time *until)
{
    const struct placement *placement =
        preempt_make_room(jobs->preemption, job, options, owed, until);
    if (!placement)
        return false;
    if (job_waits_elsewhere_too(job))
        job = copies_choose(jobs, job);
    queue_leave(jobs->queue, job);
    queue_join(jobs->queue, job, queue_claim_class(jobs->queue, job->shape));
    job_enter(job, JOB_CLAIMING);
    job_grant(jobs, job, placement);
    view_take(jobs->open, job->pieces.items, job->pieces.count);
    preemptible_hold(jobs->preemption, job, 1);
    plan_add_end(jobs->plan, job, preempt_planned_end(jobs->preemption, job));
    PUSH(jobs->arena, jobs->claims, job);
    return true;
}

static void release_claim(struct jobs *jobs, struct job_record *job)
{
    reservations_clear(&jobs->plan->reservations);
    while (job->victims.count)
        preempt_forget_victim(jobs->preemption, job->victims.items[job->victims.count - 1]);
    plan_remove_end(jobs->plan, job);
    preemptible_hold(jobs->preemption, job, -1);
    view_give(jobs->open, job->pieces.items, job->pieces.count);
}

void claims_cancel(struct jobs *jobs, struct job_record *job)
{
    size_t kept = 0;
    for (size_t i = 0; i < jobs->claims.count; i++)
        if (jobs->claims.items[i] != job)
            jobs->claims.items[kept++] = jobs->claims.items[i];
    jobs->claims.count = kept;
    release_claim(jobs, job);
    modules_notify(jobs->modules, FSIM_RETURNED, job);
    job_reshape(jobs, job);
}

static bool settle(struct jobs *jobs, struct job_record *job)
{
    const struct placement *elsewhere =
        job->victims.count ? preempt_room_without_victims(jobs->preemption, job) : NULL;
    if (job->victims.count && !elsewhere)
        return false;
    release_claim(jobs, job);
    if (elsewhere)
        job_adopt(jobs, job, elsewhere);
    job_tell_queued(jobs, job, -1);
    queue_leave(jobs->queue, job);
    job_occupy(jobs, job);
    return true;
}

void claims_settle(struct jobs *jobs)
{
    size_t kept = 0;
    for (size_t i = 0; i < jobs->claims.count; i++)
        if (!settle(jobs, jobs->claims.items[i]))
            jobs->claims.items[kept++] = jobs->claims.items[i];
    jobs->claims.count = kept;
}
