#include "study/results/figures.h"
#include "study/results/results.h"
#include "support/test.h"

/* Team a runs three nodes' worth in the first hour, and team b in the third. Each has half. */
static void write_shifts(void)
{
    write_file("jobs.csv", "submit,duration,gpus,team\n0,3600,8,a\n0,3600,8,a\n0,3600,8,a\n"
                           "7200,3600,8,b\n7200,3600,8,b\n7200,3600,8,b\n");
    write_file("c.json",
               "{\"nodes\": [{\"names\": \"n[1-4]\", \"gpus\": 8, \"model\": \"V100\"}], \"teams\":"
               " [{\"name\": \"a\", \"floor\": 16}, {\"name\": \"b\", \"floor\": 16}],"
               " \"models\": {\"V100\": {\"price_per_hour\": 2}}}");
}

static const cJSON *sized(int status, const char *options)
{
    struct outcome outcome =
        run_shell("fleetsim size jobs.csv -c c.json --json --replicas 0 %s", options);
    ck_assert_msg(outcome.status == status, "%d: %s", outcome.status, outcome.err);
    return parse_json(outcome.out);
}

static double figure_of(const cJSON *sizes, const char *label, const char *path)
{
    return figure_number(results_policy(sizes, label), path);
}

TEST(lending_needs_half_the_nodes_of_teams_that_take_turns)
{
    write_shifts();
    const cJSON *sizes = sized(0, "-p quota -p lend --target 'wait.max<=0'");
    ASSERT_NEAR(figure_of(sizes, "quota", "nodes"), 6);
    ASSERT_NEAR(figure_of(sizes, "lend", "gpus"), 24);
    ASSERT_NEAR(figure_of(sizes, "lend", "versus_installed.gpus"), -8);
    ASSERT_NEAR(figure_of(sizes, "lend", "versus_baseline.yearly_cost"), -24 * 2 * 8760);
    ASSERT_HOLDS(run_ok("fleetsim size jobs.csv -c c.json -p quota -p lend --target 'wait.max<=0'"),
                 "-420,480");
}

TEST(more_gpus_than_are_installed_cost_money_under_the_baseline_too)
{
    write_shifts();
    ASSERT_HOLDS(
        run_ok("fleetsim size jobs.csv -c c.json -p quota --target 'wait.max<=0' | tr -s ' '"),
        "\nquota 6 6 48 +16 +280,320 0 0\n");
}

TEST(a_size_at_which_jobs_do_not_fit_misses_however_short_the_waits)
{
    write_shifts();
    write_file("jobs.csv", "submit,duration,gpus\n0,60,1\n100,60,48\n");
    ASSERT_NEAR(figure_of(sized(0, "-p fifo --target 'wait.max<=1h'"), "fifo", "nodes"), 6);
    const cJSON *sizes =
        sized(0, "-p fifo --target 'wait.max<=1h' --target 'jobs.never_started<2'");
    ASSERT_NEAR(figure_of(sizes, "fifo", "nodes"), 1);
}

TEST(a_job_that_fits_no_size_is_excused_with_a_warning)
{
    write_shifts();
    write_file("jobs.csv", "submit,duration,gpus,nodes\n0,60,16,1\n100,6000,16,2\n");
    const cJSON *sizes = sized(0, "-p fifo --target 'wait.max<=1h'");
    ASSERT_NEAR(figure_of(sizes, "fifo", "nodes"), 2);
    ASSERT_HOLDS(json_print(test_arena(), json_get(sizes, "warnings")), "unserved at any size");
}

TEST(where_no_size_does_it_says_why_and_has_status_1)
{
    write_file("c.json", "{\"nodes\": [{\"names\": \"n1\", \"gpus\": 8, \"partitions\": [\"p\"]},"
                         " {\"names\": \"m1\", \"gpus\": 8, \"partitions\": [\"q\"]}]}");
    write_file("jobs.csv", "submit,duration,gpus,partition\n0,60,8,p\n0,60,8,p\n");
    const cJSON *sizes = sized(1, "-p fifo --target 'wait.max<=0' --group q");
    const cJSON *policy = results_policy(sizes, "fifo");
    ck_assert(cJSON_IsNull(json_get(policy, "gpus")));
    ASSERT_HOLDS(json_text(policy, "why_none"), "wait.max is ");
    ASSERT_HOLDS(json_text(policy, "why_none"), "restricted");
}

/* Were the commonest model counted anew at each size, the job would be one of the fast nodes. */
TEST(jobs_keep_the_speed_of_the_cluster_that_they_were_recorded_on)
{
    write_file("jobs.csv", "submit,duration,gpus\n0,3600,8\n");
    write_file("c.json", "{\"nodes\": [{\"names\": \"f1\", \"gpus\": 8, \"model\": \"fast\"},"
                         " {\"names\": \"s[1-2]\", \"gpus\": 8, \"model\": \"slow\"}],"
                         " \"models\": {\"fast\": {\"speed\": 2}}}");
    const cJSON *sizes = sized(0, "-p fifo --group fast --sizes 4..4 --target ledger.unmeasured=4");
    ASSERT_NEAR(figure_of(sizes, "fifo", "nodes"), 6);
}

TEST(a_pool_is_sized_in_its_units)
{
    write_file("log.swf", "; MaxProcs: 100\n1 0 0 50 30 -1 -1 30 60 -1 1 1 1 1 1 1 -1 -1\n"
                          "2 9 0 50 7 -1 -1 7 60 -1 1 1 1 1 1 1 -1 -1\n");
    const char *out = run_ok("fleetsim size log.swf -p fifo --target 'wait.max<=0' --json");
    ASSERT_NEAR(figure_of(parse_json(out), "fifo", "gpus"), 37);
}

