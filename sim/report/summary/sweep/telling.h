/* The sentences about one scenario of a sweep. One that has nothing to say is "". */
#ifndef REPORT_SUMMARY_SWEEP_TELLING_H
#define REPORT_SUMMARY_SWEEP_TELLING_H

#include "study/sweep/pareto.h"

struct telling {
    struct arena *arena;
    const struct pareto *pareto;
    const struct scenario *scenario;
    const struct standing *baseline, *take;
};

struct telling telling_of(struct arena *arena, const struct pareto *pareto, size_t number);

/* Parts of sentences: "the mean wait"; "take “x”: it cuts ..."; ", for 9,000 EUR a year". */
const char *telling_objective(const struct telling *telling);
const char *telling_advice(const struct telling *telling);
const char *telling_price(const struct telling *telling);

/* The figure of money a year in which the setting to take is dearer than the baseline; or 0. */
size_t telling_spending(const struct telling *telling);

/* What the best setting in the first objective adds to the one to take, and at what price. */
const char *telling_further(const struct telling *telling);

const char *telling_ties(const struct telling *telling);
const char *telling_ruled_out(const struct telling *telling);

/* Whether the setting to take is not the baseline. The rest are only for that case. */
bool telling_advises_change(const struct telling *telling);

/* In its modules' own words. */
const char *telling_action(const struct telling *telling);

/* Its gains on the baseline, or with an `edge` of -1 its losses. */
const char *telling_moves(const struct telling *telling, int edge);

/* Its losses, or that it has none. */
const char *telling_costs(const struct telling *telling);

/* A setting that gains less and costs less. */
const char *telling_milder(const struct telling *telling);

#endif
