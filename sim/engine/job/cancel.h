/* A job that never started at the site leaves when it did there, unless it has started here. */
#ifndef ENGINE_JOB_CANCEL_H
#define ENGINE_JOB_CANCEL_H

#include "engine/job/jobs.h"

/* As it comes due. False if that time has passed, and it has left. */
bool cancel_set_time(struct jobs *jobs, size_t job);

/* At its EVENT_CANCEL. */
void cancel_if_waiting(struct jobs *jobs, size_t job);

#endif
