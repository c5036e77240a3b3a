/* A comparison for a terminal of 100 columns. */
#ifndef REPORT_TEXT_COMPARE_H
#define REPORT_TEXT_COMPARE_H

#include "study/results/typed.h"

const char *compare_text(struct arena *arena, const struct results *results);

#endif
