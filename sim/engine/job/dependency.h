/* Jobs that wait for others to end. Such a job arrives at its own time, or once all that it is
 * linked to have ended in this replay, however they did, whichever is later. Until then it is held,
 * which is not wait. */
#ifndef ENGINE_JOB_DEPENDENCY_H
#define ENGINE_JOB_DEPENDENCY_H

#include "traces/trace.h"

struct replay;

struct link {
    size_t successor;
    fsim_time delay; /* after the end */
    const struct link *next;
};

/* Shared by all replays. The links form no ring. */
struct links {
    const struct link **from; /* by job */
    int *awaited;             /* by job: how many links lead to it */
    size_t count;
};

/* Links each attempt to the one before it. NULL if there are none. */
const struct links *dependencies_find(struct arena *arena, const struct trace *trace);

/* How one job stands in one replay. */
struct tether {
    fsim_time not_before;
    int ended; /* of those that it awaits */
    bool due;  /* its own time has come */
};

void dependencies_init(struct replay *replay);

/* At a job's own time. If this gives true, an EVENT_ARRIVE brings the job later. */
bool dependencies_hold(struct replay *replay, size_t job);

void dependencies_note_end(struct replay *replay, size_t job);

#endif
