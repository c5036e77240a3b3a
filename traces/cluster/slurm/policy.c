/* The site's own policy, as the stack `today`. */
#include "base/number.h"
#include "cluster/cluster.h"
#include "traces/cluster/slurm/site.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How one of Slurm's settings becomes a module's parameter. Tables end with one that has no key. */
struct translation {
    const char *keys, *parameter;
    const char *usual;  /* Slurm's default, as the parameter; NULL if it is the module's too */
    fsim_time unit;     /* of a bare number, if it is a duration */
    const char *zero;   /* what 0 stands for, or NULL */
    double least, most; /* of a part of a list: outside them, Slurm takes its default */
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

/* The parts of PriorityWeightTRES. */
static const struct setting TRES_WEIGHTS[] = {
    {"gres/gpu", "tres_gpu"}, {"cpu", "tres_cpu"}, {"mem", "tres_mem"}, {"node", "tres_node"}};

static const struct translation SWITCH_WAIT = {"max_switch_wait", .most = INT_MAX};

static const struct translation BACKFILL[] = {
    {"bf_interval", "interval", "30s", FSIM_SECOND, NULL, 1, 10800},
    {"bf_window", "window", "1d", FSIM_MINUTE, NULL, 1, 43200},
    {"bf_resolution", "resolution", "1m", FSIM_SECOND, NULL, 1, 3600},
    {"bf_max_job_test", "max_test", "500", 0, NULL, 1, 1000000},
    {"bf_max_job_user", "max_user", "all", 0, "all", 0, INT_MAX},
    {"bf_max_job_array_resv", "max_array", NULL, 0, "1", 0, 1000},
    {0},
};

static const struct translation MAIN_PASS[] = {
    {"batch_sched_delay", "delay", "3s", FSIM_SECOND, NULL, 0, INT_MAX},
    {"sched_interval", "period", "1m", FSIM_SECOND, "1s", 0, INT_MAX},
    {0},
};

static const struct translation PREEMPT[] = {
    {"PreemptExemptTime", "min_run", NULL, FSIM_MINUTE},
    {0},
};

static const struct translation REQUEUE_DELAY[] = {
    {"requeue_delay", "requeue_delay", "2m", FSIM_SECOND, NULL, 0, INT_MAX},
    {0},
};

/* Without requeue_delay, a job waits until its credentials have expired. */
static const struct translation CREDENTIALS[] = {
    {"cred_expire", "requeue_delay", "2m", FSIM_SECOND, NULL, 5, INT_MAX},
    {0},
};

/* The releases that changed a default, or brought a setting. */
enum {
    TESTS_500_JOBS = 2108,
    MULTIFACTOR_BY_DEFAULT = 2311,
    ESTIMATES_EXACTLY = 2505,
    HAS_REQUEUE_DELAY = 2511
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

/* Slurm reads a part of a list with atoi, so bf_window=7d is 7 minutes. NULL for the default. */
static const struct field *as_slurm_reads(const struct stacking *stack,
                                          const struct translation *entry,
                                          const struct field *field)
{
    struct arena *arena = stack->site->arena;
    text_list *warnings = &stack->site->config->warnings;
    char *rest;
    long number = strtol(field->value, &rest, 10);
    if (rest == field->value)
        return field;
    if ((double)number < entry->least || (double)number > entry->most) {
        text_note(arena, warnings, "%s=%s is out of Slurm's range, so its default holds",
                  field->key, field->value);
        return NULL;
    }
    if (*rest)
        text_note(arena, warnings, "%s=%s counts as %ld, since Slurm reads only its first digits",
                  field->key, field->value, number);
    struct field *read = NEW(arena, struct field);
    *read =
        (struct field){field->key, arena_format(arena, "%ld", number), field->path, field->line};
    return read;
}

static bool translate(struct stacking *stack, const struct translation *table)
{
    for (; table->keys; table++) {
        const struct field *field = record_field(&stack->settings, table->keys);
        fsim_time length = 0;
        double number = 0;
        if (field && table->most > 0)
            field = as_slurm_reads(stack, table, field);
        if (table->unit ? !field_duration(field, table->unit, &length, stack->site->error)
                        : !field_number(field, &number, stack->site->error))
            return false;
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

static bool is_before(const struct stacking *stack, int release)
{
    int own = config_release(stack->site->config);
    return own && own < release;
}

static bool is_multifactor(const struct stacking *stack)
{
    struct config *config = stack->site->config;
    if (record_field(&stack->settings, "PriorityType"))
        return !is_set(stack, "PriorityType", "basic");
    bool is_basic = is_before(stack, MULTIFACTOR_BY_DEFAULT);
    if (is_basic || !config_release(config))
        text_note(config->arena, &config->warnings,
                  "no PriorityType is stated, so it is taken as %s; 'scontrol show config' would "
                  "settle it",
                  is_basic ? "basic, the default before Slurm 23.11, and the weights do not count"
                           : "multifactor, the default from Slurm 23.11");
    return !is_basic;
}

static struct record tres_weights(const struct stacking *stack)
{
    return field_parts(stack->site->arena, record_field(&stack->settings, "PriorityWeightTRES"));
}

static bool weighs_anything(const struct stacking *stack)
{
    for (const struct translation *entry = FAIRSHARE; entry->keys; entry++)
        if (!entry->unit && has_weight(stack, entry->keys))
            return is_multifactor(stack);
    struct record parts = tres_weights(stack);
    for (size_t i = 0; i < parts.fields.count; i++)
        if (strcmp(parts.fields.items[i].value, "0") != 0)
            return is_multifactor(stack);
    return false;
}

/* Without this file, what rests on it is not modelled. */
static void require(const struct stacking *stack, bool needed, const char *key, const char *what)
{
    if (needed && !json_get(stack->site->document, key))
        config_omit(stack->site->config, NULL, "%s", what);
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

/* A weight may be negative. */
static bool add_tres_weight(struct stacking *stack, const struct field *part)
{
    const char *parameter = NULL;
    for (size_t i = 0; i < COUNT_OF(TRES_WEIGHTS); i++)
        parameter = strcasecmp(part->key, TRES_WEIGHTS[i].name) ? parameter : TRES_WEIGHTS[i].value;
    struct field size = {part->key, part->value + (*part->value == '-'), part->path, part->line};
    double weight = 0;
    if (parameter && !field_number(&size, &weight, stack->site->error))
        return false;
    if (!parameter)
        config_omit(stack->site->config, NULL, "PriorityWeightTRES of %s", part->key);
    else if (weight > 0)
        add_parameter(
            stack, parameter,
            number_format(fmin(weight, UINT32_MAX) * (size.value == part->value ? 1 : -1)).text);
    return true;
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
    struct record parts = tres_weights(stack);
    for (const struct field *part = parts.fields.items;
         part < parts.fields.items + parts.fields.count; part++)
        if (!add_tres_weight(stack, part))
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
        if (config_release(stack->site->config) < ESTIMATES_EXACTLY)
            add_parameter(stack, "release", "30s");
    }
    if (!strcmp(record_text(&stack->settings, "sched_interval"), "-1"))
        config_omit(stack->site->config, NULL, "sched_interval=-1: the main pass still runs");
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
        config_omit(stack->site->config, spreading.items[i], "LLN=YES");
    return spreading.count && spreading.count == partitions->count;
}

/* In Slurm, blocks go before LLN, and LLN before a tree. */
static void add_placer(struct stacking *stack)
{
    const struct slurm_site *site = stack->site;
    if (!site->has_blocks && takes_least_loaded(stack)) {
        add_module(stack, "spread");
        config_omit(site->config, NULL, "that LLN counts free CPUs: spread counts free GPUs");
    } else if (site->has_blocks || site->has_switches) {
        add_module(stack, "topology");
        if (site->has_blocks)
            add_parameter(stack, "wait", "never");
    } else {
        add_module(stack, "adjacent");
    }
}

/* Only the tree plug-in heeds --switches. */
static bool add_switch_wait(const struct stacking *stack)
{
    const struct slurm_site *site = stack->site;
    const struct field *field = record_field(&stack->settings, SWITCH_WAIT.keys);
    fsim_time wait = site->has_switches ? USUAL_SWITCH_WAIT : 0;
    if (field && wait &&
        !field_duration(as_slurm_reads(stack, &SWITCH_WAIT, field), FSIM_SECOND, &wait,
                        site->error))
        return false;
    if (json_get(site->document, "levels") && wait != USUAL_SWITCH_WAIT)
        json_add_text(site->document, "max_switch_wait", duration_format(wait).text);
    return true;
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
        config_omit(stack->site->config, NULL, "that a job which can preempt is tried first");
    bool has_delay =
        record_field(&stack->settings, "requeue_delay") && !is_before(stack, HAS_REQUEUE_DELAY);
    return translate(stack, PREEMPT) && translate(stack, has_delay ? REQUEUE_DELAY : CREDENTIALS);
}

bool slurm_import_stack(struct slurm_site *site)
{
    static const char *const LISTS[] = {"AuthInfo", "SchedulerParameters", "PreemptParameters"};
    const struct record *config = site->config->config;
    struct stacking stack = {site, {.under = config}};
    if (is_before(&stack, TESTS_500_JOBS))
        PUSH(site->arena, stack.settings.fields, (struct field){"bf_max_job_test", "100"});
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        struct record parts = field_parts(site->arena, record_field(config, LISTS[i]));
        for (size_t at = parts.fields.count; at--;) /* of two with one key, Slurm finds the first */
            PUSH(site->arena, stack.settings.fields, parts.fields.items[at]);
    }
    if (!add_order(&stack) || !add_passes(&stack))
        return false;
    add_placer(&stack);
    if (site->has_limits)
        add_module(&stack, "limits");
    if (!add_preemption(&stack) || !add_switch_wait(&stack))
        return false;
    json_add_text(json_add_object(site->document, "policies"), "today", stack.text.items);
    return true;
}
