/* The figures by which policies are compared. */
#ifndef STUDY_RESULTS_FIGURES_H
#define STUDY_RESULTS_FIGURES_H

#include "base/json.h"
#include "metrics/tally.h"

enum headline {
    HEADLINE_ALLOCATION,
    HEADLINE_UTILIZATION,
    HEADLINE_UTILIZATION_MAX,
    HEADLINE_FRAGMENTATION,
    HEADLINE_STRANDED,
    HEADLINE_WAIT_MEAN,
    HEADLINE_WAIT_P50,
    HEADLINE_WAIT_P95,
    HEADLINE_WAIT_P99,
    HEADLINE_WAIT_MAX,
    HEADLINE_SUBMIT_TO_END,
    HEADLINE_BOUNDED_SLOWDOWN,
    HEADLINE_UNSERVED,
    HEADLINE_EVICTIONS,
    HEADLINE_INTERRUPTIONS,
    HEADLINE_LOST,
    HEADLINES
};

/* NAN where it is unknown. */
double figure_of_totals(const struct totals *totals, fsim_span window, enum headline figure);

/* For the figures from HEADLINE_WAIT_MEAN on. */
double figure_of_group(const struct group *group, enum headline figure);

double installed_gpu_hours(const struct totals *totals, fsim_span window);

/* The item at a dotted path, whose keys may hold dots themselves. NULL if there is none. */
const cJSON *figure_at(const cJSON *object, const char *path);

/* Its value; NAN if it is absent or null. */
double figure_number(const cJSON *object, const char *path);

#endif
