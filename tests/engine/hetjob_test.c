/* Heterogeneous jobs whose components wait for each other. */
#include "support/worked.h"

#define HEADER "job_id,submit,start,duration,gpus,state,previous_attempt,starts_with\n"

/* The last job to arrive ends at 40, after which nothing can start the first. */
TEST(a_component_that_follows_its_fellow_is_given_up_under_a_beat_too)
{
    worked_inputs(HEADER "a,0,0,10,1,REQUEUED,,a\n"
                         "b,20,20,10,1,COMPLETED,a,a\n"
                         "c,30,30,10,1,COMPLETED,,\n",
                  ONE_NODE(8));
    worked_compare("-p a=fifo -p b=backfill:interval=30");
    ck_assert_str_eq(worked_column("a", "jobs.csv", "wait_order"), "40 0 0");
    ck_assert_str_eq(worked_column("b", "jobs.csv", "wait_order"), "40 0 0");
}

/* Once x is given up, y has both its components. */
TEST(so_is_one_of_two_jobs_that_follow_each_other)
{
    worked_inputs(HEADER "a,0,0,10,1,REQUEUED,,x\n"
                         "b,0,0,10,1,REQUEUED,,y\n"
                         "c,20,20,10,1,COMPLETED,b,x\n"
                         "d,20,20,10,1,COMPLETED,a,y\n",
                  ONE_NODE(8));
    worked_compare("-p a=fifo -p b=backfill:interval=30");
    ASSERT_NEAR(worked_figure("b", "jobs.never_started"), 2);
    ck_assert_str_eq(worked_column("b", "jobs.csv", "wait_order"),
                     worked_column("a", "jobs.csv", "wait_order"));
}

/* d stands behind a, whose fellow follows it. */
TEST(so_is_one_that_blocks_a_strict_queue)
{
    worked_inputs(HEADER "a,0,0,10,1,REQUEUED,,x\n"
                         "c,20,20,10,1,COMPLETED,a,x\n"
                         "d,30,30,10,1,COMPLETED,,\n",
                  ONE_NODE(8));
    worked_compare("-p b=backfill:interval=30+quota:strict=true");
    ASSERT_NEAR(worked_figure("b", "jobs.never_started"), 2);
    ck_assert_double_le(worked_figure("b", "wait.max"), 60);
}
