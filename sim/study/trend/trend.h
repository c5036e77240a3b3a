/* A site's record, period by period, with no replay. docs/trend.md lists the keys. */
#ifndef STUDY_TREND_TREND_H
#define STUDY_TREND_TREND_H

#include "study/inspect/inspect.h"
#include "study/trend/record.h"

enum { TREND_FORMAT = 1 };

struct trend_subject {
    const struct trace *trace;
    const struct cluster *cluster; /* as given, and never inferred; or NULL */
    enum figure signal;
    double price; /* of a GPU-hour; NAN for the models' own */
    const char *currency;
    struct period_rule rule;
    span_list recorded;
};

enum trend_figure {
    /* Of the jobs that were submitted in the period. */
    TREND_JOBS,
    TREND_LEFT_WAITING,
    TREND_STILL_QUEUED,
    TREND_GPU_HOURS,
    TREND_DEMAND,
    TREND_WAIT_MEAN,
    TREND_WAIT_P50,
    TREND_WAIT_P95,
    TREND_WAIT_P99,
    TREND_WAIT_MAX,
    /* Of the time that any job ran in it. */
    TREND_ALLOCATED_GPUS,
    TREND_ALLOCATION,
    TREND_ALLOCATED_HOURS,
    TREND_UNMEASURED_HOURS,
    TREND_COVERAGE,
    TREND_BUSY,
    /* From here on, they are lower bounds unless all that time was measured. */
    TREND_UTILIZATION,
    TREND_BUSY_HOURS,
    TREND_IDLE_HOURS,
    TREND_SERVING_IDLE_HOURS,
    TREND_IDLE_GPUS,
    TREND_IDLE_COST,
    TREND_IDLE_COST_A_DAY,
    TREND_FIGURES
};

/* Their paths in a period's JSON. Each has a row in figure_table.c. */
extern const char *const TREND_PATHS[TREND_FIGURES];

struct trend_group {
    const char *name;
    double figures[TREND_FIGURES]; /* NAN is unknown */
};

struct trend_period {
    const char *label;
    fsim_span span;
    fsim_time recorded; /* how much of it */
    bool whole;
    struct trend_group overall;
    const struct trend_group **teams; /* as the trend's; NULL for one that has nothing in it */
};

struct trend_change {
    const char *team; /* NULL for the site */
    enum trend_figure figure;
    double before, after;
};

struct trend {
    const struct trend_subject *subject;
    const cJSON *json;
    const struct preamble *about;
    double gpus; /* installed; NAN if unknown */
    bool has_starts;
    VECTOR(struct trend_period) periods;
    text_list teams; /* the largest of late first */

    /* The last two whole periods, or NULL, and what differs notably between them. */
    const struct trend_period *before, *after;
    VECTOR(struct trend_change) changes;
};

#define EACH_PERIOD(trend, period)                                                                 \
    for (const struct trend_period *(period) = (trend)->periods.items;                             \
         (period) < (trend)->periods.items + (trend)->periods.count; (period)++)

const struct trend *trend_make(struct arena *arena, const struct trend_subject *subject,
                               fsim_error *error);

/* Its parts. */
bool trend_account(struct arena *arena, struct trend *trend, fsim_error *error);
void trend_find_changes(struct arena *arena, struct trend *trend);

/* Whether enough of the time was measured to hold that figure against another period's. */
bool trend_coverage_suffices(enum trend_figure figure, double coverage);

/* NAN where it does not. */
double trend_comparable(struct trend_group group, enum trend_figure figure);

/* The team's figures in that period. If it has nothing there, its amounts are the zeroes that the
 * record shows, and the rest are unknown. */
struct trend_group trend_team(const struct trend_period *period, size_t team);

static inline enum unit trend_unit(enum trend_figure figure)
{
    return figure_find(NULL, TREND_PATHS[figure])->unit;
}

/* The cost of idle GPUs a day, or their number if there is no price. */
enum trend_figure trend_idle_figure(const struct trend *trend);

#endif
