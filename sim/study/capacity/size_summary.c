#include "study/capacity/sizing.h"
#include "study/results/envelope.h"

static struct size_point point_of(const struct sizing *sizing, const struct trial *trial)
{
    const struct preamble *today = sizing->today->about;
    if (!trial)
        return (struct size_point){NULL, NAN, NAN, NAN, NAN, NAN};
    return (struct size_point){trial,
                               trial->at,
                               trial->nodes,
                               trial->gpus,
                               resize_yearly_cost(&sizing->group, trial->at, sizing->price) +
                                   trial->added_cost,
                               today->window.offered_load * today->cluster.gpus / trial->gpus};
}

static const char *reason_for_none(const struct sizing *sizing, const curve *tried)
{
    const struct trial *largest = &tried->items[tried->count - 1];
    text_list figures = {0};
    if (largest->fault)
        return arena_format(sizing->arena, "even at size %d %s", largest->at, largest->fault);
    for (size_t i = 0; i < sizing->targets.count; i++) {
        const char *path = sizing->targets.items[i].pattern;
        PUSH(sizing->arena, figures,
             arena_format(sizing->arena, "%s is %s", path,
                          measure_format(figure_find(&sizing->today->modules, path)->unit,
                                         largest->values[i])
                              .text));
    }
    const char *reason =
        !largest->held_by
            ? ""
            : arena_format(sizing->arena,
                           ". Most waiting there is for the reason %s. That is what stopped jobs "
                           "first: to see what a change would save, name its stack with -p",
                           largest->held_by);
    return arena_format(sizing->arena, "even at size %d, the largest tried, %s%s", largest->at,
                        text_join(sizing->arena, &figures, " and "), reason);
}

static struct sized_policy policy_of(const struct sizing *sizing, const struct policy_result *today,
                                     const curve *tried)
{
    const struct trial *first = curve_first_pass(tried);
    struct sized_policy policy = {today->label, today->stack, point_of(sizing, first),
                                  point_of(sizing, curve_steady_pass(tried)),
                                  first ? NULL : reason_for_none(sizing, tried)};
    for (const struct trial *trial = tried->items; trial < tried->items + tried->count; trial++) {
        PUSH(sizing->arena, policy.curve, point_of(sizing, trial));
        if (first && trial > first && !trial->met)
            PUSH(sizing->arena, policy.misses_again, trial->at);
    }
    return policy;
}

static void assume_resizing(const struct sizing *sizing, text_list *notes)
{
    const struct cluster *cluster = sizing->group.cluster;
    if (!cluster->is_pool)
        text_note(sizing->arena, notes,
                  "The group %.300s shrinks from its last node, and grows by copies of its "
                  "nodes%s.",
                  sizing->group.names,
                  cluster->levels.count ? ", which share no switch with today's" : "");
    if (cluster->teams.count)
        text_note(sizing->arena, notes,
                  "Teams' floors, and their limits on borrowing and lending, scale with the GPUs, "
                  "rounded down%s. Every other limit stays as it is.",
                  sizing->floors == FLOORS_SHARED ? ", but never rise above today's" : "");
    if (!isnan(sizing->price))
        text_note(sizing->arena, notes, "A GPU-hour costs %s, all year round.",
                  number_format(sizing->price).text);
    text_note(sizing->arena, notes,
              "A trace holds no demand that users withheld: with shorter waits they may ask for "
              "more. --load tests that.");
}

/* A short trace ends before its queue has grown long, so far too few nodes can pass. */
static void warn_of_overload(struct arena *arena, struct sizes *sizes)
{
    EACH_SIZED (sizes, policy)
        if (policy->fewest.offered_load > 1)
            text_note(arena, &sizes->warnings,
                      "At the fewest size for %s, the jobs ask for %.0f%% of the GPUs. Unless the "
                      "policy cuts that demand, the queue grows without end there, and a longer "
                      "trace would need more.",
                      policy->label, 100 * policy->fewest.offered_load);
}

static void add_notes(const struct sizing *sizing, struct sizes *sizes)
{
    const struct preamble *today = sizing->today->about;
    double hours = sizing->excused.unserved_gpu_hours;
    document_note_all(sizing->arena, &sizes->assumptions, &today->assumptions);
    document_note_all(sizing->arena, &sizes->warnings, &today->warnings);
    assume_resizing(sizing, &sizes->assumptions);
    if (sizing->today->policies.items->left_waiting.jobs > 0)
        text_note(
            sizing->arena, &sizes->assumptions,
            "A bound on waits must hold both without and with the jobs that never started at "
            "the site, each for as long as it stands in the queue. The worse figure is shown.");
    warn_of_overload(sizing->arena, sizes);
    if (today->validation.caution)
        PUSH(sizing->arena, sizes->warnings, today->validation.caution);
    if (sizing->excused.unserved_jobs > 0)
        text_note(sizing->arena, &sizes->warnings,
                  "The baseline leaves %s of the jobs (%s) unserved at any size. A stack "
                  "may leave as much, up to 1%% of the GPU-hours; a target on unserved_share "
                  "allows more. 'fleetsim compare' gives the causes.",
                  number_grouped(sizing->excused.unserved_jobs, 0).text,
                  measure_gpu_hours(sizing->arena, hours));
}

const struct sizes *sizing_summarize(const struct sizing *sizing)
{
    const struct cluster *cluster = sizing->group.cluster;
    struct trial *installed = NEW(sizing->arena, struct trial);
    *installed = (struct trial){sizing->group.size, .gpus = (double)cluster_gpu_count(cluster),
                                .nodes = (double)cluster->nodes.count};
    struct sizes *sizes = NEW(sizing->arena, struct sizes);
    *sizes = (struct sizes){sizing->today, sizing->targets, sizing->group.names,
                            cluster->is_pool ? "unit" : "node", point_of(sizing, installed)};
    const curve *tried = sizing->curves;
    EACH_POLICY (sizing->today, today) {
        struct sized_policy policy = policy_of(sizing, today, tried++);
        PUSH(sizing->arena, sizes->policies, policy);
    }
    add_notes(sizing, sizes);
    return sizes;
}
