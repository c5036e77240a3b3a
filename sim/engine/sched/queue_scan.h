/* One walk of the queue: what cycle.c, candidates.c, try_job.c and backfill.c share. */
#ifndef ENGINE_SCHED_QUEUE_SCAN_H
#define ENGINE_SCHED_QUEUE_SCAN_H


#include "engine/job/jobs.h"

/* How far the pass has got in one partition. */
struct partition_walk {
    uint64_t round;
    int64_t reserved;
    bool stopped;  /* no later job may start */
    bool skipping; /* a job that cannot start needs no visit */
};

struct user_walk {
    uint64_t round;
    int64_t tested;
};

enum walk_scope { WALK_ALL, WALK_OWED, WALK_REST };

struct scheduler {
    struct arena *arena;
    const struct view *open;
    struct clock *clock;
    const struct modules *modules;
    struct plan *plan;
    struct queue *queue;
    struct jobs *jobs;
    const fsim_pass *terms; /* the plan's */

    uint64_t walks; /* see walk_forget_failures */
    struct partition_walk *partitions;
    struct user_walk *users;
    VECTOR(struct track *) candidates, startable; /* tracks with jobs to visit, and to start */

    /* Of the cycle in progress. */
    VECTOR(struct deferred {
        struct task *task;
        option_mask options;
    })
    deferred;    /* reservations: see backfill.h */
    size_t made; /* so many of the first have been */
    const struct module *blocker; /* NULL where a job that does not fit stops its partition */
    bool lifting;                 /* kept reservations are sought anew */
    bool evicts;
    bool counts_tests; /* jobs that cannot fit still count against bf_max_job_test */
    enum walk_scope scope;
    bool has_passed;        /* some waiting job may stand before the cursor */
    struct standing cursor; /* of the last job visited */
    uint64_t listed_in;     /* the stamp of the lists of candidates */
    int64_t tested;
    bool any_blocked, any_reserved;
    bool presumes; /* some jobs are passed over for a reason that holds only as things stand */
    bool outdated; /* reservations have been overturned, as by a claim */
};

static inline struct partition_walk *walk_partition(const struct scheduler *sched,
                                                    const struct track *track)
{
    struct partition_walk *partition = &sched->partitions[track->shape->partition];
    if (partition->round != sched->plan->passes)
        *partition = (struct partition_walk){.round = sched->plan->passes};
    return partition;
}

/* A walk remembers which jobs cannot start or claim, on their tracks and lanes, stamped with
 * `walks`. That holds while room only shrinks. This is the one way to forget it all. */
static inline void walk_forget_failures(struct scheduler *sched)
{
    sched->walks++;
}

/* Room has changed hands, or more of it is held. */
static inline void walk_drop_presumptions(struct scheduler *sched)
{
    if (sched->presumes)
        walk_forget_failures(sched);
    sched->presumes = false;
}

/* The options by which a track's jobs may start in this walk. */
static inline option_mask walk_options(const struct scheduler *sched, const struct track *track)
{
    if (track->claiming || (sched->scope == WALK_REST && track->allowed == track->owed))
        return 0;
    return sched->scope == WALK_OWED ? track->owed : track->allowed;
}

/* Those for which they may have others evicted. */
static inline option_mask walk_evicting_options(const struct scheduler *sched, const struct track *track)
{
    if (!track->may_evict)
        return 0;
    if (sched->terms->evict_for_all)
        return walk_options(sched, track);
    return sched->terms->evict_for_owed && sched->scope != WALK_REST ? track->owed : 0;
}

/* For some job of the track. */
static inline bool walk_has_room(const struct scheduler *sched, struct track *track, option_mask options)
{
    return sched->open->free >= track->ask &&
           queue_track_fits(sched->queue, sched->open, track, options);
}

static inline bool walk_has_room_for(const struct scheduler *sched, const struct task *task,
                                     option_mask options)
{
    struct track *track = task->lane->track;
    return walk_has_room(sched, track, options) &&
           (track->last_asked.fit == FITS_ALL ||
            queue_lane_fits(sched->queue, sched->open, task->lane, options));
}

/* No job of the lane that is longer than this can start in this walk. */
static inline void walk_bound_lane(const struct scheduler *sched, struct lane *lane, fsim_time longest)
{
    uint64_t walks = sched->walks;
    lane->longest = lane->bounded_in == walks ? time_min(lane->longest, longest) : longest;
    lane->bounded_in = walks;
}

#endif
