/* The room that would be free if every job that may be taken as a victim were gone.
 *
 * A dry run that fails has looked at every running job, and on an overloaded cluster the same claim
 * fails in cycle after cycle. This bound, from the `most_taken` hook, changes with few jobs at a
 * time.
 */
#ifndef ENGINE_PREEMPT_BOUND_H
#define ENGINE_PREEMPT_BOUND_H

#include "engine/select/select.h"

struct preemption;

struct preemptible {
    const struct module *module; /* NULL if the stack gives no bound */
    struct view *firm;           /* the empty cluster, less the jobs that cannot be taken */
    struct team_preemptible {
        struct job_record *latest_started;
        size_t loose; /* running jobs that the firm view lacks */
        bool stale;
    } * teams;
    VECTOR(int) stale;
};

void preemptible_init(struct preemption *preemption);

/* A job has begun to run, or has stopped. */
void preemptible_add(struct preemption *preemption, struct job_record *job);
void preemptible_remove(struct preemption *preemption, struct job_record *job);

/* The job has been granted room, chosen or let off, which may move its team's bound. */
void preemptible_touch(struct preemption *preemption, const struct job_record *job);

/* A job that does not run yet holds its room, or with a `step` of -1 gives it up. */
void preemptible_hold(struct preemption *preemption, const struct job_record *job, int step);

/* False if no eviction could make room for any of the options. */
bool preemptible_may_suffice(struct preemption *preemption, const struct shape *shape,
                             option_mask options);

#endif
