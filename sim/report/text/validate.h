/* The check of a stack against the recorded waits, for a terminal. */
#ifndef REPORT_TEXT_VALIDATE_H
#define REPORT_TEXT_VALIDATE_H

#include "base/json.h"

const char *validate_text(struct arena *arena, const cJSON *document);

/* One sentence, from a results.json that has a `validation`. */
const char *validate_line(struct arena *arena, const cJSON *results);

#endif
