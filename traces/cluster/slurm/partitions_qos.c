/* `qos` and `partitions`. */
#include "base/number.h"
#include "traces/cluster/slurm/site.h"

#include <string.h>
#include <strings.h>

#define TYPED_GPU "gres/gpu:"

static bool add_number(const struct slurm_site *site, const struct field *field, cJSON *owner,
                       const char *key, double usual)
{
    double value = usual;
    if (!field_number(field, &value, site->error))
        return false;
    if (value != usual)
        json_add_number(owner, key, value);
    return true;
}

/* Only sacctmgr's dump has a bare exempt time, and writes it in seconds. */
static bool add_preemption(struct slurm_site *site, const struct record *record, cJSON *owner)
{
    const struct field *exempt_field = record_field(record, "PreemptExemptTime");
    fsim_time grace = 0;
    fsim_time exempt = 0;
    if (!field_duration(record_field(record, "GraceTime"), FSIM_SECOND, &grace, site->error) ||
        !field_duration(exempt_field, FSIM_SECOND, &exempt, site->error))
        return false;
    const char *fate = slurm_fate_of(site, record, json_text(owner, "name"));
    if (fate)
        json_add_text(owner, "preempted", fate);
    if (grace)
        json_add_text(owner, "grace", duration_format(grace).text);
    if (exempt_field)
        json_add_text(owner, "exempt", duration_format(exempt).text);
    return true;
}

const char *slurm_fate_of(struct slurm_site *site, const struct record *record, const char *name)
{
    if (record_has_word(record, "PreemptMode", "SUSPEND")) {
        config_omit(site->config, name,
                    "PreemptMode=SUSPEND: it frees no GPUs, so such jobs are never preempted");
        return "never";
    }
    bool requeues = record_has_word(record, "PreemptMode", "REQUEUE");
    if (requeues && strcmp(record_text(site->config->config, "JobRequeue"), "0") != 0)
        return "requeue";
    if (requeues)
        config_omit(site->config, NULL,
                    "jobs' own --requeue: under JobRequeue=0 every victim is cancelled");
    if (requeues || record_has_word(record, "PreemptMode", "CANCEL"))
        return "cancel";
    return record_has_word(record, "PreemptMode", "OFF") ? "never" : NULL;
}

static void add_victims(struct slurm_site *site, const struct record *record,
                        const struct names *known, cJSON *qos)
{
    text_list named = text_split(site->arena, record_text(record, "Preempt"), ',');
    text_list victims = {0};
    for (size_t i = 0; i < named.count; i++) {
        const char *name = named.items[i] + (*named.items[i] == '+');
        if (names_find(known, name) >= 0 && strcmp(name, json_text(qos, "name")) != 0)
            PUSH(site->arena, victims, name);
        else if (*name)
            config_omit(site->config, json_text(qos, "name"), "Preempt=%s", name);
    }
    if (victims.count)
        json_add_texts(qos, "preempts", &victims);
    if (record_has_word(record, "PreemptMode", "WITHIN"))
        config_omit(site->config, json_text(qos, "name"), "PreemptMode=WITHIN");
}

static void add_flags(struct slurm_site *site, const struct record *record, cJSON *qos)
{
    static const struct setting KEYS[] = {{"OverPartQOS", "over_partition"},
                                          {"PartitionTimeLimit", "over_partition_wall"},
                                          {"PartitionMaxNodes", "over_partition_nodes"}};
    static const char KNOWN[] =
        "OverPartQOS/PartitionTimeLimit/PartitionMaxNodes/PartitionMinNodes/DenyOnLimit/Relative";
    const char *name = json_text(qos, "name");
    struct record flags = field_parts(site->arena, record_field(record, "Flags"));
    for (size_t i = 0; i < flags.fields.count; i++)
        if (!is_spelt(flags.fields.items[i].key, KNOWN))
            config_omit(site->config, name, "the QOS flag %s", flags.fields.items[i].key);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (record_field(&flags, KEYS[i].name))
            json_add_bool(qos, KEYS[i].value, true);
    const struct field *other = record_field(record, "UsageThres/UsageThreshold/LimitFactor");
    if (other)
        config_omit(site->config, name, "%s", other->key);
}

static bool add_qos(struct slurm_site *site, const struct record *record, const struct names *known,
                    cJSON *qos)
{
    json_add_text(qos, "name", record_text(record, "Name"));
    add_victims(site, record, known, qos);
    add_flags(site, record, qos);
    return add_number(site, record_field(record, "Priority"), qos, "priority", 0) &&
           add_number(site, record_field(record, "UsageFactor"), qos, "usage_factor", 1) &&
           add_preemption(site, record, qos) && slurm_import_limits(site, record, qos);
}

