/* The site's own policy, as the stack `today`. */
#include "base/number.h"
#include "traces/slurm/site.h"

#include <math.h>
#include <string.h>

/* How one of Slurm's settings becomes a module's parameter. Tables end with one that has no key. */
struct translation {
    const char *keys, *parameter;
    const char *usual; /* Slurm's default, as the parameter; NULL if it is the module's too */
    fsim_time unit;    /* of a bare number, if it is a duration */
    const char *zero;  /* what 0 stands for, or NULL */
    double most;       /* if not 0: Slurm takes its default in place of a larger number */
};

static const struct translation FAIRSHARE[] = {
    {"PriorityDecayHalfLife", "half_life", NULL, FSIM_MINUTE},
    {"PriorityCalcPeriod", "period", NULL, FSIM_MINUTE},
    {"PriorityMaxAge", "max_age", NULL, FSIM_MINUTE, "1s"},
    {"PriorityWeightFairshare", "fairshare", "0"},
    {"PriorityWeightAge", "age"},
    {"PriorityWeightJobSize", "size"},
    {"PriorityWeightQOS", "qos"},
    {"PriorityWeightPartition", "partition"},
    {0},
};

static const struct translation BACKFILL[] = {
    {"bf_interval", "interval", "30s", FSIM_SECOND, "30s", 10800},
    {"bf_window", "window", "1d", FSIM_MINUTE, "1d", 43200},
    {"bf_resolution", "resolution", "1m", FSIM_SECOND, "1m", 3600},
    {"bf_max_job_test", "max_test", "500", 0, "500", 1000000},
    {"bf_max_job_user", "max_user", "all", 0, "all"},
    {0},
};

static const struct translation MAIN_PASS[] = {
    {"batch_sched_delay", "delay", "3s", FSIM_SECOND},
    {"sched_interval", "period", "1m", FSIM_SECOND, "1s"},
    {0},
};

static const struct translation PREEMPT[] = {
    {"PreemptExemptTime", "min_run", NULL, FSIM_MINUTE},
    {0},
};

static const struct translation REQUEUE[] = {
    {"requeue_delay/cred_expire", "requeue_delay", "2m", FSIM_SECOND},
    {0},
};

static const struct translation REQUEUE_BEFORE_25_11[] = {
    {"cred_expire", "requeue_delay", "2m", FSIM_SECOND},
    {0},
};

struct stacking {
    struct slurm_site *site;
    struct record settings; /* the lists of parameters taken apart, over the other settings */
    text_buffer text;
    bool has_parameters; /* the last module */
};

static void add_module(struct stacking *stack, const char *name)
{
    text_append(stack->site->arena, &stack->text, "%s%s", stack->text.count ? "+" : "", name);
    stack->has_parameters = false;
}

static void add_parameter(struct stacking *stack, const char *name, const char *value)
{
    text_append(stack->site->arena, &stack->text, "%c%s=%s", stack->has_parameters ? ',' : ':',
                name, value);
    stack->has_parameters = true;
}

static bool translate(struct stacking *stack, const struct translation *table)
{
    for (; table->keys; table++) {
        const struct field *field = record_field(&stack->settings, table->keys);
        fsim_time length = 0;
        double number = 0;
        if (table->unit ? !field_duration(field, table->unit, &length, stack->site->error)
                        : !field_number(field, &number, stack->site->error))
            return false;
        if (table->most > 0 &&
            (table->unit ? (double)length / (double)table->unit : number) > table->most) {
            text_note(stack->site->arena, &stack->site->dossier->warnings,
                      "%s=%s is out of Slurm's range, so its default holds", field->key,
                      field->value);
            field = NULL;
        }
        struct number_text value =
            table->unit ? duration_format(length) : number_format(floor(fmin(number, UINT32_MAX)));
        if (field && !length && number < 1 && table->zero)
            add_parameter(stack, table->parameter, table->zero);
        else if (field || table->usual)
            add_parameter(stack, table->parameter, field ? value.text : table->usual);
    }
    return true;
}

static bool is_set(const struct stacking *stack, const char *key, const char *part)
{
    return strcasestr(record_text(&stack->settings, key), part);
}

static bool has_weight(const struct stacking *stack, const char *key)
{
    const struct field *field = record_field(&stack->settings, key);
    return field && strcmp(field->value, "0") != 0;
}

static bool weighs_anything(const struct stacking *stack)
{
    for (const struct translation *entry = FAIRSHARE; entry->keys; entry++)
        if (!entry->unit && has_weight(stack, entry->keys))
            return !is_set(stack, "PriorityType", "basic");
    return false;
}

/* Without this file, what rests on it is not modelled. */
static void require(const struct stacking *stack, bool needed, const char *key, const char *what)
{
    if (needed && !json_get(stack->site->document, key))
        dossier_omit(stack->site->dossier, NULL, "%s", what);
}

static void add_billing(struct stacking *stack)
{
    const struct slurm_site *site = stack->site;
    add_parameter(stack, "bill_cpu", number_format(site->billing.cpu).text);
    add_parameter(stack, "bill_gpu", number_format(site->billing.gpu).text);
    add_parameter(stack, "bill_mem", number_format(site->billing.mem).text);
    if (site->billing_differs)
        add_parameter(stack, "partition_billing", "true");
    if (record_has_word(&stack->settings, "PriorityFlags", "MAX_TRES"))
        add_parameter(stack, "bill", "max");
    else if (record_has_word(&stack->settings, "PriorityFlags", "MAX_TRES_GRES"))
        add_parameter(stack, "bill", "max_plus_gpu");
}

