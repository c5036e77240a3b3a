/* What Kueue adds to teams: the top level's `flavors`, and a team's `queue` and `flavors`. */
#include "base/error.h"
#include "base/limits.h"
#include "base/number.h"
#include "cluster/sections.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char *const FLAVOR_KEYS[] = {"name",     "model",       "features",
                                          "topology", "description", NULL};
static const char *const QUOTA_KEYS[] = {"name", "gpus", "cpus", "mem_gb", NULL};
static const char *const ALLOWANCE_KEYS[] = {"floor", "borrow_limit", "lend_limit", NULL};
static const char *const QUEUE_KEYS[] = {"strict",           "reclaim",          "within",
                                         "evicts_to_borrow", "evicts_up_to",     "avoids_borrowing",
                                         "evicts_at_once",   "prefers_evicting", NULL};

/* Numbered as fsim_evicts. */
static const char *const EVICTS[] = {"never", "lower", "lower_or_newer", "any"};

const fsim_flavor *cluster_find_flavor(const struct cluster *cluster, const char *name)
{
    for (size_t i = 0; i < cluster->flavors.count; i++)
        if (!strcmp(cluster->flavors.items[i]->name, name))
            return cluster->flavors.items[i];
    return NULL;
}

static bool read_flavor(const struct json_reader *reader, struct cluster *cluster, cJSON *item)
{
    fsim_flavor *flavor = NEW(reader->arena, fsim_flavor);
    const char *model = NULL;
    text_list features = {0};
    if (!json_read_object(reader, item, FLAVOR_KEYS, 1) ||
        !json_read_text(reader, json_get(item, "name"), &flavor->name) ||
        !json_read_text(reader, json_get(item, "model"), &model) ||
        !json_read_texts(reader, json_get(item, "features"), &features) ||
        !json_read_bool(reader, json_get(item, "topology"), &flavor->topology))
        return false;
    if (cluster_find_flavor(cluster, flavor->name))
        return json_refuse(reader, item, "the flavor '%s' is named twice", flavor->name);
    flavor->index = (int)cluster->flavors.count;
    flavor->model =
        model ? cluster_known_model(reader, cluster, json_get(item, "model"), model) : -1;
    flavor->feature_count = (int)features.count;
    flavor->features = features.items;
    PUSH(reader->arena, cluster->flavors, flavor);
    return !model || flavor->model >= 0;
}

bool cluster_read_flavors(const struct json_reader *reader, struct cluster *cluster)
{
    const cJSON *flavors = json_get(reader->root, "flavors");
    if (!json_read_array(reader, flavors))
        return false;
    cJSON *item;
    cJSON_ArrayForEach (item, flavors)
        if (!read_flavor(reader, cluster, item))
            return false;
    return true;
}

/* A number alone is the floor. */
static bool read_allowance(const struct json_reader *reader, cJSON *item,
                           const fsim_allowance **allowance)
{
    fsim_allowance read = {0, INFINITY, INFINITY};
    double *amounts[] = {&read.floor, &read.borrow_limit, &read.lend_limit};
    if (!item)
        return true;
    if (cJSON_IsObject(item) ? !json_read_object(reader, item, ALLOWANCE_KEYS, 0)
                             : !json_read_number(reader, item, 0, LARGEST_FIGURE, &read.floor))
        return false;
    for (size_t i = 0; cJSON_IsObject(item) && i < COUNT_OF(amounts); i++)
        if (!json_read_number(reader, json_get(item, ALLOWANCE_KEYS[i]), 0, LARGEST_FIGURE,
                              amounts[i]))
            return false;
    *allowance = arena_copy(reader->arena, &read, 1, sizeof read);
    return true;
}

static double limit_as_number(fsim_gpus gpus)
{
    return gpus == FSIM_UNLIMITED ? (double)INFINITY : gpus_as_number(gpus);
}

static int pool_of(const struct cluster *cluster, const fsim_flavor *flavor)
{
    return cluster->quota_by_model ? flavor->model : 0;
}

static bool read_flavor_gpus(const struct json_reader *reader, const struct cluster *cluster,
                             cJSON *item, const fsim_team *team, fsim_flavor_quota *quota)
{
    quota->gpus_apart = item && !(cJSON_IsString(item) && !strcasecmp(item->valuestring, "floor"));
    if (!item || quota->gpus_apart)
        return read_allowance(reader, item, &quota->gpus);
    int pool = pool_of(cluster, quota->flavor);
    if (pool < 0)
        return json_refuse(reader, item, "floors are by model, so the flavor '%s' must name one",
                           quota->flavor->name);
    for (int i = 0; i < team->flavor_count; i++) {
        const fsim_flavor_quota *other = team->flavors[i];
        if (other->gpus && !other->gpus_apart && pool_of(cluster, other->flavor) == pool) {
            json_refuse(reader, item, "the flavor '%s' has this floor already",
                        other->flavor->name);
            return error_remedy(reader->error, "give each of them its number of GPUs");
        }
    }
    const fsim_quota *own = team->quotas[pool];
    fsim_allowance gpus = {gpus_as_number(own->floor), limit_as_number(own->borrow_limit),
                           limit_as_number(own->lend_limit)};
    quota->gpus = arena_copy(reader->arena, &gpus, 1, sizeof gpus);
    return true;
}

