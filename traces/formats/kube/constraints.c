#include "traces/formats/kube/constraints.h"

#include "base/guard.h"
#include "traces/formats/kube/families.h"
#include "traces/formats/kube/objects.h"

#include <stdlib.h>

#define HOST_LABEL "kubernetes.io/hostname"
#define TAINTS "taints"
#define EVERY_TAINT "*"

/* Each set of them is a feature that some node may have. */
enum { MOST_TAINTS_COMBINED = 4 };

struct node_label {
    text_list values;
    size_t nodes;
};

struct node_labels {
    struct names *keys; /* numbered as `each` */
    VECTOR(struct node_label) each;
    size_t nodes;
};

struct wording {
    struct arena *arena;
    const struct pods *pods;
};

struct node_labels *node_labels_of(struct arena *arena, const struct cluster *cluster)
{
    if (!cluster)
        return NULL;
    struct node_labels *labels = NEW(arena, struct node_labels);
    struct names *seen = names_create(arena);
    *labels = (struct node_labels){names_create(arena), .nodes = cluster->nodes.count};
    for (size_t node = 0; node < cluster->nodes.count; node++) {
        for (int i = 0; i < cluster->nodes.items[node].feature_count; i++) {
            const char *feature = cluster->nodes.items[node].features[i];
            size_t length = strcspn(feature, "=");
            if (!feature[length])
                continue;
            size_t number = (size_t)names_add_n(labels->keys, feature, length);
            if (number >= labels->each.count)
                PUSH(arena, labels->each, (struct node_label){0});
            ENSURE(labels->each.items);
            labels->each.items[number].nodes++;
            int known = names_count(seen);
            if (names_add(seen, feature) == known)
                PUSH(arena, labels->each.items[number].values, feature + length + 1);
        }
    }
    return labels;
}

text_list node_label_keys(const struct pods *pods)
{
    text_list keys = {0};
    for (size_t i = 0; pods->node_labels && i < pods->node_labels->each.count; i++)
        PUSH(pods->arena, keys, names_text(pods->node_labels->keys, (int)i));
    return keys;
}

static const struct node_label *label_keyed(const struct pods *pods, const char *key)
{
    int number = pods->node_labels ? names_find(pods->node_labels->keys, key) : -1;
    return number < 0 ? NULL : &pods->node_labels->each.items[number];
}

/* No valid label holds a mark of the constraints' language. */
static bool is_plain(const char *text)
{
    return !text[strcspn(text, "&|,*()[]+ \t\n")];
}

static const char *any_of(struct arena *arena, const text_list *choices)
{
    const char *joined = text_join(arena, choices, "|");
    return choices->count > 1 ? arena_format(arena, "(%s)", joined) : joined;
}

static const char *any_value(struct arena *arena, const char *key, const text_list *values)
{
    text_list features = {0};
    for (size_t i = 0; i < values->count; i++)
        PUSH(arena, features, arena_format(arena, "%s=%s", key, values->items[i]));
    return any_of(arena, &features);
}

static bool passes(const char *value, const char *test, const text_list *values)
{
    if (!strcmp(test, "In") || !strcmp(test, "NotIn"))
        return text_is_listed(values, value) == !strcmp(test, "In");
    int64_t have, bound;
    if (strcmp(test, "Gt") != 0 && strcmp(test, "Lt") != 0)
        return !strcmp(test, "Exists");
    return values->count && integer_parse(value, &have) && integer_parse(*values->items, &bound) &&
           (!strcmp(test, "Gt") ? have > bound : have < bound);
}

/* An import leaves out the labels that all nodes share, so a key that is unknown rules out none. */
static void add_test(struct wording wording, const char *key, const char *test,
                     const text_list *values, text_list *clauses)
{
    const struct node_labels *labels = wording.pods->node_labels;
    const struct node_label *label = label_keyed(wording.pods, key);
    struct trace *trace = wording.pods->reading->trace;
    if (labels && !label) {
        text_note(trace->arena, &trace->assumptions,
                  "A node selector counts only where the cluster file has its label among the "
                  "nodes' features.");
        return;
    }
    bool allows_unlabelled = !strcmp(test, "NotIn") || !strcmp(test, "DoesNotExist");
    text_list allowed = {0};
    for (size_t i = 0; label && i < label->values.count; i++)
        if (passes(label->values.items[i], test, values))
            PUSH(wording.arena, allowed, label->values.items[i]);
    if (!allowed.count && !strcmp(test, "In"))
        allowed = *values;
    bool is_sayable = allowed.count && is_plain(key) &&
                      !(label && allows_unlabelled && label->nodes < labels->nodes);
    for (size_t i = 0; i < allowed.count; i++)
        is_sayable &= is_plain(allowed.items[i]);
    if (is_sayable)
        PUSH(wording.arena, *clauses, any_value(wording.arena, key, &allowed));
    else
        text_note(trace->arena, &trace->assumptions,
                  "A node affinity is left out where no list of features gives its nodes.");
}

static void add_selector(struct wording wording, const cJSON *selector, text_list *clauses)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, selector) {
        const char *value = kube_text_of(entry);
        if (entry->string && strcmp(entry->string, HOST_LABEL) != 0)
            add_test(wording, entry->string, "In", &(text_list){&value, 1}, clauses);
    }
}

