#include "study/validate/validate.h"

#include "base/error.h"
#include "study/results/envelope.h"
#include "study/results/figure_table.h"
#include "study/results/results.h"
#include "study/validate/diagnose.h"

#include <string.h>

/* Real Slurm differs from itself by 5 to 33% between runs of the same jobs. */
#define TRUSTED_ERROR 0.25
#define TRUSTED_GROUP_ERROR 0.35
#define ROUGH_FACTOR 2.0
#define ROUGH_GROUP_ERROR 0.75

/* A mean wait of this share of the mean run, kept between these seconds, is no queue to speak of.
 */
#define NEGLIGIBLE_SHARE 0.01
#define ALWAYS_NEGLIGIBLE 5.0
#define NEVER_NEGLIGIBLE 60.0

/* Of the jobs: with a recorded start, and started in the replay. */
#define LEAST_COVERAGE 0.9

enum { VALIDATION_FORMAT = 1, LEAST_GROUP = 10 };

static const enum dimension JUDGED[] = {BY_SIZE, BY_PARTITION, BY_TEAM, BY_USER};

struct check {
    struct arena *arena;
    const struct comparison *comparison;
    struct recorded recorded;
    size_t stack;
    enum dimension by; /* DIMENSIONS for all the jobs */
    size_t number;
};

static const struct group *group_in(const struct check *check, const struct totals *totals)
{
    static const struct group NOBODY;
    if (check->by == DIMENSIONS)
        return &totals->all;
    return check->number < totals->groups[check->by].count
               ? &totals->groups[check->by].items[check->number].group
               : &NOBODY;
}

static double recorded_figure(const struct check *check, enum headline figure)
{
    return figure_of_group(group_in(check, check->recorded.totals), figure);
}

/* The mean over the replicas, if there are any. */
static double simulated_figure(const struct check *check, enum headline figure)
{
    int64_t replicas = check->comparison->study->replicas;
    double sum = 0;
    for (int64_t replica = replicas ? 1 : 0; replica <= replicas; replica++)
        sum += figure_of_group(
            group_in(check, comparison_replay(check->comparison, check->stack, replica)->totals),
            figure);
    return sum / (double)(replicas ? replicas : 1);
}

/* NAN where nobody was recorded to wait, and the replay disagrees. */
static double relative(double difference, double recorded)
{
    return difference == 0 ? 0 : recorded > 0 ? difference / recorded : (double)NAN;
}

static void add_sides(const struct check *check, cJSON *parent)
{
    const struct totals *replayed = comparison_replay(check->comparison, check->stack, 0)->totals;
    for (int real = 1; real >= 0; real--) {
        cJSON *side = json_add_object(parent, real ? "recorded" : "simulated");
        const struct group *group = group_in(check, real ? check->recorded.totals : replayed);
        json_add_number(side, "jobs", (double)group->counts[COUNT_STARTED]);
        cJSON *wait = json_add_object(side, "wait");
        for (enum headline figure = HEADLINE_WAIT_MEAN; figure <= HEADLINE_WAIT_MAX; figure++)
            json_add_number(wait, strchr(FIGURES[figure].path, '.') + 1,
                            (real ? recorded_figure : simulated_figure)(check, figure));
    }
    double recorded = recorded_figure(check, HEADLINE_WAIT_MEAN);
    json_add_number(parent, "error",
                    relative(simulated_figure(check, HEADLINE_WAIT_MEAN) - recorded, recorded));
}

/* The waiting that the replay has in the wrong group, as a share of all that was recorded. Small
 * groups count as one, since chance rules each of them. */
static double group_error(struct check check, enum dimension by)
{
    const struct totals *totals = check.recorded.totals;
    double apart = 0;
    double small = 0;
    double all = 0;
    check.by = by;
    for (check.number = 0; check.number < totals->groups[by].count; check.number++) {
        double jobs = (double)group_in(&check, totals)->counts[COUNT_STARTED];
        double recorded = recorded_figure(&check, HEADLINE_WAIT_MEAN);
        double difference = simulated_figure(&check, HEADLINE_WAIT_MEAN) - recorded;
        if (isnan(difference))
            continue;
        all += jobs * recorded;
        if (jobs < LEAST_GROUP)
            small += jobs * difference;
        else
            apart += jobs * fabs(difference);
    }
    return relative(apart + fabs(small), all);
}

static double add_group_errors(const struct check *check, cJSON *parent)
{
    cJSON *errors = json_add_object(parent, "group_errors");
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(JUDGED); i++) {
        double error = group_error(*check, JUDGED[i]);
        json_add_number(errors, DIMENSION_NAMES[JUDGED[i]], error);
        worst = fmax(worst, error);
    }
    return worst;
}

static double negligible_wait(const struct recorded *recorded)
{
    return fmin(fmax(NEGLIGIBLE_SHARE * recorded->mean_run, ALWAYS_NEGLIGIBLE), NEVER_NEGLIGIBLE);
}

bool validation_has_queue(const struct recorded *recorded)
{
    const struct group *all = &recorded->totals->all;
    return (double)all->counts[COUNT_STARTED] >= LEAST_COVERAGE * (double)recorded->jobs &&
           group_mean_wait(all) > negligible_wait(recorded);
}

