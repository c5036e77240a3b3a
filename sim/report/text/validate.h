/* The check of a stack against the recorded waits, for a terminal. */
#ifndef REPORT_TEXT_VALIDATE_H
#define REPORT_TEXT_VALIDATE_H

#include "study/validate/validate.h"

const char *validate_text(struct arena *arena, const struct validation *validation);

/* As "+12%". */
const char *validate_error_text(struct arena *arena, double error);

/* One sentence, for results that were checked. */
const char *validate_line(struct arena *arena, const struct preamble *about);

#endif
