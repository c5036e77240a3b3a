/* The accounts of a finished sweep. docs/sweep.md has their columns and keys. */
#ifndef REPORT_SWEEP_H
#define REPORT_SWEEP_H

#include "base/output.h"
#include "report/text/view.h"
#include "study/sweep/pareto.h"

enum { SWEEP_FORMAT = 1 };

/* A row for each cell. Closes the output. */
bool sweep_csv_write(struct arena *arena, struct output *output, const struct pareto *pareto,
                     fsim_error *error);

const cJSON *sweep_document(struct arena *arena, const struct pareto *pareto);

/* For a terminal: the finding, and the settings. */
const char *sweep_text(struct text_view *view, const struct pareto *pareto);

const char *sweep_html(struct arena *arena, const struct pareto *pareto);

#endif
