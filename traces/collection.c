#include "traces/collection.h"

#include "base/error.h"
#include "base/folder.h"
#include "base/json_reader.h"
#include "base/number.h"
#include "base/output.h"
#include "traces/cluster/kube/import.h"
#include "traces/cluster/slurm/import.h"

#include <string.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { FORMAT = 1 };

#define LAST_SECOND 1e11
#define STAMP "%Y%m%dT%H%M%SZ"
#define PIECE_ENDING ".txt.gz"
#define WORKLOADS COLLECTION_JOBS "/workloads.json.gz"
#define JOBS COLLECTION_JOBS "/jobs.json.gz"
#define PODS COLLECTION_JOBS "/pods.json.gz"

static const struct {
    const char *name, *command;
    const char *nodes; /* the dump without which there is no cluster */
} SCHEDULERS[SCHEDULER_COUNT] = {
    [SCHEDULER_SLURM] = {"slurm", "import-slurm", COLLECTION_SITE "/nodes.txt"},
    [SCHEDULER_KUBE] = {"kubernetes", "import-kube", COLLECTION_SITE "/nodes.json"},
};

const char *collection_date(struct arena *arena, fsim_time time)
{
    struct tm parts = {0};
    char text[32] = "";
    gmtime_r(&(time_t){time / FSIM_SECOND}, &parts);
    strftime(text, sizeof text, "%FT%T", &parts);
    return arena_text(arena, text);
}

const char *collection_span_text(struct arena *arena, fsim_span span)
{
    const char *from = collection_date(arena, span.from), *to = collection_date(arena, span.to);
    return arena_format(arena, "%.10s %.5s to %.10s %.5s UTC", from, strchr(from, 'T') + 1, to,
                        strchr(to, 'T') + 1);
}

/* As STAMP has it, since not every file system takes a colon. */
static const char *stamp_of(struct arena *arena, fsim_time time)
{
    text_buffer stamp = {0};
    for (const char *at = collection_date(arena, time); *at; at++)
        text_append_n(arena, &stamp, at, !strchr("-:", *at));
    text_append(arena, &stamp, "Z");
    return stamp.items;
}

const char *collection_piece_name(struct arena *arena, fsim_span span)
{
    return arena_format(arena, "%s-%s" PIECE_ENDING, stamp_of(arena, span.from),
                        stamp_of(arena, span.to));
}

/* ---- The manifest ---- */

bool collection_is_at(struct arena *arena, const char *path)
{
    return folder_exists(path) && !access(folder_path(arena, path, COLLECTION_MANIFEST), F_OK);
}

static bool read_span(const struct json_reader *reader, const char *key, fsim_span *span)
{
    static const char *const KEYS[] = {"from", "to", NULL};
    cJSON *item = json_get(reader->root, key);
    double from = 0, to = 0;
    bool read = !item || (json_read_object(reader, item, KEYS, 2) &&
                          json_read_number(reader, json_get(item, "from"), 0, LAST_SECOND, &from) &&
                          json_read_number(reader, json_get(item, "to"), from, LAST_SECOND, &to));
    *span = (fsim_span){(fsim_time)from * FSIM_SECOND, (fsim_time)to * FSIM_SECOND};
    return read;
}

static bool read_manifest(const struct json_reader *reader, struct collection *collection)
{
    static const char *const KEYS[] = {"format", "scheduler", "period",  "to_now",   "cluster",
                                       "usage",  "obstacle",  "missing", "warnings", NULL};
    cJSON *root = reader->root;
    const char *scheduler = json_text(root, "scheduler");
    while (scheduler && collection->scheduler < SCHEDULER_COUNT &&
           strcmp(SCHEDULERS[collection->scheduler].name, scheduler) != 0)
        collection->scheduler++;
    if (json_number(root, "format") > FORMAT || collection->scheduler == SCHEDULER_COUNT)
        return json_refuse(reader, root, "a later release of fleetsim collected this folder");
    return json_read_object(reader, root, KEYS, 3) &&
           (scheduler || json_refuse(reader, root, "it names no scheduler")) &&
           read_span(reader, "period", &collection->period) &&
           read_span(reader, "usage", &collection->usage) &&
           json_read_bool(reader, json_get(root, "to_now"), &collection->to_now) &&
           json_read_text(reader, json_get(root, "cluster"), &collection->cluster) &&
           json_read_text(reader, json_get(root, "obstacle"), &collection->obstacle) &&
           json_read_texts(reader, json_get(root, "missing"), &collection->missing) &&
           json_read_texts(reader, json_get(root, "warnings"), &collection->warnings);
}