static bool add_order(struct stacking *stack)
{
    if (stack->site->tiers_differ)
        add_module(stack, "tiers");
    add_module(stack, weighs_anything(stack) ? "fairshare" : "fifo");
    if (!weighs_anything(stack))
        return true;
    if (is_set(stack, "PriorityFlags", "NO_FAIR_TREE") ||
        is_set(stack, "PriorityFlags", "OBLIVIOUS"))
        add_parameter(stack, "algorithm", "classic");
    if (is_spelt(record_text(&stack->settings, "PriorityFavorSmall"), "yes/true/1"))
        add_parameter(stack, "favor_small", "true");
    require(stack, has_weight(stack, "PriorityWeightFairshare"), "teams",
            "the accounts' tree and shares: add what 'sacctmgr dump' or sshare prints");
    require(stack, has_weight(stack, "PriorityWeightQOS"), "qos",
            "the priority of each QOS: add what 'sacctmgr -P show qos' prints");
    if (!translate(stack, FAIRSHARE))
        return false;
    add_billing(stack);
    return true;
}

static bool add_passes(struct stacking *stack)
{
    if (!is_set(stack, "SchedulerType", "builtin") &&
        strcmp(record_text(&stack->settings, "bf_interval"), "-1") != 0) {
        add_module(stack, "backfill");
        add_parameter(stack, "depth", "all");
        if (!translate(stack, BACKFILL))
            return false;
        add_parameter(stack, "whole_nodes", "true");
        add_parameter(stack, "release", "30s");
    }
    if (!strcmp(record_text(&stack->settings, "sched_interval"), "-1"))
        dossier_omit(stack->site->dossier, NULL, "sched_interval=-1: the main pass still runs");
    add_module(stack, "mainpass");
    return translate(stack, MAIN_PASS);
}

static bool takes_least_loaded(const struct stacking *stack)
{
    const record_list *partitions = &stack->site->partitions;
    if (record_has_word(&stack->settings, "SelectTypeParameters", "CR_LLN"))
        return true;
    text_list spreading = {0};
    for (size_t i = 0; i < partitions->count; i++)
        if (record_has_word(&partitions->items[i], "LLN", "YES"))
            PUSH(stack->site->arena, spreading, partitions->items[i].fields.items[0].value);
    for (size_t i = 0; spreading.count < partitions->count && i < spreading.count; i++)
        dossier_omit(stack->site->dossier, spreading.items[i], "LLN=YES");
    return spreading.count && spreading.count == partitions->count;
}

static void add_placer(struct stacking *stack)
{
    const struct slurm_site *site = stack->site;
    /* With a topology.yaml, scontrol shows topology/flat beside the switches or blocks in use. */
    bool by_yaml = is_set(stack, "TopologyPlugin", "flat");
    bool by_tree = is_set(stack, "TopologyPlugin", "tree") || (by_yaml && site->has_switches);
    bool by_block = is_set(stack, "TopologyPlugin", "block") || (by_yaml && site->has_blocks);
    if (takes_least_loaded(stack)) {
        add_module(stack, "spread");
        dossier_omit(site->dossier, NULL, "that LLN counts free CPUs: spread counts free GPUs");
    } else if (by_block ? site->has_blocks : by_tree && site->has_switches) {
        add_module(stack, "topology");
        if (by_block)
            add_parameter(stack, "wait", "never");
        dossier_omit(site->dossier, NULL, "jobs' %s", by_block ? "--segment" : "--switches");
    } else {
        add_module(stack, "adjacent");
        if (by_tree || by_block)
            dossier_omit(site->dossier, NULL, "the topology: add topology.conf");
    }
}

static bool add_preemption(struct stacking *stack)
{
    bool by_qos = is_set(stack, "PreemptType", "qos");
    if (!by_qos && !is_set(stack, "PreemptType", "partition_prio"))
        return true;
    const char *fate = slurm_fate_of(stack->site, &stack->settings, NULL);
    if (by_qos && (!fate || is_set(stack, "PreemptMode", "OFF")))
        return true;
    add_module(stack, "preempt");
    add_parameter(stack, "by", by_qos ? "qos" : "partition");
    add_parameter(stack, "victims", fate ? fate : "never");
    bool by_age = record_field(&stack->settings, "youngest_first/preempt_youngest_first");
    add_parameter(stack, "first", by_age ? "youngest_of_all" : "smallest");
    require(stack, by_qos, "qos",
            "which QOS preempts which: add what 'sacctmgr -P show qos' prints");
    if (by_qos && !has_weight(stack, "PriorityWeightQOS"))
        dossier_omit(stack->site->dossier, NULL, "that a job which can preempt is tried first");
    const char *version = record_text(&stack->settings, "SLURM_VERSION");
    bool is_older = *version && strcmp(version, "25.11") < 0;
    return translate(stack, PREEMPT) && translate(stack, is_older ? REQUEUE_BEFORE_25_11 : REQUEUE);
}

bool slurm_import_stack(struct slurm_site *site)
{
    static const char *const LISTS[] = {"AuthInfo", "SchedulerParameters", "PreemptParameters"};
    const struct record *config = site->dossier->config;
    struct stacking stack = {site, {.under = config}};
    if (text_starts_with(record_text(config, "SLURM_VERSION"), "20."))
        PUSH(site->arena, stack.settings.fields, (struct field){"bf_max_job_test", "100"});
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        struct record parts = field_parts(site->arena, record_field(config, LISTS[i]));
        record_add_all(site->arena, &stack.settings, &parts);
    }
    if (!add_order(&stack) || !add_passes(&stack))
        return false;
    add_placer(&stack);
    if (site->has_limits)
        add_module(&stack, "limits");
    if (!add_preemption(&stack))
        return false;
    json_add_text(json_add_object(site->document, "policies"), "today", stack.text.items);
    return true;
}
