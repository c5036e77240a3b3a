/* A trace as the native CSV. Read back, it replays as the trace itself does. */
#ifndef TRACES_FORMATS_CSV_WRITE_H
#define TRACES_FORMATS_CSV_WRITE_H

#include "base/output.h"
#include "traces/trace.h"

/* Closes the output. */
bool trace_write(struct arena *arena, const struct trace *trace, struct output *output,
                 fsim_error *error);

#endif
