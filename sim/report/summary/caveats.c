/* How sure an answer is. */
#include "report/delta.h"
#include "report/summary/writer.h"
#include "study/results/target.h"

#include <string.h>

const char ANSWER_SURE[] = "How sure";

const char *answer_validation_verdict(const char *verdict)
{
    if (!strcmp(verdict, "trusted"))
        return "The replay matches the record, overall and by group.";
    if (!strcmp(verdict, "rough"))
        return "The match is rough: trust only large differences.";
    if (!strcmp(verdict, "untested"))
        return "Too little waiting was recorded to test the replay.";
    return "The replay does not match the record.";
}

static void say_chance(struct answer_writer *writer)
{
    const struct ranking *ranking = &writer->ranking;
    double replicas = writer->about->replicas;
    if (ranking->leaders.count == 1 && ranking_gains(ranking->leaders.items[0])) {
        const struct policy_result *leader = ranking->leaders.items[0];
        double cut = -leader->changes[HEADLINE_WAIT_MEAN].difference;
        answer_say(
            writer, ANSWER_SURE,
            "Over %.0f replicas, the cut is %s, give or take %s (95%% interval).", replicas,
            quantity_text(UNIT_DURATION, cut).text,
            quantity_text(UNIT_DURATION, cut + leader->changes[HEADLINE_WAIT_MEAN].high).text);
        if (leader->weeks > 1)
            answer_say(writer, ANSWER_SURE, "It holds in %s weeks.",
                       versus_weeks(writer->arena, leader));
        else
            answer_say(writer, ANSWER_SURE,
                       "The trace is too short to show that it holds in other weeks.");
    } else if (replicas > 0) {
        answer_say(writer, ANSWER_SURE, "This rests on %.0f replicas and their 95%% intervals.",
                   replicas);
    } else {
        answer_say(writer, ANSWER_SURE,
                   "This is one replay, and chance moves its waits: without --replicas 0, an "
                   "interval shows how far.");
    }
}

static void say_freed_range(struct answer_writer *writer)
{
    EACH_POLICY (writer->results, policy) {
        if (!(policy->most_freed_gpu_hours > policy->least_freed_gpu_hours))
            continue;
        answer_say(
            writer, ANSWER_SURE,
            "The trace seldom says when sessions were idle, so %s may free anything from %s "
            "to %s idle GPU-hours; the replay shows the low end, and samples would settle it.",
            answer_label(writer->arena, policy),
            quantity_text(UNIT_AMOUNT, policy->least_freed_gpu_hours).text,
            quantity_text(UNIT_AMOUNT, policy->most_freed_gpu_hours).text);
        return;
    }
}

static void say_validation(struct answer_writer *writer)
{
    const struct validation_result *check = &writer->about->validation;
    if (!check->verdict) {
        answer_say(writer, ANSWER_SURE, "The replay was not checked against recorded waits.");
        return;
    }
    answer_say(writer, ANSWER_SURE, "The baseline's mean wait is %s, against %s recorded. %s",
               quantity_text(UNIT_DURATION, check->simulated.figures[HEADLINE_WAIT_MEAN]).text,
               quantity_text(UNIT_DURATION, check->recorded.figures[HEADLINE_WAIT_MEAN]).text,
               answer_validation_verdict(check->verdict));
    if (check->caution)
        PUSH(writer->arena, writer->answer.cautions, check->caution);
}

void answer_model_caveats(struct answer_writer *writer)
{
    const struct policy_result *baseline = writer->ranking.baseline;
    double unserved = policy_unserved_jobs(baseline);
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
    answer_coverage(writer, ANSWER_SURE);
}

void answer_caveats(struct answer_writer *writer)
{
    say_chance(writer);
    answer_model_caveats(writer);
}
