/* An outage that takes some of a pool's units. */
#include "study/results/figures.h"
#include "support/recorded_site.h"

#define POOL_OF_8 "'pool': true, 'nodes': [{'names': 'pool', 'gpus': 8}]"

TEST(units_go_down_as_they_come_free)
{
    worked_inputs("submit,duration,gpus\n0,3600,6\n0,7200,2\n10,3600,2\n20,3600,3\n",
                  "{" POOL_OF_8
                  ", 'outages': [{'nodes': 'all', 'gpus': 4, 'drain': true, 'from': 5, "
                  "'to': 10800}]}");
    worked_compare("-p fifo --window all");
    ASSERT_STARTS("fifo", "0 0 3600 7200");
    ASSERT_FIGURE("fifo", "ledger.down", 4 * 2);
}

TEST(no_unit_is_down_twice)
{
    worked_inputs("submit,duration,gpus\n0,3600,1\n",
                  "{" POOL_OF_8
                  ", 'outages': [{'nodes': 'all', 'planned': true, 'from': 0, 'to': 3600},"
                  "{'nodes': 'all', 'gpus': 6, 'drain': true, 'from': 0, 'to': 7200},"
                  "{'nodes': 'all', 'gpus': 6, 'drain': true, 'from': 0, 'to': 7200}]}");
    worked_compare("-p fifo --window all");
    ASSERT_STARTS("fifo", "7200");
    ASSERT_FIGURE("fifo", "ledger.down", 8 * 2);
}

static const char *const STACKS[] = {"fifo",
                                     "skip",
                                     "backfill",
                                     "backfill:depth=all",
                                     "backfill:depth=4,keep=true",
                                     "fairshare+backfill:depth=8"};

#define DRAINED(span)                                                                              \
    "'pool': true, 'nodes': [{'names': 'pool', 'gpus': 45}], 'outages': [{'nodes': 'all', "        \
    "'gpus': 13, 'drain': true, " span "}]"

TEST_ROUNDS(a_pool_that_is_drained_for_good_is_a_smaller_pool, COUNT_OF(STACKS))
{
    record_made_up_site(round, 0.95, 9, SITE_POOL, STACKS[round]);
    const char *starts = worked_column("real", "jobs.csv", "start");
    record_made_up_site(round, 0.95, 9, DRAINED("'from': 0, 'to': 'never'"), STACKS[round]);
    ck_assert(!strcmp(worked_column("real", "jobs.csv", "start"), starts));
}

/* The first jobs give the plan its views and its planner, which the drain must then change. */
TEST_ROUNDS(a_drain_that_is_over_leaves_nothing_behind, COUNT_OF(STACKS))
{
    const char *rows = "submit,duration,time_limit,gpus\n"
                       "0,100,100,6\n1,100,100,8\n2,100,100,7\n3,100,100,2\n"
                       "1000,100,100,3\n1001,100,100,4\n1002,100,100,4\n1003,500,500,1\n"
                       "3000,100,100,6\n3001,100,100,7\n3002,100,100,8\n3003,150,150,1\n";
    worked_inputs(rows, "{" POOL_OF_8 ", 'outages': [{'nodes': 'all', 'gpus': 4, 'drain': true, "
                        "'from': 900, 'to': 2000}]}");
    worked_compare(arena_format(test_arena(), "-p it=%s", STACKS[round]));
    ASSERT_HOLDS(worked_column("it", "jobs.csv", "start"),
                 round == 0   ? "1000 1100 1200 1300 3000 3100 3200 3300"
                 : round == 1 ? "1000 1503 1603 1003 3000 3100 3200 3003"
                              : "1000 1100 1200 1300 3000 3100 3200 3003");
}

TEST(a_resized_pool_loses_the_same_share)
{
    worked_inputs("submit,duration,gpus\n0,100,4\n0,100,4\n0,100,4\n",
                  "{" POOL_OF_8
                  ", 'outages': [{'nodes': 'all', 'gpus': 4, 'drain': true, 'from': 0, "
                  "'to': 'never'}]}");
    const cJSON *sized = parse_json(run_ok("fleetsim size trace.csv -c cluster.json -p fifo "
                                           "--replicas 0 --target 'wait.max<=1s' --json"));
    ASSERT_NEAR(json_number(json_get(sized, "policies")->child, "gpus"), 24);
}

TEST(only_a_drain_of_a_pool_takes_a_count)
{
    const char *trace = "submit,duration,gpus\n0,1,1\n";
    worked_inputs(trace,
                  "{" SITE_NODES
                  ", 'outages': [{'nodes': 'n1', 'gpus': 4, 'drain': true, 'from': 0, 'to': 1}]}");
    ASSERT_HOLDS(worked_failure(2, ""), "name the nodes that were out");
    worked_inputs(trace,
                  "{" POOL_OF_8 ", 'outages': [{'nodes': 'all', 'gpus': 4, 'from': 0, 'to': 1}]}");
    ASSERT_HOLDS(worked_failure(2, ""), "add \"drain\": true");
}
