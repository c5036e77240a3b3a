/* The document of study/inspect/inspect.h, for a terminal. */
#ifndef REPORT_TEXT_INSPECT_H
#define REPORT_TEXT_INSPECT_H

#include "study/validate/wait_split.h"

/* All but the warnings. A table of teams, users, partitions or jobs shows its `top` largest. */
const char *inspect_text(struct arena *arena, const cJSON *document, const struct wait_split *split,
                         int top);

#endif
