#include "traces/cluster/kube/inventory.h"

#include "base/error.h"
#include "base/number.h"
#include "base/yaml_reader.h"
#include "traces/cluster/kube/fields.h"
#include "traces/formats/kube/resources.h"

#include <string.h>
#include <strings.h>

static const char *const KINDS[KIND_COUNT] = {
    [KIND_NODE] = "Node",
    [KIND_CLUSTER_QUEUE] = "ClusterQueue",
    [KIND_COHORT] = "Cohort",
    [KIND_FLAVOR] = "ResourceFlavor",
    [KIND_LOCAL_QUEUE] = "LocalQueue",
    [KIND_TOPOLOGY] = "Topology",
};

/* A trace is read from these, and they say nothing of the site. */
static const char OF_THE_TRACE[] = " Job Namespace PriorityClass WorkloadPriorityClass ";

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

/* Names, labels and quantities are all text to Kubernetes, but a person may leave out the quotes.
 * A key with no value is as good as absent. */
static void normalize(struct arena *arena, cJSON *item)
{
    for (cJSON *child = item->child, *next; child; child = next) {
        next = child->next;
        if (cJSON_IsNull(child) && child->string)
            cJSON_Delete(cJSON_DetachItemViaPointer(item, child));
        else
            normalize(arena, child);
    }
    if (!cJSON_IsNumber(item) && !cJSON_IsBool(item))
        return;
    bool is_spelt = item->valuestring;
    if (!is_spelt)
        item->valuestring =
            arena_text(arena, cJSON_IsNumber(item) ? number_format(item->valuedouble).text
                              : cJSON_IsTrue(item) ? "true"
                                                   : "false");
    item->type = cJSON_String | (is_spelt ? 0 : cJSON_IsReference);
}

static enum kind kind_named(const char *name)
{
    enum kind kind = 0;
    while (kind < KIND_COUNT && strcasecmp(KINDS[kind], name) != 0)
        kind++;
    return kind;
}

static bool add_other(struct inventory *inventory, const struct kube_object *object)
{
    if (history_reads(object->kind) && *object->name)
        return history_add(inventory->history, object, inventory->error);
    if (!strstr(OF_THE_TRACE, arena_format(inventory->arena, " %.100s ", object->kind)))
        inventory_omit(inventory, arena_text(inventory->arena, object->kind),
                       "objects of other kinds");
    return true;
}

static bool add_item(struct inventory *inventory, const struct json_reader *file, const cJSON *item,
                     const char *kind_name)
{
    const cJSON *metadata = json_get(item, "metadata");
    const char *space = object_text(metadata, "namespace");
    struct object object = {file,
                            item,
                            json_get(item, "spec"),
                            json_get(metadata, "labels"),
                            object_text(metadata, "name"),
                            *space ? space : "default"};
    enum kind kind = kind_named(kind_name);
    if (!strcmp(kind_name, "Configuration")) {
        inventory->configuration = object;
        return true;
    }
    if (!*kind_name || (kind < KIND_COUNT && !*object.name)) {
        json_refuse(file, item, "is no Kubernetes object, with a kind and a metadata.name");
        return error_remedy(file->error, "save what '" KUBECTL_COMMAND "' prints");
    }
    if (kind == KIND_COUNT) {
        struct kube_object other = kube_object_in(file, item, kind_name);
        return add_other(inventory, &other) || kube_blame(&other, file->error);
    }
    if (kind == KIND_LOCAL_QUEUE && !*space)
        text_note(inventory->arena, &inventory->warnings,
                  "a LocalQueue with no metadata.namespace is taken to be in 'default'");
    return fields_check(inventory, kind, &object) && add_object(inventory, kind, object);
}

/* The API's own NodeList leaves out the kind of each item, which kubectl's List states. */
static bool add_items(struct inventory *inventory, const struct json_reader *file,
                      const cJSON *root, const char *kind)
{
    const cJSON *items = cJSON_IsArray(root) ? root : json_get(root, "items");
    kind = json_get(root, "kind") ? object_text(root, "kind") : kind;
    if (!items)
        return add_item(inventory, file, root, kind);
    if (!*kind && json_get(root, "apiVersion")) { /* kubectl prints the kind after the items */
        json_refuse(file, root, "has items and no kind, so the file may be cut short");
        return error_remedy(file->error, "save again what '" KUBECTL_COMMAND "' prints");
    }
    size_t length = text_ends_with(kind, "List") ? strlen(kind) - strlen("List") : 0;
    kind = arena_text_n(inventory->arena, kind, length);
    for (const cJSON *item = items->child; item; item = item->next)
        if (!add_items(inventory, file, item, kind))
            return false;
    return true;
}

struct streaming {
    struct inventory *inventory;
    const char *path;
};

/* An object of the site is kept, though errors in it can then name no line. */
static bool add_streamed(void *context, const struct kube_object *object, fsim_error *error)
{
    const struct streaming *streaming = context;
    struct inventory *inventory = streaming->inventory;
    if (kind_named(object->kind) == KIND_COUNT)
        return add_other(inventory, object);
    struct json_reader *file = NEW(inventory->arena, struct json_reader);
    *file = (struct json_reader){inventory->arena, error,
                                 json_own(inventory->arena, cJSON_Duplicate(object->item, true)),
                                 streaming->path};
    normalize(inventory->arena, file->root);
    return add_item(inventory, file, file->root, object->kind);
}

/* Those may be far too many to hold at once. */
static bool begins_with_jobs(struct input *input)
{
    const char *head = input_peek(input, INPUT_HEAD_BYTES);
    return head[strspn(head, " \t\n")] == '{' && !strstr(head, "\"Node\"") &&
           (strstr(head, "\"Workload\"") || strstr(head, "\"Pod\"") || strstr(head, "\"Job\""));
}

static bool add_file(struct inventory *inventory, const char *path, const char *encoding)
{
    yaml_documents documents = {0};
    struct arena *scratch = arena_child(inventory->arena);
    struct input *input = input_open_encoded(scratch, path, encoding, inventory->error);
    if (input && begins_with_jobs(input)) {
        struct streaming streaming = {inventory, arena_text(inventory->arena, input_name(input))};
        bool streamed =
            kube_objects_read(scratch, input, add_streamed, &streaming, inventory->error);
        arena_destroy(scratch);
        return streamed;
    }
    bool read = input && yaml_or_json_read(inventory->arena, input, &documents, inventory->error);
    arena_destroy(scratch);
    if (read && !documents.count)
        return error_input(inventory->error, "the file is empty") ||
               error_locate(inventory->error, path, 0);
    for (size_t i = 0; read && i < documents.count; i++) {
        normalize(inventory->arena, documents.items[i].root);
        read = add_items(inventory, &documents.items[i], documents.items[i].root, "");
    }
    return read;
}

struct inventory *inventory_load(struct arena *arena, const text_list *paths, const char *encoding,
                                 fsim_error *error)
{
    struct inventory *inventory = NEW(arena, struct inventory);
    *inventory =
        (struct inventory){arena, error, .history = history_create(arena),
                           .models = names_create(arena), .omissions = omissions_create(arena)};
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
