/* What `inspect` found, for a terminal. */
#ifndef REPORT_TEXT_INSPECT_H
#define REPORT_TEXT_INSPECT_H

#include "report/text/view.h"

/* All but the warnings. A table of teams, users, partitions or jobs shows its `top` largest. */
const char *inspect_text(struct text_view *view, const struct inspected *found, int top);

#endif
