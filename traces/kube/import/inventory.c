#include "traces/kube/import/inventory.h"

#include "base/error.h"
#include "base/number.h"
#include "traces/kube/resources.h"

#include <string.h>

static const char *const KINDS[KIND_COUNT] = {
    [KIND_NODE] = "Node",
    [KIND_CLUSTER_QUEUE] = "ClusterQueue",
    [KIND_COHORT] = "Cohort",
    [KIND_FLAVOR] = "ResourceFlavor",
    [KIND_LOCAL_QUEUE] = "LocalQueue",
    [KIND_TOPOLOGY] = "Topology",
};

const char *object_text(const cJSON *parent, const char *key)
{
    const char *text = json_text(parent, key);
    return text ? text : "";
}

bool object_amount(const struct object *object, const cJSON *item, double most, double *amount)
{
    if (!quantity_read(item, amount, object->file->error))
        return json_blame(object->file, item);
    return !(*amount > most) ||
           json_refuse(object->file, item, "%s passes the limit of %s", number_format(*amount).text,
                       number_grouped(most, 0).text);
}

static bool add_object(struct inventory *inventory, enum kind kind, struct object object)
{
    object_list *objects = &inventory->objects[kind];
    const char *key = kind == KIND_LOCAL_QUEUE
                          ? arena_format(inventory->arena, "%s/%s", object.space, object.name)
                          : object.name;
    size_t number = (size_t)names_add(inventory->keys[kind], key);
    if (number == objects->count)
        PUSH(inventory->arena, *objects, object);
    else if (!cJSON_Compare(objects->items[number].item, object.item, true))
        return json_refuse(object.file, object.item, "the %s '%.200s' is given twice, and differs",
                           KINDS[kind], key);
    return true;
}

static bool add_item(struct inventory *inventory, const struct json_reader *file, const cJSON *item,
                     const char *kind_name)
{
    const cJSON *metadata = json_get(item, "metadata");
    struct object object = {file,
                            item,
                            json_get(item, "spec"),
                            json_get(metadata, "labels"),
                            object_text(metadata, "name"),
                            object_text(metadata, "namespace")};
    if (!*kind_name || !*object.name) {
        json_refuse(file, item, "is no Kubernetes object, with a kind and a metadata.name");
        return error_remedy(file->error, "save what '" KUBECTL_COMMAND "' prints");
    }
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (!strcmp(KINDS[kind], kind_name))
            return add_object(inventory, kind, object);
    inventory_omit(inventory, kind_name, "objects of other kinds");
    return true;
}

/* The API's own NodeList leaves out the kind of each item, which kubectl's List states. */
static bool add_items(struct inventory *inventory, const struct json_reader *file)
{
    const cJSON *items = cJSON_IsArray(file->root) ? file->root : json_get(file->root, "items");
    const char *kind = object_text(file->root, "kind");
    if (!items)
        return add_item(inventory, file, file->root, kind);
    size_t length = text_ends_with(kind, "List") ? strlen(kind) - strlen("List") : 0;
    kind = arena_text_n(inventory->arena, kind, length);
    const cJSON *item;
    cJSON_ArrayForEach (item, items)
        if (!add_item(inventory, file, item,
                      json_get(item, "kind") ? object_text(item, "kind") : kind))
            return false;
    return true;
}

static bool add_file(struct inventory *inventory, const char *path, const char *encoding)
{
    struct json_reader *file = NEW(inventory->arena, struct json_reader);
    *file = (struct json_reader){.arena = inventory->arena, .error = inventory->error};
    struct arena *scratch = arena_child(inventory->arena);
    struct input *input = input_open_encoded(scratch, path, encoding, file->error);
    bool read = input && json_reader_read(file, input);
    arena_destroy(scratch);
    if (read)
        return add_items(inventory, file);
    if (file->path) /* it was read, and is YAML, a table, or several answers in a row */
        error_remedy(file->error, "save what one '" KUBECTL_COMMAND "' prints");
    return false;
}

struct inventory *inventory_load(struct arena *arena, const text_list *paths, const char *encoding,
                                 fsim_error *error)
{
    struct inventory *inventory = NEW(arena, struct inventory);
    *inventory = (struct inventory){arena, error, .models = names_create(arena),
                                    .omissions = omissions_create(arena)};
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        inventory->keys[kind] = names_create(arena);
    for (size_t i = 0; i < paths->count; i++)
        if (!add_file(inventory, paths->items[i], encoding))
            return NULL;
    return inventory;
}

const struct object *inventory_find(const struct inventory *inventory, enum kind kind,
                                    const char *name)
{
    int number = names_find(inventory->keys[kind], name);
    return number < 0 ? NULL : &inventory->objects[kind].items[number];
}

void inventory_omit(struct inventory *inventory, const char *name, const char *what)
{
    omissions_add(inventory->omissions, name, what);
}
