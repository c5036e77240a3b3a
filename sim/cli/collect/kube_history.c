/* Kubernetes forgets an object once it is deleted, so the folder keeps those that it has seen. */
#include "base/error.h"
#include "base/guard.h"
#include "base/json_stream.h"
#include "base/names.h"
#include "cli/collect/gzip_output.h"
#include "cli/collect/kube.h"

#include <string.h>
#include <unistd.h>

struct history {
    struct arena *arena;
    struct gzip_output *file;
    struct names *uids;
    const char *separator;
    const char *last_seen; /* when the earlier run listed them */
    size_t cut;
};

static bool is_text(const cJSON *parent, const char *key, const char *text)
{
    return json_text(parent, key) && !strcmp(json_text(parent, key), text);
}

/* By a pod's phase, or the condition of a Workload or a Job. */
static bool is_finished(const cJSON *object)
{
    const cJSON *status = json_get(object, "status"), *condition;
    cJSON_ArrayForEach (condition, json_get(status, "conditions"))
        if (is_text(condition, "status", "True") &&
            (is_text(condition, "type", "Finished") || is_text(condition, "type", "Complete") ||
             is_text(condition, "type", "Failed")))
            return true;
    return is_text(status, "phase", "Succeeded") || is_text(status, "phase", "Failed");
}

static const char *uid_of(const cJSON *object)
{
    const char *uid = json_text(json_get(object, "metadata"), "uid");
    return uid ? uid : "";
}

static void write_object(struct history *history, const cJSON *object)
{
    char *line = guard_allocated(cJSON_PrintUnformatted(object));
    gzip_write(history->file, history->separator);
    gzip_write(history->file, line);
    cJSON_free(line);
    history->separator = ",\n";
}

/* With no date of deletion, one that had not finished would seem to run to this day. */
static void write_deleted(struct history *history, const cJSON *earlier)
{
    struct arena *scratch = arena_child(history->arena);
    cJSON *object = json_own(scratch, cJSON_Duplicate(earlier, true));
    cJSON *metadata = json_get(object, "metadata");
    if (metadata && !is_finished(object)) {
        history->cut++;
        if (!json_get(metadata, "deletionTimestamp"))
            json_add_text(metadata, "deletionTimestamp", history->last_seen);
    }
    write_object(history, object);
    arena_destroy(scratch);
}

static bool write_earlier(struct history *history, const char *path, fsim_error *error)
{
    struct input *input = input_open(history->arena, path, error);
    if (!input)
        return false;
    struct json_stream *stream = json_stream_open(history->arena, input);
    const cJSON *object;
    json_stream_enter(stream, '{');
    while (json_stream_next(stream))
        if (json_stream_at(stream, "metadata")) {
            const char *time = json_text(json_stream_record(stream), "creationTimestamp");
            history->last_seen = time ? arena_text(history->arena, time) : NULL;
        } else if (json_stream_at(stream, "items") && json_stream_enter(stream, '[')) {
            while (json_stream_next(stream) && (object = json_stream_record(stream)))
                if (names_find(history->uids, uid_of(object)) < 0)
                    write_deleted(history, object);
        }
    json_stream_peek(stream); /* gzip's check comes last */
    return json_stream_check(stream, error) ||
           error_remedy(error, "restore it; or remove it, and lose the objects that only it has");
}

bool kube_store_history(struct arena *arena, const char *path, const cJSON *items, fsim_time now,
                        size_t *cut, fsim_error *error)
{
    struct history history = {arena, gzip_open(arena, path, error), names_create(arena), "\n"};
    if (!history.file)
        return false;
    gzip_write(history.file, arena_format(arena,
                                          "{\"apiVersion\":\"v1\",\"kind\":\"List\",\"metadata\":"
                                          "{\"creationTimestamp\":\"%sZ\"},\"items\":[",
                                          collection_date(arena, now)));
    for (const cJSON *object = items->child; object; object = object->next) {
        names_add(history.uids, uid_of(object));
        write_object(&history, object);
    }
    if (!access(path, F_OK) && !write_earlier(&history, path, error))
        return false;
    *cut = history.cut;
    gzip_write(history.file, "]}\n");
    return gzip_close(history.file, error);
}
