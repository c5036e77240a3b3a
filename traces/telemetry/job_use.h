/* From what each of a job's devices did to the job's figures. */
#ifndef TRACES_TELEMETRY_JOB_USE_H
#define TRACES_TELEMETRY_JOB_USE_H

#include "traces/formats/csv/idle.h"
#include "traces/telemetry/telemetry.h"

/* One metric of one device during one job. */
struct sum {
    double weighted, weight; /* a weight of 0: it has no sample */
    double peak;
    fsim_time covered;
};

/* One device during one job. */
struct stay {
    size_t job;
    struct sum sums[METRIC_OWNER];
    span_list zeroes[ACTIVITY_COUNT]; /* from the job's start */
};

struct job_uses;

struct job_uses *job_uses_create(struct telemetry *telemetry);

void job_uses_add(struct job_uses *uses, const struct device *device, const struct stay *stay);

/* Sets the figures and idle spans of each job whose samples cover `least_coverage`, from 0 to 1, of
 * its GPU time; and gives in `coverage`, by job, that share. Other jobs' stay as they are. */
void job_uses_apply(struct job_uses *uses, double least_coverage, double *coverage);

#endif
