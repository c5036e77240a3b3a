/* results.json, from which every other account of a comparison is drawn. docs/results.md has its
 * keys. */
#ifndef STUDY_RESULTS_RESULTS_H
#define STUDY_RESULTS_RESULTS_H

#include "base/json_reader.h"
#include "study/run/compare.h"

enum { RESULTS_FORMAT = 1 };

/* All but `validation` and the headroom, which may take more replays. */
cJSON *results_document(struct arena *arena, const struct comparison *comparison);

/* Refuses stored results of a later format. */
bool results_check_format(const struct json_reader *reader);

/* The part for that label, or NULL. */
const cJSON *results_policy(const cJSON *results, const char *label);

#endif
