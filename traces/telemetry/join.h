/* Hands the samples to their jobs. */
#ifndef TRACES_TELEMETRY_JOIN_H
#define TRACES_TELEMETRY_JOIN_H

#include "traces/telemetry/job_use.h"

/* NULL if that needs a time zone that was not given. */
struct job_uses *telemetry_join(struct telemetry *telemetry, fsim_error *error);

#endif
