#ifndef REPORT_TEXT_REASONS_H
#define REPORT_TEXT_REASONS_H

#include "study/results/typed.h"

/* Why the baseline's jobs waited, and what the other replays say about it. "" if none waited. */
const char *reasons_text(struct arena *arena, const struct comparison *comparison,
                         const struct results *results);

#endif
