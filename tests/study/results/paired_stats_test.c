/* Replicas and verdicts. */
#include "study/results/figures.h"
#include "study/results/results.h"
#include "support/worked.h"

#define VERDICT "versus_baseline.wait.mean.verdict"

static void generate_site(void)
{
    run_ok("fleetsim generate -q --days 2 --gpus 64 --load 1.2 -o .");
}

TEST(a_stack_against_itself_is_unclear_in_every_figure)
{
    generate_site();
    worked_compare("-p a=today+fairshare+mig:adoption=0.5 -p b=a --replicas 4");
    ck_assert_double_gt(worked_figure("a", "replicas.wait.mean.high"),
                        worked_figure("a", "replicas.wait.mean.low"));
    const cJSON *figure;
    cJSON_ArrayForEach (figure, worked_item("b", "versus_baseline")) {
        ck_assert_str_eq(json_text(figure, "verdict"), "unclear");
        ck_assert(json_number(figure, "low") == 0 && json_number(figure, "high") == 0);
    }
}

TEST(backfill_is_clearly_better_than_fifo_on_the_kth_log)
{
    const char *log = shared_data_path("swf/KTH-SP2-1996-2.1-cln.swf.gz");
    const cJSON *backfill = results_policy(
        parse_json(run_ok("fleetsim compare '%s' -p fifo -p backfill --replicas 5 --json", log)),
        "backfill");
    ck_assert_str_eq(figure_at(backfill, VERDICT)->valuestring, "better");
    ck_assert_double_lt(figure_number(backfill, "versus_baseline.wait.mean.high"), -3600);
}

/* The second job waits 1,000 s less the difference of two uniform shifts, whose deviation is 49 s.
 */
TEST(the_interval_is_students_over_the_shaken_replays)
{
    worked_inputs("submit,duration,gpus\n0,2000,8\n1000,10,8\n", ONE_NODE(8));
    worked_compare("-p fifo --replicas 400 --shake 1m");
    double low = worked_figure("fifo", "replicas.wait.max.low");
    double high = worked_figure("fifo", "replicas.wait.max.high");
    ck_assert(low < 1000 && 1000 < high);
    ck_assert_double_eq_tol(high - low, 2 * 1.966 * 49 / 20, 1);
    ASSERT_FIGURE("fifo", "wait.max", 1000);
    ASSERT_STARTS("fifo", "0 2000");
    worked_compare("-p fifo --replicas 2 --shake 0");
    ASSERT_FIGURE("fifo", "replicas.wait.max.low", 1000);
}

TEST(the_seed_decides_the_bytes_and_the_threads_do_not)
{
    generate_site();
    const char *compare = "fleetsim compare trace.csv -c cluster.json --replicas 2";
    run_ok("%s --threads 1 -o a && %s --threads 5 -o b && diff -r a b", compare, compare);
    run_ok("%s --seed 2 -o b && cmp a/all/runs.csv b/all/runs.csv && ! cmp a/summary.csv "
           "b/summary.csv",
           compare);
}

TEST(verdicts_follow_the_direction_of_each_figure)
{
    worked_inputs("submit,duration,gpus\n0,1000,4\n200,1000,8\n400,5000,4\n", ONE_NODE(8));
    worked_compare("-p fifo -p skip --replicas 5");
    ck_assert_str_eq(worked_text("skip", VERDICT), "worse");
    ck_assert_str_eq(worked_text("skip", "versus_baseline.wait.p50.verdict"), "better");
    ck_assert_str_eq(worked_text("skip", "versus_baseline.allocation.verdict"), "unclear");
}

TEST(serving_less_is_incomplete_however_short_the_waits)
{
    worked_inputs("submit,duration,gpus,team\n0,3600,8,a\n1,10,1,b\n",
                  "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'b', 'floor': 4}]}");
    worked_compare("-p fifo -p quota");
    ASSERT_FIGURE("quota", "wait.mean", 0);
    ASSERT_FIGURE("quota", "unserved_gpu_hours", 8);
    ck_assert_str_eq(worked_text("quota", VERDICT), "incomplete");
    ck_assert_str_eq(worked_text("quota", "by_team.b." VERDICT), "incomplete");
    worked_compare("-p quota -p fifo --replicas 5 --shake 0");
    ck_assert_str_eq(worked_text("fifo", VERDICT), "worse");
}

