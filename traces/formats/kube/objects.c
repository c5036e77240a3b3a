#include "traces/formats/kube/objects.h"

#include "base/datetime.h"
#include "base/error.h"
#include "base/json_stream.h"
#include "base/number.h"
#include "base/yaml_reader.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#define SAVE_AGAIN "save what 'kubectl get ... -o json' prints, as it is"

static const char *const PARTS[] = {"apiVersion", "kind", "metadata", "spec", "status"};

struct walk {
    struct arena *arena;
    kube_visit *visit;
    void *context;
    fsim_error *error;
    struct json_stream *stream;
    const struct json_reader *document;
};

static bool is_json(const char *head)
{
    head += strspn(head, " \t\n");
    return *head == '{' || *head == '[';
}

bool kube_objects_detect(const char *head)
{
    if (is_json(head))
        return strstr(head, "\"apiVersion\"") &&
               (strstr(head, "\"metadata\"") || strstr(head, "\"items\""));
    return text_starts_with(head, "apiVersion: ") || text_starts_with(head, "- apiVersion: ") ||
           strstr(head, "\napiVersion: ") || strstr(head, "\n- apiVersion: ");
}

const char *kube_text_of(const cJSON *item)
{
    if (cJSON_IsBool(item))
        return cJSON_IsTrue(item) ? "true" : "false";
    return item && item->valuestring ? item->valuestring : "";
}

const char *kube_text(const cJSON *parent, const char *key)
{
    return kube_text_of(json_get(parent, key));
}

bool kube_blame(const struct kube_object *object, fsim_error *error)
{
    if (*object->kind && *object->name)
        error_prefix(error, "the %.60s %.260s: ", object->kind, object->name);
    if (!object->document)
        return json_stream_locate(object->stream, error);
    const struct json_reader *document = object->document;
    size_t at = 0;
    while (at + 1 < document->places.count && document->places.items[at].item != object->item)
        at++;
    return error_locate(error, document->path, document->places.items[at].line);
}

static struct kube_object object_of(const struct walk *walk, const cJSON *item, const char *kind)
{
    const cJSON *metadata = json_get(item, "metadata");
    const char *space = kube_text(metadata, "namespace");
    return (struct kube_object){.kind = json_get(item, "kind") ? kube_text(item, "kind") : kind,
                                .name = kube_text(metadata, "name"),
                                .space = *space ? space : "default",
                                .uid = kube_text(metadata, "uid"),
                                .item = item,
                                .metadata = metadata,
                                .labels = json_get(metadata, "labels"),
                                .spec = json_get(item, "spec"),
                                .status = json_get(item, "status"),
                                .stream = walk->stream,
                                .document = walk->document};
}

struct kube_object kube_object_in(const struct json_reader *document, const cJSON *item,
                                  const char *kind)
{
    return object_of(&(struct walk){.document = document}, item, kind);
}

/* The API's own PodList leaves out the kind of each item, which kubectl's List states. */
static const char *kind_of_items(const struct walk *walk, const char *list)
{
    size_t length = text_ends_with(list, "List") ? strlen(list) - strlen("List") : 0;
    return arena_text_n(walk->arena, list, length);
}

static bool refuse(const struct walk *walk, const struct kube_object *object, const char *cause)
{
    error_input(walk->error, "%s", cause);
    error_remedy(walk->error, SAVE_AGAIN);
    return kube_blame(object, walk->error);
}

static bool read_tree(const struct walk *walk, const cJSON *item, const char *kind)
{
    struct kube_object object = object_of(walk, item, kind);
    const cJSON *items = cJSON_IsArray(item) ? item : json_get(item, "items");
    if (!items && (!*object.kind || !*object.name))
        return refuse(walk, &object, "this is no Kubernetes object, with a kind and a name");
    if (!items)
        return walk->visit(walk->context, &object, walk->error) ||
               (!*walk->error->file && kube_blame(&object, walk->error));
    if (!*object.kind && json_get(item, "apiVersion")) /* kubectl prints it after the items */
        return refuse(walk, &object, "this list has no kind, so the file may be cut short");
    kind = kind_of_items(walk, object.kind);
    for (const cJSON *child = items->child; child; child = child->next)
        if (!read_tree(walk, child, kind))
            return false;
    return true;
}

static bool stream_items(const struct walk *walk, const char *kind)
{
    json_stream_enter(walk->stream, '[');
    for (const cJSON *item;
         json_stream_next(walk->stream) && (item = json_stream_record(walk->stream));)
        if (!read_tree(walk, item, kind))
            return false;
    return true;
}

/* It is not known to be a list until its items come, so its parts are kept meanwhile. */
static bool stream_document(const struct walk *walk, cJSON *parts)
{
    struct json_stream *stream = walk->stream;
    bool is_list = false;
    json_stream_enter(stream, '{');
    while (json_stream_next(stream)) {
        if (json_stream_at(stream, "items")) {
            is_list = true;
            if (json_stream_peek(stream) != 'n' /* null */ &&
                !stream_items(walk, kind_of_items(walk, kube_text(parts, "kind"))))
                return false;
        }
        for (size_t i = 0; !is_list && i < COUNT_OF(PARTS); i++) {
            const cJSON *part =
                json_stream_at(stream, PARTS[i]) ? json_stream_record(stream) : NULL;
            if (part)
                json_add_copy(parts, PARTS[i], part);
        }
    }
    return is_list || (json_stream_check(stream, walk->error) && read_tree(walk, parts, ""));
}

