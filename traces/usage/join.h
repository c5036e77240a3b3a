/* Hands the samples to their jobs. */
#ifndef TRACES_USAGE_JOIN_H
#define TRACES_USAGE_JOIN_H

#include "traces/usage/job_use.h"

/* NULL if that needs a time zone that was not given. */
struct job_uses *telemetry_join(struct telemetry *telemetry, fsim_error *error);

#endif
