#include "report/summary/rule_words.h"
#include "report/summary/summary.h"
#include "support/test.h"

/* A policy whose mean wait changes by `low` to `high` seconds from the baseline's 1000. */
static const char *policy(const char *label, double low, double high, const char *more)
{
    return arena_format(
        test_arena(),
        ",{\"label\":\"%s\",\"action\":\"do %s\",\"wait\":{\"mean\":%g},%s\"versus_baseline\":"
        "{\"wait.mean\":{\"difference\":%g,\"low\":%g,\"high\":%g}}}",
        label, label, 1000 + (low + high) / 2, more, (low + high) / 2, low, high);
}

static const char *answer_to(const char *first, const char *second)
{
    const cJSON *results =
        parse_json(arena_format(test_arena(),
                                "{\"replicas\":20,\"policies\":[{\"label\":\"today\",\"action\":"
                                "\"change nothing\",\"wait\":"
                                "{\"mean\":1000},\"jobs\":{\"started\":9}}%s%s]}",
                                first, second));
    struct answer answer = answer_of_comparison(test_arena(), results_read(test_arena(), results));
    text_buffer text = {0};
    text_append(test_arena(), &text, "%s\n", answer.headline);
    for (size_t i = 0; i < answer.parts.count; i++)
        text_append(test_arena(), &text, "%s\n", answer.parts.items[i].text.items);
    return text.items;
}

TEST(a_clear_leader_is_named_with_its_interval)
{
    const char *text = answer_to(policy("a", -200, -100, ""), policy("b", -700, -500, ""));
    ASSERT_HOLDS(text, "Do b: that cuts the mean wait from 16.7 min to 6.7 min\n");
    ASSERT_HOLDS(text, "Smaller gains in the mean wait, in no order: “a” (−2.5 min).");
    ASSERT_HOLDS(text, "The cut is 10.0 min, give or take 1.7 min");
}

TEST(overlapping_intervals_are_not_ranked)
{
    const char *text = answer_to(policy("a", -550, -300, ""), policy("b", -700, -500, ""));
    ASSERT_HOLDS(text, "2 options cut the mean wait from 16.7 min to between 6.7 min and 9.6 min, "
                       "with no clear winner");
}

TEST(a_noisy_baseline_does_not_hide_a_clear_difference)
{
    const char *text = answer_to(
        policy("a", -900, -500, "\"replicas\":{\"wait.mean\":{\"low\":290,\"high\":310}},"),
        policy("b", -1100, -700, "\"replicas\":{\"wait.mean\":{\"low\":90,\"high\":110}},"));
    ASSERT_HOLDS(text, "Do b: that cuts");
}

TEST(an_interval_that_spans_zero_is_no_gain)
{
    ASSERT_HOLDS(answer_to(policy("a", -900, 10, ""), ""), "No policy here clearly shortens");
}

TEST(a_policy_that_serves_less_is_never_put_forward)
{
    const char *refuser = policy("cap", -999, -990, "\"incomplete\":true,");
    ASSERT_HOLDS(answer_to(refuser, ""), "No policy here that serves all the work");
    const char *text = answer_to(refuser, policy("b", -200, -100, ""));
    ASSERT_HOLDS(text, "Do b: that cuts");
    ASSERT_HOLDS(text, "“cap” is not recommended");
}

TEST(many_tied_policies_keep_the_size_of_the_gain_and_who_pays)
{
    text_buffer tied = {0};
    for (int i = 1; i <= 6; i++)
        text_append(test_arena(), &tied, "%s",
                    policy(arena_format(test_arena(), "p%d", i), -700 - 12 * i, -500,
                           arena_format(test_arena(),
                                        "\"added_costs\":{\"evictions\":%d},"
                                        "\"who_pays\":[{\"team\":\"t%d\",\"evictions\":%d}],",
                                        60 + i, i, i == 2 ? 50 : i)));
    const char *text = answer_to(tied.items, "");
    ASSERT_HOLDS(text, "6 options cut the mean wait from 16.7 min to between 6.1 min and 6.6 min, "
                       "with no clear winner\n");
    ASSERT_HOLDS(text, "If you do p6: 66 evictions, most of all for team “t6” (6). If you do p5: "
                       "65 evictions, most of all for team “t5” (5). If you do "
                       "p4: 64 evictions, most of all for team “t4” (4). Under the other 3, at "
                       "worst: 63 evictions, most of all for team “t2” (50).\n");
    ASSERT_HOLDS(text, "by up to 2.3 min, so they cannot be ranked");
}

TEST(the_gain_of_expiry_is_a_range_where_idle_spans_are_few)
{
    const char *text = answer_to(
        policy("expiry", -1, 1,
               "\"modules\":{\"expiry\":{\"freed_gpu_hours\":{\"low\":5,\"high\":900}}},"),
        "");
    ASSERT_HOLDS(text, "anything from 5 to 900 idle GPU-hours");
}

static const char *const RULES[][2] = {
    {"wait.mean<=90m", "keep the mean wait within 1.5 h"},
    {"by_team.*.wait.p95<=1.5*baseline+30m",
     "keep the wait of 19 jobs in 20 for every team within 1.5 times today's plus 30.0 min"},
    {"by_user.a.b.jobs.interruptions<baseline",
     "keep the interruptions for user “a.b” below today's"},
    {"utilization>=40%", "keep the busy share at or above 40.0%"},
    {"replicas.wait.mean.high<=1h", "keep replicas.wait.mean.high within 1.0 h"},
};

TEST(targets_and_guardrails_are_put_in_words)
{
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        ck_assert_str_eq(words_of_target(test_arena(), NULL, RULES[i][0]), RULES[i][1]);
}
