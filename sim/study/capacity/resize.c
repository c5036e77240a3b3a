#include "study/capacity/resize.h"

#include "base/hostlist.h"
#include "base/json.h"
#include "base/limits.h"
#include "cluster/quotas.h"

#include <math.h>

struct resizing {
    struct arena *arena;
    const struct elastic_group *group;
    const struct cluster *cluster;
    int size;
    cJSON *document;
    const cJSON **entries;        /* by node: where the file describes it */
    bool *removed;                /* by node */
    double after[MAX_MODELS + 1]; /* GPUs by model */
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
    resizing->after[node->model] += node->gpus;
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
    resizing->after[resizing->cluster->nodes.items->model] = resizing->size;
    const cJSON *outage;
    cJSON_ArrayForEach (outage, json_get(resizing->document, "outages")) {
        cJSON *part = json_get(outage, "gpus");
        if (part)
            cJSON_SetNumberHelper(part,
                                  ceil(part->valuedouble * resizing->size / resizing->group->size));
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
    (cluster->is_pool ? resize_pool : resize_nodes)(resizing);
    quotas_scale(resizing->arena, cluster, resizing->document, resizing->after);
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
