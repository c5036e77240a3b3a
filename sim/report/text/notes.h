/* What stands under a comparison's tables: how to read them, and what they leave out. */
#ifndef REPORT_TEXT_NOTES_H
#define REPORT_TEXT_NOTES_H

#include "report/text/view.h"

void compare_notes(struct text_view *view, const struct results *results);

/* The MIG layouts that the policies chose: a detail. */
void compare_layouts(struct text_view *view, const struct results *results, text_buffer *out);

#endif
