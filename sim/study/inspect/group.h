/* The figures of one group of jobs: a team's, a user's, or all. */
#ifndef STUDY_INSPECT_GROUP_H
#define STUDY_INSPECT_GROUP_H

#include "study/inspect/jobs.h"

enum { WAIT_RANK_COUNT = 4 };

/* Over the jobs that have the figure. */
struct mean {
    double sum, weight;
    size_t jobs;
};

struct use_group {
    const char *name;
    size_t jobs;
    double gpu_hours, unrequested_gpu_hours;
    struct mean busy, gpus_used, gpu_memory, gpu_mem_gb, host_memory, time_limit, wait;
    struct mean signals[MEASURED_COUNT];
    double waits_ranked, wait_ranks[WAIT_RANK_COUNT];
};

/* `wait` is in seconds, from eligibility; NAN if it is not known. */
void use_group_add_job(struct use_group *group, const struct trace *trace, size_t index,
                       const struct job_use *use, double wait);

/* Once all its jobs were added: takes each of their known waits, shortest first. */
void use_group_rank_wait(struct use_group *group, double wait);

struct use_result use_group_result(const struct use_group *group, double all_gpu_hours);

#endif
