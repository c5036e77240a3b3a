#include "engine/job/lifecycle.h"
#include "engine/job/copies.h"
#include "engine/job/dependency.h"
#include "engine/job/hetjob.h"

#include "engine/queue/priority.h"

#include <string.h>

static struct recorded_run recording_of(const struct workload *workload, size_t index)
{
    static const fsim_span ALWAYS = {0, TIME_LIMIT};
    struct recorded_run recording = workload_recording(workload, index);
    if (!recording.idle.count && workload_never_used(workload, index))
        recording.idle = (struct idle_spans){&ALWAYS, 1};
    return recording;
}

/* NULL, with a cause, if the job cannot run. */
static struct equiv_class *find_class(struct jobs *jobs, struct job_record *job, const char **cause)
{
    struct request request;
    modules_shape(jobs->modules, job, &request);
    *cause = request.shape.refusal;
    if (*cause)
        return NULL;
    job->stretches.count = 0;
    for (int i = 0; i < request.offer_count; i++)
        PUSH(jobs->arena, job->stretches, request.offers[i].stretch);
    struct equiv_class *equiv = queue_class_for(jobs->queue, job, shape_for(jobs, job, &request));
    *cause = equiv->cause;
    return equiv->admitted ? equiv : NULL;
}

static void end_unserved(struct jobs *jobs, struct job_record *job, const char *cause)
{
    job_end(jobs, job, job->info.starts ? ENDED_KILLED : ENDED_NEVER_STARTED, cause);
}

static inline void enter_class(struct jobs *jobs, struct job_record *job, struct equiv_class *equiv)
{
    job_enter(job, JOB_WAITING);
    job->in_class.length = plan_length(job, job->estimate, 1);
    equiv->shape->longest_restart = time_max(equiv->shape->longest_restart, job->restart);
    equiv->shape->has_deadlines |= job->deadline != FSIM_NEVER;
    order_enter(jobs->queue, job);
    queue_join(jobs->queue, job, equiv);
    job_tell_queued(jobs, job, 1);
}

/* In the first of the job's partitions that could run it. `next` is then the place of the next. */
static struct equiv_class *find_first_class(struct jobs *jobs, struct job_record *job,
                                            const partition_list *list, size_t *next,
                                            const char **cause)
{
    struct equiv_class *equiv = NULL;
    while (!equiv && *next < list->count) {
        job->info.partition = list->items[(*next)++];
        equiv = find_class(jobs, job, cause);
    }
    return equiv;
}

static void join_as_copy(struct jobs *jobs, struct job_record *job, size_t place)
{
    const char *cause;
    struct job_record *copy = copy_create(jobs, job, place);
    struct equiv_class *equiv = find_class(jobs, copy, &cause);
    if (equiv)
        enter_class(jobs, copy, equiv);
    else
        copy_discard(jobs, copy);
}

static bool join(struct jobs *jobs, struct job_record *job)
{
    const char *cause = NULL;
    const partition_list *list = workload_partitions(jobs->workload, job->info.index);
    size_t next = 0;
    struct equiv_class *equiv =
        list ? find_first_class(jobs, job, list, &next, &cause) : find_class(jobs, job, &cause);
    if (!equiv) {
        end_unserved(jobs, job, cause);
        return false;
    }
    if (!job->equiv)
        modules_notify(jobs->modules, FSIM_ARRIVED, job);
    enter_class(jobs, job, equiv);
    while (list && next < list->count)
        join_as_copy(jobs, job, next++);
    jobs->clock->cycle_wanted = true;
    return true;
}

void job_enqueue(struct jobs *jobs, struct job_record *job)
{
    job->info.queued_at = jobs->clock->now;
    job->promised = FSIM_NEVER;
    if (!join(jobs, job))
        return;
    if (job->shape->gives_in != FSIM_NEVER)
        clock_schedule(jobs->clock, jobs->clock->now + job->shape->gives_in, EVENT_GIVE_IN, job);
    modules_notify(jobs->modules, FSIM_QUEUED, job);
}

static void enqueue_at(struct jobs *jobs, struct job_record *job, struct place_in_line place)
{
    job->info.arrival = place.arrival;
    job->sort_key.sequence = place.sequence;
    job_enqueue(jobs, job);
}

void job_return(struct jobs *jobs, struct job_record *job)
{
    enqueue_at(jobs, job, job_take_place(jobs));
}

struct job_record *job_create(struct jobs *jobs, size_t index)
{
    struct job_record *job = jobs_fresh_record(jobs);
    workload_describe(jobs->workload, index, &job->info);
    job->recording = recording_of(jobs->workload, index);
    job->result = (struct job_result){
        .job = &job->info, .arrived = jobs->clock->now, .first_start = TIME_UNKNOWN};
    job->equiv = NULL;
    job->saved = 0;
    job->hetjob = NULL;

    job->fruitless = 0;
    job->was_released = false;
    jobs->active++;
    if (jobs->modules->flags & FSIM_USES_STRANDED)
        mix_add(&jobs->selector->arrived_mix, job->info.gpus, amount_of(job->info.cpus),
                job->info.nodes);
    return job;
}

void job_arrive(struct jobs *jobs, struct job_record *job, struct place_in_line place)
{
    enqueue_at(jobs, job, place);
    if (jobs->hetjobs)
        hetjobs_arrive(jobs, job, job->info.index);
}

void job_leave_queue(struct jobs *jobs, struct job_record *job)
{
    if (job->reservation)
        reservations_remove(&jobs->plan->reservations, job->reservation);
    job_tell_queued(jobs, job, -1);
    queue_leave(jobs->queue, job);
    job_enter(job, JOB_AWAY);
}

void job_withdraw(struct jobs *jobs, struct job_record *job)
{
    copies_withdraw(jobs, job);
    job_leave_queue(jobs, job);
}

void job_reshape(struct jobs *jobs, struct job_record *job)
{
    job = job->original ? job->original : job;
    job_withdraw(jobs, job);
    join(jobs, job);
}

void job_abandon(struct jobs *jobs, struct job_record *job, const char *cause)
{
    if (job_waits_elsewhere_too(job)) {
        copies_give_up_partition(jobs, job);
        return;
    }
    job_withdraw(jobs, job);
    end_unserved(jobs, job, cause);
}

void job_end(struct jobs *jobs, struct job_record *job, enum ending ending, const char *cause)
{
    struct job_result *result = &job->result;
    if (job->hetjob)
        hetjobs_leave(jobs, job);
    result->ending = ending;
    result->cause = cause;
    result->end = ending == ENDED_NEVER_STARTED ? TIME_UNKNOWN : jobs->clock->now;
    result->unserved = cause ? (double)job->recording.length - job->saved : 0;
    if (jobs->holds && jobs->workload->trace->jobs.items[job->info.index].never_started) {
        OBSERVE(jobs, left_waiting, result);
    } else {
        OBSERVE(jobs, job, result);
    }
    if (job->equiv)
        modules_notify(jobs->modules, FSIM_ENDED, job);
    if (jobs->holds)
        dependencies_note_end(jobs, job);
    job->phase++;
    jobs->active--;
    PUSH(jobs->arena, jobs->spare_records, job);
}
