#include "study/results/typed.h"

#include "study/policy/deployment.h"
#include "study/results/measure.h"

#include <string.h>

static void read_numbers(const cJSON *object, const char *const *keys, int count, double *values)
{
    for (int i = 0; i < count; i++)
        values[i] = json_number(object, keys[i]);
}

static const cJSON *versus_of(const cJSON *subject, enum headline figure)
{
    return json_get(json_get(subject, "versus_baseline"), FIGURES[figure].path);
}

static struct change change_of(const cJSON *subject, enum headline figure)
{
    const cJSON *versus = versus_of(subject, figure);
    return (struct change){json_number(versus, "difference"), json_number(versus, "low"),
                           json_number(versus, "high"), json_text(versus, "verdict")};
}

static void read_headlines(const cJSON *json, struct policy_result *policy)
{
    for (enum headline figure = 0; figure < HEADLINES; figure++) {
        const cJSON *replicas = json_get(json_get(json, "replicas"), FIGURES[figure].path);
        policy->figures[figure] = figure_number(json, FIGURES[figure].path);
        policy->replicas[figure] =
            (struct estimate){json_number(replicas, "mean"), json_number(replicas, "low"),
                              json_number(replicas, "high")};
        policy->changes[figure] = change_of(json, figure);
    }
    policy->weeks = json_number(versus_of(json, HEADLINE_WAIT_MEAN), "weeks");
    policy->weeks_held = json_number(versus_of(json, HEADLINE_WAIT_MEAN), "weeks_held");
}

/* The figures by team of the first module that gives teams their shares. */
static const cJSON *shares_in(const cJSON *policy)
{
    const cJSON *module;
    cJSON_ArrayForEach (module, json_get(policy, "modules")) {
        const cJSON *teams = json_get(module, "by_team");
        if (teams && json_get(teams->child, "entitled_share"))
            return teams;
    }
    return NULL;
}

static group_results groups_of(struct arena *arena, const cJSON *policy, enum dimension by)
{
    group_results groups = {0};
    const cJSON *teams = by == BY_TEAM ? shares_in(policy) : NULL;
    const cJSON *group;
    cJSON_ArrayForEach (group, json_get(policy, DIMENSION_NAMES[by])) {
        const cJSON *shares = json_get(teams, group->string);
        double jobs[COUNTS];
        read_numbers(json_get(group, "jobs"), COUNT_NAMES, COUNTS, jobs);
        struct group_result read = {
            .name = group->string,
            .jobs = jobs[COUNT_TOTAL],
            .gpu_hours = json_number(group, "gpu_hours"),
            .unserved_jobs = jobs[COUNT_NEVER_STARTED] + jobs[COUNT_KILLED],
            .mean_wait = measure_read(arena, group, FIGURES[HEADLINE_WAIT_MEAN].path).value,
            .longest_wait = figure_number(group, FIGURES[HEADLINE_WAIT_MAX].path),
            .wait_change = change_of(group, HEADLINE_WAIT_MEAN),
            .has_shares = shares,
            .entitled_share = json_number(shares, "entitled_share"),
            .used_share = json_number(shares, "used_share"),
        };
        PUSH(arena, groups, read);
    }
    return groups;
}

static struct left_waiting_result left_waiting_of(const cJSON *left)
{
    return (struct left_waiting_result){json_number(left, "jobs"), json_number(left, "started"),
                                        json_number(left, "mean_wait"),
                                        json_number(left, "gpu_hours")};
}

static struct headroom_result headroom_of(const cJSON *headroom)
{
    return (struct headroom_result){headroom,
                                    json_flag(headroom, "met"),
                                    json_text(headroom, "fault"),
                                    json_number(headroom, "meets_up_to"),
                                    json_number(headroom, "misses_at"),
                                    json_number(headroom, "last_met_at")};
}

static double from_any_module(const cJSON *policy, const char *path)
{
    const cJSON *module;
    cJSON_ArrayForEach (module, json_get(policy, "modules"))
        if (figure_at(module, path))
            return figure_number(module, path);
    return NAN;
}

