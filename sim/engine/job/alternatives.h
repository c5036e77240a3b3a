/* From a request to the ways of serving it. */
#ifndef ENGINE_JOB_ALTERNATIVES_H
#define ENGINE_JOB_ALTERNATIVES_H

#include "engine/job/jobs.h"

/* Fills in a new shape's options and its ask, or the cause for which it has none. */
void options_build(struct jobs *jobs, struct job_record *job, const struct request *request,
                   struct shape *shape, const struct enclosure *enclosure);

#endif
