/* The waiting jobs, held so that no event walks them all.
 *
 * An equivalence class is the jobs that every module treats alike, in order. A request group is the
 * classes of one shape, or of one range of shapes, that have the same verdicts from the modules, in
 * the order of their first jobs. Whether a job fits, and why it waits, is decided once for its
 * group, unless only a part of its range fits. */
#ifndef ENGINE_QUEUE_QUEUE_H
#define ENGINE_QUEUE_QUEUE_H

#include "engine/clock.h"
#include "engine/select/select.h"

struct equiv_class {
    struct treap_node in_group; /* with its shortest job's length */
    struct treap jobs;
    size_t count, copies; /* so many of those are copies, here and below: see job/copies.h */
    struct shape *shape;
    struct request_group *group;
    int team;
    struct strict_queue *strict; /* or NULL */
    struct waiting_array *array; /* or NULL */
    size_t team_slot, strict_slot, array_slot;
    option_mask admitted;
    const char *cause; /* why none is admitted */
    bool blocks_team;
    uint64_t futile_in;                   /* the last scan in which no eviction could help it */
    uint64_t bounded_in;                  /* the scan of which `longest` is */
    fsim_time longest;                    /* as the group's, where that has a range */
    fsim_time clock_offset[REASON_COUNT]; /* its clocks, less its group's */
};

/* Which of a group's jobs fit. */
enum group_fit { FITS_NONE, FITS_SOME, FITS_ALL };

struct request_group {
    struct shape *shape; /* the least, if it has a range */
    option_mask allowed, owed;
    bool claiming;  /* its jobs hold claims, and no scan visits them */
    bool may_evict; /* some module may find victims for them */
    fsim_gpus ask;  /* the shape's, at hand for the loops over all groups */
    struct treap classes;
    size_t count, copies, slot;
    uint64_t keys_epoch;
    struct request_group *next_of_shape;

    /* Kept by queue_group_fit. It lapses when the view changes, or a class of a range comes or
     * goes.
     */
    struct {
        const struct view *view;
        uint64_t changes;
        option_mask options;
        enum group_fit fit;
    } last_asked;

    bool last_dry_run_failed; /* of an eviction for one of its jobs */

    enum reason reason;
    fsim_time since;
    fsim_time clocks[REASON_COUNT];

    /* Of the scan in progress. */
    uint64_t scan;
    uint64_t tried_in; /* the last scan that tried its shortest job out of turn */
    const struct partition_scan *partition;
    bool candidate_known, heads_known;
    bool beyond_help;                  /* by any eviction */
    VECTOR(struct job_record *) heads; /* a heap of each opened class's next job */
    struct treap_node *unopened;
    struct job_record *candidate;
    fsim_time longest;          /* no longer job can start; -1 if none can */
    fsim_time longest_reserved; /* no longer job finds room within the horizon */
};

/* Jobs of which only the first may start. A claimant is among them until it does. */
struct strict_queue {
    VECTOR(struct equiv_class *) classes; /* those with jobs */
    VECTOR(struct job_record *) claimants;
    struct job_record *head;
    uint64_t known_in; /* the keys' epoch in which `head` was found; 0 once a job comes or goes */
};

/* The tasks of one array in one partition. They have classes of their own, so that a scan can pass
 * over all but the first few at once. */
struct waiting_array {
    VECTOR(struct equiv_class *) classes; /* those with jobs */
};

struct team_queue {
    VECTOR(struct equiv_class *) classes;
    size_t blocking;
    bool stale;
};

struct queue {
    struct arena *arena;
    const struct clock *clock;
    struct modules *modules;
    struct selector *selector;

    bool scanning;                         /* modules may not change their keys meanwhile */
    VECTOR(struct request_group *) groups; /* those with jobs */
    size_t count, copies;
    fsim_gpus gpus; /* that they ask for */
    uint64_t next_sequence, keys_epoch;
    uint64_t changes;      /* counts the jobs that came or went, and the verdicts that lapsed */
    bool head_is_promised; /* the first job of all has been told when it will start */
    bool regrouped;        /* some group may have gained a job to visit, since a scan listed them */
    struct names *class_keys;
    VECTOR(struct equiv_class *) classes;
    bool has_gates;
    struct team_queue *teams; /* NULL unless some module gates or evicts */
    VECTOR(int) stale_teams;
    struct names *strict_numbers;
    VECTOR(struct strict_queue *) strict;
    struct names *array_numbers; /* NULL if no scan could tell arrays from other jobs */
    VECTOR(struct waiting_array *) arrays;
    int64_t most_tasks;             /* of an array, that the scan in progress tests; 0 for all */
    VECTOR(const fsim_job *) heads; /* see order_list_heads */
};

