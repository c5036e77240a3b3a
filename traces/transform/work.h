/* A trace's work. Preemption is what a policy does to a job, so a replay takes a preempted attempt
 * and those that followed it as one job, and leaves the preempting to its own stack. */
#ifndef TRACES_TRANSFORM_WORK_H
#define TRACES_TRANSFORM_WORK_H

#include "traces/trace.h"

/* Such a job has the id and outcome of its last attempt, the times of its first, and the request
 * and use of its longest. One that never started has an estimate as its duration. Gives the trace
 * itself if it has neither; says what was assumed in `notes`. */
const struct trace *work_of_trace(struct arena *arena, const struct trace *trace, text_list *notes);

/* Over all the attempts of a job that has a recorded start. */
fsim_time work_recorded_wait(const struct trace *work, size_t job);
fsim_time work_recorded_end(const struct trace *work, size_t job);

/* When the job must start, to have got as far at `time` as it was recorded to; `time` if it was
 * waiting then. TIME_UNKNOWN if it has no recorded start. */
fsim_time work_warm_start(const struct trace *work, size_t job, fsim_time time);

#endif