struct collection *collection_open(struct arena *arena, const char *path, fsim_error *error)
{
    struct json_reader reader = {.arena = arena, .error = error};
    struct collection *collection = NEW(arena, struct collection);
    collection->path = path;
    bool read = json_reader_load(&reader, folder_path(arena, path, COLLECTION_MANIFEST)) &&
                read_manifest(&reader, collection);
    return read ? collection : NULL;
}

static void add_span(cJSON *manifest, const char *key, fsim_span span)
{
    cJSON *object = json_add_object(manifest, key);
    json_add_number(object, "from", time_in_seconds(span.from));
    json_add_number(object, "to", time_in_seconds(span.to));
}

bool collection_save(struct arena *arena, const struct collection *collection, fsim_error *error)
{
    cJSON *manifest = json_document(arena);
    json_add_number(manifest, "format", FORMAT);
    json_add_text(manifest, "scheduler", SCHEDULERS[collection->scheduler].name);
    json_add_text(manifest, "cluster", collection->cluster);
    add_span(manifest, "period", collection->period);
    json_add_bool(manifest, "to_now", collection->to_now);
    if (collection->usage.to)
        add_span(manifest, "usage", collection->usage);
    json_add_text(manifest, "obstacle", collection->obstacle);
    json_add_texts(manifest, "missing", &collection->missing);
    json_add_texts(manifest, "warnings", &collection->warnings);
    return output_save(arena, folder_path(arena, collection->path, COLLECTION_MANIFEST),
                       arena_format(arena, "%s\n", json_print(arena, manifest)), error);
}

bool collection_find(struct arena *arena, const text_list *paths, struct collection **found,
                     fsim_error *error)
{
    *found = NULL;
    for (size_t i = 0; i < paths->count; i++) {
        if (!collection_is_at(arena, paths->items[i]))
            continue;
        if (paths->count == 1)
            return (*found = collection_open(arena, paths->items[i], error));
        error_input(error, "a collected folder is a whole trace, and takes no other beside it");
        error_remedy(error, "to lengthen its period, collect into it again with --from or --to");
        return error_locate(error, paths->items[i], 0);
    }
    return true;
}

/* ---- The files ---- */

bool collection_list(struct arena *arena, const char *path, const char *folder, text_list *files,
                     fsim_error *error)
{
    path = folder_path(arena, path, folder);
    return !folder_exists(path) || folder_list(arena, path, files, error);
}

bool collection_files(struct arena *arena, const char *path, text_list *files, fsim_error *error)
{
    PUSH(arena, *files, folder_path(arena, path, COLLECTION_MANIFEST));
    return collection_list(arena, path, COLLECTION_JOBS, files, error) &&
           collection_list(arena, path, COLLECTION_SITE, files, error) &&
           collection_list(arena, path, COLLECTION_USAGE, files, error);
}

static bool read_piece_name(const char *path, fsim_span *span)
{
    struct tm from = {0}, to = {0};
    const char *rest = strptime(strrchr(path, '/') + 1, STAMP "-", &from);
    rest = rest ? strptime(rest, STAMP PIECE_ENDING, &to) : NULL;
    *span = (fsim_span){timegm(&from) * FSIM_SECOND, timegm(&to) * FSIM_SECOND};
    return rest && !*rest;
}

bool collection_pieces(struct arena *arena, const char *folder, fsim_span period,
                       struct pieces *pieces, fsim_error *error)
{
    text_list files = {0};
    *pieces = (struct pieces){0};
    if (folder_exists(folder) && !folder_list(arena, folder, &files, error))
        return false;
    fsim_time covered = period.from;
    for (size_t i = 0; i < files.count; i++) { /* by name, and so by time */
        fsim_span span;
        if (!read_piece_name(files.items[i], &span) || span.to <= period.from ||
            span.from >= period.to)
            continue;
        if (span.from > covered)
            PUSH(arena, pieces->gaps, (fsim_span){covered, span.from});
        covered = time_max(covered, span.to);
        PUSH(arena, pieces->files, files.items[i]);
    }
    if (covered < period.to)
        PUSH(arena, pieces->gaps, (fsim_span){covered, period.to});
    return true;
}

static bool refuse_lack(struct arena *arena, const struct collection *collection, const char *other,
                        fsim_error *error)
{
    if (collection->obstacle)
        error_remedy(error, "%s", collection->obstacle);
    else
        error_remedy(error, "'fleetsim collect -o %s' fetches them%s",
                     text_quoted(arena, collection->path), other);
    return error_locate(error, collection->path, 0);
}

/* Appends the path of one of its files, if it has that. */
static bool add_file(struct arena *arena, const struct collection *collection, const char *name,
                     text_list *files)
{
    const char *path = folder_path(arena, collection->path, name);
    if (access(path, F_OK))
        return false;
    PUSH(arena, *files, path);
    return true;
}

