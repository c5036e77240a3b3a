#include "study/policy/kueue/edit.h"

#include "traces/formats/kube/objects.h"

const char *edit_text_at(struct arena *arena, const cJSON *root, const char *path)
{
    text_list keys = text_split(arena, path, '.');
    for (size_t i = 0; i < keys.count; i++)
        root = json_get(root, keys.items[i]);
    return kube_text_of(root);
}

void edit_set(struct arena *arena, cJSON *root, const char *path, const cJSON *value)
{
    text_list keys = text_split(arena, path, '.');
    for (size_t i = 0; root && i < keys.count; i++) {
        const char *key = keys.items[i];
        bool is_last = i + 1 == keys.count;
        if (is_last || !cJSON_IsObject(json_get(root, key)))
            cJSON_DeleteItemFromObjectCaseSensitive(root, key);
        if (value && !json_get(root, key))
            (void)(is_last ? json_add_copy(root, key, value) : json_add_object(root, key));
        root = json_get(root, key);
    }
}

void edit_set_text(struct arena *arena, cJSON *root, const char *path, const char *text)
{
    edit_set(arena, root, path, text ? json_own(arena, cJSON_CreateString(text)) : NULL);
}

/* It cannot change a part of a list, and so gives the whole. */
void edit_diff(const cJSON *from, const cJSON *to, cJSON *patch)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, to) {
        const cJSON *old = json_get(from, item->string);
        if (cJSON_Compare(old, item, true))
            continue;
        if (cJSON_IsObject(old) && cJSON_IsObject(item))
            edit_diff(old, item, json_add_object(patch, item->string));
        else
            json_add_copy(patch, item->string, item);
    }
    cJSON_ArrayForEach (item, from)
        if (!json_get(to, item->string))
            json_add_text(patch, item->string, NULL);
}
