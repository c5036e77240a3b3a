/* A comparison for a terminal of 100 columns. */
#ifndef REPORT_TEXT_COMPARE_H
#define REPORT_TEXT_COMPARE_H

#include "report/text/view.h"

const char *compare_text(struct text_view *view, const struct comparison *comparison,
                         const struct results *results);

#endif