TEST(the_team_that_fares_worst_is_the_one_whose_wait_rose_most)
{
    worked_inputs("submit,duration,gpus,team\n0,100,4,a\n10,100,8,b\n20,500,4,c\n", ONE_NODE(8));
    worked_compare("-p fifo -p skip");
    ck_assert_str_eq(worked_text("fifo", "costs.worst_team.name"), "c");
    ck_assert_str_eq(worked_text("skip", "costs.worst_team.name"), "b");
    ASSERT_FIGURE("skip", "costs.worst_team.difference", 420);
    ASSERT_FIGURE("skip", "costs.longest_wait", 510);
}

TEST(one_replay_gives_no_verdict)
{
    worked_inputs("submit,duration,gpus,team\n0,1000,4,a\n1,1000,8,b\n2,500,4,a\n", ONE_NODE(8));
    const char *results = json_print(test_arena(), worked_compare("-p fifo -p skip -p spread"));
    ck_assert_double_lt(worked_figure("skip", "versus_baseline.wait.mean.difference"), -600);
    ck_assert(!strstr(results, "\"better\"") && !strstr(results, "\"worse\""));
    const char *page = read_file("out/report.html");
    ASSERT_HOLDS(page, "One replay cannot rank these policies");
    ck_assert(!strstr(page, "class=\"better\"") && !strstr(page, "class=\"worse\""));
}

static const struct {
    int jobs, spacing, replicas, shake;
} DEFAULTS[] = {{3, 0, 10, 1}, {101, 50, 10, 10}, {100001, 10, 5, 60}};

TEST_ROUNDS(the_default_replicas_and_shake_go_by_the_trace, COUNT_OF(DEFAULTS))
{
    const cJSON *results =
        parse_json(run_ok("(echo submit,duration,gpus; seq %d | awk '{print $1 * %d \",1,1\"}') | "
                          "fleetsim compare - -p fifo --json",
                          DEFAULTS[round].jobs, DEFAULTS[round].spacing));
    ASSERT_NEAR(json_number(results, "replicas"), DEFAULTS[round].replicas);
    ASSERT_NEAR(json_number(results, "shake"), DEFAULTS[round].shake);
}

/* In each of four weeks a small job arrives behind a blocked one. If it passes, it saves 1,800 s in
 * the first two, holds the large job up in the third, and in the fourth it does not fit either. */
TEST(a_change_is_counted_in_the_weeks_in_which_it_holds)
{
    static const char *const SMALL[] = {"100,4", "100,4", "3500,4", "100,8"};
    text_buffer trace = {0};
    text_append(test_arena(), &trace, "submit,duration,gpus\n");
    for (int week = 0, at = 0; week < 4; week++, at += 7 * 86400 + 3600)
        text_append(test_arena(), &trace, "%d,1000,4\n%d,1000,8\n%d,%s\n", at, at + 100, at + 200,
                    SMALL[week]);
    text_append(test_arena(), &trace, "%d,1,1\n", 26 * 86400);
    worked_inputs(trace.items, ONE_NODE(8));
    worked_compare("-p fifo -p skip --replicas 3 --shake 1s");
    ck_assert_str_eq(worked_text("skip", VERDICT), "better");
    ASSERT_FIGURE("skip", "versus_baseline.wait.mean.weeks", 4);
    ASSERT_FIGURE("skip", "versus_baseline.wait.mean.weeks_held", 2);
    ASSERT_HOLDS(read_file("out/report.html"), "shorter</span><small>in 2 of 4 weeks");
    ASSERT_HOLDS(run_ok("fleetsim compare trace.csv -c cluster.json -p fifo -p skip --shake 1s"),
                 "  2 of 4\n");
}
