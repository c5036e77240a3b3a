/* What each figure of a policy's results means: its unit, its good direction, its label, and
 * whether it is a cost. Modules add rows: see module_figures.h. */
#ifndef STUDY_RESULTS_FIGURE_TABLE_H
#define STUDY_RESULTS_FIGURE_TABLE_H

#include "study/results/figures.h"

enum unit {
    UNIT_AMOUNT = FSIM_UNIT_NUMBER,
    UNIT_COUNT = FSIM_UNIT_COUNT,
    UNIT_SHARE = FSIM_UNIT_SHARE,
    UNIT_DURATION = FSIM_UNIT_SECONDS,
    UNIT_GPU_HOURS = FSIM_UNIT_GPU_HOURS,
    UNIT_MONEY = FSIM_UNIT_MONEY,
    UNIT_MONEY_A_YEAR = FSIM_UNIT_MONEY_A_YEAR,
    UNIT_DATE, /* Unix seconds */
    /* Words, whose value is their rank from the worst. */
    UNIT_FIT_VERDICT,
    UNIT_CHANGE_VERDICT,
    UNIT_KINDS
};

static inline bool unit_is_money(enum unit unit)
{
    return unit == UNIT_MONEY || unit == UNIT_MONEY_A_YEAR;
}

/* As JSON has them. */
extern const char *const UNIT_NAMES[UNIT_KINDS];

/* UNIT_AMOUNT for NULL, and for a later release's unit. */
enum unit unit_named(const char *name);

enum direction {
    LOWER_IS_BETTER = FSIM_LOWER_IS_BETTER,
    NEITHER_IS_BETTER = FSIM_NEITHER_IS_BETTER,
    HIGHER_IS_BETTER = FSIM_HIGHER_IS_BETTER
};

/* "lower", "higher" or NULL. */
const char *direction_name(enum direction direction);

struct figure_row {
    const char *path; /* in a policy's part of results.json */
    enum unit unit;
    enum direction direction;
    const char *label; /* its heading; NULL if no table shows it */
    const char *cost;  /* as in fsim_figure: NULL unless it is a cost */
    bool unserved;     /* it counts work that was never started, or killed */
};

typedef VECTOR(struct figure_row) figure_list;

/* fleetsim's own rows. The first are by enum headline. */
extern const struct figure_row FIGURES[];

static inline bool figure_is_a_modules(const char *path)
{
    return text_starts_with(path, "modules.");
}

/* The row for any path, a group's or a statistic's too: by_team.a.replicas.wait.mean.high has that
 * of wait.mean. `modules` may be NULL. What has no row is a plain number with no good direction. */
const struct figure_row *figure_find(const figure_list *modules, const char *path);

/* Whether it counts unserved work itself, and is no statistic of that. */
bool figure_is_unserved(const char *path);

/* The headline figure that a path ends in, or HEADLINES. */
enum headline figure_headline(const char *path);

/* fleetsim's own costs, and then the modules'. */
figure_list figure_costs(struct arena *arena, const figure_list *modules);

#endif
