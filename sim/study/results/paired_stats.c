#include "study/results/paired_stats.h"

#include "study/results/figure_table.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

/* Of a 95% interval. */
static const double CHANCE = 0.05;

/* One figure, of all the jobs or of a group. */
struct subject {
    const struct comparison *comparison;
    enum headline figure;
    enum dimension by; /* DIMENSIONS for all the jobs */
    size_t number;
    double *samples; /* room for one from each replica */
};

static double value_of(const struct subject *subject, size_t stack, int64_t replica)
{
    const struct totals *totals = comparison_replay(subject->comparison, stack, replica)->totals;
    if (subject->by == DIMENSIONS)
        return figure_of_totals(totals, subject->comparison->window, subject->figure);
    if (subject->number >= totals->groups[subject->by].count)
        return NAN;
    return figure_of_group(&totals->groups[subject->by].items[subject->number].group,
                           subject->figure);
}

double versus_difference(double value, double baseline)
{
    return fabs(value - baseline) <= 1e-9 * fabs(baseline) ? 0 : value - baseline;
}

static double sample_of(const struct subject *subject, size_t stack, int64_t replica, bool paired)
{
    double value = value_of(subject, stack, replica);
    return paired ? versus_difference(value, value_of(subject, 0, replica)) : value;
}

struct estimate versus_estimate(const double *samples, size_t count)
{
    double mean = gsl_stats_mean(samples, 1, count);
    double margin = gsl_cdf_tdist_Pinv(1 - CHANCE / 2, (double)count - 1) *
                    gsl_stats_sd_m(samples, 1, count, mean) / sqrt((double)count);
    return (struct estimate){mean, mean - margin, mean + margin};
}

/* Student's test, two-sided. `error` is the mean's standard error. */
static struct tested_change test_mean(double mean, double error, size_t count)
{
    if (error > 0)
        return (struct tested_change){mean,
                                      2 * gsl_cdf_tdist_Q(fabs(mean) / error, (double)count - 1)};
    return (struct tested_change){mean, error == 0 && mean != 0 ? 0 : (double)NAN};
}

struct tested_change versus_test_samples(const double *differences, size_t count)
{
    double mean = gsl_stats_mean(differences, 1, count);
    return test_mean(mean, gsl_stats_sd_m(differences, 1, count, mean) / sqrt((double)count),
                     count);
}

struct tested_change versus_test_estimate(struct estimate difference, size_t count)
{
    double quantile = gsl_cdf_tdist_Qinv(CHANCE / 2, (double)count - 1);
    return test_mean(difference.mean, (difference.high - difference.mean) / quantile, count);
}

/* The largest p-value that stands, among the changes of that sign; -1 if none does. */
static double most_chance(const struct tested_change *changes, size_t count, int sign,
                          double *chances)
{
    size_t tested = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(changes[i].chance))
            chances[tested++] = changes[i].mean * sign > 0 ? changes[i].chance : 1;
    gsl_sort(chances, 1, tested);
    for (size_t rank = tested; rank; rank--)
        if (chances[rank - 1] <= CHANCE * (double)rank / (double)tested)
            return chances[rank - 1];
    return -1;
}

/* Rises and falls are judged apart, or many real gains would lower the bar for a loss. */
const bool *versus_beyond_chance(struct arena *arena, const struct tested_change *changes,
                                 size_t count)
{
    double *room = NEW_ARRAY(arena, double, count);
    double of_falls = most_chance(changes, count, -1, room);
    double of_rises = most_chance(changes, count, 1, room);
    bool *stands = NEW_ARRAY(arena, bool, count);
    for (size_t i = 0; i < count; i++)
        stands[i] = changes[i].chance <= (changes[i].mean > 0 ? of_rises : of_falls);
    return stands;
}

/* The mean over the replicas and Student's 95% interval; with none, the unshaken value alone. */
static struct estimate estimate_of(const struct subject *subject, size_t stack, bool paired)
{
    size_t count = (size_t)subject->comparison->study->replicas;
    if (!count) {
        double value = sample_of(subject, stack, 0, paired);
        return (struct estimate){value, value, value};
    }
    for (size_t i = 0; i < count; i++)
        subject->samples[i] = sample_of(subject, stack, (int64_t)i + 1, paired);
    return versus_estimate(subject->samples, count);
}

