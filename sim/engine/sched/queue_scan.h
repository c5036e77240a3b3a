/* One walk of the queue: what cycle.c, candidates.c, try_job.c and backfill.c share. */
#ifndef ENGINE_SCHED_QUEUE_SCAN_H
#define ENGINE_SCHED_QUEUE_SCAN_H

#include "engine/state.h"

enum walk_scope { WALK_ALL, WALK_OWED, WALK_REST };

struct walk {
    struct replay *replay;
    const fsim_pass *terms;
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

static inline struct partition_walk *walk_partition(const struct walk *walk,
                                                    const struct track *track)
{
    struct replay *replay = walk->replay;
    struct partition_walk *partition = &replay->partitions[track->shape->partition];
    if (partition->round != replay->passes)
        *partition = (struct partition_walk){.round = replay->passes};
    return partition;
}

/* A walk remembers which jobs cannot start or claim, on their tracks and lanes, stamped with
 * `walks`. That holds while room only shrinks. This is the one way to forget it all. */
static inline void walk_forget_failures(const struct walk *walk)
{
    walk->replay->walks++;
}

/* Room has changed hands, or more of it is held. */
static inline void walk_drop_presumptions(struct walk *walk)
{
    if (walk->presumes)
        walk_forget_failures(walk);
    walk->presumes = false;
}

/* The options by which a track's jobs may start in this walk. */
static inline option_mask walk_options(const struct walk *walk, const struct track *track)
{
    if (track->claiming || (walk->scope == WALK_REST && track->allowed == track->owed))
        return 0;
    return walk->scope == WALK_OWED ? track->owed : track->allowed;
}

/* Those for which they may have others evicted. */
static inline option_mask walk_evicting_options(const struct walk *walk, const struct track *track)
{
    if (!track->may_evict)
        return 0;
    if (walk->terms->evict_for_all)
        return walk_options(walk, track);
    return walk->terms->evict_for_owed && walk->scope != WALK_REST ? track->owed : 0;
}

/* For some job of the track. */
static inline bool walk_has_room(const struct walk *walk, struct track *track, option_mask options)
{
    struct replay *replay = walk->replay;
    return replay->open->free >= track->ask &&
           queue_track_fits(replay, replay->open, track, options);
}

static inline bool walk_has_room_for(const struct walk *walk, const struct task *task,
                                     option_mask options)
{
    struct track *track = task->lane->track;
    return walk_has_room(walk, track, options) &&
           (track->last_asked.fit == FITS_ALL ||
            queue_lane_fits(walk->replay, walk->replay->open, task->lane, options));
}

/* No job of the lane that is longer than this can start in this walk. */
static inline void walk_bound_lane(const struct walk *walk, struct lane *lane, fsim_time longest)
{
    uint64_t walks = walk->replay->walks;
    lane->longest = lane->bounded_in == walks ? time_min(lane->longest, longest) : longest;
    lane->bounded_in = walks;
}

#endif