/* Two files may describe one QOS. */
static bool import_qos(struct slurm_site *site, struct names *names)
{
    const record_list *rows = &site->config->records[SOURCE_DUMP][TOPIC_QOS];
    struct record *merged = NEW_ARRAY(site->arena, struct record, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        if (*record_text(&rows->items[i], "Name"))
            record_add_all(site->arena,
                           &merged[names_add(names, record_text(&rows->items[i], "Name"))],
                           &rows->items[i]);
    cJSON *list = names_count(names) ? json_add_array(site->document, "qos") : NULL;
    for (int i = 0; i < names_count(names); i++)
        if (!add_qos(site, &merged[i], names, json_add_object(list, NULL)))
            return false;
    return true;
}

static bool is_member(const struct machine *machine, const char *partition)
{
    for (size_t i = 0; machine->parts.count && i < machine->partitions.count; i++)
        if (!strcmp(machine->partitions.items[i], partition))
            return true;
    return false;
}

/* The share of the partition's GPUs that have the type. */
static double share_of_type(const struct slurm_site *site, const char *partition, const char *type)
{
    double all = 0;
    double typed = 0;
    for (size_t i = 0; i < site->machines.count; i++) {
        const struct machine *machine = &site->machines.items[i];
        for (size_t at = 0; is_member(machine, partition) && at < machine->gpus.count; at++) {
            all += machine->gpus.items[at].count;
            typed +=
                strcasecmp(machine->gpus.items[at].type, type) ? 0 : machine->gpus.items[at].count;
        }
    }
    return all > 0 ? typed / all : 0;
}

/* A weight of 0.25G is 0.25 for each GB, and one with no suffix is for each MiB. */
static bool read_memory_weight(const struct slurm_site *site, const struct field *part,
                               double *weight)
{
    char suffix = part->value[strspn(part->value, "0123456789.eE+-")];
    struct field unit = {part->key, (const char[]){'1', suffix, 0}, part->path, part->line};
    double gigabytes = 1;
    if (!field_gigabytes(part, weight, site->error) ||
        !field_gigabytes(&unit, &gigabytes, site->error))
        return false;
    *weight /= gigabytes * gigabytes;
    return true;
}

static bool add_weight(struct slurm_site *site, const char *partition, const struct field *part,
                       struct billing *billing)
{
    if (is_spelt(part->key, "mem"))
        return read_memory_weight(site, part, &billing->mem);
    if (is_spelt(part->key, "cpu"))
        return field_number(part, &billing->cpu, site->error);
    bool is_typed = !strncasecmp(part->key, TYPED_GPU, strlen(TYPED_GPU));
    double share = is_typed ? share_of_type(site, partition, part->key + strlen(TYPED_GPU)) : 1;
    double weight = 0;
    if (!is_typed && strcasecmp(part->key, "gres/gpu") != 0)
        config_omit(site->config, partition, "the billing of %s", part->key);
    else if (!field_number(part, &weight, site->error))
        return false;
    if (share > 0 && share < 1)
        config_omit(site->config, partition, "billing by GPU type: each GPU bills the mean");
    billing->gpu += weight * share;
    return true;
}

static bool add_billing(struct slurm_site *site, const struct record *record, cJSON *partition)
{
    const struct field *field = record_field(record, "TRESBillingWeights");
    struct record parts = field_parts(site->arena, field);
    struct billing billing = {.cpu = !field};
    for (size_t i = 0; i < parts.fields.count; i++)
        if (!add_weight(site, json_text(partition, "name"), &parts.fields.items[i], &billing))
            return field_blame(field, site->error);
    if (record == site->partitions.items)
        site->billing = billing;
    site->billing_differs |= billing.cpu != site->billing.cpu || billing.gpu != site->billing.gpu ||
                             billing.mem != site->billing.mem;
    cJSON *object = json_add_object(partition, "billing");
    json_add_number(object, "cpu", billing.cpu);
    json_add_number(object, "gpu", billing.gpu);
    json_add_number(object, "mem_gb", billing.mem);
    return true;
}

static bool add_partition_limits(struct slurm_site *site, const struct record *record,
                                 const struct names *known, cJSON *partition)
{
    const struct field *qos = record_field(record, "QOS");
    const struct field *nodes = record_field(record, "MaxNodes");
    if (qos && names_find(known, qos->value) >= 0)
        json_add_text(partition, "qos", qos->value);
    else if (qos)
        config_omit(site->config, qos->value, "a partition's QOS that no dump describes");
    return slurm_import_wall(site, record_field(record, "MaxTime"), partition) &&
           (!nodes ||
            add_number(site, nodes, slurm_limits_at(site, partition, "per_job"), "nodes", -1));
}

static bool add_partition(struct slurm_site *site, const struct record *record,
                          const struct names *known, cJSON *partition)
{
    json_add_text(partition, "name", record->fields.items[0].value);
    config_compare(site->config, record, "PriorityTier/PriorityJobFactor/QOS/GraceTime/State");
    if (is_spelt(record_text(record, "State"), "DOWN/INACTIVE"))
        json_add_bool(partition, "down", true);
    bool preempts = strcasestr(record_text(site->config->config, "PreemptType"), "partition");
    /* scontrol shows the cluster's mode on a partition that has none of its own. */
    struct record own = {record->fields};
    return add_number(site, record_field(record, "PriorityTier/Priority"), partition, "tier", 1) &&
           add_number(site, record_field(record, "PriorityJobFactor/Priority"), partition,
                      "priority", 1) &&
           (!preempts || add_preemption(site, &own, partition)) &&
           add_partition_limits(site, record, known, partition) &&
           add_billing(site, record, partition);
}

static double tier_of(const cJSON *partition)
{
    return json_get(partition, "tier") ? json_number(partition, "tier") : 1;
}

bool slurm_import_rules(struct slurm_site *site)
{
    struct names *known = names_create(site->arena);
    site->billing = (struct billing){.cpu = 1};
    if (!import_qos(site, known))
        return false;
    cJSON *list = site->partitions.count ? json_add_array(site->document, "partitions") : NULL;
    for (size_t i = 0; i < site->partitions.count; i++) {
        cJSON *partition = json_add_object(list, NULL);
        if (!add_partition(site, &site->partitions.items[i], known, partition))
            return false;
        site->tiers_differ |= tier_of(partition) != tier_of(cJSON_GetArrayItem(list, 0));
    }
    for (cJSON *entry = list ? list->child : NULL; entry; entry = entry->next)
        if (!site->billing_differs)
            cJSON_DeleteItemFromObject(entry, "billing");
    return true;
}
