/* A sweep's figures and settings, as a reader meets them. */
#ifndef REPORT_SUMMARY_SWEEP_WORDS_H
#define REPORT_SUMMARY_SWEEP_WORDS_H

#include "study/sweep/pareto.h"

/* In words, for the usual figures; else the path itself. */
const char *sweep_figure_name(struct arena *arena, const struct figure_row *figure);

/* Within a sentence, as "the mean wait". */
const char *sweep_figure_phrase(struct arena *arena, const struct figure_row *figure);

/* A mean of counts has decimals. */
enum unit sweep_unit(const struct figure_row *figure);

/* Money has its currency. */
const char *sweep_value(struct arena *arena, const struct pareto *pareto,
                        const struct standing *standing, size_t watched);

/* How it stands in its scenario, in a few words; "" for one trade-off among others. */
const char *sweep_verdict(struct arena *arena, const struct scenario *scenario,
                          const struct standing *standing);

/* What it takes to beat a setting, and what a figure is the mean of: whole sentences. */
const char *sweep_rule(struct arena *arena, const struct pareto *pareto);

/* What was replayed: a whole sentence. */
const char *sweep_extent(struct arena *arena, const struct pareto *pareto);

#endif
