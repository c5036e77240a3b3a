/* Strict blocking, skip and the textbook kinds of backfill. */
#include "support/worked.h"

#define HEADER "submit,duration,time_limit,gpus,user\n"

TEST(skip_lets_any_job_pass_and_backfill_only_a_harmless_one)
{
    worked_inputs(HEADER "0,100,100,4,\n10,100,100,8,\n20,500,500,2,\n30,50,50,2,\n", ONE_NODE(8));
    worked_compare("-p fifo -p skip -p backfill");
    ASSERT_STARTS("fifo", "0 100 200 200");
    ASSERT_STARTS("skip", "0 520 20 30");
    ASSERT_STARTS("backfill", "0 100 200 30");
}

TEST(depth_protects_the_jobs_behind_the_first)
{
    worked_inputs(HEADER "0,100,100,6,\n1,100,100,6,\n2,100,100,8,\n3,500,500,2,\n", ONE_NODE(8));
    worked_compare("-p backfill -p two=backfill:depth=2 -p all=backfill:depth=all");
    ASSERT_STARTS("backfill", "0 100 503 3");
    ASSERT_STARTS("two", "0 100 200 300");
    ASSERT_STARTS("all", "0 100 200 300");
}

/* The first job ends early. Planning anew serves the wide job; a kept plan holds room at 100 for
 * the narrow one, which is then lifted first. */
TEST(kept_reservations_are_only_ever_lifted)
{
    worked_inputs(HEADER "0,10,300,4,\n0,100,100,4,\n1,100,100,8,\n2,150,150,4,\n", ONE_NODE(8));
    worked_compare("-p anew=backfill:depth=all -p kept=backfill:depth=all,keep=true");
    ASSERT_STARTS("anew", "0 0 100 200");
    ASSERT_STARTS("kept", "0 0 160 10");
}

TEST(history_finds_a_gap_that_the_limit_hides)
{
    worked_inputs(HEADER "0,20,900,1,ann\n0,100,100,6,bob\n30,100,100,8,cy\n40,20,900,2,ann\n",
                  ONE_NODE(8));
    worked_compare("-p backfill -p history=backfill:estimate=history");
    ASSERT_STARTS("backfill", "0 0 100 200");
    ASSERT_STARTS("history", "0 0 100 40");
}

TEST(backfill_warns_when_most_jobs_have_no_limit)
{
    worked_inputs(HEADER "0,100,,4,\n10,100,,8,\n20,5,,4,\n", ONE_NODE(8));
    const cJSON *results = worked_compare("-p backfill");
    ASSERT_STARTS("backfill", "0 100 200");
    ASSERT_HOLDS(worked_lines(json_get(results, "warnings")), "no time limit");
}

TEST(a_long_array_does_not_use_up_the_tests_of_a_backfill)
{
    text_buffer trace = {0};
    text_append(test_arena(), &trace, "submit,duration,time_limit,gpus,array_job\n0,1h,1h,4,\n");
    for (int task = 0; task < 600; task++)
        text_append(test_arena(), &trace, "1,10m,10m,8,a\n");
    text_append(test_arena(), &trace, "2,1m,2m,1,\n");
    worked_inputs(trace.items, ONE_NODE(8));
    const char *slurm = "backfill:depth=all,interval=30s,whole_nodes=true,max_test=500,window=1d";
    worked_compare(arena_format(test_arena(), "-p s=%s -p each=%s,max_array=all", slurm, slurm));
    ASSERT_FIGURE("s", "by_size.1.wait.max", 28);
    ck_assert_double_gt(worked_figure("each", "by_size.1.wait.max"), 3 * 24 * 3600);
}

#define TWO_NODES "{'nodes': [{'names': 'n[1-2]', 'gpus': 8}]%s}"

TEST(podwise_holds_each_node_as_it_comes_free)
{
    worked_inputs(HEADER "0,50,50,8,\n0,100,100,8,\n1,10,10,16,\n60,500,500,1,\n",
                  arena_format(test_arena(), TWO_NODES, ""));
    worked_compare("-p skip -p podwise");
    ASSERT_STARTS("skip", "0 0 560 60");
    ASSERT_STARTS("podwise", "0 0 100 110");
}

TEST(podwise_takes_a_node_only_in_its_turn)
{
    worked_inputs(HEADER "0,50,50,8,\n0,100,100,8,\n1,10,10,8,\n2,10,10,16,\n3,10,10,8,\n",
                  arena_format(test_arena(), TWO_NODES, ""));
    worked_compare("-p podwise");
    ASSERT_STARTS("podwise", "0 0 50 100 110");
}

TEST(podwise_lets_go_of_a_node_that_fails)
{
    worked_inputs(HEADER "0,50,50,8,\n0,100,100,8,\n1,10,10,16,\n",
                  arena_format(test_arena(), TWO_NODES,
                               ", 'outages': [{'nodes': 'n1', 'from': 70, 'to': 200}]"));
    worked_compare("-p podwise");
    ASSERT_STARTS("podwise", "0 0 200");
}

/* The second wide job goes first, and takes the node that the first still lacks. */
TEST(jobs_that_hold_each_others_nodes_begin_again_once_nothing_runs)
{
    worked_inputs("submit,duration,gpus,priority\n0,50,8,0\n0,100,8,0\n1,10,16,0\n60,10,16,5\n",
                  arena_format(test_arena(), TWO_NODES, ""));
    worked_compare("-p it=priority+podwise");
    ASSERT_STARTS("it", "0 0 110 100");
}
