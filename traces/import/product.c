#include "traces/import/product.h"

#include "base/number.h"
#include "cluster/models.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char *const MODEL_LABELS[] = {
    "nvidia.com/gpu.product",        "cloud.google.com/gke-accelerator",
    "k8s.amazonaws.com/accelerator", "karpenter.k8s.aws/instance-gpu-name",
    "amd.com/gpu.product-name",      "gpu.nvidia.com/class"};

/* GKE's nvidia-tesla-a100 is the smaller one, and no H100 but the NVL has other than 80 GB. */
static const char *const USUAL_SIZES[] = {"40", "80", "16"};

text_list product_words(struct arena *arena, const char *name)
{
    char *spelt = arena_text(arena, name);
    for (char *at = spelt; *at; at++)
        *at = (char)(strchr("-_.", *at) ? ' ' : toupper((unsigned char)*at));
    return text_split(arena, spelt, ' ');
}

double label_count(const cJSON *labels, const char *name)
{
    const char *text = json_text(labels, name);
    double count = json_number(labels, name);
    if (text && !number_parse(text, &count))
        return (double)NAN;
    return count >= 1 && count <= 1e6 ? count : (double)NAN;
}

/* NULL unless FAMILY-SIZE, or FAMILY for no size, is built in. */
static const char *built_in(struct arena *arena, const char *family, const char *size)
{
    const char *name = size ? arena_format(arena, "%s-%s", family, size) : family;
    return isnan(model_named(name).memory_gb) ? NULL : name;
}

static const char *size_in(struct arena *arena, const text_list *words, double mebibytes)
{
    for (size_t i = 0; i < words->count; i++)
        if (isdigit((unsigned char)*words->items[i]) && text_ends_with(words->items[i], "GB"))
            return arena_text_n(arena, words->items[i], strlen(words->items[i]) - strlen("GB"));
    for (size_t i = 0; i < words->count; i++)
        if (!strcmp(words->items[i], "NVL"))
            return "NVL";
    return isnan(mebibytes) ? NULL : arena_format(arena, "%.0f", ceil(mebibytes / 1024));
}

static const char *model_of(struct arena *arena, const char *product, double mebibytes)
{
    text_list words = product_words(arena, product);
    const char *size = size_in(arena, &words, mebibytes);
    const char *model = NULL;
    for (size_t i = 0; !model && i < words.count; i++) {
        model = built_in(arena, words.items[i], NULL);
        model = model ? model : built_in(arena, words.items[i], size);
        for (size_t usual = 0; !model && !size && usual < COUNT_OF(USUAL_SIZES); usual++)
            model = built_in(arena, words.items[i], USUAL_SIZES[usual]);
    }
    return model ? model : product;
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
    bool is_sliced = profile && profile_fraction(profile);
    double mebibytes = is_sliced ? (double)NAN : label_count(labels, "nvidia.com/gpu.memory");
    return (struct product){model_of(arena, name, mebibytes), is_sliced ? profile : ""};
}
