/* Jobs that wait for others to end. Such a job arrives at its own time, or once all that it is
 * linked to have ended in this replay, however they did, whichever is later. Until then it is held,
 * which is not wait. */
#ifndef ENGINE_JOB_DEPENDENCY_H
#define ENGINE_JOB_DEPENDENCY_H

#include "engine/job/jobs.h"

/* How one job stands in one replay. */
struct link_state {
    fsim_time not_before;
    int ended; /* of those that it awaits */
    bool due;  /* its own time has come */
};

void dependencies_init(struct jobs *jobs);

/* At a job's own time. If this gives true, an EVENT_ARRIVE brings the job later. */
bool dependencies_hold(struct jobs *jobs, size_t job);

void dependencies_note_end(struct jobs *jobs, size_t job);

#endif
