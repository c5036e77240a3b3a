#include "study/validate/diagnose.h"

#include "study/results/figures.h"
#include "traces/period.h"

#include <string.h>

/* By this much a figure must differ to count as evidence. */
#define MARGIN 0.1

struct inquiry {
    struct arena *arena;
    const struct study *study;
    const struct stack *stack;
    const struct recorded *recorded;
    const cJSON *document;
    bool too_short, too_long; /* the simulated mean wait */
    text_list causes;
};

#define CAUSE(inquiry, ...) text_note((inquiry)->arena, &(inquiry)->causes, __VA_ARGS__)

static struct number_text grouped(double value)
{
    return number_grouped(value, 0);
}

static void look_at_coverage(struct inquiry *inquiry)
{
    const cJSON *document = inquiry->document;
    double unknown = json_number(document, "jobs") - figure_number(document, "recorded.jobs");
    if (unknown > 0)
        CAUSE(inquiry, "%s of the jobs have no recorded start, so the two sides cover other jobs.",
              grouped(unknown).text);
    if (figure_number(document, "recorded.wait.max") == 0)
        CAUSE(inquiry, "Every job is recorded to start as it arrives. The trace's submit times may "
                       "really be its starts.");
    const cJSON *cause;
    cJSON_ArrayForEach (cause, json_get(document, "unserved"))
        CAUSE(inquiry, "The replay does not serve %s of the jobs: %s.",
              grouped(json_number(cause, "jobs")).text, cause->string);
}

static void look_at_capacity(struct inquiry *inquiry)
{
    double gpus = figure_number(inquiry->document, "cluster.gpus");
    double most = 0;
    double most_simulated = 0;
    const cJSON *step;
    cJSON_ArrayForEach (step, json_get(inquiry->document, "over_time")) {
        most = fmax(most, figure_number(step, "recorded.gpus"));
        most_simulated = fmax(most_simulated, figure_number(step, "simulated.gpus"));
    }
    if (most > gpus * (1 + 1e-6))
        CAUSE(inquiry, "The recorded jobs held %s GPUs at once, and the cluster has %s.",
              grouped(ceil(most)).text, grouped(gpus).text);
    else if (inquiry->too_short && most < (1 - MARGIN) * most_simulated)
        CAUSE(
            inquiry,
            "The recorded jobs held about %s GPUs at most, and the replay uses %s. Nodes may have "
            "been down or reserved, a limit may be missing, or the export may lack jobs.",
            grouped(most).text, grouped(most_simulated).text);
    if (!inquiry->study->cluster->path)
        CAUSE(inquiry, "The cluster was inferred from the trace. Give the real one with -c; "
                       "import-slurm and import-kube make it.");
}

static void look_at_groups(struct inquiry *inquiry)
{
    static const struct setting HINTS[] = {
        {"by_user", "user: check the order (fairshare and its weights), and limits on each user"},
        {"by_team", "team: check the teams' shares, their earlier usage, floors and limits"},
        {"by_partition", "partition: check each one's nodes, tier and QOS"},
        {"by_size", "size of job: check backfill, the placer, and the weight of size"},
    };
    const cJSON *errors = json_get(inquiry->document, "group_errors");
    double overall = fabs(json_number(inquiry->document, "error"));
    for (size_t i = 0; i < COUNT_OF(HINTS); i++)
        if (json_number(errors, HINTS[i].name) > overall + 2 * MARGIN)
            CAUSE(inquiry, "The waits fall differently by %s.", HINTS[i].value);
}

static bool lets_jobs_pass(const struct stack *stack)
{
    for (size_t i = 0; i < stack->modules.count; i++)
        if (stack->modules.items[i].module->blocked)
            return true;
    return false;
}

static void look_at_stack(struct inquiry *inquiry)
{
    const struct stack *stack = inquiry->stack;
    if (inquiry->too_short && !stack_has(stack, "mainpass"))
        CAUSE(inquiry, "The stack schedules at once on every submit and end, which no real "
                       "scheduler does. For Slurm, import-slurm gives a stack with its habits.");
    if (inquiry->too_long && !lets_jobs_pass(stack))
        CAUSE(inquiry, "In this stack a job that does not fit blocks all behind it. If the site "
                       "lets them pass, add backfill or skip.");
    if (stack_has(stack, "backfill") && inquiry->recorded->unlimited > inquiry->recorded->jobs / 2)
        CAUSE(inquiry, "Most jobs have no time limit in the trace, so backfill finds few gaps.");
    if (inquiry->study->cluster->not_modelled.count)
        CAUSE(inquiry, "Some of the site's settings are not modelled: %s.",
              text_join(inquiry->arena, &inquiry->study->cluster->not_modelled, "; "));
}

static void look_at_trace(struct inquiry *inquiry)
{
    const struct study *study = inquiry->study;
    if (!inquiry->too_short)
        return;
    if (!inquiry->recorded->held)
        CAUSE(inquiry, "The trace has no eligible times, so holds and dependencies count as "
                       "recorded wait.");
    double dropped = 0;
    const cJSON *cause;
    cJSON_ArrayForEach (cause, figure_at(inquiry->document, "trace.dropped"))
        dropped += cause->valuedouble;
    if (dropped > MARGIN * (double)study->trace->jobs.count)
        CAUSE(inquiry,
              "%s rows were dropped, such as jobs that never started. They may have stood in the "
              "real queue.",
              grouped(dropped).text);
    if (!study->cluster->outages.count && !study->cluster->reservations.count)
        CAUSE(inquiry, "The cluster file has no outages or reservations, so all nodes are up "
                       "throughout.");
    if (study->window_kind == WINDOW_ALL || study->window.from <= trace_submits(study->trace).from)
        CAUSE(inquiry, "The replay begins with an empty cluster. A --window that begins later "
                       "starts it as it really stood.");
}

text_list validation_causes(struct arena *arena, const struct comparison *comparison,
                            const struct recorded *recorded, const cJSON *document)
{
    double real = figure_number(document, "recorded.wait.mean");
    double simulated = figure_number(document, "simulated.wait.mean");
    const char *verdict = json_text(document, "verdict");
    struct inquiry inquiry = {arena, comparison->study, &comparison->policy_set->stacks.items[0],
                              recorded, document};
    inquiry.too_short = simulated < (1 - MARGIN) * real;
    inquiry.too_long = simulated > (1 + MARGIN) * real;
    if (strcmp(verdict, "trusted") != 0)
        look_at_coverage(&inquiry);
    if (!strcmp(verdict, "trusted") || !strcmp(verdict, "untested"))
        return inquiry.causes;
    look_at_capacity(&inquiry);
    look_at_groups(&inquiry);
    look_at_stack(&inquiry);
    look_at_trace(&inquiry);
    if (!comparison->study->replicas)
        CAUSE(&inquiry, "This is one replay, and it may be chance, which replicas would tell.");
    return inquiry.causes;
}
