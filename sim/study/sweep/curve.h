/* The settings of a sweep that differ in one parameter alone. */
#ifndef STUDY_SWEEP_CURVE_H
#define STUDY_SWEEP_CURVE_H

#include "study/sweep/pareto.h"

/* A number or a duration's seconds. INFINITY for "never" and "all", and NAN for another word. */
double parameter_position(const char *value);

/* Whether its values have an order of their own, as words do not. */
bool parameter_is_ordered(const struct design_parameter *parameter);

/* Its values from the least to the greatest; words stay as the study lists them. */
text_list parameter_in_order(struct arena *arena, const struct design_parameter *parameter);

/* Those of the same policy, and with the same values of the other parameters, in that order. */
standing_list curve_through(struct arena *arena, const struct pareto *pareto,
                            const struct scenario *scenario, const struct variant *variant,
                            size_t parameter);

/* Whether that figure changes along it by more than chance, and by more than a small part. */
bool curve_moves(const struct pareto *pareto, const standing_list *curve, size_t watched);

/* Its policy with the other parameters, as "both reclaim=10m". */
const char *curve_name(struct arena *arena, const struct design *design,
                       const struct variant *variant, size_t parameter);

#endif
