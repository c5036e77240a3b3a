#include "traces/cluster/kube/policy.h"

#include "base/number.h"
#include "traces/cluster/kube/pace.h"

#include <string.h>

struct stack {
    struct inventory *inventory;
    const cJSON *configuration; /* Kueue's own, or NULL */
    text_list parameters;       /* of kueue */
};

static void add_time(struct stack *stack, const char *name, fsim_time time)
{
    if (time != TIME_UNKNOWN)
        text_note(stack->inventory->arena, &stack->parameters, "%s=%ss", name,
                  number_format((double)time / (double)FSIM_SECOND).text);
}

/* An eviction goes the way of an admission to the pods, and then the way of an end back. */
static void add_times(struct stack *stack)
{
    struct control_pace pace = pace_measure(stack->inventory->history);
    if (pace.lag == TIME_UNKNOWN)
        inventory_omit(stack->inventory, NULL,
                       "the control plane's own pace: 1 s a step is assumed; give the workloads "
                       "and pods to measure it");
    else if (pace.delay == TIME_UNKNOWN)
        pace.delay = pace.lag + time_max(pace.startup, 0);
    add_time(stack, "lag", pace.lag);
    add_time(stack, "delay", pace.delay ? pace.delay : FSIM_SECOND / 100);
    add_time(stack, "startup", pace.startup);
    add_time(stack, "turn", pace.turn);
}

/* In the older version of the Configuration, a section counts only with `enable`. */
static bool is_enabled(const struct stack *stack, const cJSON *section)
{
    return text_ends_with(object_text(stack->configuration, "apiVersion"), "v1beta1")
               ? !strcmp(object_text(section, "enable"), "true")
               : section != NULL;
}

static bool shares_fairly(const struct stack *stack)
{
    struct inventory *inventory = stack->inventory;
    const cJSON *section = json_get(stack->configuration, "fairSharing");
    if (cJSON_GetArraySize(json_get(section, "preemptionStrategies")) == 1)
        inventory_omit(inventory, NULL, "one preemption strategy alone: both are tried");
    if (stack->configuration)
        return is_enabled(stack, section);
    bool shows = inventory->history->shares_fairly, has_weights = false;
    const object_list *queues = &inventory->objects[KIND_CLUSTER_QUEUE];
    for (size_t i = 0; i < queues->count; i++) {
        shows |= json_get(json_get(queues->items[i].item, "status"), "fairSharing") != NULL;
        has_weights |= json_get(queues->items[i].spec, "fairSharing") != NULL;
    }
    if (has_weights && !shows)
        text_note(inventory->arena, &inventory->warnings,
                  "the queues have weights, so fair sharing is taken to be on; give Kueue's "
                  "Configuration too, or change fair=true in today");
    return shows || has_weights;
}

/* Kueue has waited for pods by default since 0.19, and its Workloads show whether it does. */
static bool add_pods_ready(struct stack *stack)
{
    struct inventory *inventory = stack->inventory;
    const cJSON *section = json_get(stack->configuration, "waitForPodsReady");
    const cJSON *timeout = json_get(section, "timeout");
    fsim_time length = TIME_UNKNOWN;
    if (section ? !is_enabled(stack, section)
                : inventory->history->has_admissions && !inventory->history->waits_for_pods) {
        PUSH(inventory->arena, stack->parameters, "pods_ready=never");
        return true;
    }
    if (!strcmp(object_text(section, "blockAdmission"), "true"))
        inventory_omit(inventory, NULL, "blockAdmission: jobs are admitted while pods are pending");
    if (timeout && !json_read_duration(inventory->configuration.file, timeout, &length))
        return false;
    add_time(stack, "pods_ready", length < FSIM_SECOND ? TIME_UNKNOWN : length);
    return true;
}

static const char *kueue_of(struct inventory *inventory, const struct queues *queues)
{
    struct stack stack = {inventory, inventory->configuration.item};
    bool has_cohort = false;
    for (size_t i = 0; i < queues->all.count; i++)
        has_cohort |= queues->all.items[i].is_cohort;
    if (!has_cohort)
        text_note(inventory->arena, &inventory->warnings,
                  "no ClusterQueue is in a cohort, so each has a borrow_limit of 0; raise those "
                  "to see what lending would give");
    if (shares_fairly(&stack))
        PUSH(inventory->arena, stack.parameters, "fair=true");
    add_times(&stack);
    if (!add_pods_ready(&stack))
        return NULL;
    return arena_format(inventory->arena, "kueue%s%s", stack.parameters.count ? ":" : "",
                        text_join(inventory->arena, &stack.parameters, ","));
}

static const char *placer_of(struct inventory *inventory)
{
    const object_list *flavors = &inventory->objects[KIND_FLAVOR];
    for (size_t i = 0; i < flavors->count; i++) {
        const char *topology = object_text(flavors->items[i].spec, "topologyName");
        if (*topology && inventory_find(inventory, KIND_TOPOLOGY, topology)) {
            inventory_omit(inventory, NULL,
                           "each workload's topology request: all are taken as preferred");
            return "topology";
        }
        if (*topology)
            inventory_omit(inventory, topology, "topologies whose object is not given");
    }
    inventory_omit(inventory, NULL,
                   "kube-scheduler's profile: its default, which spreads pods, is assumed");
    return "spread";
}

/* Without Kueue nothing would end a deadlock of half-placed gangs, so they are placed whole. */
const char *stack_of_site(struct inventory *inventory, const struct queues *queues)
{
    const char *kueue = queues->all.count ? kueue_of(inventory, queues) : "";
    const char *placer = placer_of(inventory);
    inventory_omit(
        inventory, NULL,
        "affinities between pods, and kube-scheduler's own preemption by priority class");
    if (!kueue)
        return NULL;
    return *kueue ? arena_format(inventory->arena, "priority+podwise+%s+%s", placer, kueue)
                  : arena_format(inventory->arena, "priority+skip+%s", placer);
}
