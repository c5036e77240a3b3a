/* The peaks that Slurm records on a job's steps. */
#ifndef TRACES_FORMATS_SACCT_USAGE_H
#define TRACES_FORMATS_SACCT_USAGE_H

#include "traces/formats/sacct/sacct.h"

/* One that knows nothing. */
struct step_usage usage_create(const char *id, fsim_time when);

void usage_merge(struct step_usage *into, const struct step_usage *other);

/* After sacct_reconcile: merges the steps into their runs, and counts their rows. One for each run.
 */
const struct step_usage *usage_of_runs(struct sacct_dump *dump);

/* Sets a job's peaks, and its mean where a peak of 0 leaves no doubt. True if it set the mean. */
bool usage_apply(const struct sacct_dump *dump, const struct step_usage *usage, size_t job);

#endif
