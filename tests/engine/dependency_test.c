/* Dependencies, throttles, and jobs that never started at the site. */
#include "support/reading.h"
#include "support/worked.h"

#define TWO_NODES "{'nodes': [{'names': 'n[1-2]', 'gpus': 8}]}"

TEST(time_held_is_no_wait_but_counts_from_submit_to_end)
{
    worked_inputs("job_id,submit,duration,gpus,dependency\n"
                  "a,0,100,8,\nb,0,100,8,\nc,0,50,8,afterok:b\nd,0,10,8,after:a+1\n",
                  TWO_NODES);
    worked_compare("-p fifo --window all");
    ASSERT_STARTS("fifo", "0 0 100 100");
    ASSERT_JOBS("fifo", "wait", "0 0 0 40");
    ASSERT_FIGURE("fifo", "jobs.held", 2);
    ASSERT_FIGURE("fifo", "submit_to_end", (100 + 100 + 150 + 110) / 4.0);
    ASSERT_HOLDS(run_ok("fleetsim compare trace.csv -c cluster.json -p fifo --details"),
                 "submit to end");
    ASSERT_HOLDS(read_file("out/report.html"), "Submit to end");
}

TEST(a_hold_that_its_links_do_not_explain_stays)
{
    worked_inputs("job_id,submit,eligible,start,duration,gpus,dependency\n"
                  "a,0,0,500,100,1,\nb,0,601,601,10,1,a\nc,0,5000,5000,10,1,a\n",
                  ONE_NODE(8));
    worked_compare("-p fifo --window all");
    ASSERT_STARTS("fifo", "0 100 5000");
}

TEST(a_recorded_wait_leaves_out_time_held_without_an_eligible_column_too)
{
    const cJSON *result =
        inspected("job_id,submit,start,duration,gpus,dependency,array_job,array_throttle\n"
                  "a,0,0,100,1,,x,1\nb,0,103,100,1,,x,1\nc,0,210,10,1,x,,\n",
                  "");
    ASSERT_NEAR(number_at(result, "use/overall/wait/max"), 7);
}

TEST(a_task_follows_its_own_number_and_a_singleton_its_namesakes)
{
    worked_inputs("job_id,submit,duration,gpus,array_job,array_task,name,dependency\n"
                  "a1,0,10,1,a,1,,\na2,0,90,1,a,2,x,\n"
                  "b1,1,10,1,b,1,,aftercorr:a\nb2,1,10,1,b,2,,aftercorr:a\n"
                  "c,2,30,1,,,x,singleton\nd,3,10,1,,,x,singleton\n",
                  ONE_NODE(8));
    worked_compare("-p fifo --window all");
    ASSERT_STARTS("fifo", "0 0 10 90 90 120");
}

TEST(a_dependency_awaits_the_last_attempt)
{
    worked_inputs("job_id,submit,start,duration,gpus,state,previous_attempt,dependency\n"
                  "a#1,0,0,10,1,NODE_FAIL,,\nb,1,,10,1,,,afterok:a\na,10,10,50,1,COMPLETED,a#1,\n",
                  ONE_NODE(8));
    worked_compare("-p fifo --window all");
    ASSERT_STARTS("fifo", "0 60 10");
}

TEST(a_throttled_task_keeps_its_arrays_place)
{
    worked_inputs("job_id,submit,duration,gpus,array_job,array_throttle\n"
                  "a1,0,100,4,a,2\na2,0,200,4,a,2\na3,0,100,4,a,2\na4,0,100,4,a,2\nb,5,10,4,,\n",
                  ONE_NODE(8));
    worked_compare("-p fifo -p more=fifo+add:nodes=1,gpus=8 --window all");
    ASSERT_STARTS("fifo", "0 0 100 200 200");
    ASSERT_JOBS("fifo", "wait", "0 0 0 0 195");
    ASSERT_STARTS("more", "0 0 100 200 5");
}

