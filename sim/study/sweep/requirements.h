/* The bounds that a sweep's settings must keep. */
#ifndef STUDY_SWEEP_REQUIREMENTS_H
#define STUDY_SWEEP_REQUIREMENTS_H

#include "study/sweep/grid.h"

/* For a cell's `required`. */
const cJSON **requirements_read(struct arena *arena, const struct design *design,
                                const cJSON *policy);

/* Refuses one for a policy or a figure that no cell has, or with a bound in another unit. */
bool requirements_check(const struct grid *grid, fsim_error *error);

/* The first that a variant breaks in a scenario, by the mean over the seeds; or NULL. `cells` are
 * the scenario's. */
const char *requirements_broken(const struct grid *grid, const struct cell *cells, size_t variant);

#endif
