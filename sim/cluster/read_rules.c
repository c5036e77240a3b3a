/* `qos` and `partitions`: their priorities, limits and terms of preemption. */
#include "base/error.h"
#include "cluster/sections.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define SHARED_KEYS "name", "priority", "limits", "preempted", "grace", "exempt", "description"

static const char *const PARTITION_KEYS[] = {SHARED_KEYS, "tier", "qos", "billing", "down", NULL};
static const char *const QOS_KEYS[] = {SHARED_KEYS,
                                       "preempts",
                                       "usage_factor",
                                       "over_partition",
                                       "over_partition_wall",
                                       "over_partition_nodes",
                                       NULL};
static const char *const BILLING_KEYS[] = {"cpu", "gpu", "mem_gb", NULL};

/* From FSIM_REQUEUE on. */
static const char *const FATES[] = {"requeue", "cancel", "never"};

enum { MAX_QOS = 10000 };

static bool read_fate(const struct json_reader *reader, const cJSON *item, fsim_fate *fate)
{
    const char *text = NULL;
    if (!item || !json_read_text(reader, item, &text))
        return !item;
    for (size_t i = 0; i < COUNT_OF(FATES); i++)
        if (!strcasecmp(text, FATES[i]))
            *fate = (fsim_fate)(FSIM_REQUEUE + i);
    return *fate || json_refuse(reader, item, "must be requeue, cancel or never, not '%s'", text);
}

/* NULL after an error. */
static const fsim_rules *find_qos(const struct json_reader *reader, const struct cluster *cluster,
                                  const cJSON *item, const char *name)
{
    const struct rule_book *book = &cluster->rules[FSIM_QOS];
    int index = names_find(book->names, name);
    if (index >= 0)
        return &book->each[index];
    text_list known = {0};
    for (int i = 0; i < names_count(book->names); i++)
        PUSH(reader->arena, known, names_text(book->names, i));
    text_unknown(reader->error, "QOS", name, &known);
    json_blame(reader, item);
    return NULL;
}

static bool read_qos(const struct json_reader *reader, const struct cluster *cluster,
                     const cJSON *item, fsim_rules *qos)
{
    bool *preempts = NEW_ARRAY(reader->arena, bool, names_count(cluster->rules[FSIM_QOS].names));
    const cJSON *list = json_get(item, "preempts");
    text_list victims = {0};
    if (!json_read_texts(reader, list, &victims))
        return false;
    for (size_t i = 0; i < victims.count; i++) {
        const fsim_rules *victim = find_qos(reader, cluster, list, victims.items[i]);
        if (!victim)
            return false;
        if (victim == qos)
            return json_refuse(reader, list, "the QOS '%s' cannot preempt itself", qos->name);
        preempts[victim->index] = true;
    }
    qos->preempts = preempts;
    return json_read_number(reader, json_get(item, "usage_factor"), 0, 1e6, &qos->usage_factor) &&
           json_read_bool(reader, json_get(item, "over_partition"), &qos->over_partition) &&
           json_read_bool(reader, json_get(item, "over_partition_wall"),
                          &qos->over_partition_wall) &&
           json_read_bool(reader, json_get(item, "over_partition_nodes"),
                          &qos->over_partition_nodes);
}

static bool read_billing(const struct json_reader *reader, cJSON *item, fsim_rules *partition)
{
    double *weights[] = {&partition->bill_cpu, &partition->bill_gpu, &partition->bill_mem};
    if (!json_read_object(reader, item, BILLING_KEYS, 0))
        return false;
    for (size_t i = 0; item && i < COUNT_OF(weights); i++) {
        *weights[i] = 0;
        if (!json_read_number(reader, json_get(item, BILLING_KEYS[i]), 0, 1e9, weights[i]))
            return false;
    }
    return true;
}

