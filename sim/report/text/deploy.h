/* The lines that would deploy each stack of a comparison, for a terminal. */
#ifndef REPORT_TEXT_DEPLOY_H
#define REPORT_TEXT_DEPLOY_H

#include "study/results/typed.h"

const char *deploy_text(struct arena *arena, const struct results *results);

#endif
