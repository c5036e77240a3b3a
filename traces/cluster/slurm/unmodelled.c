/* The settings that bear on scheduling, and that no module stands for. */
#include "traces/cluster/slurm/site.h"

#include <string.h>
#include <strings.h>

/* Tables end with one that has no key. */
struct unmodelled {
    const char *key;
    const char *harmless; /* its values that are modelled, or that change nothing */
};

static const struct unmodelled OF_CLUSTER[] = {
    {"SchedulerType", "sched/backfill|sched/builtin"},
    {"SelectType", "select/cons_tres|select/cons_res"},
    {"PriorityType", "priority/basic|priority/multifactor"},
    {"PreemptType", "preempt/none|preempt/qos|preempt/partition_prio"},
    {"TopologyPlugin", "topology/none|topology/default|topology/flat|topology/tree|topology/block"},
    {"PriorityWeightAssoc", "0"},
    {"PriorityUsageResetPeriod", ""},
    {"PrioritySiteFactorPlugin", "site_factor/none|"},
    {"FairShareDampeningFactor", "1"},
    {"JobSubmitPlugins", ""},
    {"CliFilterPlugins", ""},
    {"JobRequeue", "1"},
    {"OverTimeLimit", "0/0 min"},
    {"CompleteWait", "0/0 sec"},
    {"ResvOverRun", "0/0 min"},
    {"Licenses", ""},
    {"BurstBufferType", ""},
    {"NodeFeaturesPlugins", ""},
    {"MCSPlugin", "mcs/none|"},
    {"FederationParameters", ""},
    {"SuspendTime", ""},
    {"Prolog", ""},
    {"Epilog", ""},
    {"PrologSlurmctld", ""},
    {"EpilogSlurmctld", ""},
    {0},
};

/* Settings that are lists. Every part but these is left out. */
static const struct unmodelled LISTS[] = {
    {"SchedulerParameters",
     "bf_interval/bf_window/bf_resolution/bf_max_job_test/bf_max_job_user/"
     "batch_sched_delay/sched_interval/preempt_youngest_first/requeue_delay/max_switch_wait"},
    {"SelectTypeParameters", "CR_Core/CR_CPU/CR_Core_Memory/CR_CPU_Memory/CR_LLN"},
    {"PriorityFlags", "NO_FAIR_TREE/FAIR_TREE/MAX_TRES/MAX_TRES_GRES"},
    {"PriorityParameters", ""},
    {"PreemptParameters", "youngest_first"},
    {"PreemptMode", "OFF/REQUEUE/CANCEL/SUSPEND"},
    {"TopologyParam", ""},
    {0},
};

static const struct unmodelled OF_PARTITION[] = {
    {"State", "UP/DOWN/INACTIVE/DRAIN"},
    {"OverSubscribe", "NO"},
    {"Shared", "NO"},
    {"ExclusiveUser", "NO"},
    {"ExclusiveTopo", "NO"},
    {"MinNodes", "0/1"},
    {"MaxCPUsPerNode", ""},
    {"MaxCPUsPerSocket", ""},
    {"OverTimeLimit", "0"},
    {"ReqResv", "NO"},
    {"Alternate", ""},
    {"SelectTypeParameters", ""},
    {"SuspendTime", ""},
    {"Exclusive", "NO"},
    {0},
};

static void list_settings(struct slurm_site *site, const struct record *record, const char *name,
                          const struct unmodelled *table)
{
    for (; table->key; table++) {
        const struct field *field = record_field(record, table->key);
        if (field && !is_spelt(field->value, table->harmless))
            config_omit(site->config, name, "%s=%s", table->key, field->value);
    }
}

static void list_parts(struct slurm_site *site, const struct unmodelled *list)
{
    struct record parts = field_parts(site->arena, record_field(site->config->config, list->key));
    for (size_t i = 0; i < parts.fields.count; i++) {
        const struct field *part = &parts.fields.items[i];
        bool is_flag = !strcmp(part->value, "yes");
        if (!is_spelt(part->key, list->harmless))
            config_omit(site->config, NULL, "%s=%s%s%s", list->key, part->key, is_flag ? "" : "=",
                        is_flag ? "" : part->value);
    }
}

/* Such as a later version of Slurm may add, or a misspelling may make. */
static void list_unknown(struct slurm_site *site)
{
    static const char *const FAMILIES[] = {"Priority", "Preempt", "Sched", "Select", "Topology"};
    static const char KNOWN[] =
        "PriorityType/PriorityFlags/PriorityParameters/PriorityDecayHalfLife/PriorityCalcPeriod/"
        "PriorityMaxAge/PriorityFavorSmall/PriorityUsageResetPeriod/PriorityWeightAge/"
        "PriorityWeightAssoc/PriorityWeightFairshare/PriorityWeightJobSize/PriorityWeightPartition/"
        "PriorityWeightQOS/PriorityWeightTRES/PrioritySiteFactorPlugin/PreemptType/PreemptMode/"
        "PreemptParameters/PreemptExemptTime/SchedulerType/SchedulerParameters/SchedulerTimeSlice/"
        "SelectType/SelectTypeParameters/TopologyPlugin/TopologyParam";
    const struct record *config = site->config->config;
    for (size_t i = 0; i < config->fields.count; i++) {
        const struct field *field = &config->fields.items[i];
        for (size_t at = 0; at < COUNT_OF(FAMILIES); at++)
            if (!strncasecmp(field->key, FAMILIES[at], strlen(FAMILIES[at])) &&
                !is_spelt(field->key, KNOWN))
                config_omit(site->config, NULL, "%s=%s", field->key, field->value);
    }
}

void slurm_list_unmodelled(struct slurm_site *site)
{
    const struct record *config = site->config->config;
    config_compare(site->config, config,
                   "SchedulerType/SchedulerParameters/PriorityType/PriorityWeightFairshare/"
                   "PriorityWeightAge/PriorityWeightJobSize/PriorityWeightPartition/"
                   "PriorityWeightQOS/PreemptType");
    if (!(config->fields.count + config->under->fields.count))
        config_omit(site->config, NULL,
                    "the site's settings: with no slurm.conf, Slurm's defaults are assumed");
    int release = config_release(site->config);
    if (release && release < 2311 && config->fields.count && !record_field(config, "SelectType"))
        config_omit(site->config, NULL, "SelectType=select/linear, the default before 23.11");
    list_settings(site, config, NULL, OF_CLUSTER);
    for (const struct unmodelled *list = LISTS; list->key; list++)
        list_parts(site, list);
    list_unknown(site);
    for (size_t i = 0; i < site->partitions.count; i++) {
        const struct record *partition = &site->partitions.items[i];
        list_settings(site, partition, partition->fields.items[0].value, OF_PARTITION);
    }
}
