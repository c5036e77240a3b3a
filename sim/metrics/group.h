/* What became of some jobs: all of a replay's, or those of one team, size or the like. */
#ifndef METRICS_GROUP_H
#define METRICS_GROUP_H

#include "metrics/ledger.h"

enum dimension { BY_TEAM, BY_USER, BY_PARTITION, BY_CLASS, BY_SIZE, BY_MODEL, DIMENSIONS };

extern const char *const DIMENSION_NAMES[DIMENSIONS]; /* "by_team" */

enum count {
    COUNT_TOTAL,
    COUNT_STARTED,
    COUNT_NEVER_STARTED,
    COUNT_KILLED,
    COUNT_EVICTIONS,
    COUNT_EXPIRIES,
    COUNT_INTERRUPTIONS, /* expiries after which the user came back */
    COUNT_FAILURES,      /* stretches that an outage or a failure ended */
    COUNT_SLOWED,
    COUNT_SLIPPED,
    COUNT_HELD, /* by a link or a throttle */
    COUNTS
};

extern const char *const COUNT_NAMES[COUNTS];

enum { PERCENTILES = 3 };

extern const int PERCENTS[PERCENTILES];

/* The ledger covers the window. All else covers the jobs submitted in it, and waits cover those of
 * them that started. */
struct group {
    size_t counts[COUNTS];
    double slowdown_sum;
    double submit_to_end; /* milliseconds */
    double ledger[ALLOCATED_ROWS];
    double waited[REASON_COUNT], waited_again; /* milliseconds */
    double unserved_gpu_hours;
    size_t waiters; /* whose wait was not 0 */
    fsim_time longest_wait, percentiles[PERCENTILES];
};

static inline fsim_time job_wait(const struct job_result *result)
{
    fsim_time wait = 0;
    for (int reason = 0; reason < REASON_COUNT; reason++)
        wait += result->waited[reason];
    return wait;
}

void group_add_job(struct group *group, const struct job_result *result);

/* Leaves the percentiles as they are. */
void group_add_group(struct group *sum, const struct group *part);

/* In seconds; NAN if no job started. */
double group_mean_wait(const struct group *group);

/* Sizes are no GPU, a share of one, 1, 2, 3-4, 5-8 and so on. */
enum { SIZE_CLASSES = 32 };

int size_class_of(fsim_gpus gpus);
const char *size_class_name(struct arena *arena, int size_class);

#endif
