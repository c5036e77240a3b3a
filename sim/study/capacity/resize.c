#include "study/capacity/resize.h"

#include "base/hostlist.h"
#include "base/json_reader.h"
#include "base/limits.h"

#include <math.h>
#include <string.h>

struct resizing {
    struct arena *arena;
    const struct elastic_group *group;
    const struct cluster *cluster;
    int size;
    cJSON *document;
    const cJSON **entries;                                /* by node: where the file describes it */
    bool *removed;                                        /* by node */
    double before[MAX_MODELS + 1], after[MAX_MODELS + 1]; /* GPUs by model, and last in all */
};

static void replace_texts(cJSON *object, const char *key, const text_list *texts)
{
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    json_add_texts(object, key, texts);
}

/* The cluster was built from these lists, so they expand. */
static size_t count_hosts(struct arena *arena, const cJSON *names)
{
    size_t count = 0;
    text_list hosts = {0};
    for (const cJSON *list = names->child; list; list = list->next)
        count += count_hosts(arena, list);
    if (cJSON_IsString(names))
        hostlist_expand(arena, names->valuestring, &hosts, &(fsim_error){0});
    return count + hosts.count + (size_t)cJSON_IsNumber(names);
}

static void find_entries(struct resizing *resizing)
{
    size_t node = 0;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(resizing->cluster->document, "nodes"))
        for (size_t left = count_hosts(resizing->arena, json_get(entry, "names")); left; left--)
            resizing->entries[node++] = entry;
}

static void count_gpus(double *counts, const fsim_node *node, double gpus)
{
    counts[node->model] += gpus;
    counts[MAX_MODELS] += gpus;
}

/* The copy of an entry of the file that takes nodes next. */
struct filling {
    const cJSON *source;
    int round;
    cJSON *names;
};

static void set_apart(struct arena *arena, cJSON *entry, const struct cluster *cluster,
                      const fsim_node *node, int round)
{
    text_list location = {NEW_ARRAY(arena, const char *, MAX_LEVELS), cluster->levels.count};
    for (int at = node->domain; at >= 0; at = cluster->domains.items[at].parent)
        location.items[cluster->domains.items[at].level] =
            arena_format(arena, "%s-new%d", cluster->domains.items[at].name, round);
    replace_texts(entry, "location", &location);
}

/* Round 0 is the node itself, and any later round a copy. */
static void add_node(struct resizing *resizing, struct filling *filling, size_t index, int round)
{
    const fsim_node *node = &resizing->cluster->nodes.items[index];
    if (filling->source != resizing->entries[index] || filling->round != round) {
        cJSON *entry =
            json_add_copy(json_get(resizing->document, "nodes"), NULL, resizing->entries[index]);
        replace_texts(entry, "names", &(text_list){0});
        if (round)
            set_apart(resizing->arena, entry, resizing->cluster, node, round);
        *filling = (struct filling){resizing->entries[index], round, json_get(entry, "names")};
    }
    json_add_text(filling->names, NULL,
                  round ? arena_format(resizing->arena, "%s-new%d", node->name, round)
                        : node->name);
    count_gpus(resizing->after, node, node->gpus);
}

static void resize_nodes(struct resizing *resizing)
{
    const node_set *members = &resizing->group->nodes;
    struct filling filling = {0};
    find_entries(resizing);
    replace_texts(resizing->document, "nodes", &(text_list){0});
    for (size_t i = (size_t)resizing->size; i < members->count; i++)
        resizing->removed[members->items[i]] = true;
    for (size_t i = 0; i < resizing->cluster->nodes.count; i++)
        if (!resizing->removed[i])
            add_node(resizing, &filling, i, 0);
    for (size_t i = members->count; i < (size_t)resizing->size; i++)
        add_node(resizing, &filling, (size_t)members->items[i % members->count],
                 (int)(i / members->count));
}

static void resize_pool(struct resizing *resizing)
{
    cJSON_SetNumberHelper(json_get(json_get(resizing->document, "nodes")->child, "gpus"),
                          resizing->size);
    count_gpus(resizing->after, resizing->cluster->nodes.items, resizing->size);
    const cJSON *outage;
    cJSON_ArrayForEach (outage, json_get(resizing->document, "outages")) {
        cJSON *part = json_get(outage, "gpus");
        if (part)
            cJSON_SetNumberHelper(part,
                                  ceil(part->valuedouble * resizing->size / resizing->group->size));
    }
}

static void scale(const struct resizing *resizing, cJSON *amount, int pool)
{
    double before = resizing->before[pool];
    double after = resizing->after[pool];
    if (cJSON_IsNumber(amount) && after != before)
        cJSON_SetNumberHelper(amount, floor(amount->valuedouble * after / before));
}

