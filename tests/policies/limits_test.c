#include "support/worked.h"

#define SITE(rest) "{'nodes': [{'names': 'n[1-2]', 'gpus': 8, 'cpus': 64}], " rest "}"
#define HEADER "submit,duration,gpus,user,team,partition,qos\n"

TEST(a_user_at_a_limit_waits_and_blocks_nobody)
{
    worked_inputs(HEADER "0,10,2,ann,a,p,\n0,20,2,ann,b,q,\n0,10,2,ann,a,p,\n0,10,2,bob,a,p,\n",
                  ONE_NODE(8));
    worked_compare(
        "-p gpus=limits:user_gpus=4 -p jobs=limits:user_jobs=1 "
        "-p some=limits:user_jobs=1,partitions=p -p none=limits:user_jobs=1,classes=serving");
    ASSERT_STARTS("gpus", "0 0 10 0");
    ASSERT_FIGURE("gpus", "wait_reasons.quota", 10);
    ASSERT_STARTS("jobs", "0 10 30 0");
    ASSERT_STARTS("some", "0 0 10 0");
    ASSERT_STARTS("none", "0 0 0 0");
}

TEST(a_cap_on_size_refuses_work)
{
    worked_inputs("submit,duration,gpus\n0,3600,8\n0,10,4\n", ONE_NODE(8));
    worked_compare("-p fifo -p cap=limits:max_gpus=4");
    ASSERT_JOBS("cap", "outcome", "never_started finished");
    ASSERT_FIGURE("cap", "unserved_gpu_hours", 8);
    ck_assert_str_eq(worked_text("cap", "versus_baseline.wait.mean.verdict"), "incomplete");
}

TEST(a_long_job_runs_in_parts_or_not_at_all)
{
    worked_inputs("submit,duration,time_limit,gpus\n0,250,300,8\n1,110,100,8\n", ONE_NODE(8));
    worked_compare("-p parts=limits:max_wall=100 -p refuse=limits:max_wall=100,overlong=refuse");
    ASSERT_JOBS("parts", "end", "360 210");
    ASSERT_FIGURE("parts", "costs.interruptions", 2);
    ASSERT_JOBS("refuse", "outcome", "never_started finished");
}

TEST(a_job_with_no_time_limit_has_not_asked_for_too_long)
{
    worked_inputs("submit,duration,gpus\n0,50,4\n0,150,4\n", ONE_NODE(8));
    worked_compare("-p a=limits:max_wall=100,overlong=refuse");
    ASSERT_JOBS("a", "end", "50 150");
    ASSERT_FIGURE("a", "costs.interruptions", 1);
}

static const char *const UNSTATED[][2] = {
    {"'per_user': {'jobs': 1}", "limits for each user do not bind the jobs that state no user"},
    {"'per_team': {'jobs': 1}", "limits for each team do not bind the jobs that state no team"},
    {"'total': {'cpus': 1}", "limits on CPUs do not bind the jobs that state no cpus"},
    {"'total': {'mem_gb': 1}", "limits on memory do not bind the jobs that state no mem_gb"},
};

TEST_ROUNDS(what_a_job_does_not_state_is_not_counted, COUNT_OF(UNSTATED))
{
    worked_inputs("submit,duration,gpus,qos,user,team,cpus,mem_gb\n0,10,1,x,,,,\n0,10,1,x,,,,\n"
                  "0,10,1,x,ann,a,1,1\n0,10,1,x,ann,a,1,1\n",
                  arena_format(test_arena(), SITE("'qos': [{'name': 'x', 'limits': {%s}}]"),
                               UNSTATED[round][0]));
    const cJSON *results = worked_compare("-p a=limits");
    ASSERT_STARTS("a", "0 0 0 10");
    ASSERT_HOLDS(worked_lines(json_get(results, "warnings")), UNSTATED[round][1]);
}

/* 1970-01-03 was a Saturday. */
TEST(large_jobs_have_their_hours)
{
    worked_inputs("submit,duration,gpus\n172799,1,1\n172800,10,1\n172900,10,8\n", ONE_NODE(8));
    worked_compare("-p days=limits:large=8,large_hours=sat-sun -p "
                   "night=limits:large=8,large_hours=mon/Fri23-sat02");
    ASSERT_STARTS("days", "172799 345600 172900");
    ASSERT_STARTS("night", "180000 180000 172900");
}

