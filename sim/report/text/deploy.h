/* The lines that would deploy each stack of a comparison, for a terminal. */
#ifndef REPORT_TEXT_DEPLOY_H
#define REPORT_TEXT_DEPLOY_H

#include "base/json.h"

const char *deploy_text(struct arena *arena, const cJSON *results);

#endif
