/* Results that were stored: reading them back, and whether two can be compared. */
#ifndef STUDY_CHECK_BASELINE_H
#define STUDY_CHECK_BASELINE_H

#include "base/json.h"

/* A results.json, or a baseline made from one. It has policies, each with a label of its own. */
const cJSON *baseline_load(struct arena *arena, const char *path, fsim_error *error);

/* Refuses a baseline from another trace, window, seed, load or the like. Where another release
 * worked such a term out from the same files, it adds a note instead. */
bool baseline_check_alike(struct arena *arena, const cJSON *baseline, const cJSON *results,
                          text_list *notes, fsim_error *error);

/* Results in the same format, with only their terms and these figures, so as to be small enough
 * for a repository. A figure may have a * in it. */
const cJSON *baseline_of(struct arena *arena, const cJSON *results, const text_list *figures);

/* baseline_load takes a trend.json too. */
bool document_is_trend(const cJSON *document);

#endif