TEST(the_answer_is_the_same_on_any_number_of_threads)
{
    run_ok("fleetsim generate --days 1 --gpus 64 -o . && for n in 1 3; do fleetsim size trace.csv "
           "-c cluster.json -p today -p today+lend --target 'wait.p95<=1h' --threads $n --json "
           ">$n.json; done; cmp 1.json 3.json");
    ck_assert_double_gt(figure_of(parse_json(read_file("1.json")), "today", "nodes"), 1);
}

TEST(bad_options_are_refused)
{
    static const char *const FAULTS[][2] = {
        {"", "needs a target"},
        {"--target 'wiat.p95<=1'", "did you mean 'wait.p95'"},
        {"--target 'by_team.c.wait.p95<=1'", "unknown figure"},
        {"--target 'fifo:wait.p95<=1'", "same targets"},
        {"--target 'wait.p95<=1' --group V10", "did you mean 'V100'"},
        {"--target 'wait.p95<=1' --sizes 9..3", "FROM..TO"},
        {"--target 'wait.p95<=1' --price -2", "--price"},
    };
    write_shifts();
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        struct outcome outcome = run_shell("fleetsim size jobs.csv -c c.json %s", FAULTS[i][0]);
        ck_assert_int_eq(outcome.status, 2);
        ASSERT_HOLDS(outcome.err, FAULTS[i][1]);
    }
}

TEST(venus_needs_129_nodes_with_lending_and_137_or_141_with_quotas)
{
    const char *jobs = shared_data_path("venus/jobs.csv");
    const char *out = run_ok("fleetsim size %s -c %s --replicas 0 --target 'wait.p95<=1h' "
                             "-p quota=skip+bestfit+quota -p lend=skip+bestfit+lend | tr -s ' '",
                             jobs, shared_data_path("venus/pooled.json"));
    ASSERT_HOLDS(out, "\nquota 137 141 1,096 +16 - 0 ");
    ASSERT_HOLDS(out, "\nlend 129 129 1,032 -48 - -64 ");
    ASSERT_HOLDS(out, "Under quota, 138 to 140 nodes miss the target again.");
}

TEST(what_a_stack_buys_or_rents_counts_in_its_size_and_cost)
{
    write_shifts();
    const cJSON *sizes = sized(0, "-p lend -p buy=lend+add:price=50000,life=730d --target "
                                  "'wait.max<=1' -p rent=lend+burst:after=1,price_per_hour=5");
    ASSERT_NEAR(figure_of(sizes, "buy", "size"), 2);
    ASSERT_NEAR(figure_of(sizes, "buy", "nodes"), 3);
    ASSERT_NEAR(figure_of(sizes, "buy", "versus_baseline.yearly_cost"), 25000 - 8 * 2 * 8760);
    /* On one node it rents four jobs' 32 GPU-hours in a window of two hours. */
    ASSERT_NEAR(figure_of(sizes, "rent", "yearly_cost"), 8 * 2 * 8760 + 32 * 5 * 8760 / 2.0);
}

static bool warns(const cJSON *sizes, const char *words)
{
    return strstr(json_print(test_arena(), json_get(sizes, "warnings")), words);
}

TEST(a_size_that_passes_only_because_the_trace_ends_draws_a_warning)
{
    write_shifts();
    const cJSON *sizes = sized(0, "-p fifo --target 'wait.max<=1d'");
    ASSERT_NEAR(figure_of(sizes, "fifo", "offered_load"), 48 / 16.0);
    ASSERT_NEAR(figure_number(sizes, "installed.offered_load"), 48 / 64.0);
    ck_assert(warns(sizes, "the jobs ask for 300% of the GPUs"));
    ck_assert(!warns(sized(0, "-p quota --target 'wait.max<=0'"), "the jobs ask for"));
}

TEST(shared_nodes_serve_whichever_team_is_short)
{
    write_shifts();
    ASSERT_NEAR(
        figure_of(sized(0, "-p quota --floors shared --target 'wait.max<=0'"), "quota", "nodes"),
        5);
}

TEST(a_requirement_may_ask_for_todays_waits)
{
    write_shifts();
    const cJSON *sizes = sized(0, "-p quota -p lend --require 'by_team.*.wait.mean<=baseline'");
    ASSERT_NEAR(figure_of(sizes, "quota", "nodes"), 4);
    ASSERT_NEAR(figure_of(sizes, "lend", "nodes"), 2);
}

TEST(check_holds_the_other_policies_to_the_first)
{
    write_shifts();
    run_ok("fleetsim compare jobs.csv -c c.json -p lend -p quota --replicas 0 -o out");
    struct outcome outcome =
        run_shell("fleetsim check out --require 'by_team.*.wait.max<baseline+10m'");
    ck_assert_int_eq(outcome.status, 1);
    ASSERT_HOLDS(outcome.out, "by_team.a.wait.max is 1.0 h, and the bound is 10.0");
    run_ok("fleetsim check out --require 'wait.max==baseline+1h'");
    ck_assert_int_eq(run_shell("fleetsim check out --require 'lend:wait.max<=baseline'").status, 1);
}

TEST(a_purchase_is_shared_or_raises_the_floors)
{
    write_shifts();
    const cJSON *results = parse_json(
        run_ok("fleetsim compare jobs.csv -c c.json --replicas 0 --json -p shared=quota+add "
               "-p owned=quota+add:floors=grow -p more=quota+add:nodes=2,floors=grow"));
    ASSERT_NEAR(figure_of(results, "shared", "wait.max"), 0);
    ASSERT_NEAR(figure_of(results, "owned", "wait.max"), 3600);
    ASSERT_NEAR(figure_of(results, "more", "wait.max"), 0);
}