static const char *verdict_of(const struct check *check, const cJSON *sides, double worst_group)
{
    double recorded = figure_number(sides, "recorded.wait.mean");
    double simulated = figure_number(sides, "simulated.wait.mean");
    double least_jobs = LEAST_COVERAGE * (double)check->recorded.jobs;
    if (figure_number(sides, "simulated.jobs") < least_jobs)
        return "untrusted";
    if (figure_number(sides, "recorded.jobs") < least_jobs ||
        fmax(recorded, simulated) <= negligible_wait(&check->recorded))
        return "untested";
    if (fabs(json_number(sides, "error")) <= TRUSTED_ERROR && worst_group <= TRUSTED_GROUP_ERROR)
        return "trusted";
    bool is_near = simulated <= ROUGH_FACTOR * recorded && recorded <= ROUGH_FACTOR * simulated;
    return is_near && worst_group <= ROUGH_GROUP_ERROR ? "rough" : "untrusted";
}

static void add_brief(const struct check *check, cJSON *parent)
{
    json_add_text(parent, "label", check->comparison->policy_set->stacks.items[check->stack].label);
    json_add_number(parent, "jobs", (double)check->recorded.jobs);
    add_sides(check, parent);
    json_add_text(parent, "verdict", verdict_of(check, parent, add_group_errors(check, parent)));
}

cJSON *validation_brief(struct arena *arena, const struct comparison *comparison, size_t stack,
                        const struct recorded *recorded)
{
    cJSON *brief = json_document(arena);
    add_brief(&(struct check){arena, comparison, *recorded, stack, DIMENSIONS}, brief);
    return brief;
}

static bool open_check(struct arena *arena, const struct comparison *comparison,
                       struct check *check)
{
    *check = (struct check){arena, comparison, recorded_waits(arena, comparison), .by = DIMENSIONS};
    return check->recorded.totals->all.counts[COUNT_STARTED];
}

static bool has_starts(const struct trace *trace)
{
    for (size_t i = 0; i < trace->jobs.count; i++)
        if (trace->jobs.items[i].start != TIME_UNKNOWN)
            return true;
    return false;
}

bool validation_summarize(struct arena *arena, const struct comparison *comparison, cJSON *results,
                          fsim_error *error)
{
    struct study study = study_as_recorded(comparison->study);
    struct policy_set alone = {{comparison->policy_set->stacks.items, 1}};
    if (!has_starts(study.trace))
        return true;
    if (comparison->study->trace != study.trace &&
        !(comparison = compare_run(arena, &study, &alone, NULL, NULL, error)))
        return false;
    struct check check;
    if (open_check(arena, comparison, &check))
        add_brief(&check, json_add_object(results, "validation"));
    return true;
}

const char *validation_caution(struct arena *arena, const cJSON *brief)
{
    const char *verdict = json_text(brief, "verdict");
    bool is_rough = verdict && !strcmp(verdict, "rough");
    if (!is_rough && !(verdict && !strcmp(verdict, "untrusted")))
        return NULL;
    return arena_format(arena, "The baseline is %s. 'fleetsim validate' gives the likely causes.",
                        is_rough
                            ? "only a rough model of the recorded waits: trust the direction of a "
                              "large change, and not its size"
                            : "untrusted: it does not reproduce the recorded waits, so this "
                              "answer may not hold on the real cluster");
}

static void add_groups(struct check check, enum dimension by, cJSON *document)
{
    const struct totals *totals = check.recorded.totals;
    cJSON *groups = json_add_object(document, DIMENSION_NAMES[by]);
    check.by = by;
    for (check.number = 0; check.number < totals->groups[by].count; check.number++) {
        const char *name = totals->groups[by].items[check.number].name;
        if (name)
            add_sides(&check, json_add_object(groups, name));
    }
}

static void add_occupancy(const struct comparison *comparison, const struct occupancy *simulated,
                          cJSON *document)
{
    struct occupancy recorded = recorded_occupancy(comparison);
    cJSON *steps = json_add_array(document, "over_time");
    for (int i = 0; i < OCCUPANCY_STEPS; i++) {
        cJSON *step = json_add_object(steps, NULL);
        json_add_number(step, "from", time_in_seconds(occupancy_step(&recorded, i).from));
        for (int real = 1; real >= 0; real--) {
            const struct occupancy *occupancy = real ? &recorded : simulated;
            cJSON *side = json_add_object(step, real ? "recorded" : "simulated");
            json_add_number(side, "gpus", occupancy->gpus[i]);
            json_add_number(side, "waiting_jobs", occupancy->waiting_jobs[i]);
        }
    }
}

cJSON *validation_document(struct arena *arena, const struct comparison *comparison,
                           const struct occupancy *simulated, fsim_error *error)
{
    static const char *const TERMS[] = {
        "seed",   "replicas",         "shake",        "overrun", "inputs", "trace", "cluster",
        "window", "baseline_guessed", "baseline_fit", NULL};
    struct check check;
    if (!open_check(arena, comparison, &check)) {
        error_input(error, "no job of the window has a recorded start to compare with");
        error_remedy(error, "supply a start column, as sacct's Start");
        return NULL;
    }
    const cJSON *results = results_document(arena, comparison);
    const cJSON *policy = json_get(results, "policies")->child;
    cJSON *document = document_create(arena, VALIDATION_FORMAT);
    document_copy_keys(results, TERMS, document);
    add_brief(&check, document);
    document_copy_keys(policy, (const char *const[]){"stack", "brief_stack", "unserved", NULL},
                       document);
    if (json_get(policy, "replicas"))
        json_add_copy(json_get(document, "simulated"), "interval",
                      figure_at(policy, "replicas.wait.mean"));
    for (size_t i = 0; i < COUNT_OF(JUDGED); i++)
        add_groups(check, JUDGED[i], document);
    add_occupancy(comparison, simulated, document);
    text_list causes = validation_causes(arena, comparison, &check.recorded, document);
    json_add_texts(document, "causes", &causes);
    document_copy_keys(results, (const char *const[]){"assumptions", "warnings", NULL}, document);
    return document;
}
