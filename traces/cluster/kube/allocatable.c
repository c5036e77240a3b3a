#include "traces/cluster/kube/allocatable.h"

#include "base/number.h"
#include "traces/cluster/gpu_labels.h"
#include "traces/cluster/kube/devices.h"
#include "traces/cluster/mig_gpus.h"
#include "traces/formats/kube/resources.h"

#include <math.h>
#include <string.h>

#define MOST_UNITS 1e5
#define MOST_CPUS 1e6
#define MOST_BYTES 1e17

struct survey {
    struct inventory *inventory;
    const struct object *node;
    const cJSON *resources, *capacity;
    struct product product;
    const fsim_model *model; /* NULL if the product is unknown */
    int whole;
    stock_list slices;
    int single_slices; /* those of them that are offered as nvidia.com/gpu */
    struct offer *offer;
};

/* What else the node has on offer that nvidia.com/gpu.count counts, beside one resource. */
static double other_gpus(const struct survey *survey, const cJSON *own)
{
    double gpus = 0;
    if (*gpu_resource_named(own->string).profile)
        return 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, survey->resources) {
        struct gpu_resource gpu = gpu_resource_named(item->string);
        double units = 0;
        fsim_error later;
        if (item != own && gpu.is_gpu && quantity_read(item, &units, &later) && units > 0)
            gpus += *gpu.profile ? (double)NAN : units;
    }
    return gpus;
}

/* Where the plugin renames the devices that it shares, those under the old name are not shared. */
static bool has_shared_twin(const struct survey *survey, const cJSON *own)
{
    const char *name = arena_format(survey->inventory->arena, "%s.shared", own->string);
    double units = 0;
    fsim_error later;
    return quantity_read(json_get(survey->resources, name), &units, &later) && units > 0;
}

static bool add_gpus(struct survey *survey, const cJSON *item, double units, double installed)
{
    struct arena *arena = survey->inventory->arena;
    struct offer *offer = survey->offer;
    struct gpu_resource gpu = gpu_resource_named(item->string);
    struct devices devices = {survey->node,           item,
                              fmax(units, installed), survey->model,
                              survey->product.name,   other_gpus(survey, item)};
    double each = 1;
    if (!has_shared_twin(survey, item) && !devices_per_gpu(survey->inventory, &devices, &each))
        return false;
    int count = (int)ceil(units / each - 1e-9);
    const char *profile = *gpu.profile ? arena_text(arena, gpu.profile) : survey->product.profile;
    if (*profile) {
        PUSH(arena, survey->slices, (struct stock){profile, count});
        survey->single_slices += *gpu.profile ? 0 : count;
    } else {
        offer->devices_per_gpu = survey->whole ? 1 : (int)ceil(each);
        survey->whole += count;
    }
    offer->units += *gpu.profile ? 0 : units;
    return true;
}

static bool read_gpus(struct survey *survey)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, survey->resources) {
        bool is_gpu = gpu_resource_named(item->string).is_gpu;
        double units = 0, installed = 0;
        if (is_gpu && (!object_amount(survey->node, item, MOST_UNITS, &units) ||
                       !object_amount(survey->node, json_get(survey->capacity, item->string),
                                      MOST_UNITS, &installed)))
            return false;
        if (units > floor(units))
            return json_refuse(survey->node->file, item, "is not a whole number");
        if (units < installed)
            inventory_omit(survey->inventory, survey->node->name,
                           "GPUs that are not allocatable now: they are left out");
        if (units > 0 && !add_gpus(survey, item, units, installed))
            return false;
        if (!is_gpu && strcasestr(item->string, "gpu"))
            inventory_omit(survey->inventory, item->string, "other kinds of GPU resource");
    }
    return true;
}

static bool add_carved_parts(struct survey *survey, int stated_gpus)
{
    struct inventory *inventory = survey->inventory;
    struct offer *offer = survey->offer;
    struct sliced_node node = {.name = survey->node->name,
                               .slices = survey->slices,
                               .product = survey->product.name,
                               .memory_gb = survey->product.memory_gb,
                               .hints = "",
                               .stated_gpus = stated_gpus,
                               .whole_gpus = survey->whole};
    struct sliced_gpus found;
    if (!sliced_gpus_find(inventory->arena, &inventory->catalogue, &node, inventory->omissions,
                          &found, inventory->error))
        return json_blame(survey->node->file, survey->resources);
    survey->model = found.model;
    for (size_t i = 0; i < found.carved.carvings.count; i++)
        PUSH(inventory->arena, offer->parts, found.carved.carvings.items[i]);
    offer->gpus += found.carved.gpus;
    if (survey->single_slices)
        offer->unit_gpus +=
            survey->single_slices *
            gpus_as_number(model_profile(found.model, survey->product.profile)->fraction);
    return true;
}

/* Where slices are offered as nvidia.com/gpu, the label counts them and not the GPUs. */
static bool find_parts(struct survey *survey)
{
    struct offer *offer = survey->offer;
    double stated = label_count(survey->node->labels, "nvidia.com/gpu.count");
    bool counts_gpus = !isnan(stated) && !*survey->product.profile;
    offer->unit_gpus = offer->gpus = survey->whole;
    if (survey->whole)
        PUSH(survey->inventory->arena, offer->parts, (struct carving){survey->whole});
    if (survey->slices.count &&
        !add_carved_parts(survey, counts_gpus ? (int)stated - survey->whole : 0))
        return false;
    if (counts_gpus && offer->gpus != (int)stated)
        inventory_omit(survey->inventory, survey->node->name,
                       "nvidia.com/gpu.count, where the GPUs on offer do not add up to it");
    return true;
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
    struct product product = product_of_node(inventory->arena, node->labels);
    const fsim_model *model =
        catalogue_product(&inventory->catalogue, product.name, product.memory_gb);
    struct survey survey = {inventory, node, resources, capacity, product, model, .offer = offer};
    *offer = (struct offer){.devices_per_gpu = 1};
    if (!read_gpus(&survey) ||
        !object_amount(node, json_get(resources, "cpu"), MOST_CPUS, &offer->cpus) ||
        !object_amount(node, json_get(resources, "memory"), MOST_BYTES, &offer->mem_gb) ||
        !find_parts(&survey))
        return false;
    offer->model = !offer->gpus ? "" : survey.model ? survey.model->name : product.name;
    offer->mem_gb /= 0x1p30;
    return true;
}
