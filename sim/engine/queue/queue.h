/* The waiting jobs, held so that no event walks them all.
 *
 * A lane is the jobs that every module treats alike, in order. A track is the lanes of one shape,
 * or of one range of shapes, that have the same verdicts from the modules, in the order of their
 * first jobs. Whether a job fits, and why it waits, is decided once for its track, unless only a
 * part of its range fits. */
#ifndef ENGINE_QUEUE_QUEUE_H
#define ENGINE_QUEUE_QUEUE_H

#include "engine/clock.h"
#include "engine/select/select.h"

struct lane {
    struct treap_node in_track; /* with its shortest job's length */
    struct treap jobs;
    size_t count;
    struct shape *shape;
    struct track *track;
    int team;
    struct strict_queue *strict; /* or NULL */
    size_t team_slot, strict_slot;
    option_mask admitted;
    const char *cause; /* why none is admitted */
    bool blocks_team;
    uint64_t futile_in;                   /* the last walk in which no eviction could help it */
    uint64_t bounded_in;                  /* the walk of which `longest` is */
    fsim_time longest;                    /* as the track's, where that has a range */
    fsim_time clock_offset[REASON_COUNT]; /* its clocks, less its track's */
};

/* Which of a track's jobs fit. */
enum track_fit { FITS_NONE, FITS_SOME, FITS_ALL };

struct track {
    struct shape *shape; /* the least, if it has a range */
    option_mask allowed, owed;
    bool claiming;  /* its jobs hold claims, and no walk visits them */
    bool may_evict; /* some module may find victims for them */
    fsim_gpus ask;  /* the shape's, at hand for the loops over all tracks */
    struct treap lanes;
    size_t count, slot;
    uint64_t keys_epoch;
    struct track *next_of_shape;

    /* Kept by queue_track_fit. It lapses when the view changes, or a lane of a range comes or goes.
     */
    struct {
        const struct view *view;
        uint64_t changes;
        option_mask options;
        enum track_fit fit;
    } last_asked;

    bool last_trial_failed; /* of an eviction for one of its jobs */

    enum reason reason;
    fsim_time since;
    fsim_time clocks[REASON_COUNT];

    /* Of the walk in progress. */
    uint64_t walk;
    const struct partition_walk *partition;
    bool candidate_known, heads_known;
    bool beyond_help;            /* by any eviction */
    VECTOR(struct task *) heads; /* a heap of each opened lane's next job */
    struct treap_node *unopened;
    struct task *candidate;
    fsim_time longest; /* no longer job can start; -1 if none can */
};

/* Jobs of which only the first may start. A claimant is among them until it does. */
struct strict_queue {
    VECTOR(struct lane *) lanes; /* those with jobs */
    VECTOR(struct task *) claimants;
    struct task *head;
    uint64_t known_in; /* the keys' epoch in which `head` was found; 0 once a job comes or goes */
};

struct team_queue {
    VECTOR(struct lane *) lanes;
    size_t blocking;
    bool stale;
};

struct queue {
    struct arena *arena;
    const struct clock *clock;
    struct modules *modules;
    struct selector *selector;

    bool walking; /* modules may not change their keys meanwhile */
    VECTOR(struct track *) tracks; /* those with jobs */
    size_t count;
    fsim_gpus gpus; /* that they ask for */
    uint64_t tickets, keys_epoch;
    bool head_is_promised; /* the first job of all has been told when it will start */
    bool regrouped;        /* some track may have gained a job to visit, since a walk listed them */
    struct names *lane_keys;
    VECTOR(struct lane *) lanes;
    bool has_gates;
    struct team_queue *teams; /* NULL unless some module gates or evicts */
    VECTOR(int) stale_teams;
    struct names *strict_numbers;
    VECTOR(struct strict_queue *) strict;
};

void queue_init(struct queue *queue, const struct clock *clock, struct modules *modules, struct selector *selector);

struct lane *queue_lane_for(struct queue *queue, const struct task *task, struct shape *shape);

/* The lane in which a shape's claimants keep their clocks. */
struct lane *queue_claim_lane(struct queue *queue, struct shape *shape);

/* The task's ticket and its `in_lane` length must be set. */
void queue_join(struct queue *queue, struct task *task, struct lane *lane);
void queue_leave(struct queue *queue, struct task *task);

/* Marks a team's verdicts as stale; and asks the modules again about those that are. */
void queue_regate(struct queue *queue, int team);
void queue_refresh_verdicts(struct queue *queue);

/* The search for the track's next job begins again. */
static inline void track_forget_candidate(struct track *track)
{
    track->candidate_known = track->heads_known = false;
}

/* It goes on from where it stood. */
static inline void track_pass_candidate(struct track *track)
{
    track->candidate_known = false;
}

static inline struct task *lane_head(const struct lane *lane)
{
    return OWNER_OF(lane->jobs.first, struct task, in_lane);
}

static inline struct lane *track_first_lane(const struct track *track)
{
    return OWNER_OF(track->lanes.first, struct lane, in_track);
}

/* NULL after the track's last. */
static inline struct lane *track_next_lane(struct lane *lane)
{
    struct treap_node *next = treap_next(&lane->in_track);
    return next ? OWNER_OF(next, struct lane, in_track) : NULL;
}

static inline struct task *track_sample(const struct track *track)
{
    return lane_head(track_first_lane(track));
}

/* Both are for use outside a trial. The second is what queue_track_fit remembers. */
bool queue_lane_fits(struct queue *queue, const struct view *view, const struct lane *lane,
                     option_mask options);
enum track_fit queue_range_fit(struct queue *queue, const struct view *view,
                               const struct track *track, option_mask options);

/* select_fits_any, outside a trial. A pass asks it of each track again and again. */
static inline enum track_fit queue_track_fit(struct queue *queue, const struct view *view, struct track *track, option_mask options)
{
    if (track->last_asked.changes != view->changes || track->last_asked.view != view ||
        track->last_asked.options != options) {
        track->last_asked.view = view;
        track->last_asked.changes = view->changes;
        track->last_asked.options = options;
        track->last_asked.fit =
            track->shape->range ? queue_range_fit(queue, view, track, options)
            : select_fits_any(queue->selector, view, track_sample(track), track->shape, options) ? FITS_ALL : FITS_NONE;
    }
#ifdef CHECK_CACHES
    for (struct lane *lane = track_first_lane(track); lane; lane = track_next_lane(lane))
        ENSURE(track->last_asked.fit != (queue_lane_fits(queue, view, lane, options) ? FITS_NONE : FITS_ALL));
#endif
    return track->last_asked.fit;
}

/* Whether any of its jobs does. */
static inline bool queue_track_fits(struct queue *queue, const struct view *view, struct track *track, option_mask options)
{
    return queue_track_fit(queue, view, track, options) != FITS_NONE;
}

#endif
