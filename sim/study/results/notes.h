/* The `assumptions` and the `warnings` of results.json. */
#ifndef STUDY_RESULTS_NOTES_H
#define STUDY_RESULTS_NOTES_H

#include "base/json.h"
#include "study/run/compare.h"

void results_add_notes(struct arena *arena, const struct comparison *comparison, cJSON *results);

#endif
