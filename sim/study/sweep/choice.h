/* Which setting of a sweep to take. docs/sweep.md has the rules. */
#ifndef STUDY_SWEEP_CHOICE_H
#define STUDY_SWEEP_CHOICE_H

#include "study/sweep/pareto.h"

/* A setting that gives up no more than this share of the best gain is about as good. */
#define SMALL_PART 0.1

/* 1 if that figure of `a` is higher than `b`'s by more than chance, -1 if it is lower, and 0 if
 * they cannot be told apart. */
int standings_differ(const struct pareto *pareto, const struct standing *a,
                     const struct standing *b, size_t watched);

/* Whether `a` is better in that figure, by more than chance. */
bool standing_leads(const struct pareto *pareto, const struct standing *a, const struct standing *b,
                    size_t watched);

/* Sets each scenario's `take` and `best`. */
void choice_make(struct arena *arena, struct pareto *pareto);

#endif