static size_t jobs_unserved(const struct group *group)
{
    return group->counts[COUNT_NEVER_STARTED] + group->counts[COUNT_KILLED];
}

/* Jobs with no GPUs have no GPU-hours, so where those are equal the count of jobs decides. */
static bool serves_less(const struct comparison *comparison, size_t stack)
{
    for (int64_t replica = 0; replica <= comparison->study->replicas; replica++) {
        const struct group *own = &comparison_replay(comparison, stack, replica)->totals->all;
        const struct group *baseline = &comparison_replay(comparison, 0, replica)->totals->all;
        double more = versus_difference(own->unserved_gpu_hours, baseline->unserved_gpu_hours);
        if (more > 0 || (more == 0 && jobs_unserved(own) > jobs_unserved(baseline)))
            return true;
    }
    return false;
}

static const char *verdict_of(const struct subject *subject, struct estimate difference)
{
    enum direction direction = FIGURES[subject->figure].direction;
    if (!subject->comparison->study->replicas || direction == NEITHER_IS_BETTER ||
        !(difference.low > 0 || difference.high < 0))
        return "unclear";
    return difference.mean * (int)direction > 0 ? "better" : "worse";
}

static cJSON *add_estimate(cJSON *parent, const struct subject *subject, const char *key,
                           struct estimate estimate)
{
    cJSON *object = json_add_object(parent, FIGURES[subject->figure].path);
    json_add_number(object, key, estimate.mean);
    if (subject->comparison->study->replicas) {
        json_add_number(object, "low", estimate.low);
        json_add_number(object, "high", estimate.high);
    }
    return object;
}

static void describe(struct arena *arena, struct subject subject, enum headline end, size_t stack,
                     cJSON *object)
{
    int64_t count = subject.comparison->study->replicas;
    bool incomplete = serves_less(subject.comparison, stack);
    cJSON *replicas = count ? json_add_object(object, "replicas") : NULL;
    cJSON *versus = stack ? json_add_object(object, "versus_baseline") : NULL;
    subject.samples = NEW_ARRAY(arena, double, count);
    for (; subject.figure < end; subject.figure++) {
        if (replicas)
            add_estimate(replicas, &subject, "mean", estimate_of(&subject, stack, false));
        if (!versus)
            continue;
        struct estimate difference = estimate_of(&subject, stack, true);
        json_add_text(add_estimate(versus, &subject, "difference", difference), "verdict",
                      incomplete ? "incomplete" : verdict_of(&subject, difference));
    }
}

/* Summed over the replicas, or of the one replay. NAN if no job of that week started. */
static double weekly_wait(const struct comparison *comparison, size_t stack, size_t week)
{
    double sum = 0;
    int64_t replicas = comparison->study->replicas;
    for (int64_t replica = replicas > 0; replica <= replicas; replica++)
        sum += weeks_mean_wait(&comparison_replay(comparison, stack, replica)->weeks, week);
    return sum;
}

double versus_week(const struct comparison *comparison, size_t stack, size_t week)
{
    return versus_difference(weekly_wait(comparison, stack, week),
                             weekly_wait(comparison, 0, week));
}

/* Replicas all have the same jobs. Weeks show whether the change holds for other jobs too. */
static void count_weeks(const struct comparison *comparison, size_t stack, cJSON *versus)
{
    double overall = json_number(versus, "difference");
    double weeks = 0;
    double held = 0;
    for (size_t week = 0; week < comparison->replays->weeks.count; week++) {
        double change = versus_week(comparison, stack, week);
        weeks += !isnan(change);
        held += change * overall > 0;
    }
    json_add_number(versus, "weeks", weeks);
    json_add_number(versus, "weeks_held", held);
}

void versus_describe(struct arena *arena, const struct comparison *comparison, size_t stack,
                     cJSON *policy)
{
    json_add_bool(policy, "incomplete", serves_less(comparison, stack));
    describe(arena, (struct subject){comparison, .by = DIMENSIONS}, HEADLINES, stack, policy);
    if (stack)
        count_weeks(comparison, stack, json_get(json_get(policy, "versus_baseline"), "wait.mean"));
}

void versus_describe_group(struct arena *arena, const struct comparison *comparison, size_t stack,
                           enum dimension by, size_t number, cJSON *group)
{
    describe(arena, (struct subject){comparison, HEADLINE_WAIT_MEAN, by, number},
             HEADLINE_WAIT_MEAN + 1, stack, group);
}
