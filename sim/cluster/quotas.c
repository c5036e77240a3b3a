#include "cluster/quotas.h"

#include "base/json_reader.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

double quotas_floor_of(const struct cluster *cluster, const fsim_team *team)
{
    double gpus = 0;
    for (int pool = 0; pool < cluster_quota_pools(cluster); pool++)
        gpus += gpus_as_number(team->quotas[pool]->floor);
    return gpus;
}

bool quotas_have_floors(const struct cluster *cluster)
{
    for (size_t i = 0; cluster && i < cluster->teams.count; i++)
        if (quotas_floor_of(cluster, &cluster->teams.items[i]) > 0)
            return true;
    return false;
}

struct scaling {
    struct arena *arena;
    const struct cluster *cluster;
    cJSON *document;
    double before[MAX_MODELS + 1], after[MAX_MODELS + 1]; /* GPUs by model, and last in all */
};

static void scale(const struct scaling *scaling, cJSON *amount, int pool)
{
    double before = scaling->before[pool];
    double after = scaling->after[pool];
    if (cJSON_IsNumber(amount) && after != before)
        cJSON_SetNumberHelper(amount, floor(amount->valuedouble * after / before));
}

static void scale_quota(const struct scaling *scaling, cJSON *quota)
{
    scale(scaling, quota, MAX_MODELS);
    for (cJSON *amount = quota ? quota->child : NULL, *next; amount; amount = next) {
        int model = cluster_find_model(scaling->cluster, amount->string);
        next = amount->next;
        if (scaling->after[model] > 0)
            scale(scaling, amount, model);
        else
            cJSON_Delete(cJSON_DetachItemViaPointer(quota, amount));
    }
}

/* A flavor's quotas follow its GPUs, and it goes with the last of them. */
static void scale_flavor(const struct scaling *scaling, cJSON *quotas, cJSON *quota,
                         const fsim_flavor *flavor)
{
    int pool = flavor->model < 0 ? MAX_MODELS : flavor->model;
    if (scaling->before[pool] > 0 && !(scaling->after[pool] > 0)) {
        cJSON_Delete(cJSON_DetachItemViaPointer(quotas, quota));
        return;
    }
    for (cJSON *amounts = quota->child; amounts && scaling->before[pool] > 0;
         amounts = amounts->next) {
        if (strcmp(amounts->string, "name") != 0)
            scale(scaling, amounts, pool);
        for (cJSON *amount = amounts->child; amount; amount = amount->next)
            scale(scaling, amount, pool);
    }
}

static void scale_flavors(const struct scaling *scaling)
{
    const struct cluster *cluster = scaling->cluster;
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(scaling->document, "teams")) {
        cJSON *quotas = json_get(item, "flavors");
        for (cJSON *quota = quotas ? quotas->child : NULL, *next; quota; quota = next) {
            next = quota->next;
            const char *name = "";
            json_read_text(&(struct json_reader){scaling->arena, &(fsim_error){0}},
                           json_get(quota, "name"), &name);
            scale_flavor(scaling, quotas, quota, cluster_find_flavor(cluster, name));
        }
    }
    for (size_t i = cluster->flavors.count; i--;) {
        int model = cluster->flavors.items[i]->model;
        if (model >= 0 && scaling->before[model] > 0 && !(scaling->after[model] > 0))
            cJSON_DeleteItemFromArray(json_get(scaling->document, "flavors"), (int)i);
    }
}

void quotas_scale(struct arena *arena, const struct cluster *cluster, cJSON *document,
                  const double gpus[MAX_MODELS + 1])
{
    struct scaling *scaling = &(struct scaling){arena, cluster, document};
    for (size_t i = 0; i < cluster->nodes.count; i++)
        scaling->before[cluster->nodes.items[i].model] += cluster->nodes.items[i].gpus;
    scaling->before[MAX_MODELS] = (double)cluster_gpu_count(cluster);
    for (int model = 0; model <= MAX_MODELS; model++) {
        scaling->after[MAX_MODELS] += gpus[model];
        if (model < MAX_MODELS)
            scaling->after[model] = gpus[model];
    }
    const cJSON *team;
    cJSON_ArrayForEach (team, json_get(scaling->document, "teams")) {
        scale_quota(scaling, json_get(team, "floor"));
        scale_quota(scaling, json_get(team, "borrow_limit"));
        scale_quota(scaling, json_get(team, "lend_limit"));
    }
    scale_flavors(scaling);
}
