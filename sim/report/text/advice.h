/* Advice for a terminal, and as Markdown. */
#ifndef REPORT_TEXT_ADVICE_H
#define REPORT_TEXT_ADVICE_H

#include "study/advise/advice.h"

/* Without `deploys`, a step with many lines of configuration only says how many it changes. */
const char *advice_text(struct arena *arena, const struct advice *advice, bool deploys);

/* `note` is the user's own caution, or NULL. */
const char *advice_markdown(struct arena *arena, const struct advice *advice, const char *note);

#endif
