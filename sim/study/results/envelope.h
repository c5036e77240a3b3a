/* What the JSON documents of all commands share. */
#ifndef STUDY_RESULTS_ENVELOPE_H
#define STUDY_RESULTS_ENVELOPE_H

#include "base/json.h"
#include "cluster/cluster.h"
#include "study/policy/registry.h"
#include "traces/trace.h"

/* With its `format`, and the `version` of fleetsim. */
cJSON *document_create(struct arena *arena, int format);

/* Adds `inputs`: the role, path and checksum of each file. `cluster` may be NULL. */
void document_add_inputs(cJSON *document, const struct trace *trace, const struct cluster *cluster);

/* To the `inputs` that it has. */
void document_add_plugins(cJSON *document, const struct registry *registry);

/* Those of `keys`, which end with NULL, that `from` has. */
void document_copy_keys(const cJSON *from, const char *const *keys, cJSON *to);

/* Adds each of `more` to a list of warnings or assumptions, unless it is there already. */
void document_note_all(struct arena *arena, text_list *notes, const text_list *more);

#endif
