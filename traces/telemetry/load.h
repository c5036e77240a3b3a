/* Joins measured use to a trace's jobs: the files of --usage, and those that its reader met. */
#ifndef TRACES_TELEMETRY_LOAD_H
#define TRACES_TELEMETRY_LOAD_H

#include "traces/reader.h"

/* Sets the jobs' figures and idle spans, and the trace's `usage`. Does nothing without files. */
bool usage_join(struct reading *reading, fsim_error *error);

#endif