static const struct {
    const char *cluster, *starts;
} SITES[] = {
    {SITE("'qos': [{'name': 'x', 'limits': {'total': {'gpus': 4}}}]"), "0 0 10 10"},
    {SITE("'qos': [{'name': 'x', 'limits': {'per_user': {'jobs': 1}}}]"), "0 10 0 0"},
    {SITE("'qos': [{'name': 'x', 'limits': {'per_team': {'nodes': 1}}}]"), "0 10 20 0"},
    {SITE("'teams': [{'name': 'top', 'limits': {'total': {'jobs': 3}}}, "
          "{'name': 'a', 'parent': 'top'}, {'name': 'b', 'parent': 'top'}]"),
     "0 0 0 10"},
    /* The first level that has a limit wins, even if it is looser. */
    {SITE("'teams': [{'name': 'a', 'limits': {'per_user': {'jobs': 1}}, "
          "'users': [{'name': 'ann', 'limits': {'per_user': {'jobs': 2}}}]}]"),
     "0 0 0 0"},
    {SITE("'partitions': [{'name': 'p', 'qos': 'y'}], 'qos': ["
          "{'name': 'y', 'limits': {'per_user': {'gpus': 4}}}, "
          "{'name': 'x', 'limits': {'per_user': {'gpus': 2}}}]"),
     "0 0 0 0"},
    {SITE("'partitions': [{'name': 'p', 'qos': 'y'}], 'qos': ["
          "{'name': 'y', 'limits': {'per_user': {'gpus': 4}}}, "
          "{'name': 'x', 'over_partition': true, 'limits': {'per_user': {'gpus': 2}}}]"),
     "0 10 0 0"},
    {SITE("'qos': [{'name': 'x', 'limits': {'total': {'jobs': 9}}}], "
          "'teams': [{'name': 'a', 'limits': {'total': {'jobs': 2}}}]"),
     "0 0 0 0"},
    {SITE("'qos': [{'name': 'x', 'limits': {'per_team': {'jobs': 9}}}], "
          "'teams': [{'name': 'a', 'limits': {'per_user': {'jobs': 1}}}]"),
     "0 0 0 0"},
    /* But a parent's total holds beside its child's, and a partition's own limits always do. */
    {SITE("'teams': [{'name': 'top', 'limits': {'total': {'jobs': 2}}}, "
          "{'name': 'a', 'parent': 'top', 'limits': {'total': {'jobs': 9}}}]"),
     "0 0 10 0"},
    {SITE("'qos': [{'name': 'x', 'limits': {'per_job': {'gpus': 9}}}], "
          "'partitions': [{'name': 'p', 'limits': {'per_job': {'gpus': 1}}}]"),
     "- - - -"},
};

TEST_ROUNDS(the_sites_limits_bind_as_in_slurm, COUNT_OF(SITES))
{
    worked_inputs(HEADER "0,10,2,ann,a,p,x\n0,10,2,ann,a,p,x\n0,10,2,bob,a,p,x\n0,10,2,cy,b,p,x\n",
                  SITES[round].cluster);
    worked_compare("-p site=limits -p free=limits:site=false");
    ASSERT_STARTS("site", SITES[round].starts);
    ASSERT_STARTS("free", "0 0 0 0");
}

TEST(a_limit_on_one_model_leaves_the_others_open)
{
    worked_inputs("submit,duration,gpus,qos,user\n0,10,1,x,ann\n0,10,1,x,ann\n",
                  "{'nodes': [{'names': 'a', 'gpus': 2, 'model': 'H200'}, {'names': 'b', 'gpus': "
                  "2, 'model': 'T4'}], "
                  "'qos': [{'name': 'x', 'limits': {'per_user': {'gpus:H200': 1}}}]}");
    worked_compare("-p a=limits");
    ASSERT_RUNS("a", "node", "a b");
}

TEST(jobs_that_differ_only_in_cpus_are_judged_apart)
{
    worked_inputs("submit,duration,gpus,cpus,qos\n0,10,1,6,x\n0,10,1,6,x\n0,10,1,2,x\n",
                  "{'nodes': [{'names': 'a', 'gpus': 8}], 'qos': [{'name': 'x', 'limits': "
                  "{'total': {'cpus': 8}}}]}");
    worked_compare("-p a=limits");
    ASSERT_STARTS("a", "0 10 0");
}

TEST(a_job_with_no_limit_is_planned_on_its_partitions)
{
    worked_inputs(
        "submit,duration,time_limit,gpus,partition\n0,100,100,4,p\n1,10,10,8,p\n2,51,,4,q\n",
        "{'nodes': [{'names': 'n', 'gpus': 8}], 'partitions': [{'name': 'q', 'limits': {'wall': "
        "50}}]}");
    worked_compare("-p bare=backfill -p a=backfill+limits");
    ASSERT_STARTS("bare", "0 100 110");
    ASSERT_STARTS("a", "0 100 2");
    ASSERT_FIGURE("a", "costs.interruptions", 0);
}

static const struct {
    const char *cluster, *stack, *said;
} BAD[] = {
    {ONE_NODE(8), "limits:partitions=z", "no job is in the partition 'z'"},
    {ONE_NODE(8), "limits:large_hours=sat25", "large_hours cannot be 'sat25'"},
    {ONE_NODE(8), "limits:large_hours=sat/", "large_hours cannot be 'sat/'"},
    {ONE_NODE(8), "limits:large_hours=mon-sun", "leaves no hour"},
    {SITE("'qos': [{'name': 'x', 'limits': {'total': {'gpu': 4}}}]"), "limits",
     "unknown resource 'gpu'"},
    {SITE("'qos': [{'name': 'x', 'limits': {'wall': 0}}]"), "limits", "must be 1s or more"},
    {SITE("'qos': [{'name': 'x', 'preempts': 'y'}]"), "limits", "unknown QOS 'y'"},
    {SITE("'qos': [{'name': 'x', 'preempts': 'x'}]"), "limits", "cannot preempt itself"},
    {SITE("'partitions': [{'name': 'p'}, {'name': 'p'}]"), "limits", "'p' is named twice"},
    {SITE("'partitions': [{'name': 'p', 'preempted': 'pause'}]"), "limits", "not 'pause'"},
};

TEST_ROUNDS(bad_limits_are_refused, COUNT_OF(BAD))
{
    worked_inputs(HEADER "0,10,2,ann,a,p,x\n", BAD[round].cluster);
    const char *said = worked_failure(2, arena_format(test_arena(), "-p %s", BAD[round].stack));
    ASSERT_HOLDS(said, BAD[round].said);
}