static bool kube_job_files(struct arena *arena, const struct collection *collection,
                           text_list *files, fsim_error *error)
{
    text_list needed = {0};
    if (collection->obstacle || !add_file(arena, collection, WORKLOADS, &needed) ||
        !add_file(arena, collection, JOBS, &needed) ||
        !add_file(arena, collection, PODS, &needed)) {
        error_input(error, "some of the jobs are missing");
        return refuse_lack(arena, collection, "", error);
    }
    add_file(arena, collection, COLLECTION_SITE "/" COLLECTION_NAMESPACES, files);
    return collection_list(arena, collection->path, COLLECTION_JOBS, files, error);
}

bool collection_job_files(struct arena *arena, const struct collection *collection,
                          text_list *files, fsim_error *error)
{
    if (collection->scheduler == SCHEDULER_KUBE)
        return kube_job_files(arena, collection, files, error);
    struct pieces pieces;
    if (!collection_pieces(arena, folder_path(arena, collection->path, COLLECTION_JOBS),
                           collection->period, &pieces, error))
        return false;
    *files = pieces.files;
    size_t gaps = pieces.gaps.count;
    if (!gaps)
        return true;
    error_input(error, "the jobs of %s are missing%s",
                collection_span_text(arena, pieces.gaps.items[0]),
                gaps > 1 ? arena_format(arena, ", in the first of %zu gaps", gaps) : "");
    return refuse_lack(arena, collection, "; with --from or --to it can leave that time out",
                       error);
}

/* ---- The cluster ---- */

bool collection_has_cluster(struct arena *arena, const struct collection *collection)
{
    return !access(folder_path(arena, collection->path, SCHEDULERS[collection->scheduler].nodes),
                   F_OK);
}

static const struct cluster *import(struct arena *arena, enum scheduler scheduler,
                                    const text_list *paths, const settings *given, text_list *read,
                                    fsim_error *error)
{
    if (scheduler == SCHEDULER_SLURM)
        return slurm_import(arena, paths, given, read, error);
    *read = *paths;
    return kube_import(arena, paths, given, error);
}

/* Kubernetes' jobs show how long its control plane takes. */
static bool list_dumps(struct arena *arena, const struct collection *collection, const char *site,
                       text_list *paths, fsim_error *error)
{
    if (collection->scheduler == SCHEDULER_SLURM) {
        PUSH(arena, *paths, site);
        return true;
    }
    if (!folder_list(arena, site, paths, error))
        return false;
    add_file(arena, collection, WORKLOADS, paths);
    add_file(arena, collection, PODS, paths);
    return true;
}

/* `more` paths are imported after its own. */
static const struct cluster *import_collection(struct arena *arena,
                                               const struct collection *collection,
                                               const text_list *more, const settings *given,
                                               text_list *read, fsim_error *error)
{
    const char *site = folder_path(arena, collection->path, COLLECTION_SITE);
    text_list paths = {0};
    if (!list_dumps(arena, collection, site, &paths, error))
        return NULL;
    for (size_t i = 0; i < more->count; i++)
        PUSH(arena, paths, more->items[i]);
    const struct cluster *imported =
        import(arena, collection->scheduler, &paths, given, read, error);
    if (!imported)
        return NULL;
    cJSON *document = json_own(arena, cJSON_Duplicate(imported->document, true));
    for (size_t i = 0; i < collection->missing.count; i++)
        json_add_text(json_get(document, "not_modelled"), NULL, collection->missing.items[i]);
    struct cluster *cluster = cluster_build(arena, document, error);
    if (!cluster)
        return NULL;
    const char *file = arena_format(arena, "%s\n", json_print(arena, cluster->document));
    cluster->warnings = imported->warnings;
    cluster->path = site;
    cluster->checksum =
        arena_format(arena, "%016llx", (unsigned long long)XXH3_64bits(file, strlen(file)));
    return cluster;
}

const struct cluster *collection_cluster(struct arena *arena, const struct collection *collection,
                                         fsim_error *error)
{
    return import_collection(arena, collection, &(text_list){0}, &(settings){0}, &(text_list){0},
                             error);
}

const struct cluster *collection_import(struct arena *arena, enum scheduler scheduler,
                                        const text_list *paths, const settings *given,
                                        text_list *read, fsim_error *error)
{
    if (!collection_is_at(arena, paths->items[0]))
        return import(arena, scheduler, paths, given, read, error);
    const struct collection *collection = collection_open(arena, paths->items[0], error);
    if (!collection)
        return NULL;
    if (collection->scheduler == scheduler)
        return import_collection(arena, collection,
                                 &(text_list){paths->items + 1, paths->count - 1}, given, read,
                                 error);
    error_input(error, "it was collected from another scheduler");
    error_remedy(error, "use %s", SCHEDULERS[collection->scheduler].command);
    error_locate(error, collection->path, 0);
    return NULL;
}
