/* Any figure of a policy's results, by its dotted path: its unit, its good direction, its value. */
#ifndef STUDY_RESULTS_MEASURE_H
#define STUDY_RESULTS_MEASURE_H

#include "study/results/figures.h"

enum { HOURS_A_YEAR = 8760 };

enum measure_unit {
    MEASURE_PLAIN,
    MEASURE_SECONDS,
    MEASURE_SHARE,
    MEASURE_VERDICT, /* a word, whose value is its rank from the worst */
    MEASURE_UNKNOWN  /* a module's own figure */
};

enum measure_unit measure_unit(const char *path);
enum direction measure_direction(const char *path);

/* Whether it counts work that was never started, or killed. */
bool measure_is_unserved(const char *path);

/* A number, or else a duration or a percentage where the figure is one. */
bool measure_parse(const char *path, const char *text, double *value, fsim_error *error);

bool measure_parse_percentage(const char *text, double *share);

/* Rounded, for people. NAN is "unknown". */
struct number_text measure_format(const char *path, double value);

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

/* What the policy's added GPUs cost a year, with its rent at the window's rate. 0 if it has
 * neither, and NAN if one has no price. */
double measure_yearly_cost(const cJSON *policy);

/* The error for a figure that it lacks, with the nearest that it has. */
bool measure_refuse(struct arena *arena, const cJSON *policy, const char *pattern,
                    fsim_error *error);

#endif
