#include "traces/cluster/kube/flavors.h"

#include "base/number.h"
#include "cluster/models.h"
#include "traces/cluster/kube/features.h"

enum { ANY_MODEL = -1 };

static fsim_model model_numbered(const struct inventory *inventory, int number)
{
    return catalogue_named(&inventory->catalogue,
                           number < 0 ? "" : names_text(inventory->models, number));
}

static int model_in_name(const struct inventory *inventory, const char *name)
{
    int found = ANY_MODEL;
    for (int number = 0; number < names_count(inventory->models); number++) {
        fsim_model model = model_numbered(inventory, number);
        bool named = model.memory_gb > 0 && product_names_family(name, &model);
        if (named && found != ANY_MODEL)
            return ANY_MODEL;
        found = named ? number : found;
    }
    return found;
}

static struct flavor flavor_of(const struct inventory *inventory, const cJSON *labels, int model)
{
    struct flavor flavor = {0};
    double units = 0, unit_gpus = 0;
    for (size_t i = 0; i < inventory->machines.count; i++) {
        const struct machine *machine = &inventory->machines.items[i];
        if (!labels_match(machine->labels, labels) ||
            (model != ANY_MODEL && machine->model != model))
            continue;
        bool differs = flavor.has_gpus && flavor.model != machine->model;
        flavor = (struct flavor){true, differs ? SEVERAL_MODELS : machine->model};
        units += machine->units;
        unit_gpus += machine->unit_gpus;
    }
    flavor.unit_gpus = units > 0 ? unit_gpus / units : 1;
    return flavor;
}

struct flavor flavor_named(struct inventory *inventory, const char *name)
{
    const struct object *object = inventory_find(inventory, KIND_FLAVOR, name);
    if (object)
        return flavor_of(inventory, json_get(object->spec, "nodeLabels"), ANY_MODEL);
    if (names_count(inventory->models) > 1)
        inventory_omit(inventory, name,
                       "the nodes of flavors whose ResourceFlavor is not given: the name decides");
    return flavor_of(inventory, NULL, model_in_name(inventory, name));
}

double flavor_unit(const struct inventory *inventory, struct flavor flavor,
                   const struct gpu_resource *gpu)
{
    fsim_model model = model_numbered(inventory, flavor.has_gpus ? flavor.model : SEVERAL_MODELS);
    const fsim_profile *profile = model_profile(&model, gpu->profile);
    if (*gpu->profile)
        return gpus_as_number(profile ? profile->fraction
                                      : catalogue_fraction(&inventory->catalogue, gpu->profile));
    int partitions = gpu->partitions == ONE_FOR_EACH_DIE ? model.slices : gpu->partitions;
    return partitions ? 1.0 / partitions : flavor.unit_gpus;
}
