/* Any figure of a policy's results, by its dotted path: its value, as read and as typed. */
#ifndef STUDY_RESULTS_MEASURE_H
#define STUDY_RESULTS_MEASURE_H

#include "study/results/module_figures.h"

enum { HOURS_A_YEAR = 8760 };

/* A number, or else a duration or a percentage where the figure is one. */
bool measure_parse(const char *path, enum unit unit, const char *text, double *value,
                   fsim_error *error);

bool measure_parse_percentage(const char *text, double *share);

/* Rounded, for people. NAN is "unknown". */
struct number_text measure_format(enum unit unit, double value);

/* As "0.25 GPU-hours" or "1 GPU-hour". */
const char *measure_gpu_hours(struct arena *arena, double hours);

struct reading_of_figure {
    double value;  /* the mean of the replicas, where they give one; NAN if absent or null */
    double margin; /* half of that mean's 95% interval; else NAN */
};

struct reading_of_figure measure_read(struct arena *arena, const cJSON *policy, const char *path);

/* Where the replicas' `mean`, `low` and `high` of that figure stand, if it has them. */
const char *measure_replicas_path(struct arena *arena, const char *path);

/* The path itself, or with a name of * (as in by_team.*.wait.p95) that of each group with jobs. */
text_list measure_expand(struct arena *arena, const cJSON *policy, const char *pattern);

/* Whether the policy has such a figure, if only as null. */
bool measure_exists(struct arena *arena, const cJSON *policy, const char *pattern);

/* The policy's costs in money for a year, with those of the window at its rate. 0 if it has none,
 * and NAN if one has no price. */
double measure_yearly_cost(const cJSON *policy);

/* The error for a figure that it lacks, with the nearest that it has. */
bool measure_refuse(struct arena *arena, const cJSON *policy, const char *pattern,
                    fsim_error *error);

#endif
