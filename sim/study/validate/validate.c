#include "study/validate/validate.h"

#include "base/error.h"
#include "study/results/envelope.h"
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

const char *const TRUST_NAMES[TRUSTS] = {"trusted", "rough", "untested", "untrusted"};

const enum dimension JUDGED[JUDGED_COUNT] = {BY_SIZE, BY_PARTITION, BY_TEAM, BY_USER};

struct check {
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

double validation_error(double predicted, double recorded)
{
    return relative(predicted - recorded, recorded);
}

static struct sides sides_of(const struct check *check, const char *name)
{
    const struct totals *replayed = comparison_replay(check->comparison, check->stack, 0)->totals;
    struct sides sides = {name,
                          {(double)group_in(check, check->recorded.totals)->counts[COUNT_STARTED]},
                          {(double)group_in(check, replayed)->counts[COUNT_STARTED]}};
    for (enum headline figure = HEADLINE_WAIT_MEAN; figure <= HEADLINE_WAIT_MAX; figure++) {
        sides.recorded.figures[figure] = recorded_figure(check, figure);
        sides.simulated.figures[figure] = simulated_figure(check, figure);
    }
    sides.error = validation_error(sides.simulated.figures[HEADLINE_WAIT_MEAN],
                                   sides.recorded.figures[HEADLINE_WAIT_MEAN]);
    return sides;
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

static enum trust verdict_of(const struct brief *brief, const struct recorded *record)
{
    double recorded = brief->all.recorded.figures[HEADLINE_WAIT_MEAN];
    double simulated = brief->all.simulated.figures[HEADLINE_WAIT_MEAN];
    double worst_group = 0;
    for (size_t i = 0; i < JUDGED_COUNT; i++)
        worst_group = fmax(worst_group, brief->group_errors[JUDGED[i]]);
    if (brief->all.simulated.jobs < LEAST_COVERAGE * brief->jobs)
        return TRUST_UNTRUSTED;
    if (brief->all.recorded.jobs < LEAST_COVERAGE * brief->jobs ||
        fmax(recorded, simulated) <= negligible_wait(record))
        return TRUST_UNTESTED;
    if (fabs(brief->all.error) <= TRUSTED_ERROR && worst_group <= TRUSTED_GROUP_ERROR)
        return TRUST_TRUSTED;
    bool is_near = simulated <= ROUGH_FACTOR * recorded && recorded <= ROUGH_FACTOR * simulated;
    return is_near && worst_group <= ROUGH_GROUP_ERROR ? TRUST_ROUGH : TRUST_UNTRUSTED;
}

struct brief validation_brief(const struct comparison *comparison, size_t stack,
                              const struct recorded *recorded)
{
    struct check check = {comparison, *recorded, stack, DIMENSIONS};
    struct brief brief = {comparison->policy_set->stacks.items[stack].label, (double)recorded->jobs,
                          sides_of(&check, NULL)};
    for (size_t i = 0; i < JUDGED_COUNT; i++)
        brief.group_errors[JUDGED[i]] = group_error(check, JUDGED[i]);
    brief.verdict = verdict_of(&brief, recorded);
    return brief;
}

static void put_waits(const struct waits_result *waits, cJSON *object)
{
    json_add_number(object, "jobs", waits->jobs);
    cJSON *wait = json_add_object(object, "wait");
    for (enum headline figure = HEADLINE_WAIT_MEAN; figure <= HEADLINE_WAIT_MAX; figure++)
        json_add_number(wait, strchr(FIGURES[figure].path, '.') + 1, waits->figures[figure]);
}

static void put_sides(const struct sides *sides, cJSON *object)
{
    put_waits(&sides->recorded, json_add_object(object, "recorded"));
    put_waits(&sides->simulated, json_add_object(object, "simulated"));
    json_add_number(object, "error", sides->error);
}

void validation_put_brief(const struct brief *brief, cJSON *object)
{
    json_add_text(object, "label", brief->label);
    json_add_number(object, "jobs", brief->jobs);
    put_sides(&brief->all, object);
    cJSON *errors = json_add_object(object, "group_errors");
    for (size_t i = 0; i < JUDGED_COUNT; i++)
        json_add_number(errors, DIMENSION_NAMES[JUDGED[i]], brief->group_errors[JUDGED[i]]);
    json_add_text(object, "verdict", TRUST_NAMES[brief->verdict]);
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
    struct recorded recorded = recorded_waits(arena, comparison);
    struct brief brief = validation_brief(comparison, 0, &recorded);
    if (brief.all.recorded.jobs > 0)
        validation_put_brief(&brief, json_add_object(results, "validation"));
    return true;
}

const char *validation_caution(struct arena *arena, const cJSON *brief)
{
    const char *verdict = json_text(brief, "verdict");
    bool is_rough = verdict && !strcmp(verdict, "rough");
    if (!is_rough && !(verdict && !strcmp(verdict, "untrusted")))
        return NULL;
    return arena_format(arena, "The baseline is %s.",
                        is_rough
                            ? "only a rough model of the recorded waits: trust the direction of a "
                              "large change, and not its size"
                            : "untrusted: it does not reproduce the recorded waits, so this "
                              "answer may not hold on the real cluster");
}

static sides_list list_groups(struct arena *arena, struct check check)
{
    const struct totals *totals = check.recorded.totals;
    sides_list groups = {0};
    for (check.number = 0; check.number < totals->groups[check.by].count; check.number++) {
        const char *name = totals->groups[check.by].items[check.number].name;
        if (name)
            PUSH(arena, groups, sides_of(&check, name));
    }
    return groups;
}

const struct validation *validation_make(struct arena *arena, const struct comparison *comparison,
                                         const struct occupancy *simulated, fsim_error *error)
{
    const struct study *study = comparison->study;
    struct recorded recorded = recorded_waits(arena, comparison);
    if (!recorded.totals->all.counts[COUNT_STARTED]) {
        error_input(error, "no job of the window has a recorded start to compare with");
        error_remedy(error, "supply a start column, as sacct's Start");
        return NULL;
    }
    struct validation *validation = NEW(arena, struct validation);
    *validation = (struct validation){
        results_read(arena, results_document(arena, comparison)),
        validation_brief(comparison, 0, &recorded), .recorded = recorded_occupancy(comparison),
        .simulated = *simulated,
        .split = wait_split_make(arena, study->trace, study->cluster, comparison->window)};
    for (size_t i = 0; i < JUDGED_COUNT; i++)
        validation->groups[JUDGED[i]] =
            list_groups(arena, (struct check){comparison, recorded, .by = JUDGED[i]});
    validation->causes = validation_causes(arena, comparison, validation);
    return validation;
}

static void put_occupancy(const struct occupancy *occupancy, int step, cJSON *object)
{
    json_add_number(object, "gpus", occupancy->gpus[step]);
    json_add_number(object, "waiting_jobs", occupancy->waiting_jobs[step]);
}

static void put_time(const struct validation *validation, cJSON *steps)
{
    for (int i = 0; i < OCCUPANCY_STEPS; i++) {
        cJSON *step = json_add_object(steps, NULL);
        json_add_number(step, "from",
                        time_in_seconds(occupancy_step(&validation->recorded, i).from));
        put_occupancy(&validation->recorded, i, json_add_object(step, "recorded"));
        put_occupancy(&validation->simulated, i, json_add_object(step, "simulated"));
    }
}

cJSON *validation_document(struct arena *arena, const struct validation *validation)
{
    static const char *const TERMS[] = {
        "seed",   "replicas",         "shake",        "overrun", "inputs", "trace", "cluster",
        "window", "baseline_guessed", "baseline_fit", NULL};
    const cJSON *results = validation->results->json;
    const struct policy_result *policy = validation->results->policies.items;
    cJSON *document = document_create(arena, VALIDATION_FORMAT);
    document_copy_keys(results, TERMS, document);
    validation_put_brief(&validation->brief, document);
    document_copy_keys(policy->json,
                       (const char *const[]){"stack", "brief_stack", "unserved", NULL}, document);
    if (policy->has_replicas)
        json_add_copy(json_get(document, "simulated"), "interval",
                      figure_at(policy->json, "replicas.wait.mean"));
    for (size_t i = 0; i < JUDGED_COUNT; i++) {
        const sides_list *groups = &validation->groups[JUDGED[i]];
        cJSON *object = json_add_object(document, DIMENSION_NAMES[JUDGED[i]]);
        for (size_t j = 0; j < groups->count; j++)
            put_sides(&groups->items[j], json_add_object(object, groups->items[j].name));
    }
    put_time(validation, json_add_array(document, "over_time"));
    wait_split_put(&validation->split, document);
    json_add_texts(document, "causes", &validation->causes);
    document_copy_keys(results, (const char *const[]){"assumptions", "warnings", NULL}, document);
    return document;
}
