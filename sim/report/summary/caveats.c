/* How sure an answer is. */
#include "report/delta.h"
#include "report/summary/writer.h"
#include "study/results/target.h"

#include <string.h>

#define WELL_MEASURED 0.95

const char *answer_validation_verdict(const char *verdict)
{
    if (!strcmp(verdict, "trusted"))
        return "The replay matches the record, overall and by group.";
    if (!strcmp(verdict, "rough"))
        return "The replay matches the record only roughly: trust only large differences.";
    if (!strcmp(verdict, "untested"))
        return "Too little waiting was recorded to test the replay.";
    return "The replay does not match the record.";
}

static void say_chance(struct answer_writer *writer)
{
    const policy_list *leaders = &writer->ranking.leaders;
    double replicas = writer->about->replicas;
    if (leaders->count == 1 && ranking_gains(leaders->items[0])) {
        const struct policy_result *leader = leaders->items[0];
        struct change change = leader->changes[HEADLINE_WAIT_MEAN];
        answer_say(writer, ANSWER_SURE, "The cut is %s, give or take %s by chance, %s.",
                   quantity_text(UNIT_DURATION, -change.difference).text,
                   quantity_text(UNIT_DURATION, change.high - change.difference).text,
                   leader->weeks > 1
                       ? arena_format(writer->arena, "and it holds in %s weeks",
                                      versus_weeks(writer->arena, leader))
                       : "but the trace is too short to show that it holds in other weeks");
    } else if (leaders->count > 1 && replicas > 0) {
        double margin = 0;
        for (size_t i = 0; i < leaders->count; i++) {
            struct change change = leaders->items[i]->changes[HEADLINE_WAIT_MEAN];
            margin = fmax(margin, change.high - change.difference);
        }
        answer_say(writer, ANSWER_SURE,
                   "Chance could move each one's mean wait by up to %s, so they cannot be ranked.",
                   quantity_text(UNIT_DURATION, margin).text);
    } else if (replicas > 0) {
        answer_say(writer, ANSWER_SURE,
                   "Each policy was replayed %.0f more times, with the jobs' arrivals shifted a "
                   "little, to see what chance alone does.",
                   replicas);
    } else {
        answer_say(writer, ANSWER_SURE,
                   "This is one replay, so it does not show how far chance moves the waits.");
    }
}

/* Any change moves a few jobs to other nodes, so only a large difference is of the policy's making.
 */
static bool rests_on(const struct answer_writer *writer, const struct policy_result *policy,
                     enum modelled way)
{
    const struct policy_result *baseline = writer->ranking.baseline;
    double more = fmax(policy->modelled[way], baseline->modelled[way]);
    return fabs(policy->modelled[way] - baseline->modelled[way]) >
           fmax(more / 3, NOTABLE * baseline->installed_gpu_hours);
}

static void say_modelled(struct answer_writer *writer)
{
    static const char *const WAYS[MODELLED_WAYS] = {
        "on a part of a GPU", "on nodes that are nearer or further apart",
        "on another model of GPU", "with faster storage"};
    const policy_list *leaders = &writer->ranking.leaders;
    text_list ways = {0};
    for (enum modelled way = 0; way < MODELLED_WAYS; way++)
        for (size_t i = 0; i < leaders->count; i++)
            if (rests_on(writer, leaders->items[i], way))
                text_note(writer->arena, &ways, "%s", WAYS[way]);
    if (ways.count)
        answer_say(
            writer, ANSWER_SURE,
            "The gain rests on how fast jobs would run %s, which is modelled and not measured.",
            list_in_words(writer->arena, &ways));
}

static void say_freed_range(struct answer_writer *writer)
{
    EACH_POLICY (writer->results, policy) {
        if (!(policy->most_freed_gpu_hours > policy->least_freed_gpu_hours))
            continue;
        answer_say(writer, ANSWER_SURE,
                   "The trace seldom says when sessions were idle, so ending them may free "
                   "anything from %s to %s idle GPU-hours. The replay shows the low end.",
                   quantity_text(UNIT_AMOUNT, policy->least_freed_gpu_hours).text,
                   quantity_text(UNIT_AMOUNT, policy->most_freed_gpu_hours).text);
        return;
    }
}

/* The replay's own figure is left out: it covers only the jobs whose waits were recorded, and would
 * read as a second value of the mean wait. */
static const char *against_record(struct arena *arena, double replayed, double recorded)
{
    struct number_text wait = quantity_text(UNIT_DURATION, recorded);
    double excess = replayed / recorded - 1;
    if (!isfinite(excess))
        return "";
    if (excess >= 1)
        return arena_format(arena, " Its mean wait is %s times the recorded %s.",
                            quantity_text(UNIT_AMOUNT, excess + 1).text, wait.text);
    return fabs(excess) < 0.01
               ? arena_format(arena, " Its mean wait is within 1%% of the recorded %s.", wait.text)
               : arena_format(arena, " Its mean wait is %.0f%% %s the recorded %s.",
                              100 * fabs(excess), excess > 0 ? "above" : "below", wait.text);
}

static void say_validation(struct answer_writer *writer)
{
    const struct validation_result *check = &writer->about->validation;
    if (!check->verdict) {
        answer_say(writer, ANSWER_SURE, "The replay was not checked against recorded waits.");
        return;
    }
    answer_say(writer, ANSWER_SURE, "%s%s", answer_validation_verdict(check->verdict),
               against_record(writer->arena, check->simulated.figures[HEADLINE_WAIT_MEAN],
                              check->recorded.figures[HEADLINE_WAIT_MEAN]));
    if (check->caution)
        PUSH(writer->arena, writer->answer.cautions, check->caution);
}

void answer_model_caveats(struct answer_writer *writer)
{
    const struct policy_result *baseline = writer->ranking.baseline;
    double unserved = policy_unserved_jobs(baseline);
    say_modelled(writer);
    say_validation(writer);
    say_freed_range(writer);
    if (unserved > 0)
        answer_say(
            writer, ANSWER_SURE, "The baseline itself leaves %s of the jobs (%s) unserved.",
            quantity_text(UNIT_COUNT, unserved).text,
            quantity_hours(writer->arena, baseline->figures[HEADLINE_UNSERVED], writer->unit));
    if (baseline->left_waiting.jobs > 0)
        answer_say(writer, ANSWER_SURE,
                   "The waits leave out %s that never started at the site; the baseline starts %s.",
                   quantity_of(writer->arena, UNIT_COUNT, baseline->left_waiting.jobs, "job"),
                   quantity_text(UNIT_COUNT, baseline->left_waiting.started).text);
    if (baseline->unserved_share > MOST_UNSERVED)
        text_note(writer->arena, &writer->answer.cautions,
                  "The baseline leaves %s of the work unserved, and the waits leave that work out.",
                  quantity_text(UNIT_SHARE, baseline->unserved_share).text);
    if (writer->about->baseline_guessed)
        answer_say(writer, ANSWER_SURE,
                   "The baseline is %s, since the site's own policy was not given.",
                   writer->about->baseline_fitted ? "a guess, fitted to those waits" : "a guess");
    if (writer->about->trace.coverage > 0 && writer->about->trace.coverage < WELL_MEASURED)
        answer_say(writer, ANSWER_SURE, "Use was measured for only %s of the GPU-hours.",
                   quantity_text(UNIT_SHARE, writer->about->trace.coverage).text);
}

void answer_caveats(struct answer_writer *writer)
{
    say_chance(writer);
    answer_model_caveats(writer);
}
