/* Building cJSON documents without a check at every step: short memory abandons the work. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/text.h"

#include <cjson/cJSON.h>

/* The arena deletes the document. */
cJSON *json_own(struct arena *arena, cJSON *document) __attribute__((returns_nonnull));
cJSON *json_document(struct arena *arena);

/* Each adds under `key`, or at the end of an array if `key` is NULL. */
cJSON *json_add_object(cJSON *parent, const char *key);
cJSON *json_add_array(cJSON *parent, const char *key);
cJSON *json_add_copy(cJSON *parent, const char *key, const cJSON *item);
void json_add_bool(cJSON *parent, const char *key, bool value);
void json_add_number(cJSON *parent, const char *key, double value);    /* NAN is null */
void json_add_text(cJSON *parent, const char *key, const char *value); /* NULL is null */
void json_add_texts(cJSON *parent, const char *key, const text_list *values);

/* NULL if `parent` is NULL or lacks the key. */
cJSON *json_get(const cJSON *parent, const char *key);

/* NAN, or NULL, if it is absent or of another type. */
double json_number(const cJSON *parent, const char *key);
const char *json_text(const cJSON *parent, const char *key);

/* False, or empty, likewise. The texts are the document's. */
bool json_flag(const cJSON *parent, const char *key);
text_list json_texts(struct arena *arena, const cJSON *parent, const char *key);

/* Indented, with no final line break. */
const char *json_print(struct arena *arena, const cJSON *document);
const char *json_print_line(struct arena *arena, const cJSON *document); /* with no spaces */

#endif
