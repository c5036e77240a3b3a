/* Which figures a check compares, and how much worse each may get. */
#ifndef STUDY_CHECK_TOLERANCE_H
#define STUDY_CHECK_TOLERANCE_H

#include "base/settings.h"
#include "study/results/measure.h"

struct tolerance {
    const char *pattern;
    double share, amount; /* of the baseline's value, and in the figure's unit; INFINITY for any */
    bool named;           /* by the user */
};

typedef VECTOR(struct tolerance) tolerance_list;

/* The headline figures and the counts of unserved jobs, then any others that --tolerance names. */
bool tolerances_read(struct arena *arena, const settings *given, tolerance_list *tolerances,
                     fsim_error *error);

#endif