static bool read_quota(const struct json_reader *reader, const struct cluster *cluster, cJSON *item,
                       const fsim_team *team, fsim_flavor_quota *quota)
{
    const char *name = NULL;
    if (!json_read_object(reader, item, QUOTA_KEYS, 1) ||
        !json_read_text(reader, json_get(item, "name"), &name))
        return false;
    quota->flavor = cluster_find_flavor(cluster, name);
    if (!quota->flavor) {
        text_list known = {0};
        for (size_t i = 0; i < cluster->flavors.count; i++)
            PUSH(reader->arena, known, cluster->flavors.items[i]->name);
        text_unknown(reader->error, "flavor", name, &known);
        return json_blame(reader, json_get(item, "name"));
    }
    for (int i = 0; i < team->flavor_count; i++)
        if (team->flavors[i]->flavor == quota->flavor)
            return json_refuse(reader, item, "the flavor '%s' is named twice", name);
    return read_flavor_gpus(reader, cluster, json_get(item, "gpus"), team, quota) &&
           read_allowance(reader, json_get(item, "cpus"), &quota->cpus) &&
           read_allowance(reader, json_get(item, "mem_gb"), &quota->mem_gb);
}

static bool read_quotas(const struct json_reader *reader, const struct cluster *cluster,
                        const cJSON *list, fsim_team *team)
{
    if (!list || !json_read_array(reader, list))
        return !list;
    const fsim_flavor_quota **quotas =
        NEW_ARRAY(reader->arena, const fsim_flavor_quota *, cJSON_GetArraySize(list));
    team->flavors = quotas;
    cJSON *item;
    cJSON_ArrayForEach (item, list) {
        fsim_flavor_quota *quota = NEW(reader->arena, fsim_flavor_quota);
        if (!read_quota(reader, cluster, item, team, quota))
            return false;
        quotas[team->flavor_count++] = quota;
    }
    return true;
}

/* `barred` is the one that Kueue does not take there. */
static bool read_evicts(const struct json_reader *reader, const cJSON *item, fsim_evicts barred,
                        fsim_evicts *evicts)
{
    const char *word = EVICTS[FSIM_EVICTS_NONE];
    text_list known = {0};
    if (!json_read_text(reader, item, &word))
        return false;
    for (*evicts = 0; *evicts < COUNT_OF(EVICTS); ++*evicts) {
        if (*evicts == barred)
            continue;
        if (!strcasecmp(word, EVICTS[*evicts]))
            return true;
        PUSH(reader->arena, known, EVICTS[*evicts]);
    }
    text_unknown(reader->error, "value", word, &known);
    return json_blame(reader, item);
}

static bool read_settings(const struct json_reader *reader, cJSON *item, fsim_queue *queue)
{
    queue->evicts_up_to = INFINITY;
    return json_read_object(reader, item, QUEUE_KEYS, 0) &&
           json_read_bool(reader, json_get(item, "strict"), &queue->strict) &&
           read_evicts(reader, json_get(item, "reclaim"), FSIM_EVICTS_LOWER_OR_NEWER,
                       &queue->reclaim) &&
           read_evicts(reader, json_get(item, "within"), FSIM_EVICTS_ANY, &queue->within) &&
           json_read_bool(reader, json_get(item, "evicts_to_borrow"), &queue->evicts_to_borrow) &&
           json_read_number(reader, json_get(item, "evicts_up_to"), -LARGEST_FIGURE, LARGEST_FIGURE,
                            &queue->evicts_up_to) &&
           json_read_bool(reader, json_get(item, "avoids_borrowing"), &queue->avoids_borrowing) &&
           json_read_bool(reader, json_get(item, "evicts_at_once"), &queue->evicts_at_once) &&
           json_read_bool(reader, json_get(item, "prefers_evicting"), &queue->prefers_evicting);
}

bool cluster_read_queue(const struct json_reader *reader, const struct cluster *cluster,
                        const cJSON *item, fsim_team *team)
{
    cJSON *given = json_get(item, "queue");
    fsim_queue *queue = given ? NEW(reader->arena, fsim_queue) : NULL;
    team->queue = queue;
    return (!given || read_settings(reader, given, queue)) &&
           read_quotas(reader, cluster, json_get(item, "flavors"), team);
}
