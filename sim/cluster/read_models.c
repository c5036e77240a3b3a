/* `models`: what the file adds to the built-in facts of a GPU model. */
#include "base/error.h"
#include "base/limits.h"
#include "cluster/models.h"
#include "cluster/sections.h"

#include <math.h>

static const char *const KEYS[] = {"price_per_hour", "purchase_price", "life_years", "speed",
                                   "memory_gb",      "replaces",       "slices",     "profiles",
                                   "products",       "description",    NULL};

#define HOURS_A_YEAR 8760

int cluster_add_model(const struct json_reader *reader, struct cluster *cluster, const cJSON *item,
                      const char *name)
{
    int known = cluster_find_model(cluster, name);
    if (known >= 0)
        return known;
    if (cluster->models.count == MAX_MODELS) {
        json_refuse(reader, item, "the cluster passes the limit of %d GPU models", MAX_MODELS);
        return -1;
    }
    PUSH(reader->arena, cluster->models, catalogue_named(&cluster->described, name));
    return (int)cluster->models.count - 1;
}

static bool read_price(const struct json_reader *reader, const cJSON *entry, fsim_model *model)
{
    cJSON *hourly = json_get(entry, "price_per_hour");
    cJSON *purchase = json_get(entry, "purchase_price");
    cJSON *life = json_get(entry, "life_years");
    if (!purchase && !life)
        return json_read_number(reader, hourly, 0, LARGEST_FIGURE, &model->price_per_hour);
    if (hourly || !purchase || !life) {
        json_refuse(reader, entry, "the price is %s", hourly ? "given twice" : "incomplete");
        return error_remedy(reader->error, "give price_per_hour, or else purchase_price and "
                                           "life_years, for one GPU");
    }
    double price = 0;
    double years = 1;
    if (!json_read_number(reader, purchase, 0, LARGEST_FIGURE, &price) ||
        !json_read_number(reader, life, 0.1, 100, &years))
        return false;
    model->price_per_hour = price / (years * HOURS_A_YEAR);
    return true;
}

static bool read_model(const struct json_reader *reader, cJSON *entry, fsim_model *model)
{
    text_list replaces = {0}, products = {0};
    bool read =
        json_read_object(reader, entry, KEYS, 0) && read_price(reader, entry, model) &&
        json_read_number(reader, json_get(entry, "speed"), 0.001, 1000, &model->speed) &&
        json_read_number(reader, json_get(entry, "memory_gb"), 0.001, 1e6, &model->memory_gb) &&
        json_read_texts(reader, json_get(entry, "replaces"), &replaces) &&
        json_read_texts(reader, json_get(entry, "products"), &products) &&
        cluster_read_geometry(reader, entry, model);
    for (int i = 0; i < model->product_count; i++)
        PUSH(reader->arena, products, model->products[i]);
    model->products = products.items;
    model->product_count = (int)products.count;
    model->replaces = replaces.items;
    model->replaces_count = (int)replaces.count;
    return read;
}

/* A model that no node has may be a purchase or a predecessor, and else is likely a slip. */
static void warn_of_strays(struct arena *arena, struct cluster *cluster, size_t installed)
{
    text_list names = {0};
    for (size_t i = 0; i < installed; i++)
        PUSH(arena, names, cluster->models.items[i].name);
    for (size_t i = installed; i < cluster->models.count; i++) {
        const fsim_model *model = &cluster->models.items[i];
        bool explained = model->replaces_count || model->slices || model->product_count ||
                         !isnan(model_named(model->name).memory_gb);
        for (size_t j = 0; j < cluster->models.count; j++)
            for (int k = 0; k < cluster->models.items[j].replaces_count; k++)
                explained |=
                    cluster_find_model(cluster, cluster->models.items[j].replaces[k]) == (int)i;
        const char *meant = text_nearest(model->name, &names);
        if (!explained)
            text_note(arena, &cluster->warnings,
                      "The cluster file describes the model '%s', which no node has%s", model->name,
                      meant ? arena_format(arena, "; did you mean '%s'?", meant) : ".");
    }
}

bool cluster_read_catalogue(const struct json_reader *reader, struct catalogue *catalogue)
{
    cJSON *models = json_get(reader->root, "models");
    if (!json_read_caseless_map(reader, models))
        return false;
    VECTOR(fsim_model) own = {0};
    cJSON *entry;
    cJSON_ArrayForEach (entry, models) {
        fsim_model model = model_named(entry->string);
        if (!read_model(reader, entry, &model))
            return false;
        PUSH(reader->arena, own, model);
    }
    *catalogue = (struct catalogue){own.items, own.count};
    return true;
}

bool cluster_read_models(const struct json_reader *reader, struct cluster *cluster)
{
    const cJSON *models = json_get(reader->root, "models");
    size_t installed = cluster->models.count;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, models)
        if (cluster_add_model(reader, cluster, entry, entry->string) < 0)
            return false;
    warn_of_strays(reader->arena, cluster, installed);
    return true;
}
