/* Sizes and purchases, for a terminal. */
#ifndef REPORT_TEXT_CAPACITY_H
#define REPORT_TEXT_CAPACITY_H

#include "study/results/typed.h"

/* From the document of size_run. */
const char *size_text(struct arena *arena, const cJSON *sizes);

/* What each policy of a comparison buys, and its headroom: a table and a blank line, or "". */
const char *purchases_text(struct arena *arena, const struct results *results);

/* As "A and B". */
const char *targets_text(struct arena *arena, const struct preamble *about);

/* As +1,200 or -1,200; NAN as "-". */
const char *signed_count(struct arena *arena, double count);

#endif
