#include "traces/cluster/kube/devices.h"

#include "base/error.h"
#include "traces/cluster/gpu_labels.h"
#include "traces/cluster/mig_gpus.h"
#include "traces/formats/kube/resources.h"

#include <math.h>
#include <string.h>

/* The labeller's name for it, the one in its manual, and the former's older form. */
static const char *const MODE_LABELS[] = {"amd.com/gpu.compute-memory-partition",
                                          "amd.com/compute-memory-partition",
                                          "beta.amd.com/gpu.compute-memory-partition"};

/* Of AMD's models without partitions, some of which are two devices each. */
enum { MOST_OTHER_GPUS = 16 };

static bool divides(double part, double whole)
{
    return part >= 1 && fmod(whole, part) == 0;
}

/* NVIDIA's labels are named after the resource, without its .shared. */
static const char *label_name(struct arena *arena, const char *resource, const char *suffix)
{
    size_t length = strlen(resource) - text_ends_with(resource, ".shared") * strlen(".shared");
    return arena_format(arena, "%.*s.%s", (int)length, resource, suffix);
}

static bool says_shared(struct arena *arena, const cJSON *labels, const char *resource)
{
    const char *strategy = object_text(labels, label_name(arena, resource, "sharing-strategy"));
    return text_ends_with(resource, ".shared") || (*strategy && strcmp(strategy, "none") != 0) ||
           text_ends_with(object_text(labels, label_name(arena, resource, "product")), "-SHARED") ||
           *object_text(labels, "cloud.google.com/gke-gpu-sharing-strategy");
}

/* The count label comes from the hardware, and the replicas label from a configuration that the
 * device plugin need not share. So the count has the say. */
static bool count_replicas(struct inventory *inventory, const struct devices *devices,
                           double *count)
{
    struct arena *arena = inventory->arena;
    const cJSON *labels = devices->node->labels;
    const char *resource = devices->item->string;
    const char *label = label_name(arena, resource, "replicas");
    double replicas = fmax(label_count(labels, label),
                           label_count(labels, "cloud.google.com/gke-max-shared-clients-per-gpu"));
    double stated = label_count(labels, label_name(arena, resource, "count"));
    double gpus = stated - devices->other_gpus;
    bool is_shared = replicas > 1 || says_shared(arena, labels, resource);
    if (gpus >= 1 && devices->installed >= gpus &&
        (divides(gpus, devices->installed) ||
         (is_shared && !divides(replicas, devices->installed))))
        *count = devices->installed / gpus;
    else if (replicas > 1 && divides(replicas, devices->installed))
        *count = replicas;
    else if (is_shared || (isnan(gpus) && devices->installed > stated))
        *count = (double)NAN;
    if (!isnan(*count))
        return true;
    json_refuse(devices->node->file, devices->item,
                "the node '%.100s' offers %.0f turns on shared GPUs, and no label says how many "
                "make one GPU",
                devices->node->name, devices->installed);
    return error_remedy(inventory->error,
                        "give the node the label %.100s, with the replicas of the device plugin's "
                        "configuration",
                        label);
}

/* Of an unnamed model: the one number of dies that the devices can be made of, or else 0. */
static int only_dies(const struct catalogue *catalogue, double devices)
{
    const fsim_model *model;
    int dies = 0;
    for (size_t i = 0; (model = catalogue_at(catalogue, i)); i++) {
        if (i == catalogue->own_count && dies)
            break;
        if (model->profile_count || !divides(model->slices, devices))
            continue;
        if (dies && dies != model->slices)
            return 0;
        dies = model->slices;
    }
    return dies;
}

static bool count_dies(struct inventory *inventory, const struct devices *devices, double *count)
{
    *count = devices->model      ? devices->model->slices
             : *devices->product ? 0
                                 : only_dies(&inventory->catalogue, devices->installed);
    if (*count > 0)
        return true;
    json_refuse(devices->node->file, devices->item,
                "the node '%.100s' offers %.0f CPX partitions, and how many make one GPU is not "
                "known",
                devices->node->name, devices->installed);
    return error_remedy(inventory->error,
                        "give the GPU's compute dies in a file for --models, as in {\"models\": "
                        "{\"%.100s\": {\"slices\": 8}}}",
                        *devices->product ? devices->product : "NAME");
}

static bool count_partitions(struct inventory *inventory, const struct devices *devices,
                             double *count)
{
    int partitions = gpu_resource_named(devices->item->string).partitions;
    for (size_t i = 0; !partitions && i < COUNT_OF(MODE_LABELS); i++)
        partitions = partitions_in_mode(object_text(devices->node->labels, MODE_LABELS[i]));
    if (partitions == ONE_FOR_EACH_DIE)
        return count_dies(inventory, devices, count);
    *count = partitions ? partitions : 1;
    bool has_dies = devices->model && devices->model->slices;
    if (partitions || devices->installed <= (has_dies ? MOST_PARTITIONABLE_GPUS : MOST_OTHER_GPUS))
        return true;
    json_refuse(devices->node->file, devices->item,
                "the %.0f devices of the node '%.100s' are too many for whole GPUs, and no label "
                "says how they are partitioned",
                devices->installed, devices->node->name);
    return error_remedy(inventory->error, "give the node the label %s, such as cpx_nps4",
                        MODE_LABELS[0]);
}

bool devices_per_gpu(struct inventory *inventory, const struct devices *devices, double *count)
{
    bool is_amd = text_starts_with(devices->item->string, "amd");
    *count = 1;
    if (!(is_amd ? count_partitions : count_replicas)(inventory, devices, count))
        return false;
    if (*count > 1)
        inventory_omit(inventory, devices->node->name,
                       is_amd ? "AMD's partitions: each GPU is imported once, and a partition is a "
                                "share of it"
                              : "time-slicing and MPS: each GPU is imported once, and a turn on a "
                                "whole one is a share of it");
    return true;
}
