#include "base/json.h"

#include "base/guard.h"

#include <math.h>

static void delete_document(void *document)
{
    cJSON_Delete(document);
}

cJSON *json_own(struct arena *arena, cJSON *document)
{
    arena_defer(arena, delete_document, guard_allocated(document));
    return document;
}

cJSON *json_document(struct arena *arena)
{
    return json_own(arena, cJSON_CreateObject());
}

struct addition {
    cJSON *parent;
    const char *key;
    cJSON *item; /* or NULL, to make one of `text` */
    const char *text;
    struct arena *scratch;
};

/* Keys and values may be users' text, and JSON must be valid UTF-8. */
static bool attach(void *context, fsim_error *error)
{
    (void)error;
    struct addition *addition = context;
    if (addition->text)
        addition->item = cJSON_CreateString(text_valid(addition->scratch, addition->text));
    if (!addition->key)
        return cJSON_AddItemToArray(addition->parent, addition->item);
    const char *key = text_valid(addition->scratch, addition->key);
    return cJSON_AddItemToObject(addition->parent, key, addition->item);
}

static cJSON *add(cJSON *parent, const char *key, cJSON *item, const char *text)
{
    struct addition addition = {parent, key, item, text, arena_create()};
    fsim_error error;
    bool attached = addition.scratch && guard_run(attach, &addition, &error);
    arena_destroy(addition.scratch);
    if (!attached) {
        cJSON_Delete(addition.item);
        guard_abandon("out of memory");
    }
    return addition.item;
}

cJSON *json_add_object(cJSON *parent, const char *key)
{
    return add(parent, key, cJSON_CreateObject(), NULL);
}

cJSON *json_add_array(cJSON *parent, const char *key)
{
    return add(parent, key, cJSON_CreateArray(), NULL);
}

cJSON *json_add_copy(cJSON *parent, const char *key, const cJSON *item)
{
    return add(parent, key, cJSON_Duplicate(item, true), NULL);
}

void json_add_bool(cJSON *parent, const char *key, bool value)
{
    add(parent, key, cJSON_CreateBool(value), NULL);
}

void json_add_number(cJSON *parent, const char *key, double value)
{
    add(parent, key, isfinite(value) ? cJSON_CreateNumber(value) : cJSON_CreateNull(), NULL);
}

void json_add_text(cJSON *parent, const char *key, const char *value)
{
    add(parent, key, value ? NULL : cJSON_CreateNull(), value);
}

void json_add_texts(cJSON *parent, const char *key, const text_list *values)
{
    cJSON *array = json_add_array(parent, key);
    for (size_t i = 0; i < values->count; i++)
        json_add_text(array, NULL, values->items[i]);
}

cJSON *json_get(const cJSON *parent, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(parent, key);
}

double json_number(const cJSON *parent, const char *key)
{
    const cJSON *item = json_get(parent, key);
    return cJSON_IsNumber(item) ? item->valuedouble : (double)NAN;
}

const char *json_text(const cJSON *parent, const char *key)
{
    return cJSON_GetStringValue(json_get(parent, key));
}

bool json_flag(const cJSON *parent, const char *key)
{
    return cJSON_IsTrue(json_get(parent, key));
}

text_list json_texts(struct arena *arena, const cJSON *parent, const char *key)
{
    text_list texts = {0};
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(parent, key))
        if (cJSON_IsString(item))
            PUSH(arena, texts, item->valuestring);
    return texts;
}

const char *json_print(struct arena *arena, const cJSON *document)
{
    char *text = guard_allocated(cJSON_Print(document));
    arena_defer(arena, cJSON_free, text);
    return text;
}

const char *json_print_line(struct arena *arena, const cJSON *document)
{
    char *text = guard_allocated(cJSON_PrintUnformatted(document));
    arena_defer(arena, cJSON_free, text);
    return text;
}
