/* Advice for a terminal, and as Markdown. */
#ifndef REPORT_TEXT_ADVICE_H
#define REPORT_TEXT_ADVICE_H

#include "report/text/view.h"
#include "study/advise/advice.h"

const char *advice_text(struct text_view *view, const struct advice *advice);

/* `note` is the user's own caution, or NULL. */
const char *advice_markdown(struct arena *arena, const struct advice *advice, const char *note);

#endif
