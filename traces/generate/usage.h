/* What monitoring might have seen of a made-up job. */
#ifndef TRACES_GENERATE_USAGE_H
#define TRACES_GENERATE_USAGE_H

#include "base/random.h"
#include "traces/generate/population.h"
#include "traces/trace.h"

/* Gives the job its idle spans and figures of use, which agree with each other. */
void generate_usage(gsl_rng *random, const struct work_kind *kind, struct trace *trace, size_t job);

#endif
