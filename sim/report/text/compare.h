/* A comparison for a terminal of 100 columns. */
#ifndef REPORT_TEXT_COMPARE_H
#define REPORT_TEXT_COMPARE_H

#include "base/json.h"

const char *compare_text(struct arena *arena, const cJSON *results);

#endif
