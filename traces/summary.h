/* What a trace holds, in a few figures, and which of its measurements stands for "busy". */
#ifndef TRACES_SUMMARY_H
#define TRACES_SUMMARY_H

#include "base/json.h"
#include "base/settings.h"
#include "traces/trace.h"

/* --signal */
extern const struct option_spec SIGNAL_OPTIONS[];

/* sm_active if it covers 90% of the GPU-hours that it or gpu_util measures, else gpu_util. */
bool trace_choose_signal(const struct trace *trace, const settings *given, enum figure *signal,
                         fsim_error *error);

/* Fills the `trace` object of results.json:
 *   format, synthetic, rows, jobs, unfinished_jobs, left_waiting_jobs, gpu_hours, signal,
 *   measured_gpu_hours
 *   merged, dropped, repaired   {CAUSE: rows}
 *   gpu_hours_by_cause          {merged | dropped | repaired: {CAUSE: GPU-hours}}
 *   signals                     {NAME: {gpu_hours, coverage, mean}}, for those that any job has;
 *                               a mean is weighted by GPU-hours, and in its column's unit
 *   outcomes                    {STATE: {jobs, gpu_hours}}, where a job that states none is ""
 *   usage                       what became of the telemetry, if any: see telemetry/coverage.h */
void trace_summarize(struct arena *arena, const struct trace *trace, enum figure signal,
                     cJSON *object);

/* The same `signals`, of the jobs that were submitted in `window`. */
void trace_summarize_signals(struct arena *arena, const struct trace *trace, fsim_span window,
                             cJSON *object);

/* What a trace of that format counts: "GPU", or "processor". The format may be NULL. */
const char *trace_unit(const char *format);

#endif
