/* What stands under a comparison's tables: how to read them, what was skipped and assumed. */
#ifndef REPORT_TEXT_NOTES_H
#define REPORT_TEXT_NOTES_H

#include "study/results/typed.h"

void compare_notes(struct arena *arena, const struct results *results, text_buffer *out);

#endif
