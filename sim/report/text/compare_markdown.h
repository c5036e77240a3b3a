/* A comparison's summary for a pull request or a CI job's page, in GitHub's Markdown. */
#ifndef REPORT_TEXT_COMPARE_MARKDOWN_H
#define REPORT_TEXT_COMPARE_MARKDOWN_H

#include "study/results/typed.h"

/* `note` is the user's own caution, or NULL. */
const char *compare_markdown(struct arena *arena, const struct results *results, const char *note);

#endif
