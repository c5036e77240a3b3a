/* A study under more or less demand than its trace records. */
#ifndef STUDY_RUN_LOAD_SCALE_H
#define STUDY_RUN_LOAD_SCALE_H

#include "study/study.h"

/* --load */
extern const struct option_spec DEMAND_OPTIONS[];

/* Makes the study's trace anew from the recorded one: by its `loads`, each "[TEAM=]FACTOR", and
 * with every team's factor times `growth`. The window stays that of the recorded trace. */
bool demand_scale(struct arena *arena, struct study *study, double growth, fsim_error *error);

/* The same, with further factors in the form of `loads`. */
bool demand_grow(struct arena *arena, struct study *study, const text_list *factors,
                 fsim_error *error);

struct demand {
    double jobs, gpu_hours;
};

/* What was submitted in the span. */
struct demand demand_within(const struct trace *trace, fsim_span span);

#endif
