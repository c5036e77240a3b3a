/* One scan of the queue: what cycle.c, candidates.c, try_job.c and backfill.c share. */
#ifndef ENGINE_SCHED_QUEUE_SCAN_H
#define ENGINE_SCHED_QUEUE_SCAN_H

#include "engine/job/jobs.h"

/* How far the cycle has got in one partition. */
struct partition_scan {
    uint64_t round;
    int64_t reserved;
    bool stopped;  /* no later job may start */
    bool skipping; /* a job that cannot start needs no visit */
};

struct user_scan {
    uint64_t round;
    int64_t tested;
};

enum scan_scope { SCAN_ALL, SCAN_OWED, SCAN_REST };

struct scheduler {
    struct arena *arena;
    const struct view *open;
    struct clock *clock;
    const struct modules *modules;
    struct plan *plan;
    struct queue *queue;
    struct jobs *jobs;
    const fsim_pass *terms; /* the plan's */

    uint64_t scans; /* see scan_forget_failures */
    struct partition_scan *partitions;
    struct user_scan *users;
    VECTOR(struct gatherer *) gatherers; /* see gather.h */
    VECTOR(struct request_group *)
    candidates, startable; /* groups with jobs to visit, and to start */

    /* What the last walk that planned rested on. */
    struct premises {
        uint64_t changes;
        int64_t most_jobs, most_jobs_of_user, most_tasks;
        fsim_time horizon, resolution, release;
    } premises;

    /* Of the cycle in progress. */
    VECTOR(struct deferred {
        struct job_record *job;
        option_mask options;
    })
    deferred;                     /* reservations: see backfill.h */
    size_t made;                  /* so many of the first have been */
    const struct module *blocker; /* NULL where a job that does not fit stops its partition */
    bool compressing;             /* kept reservations are sought anew */
    bool evicts, gathers;
    bool counts_tests; /* jobs that cannot fit still count against bf_max_job_test */
    enum scan_scope scope;
    bool has_passed;        /* some waiting job may stand before the cursor */
    struct sort_key cursor; /* of the last job visited */
    uint64_t listed_in;     /* the stamp of the lists of candidates */
    int64_t tested;
    bool passes_over; /* see candidates_pass_over; `tested` is then too low */
    struct counted {
        struct sort_key cursor;
        int64_t tested;
    } counted; /* as they were when that began */
    bool any_blocked, any_reserved;
    bool presumes; /* some jobs are passed over for a reason that holds only as things stand */
    bool outdated; /* reservations have been overturned, as by a claim */
};

static inline struct partition_scan *scan_partition(const struct scheduler *sched,
                                                    const struct request_group *group)
{
    struct partition_scan *partition = &sched->partitions[group->shape->partition];
    if (partition->round != sched->plan->round)
        *partition = (struct partition_scan){.round = sched->plan->round};
    return partition;
}

/* A scan remembers which jobs cannot start or claim, on their groups and classes, stamped with
 * `scans`. That holds while room only shrinks. This is the one way to forget it all. */
static inline void scan_forget_failures(struct scheduler *sched)
{
    sched->scans++;
}

/* Room has changed hands, or more of it is held. */
static inline void scan_drop_presumptions(struct scheduler *sched)
{
    if (sched->presumes)
        scan_forget_failures(sched);
    sched->presumes = false;
}

/* Slurm's backfill: each job either starts or reserves whole nodes, wherever there is room. */
static inline bool scan_is_plain(const struct scheduler *sched)
{
    const fsim_pass *terms = sched->terms;
    return terms->reserves_all && terms->whole_nodes && !terms->owed_first && !sched->evicts &&
           !sched->jobs->shapes.placer_may_decline;
}

/* The options by which a group's jobs may start in this scan. */
static inline option_mask scan_options(const struct scheduler *sched,
                                       const struct request_group *group)
{
    if (group->claiming || (sched->scope == SCAN_REST && group->allowed == group->owed))
        return 0;
    return sched->scope == SCAN_OWED ? group->owed : group->allowed;
}

/* Those for which they may have others evicted. */
static inline option_mask scan_evicting_options(const struct scheduler *sched,
                                                const struct request_group *group)
{
    if (!group->may_evict)
        return 0;
    if (sched->terms->evict_for_all)
        return scan_options(sched, group);
    return sched->terms->evict_for_owed && sched->scope != SCAN_REST ? group->owed : 0;
}

/* For some job of the group. */
static inline bool scan_has_room(const struct scheduler *sched, struct request_group *group,
                                 option_mask options)
{
    return sched->open->free >= group->ask &&
           queue_group_fits(sched->queue, sched->open, group, options);
}

static inline bool scan_has_room_for(const struct scheduler *sched, const struct job_record *job,
                                     option_mask options)
{
    struct request_group *group = job->equiv->group;
    return scan_has_room(sched, group, options) &&
           (group->last_asked.fit == FITS_ALL ||
            queue_class_fits(sched->queue, sched->open, job->equiv, options));
}

/* No job of the class that is longer than this can start in this scan. */
static inline void scan_bound_class(const struct scheduler *sched, struct equiv_class *equiv,
                                    fsim_time longest)
{
    uint64_t scans = sched->scans;
    equiv->longest = equiv->bounded_in == scans ? time_min(equiv->longest, longest) : longest;
    equiv->bounded_in = scans;
}

#endif