static void scale_quota(const struct resizing *resizing, cJSON *quota)
{
    scale(resizing, quota, MAX_MODELS);
    for (cJSON *amount = quota ? quota->child : NULL, *next; amount; amount = next) {
        int model = cluster_find_model(resizing->cluster, amount->string);
        next = amount->next;
        if (resizing->after[model] > 0)
            scale(resizing, amount, model);
        else
            cJSON_Delete(cJSON_DetachItemViaPointer(quota, amount));
    }
}

/* A flavor's quotas follow its GPUs, and it goes with the last of them. */
static void scale_flavor(const struct resizing *resizing, cJSON *quotas, cJSON *quota,
                         const fsim_flavor *flavor)
{
    int pool = flavor->model < 0 ? MAX_MODELS : flavor->model;
    if (resizing->before[pool] > 0 && !(resizing->after[pool] > 0)) {
        cJSON_Delete(cJSON_DetachItemViaPointer(quotas, quota));
        return;
    }
    for (cJSON *amounts = quota->child; amounts && resizing->before[pool] > 0;
         amounts = amounts->next) {
        if (strcmp(amounts->string, "name") != 0)
            scale(resizing, amounts, pool);
        for (cJSON *amount = amounts->child; amount; amount = amount->next)
            scale(resizing, amount, pool);
    }
}

static void scale_flavors(const struct resizing *resizing)
{
    const struct cluster *cluster = resizing->cluster;
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(resizing->document, "teams")) {
        cJSON *quotas = json_get(item, "flavors");
        for (cJSON *quota = quotas ? quotas->child : NULL, *next; quota; quota = next) {
            next = quota->next;
            const char *name = "";
            json_read_text(&(struct json_reader){resizing->arena, &(fsim_error){0}},
                           json_get(quota, "name"), &name);
            scale_flavor(resizing, quotas, quota, cluster_find_flavor(cluster, name));
        }
    }
    for (size_t i = cluster->flavors.count; i--;) {
        int model = cluster->flavors.items[i]->model;
        if (model >= 0 && resizing->before[model] > 0 && !(resizing->after[model] > 0))
            cJSON_DeleteItemFromArray(json_get(resizing->document, "flavors"), (int)i);
    }
}

/* An outage or a reservation of every node takes the new ones too. */
static void trim_event(const struct resizing *resizing, cJSON *events, cJSON *event,
                       const node_set *nodes)
{
    const struct cluster *cluster = resizing->cluster;
    text_list names = {0};
    if (nodes->count == cluster->nodes.count && names_find(cluster->node_names, "all") < 0)
        PUSH(resizing->arena, names, "all");
    else
        for (size_t i = 0; i < nodes->count; i++)
            if (!resizing->removed[nodes->items[i]])
                PUSH(resizing->arena, names, cluster->nodes.items[nodes->items[i]].name);
    replace_texts(event, "nodes", &names);
    if (!names.count)
        cJSON_Delete(cJSON_DetachItemViaPointer(events, event));
}

static void trim_calendar(const struct resizing *resizing)
{
    const struct cluster *cluster = resizing->cluster;
    cJSON *outages = json_get(resizing->document, "outages");
    cJSON *reservations = json_get(resizing->document, "reservations");
    for (size_t i = cluster->outages.count; i--;)
        trim_event(resizing, outages, cJSON_GetArrayItem(outages, (int)i),
                   &cluster->outages.items[i].nodes);
    for (size_t i = cluster->reservations.count; i--;)
        trim_event(resizing, reservations, cJSON_GetArrayItem(reservations, (int)i),
                   &cluster->reservations.items[i].nodes);
}

static void edit_document(struct resizing *resizing)
{
    const struct cluster *cluster = resizing->cluster;
    for (size_t i = 0; i < cluster->nodes.count; i++)
        count_gpus(resizing->before, &cluster->nodes.items[i], cluster->nodes.items[i].gpus);
    (cluster->is_pool ? resize_pool : resize_nodes)(resizing);
    const cJSON *team;
    cJSON_ArrayForEach (team, json_get(resizing->document, "teams")) {
        scale_quota(resizing, json_get(team, "floor"));
        scale_quota(resizing, json_get(team, "borrow_limit"));
        scale_quota(resizing, json_get(team, "lend_limit"));
    }
    scale_flavors(resizing);
    trim_calendar(resizing);
}

const struct cluster *resize_cluster(struct arena *arena, const struct elastic_group *group,
                                     int size, fsim_error *error)
{
    const struct cluster *cluster = group->cluster;
    if (size == group->size)
        return cluster;
    struct resizing resizing = {arena,
                                group,
                                cluster,
                                size,
                                json_own(arena, cJSON_Duplicate(cluster->document, true)),
                                NEW_ARRAY(arena, const cJSON *, cluster->nodes.count),
                                NEW_ARRAY(arena, bool, cluster->nodes.count)};
    edit_document(&resizing);
    struct cluster *resized = cluster_build(arena, resizing.document, error);
    if (resized)
        resized->original = cluster;
    return resized;
}
