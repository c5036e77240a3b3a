/* Jobs that may run in any of several partitions. */
#include "support/worked.h"

#define HEADER "job_id,submit,duration,time_limit,gpus,partition,partitions\n"
#define BOTH "a,\"a,b\"\n"
#define NODES                                                                                      \
    "{'nodes': [{'names': 'n1', 'gpus': 8, 'partitions': ['a']},"                                  \
    " {'names': 'n2', 'gpus': 8, 'partitions': ['b']}]"

TEST(it_starts_in_whichever_has_room_first_and_waits_once)
{
    worked_inputs(HEADER "x,0,500,500,8,a,\ny,0,100,100,8,b,\nz,10,50,50,8," BOTH, NODES "}");
    worked_compare("-p fifo --window all");
    ASSERT_STARTS("fifo", "0 0 100");
    ASSERT_JOBS("fifo", "partition", "a b b");
    ASSERT_JOBS("fifo", "wait", "0 0 90");
    ASSERT_FIGURE("fifo", "by_partition.b.jobs.total", 2);
}

TEST(it_holds_up_each_partition_until_it_starts_in_one)
{
    worked_inputs(HEADER "x,0,500,500,4,a,\ny,0,100,100,4,b,\nz,10,50,50,8," BOTH
                         "v,20,10,10,1,a,\nw,20,10,10,1,b,\n",
                  NODES "}");
    worked_compare("-p fifo --window all");
    ASSERT_STARTS("fifo", "0 0 100 100 150");
}

TEST(the_higher_tier_is_tried_first_though_no_job_ran_there)
{
    worked_inputs(HEADER "z,0,50,50,8," BOTH, NODES ", 'partitions': [{'name': 'b', 'tier': 2}]}");
    worked_compare("-p fifo -p tiers --window all");
    ASSERT_RUNS("fifo", "node", "n1");
    ASSERT_RUNS("tiers", "node", "n2");
}

TEST(a_partition_that_cannot_run_it_is_left_out)
{
    worked_inputs(HEADER "z,0,50,50,8,c,\"c,b\"\ny,0,50,50,9," BOTH, NODES "}");
    worked_compare("-p fifo --window all");
    ASSERT_STARTS("fifo", "0 -");
    ASSERT_FIGURE("fifo", "jobs.never_started", 1);
}

TEST(it_goes_on_waiting_where_the_nodes_are_not_gone_for_good)
{
    worked_inputs(HEADER "x,10,50,50,8,b,\ny,10,50,50,8,b,\nz,20,50,50,8," BOTH,
                  NODES ", 'outages': [{'nodes': 'n1', 'from': 0, 'to': 'never'}]}");
    worked_compare("-p fifo --window all");
    ASSERT_STARTS("fifo", "10 60 110");
}
