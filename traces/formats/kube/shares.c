#include "traces/formats/kube/shares.h"

#include "base/error.h"
#include "traces/formats/kube/resources.h"

/* NULL unless all the node's slices are of one size. */
static const char *sole_profile(const struct cluster *cluster, const char *node)
{
    int number = names_find(cluster->node_names, node);
    const fsim_layout *layout = number < 0 ? NULL : cluster->nodes.items[number].mig;
    for (int i = 1; layout && i < layout->count; i++)
        if (layout->slices[i].profile != layout->slices[0].profile)
            return NULL;
    return layout ? layout->slices[0].profile->name : NULL;
}

/* Under the MIG strategy `single` a slice is called nvidia.com/gpu, and only its node tells. */
static void find_slices(struct pods *pods, const struct cluster *cluster, struct trace *trace)
{
    for (size_t i = 0; i < pods->all.count; i++)
        if (*pods->all.items[i].profile)
            return;
    for (size_t i = 0; cluster && i < pods->all.count; i++) {
        struct pod *pod = &pods->all.items[i];
        const char *profile = sole_profile(cluster, pod->node);
        if (!profile || !(pod->requests[RESOURCE_GPUS] > 0))
            continue;
        pod->profile = pods_intern(pods, profile);
        text_note(trace->arena, &trace->assumptions,
                  "On the nodes that the cluster file has carved, nvidia.com/gpu means a slice.");
    }
}

/* Of the node's model; for a node that has left, of the cluster's first that has dies. Else 0. */
static int dies_of(const struct cluster *cluster, const fsim_node *node)
{
    if (node && cluster->models.items[node->model].slices)
        return cluster->models.items[node->model].slices;
    if (node)
        return node->devices_per_gpu > 1 ? node->devices_per_gpu : 0;
    for (size_t i = 0; cluster && i < cluster->models.count; i++)
        if (cluster->models.items[i].slices && !cluster->models.items[i].profile_count)
            return cluster->models.items[i].slices;
    return 0;
}

static int devices_in_a_gpu(const struct cluster *cluster, const struct pod *pod)
{
    int number = cluster ? names_find(cluster->node_names, pod->node) : -1;
    const fsim_node *node = number < 0 ? NULL : &cluster->nodes.items[number];
    if (pod->partitions == ONE_FOR_EACH_DIE)
        return dies_of(cluster, node);
    return pod->partitions ? pod->partitions : node ? node->devices_per_gpu : 1;
}

bool pods_find_shares(struct pods *pods, fsim_error *error)
{
    const struct reading *reading = pods->reading;
    find_slices(pods, reading->cluster, reading->trace);
    for (size_t i = 0; i < pods->all.count; i++) {
        struct pod *pod = &pods->all.items[i];
        if (!(pod->requests[RESOURCE_GPUS] > 0) || *pod->profile ||
            (!*pod->node && !pod->partitions))
            continue;
        int devices = devices_in_a_gpu(reading->cluster, pod);
        if (!devices) {
            error_input(error,
                        "the pod %.100s/%.100s holds CPX partitions, and nothing says how "
                        "many make one GPU",
                        pod->space, pod->name);
            return error_remedy(error, "give a cluster file (-c) with its node's model, such as "
                                       "import-kube writes");
        }
        if (devices == 1)
            continue;
        double gpus = pod->requests[RESOURCE_GPUS] / devices;
        pod->requests[RESOURCE_GPUS] = gpus > 1 ? ceil(gpus) : gpus;
        pod->shares_gpu = false;
        text_note(reading->trace->arena, &reading->trace->assumptions,
                  "A pod on partitions or time slices holds their share of a GPU, or whole GPUs "
                  "where they make more than one. Pods on shares form no gangs.");
    }
    return true;
}
