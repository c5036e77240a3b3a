/* The lines that would deploy each stack of a comparison, for a terminal. */
#ifndef REPORT_TEXT_DEPLOY_H
#define REPORT_TEXT_DEPLOY_H

#include "study/results/typed.h"

const char *deploy_text(struct arena *arena, const struct results *results);

/* Only the places where the two differ, with + and - before what changes. It may be "". */
const char *deploy_change_text(struct arena *arena, const struct policy_result *after,
                               const struct policy_result *before);

#endif
