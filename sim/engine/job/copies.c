#include "engine/job/copies.h"

#include "engine/job/lifecycle.h"
#include "engine/queue/priority.h"

struct job_record *copy_create(struct jobs *jobs, struct job_record *job, size_t place)
{
    struct job_record *copy = jobs_fresh_record(jobs);
    copy->info = job->info;
    copy->info.partition = workload_partitions(jobs->workload, job->info.index)->items[place];
    copy->sort_key.sequence = job->sort_key.sequence + place;
    copy->recording = job->recording;
    copy->saved = job->saved;
    copy->result = job->result;
    copy->promised = FSIM_NEVER;
    copy->hetjob = NULL;
    copy->original = job;
    while (job->next_copy)
        job = job->next_copy;
    return job->next_copy = copy;
}

void copy_discard(struct jobs *jobs, struct job_record *copy)
{
    struct job_record *before = copy->original;
    if (copy->state == JOB_WAITING)
        job_leave_queue(jobs, copy);
    while (before->next_copy != copy)
        before = before->next_copy;
    before->next_copy = copy->next_copy;
    copy->original = copy->next_copy = NULL;
    copy->phase++;
    PUSH(jobs->arena, jobs->spare_records, copy);
}

void copies_withdraw(struct jobs *jobs, struct job_record *job)
{
    while (job->next_copy)
        copy_discard(jobs, job->next_copy);
}

/* The modules are not asked again, since the room was found for their earlier answers. */
static void take_terms(struct jobs *jobs, struct job_record *job, const struct job_record *copy)
{
    job->info = copy->info;
    job->limit = copy->limit;
    job->estimate = copy->estimate;
    job->deadline = copy->deadline;
    job->restart = copy->restart;
    job->checkpoint = copy->checkpoint;
    job->checkpointing = copy->checkpointing;
    job->stall_saved = copy->stall_saved;
    job->promised = copy->promised;
    job->in_class.length = copy->in_class.length;
    job->stretches.count = 0;
    for (size_t i = 0; i < copy->stretches.count; i++)
        PUSH(jobs->arena, job->stretches, copy->stretches.items[i]);
}

static void take_over(struct jobs *jobs, struct job_record *copy)
{
    struct job_record *job = copy->original;
    struct equiv_class *equiv = copy->equiv;
    job_leave_queue(jobs, job);
    take_terms(jobs, job, copy);
    for (size_t i = 0; i < copy->victims.count; i++) {
        copy->victims.items[i]->claimant = job;
        PUSH(jobs->arena, job->victims, copy->victims.items[i]);
    }
    copy->victims.count = 0;
    copy_discard(jobs, copy);
    job_enter(job, JOB_WAITING);
    order_enter(jobs->queue, job);
    queue_join(jobs->queue, job, equiv);
    job_tell_queued(jobs, job, 1);
}

/* Jobs that stood behind it in the other partitions have had their turn, so a cycle follows. */
struct job_record *copies_choose(struct jobs *jobs, struct job_record *chosen)
{
    struct job_record *job = chosen->original ? chosen->original : chosen;
    if (job != chosen)
        take_over(jobs, chosen);
    copies_withdraw(jobs, job);
    clock_schedule(jobs->clock, jobs->clock->now, EVENT_CYCLE, NULL);
    return job;
}

void copies_give_up_partition(struct jobs *jobs, struct job_record *hopeless)
{
    if (hopeless->original)
        copy_discard(jobs, hopeless);
    else
        take_over(jobs, hopeless->next_copy);
}
