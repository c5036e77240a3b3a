#include "traces/kube/import/offer.h"

#include "base/number.h"
#include "traces/import/product.h"
#include "traces/kube/resources.h"

#include <math.h>
#include <string.h>

#define MOST_UNITS 1e5
#define MOST_CPUS 1e6
#define MOST_BYTES 1e17

struct survey {
    struct inventory *inventory;
    const struct object *node;
    struct product product;
    fsim_model model;
    int whole, slices[FSIM_MAX_SLICES];
    double units, unit_gpus;
};

/* Into how many turns each GPU or slice of this resource is cut. */
static double replicas_of(const struct survey *survey, const char *resource)
{
    const cJSON *labels = survey->node->labels;
    size_t length =
        strlen(resource) - (text_ends_with(resource, ".shared") ? strlen(".shared") : 0);
    const char *label =
        arena_format(survey->inventory->arena, "%.*s.replicas", (int)length, resource);
    return fmax(1, fmax(label_count(labels, label),
                        label_count(labels, "cloud.google.com/gke-max-shared-clients-per-gpu")));
}

/* A 1g.10gb fits two models, and the larger slices beside it tell which. */
static void guess_model(struct survey *survey, const cJSON *resources)
{
    struct gpu_resource largest = {0};
    const cJSON *item;
    cJSON_ArrayForEach (item, resources) {
        struct gpu_resource gpu = gpu_resource_named(item->string);
        largest = strcmp(gpu.profile, largest.profile) > 0 ? gpu : largest;
    }
    survey->model = model_with_profile(largest.profile);
    if (*survey->model.name)
        inventory_omit(survey->inventory, survey->node->name,
                       "the GPU model of nodes with no such label: it is guessed from the slices");
}

static void add_slices(struct survey *survey, const char *name, int count)
{
    const fsim_profile *profile = model_profile(&survey->model, name);
    for (int i = 0; i < survey->model.profile_count; i++)
        survey->slices[i] += survey->model.profiles[i] == profile ? count : 0;
    if (!profile)
        inventory_omit(survey->inventory, survey->node->name,
                       "MIG slices of unknown geometry: they are left out");
}

static void add_gpus(struct survey *survey, const char *resource, struct gpu_resource gpu,
                     double units)
{
    double replicas = replicas_of(survey, resource);
    int count = (int)ceil(units / replicas);
    const char *profile = *gpu.profile ? gpu.profile : survey->product.profile;
    if (replicas > 1 || gpu.is_shared)
        inventory_omit(survey->inventory, survey->node->name,
                       "time-slicing and MPS: each GPU is imported once, unshared");
    if (*profile)
        add_slices(survey, profile, count);
    else
        survey->whole += count;
    if (!*gpu.profile) {
        survey->units += units;
        survey->unit_gpus += count * (*profile ? gpus_as_number(profile_fraction(profile)) : 1);
    }
}

static bool read_gpus(struct survey *survey, const cJSON *resources, const cJSON *capacity)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, resources) {
        struct gpu_resource gpu = gpu_resource_named(item->string);
        double units = 0, installed = 0;
        if (gpu.is_gpu && (!object_amount(survey->node, item, MOST_UNITS, &units) ||
                           !object_amount(survey->node, json_get(capacity, item->string),
                                          MOST_UNITS, &installed)))
            return false;
        if (units > floor(units))
            return json_refuse(survey->node->file, item, "is not a whole number");
        if (units < installed)
            inventory_omit(survey->inventory, survey->node->name,
                           "GPUs that are not allocatable now: they are left out");
        if (units > 0)
            add_gpus(survey, item->string, gpu, units);
        else if (!gpu.is_gpu && strcasestr(item->string, "gpu"))
            inventory_omit(survey->inventory, item->string, "other kinds of GPU resource");
    }
    return true;
}

/* Where slices are offered as nvidia.com/gpu, the label counts them and not the GPUs. */
static void find_parts(const struct survey *survey, struct offer *offer)
{
    struct arena *arena = survey->inventory->arena;
    double stated = label_count(survey->node->labels, "nvidia.com/gpu.count");
    bool counts_gpus = !isnan(stated) && !*survey->product.profile;
    if (survey->whole)
        PUSH(arena, offer->parts, (struct carving){survey->whole});
    carvings_find(arena, &survey->model, survey->slices,
                  counts_gpus ? (int)stated - survey->whole : 0, &offer->parts);
    for (size_t i = 0; i < offer->parts.count; i++)
        offer->gpus += offer->parts.items[i].gpus;
    if (counts_gpus && offer->gpus != (int)stated)
        inventory_omit(survey->inventory, survey->node->name,
                       "nvidia.com/gpu.count, where the GPUs on offer do not add up to it");
}

bool offer_read(struct inventory *inventory, const struct object *node, struct offer *offer)
{
    const cJSON *status = json_get(node->item, "status");
    const cJSON *capacity = json_get(status, "capacity");
    const cJSON *resources = json_get(status, "allocatable");
    resources = resources ? resources : capacity;
    if (!cJSON_IsObject(resources))
        return json_refuse(node->file, node->item, "the node '%.200s' has no status.allocatable",
                           node->name);
    struct survey survey = {inventory, node, product_of_node(inventory->arena, node->labels)};
    survey.model = model_named(survey.product.model);
    if (!*survey.model.name)
        guess_model(&survey, resources);
    *offer = (struct offer){0};
    if (!read_gpus(&survey, resources, capacity) ||
        !object_amount(node, json_get(resources, "cpu"), MOST_CPUS, &offer->cpus) ||
        !object_amount(node, json_get(resources, "memory"), MOST_BYTES, &offer->mem_gb))
        return false;
    find_parts(&survey, offer);
    offer->model = offer->gpus ? survey.model.name : "";
    offer->mem_gb /= 0x1p30;
    offer->units = survey.units;
    offer->unit_gpus = survey.unit_gpus;
    return true;
}
