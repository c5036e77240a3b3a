/* Jobs that are held: for others to start or end, or by their array's throttle. Such a job arrives
 * at its own time, or once this replay lets it go, whichever is later. Time held is not wait. */
#ifndef ENGINE_JOB_DEPENDENCY_H
#define ENGINE_JOB_DEPENDENCY_H

#include "engine/job/lifecycle.h"

enum hold_stage {
    HOLD_NOT_DUE,
    HOLD_LINKED,    /* it awaits links */
    HOLD_THROTTLED, /* it has its place in line, and awaits a slot of its array */
    HOLD_SEATED,    /* it has both */
    HOLD_ARRIVED,
    HOLD_ENDED
};

/* How one job, or one joint of the links, stands in one replay. */
struct hold {
    enum hold_stage stage;
    int fired; /* of the links that lead to it */
    struct place_in_line place;
    struct job_record *job; /* from its arrival to its end */
    uint32_t phase;         /* the job's, until it is first given room */
    struct hold *behind;    /* the next task that its array throttles */
    bool was_held;
};

struct throttle {
    int taken; /* slots, by tasks that wait or run */
    struct hold *first, *last;
};

/* NULL for a workload with no links, and no job that never started. */
struct holds {
    struct hold *of_node;
    struct throttle *of_array;
    size_t held;           /* jobs that are due, and have not arrived */
    VECTOR(size_t) freed;  /* jobs that may arrive at this instant */
    VECTOR(size_t) opened; /* joints whose links have yet to fire */
};

void dependencies_init(struct jobs *jobs);

/* At a job's own time. */
void dependencies_come_due(struct jobs *jobs, size_t job);

/* After the instant's events, and before its new arrivals. */
void dependencies_release(struct jobs *jobs);

void dependencies_note_start(struct jobs *jobs, const struct job_record *job);
void dependencies_note_end(struct jobs *jobs, const struct job_record *job);

/* At an EVENT_LINK. */
void dependencies_fire(struct jobs *jobs, size_t node);

/* When nothing else can happen: lets the first held job go. */
void dependencies_break_ring(struct jobs *jobs);

#endif
