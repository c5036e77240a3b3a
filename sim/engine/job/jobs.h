/* The jobs between their arrivals and their ends: what the files of job/ share. */
#ifndef ENGINE_JOB_JOBS_H
#define ENGINE_JOB_JOBS_H

#include "engine/job/request.h"
#include "engine/preempt/preempt.h"
#include "engine/queue/queue.h"

struct jobs {
    struct arena *arena;
    const struct workload *workload;
    struct resources *resources;
    const struct site *site;
    struct view *open;
    struct clock *clock;
    struct modules *modules;
    struct selector *selector;
    struct plan *plan;
    struct queue *queue;
    struct preemption *preemption;
    const struct observer *observers, *observers_end;
    bool tells_changes; /* some observer takes `queued` and `held` */

    struct fleet fleet;
    struct shapes shapes;
    size_t active, holding; /* jobs that have arrived and not ended; and those on nodes */
    size_t coming;          /* each EVENT_LINK and EVENT_CANCEL that is set */
    size_t starting;
    fsim_gpus starting_gpus;
    struct job_record *latest_started;
    VECTOR(struct job_record *) claims; /* oldest first */
    struct hetjob *hetjobs;             /* by the workload's numbers, or NULL */
    struct holds *holds;                /* or NULL */
    bool goes_down;                     /* some node will */
    VECTOR(int) draining;               /* nodes that are closed, and may have jobs */
    uint64_t failure_seed;
    VECTOR(fsim_portion) portions;
    VECTOR(struct job_record *) spare_records;
};

void jobs_init(struct jobs *jobs, struct queue *queue, struct preemption *preemption,
               uint64_t seed);

static inline struct job_record *jobs_fresh_record(struct jobs *jobs)
{
    if (!jobs->spare_records.count)
        return NEW(jobs->arena, struct job_record);
    return jobs->spare_records.items[--jobs->spare_records.count];
}

/* The one way in which a job's state changes. */
static inline void job_enter(struct job_record *job, enum job_state state)
{
    static const unsigned NEXT[] = {[JOB_AWAY] = 1U << JOB_WAITING | 1U << JOB_RENTED,
                                    [JOB_WAITING] = 1U << JOB_AWAY | 1U << JOB_CLAIMING |
                                                    1U << JOB_STARTING | 1U << JOB_RUNNING,
                                    [JOB_CLAIMING] =
                                        1U << JOB_AWAY | 1U << JOB_STARTING | 1U << JOB_RUNNING,
                                    [JOB_STARTING] = 1U << JOB_AWAY | 1U << JOB_RUNNING,
                                    [JOB_RUNNING] = 1U << JOB_AWAY,
                                    [JOB_RENTED] = 1U << JOB_AWAY};
    ENSURE(NEXT[job->state] >> state & 1);
    job->state = state;
}

/* Tells the observers how the fleet stands over the span, in which nothing happens. */
void jobs_observe(struct jobs *jobs, fsim_span span);

/* Makes one of the observers' calls. */
#define OBSERVE(jobs, call, ...)                                                                   \
    for (const struct observer *at = (jobs)->observers; at < (jobs)->observers_end; at++)          \
    at->call ? at->call(at->context, __VA_ARGS__) : (void)0

/* `sign` is 1 once the job has joined the queue, and -1 as it leaves. Its copies do not count. */
static inline void job_tell_queued(const struct jobs *jobs, const struct job_record *job, int sign)
{
    if (jobs->tells_changes && !job->original)
        OBSERVE(jobs, queued, jobs->clock->now, &job->info, sign * job->equiv->shape->ask);
}

static inline void job_tell_held(const struct jobs *jobs, const struct job_record *job, int sign)
{
    if (jobs->tells_changes)
        OBSERVE(jobs, held, jobs->clock->now, &job->pieces, sign);
}

#endif
