/* Which figures a check compares, and how much worse each may get. */
#ifndef STUDY_CHECK_TOLERANCE_H
#define STUDY_CHECK_TOLERANCE_H

#include "base/settings.h"
#include "study/results/measure.h"

struct tolerance {
    const char *pattern;
    const char *text; /* as typed: only the results know the unit of a module's figure */
    bool named;       /* by the user */
};

struct leeway {
    double share, amount; /* of the baseline's value, and in the figure's unit; INFINITY for any */
};

typedef VECTOR(struct tolerance) tolerance_list;

/* The headline figures and the counts of unserved jobs, then any others that --tolerance names. */
bool tolerances_read(struct arena *arena, const settings *given, tolerance_list *tolerances,
                     fsim_error *error);

/* False if the text is not in the figure's unit. */
bool tolerance_leeway(const struct tolerance *tolerance, const figure_list *modules,
                      struct leeway *leeway, fsim_error *error);

#endif