static bool read_json(struct walk *walk, struct input *input)
{
    walk->stream = json_stream_open(walk->arena, input);
    bool read = true;
    for (char first; read && (first = json_stream_peek(walk->stream));) {
        struct arena *scratch = arena_child(walk->arena);
        read =
            first == '[' ? stream_items(walk, "") : stream_document(walk, json_document(scratch));
        arena_destroy(scratch);
    }
    return read && json_stream_check(walk->stream, walk->error);
}

bool kube_objects_read(struct arena *arena, struct input *input, kube_visit *visit, void *context,
                       fsim_error *error)
{
    struct walk walk = {arena, visit, context, error};
    if (is_json(input_peek(input, INPUT_HEAD_BYTES)))
        return read_json(&walk, input);
    yaml_documents documents = {0};
    bool read = yaml_reader_read(arena, input, &documents, error);
    for (size_t i = 0; read && i < documents.count; i++) {
        walk.document = &documents.items[i];
        read = read_tree(&walk, walk.document->root, "");
    }
    return read;
}

/* A container whose end nobody saw has the first second of 1970 for it. */
bool kube_time(const cJSON *parent, const char *key, fsim_time *time, fsim_error *error)
{
    const cJSON *item = json_get(parent, key);
    *time = TIME_UNKNOWN;
    if (!item || cJSON_IsNull(item))
        return true;
    if (!calendar_read(&(struct calendar){0}, kube_text_of(item), time, error))
        return error_input(error, "%s is '%.100s', which is not a time", key, kube_text_of(item)) ||
               error_remedy(error, "write it as 2026-03-01T08:00:00Z");
    *time = *time > 0 ? *time : TIME_UNKNOWN;
    return true;
}

bool kube_integer(const cJSON *parent, const char *key, int least, int *value, fsim_error *error)
{
    const cJSON *item = json_get(parent, key);
    double number = cJSON_GetNumberValue(item);
    if (!item || cJSON_IsNull(item))
        return true;
    if (cJSON_IsString(item) && !number_parse(item->valuestring, &number))
        number = (double)NAN;
    if (!(number >= least && number <= INT_MAX && number == floor(number)))
        return error_input(error, "%s is not a whole number from %d to %d", key, least, INT_MAX);
    *value = (int)number;
    return true;
}

bool kube_condition(const cJSON *status, const char *type, struct kube_condition *condition,
                    fsim_error *error)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(status, "conditions"))
        if (!strcmp(kube_text(entry, "type"), type))
            break;
    const char *truth = kube_text(entry, "status");
    condition->is_true = !strcmp(truth, "True") || !strcmp(truth, "true");
    condition->reason = kube_text(entry, "reason");
    return kube_time(entry, "lastTransitionTime", &condition->since, error);
}

static bool keep_latest(const cJSON *parent, const char *key, fsim_time *latest, fsim_error *error)
{
    fsim_time time;
    bool read = kube_time(parent, key, &time, error);
    *latest = time_max(*latest, time);
    return read;
}

static bool read_containers(const cJSON *statuses, struct kube_pod_times *times, fsim_error *error)
{
    const cJSON *container, *state;
    cJSON_ArrayForEach (container, statuses)
        cJSON_ArrayForEach (state, json_get(container, "state"))
            if (!keep_latest(state, "startedAt", &times->started, error) ||
                !keep_latest(state, "finishedAt", &times->ended, error))
                return false;
    return true;
}

bool kube_pod_times(const struct kube_object *pod, struct kube_pod_times *times, fsim_error *error)
{
    struct kube_condition scheduled;
    *times = (struct kube_pod_times){.started = TIME_UNKNOWN, .ended = TIME_UNKNOWN};
    if (!kube_time(pod->metadata, "creationTimestamp", &times->created, error) ||
        !kube_condition(pod->status, "PodScheduled", &scheduled, error) ||
        !kube_time(pod->status, "startTime", &times->scheduled, error) ||
        !read_containers(json_get(pod->status, "containerStatuses"), times, error))
        return false;
    if (scheduled.is_true && scheduled.since != TIME_UNKNOWN)
        times->scheduled = scheduled.since;
    const char *phase = kube_text(pod->status, "phase");
    if (strcmp(phase, "Succeeded") != 0 && strcmp(phase, "Failed") != 0) {
        times->ended = TIME_UNKNOWN;
        return true;
    }
    if (times->ended != TIME_UNKNOWN)
        return true;
    const cJSON *condition; /* its node was lost, or an init container failed */
    cJSON_ArrayForEach (condition, json_get(pod->status, "conditions"))
        if (!keep_latest(condition, "lastTransitionTime", &times->ended, error))
            return false;
    times->ended = time_max(times->ended, time_max(times->scheduled, times->created));
    return true;
}
