/* The check of a stack against the recorded waits, for a terminal. */
#ifndef REPORT_TEXT_VALIDATE_H
#define REPORT_TEXT_VALIDATE_H

#include "report/text/view.h"
#include "study/validate/validate.h"

const char *validate_text(struct text_view *view, const struct validation *validation);

/* As "+12%". */
const char *validate_error_text(struct arena *arena, double error);

#endif
