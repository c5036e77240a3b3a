/* Requested against measured, and the recorded waits, of the jobs as they ran. NAN is unknown. */
#ifndef STUDY_INSPECT_USE_H
#define STUDY_INSPECT_USE_H

#include "base/json.h"
#include "metrics/group.h"
#include "traces/trace.h"

enum { FIRST_MEASURED = FIGURE_GPU_UTIL, MEASURED_COUNT = FIGURE_IO_WAIT + 1 - FIRST_MEASURED };

/* In the order of their keys, which docs/inspect.md explains. */
enum use_figure {
    USE_JOBS,
    USE_GPU_HOURS,
    USE_SHARE,
    USE_UNREQUESTED_HOURS,
    USE_MEASURED_HOURS,
    USE_COVERAGE,
    USE_BUSY_HOURS,
    USE_IDLE_HOURS,
    USE_BUSY,
    USE_GPUS_USED, /* from here to USE_TIME_LIMIT: how much of a request was used */
    USE_GPU_MEM_GB,
    USE_GPU_MEMORY,
    USE_HOST_MEMORY,
    USE_TIME_LIMIT,
    USE_WAIT_JOBS,
    USE_WAIT_MEAN,
    USE_WAIT_P50,
    USE_WAIT_P95,
    USE_WAIT_P99,
    USE_WAIT_MAX,
    USE_FIRST_SIGNAL,
    USE_FIGURES = USE_FIRST_SIGNAL + MEASURED_COUNT
};

/* The mean of a measured figure of the trace, in percent. */
#define USE_SIGNAL(figure) ((enum use_figure)(USE_FIRST_SIGNAL + (figure)-FIRST_MEASURED))

struct use_result {
    const char *name;
    double figures[USE_FIGURES];
    double jobs_with[USE_FIGURES]; /* of the uses of a request alone */
};

typedef VECTOR(struct use_result) use_results;

struct idle_holder {
    const char *job_id, *name, *user, *team, *partition;
    fsim_class job_class;
    double gpus, duration, busy, idle_gpu_hours;
    const char *cause;     /* the likely one */
    const char *next_time; /* what to ask for; NULL where no measurement supports less */
};

typedef VECTOR(struct idle_holder) idle_holders;

/* The dimensions are those of a replay's results, with the outcome in place of the GPU model. */
#define BY_OUTCOME BY_MODEL

struct recorded_use {
    struct use_result overall;
    use_results groups[DIMENSIONS]; /* that have jobs: the largest first, but sizes in order */
    bool states_outcomes;
    idle_holders holders; /* of the most idle GPU-hours, most first */
    idle_holders
        *team_holders; /* the same by the trace's number for a team, without serving jobs */
};

void recorded_use_put(const struct recorded_use *use, cJSON *object);

#endif