struct policy_result policy_read(struct arena *arena, const cJSON *json)
{
    const cJSON *freed = json_get(json, "no_longer_held");
    struct policy_result policy = {
        .json = json,
        .label = json_text(json, "label"),
        .stack = json_text(json, "stack"),
        .brief_stack = json_text(json, "brief_stack"),
        .action = json_text(json, "action"),
        .in_place_of = json_text(json, "in_place_of"),
        .incomplete = json_flag(json, "incomplete"),
        .has_replicas = json_get(json, "replicas"),
        .is_oracle = json_flag(json, "oracle"),
        .weighs_stranded = json_flag(json, "weighs_stranded"),
        .gpus = json_number(json, "gpus"),
        .installed_gpu_hours = json_number(json, "installed_gpu_hours"),
        .yearly_cost = measure_yearly_cost(json),
        .unserved_share = json_number(json, "unserved_share"),
        .payers = payers_read(arena, json),
        .no_longer_held = {json_number(freed, "gpus"), json_number(freed, "low"),
                           json_number(freed, "high")},
        .gpu_year = json_number(freed, "gpu_year"),
        .left_waiting = left_waiting_of(json_get(json, "left_waiting")),
        .headroom = headroom_of(json_get(json, "headroom")),
        .least_freed_gpu_hours = from_any_module(json, "freed_gpu_hours.low"),
        .most_freed_gpu_hours = from_any_module(json, "freed_gpu_hours.high"),
        .suited_batch_gpu_hours = from_any_module(json, "suited_batch_gpu_hours"),
        .carved_nodes = from_any_module(json, "carved_nodes"),
    };
    read_headlines(json, &policy);
    read_numbers(json_get(json, "modelled_speed"), MODELLED_NAMES, MODELLED_WAYS, policy.modelled);
    read_numbers(json_get(json, "jobs"), COUNT_NAMES, COUNTS, policy.jobs);
    read_numbers(json_get(json, "ledger"), LEDGER_NAMES, LEDGER_ROWS, policy.ledger);
    read_numbers(json_get(json, "wait_reasons"), REASON_NAMES, REASON_COUNT, policy.waited);
    /* From the ledger, since the results of release 1.0 have no kept_free_gpus. */
    for (enum reason reason = 0; reason < REASON_COUNT; reason++)
        policy.kept_free[reason] =
            ledger_kept_free(policy.ledger, reason, policy.installed_gpu_hours / policy.gpus);
    const cJSON *cause;
    cJSON_ArrayForEach (cause, json_get(json, "unserved"))
        PUSH(arena, policy.unserved,
             (struct unserved_result){cause->string, json_number(cause, "jobs"),
                                      json_number(cause, "gpu_hours")});
    for (enum dimension by = 0; by < DIMENSIONS; by++)
        policy.groups[by] = groups_of(arena, json, by);
    const cJSON *deployment = json_get(json, "deployment");
    const cJSON *lines;
    cJSON_ArrayForEach (lines, deployment)
        if (lines->string)
            PUSH(arena, policy.deployment,
                 (struct deployment_result){lines->string,
                                            json_texts(arena, deployment, lines->string),
                                            !strcmp(lines->string, DEPLOYMENT_NOTES)});
    return policy;
}

/* Of a hundred groups that a policy does not touch, five pass their own 95% interval. */
static void doubt_chance_findings(struct arena *arena, const group_results *groups, size_t replicas)
{
    struct tested_change *changes = NEW_ARRAY(arena, struct tested_change, groups->count);
    for (size_t i = 0; i < groups->count; i++) {
        struct change change = groups->items[i].wait_change;
        struct estimate estimate = {change.difference, change.low, change.high};
        changes[i] = versus_test_estimate(estimate, replicas);
    }
    const bool *stands = versus_beyond_chance(arena, changes, groups->count);
    for (size_t i = 0; i < groups->count; i++)
        if (!isnan(changes[i].chance) && !stands[i])
            groups->items[i].wait_change.verdict = "unclear";
}

const struct results *results_read(struct arena *arena, const cJSON *document)
{
    struct results *results = NEW(arena, struct results);
    *results = (struct results){document, preamble_read(arena, document),
                                .modules = module_figures_of(arena, document)};
    const cJSON *json;
    cJSON_ArrayForEach (json, json_get(document, "policies")) {
        struct policy_result policy = policy_read(arena, json);
        policy.is_baseline = !results->policies.count;
        if (!json_get(json, "unserved_share")) /* release 1.0 gave only the GPU-hours */
            policy.unserved_share =
                policy.figures[HEADLINE_UNSERVED] / results->about->trace.gpu_hours;
        for (int by = 0; by < DIMENSIONS && results->about->replicas > 1 && !policy.incomplete;
             by++)
            doubt_chance_findings(arena, &policy.groups[by], (size_t)results->about->replicas);
        PUSH(arena, results->policies, policy);
    }
    return results;
}

const struct policy_result *policy_labelled(const struct results *results, const char *label)
{
    EACH_POLICY (results, policy)
        if (policy->label && !strcmp(policy->label, label))
            return policy;
    return NULL;
}

text_list policy_lines(const struct policy_result *policy, const char *target)
{
    for (size_t i = 0; i < policy->deployment.count; i++)
        if (!strcmp(policy->deployment.items[i].target, target))
            return policy->deployment.items[i].lines;
    return (text_list){0};
}

const struct group_result *policy_group(const struct policy_result *policy, enum dimension by,
                                        const char *name)
{
    for (size_t i = 0; i < policy->groups[by].count; i++)
        if (!strcmp(policy->groups[by].items[i].name, name))
            return &policy->groups[by].items[i];
    return NULL;
}