void queue_init(struct queue *queue, const struct clock *clock, struct modules *modules,
                struct selector *selector);

struct equiv_class *queue_class_for(struct queue *queue, const struct job_record *job,
                                    struct shape *shape);

/* The class in which a shape's claimants keep their clocks. */
struct equiv_class *queue_claim_class(struct queue *queue, struct shape *shape);

/* The job's sequence and its `in_class` length must be set. */
void queue_join(struct queue *queue, struct job_record *job, struct equiv_class *equiv);
void queue_leave(struct queue *queue, struct job_record *job);

/* Marks a team's verdicts as stale; and asks the modules again about those that are. */
void queue_regate(struct queue *queue, int team);
void queue_refresh_verdicts(struct queue *queue);

static inline size_t queue_jobs(const struct queue *queue)
{
    return queue->count - queue->copies;
}

/* The search for the group's next job begins again. */
static inline void group_forget_candidate(struct request_group *group)
{
    group->candidate_known = group->heads_known = false;
}

/* It goes on from where it stood. */
static inline void group_pass_candidate(struct request_group *group)
{
    group->candidate_known = false;
}

static inline struct job_record *class_head(const struct equiv_class *equiv)
{
    return OWNER_OF(equiv->jobs.first, struct job_record, in_class);
}

static inline struct equiv_class *group_first_class(const struct request_group *group)
{
    return OWNER_OF(group->classes.first, struct equiv_class, in_group);
}

/* NULL after the group's last. */
static inline struct equiv_class *group_next_class(struct equiv_class *equiv)
{
    struct treap_node *next = treap_next(&equiv->in_group);
    return next ? OWNER_OF(next, struct equiv_class, in_group) : NULL;
}

static inline struct job_record *group_sample(const struct request_group *group)
{
    return class_head(group_first_class(group));
}

static inline struct job_record *group_shortest(const struct request_group *group)
{
    fsim_time least = group->classes.root->least_length;
    const struct equiv_class *equiv =
        OWNER_OF(treap_first_within(&group->classes, least), struct equiv_class, in_group);
    return OWNER_OF(treap_first_within(&equiv->jobs, least), struct job_record, in_class);
}

/* Both are for use outside a dry run. The second is what queue_group_fit remembers. */
bool queue_class_fits(struct queue *queue, const struct view *view, const struct equiv_class *equiv,
                      option_mask options);
enum group_fit queue_range_fit(struct queue *queue, const struct view *view,
                               const struct request_group *group, option_mask options);

/* select_fits_any, outside a dry run. A cycle asks it of each group again and again. */
static inline enum group_fit queue_group_fit(struct queue *queue, const struct view *view,
                                             struct request_group *group, option_mask options)
{
    if (group->last_asked.changes != view->changes || group->last_asked.view != view ||
        group->last_asked.options != options) {
        group->last_asked.view = view;
        group->last_asked.changes = view->changes;
        group->last_asked.options = options;
        group->last_asked.fit =
            group->shape->range ? queue_range_fit(queue, view, group, options)
            : select_fits_any(queue->selector, view, group_sample(group), group->shape, options)
                ? FITS_ALL
                : FITS_NONE;
    }
#ifdef CHECK_CACHES
    for (struct equiv_class *equiv = group_first_class(group); equiv;
         equiv = group_next_class(equiv))
        ENSURE(group->last_asked.fit !=
               (queue_class_fits(queue, view, equiv, options) ? FITS_NONE : FITS_ALL));
#endif
    return group->last_asked.fit;
}

/* Whether any of its jobs does. */
static inline bool queue_group_fits(struct queue *queue, const struct view *view,
                                    struct request_group *group, option_mask options)
{
    return queue_group_fit(queue, view, group, options) != FITS_NONE;
}

#endif