static bool read_partition(const struct json_reader *reader, const struct cluster *cluster,
                           const cJSON *item, fsim_rules *partition)
{
    const cJSON *qos = json_get(item, "qos");
    const char *name = NULL;
    return json_read_integer(reader, json_get(item, "tier"), 0, INT_MAX, &partition->tier) &&
           read_billing(reader, json_get(item, "billing"), partition) &&
           json_read_bool(reader, json_get(item, "down"), &partition->down) &&
           json_read_text(reader, qos, &name) &&
           (!name || (partition->qos = find_qos(reader, cluster, qos, name)));
}

static bool read_shared(const struct json_reader *reader, const struct cluster *cluster,
                        const cJSON *item, fsim_rules *rules)
{
    return json_read_number(reader, json_get(item, "priority"), 0, LARGEST_FIGURE,
                            &rules->priority) &&
           cluster_read_limits(reader, cluster, item, &rules->limits) &&
           read_fate(reader, json_get(item, "preempted"), &rules->preempted) &&
           json_read_duration(reader, json_get(item, "grace"), &rules->grace) &&
           json_read_duration(reader, json_get(item, "exempt"), &rules->exempt);
}

static bool list_entry(const struct json_reader *reader, fsim_rules_kind kind, cJSON *item,
                       struct rule_book *book)
{
    int index = names_count(book->names);
    fsim_rules *rules = &book->each[index];
    *rules = (fsim_rules){.index = index, .grace = -1, .exempt = -1, .tier = 1, .usage_factor = 1};
    rules->priority = kind == FSIM_PARTITION; /* as in Slurm */
    rules->bill_cpu = rules->bill_gpu = rules->bill_mem = (double)NAN;
    if (!json_read_object(reader, item, kind == FSIM_QOS ? QOS_KEYS : PARTITION_KEYS, 1) ||
        !json_read_text(reader, json_get(item, "name"), &rules->name))
        return false;
    if (kind == FSIM_QOS && index == MAX_QOS)
        return json_refuse(reader, item, "passes the limit of %d QOS", MAX_QOS);
    return names_add(book->names, rules->name) == index ||
           json_refuse(reader, item, "'%s' is named twice", rules->name);
}

/* All are listed before any is read, since a QOS may name a later one. */
static bool read_book(const struct json_reader *reader, struct cluster *cluster,
                      fsim_rules_kind kind)
{
    const cJSON *list = json_get(reader->root, kind == FSIM_QOS ? "qos" : "partitions");
    struct rule_book *book = &cluster->rules[kind];
    if (!json_read_array(reader, list))
        return false;
    *book = (struct rule_book){names_create(reader->arena),
                               NEW_ARRAY(reader->arena, fsim_rules, cJSON_GetArraySize(list))};
    cJSON *item;
    cJSON_ArrayForEach (item, list)
        if (!list_entry(reader, kind, item, book))
            return false;
    fsim_rules *rules = book->each;
    cJSON_ArrayForEach (item, list) {
        if (!read_shared(reader, cluster, item, rules) ||
            !(kind == FSIM_QOS ? read_qos : read_partition)(reader, cluster, item, rules))
            return false;
        rules++;
    }
    return true;
}

static bool is_served(const struct cluster *cluster, const char *partition)
{
    for (size_t i = 0; i < cluster->nodes.count; i++) {
        const fsim_node *node = &cluster->nodes.items[i];
        for (int at = 0; at < node->partition_count; at++)
            if (!strcmp(node->partitions[at], partition))
                return true;
        if (!node->partition_count)
            return true;
    }
    return false;
}

bool cluster_read_rules(const struct json_reader *reader, struct cluster *cluster)
{
    const struct rule_book *partitions = &cluster->rules[FSIM_PARTITION];
    if (!read_book(reader, cluster, FSIM_QOS) || !read_book(reader, cluster, FSIM_PARTITION))
        return false;
    for (int i = 0; i < names_count(partitions->names); i++)
        if (!is_served(cluster, partitions->each[i].name))
            text_note(reader->arena, &cluster->warnings, "No node serves the partition '%s'.",
                      partitions->each[i].name);
    return true;
}
