/* A running job's way through its recording. A stretch is one segment, unless the job shares a GPU
 * with neighbours who come and go: each change in its pace or its part of the GPU begins another.
 */
#ifndef ENGINE_JOB_SEGMENT_H
#define ENGINE_JOB_SEGMENT_H

#include "engine/job/jobs.h"

/* Begins the first segment, now, and sets the event that ends the stretch. */
void segments_begin(struct jobs *jobs, struct job_record *job);

/* When the present segment will reach a position, and where it is now. */
fsim_time segments_time_at(const struct job_record *job, double position);
double segments_position(const struct jobs *jobs, const struct job_record *job);

void segments_watch_idle(struct jobs *jobs, struct job_record *job, struct idle_watch watch);

/* Asks the modules anew about all who run on the GPU of which the job has, or had, a share. */
void segments_divide_gpu(struct jobs *jobs, const struct job_record *job);

/* Tells the observers of a stretch that ends now, whose work up to `kept` stands. */
void segments_report(struct jobs *jobs, const struct job_record *job, enum ending ending,
                     double reached, double kept);

#endif
