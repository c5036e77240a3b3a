/* Each gang of pods becomes a job. */
#ifndef TRACES_FORMATS_KUBE_JOBS_H
#define TRACES_FORMATS_KUBE_JOBS_H

#include "traces/formats/kube/pods.h"

/* Each pod is a row of the trace. A job's raw id lists its pods, for the telemetry's sake. */
bool kube_add_jobs(struct pods *pods, fsim_error *error);

#endif
