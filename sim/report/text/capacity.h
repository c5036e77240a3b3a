/* Sizes and purchases, for a terminal. */
#ifndef REPORT_TEXT_CAPACITY_H
#define REPORT_TEXT_CAPACITY_H

#include "report/text/view.h"
#include "study/capacity/size.h"

const char *size_text(struct text_view *view, const struct sizes *sizes);

/* What each policy of a comparison buys, and its headroom: a blank line and a table, or "". */
const char *purchases_text(struct arena *arena, const struct results *results);

/* As +1,200 or -1,200; NAN as "-". */
const char *signed_count(struct arena *arena, double count);

#endif
