/* A running job's way through its course. A stretch is one segment, unless the job shares a GPU
 * with neighbours who come and go: each change in its pace or its part of the GPU begins another.
 */
#ifndef ENGINE_JOB_SEGMENT_H
#define ENGINE_JOB_SEGMENT_H

#include "engine/job/jobs.h"

/* Begins the first segment, now, and sets the event that ends the stretch. */
void segments_begin(struct jobs *jobs, struct task *task);

/* When the present segment will reach a position, and where it is now. */
fsim_time segments_time_at(const struct task *task, double position);
double segments_position(const struct jobs *jobs, const struct task *task);

void segments_watch_idle(struct jobs *jobs, struct task *task, struct idle_watch watch);

/* Asks the modules anew about all who run on the GPU of which the task has, or had, a share. */
void segments_divide_gpu(struct jobs *jobs, const struct task *task);

/* Tells the observers of a stretch that ends now, whose work up to `kept` stands. */
void segments_report(struct jobs *jobs, const struct task *task, enum ending ending,
                     double reached, double kept);

#endif
