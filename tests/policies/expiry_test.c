#include "support/worked.h"

#define HEADER "submit,duration,gpus,class,gpu_util,idle\n"

static const char ONE_GPU[] = "{'nodes': [{'names': 'n1', 'gpus': 1}], 'restart_cost': 60}";

TEST(an_idle_notebook_gives_way_and_its_user_queues_again)
{
    worked_inputs(HEADER "0,10000,1,interactive,10,1000-8000\n100,5000,1,batch,90,\n", ONE_GPU);
    worked_compare("-p fifo -p expiry -p late=expiry:idle=7000 --window all");
    ASSERT_STARTS("fifo", "0 10000");
    ASSERT_RUNS("expiry", "start", "0 4600 9600");
    ASSERT_RUNS("expiry", "end", "4600 9600 11660");
    ASSERT_FIGURE("expiry", "costs.interruptions", 1);
    ASSERT_FIGURE("expiry", "costs.interruption_wait", 1600);
    ASSERT_FIGURE("expiry", "modules.expiry.freed_gpu_hours.high", 3400 / 3600.0);
    ASSERT_FIGURE("expiry", "ledger.busy", worked_figure("fifo", "ledger.busy"));
    ASSERT_STARTS("late", "0 10000");
}

TEST(nobody_comes_back_to_a_job_with_no_work_left)
{
    worked_inputs(HEADER "0,10000,1,interactive,0,\n", ONE_GPU);
    worked_compare("-p expiry");
    ASSERT_JOBS("expiry", "end", "3600");
    ASSERT_JOBS("expiry", "outcome", "expired");
    ASSERT_FIGURE("expiry", "costs.interruptions", 0);
    ASSERT_FIGURE("expiry", "unserved_gpu_hours", 0);
}

TEST(an_old_job_goes_to_the_back_of_the_queue)
{
    worked_inputs(HEADER "0,2500,1,interactive,,\n100,50,1,batch,,\n", ONE_GPU);
    worked_compare("-p it=expiry:max_age=1000");
    ASSERT_RUNS("it", "start", "0 1000 1050 2110");
    ASSERT_RUNS("it", "end", "1000 1050 2110 2670");
}

TEST(only_the_named_classes_expire)
{
    worked_inputs(HEADER "0,9000,1,batch,0,\n0,9000,1,serving,0,\n0,9000,1,interactive,0,\n",
                  ONE_NODE(8));
    worked_compare("-p expiry -p wide=expiry:classes=batch/serving");
    ASSERT_JOBS("expiry", "end", "9000 9000 3600");
    ASSERT_JOBS("wide", "end", "3600 3600 9000");
}

TEST(with_few_spans_the_gain_is_a_range)
{
    worked_inputs(HEADER "0,7200,1,interactive,0,\n0,36000,1,interactive,10,\n", ONE_NODE(8));
    worked_compare("-p fifo -p expiry");
    ASSERT_FIGURE("expiry", "modules.expiry.freed_gpu_hours.low", 1);
    ASSERT_FIGURE("expiry", "modules.expiry.freed_gpu_hours.high", 11);
    ASSERT_HOLDS(run_ok("fleetsim compare trace.csv -p fifo -p expiry --details"),
                 "frees from 1 to 11 idle");
}
