/* Changing a copy of an object's spec, and the patch that makes those changes. A path is keys
 * between dots. */
#ifndef STUDY_POLICY_KUEUE_EDIT_H
#define STUDY_POLICY_KUEUE_EDIT_H

#include "base/json.h"

/* "" if it is absent. */
const char *edit_text_at(struct arena *arena, const cJSON *root, const char *path);

/* Puts a copy of `value` there, with the objects on the way to it. NULL removes what is there. */
void edit_set(struct arena *arena, cJSON *root, const char *path, const cJSON *value);

/* Likewise, for a NULL `text`. */
void edit_set_text(struct arena *arena, cJSON *root, const char *path, const char *text);

/* Adds to `patch` the JSON merge patch (RFC 7386) from one object to the other. */
void edit_diff(const cJSON *from, const cJSON *to, cJSON *patch);

#endif
