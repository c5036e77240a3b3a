/* Whether the first stack of a comparison reproduces the waits that the trace recorded.
 * docs/validate.md has the keys, and the bounds of each verdict. */
#ifndef STUDY_VALIDATE_VALIDATE_H
#define STUDY_VALIDATE_VALIDATE_H

#include "base/json.h"
#include "study/validate/recorded.h"

/* Whether enough jobs have a start, and waited long enough, to test a stack against. */
bool validation_has_queue(const struct recorded *recorded);

/* One stack's waits beside the recorded ones, the errors, and the verdict. */
cJSON *validation_brief(struct arena *arena, const struct comparison *comparison, size_t stack,
                        const struct recorded *recorded);

/* Adds the baseline's brief under `validation`, if jobs of the window have recorded starts. Under
 * a --load, that takes replays of the trace as it was recorded. */
bool validation_summarize(struct arena *arena, const struct comparison *comparison, cJSON *results,
                          fsim_error *error);

/* What an answer must say of its baseline's brief, if that is rough or untrusted; else NULL. */
const char *validation_caution(struct arena *arena, const cJSON *brief);

/* The whole check. NULL if no job of the window has a recorded start. */
cJSON *validation_document(struct arena *arena, const struct comparison *comparison,
                           const struct occupancy *simulated, fsim_error *error);

#endif
