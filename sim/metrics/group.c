#include "metrics/group.h"

#include <inttypes.h>

const char *const DIMENSION_NAMES[DIMENSIONS] = {"by_team",  "by_user", "by_partition",
                                                 "by_class", "by_size", "by_model"};

const char *const COUNT_NAMES[COUNTS] = {"total",     "started",  "never_started", "killed",
                                         "evictions", "expiries", "interruptions", "failures",
                                         "slowed",    "slipped",  "held"};

const int PERCENTS[PERCENTILES] = {50, 95, 99};

/* Shorter jobs count as this long in a slowdown, or they would swamp the mean. */
#define SLOWDOWN_BOUND (10 * FSIM_SECOND)

static void add_wait(struct group *group, const struct job_result *result)
{
    fsim_time wait = job_wait(result);
    if (!wait) {
        group->slowdown_sum++;
        return;
    }
    double slowdown = (double)(wait + result->run) / (double)time_max(result->run, SLOWDOWN_BOUND);
    group->slowdown_sum += slowdown > 1 ? slowdown : 1;
    group->waiters++;
    group->longest_wait = time_max(group->longest_wait, wait);
    group->waited_again += (double)result->waited_again;
    group->counts[COUNT_SLIPPED] += result->slipped;
    for (int reason = 0; reason < REASON_COUNT; reason++)
        group->waited[reason] += (double)result->waited[reason];
}

void group_add_job(struct group *group, const struct job_result *result)
{
    size_t *counts = group->counts;
    counts[COUNT_TOTAL]++;
    if (result->cause)
        counts[result->ending == ENDED_KILLED ? COUNT_KILLED : COUNT_NEVER_STARTED]++;
    if (result->ending == ENDED_NEVER_STARTED)
        return;
    counts[COUNT_STARTED]++;
    counts[COUNT_EVICTIONS] += (size_t)result->evictions;
    counts[COUNT_EXPIRIES] += (size_t)result->releases;
    counts[COUNT_INTERRUPTIONS] += (size_t)result->returns;
    counts[COUNT_FAILURES] += (size_t)result->failures;
    counts[COUNT_SLOWED] += result->slowed;
    counts[COUNT_HELD] += result->was_held;
    group->submit_to_end += (double)(result->end - result->job->submit);
    add_wait(group, result);
}

void group_add_group(struct group *sum, const struct group *part)
{
    for (int i = 0; i < COUNTS; i++)
        sum->counts[i] += part->counts[i];
    for (int row = 0; row < ALLOCATED_ROWS; row++)
        sum->ledger[row] += part->ledger[row];
    for (int reason = 0; reason < REASON_COUNT; reason++)
        sum->waited[reason] += part->waited[reason];
    sum->submit_to_end += part->submit_to_end;
    sum->slowdown_sum += part->slowdown_sum;
    sum->waited_again += part->waited_again;
    sum->unserved_gpu_hours += part->unserved_gpu_hours;
    sum->waiters += part->waiters;
    sum->longest_wait = time_max(sum->longest_wait, part->longest_wait);
}

double group_mean_wait(const struct group *group)
{
    double waited = 0;
    for (int reason = 0; reason < REASON_COUNT; reason++)
        waited += group->waited[reason];
    size_t started = group->counts[COUNT_STARTED];
    return started ? waited / (double)started / (double)FSIM_SECOND : (double)NAN;
}

int size_class_of(fsim_gpus gpus)
{
    if (gpus <= FSIM_GPU)
        return (gpus > 0) + (gpus == FSIM_GPU);
    return 3 + highest_bit((uint64_t)((gpus - 1) / FSIM_GPU));
}

const char *size_class_name(struct arena *arena, int size_class)
{
    static const char *const SMALL[] = {"cpu-only", "share", "1", "2"};
    if (size_class < (int)COUNT_OF(SMALL))
        return SMALL[size_class];
    int64_t most = INT64_C(1) << (size_class - 2);
    return arena_format(arena, "%" PRId64 "-%" PRId64, most / 2 + 1, most);
}
