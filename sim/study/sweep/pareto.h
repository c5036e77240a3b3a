/* What a finished sweep comes to: each setting's figures, and which settings nothing beats. */
#ifndef STUDY_SWEEP_PARETO_H
#define STUDY_SWEEP_PARETO_H

#include "study/sweep/grid.h"

/* The mean over the seeds, with their range; or with one seed, the replicas' 95% interval. */
struct spread {
    double mean, low, high;
    double margin; /* half of the mean's 95% interval, by the replicas; NAN if they give none */
    double *by_seed;
};

/* A variant in a scenario. */
struct standing {
    const struct variant *variant;
    struct spread *figures; /* by the design's `watched` */
    double unserved_gpu_hours, unserved_jobs, unserved_share, gpus;
    bool incomplete;                  /* it leaves too much unserved, by the rule of target.h */
    bool is_oracle;                   /* it reads true durations */
    const char *breaks;               /* a requirement; or NULL */
    const struct standing *beaten_by; /* an unbeaten one; or NULL */
};

typedef VECTOR(const struct standing *) standing_list;

/* A trace on a cluster at a load. */
struct scenario {
    const char *name;
    const struct cell *cells;   /* by seed, then by variant */
    struct standing *standings; /* by variant */
    /* Of the eligible ones, that to take and the best in the first objective; NULL if none is. */
    const struct standing *take, *best;
};

struct pareto {
    const struct grid *grid;
    VECTOR(struct scenario) scenarios;
    struct figure_row
        *watched; /* by the design's, each with its own path and the direction to rank by */
    bool *shown;  /* by `watched`: the user named it, or it is somewhere other than 0 */
    bool synthetic;
    text_list assumptions, warnings;
};

/* Every cell must be done. NULL if the study names a figure that no cell has, or
 * an objective with no good direction. */
const struct pareto *pareto_find(struct arena *arena, const struct grid *grid, fsim_error *error);

/* What its baseline's cell came to, with the first seed. */
static inline const struct cell_figures *scenario_baseline(const struct scenario *scenario)
{
    return scenario->cells->first->figures;
}

/* Whether it may be put forward. */
static inline bool standing_is_eligible(const struct standing *standing)
{
    return !standing->incomplete && !standing->breaks && !standing->is_oracle;
}

static inline bool standing_is_unbeaten(const struct standing *standing)
{
    return !standing->incomplete && !standing->breaks && !standing->beaten_by;
}

#endif