/* Ann's jobs run for a quarter of their limits. */
static const char GIVEN_UP[] = "job_id,submit,start,duration,time_limit,gpus,user,queued_until\n"
                               "a,0,0,3600,14400,8,ann,\n"
                               "b,10,,,7200,8,ann,3010\n"
                               "c,4000,4000,100,100,8,bob,\n";

TEST(a_job_that_never_started_is_neither_served_nor_unserved)
{
    worked_inputs(GIVEN_UP, ONE_NODE(8));
    worked_compare("-p fifo -p more=fifo+add:nodes=1,gpus=8 --window all");
    ASSERT_JOBS("fifo", "outcome", "finished never_started finished");
    ASSERT_JOBS("fifo", "left_waiting", "- true -");
    ASSERT_FIGURE("fifo", "jobs.total", 2);
    ASSERT_FIGURE("fifo", "jobs.never_started", 0);
    ASSERT_FIGURE("fifo", "wait.max", 0);
    ASSERT_FIGURE("fifo", "left_waiting.started", 0);
    ASSERT_FIGURE("fifo", "left_waiting.mean_wait", 3000);

    ASSERT_JOBS("more", "end", "3600 1810 4100");
    ASSERT_FIGURE("more", "jobs.started", 2);
    ASSERT_FIGURE("more", "left_waiting.started", 1);
    ASSERT_FIGURE("more", "left_waiting.gpu_hours", 4);
    ASSERT_HOLDS(read_file("out/report.html"), "starts 1 of the 1 job that never started");
    const char *text = run_ok("fleetsim compare trace.csv -c cluster.json -p fifo --details");
    ASSERT_HOLDS(text, "never started at the site");
    ASSERT_HOLDS(read_file("out/results.json"), "its length is an estimate");
}

TEST(size_counts_the_wait_of_a_job_that_gave_up)
{
    worked_inputs(GIVEN_UP, ONE_NODE(8));
    const cJSON *sizes = parse_json(run_ok("fleetsim size trace.csv -c cluster.json -p fifo --json "
                                           "--window all --replicas 0 --target 'wait.p95<=10m'"));
    ASSERT_NEAR(number_at(sizes, "policies/0/nodes"), 2);
}

TEST(one_whose_dependency_failed_holds_no_place_and_frees_its_own_dependents)
{
    worked_inputs("job_id,submit,duration,gpus,state,dependency,queued_until\n"
                  "a,0,10,8,FAILED,,\nb,0,,8,,afterok:a,500\nc,0,10,8,,afterany:b,\nd,20,10,8,,,\n",
                  ONE_NODE(8));
    worked_compare("-p fifo --window all");
    ASSERT_STARTS("fifo", "0 - 500 20");
}

TEST(one_from_before_the_window_does_not_start_in_the_emptier_lead_in)
{
    worked_inputs("job_id,submit,start,duration,time_limit,gpus,queued_until\n"
                  "a,0,,,9000,8,5000\nb,10,900,3000,3000,8,\nc,1500,6000,10,10,1,\n",
                  ONE_NODE(8));
    worked_compare("-p fifo --window 1000..9000");
    ASSERT_STARTS("fifo", "3900 900 12900");
}

TEST(a_shared_trace_replays_as_the_export_does)
{
    write_file("sacct.txt",
               "JobID|User|Submit|Eligible|Start|End|Timelimit|State|ReqTRES|AllocTRES|SubmitLine\n"
               "1_1|u|100|100|300|400|05:00|COMPLETED|gres/gpu=4|gres/gpu=4|sbatch -a 1-2%1 x\n"
               "1_2|u|100|400|400|500|05:00|COMPLETED|gres/gpu=4|gres/gpu=4|sbatch -a 1-2%1 x\n"
               "2|v|110|110|None|250|05:00|CANCELLED|gres/gpu=8||sbatch x\n"
               "3|v|120|500|500|600|05:00|COMPLETED|gres/gpu=8|gres/gpu=8|sbatch -d afterok:1 x\n");
    worked_inputs(run_ok("fleetsim convert sacct.txt --anonymize"), ONE_NODE(8));
    worked_compare("-p fifo --window all");
    ASSERT_STARTS("fifo", "100 200 - 300");
}
