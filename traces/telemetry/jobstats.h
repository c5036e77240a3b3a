/* The summary that jobstats keeps in a job's AdminComment: "JS1:" and base64 of gzipped JSON. */
#ifndef TRACES_TELEMETRY_JOBSTATS_H
#define TRACES_TELEMETRY_JOBSTATS_H

#include "traces/trace.h"

/* In the native trace's units. NAN is unknown. */
struct jobstats {
    double gpu_util, gpu_mem_gb, gpus_used, cpu_util;
    int out_of_range; /* figures that were left out for it */
};

/* Any other comment, JS1:Short and JS1:None leave every figure unknown. A summary that is damaged
 * or cut short is an error, which the caller locates. Keeps nothing in the arena. */
bool jobstats_decode(struct arena *arena, const char *comment, struct jobstats *stats,
                     fsim_error *error);

/* A summary is of whole GPUs, so that of a job on a share holds its neighbours' use too. */
bool jobstats_tells_gpus(const struct job *job);

/* Sets the figures that are known. */
void jobstats_apply(const struct jobstats *stats, struct trace *trace, size_t job);

#endif
