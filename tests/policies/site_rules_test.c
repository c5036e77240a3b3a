/* What tiers, preempt and fairshare make of a cluster file's partitions and QOS. */
#include "support/worked.h"

#define SITE(rest) "{'nodes': [{'names': 'n', 'gpus': 8}], " rest "}"
#define HEADER "submit,duration,gpus,partition,qos\n"
#define THREE_IN_LINE HEADER "0,10,8,p,x\n1,10,8,p,y\n2,10,8,q,x\n"

TEST(a_higher_tier_goes_first)
{
    worked_inputs(THREE_IN_LINE, SITE("'partitions': [{'name': 'q', 'tier': 2}]"));
    worked_compare("-p site=tiers -p named=tiers:partitions=p/q");
    ASSERT_STARTS("site", "0 20 10");
    ASSERT_STARTS("named", "0 10 20");
    ASSERT_HOLDS(worked_failure(2, "-p tiers:partitions=z"), "no job is in the partition 'z'");
    ASSERT_HOLDS(worked_failure(2, "-p tiers:partitions=p/q/p"), "'p' is named twice");
}

TEST(a_blocked_partition_keeps_its_nodes_in_the_main_pass)
{
    worked_inputs(HEADER "0,100,4,high,\n10,10,8,high,\n20,500,4,low,\n20,10,4,wide,\n",
                  "{'nodes': [{'names': 'a', 'gpus': 4, 'partitions': 'wide'}, "
                  "{'names': 'b', 'gpus': 8, 'partitions': 'high,low,wide'}]}");
    worked_compare("-p a=tiers:partitions=high+mainpass");
    ASSERT_STARTS("a", "0 100 110 20");
}

TEST(qos_and_partitions_have_their_weights)
{
    worked_inputs(
        THREE_IN_LINE,
        SITE("'qos': [{'name': 'x'}, {'name': 'y', 'priority': 5}], "
             "'partitions': [{'name': 'p', 'priority': 50}, {'name': 'q', 'priority': 100}]"));
    worked_compare(
        "-p qos=fairshare:qos=10,partition=18 -p partition=fairshare:qos=10,partition=22");
    ASSERT_STARTS("qos", "0 10 20");
    ASSERT_STARTS("partition", "0 20 10");
}

TEST(the_size_weight_can_favor_small_jobs)
{
    worked_inputs("submit,duration,gpus\n0,10,8\n1,10,8\n2,10,1\n", ONE_NODE(8));
    worked_compare("-p large=fairshare:size=100 -p small=fairshare:size=100,favor_small=true");
    ASSERT_STARTS("large", "0 10 20");
    ASSERT_STARTS("small", "0 20 10");
}

/* Team a has 4 CPUs, 32 GB and 1 GPU, and b has one GPU. */
static const struct {
    const char *rules, *parameters;
    double a, b;
} BILLS[] = {
    {"'qos': []", "", 14, 2},
    {"'qos': []", ",bill=max", 8, 2},
    {"'qos': []", ",bill=max_plus_gpu", 10, 2},
    {"'qos': [{'name': 'x', 'usage_factor': 0.5}]", "", 7, 2},
    {"'partitions': [{'name': 'p', 'billing': {'cpu': 5}}]", "", 14, 2},
    {"'partitions': [{'name': 'p', 'billing': {'cpu': 5}}]", ",partition_billing=true", 20, 2},
};

TEST_ROUNDS(usage_is_billed_as_in_slurm, COUNT_OF(BILLS))
{
    worked_inputs(
        "submit,duration,gpus,cpus,mem_gb,team,partition,qos\n0,10,1,4,32,a,p,x\n0,10,1,,,b,q,\n",
        arena_format(test_arena(), SITE("%s"), BILLS[round].rules));
    worked_compare(arena_format(test_arena(),
                                "-p f=fairshare:bill_cpu=1,bill_mem=0.25,bill_gpu=2%s",
                                BILLS[round].parameters));
    ASSERT_FIGURE("f", "modules.fairshare.by_team.a.used_share",
                  BILLS[round].a / (BILLS[round].a + BILLS[round].b));
}

TEST(billing_only_what_the_trace_lacks_gets_a_warning)
{
    worked_inputs("submit,duration,gpus,user\n0,10,1,ann\n0,10,1,bob\n", ONE_NODE(8));
    const cJSON *results = worked_compare("-p fairshare:bill_cpu=1,bill_gpu=0");
    ASSERT_HOLDS(worked_lines(json_get(results, "warnings")), "fairshare billed no usage");
}

TEST(users_who_follow_their_team_tie)
{
    worked_inputs("submit,duration,gpus,user,team\n0,10,8,ann,a\n1,10,8,ann,a\n2,10,8,bob,a\n",
                  SITE("'teams': [{'name': 'a', 'users': [{'name': 'ann', 'shares': 'parent'}, "
                       "{'name': 'bob', 'shares': 'parent'}]}]"));
    worked_compare("-p tree=fairshare:period=0 -p classic=fairshare:period=0,algorithm=classic");
    ASSERT_STARTS("tree", "0 10 20");
    ASSERT_STARTS("classic", "0 10 20");
}

static const struct {
    const char *terms, *ends, *outcomes;
} VICTIMS[] = {
    {"", "1230 120", "finished finished"},
    {", 'grace': 20", "1250 140", "finished finished"},
    {", 'exempt': 300", "1420 310", "finished finished"},
    {", 'preempted': 'cancel'", "110 120", "killed finished"},
    {", 'preempted': 'never'", "1000 1010", "finished finished"},
};