/* A node must pass every test of one term. */
static void add_affinity(struct wording wording, const cJSON *affinity, text_list *clauses)
{
    const cJSON *required = json_get(json_get(affinity, "nodeAffinity"),
                                     "requiredDuringSchedulingIgnoredDuringExecution");
    const cJSON *term, *test, *value;
    text_list choices = {0};
    cJSON_ArrayForEach (term, json_get(required, "nodeSelectorTerms")) {
        text_list tests = {0};
        cJSON_ArrayForEach (test, json_get(term, "matchExpressions")) {
            text_list values = {0};
            cJSON_ArrayForEach (value, json_get(test, "values"))
                PUSH(wording.arena, values, kube_text_of(value));
            add_test(wording, kube_text(test, "key"), kube_text(test, "operator"), &values, &tests);
        }
        if (!tests.count)
            return;
        const char *all = text_join(wording.arena, &tests, "&");
        PUSH(wording.arena, choices,
             tests.count > 1 ? arena_format(wording.arena, "(%s)", all) : all);
    }
    if (choices.count)
        PUSH(wording.arena, *clauses, any_of(wording.arena, &choices));
}

struct placement placement_of(struct pods *pods, const cJSON *spec)
{
    struct wording wording = {arena_child(pods->arena), pods};
    const cJSON *selector = json_get(spec, "nodeSelector"), *toleration;
    text_list clauses = {0};
    add_selector(wording, selector, &clauses);
    add_affinity(wording, json_get(spec, "affinity"), &clauses);
    struct placement placement = {pods_intern(pods, text_join(wording.arena, &clauses, "&")),
                                  pods_intern(pods, kube_text(selector, HOST_LABEL)), pods->none};
    arena_destroy(wording.arena);
    cJSON_ArrayForEach (toleration, json_get(spec, "tolerations"))
        placement_tolerate(pods, &placement, toleration);
    return placement;
}

static text_list keys_in(struct arena *arena, const char *joined)
{
    return *joined ? text_split(arena, joined, '+') : (text_list){0};
}

/* As the import has it: every pod tolerates Kubernetes' own taints and those of GPU nodes. */
static bool is_of_the_site(const char *key)
{
    return !text_starts_with(key, "node.kubernetes.io/") && !text_ends_with(key, ".com/gpu") &&
           is_plain(key);
}

void placement_tolerate(struct pods *pods, struct placement *placement, const cJSON *toleration)
{
    const char *key = kube_text(toleration, "key");
    const char *so_far = placement->tolerated ? placement->tolerated : "";
    placement->tolerated = pods_intern(pods, so_far);
    if (!is_of_the_site(key) || !strcmp(kube_text(toleration, "effect"), "PreferNoSchedule"))
        return;
    struct arena *scratch = arena_child(pods->arena);
    text_list keys = keys_in(scratch, so_far);
    key = *key ? key : EVERY_TAINT;
    if (!text_is_listed(&keys, key))
        PUSH(scratch, keys, key);
    if (keys.count > 1)
        qsort(keys.items, keys.count, sizeof *keys.items, text_compare);
    placement->tolerated = pods_intern(pods, text_join(scratch, &keys, "+"));
    arena_destroy(scratch);
}

bool site_has_taints(const struct pods *pods)
{
    const struct node_label *taints = label_keyed(pods, TAINTS);
    if (pods->node_labels)
        return taints && taints->values.count > text_is_listed(&taints->values, "none");
    for (size_t i = 0; i < pods->all.count; i++) {
        const struct pod *pod = &pods->all.items[i];
        const char *tolerated = pod_as_submitted(pod)->placement.tolerated;
        if (pod->asks_for_gpus && tolerated && *tolerated && !strstr(tolerated, EVERY_TAINT))
            return true;
    }
    return false;
}

static void add_sets_on_nodes(struct arena *arena, const struct node_label *taints,
                              const text_list *keys, text_list *sets)
{
    for (size_t i = 0; i < taints->values.count; i++) {
        text_list parts = keys_in(arena, taints->values.items[i]);
        bool tolerates = true;
        for (size_t j = 0; j < parts.count; j++)
            tolerates &= text_is_listed(keys, parts.items[j]) || !strcmp(parts.items[j], "none");
        if (tolerates)
            PUSH(arena, *sets, taints->values.items[i]);
    }
}

static void add_every_set(struct arena *arena, const text_list *keys, text_list *sets)
{
    PUSH(arena, *sets, "none");
    for (size_t i = 0; i < keys->count; i++) {
        size_t before = keys->count > MOST_TAINTS_COMBINED ? 1 : sets->count;
        PUSH(arena, *sets, keys->items[i]);
        for (size_t j = 1; j < before; j++) {
            const char *set = arena_format(arena, "%s+%s", sets->items[j], keys->items[i]);
            PUSH(arena, *sets, set);
        }
    }
}

const char *placement_constraint(struct arena *arena, const struct pods *pods,
                                 const struct placement *placement, bool has_taints)
{
    if (!has_taints || !placement->tolerated || strstr(placement->tolerated, EVERY_TAINT))
        return placement->selector;
    const struct node_label *taints = label_keyed(pods, TAINTS);
    text_list keys = keys_in(arena, placement->tolerated), sets = {0};
    if (taints)
        add_sets_on_nodes(arena, taints, &keys, &sets);
    else
        add_every_set(arena, &keys, &sets);
    return arena_format(arena, "%s%s%s", placement->selector,
                        *placement->selector && sets.count ? "&" : "",
                        any_value(arena, TAINTS, &sets));
}
