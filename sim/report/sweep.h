/* The accounts of a finished sweep. docs/sweep.md has their columns and keys. */
#ifndef REPORT_SWEEP_H
#define REPORT_SWEEP_H

#include "base/output.h"
#include "study/sweep/pareto.h"

enum { SWEEP_FORMAT = 1 };

/* A row for each cell. Closes the output. */
bool sweep_csv_write(struct arena *arena, struct output *output, const struct pareto *pareto,
                     fsim_error *error);

const cJSON *sweep_document(struct arena *arena, const struct pareto *pareto);

/* For a terminal: the settings that nothing beats. */
const char *sweep_text(struct arena *arena, const struct pareto *pareto);

const char *sweep_html(struct arena *arena, const struct pareto *pareto);

/* What it takes to beat a setting, and what a figure is the mean of: whole sentences. */
const char *sweep_rule(struct arena *arena, const struct pareto *pareto);

/* In words, for the usual figures; else the path itself. */
const char *sweep_figure_name(struct arena *arena, const struct figure_row *figure);

/* What must be read beside a scenario's settings. */
text_list sweep_cautions(struct arena *arena, const struct pareto *pareto,
                         const struct scenario *scenario);

#endif
