#include "traces/cluster/gpu_labels.h"

#include "base/number.h"
#include "cluster/models.h"

#include <math.h>
#include <string.h>

static const char *const MODEL_LABELS[] = {
    "nvidia.com/gpu.product",        "cloud.google.com/gke-accelerator",
    "k8s.amazonaws.com/accelerator", "karpenter.k8s.aws/instance-gpu-name",
    "amd.com/gpu.product-name",      "beta.amd.com/gpu.product-name",
    "gpu.nvidia.com/class"};

double label_count(const cJSON *labels, const char *name)
{
    const char *text = json_text(labels, name);
    double count = json_number(labels, name);
    if (text && !number_parse(text, &count))
        return (double)NAN;
    return count >= 1 && count <= 1e6 ? count : (double)NAN;
}

/* The label reads as in A100-SXM4-40GB-MIG-1g.5gb-SHARED. */
struct product product_of_node(struct arena *arena, const cJSON *labels)
{
    const char *label = NULL;
    for (size_t i = 0; !label && i < COUNT_OF(MODEL_LABELS); i++)
        label = json_text(labels, MODEL_LABELS[i]);
    char *name = arena_text(arena, label ? label : "");
    if (text_ends_with(name, "-SHARED"))
        name[strlen(name) - strlen("-SHARED")] = '\0';
    const char *profile = json_text(labels, "cloud.google.com/gke-gpu-partition-size");
    char *mark = strstr(name, "-MIG-");
    if (mark) {
        *mark = '\0';
        profile = mark + strlen("-MIG-");
    }
    bool is_sliced = profile && profile_read(profile).compute;
    double mebibytes = is_sliced ? (double)NAN : label_count(labels, "nvidia.com/gpu.memory");
    return (struct product){name, mebibytes / 1024, is_sliced ? profile : ""};
}
