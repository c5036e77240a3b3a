#include "traces/cluster/kube/features.h"

#include "base/guard.h"

#include <stdlib.h>
#include <string.h>

/* A label with more values than this, most of them on one node alone, is a serial number. */
enum { FEW_VALUES = 8 };

struct spread {
    size_t nodes, values;
};

bool labels_match(const cJSON *labels, const cJSON *wanted)
{
    const cJSON *label;
    cJSON_ArrayForEach (label, wanted)
        if (label->string && !cJSON_Compare(label, json_get(labels, label->string), true))
            return false;
    return true;
}

static const char *spelt(const struct inventory *inventory, const cJSON *label)
{
    return arena_format(inventory->arena, "%s=%s", label->string,
                        label->valuestring ? label->valuestring : "");
}

static bool defines_a_flavor(const struct inventory *inventory, const char *key)
{
    const object_list *flavors = &inventory->objects[KIND_FLAVOR];
    for (size_t i = 0; i < flavors->count; i++)
        if (json_get(json_get(flavors->items[i].spec, "nodeLabels"), key))
            return true;
    return false;
}

void features_choose(struct inventory *inventory, const object_list *nodes)
{
    struct names *keys = names_create(inventory->arena);
    struct names *pairs = names_create(inventory->arena);
    VECTOR(struct spread) spreads = {0};
    const cJSON *label;
    for (size_t i = 0; i < nodes->count; i++) {
        cJSON_ArrayForEach (label, nodes->items[i].labels) {
            if (!label->string)
                continue;
            size_t key = (size_t)names_add(keys, label->string);
            int known = names_count(pairs);
            if (key >= spreads.count)
                PUSH(inventory->arena, spreads, (struct spread){0});
            ENSURE(spreads.items);
            spreads.items[key].nodes++;
            spreads.items[key].values += names_add(pairs, spelt(inventory, label)) == known;
        }
    }
    inventory->telling_labels = names_create(inventory->arena);
    for (size_t i = 0; i < spreads.count; i++) {
        const char *key = names_text(keys, (int)i);
        struct spread spread = spreads.items[i];
        bool is_serial = !strcmp(key, "kubernetes.io/hostname") ||
                         (spread.values > FEW_VALUES && 2 * spread.values > spread.nodes);
        if (defines_a_flavor(inventory, key) ||
            (!is_serial && (spread.values > 1 || spread.nodes < nodes->count)))
            names_add(inventory->telling_labels, key);
    }
}

static text_list sorted(text_list texts)
{
    if (texts.count)
        qsort(texts.items, texts.count, sizeof *texts.items, text_compare);
    return texts;
}

text_list features_of_labels(const struct inventory *inventory, const cJSON *labels)
{
    text_list features = {0};
    const cJSON *label;
    cJSON_ArrayForEach (label, labels)
        if (label->string && (names_find(inventory->telling_labels, label->string) >= 0 ||
                              defines_a_flavor(inventory, label->string)))
            PUSH(inventory->arena, features, spelt(inventory, label));
    return sorted(features);
}

/* Kueue gives a flavor's tolerations to the pods that it admits there. */
static bool is_tolerated(const struct inventory *inventory, const struct object *node,
                         const char *key)
{
    const object_list *flavors = &inventory->objects[KIND_FLAVOR];
    for (size_t i = 0; i < flavors->count; i++) {
        const cJSON *spec = flavors->items[i].spec, *toleration;
        cJSON_ArrayForEach (toleration, json_get(spec, "tolerations"))
            if ((!*object_text(toleration, "key") ||
                 !strcmp(object_text(toleration, "key"), key)) &&
                labels_match(node->labels, json_get(spec, "nodeLabels")))
                return true;
    }
    return false;
}

/* Every pod that asks for a GPU tolerates the usual taint of GPU nodes. */
static void add_taints(const struct inventory *inventory, const struct object *node,
                       const cJSON *taints, text_list *keys)
{
    const cJSON *taint;
    cJSON_ArrayForEach (taint, taints) {
        const char *key = object_text(taint, "key");
        if (*key && strcmp(object_text(taint, "effect"), "PreferNoSchedule") != 0 &&
            !text_starts_with(key, "node.kubernetes.io/") && !text_ends_with(key, ".com/gpu") &&
            !is_tolerated(inventory, node, key))
            text_note(inventory->arena, keys, "%s", key);
    }
}

text_list features_of_node(const struct inventory *inventory, const struct object *node)
{
    const object_list *flavors = &inventory->objects[KIND_FLAVOR];
    text_list features = features_of_labels(inventory, node->labels), taints = {0};
    add_taints(inventory, node, json_get(node->spec, "taints"), &taints);
    for (size_t i = 0; i < flavors->count; i++)
        if (labels_match(node->labels, json_get(flavors->items[i].spec, "nodeLabels")))
            add_taints(inventory, node, json_get(flavors->items[i].spec, "nodeTaints"), &taints);
    taints = sorted(taints);
    text_note(inventory->arena, &features, "taints=%s",
              taints.count ? text_join(inventory->arena, &taints, "+") : "none");
    return features;
}
