#include "report/summary/summary.h"
#include "support/test.h"

/* A policy whose mean wait changes by `low` to `high` seconds from the baseline's 1000. */
static const char *policy(const char *label, double low, double high, const char *more)
{
    return arena_format(
        test_arena(),
        ",{\"label\":\"%s\",\"stack\":\"fifo+%s\",\"wait\":{\"mean\":%g},%s\"versus_baseline\":"
        "{\"wait.mean\":{\"difference\":%g,\"low\":%g,\"high\":%g}}}",
        label, label, 1000 + (low + high) / 2, more, (low + high) / 2, low, high);
}

static const char *answer_to(const char *first, const char *second)
{
    const cJSON *results = parse_json(arena_format(
        test_arena(),
        "{\"replicas\":20,\"policies\":[{\"label\":\"today\",\"stack\":\"fifo\",\"wait\":"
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
    ASSERT_HOLDS(text, "Policy “b” cuts the mean wait from 16.7 min to 6.7 min\n");
    ASSERT_HOLDS(text, "Smaller gains in the mean wait, in no order: “a” (−2.5 min).");
    ASSERT_HOLDS(text, "the cut is 10.0 min, give or take 1.7 min");
}

TEST(overlapping_intervals_are_not_ranked)
{
    const char *text = answer_to(policy("a", -550, -300, ""), policy("b", -700, -500, ""));
    ASSERT_HOLDS(text, "Policies “a” and “b” cut the mean wait, with no clear winner");
}

TEST(a_noisy_baseline_does_not_hide_a_clear_difference)
{
    const char *text = answer_to(
        policy("a", -900, -500, "\"replicas\":{\"wait.mean\":{\"low\":290,\"high\":310}},"),
        policy("b", -1100, -700, "\"replicas\":{\"wait.mean\":{\"low\":90,\"high\":110}},"));
    ASSERT_HOLDS(text, "Policy “b” cuts");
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
    ASSERT_HOLDS(text, "Policy “b” cuts");
    ASSERT_HOLDS(text, "“cap” is not recommended");
}

TEST(the_price_names_money_and_the_team_that_pays)
{
    const char *text =
        answer_to(policy("burst", -700, -500,
                         "\"module_figures\":[{\"path\":\"modules.burst.cost\",\"unit\":\"money\","
                         "\"better\":null,\"cost\":\"in rent\"}],"
                         "\"modules\":{\"burst\":{\"cost\":1200}},\"by_team\":{\"x\":{},\"y\":{"
                         "\"versus_baseline\":"
                         "{\"wait.mean\":{\"difference\":600,\"verdict\":\"worse\"}}}},"),
                  "");
    ASSERT_HOLDS(text,
                 "“burst” costs 1,200 in rent. 1 of 2 teams waits longer: “y”, by 10.0 min a job.");
}

TEST(a_cost_of_one_is_in_the_singular)
{
    const char *costs =
        "\"costs\":{\"evictions\":1,\"lost_gpu_hours\":1.2,\"interruptions\":2,\"slowed_jobs\":1},";
    ASSERT_HOLDS(answer_to(policy("a", -700, -500, costs), ""),
                 "costs 1 eviction, 1 GPU-hour of lost work, 2 interrupted sessions and 1 job that "
                 "runs slower.");
}

TEST(the_gain_of_expiry_is_a_range_where_idle_spans_are_few)
{
    const char *text = answer_to(
        policy("expiry", -1, 1,
               "\"modules\":{\"expiry\":{\"freed_gpu_hours\":{\"low\":5,\"high\":900}}},"),
        "");
    ASSERT_HOLDS(text, "anything from 5 to 900 idle GPU-hours");
}

TEST(a_difference_names_what_is_added_dropped_and_tuned)
{
    struct policy_result before = {.stack = "fifo+skip+mig:nodes=a[1,2]+firstfit"};
    struct policy_result after = {.stack = "sjf+backfill:depth=1+mig:nodes=b+firstfit"};
    ck_assert_str_eq(ranking_difference(test_arena(), &before, &after),
                     "adds sjf and backfill, in place of skip, and tunes mig");
}
