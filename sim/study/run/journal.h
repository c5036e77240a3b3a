/* What replays have come to, so that none is made twice and a run that was stopped can go on. */
#ifndef STUDY_RUN_JOURNAL_H
#define STUDY_RUN_JOURNAL_H

#include "base/json.h"

struct journal;

/* It is kept in the file too, unless `path` is NULL. What the file holds counts only if it was
 * written under the same `terms`, a line of text. */
struct journal *journal_open(struct arena *arena, const char *path, const char *terms,
                             fsim_error *error);

/* NULL if there is none. Not while threads add to it. */
const cJSON *journal_find(struct arena *arena, struct journal *journal, const char *key);

/* Threads may call this at once, each with an arena of its own that lasts until the next
 * journal_find. */
bool journal_add(struct arena *arena, struct journal *journal, const char *key, const cJSON *entry,
                 fsim_error *error);

/* How many entries this run has added. */
size_t journal_added(const struct journal *journal);

#endif
