#include "study/validate/diagnose.h"

#include "study/validate/overtaking.h"

#include <string.h>

/* By this much a figure must differ to count as evidence. */
#define MARGIN 0.1

enum { MOST_NAMED = 3 };

struct inquiry {
    struct arena *arena;
    const struct comparison *comparison;
    const struct validation *validation;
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
    const struct brief *brief = &inquiry->validation->brief;
    double unknown = brief->jobs - brief->all.recorded.jobs;
    if (unknown > 0)
        CAUSE(inquiry, "%s of the jobs have no recorded start, so the two sides cover other jobs.",
              grouped(unknown).text);
    if (brief->all.recorded.figures[HEADLINE_WAIT_MAX] == 0)
        CAUSE(inquiry, "Every job is recorded to start as it arrives. The trace's submit times may "
                       "really be its starts.");
    const struct policy_result *policy = inquiry->validation->results->policies.items;
    for (size_t i = 0; i < policy->unserved.count; i++)
        CAUSE(inquiry, "The replay does not serve %s of the jobs: %s.",
              grouped(policy->unserved.items[i].jobs).text, policy->unserved.items[i].cause);
}

static double most_gpus(const struct occupancy *occupancy)
{
    double most = 0;
    for (int step = 0; step < OCCUPANCY_STEPS; step++)
        most = fmax(most, occupancy->gpus[step]);
    return most;
}

static const char *gpus_text(const struct inquiry *inquiry, double gpus)
{
    return arena_format(inquiry->arena, "%s %s%s", grouped(gpus).text,
                        inquiry->validation->results->about->unit, gpus == 1 ? "" : "s");
}

static void look_at_capacity(struct inquiry *inquiry)
{
    const struct validation *validation = inquiry->validation;
    double gpus = validation->results->about->cluster.gpus;
    double most = most_gpus(&validation->recorded);
    if (most > gpus * (1 + 1e-6))
        CAUSE(inquiry, "The recorded jobs held %s at once, and the cluster has %s.",
              gpus_text(inquiry, ceil(most)), grouped(gpus).text);
    else if (inquiry->too_short && most < (1 - MARGIN) * most_gpus(&validation->simulated))
        CAUSE(inquiry, "The recorded jobs held about %s at most, and the replay uses %s.",
              gpus_text(inquiry, round(most)), grouped(most_gpus(&validation->simulated)).text);
}

/* The groups that had the most of that part, as " 40% of that is user ann's, 12% user bob's." */
static const char *bearers(const struct inquiry *inquiry, const char *kind,
                           const waiting_list *groups, enum wait_part part)
{
    double all = inquiry->validation->split.all.parts[part];
    text_list named = {0};
    bool *is_named = NEW_ARRAY(inquiry->arena, bool, groups->count);
    while (named.count < MOST_NAMED && groups->count > 1) {
        const struct waiting *most = NULL;
        for (const struct waiting *group = groups->items; group < groups->items + groups->count;
             group++)
            if (!is_named[group - groups->items] && *group->name &&
                group->parts[part] > (most ? most->parts[part] : MARGIN * all))
                most = group;
        if (!most)
            break;
        is_named[most - groups->items] = true;
        text_note(inquiry->arena, &named, "%s (%.0f%%)", most->name, 100 * most->parts[part] / all);
    }
    return named.count ? arena_format(inquiry->arena, " By %s, the most fell on %s.", kind,
                                      text_join(inquiry->arena, &named, ", "))
                       : "";
}

static void say_part(struct inquiry *inquiry, enum wait_part part, const char *lead)
{
    const struct wait_split *split = &inquiry->validation->split;
    if (waiting_share(&split->all, part) > MARGIN)
        CAUSE(inquiry, "%.0f%% of the recorded wait passed while %s. %s%s%s",
              100 * waiting_share(&split->all, part), WAIT_PART_NAMES[part].meaning, lead,
              bearers(inquiry, "user", &split->by_user, part),
              bearers(inquiry, "partition", &split->by_partition, part));
}

/* A replay that waits too little lacks whatever kept jobs from the room that there was. */
static void look_at_split(struct inquiry *inquiry)
{
    const struct wait_split *split = &inquiry->validation->split;
    if (!inquiry->too_short)
        return;
    say_part(inquiry, WAIT_ROOM,
             "A rule held those jobs back, such as a limit, a hold or a constraint.");
    say_part(inquiry, WAIT_BRIEF_ROOM, "That room went to other jobs, or was kept for them.");
    if (split->unstated_down > MARGIN / 2 * split->all.total)
        CAUSE(inquiry,
              "%.0f%% of the recorded wait passed while the machine seems to have been down, and "
              "the replay's cluster is up.%s",
              100 * split->unstated_down / split->all.total,
              inquiry->comparison->study->cluster->outages.count
                  ? ""
                  : " 'fleetsim calibrate' writes such outages into a cluster file.");
}

static void look_at_groups(struct inquiry *inquiry)
{
    const struct brief *brief = &inquiry->validation->brief;
    for (size_t i = 0; i < JUDGED_COUNT; i++)
        if (brief->group_errors[JUDGED[i]] > fabs(brief->all.error) + 2 * MARGIN)
            CAUSE(inquiry, "The waits fall differently by %s: %.0f%% of the waiting is misplaced.",
                  DIMENSION_NAMES[JUDGED[i]] + strlen("by_"), 100 * brief->group_errors[JUDGED[i]]);
}

static bool lets_jobs_pass(const struct stack *stack)
{
    for (size_t i = 0; i < stack->modules.count; i++)
        if (stack->modules.items[i].module->blocked)
            return true;
    return false;
}

static void look_at_rules(struct inquiry *inquiry)
{
    const struct study *study = inquiry->comparison->study;
    double overtaken = overtaken_share(inquiry->arena, study->trace, false);
    if (inquiry->too_long && overtaken > MOST_OVERTAKEN_IF_STRICT &&
        !lets_jobs_pass(inquiry->comparison->policy_set->stacks.items))
        CAUSE(inquiry,
              "As recorded, later jobs passed %.0f%% of those that waited. In this stack a job "
              "that does not fit blocks all behind it.",
              100 * overtaken);
    if (study->cluster->not_modelled.count)
        CAUSE(inquiry, "Some of the site's settings are not modelled: %s.",
              text_join(inquiry->arena, &study->cluster->not_modelled, "; "));
}

text_list validation_causes(struct arena *arena, const struct comparison *comparison,
                            const struct validation *validation)
{
    const struct brief *brief = &validation->brief;
    double real = brief->all.recorded.figures[HEADLINE_WAIT_MEAN];
    double simulated = brief->all.simulated.figures[HEADLINE_WAIT_MEAN];
    struct inquiry inquiry = {arena, comparison, validation};
    inquiry.too_short = simulated < (1 - MARGIN) * real;
    inquiry.too_long = simulated > (1 + MARGIN) * real;
    if (brief->verdict != TRUST_TRUSTED)
        look_at_coverage(&inquiry);
    if (brief->verdict == TRUST_TRUSTED || brief->verdict == TRUST_UNTESTED)
        return inquiry.causes;
    look_at_capacity(&inquiry);
    look_at_split(&inquiry);
    look_at_groups(&inquiry);
    look_at_rules(&inquiry);
    return inquiry.causes;
}