TEST_ROUNDS(a_victim_has_the_terms_of_its_qos_or_partition, COUNT_OF(VICTIMS))
{
    const char *terms = VICTIMS[round].terms;
    worked_inputs(
        HEADER "0,1000,8,p,low\n110,10,8,q,high\n",
        arena_format(test_arena(),
                     SITE("'qos': [{'name': 'high', 'preempts': 'low'}, {'name': 'low'%s}], "
                          "'partitions': [{'name': 'q', 'tier': 2}, {'name': 'p'%s}]"),
                     terms, terms));
    worked_compare(
        "-p qos=preempt:by=qos,requeue_delay=2m -p tier=preempt:by=partition,requeue_delay=2m");
    ASSERT_JOBS("qos", "end", VICTIMS[round].ends);
    ASSERT_JOBS("tier", "end", VICTIMS[round].ends);
    ASSERT_JOBS("qos", "outcome", VICTIMS[round].outcomes);
}

TEST(a_qos_preempts_only_those_that_it_names)
{
    worked_inputs(
        HEADER "0,100,4,p,other\n0,100,2,p,mid\n0,100,2,p,low\n10,10,2,p,high\n30,10,8,p,high\n",
        SITE("'qos': [{'name': 'high', 'priority': 9, 'preempts': ['mid', 'low']}, "
             "{'name': 'low', 'priority': 1}, {'name': 'mid', 'priority': 2}, {'name': 'other'}]"));
    worked_compare("-p a=preempt:by=qos,victims=cancel");
    ASSERT_JOBS("a", "end", "100 100 10 20 110");
}

TEST(the_smallest_or_the_youngest_victim_goes_first)
{
    worked_inputs(
        "submit,duration,gpus,nodes,priority\n0,100,2,1,0\n1,100,4,2,0\n2,100,2,1,9\n10,10,2,1,9\n",
        "{'nodes': [{'names': 'n[1-2]', 'gpus': 4}]}");
    worked_compare(
        "-p young=preempt:victims=cancel -p small=preempt:victims=cancel,first=smallest");
    ASSERT_JOBS("young", "outcome", "finished killed finished finished");
    ASSERT_JOBS("small", "outcome", "killed finished finished finished");
}

TEST(the_youngest_of_all_is_taken_whatever_its_rank)
{
    worked_inputs("submit,duration,gpus,priority\n0,100,4,1\n1,100,4,2\n10,10,4,9\n", ONE_NODE(8));
    worked_compare(
        "-p rank=preempt:victims=cancel -p age=preempt:victims=cancel,first=youngest_of_all");
    ASSERT_JOBS("rank", "outcome", "killed finished finished");
    ASSERT_JOBS("age", "outcome", "finished killed finished");
}

static const char *const EXEMPT_BY_QOS[][2] = {
    {"", "600"},
    {", 'exempt': 200", "600"},
    {", 'exempt': 200, 'over_partition': true", "200"},
};

TEST_ROUNDS(the_exempt_time_of_a_partitions_qos_goes_first, COUNT_OF(EXEMPT_BY_QOS))
{
    worked_inputs(
        HEADER "0,1000,8,p,low\n110,10,8,p,high\n",
        arena_format(test_arena(),
                     SITE("'qos': [{'name': 'high', 'preempts': 'low'}, {'name': 'low'%s}, "
                          "{'name': 'shield', 'exempt': 600}], "
                          "'partitions': [{'name': 'p', 'qos': 'shield'}]"),
                     EXEMPT_BY_QOS[round][0]));
    worked_compare("-p it=preempt:by=qos,victims=cancel");
    ASSERT_STARTS("it", arena_format(test_arena(), "0 %s", EXEMPT_BY_QOS[round][1]));
}

TEST(a_victim_that_states_no_nodes_is_as_large_as_its_gpus)
{
    worked_inputs("submit,duration,gpus,priority\n0,100,4,0\n1,100,8,0\n10,10,4,9\n",
                  "{'nodes': [{'names': 'n[1-3]', 'gpus': 4}]}");
    worked_compare("-p small=preempt:victims=cancel,first=smallest");
    ASSERT_JOBS("small", "outcome", "killed finished finished");
}

TEST(a_module_with_no_job_to_act_on_says_so)
{
    worked_inputs(THREE_IN_LINE, ONE_NODE(8));
    worked_compare("-p a=preempt+route:nodes=n1,max_gpus=4+burst:classes=serving");
    ASSERT_HOLDS(worked_text("a", "cannot_act.preempt"), "every job has the same priority");
    ASSERT_HOLDS(worked_text("a", "cannot_act.route"), "no job is of those classes and sizes");
    ASSERT_HOLDS(worked_text("a", "cannot_act.burst"), "no job with GPUs is of those classes");
}

TEST(a_victim_is_requeued_whatever_its_recorded_state)
{
    worked_inputs("submit,duration,gpus,qos,state\n0,100,8,low,PREEMPTED\n99,10,8,high,\n",
                  SITE("'qos': [{'name': 'high', 'preempts': 'low'}, {'name': 'low'}]"));
    worked_compare("-p a=preempt:by=qos,requeue_delay=2m");
    ASSERT_JOBS("a", "end", "319 109");
}
