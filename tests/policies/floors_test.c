/* quota and lend. */
#include "support/worked.h"

#include <math.h>

#define HEADER "job_id,submit,duration,gpus,team\n"
#define SITE(gpus, teams) "{'nodes': [{'names': 'n1', 'gpus': " #gpus "}], 'teams': [" teams "]}"
#define HALVES SITE(8, "{'name': 'a', 'floor': 4}, {'name': 'b', 'floor': 4}")

/* How many of 30 one-GPU jobs of team a start at once. */
static long reach_of_a(const char *cluster, const char *stack)
{
    text_buffer trace = {0};
    text_append(test_arena(), &trace, HEADER);
    for (int job = 0; job < 30; job++)
        text_append(test_arena(), &trace, "%d,0,3600,1,a\n", job);
    worked_inputs(trace.items, cluster);
    worked_compare(arena_format(test_arena(), "-p it=%s --window 0..3600", stack));
    return lround(worked_figure("it", "by_team.a.gpu_hours"));
}

TEST(kueues_example_of_borrowing_and_lending_limits)
{
    const char *plain = SITE(21, "{'name': 'a', 'floor': 9}, {'name': 'b', 'floor': 12}");
    ck_assert_int_eq(reach_of_a(plain, "quota"), 9);
    ck_assert_int_eq(reach_of_a(plain, "lend"), 21);
    ck_assert_int_eq(
        reach_of_a(
            SITE(21, "{'name': 'a', 'floor': 9, 'borrow_limit': 1}, {'name': 'b', 'floor': 12}"),
            "lend"),
        10);
    ck_assert_int_eq(
        reach_of_a(
            SITE(21, "{'name': 'a', 'floor': 9}, {'name': 'b', 'floor': 12, 'lend_limit': 1}"),
            "lend"),
        10);
}

TEST(gpus_in_nobodys_floor_are_anybodys)
{
    ck_assert_int_eq(reach_of_a(SITE(21, "{'name': 'b', 'floor': 12}"), "quota"), 9);
}

#define LAB(more)                                                                                  \
    SITE(24, "{'name': 'lab', 'floor': 4" more                                                     \
             "}, {'name': 'a', 'parent': 'lab', 'floor': 2}, {'name': 'b', 'parent': 'lab', "      \
             "'floor': 8}, {'name': 'c', 'floor': 10}")

TEST(a_parents_floor_is_extra_and_its_limits_bind_its_children)
{
    ck_assert_int_eq(reach_of_a(LAB(""), "quota"), 2 + 4);
    ck_assert_int_eq(reach_of_a(LAB(""), "lend"), 24);
    ck_assert_int_eq(reach_of_a(LAB(", 'borrow_limit': 3"), "lend"), 2 + 4 + 8 + 3);
}

TEST(a_parent_reclaims_its_floor_for_a_child_and_a_sibling_within_it_is_safe)
{
    worked_inputs(HEADER "out,0,1000,4,c\nin,5,1000,2,b\nnew,10,10,2,a\n",
                  SITE(6, "{'name': 'lab', 'floor': 4}, {'name': 'a', 'parent': 'lab'}, {'name': "
                          "'b', 'parent': 'lab'}, {'name': 'c', 'floor': 2}"));
    worked_compare("-p it=lend:reclaim=0");
    ASSERT_JOBS("it", "evictions", "1 0 0");
    ASSERT_STARTS("it", "0 5 10");
}

TEST(each_model_is_a_pool_of_its_own)
{
    worked_inputs("job_id,submit,duration,gpus,team,gpu_model\nany,0,100,4,b,\nfast,0,100,4,b,H100-"
                  "80\nowed,10,100,4,a,H100-80\n",
                  "{'nodes': [{'names': 'h', 'gpus': 4, 'model': 'H100-80'}, {'names': 'v', "
                  "'gpus': 4, 'model': 'V100'}],"
                  "'teams': [{'name': 'a', 'floor': {'H100-80': 4}}]}");
    worked_compare("-p quota -p it=lend:reclaim=0");
    ASSERT_RUNS("quota", "node", "v h");
    ASSERT_JOBS("quota", "outcome", "finished never_started finished");
    ASSERT_JOBS("it", "evictions", "1 0 0");
    ASSERT_STARTS("it", "0 110 10");
}

static const char BORROWERS[] =
    HEADER "four,0,1000,4,b\nthree,1,1000,3,b\none,2,1000,1,b\nowed,100,50,3,a\n";

TEST(kueues_example_of_reclaim_evicts_only_the_job_of_three)
{
    worked_inputs(BORROWERS, HALVES);
    worked_compare("-p now=lend:reclaim=0 -p lend -p never=lend:reclaim=never --window all");
    ASSERT_JOBS("now", "evictions", "0 1 0 0");
    ASSERT_STARTS("now", "0 1 2 100");
    ASSERT_STARTS("lend", "0 1 2 700");
    ASSERT_FIGURE("lend", "costs.lost_gpu_hours", 3 * 699 / 3600.0);
    ASSERT_STARTS("never", "0 1 2 1000");
}

TEST(a_young_borrower_is_safe_until_min_run)
{
    worked_inputs(BORROWERS, HALVES);
    worked_compare("-p it=lend:reclaim=0,min_run=5m");
    ASSERT_STARTS("it", "0 1 2 300");
    ASSERT_JOBS("it", "evictions", "1 0 0 0");
}

TEST(a_serving_or_unpreemptible_borrower_stays)
{
    worked_inputs("submit,duration,gpus,team,class,preemptible\n0,1000,4,b,serving,\n1,1000,4,b,"
                  "batch,false\n100,50,3,a,,\n",
                  HALVES);
    worked_compare("-p it=lend:reclaim=0");
    ASSERT_STARTS("it", "0 1 1000");
}

TEST(a_refused_job_blocks_its_team_only_when_strict)
{
    worked_inputs(
        HEADER "1,0,100,3,a\n2,1,100,3,a\n3,2,100,1,a\n4,3,100,1,b\n",
        SITE(8, "{'name': 'a', 'floor': 4, 'borrow_limit': 0}, {'name': 'b', 'floor': 4}"));
    worked_compare("-p quota -p strict=quota:strict=true -p lent=lend:strict=true");
    ASSERT_STARTS("quota", "0 100 2 3");
    ASSERT_JOBS("quota", "wait_quota", "0 99 0 0");
    ASSERT_STARTS("strict", "0 100 100 3");
    ASSERT_STARTS("lent", "0 100 100 3");
}

TEST(under_strict_a_head_that_finds_the_cohort_full_is_not_passed)
{
    worked_inputs(HEADER "1,0,1000,4,b\n2,0,1000,2,a\nhead,10,100,4,a\nowed,20,2000,1,a\n", HALVES);
    worked_compare(
        "-p loose=skip+lend -p it=skip+lend:strict=true -p gaps=backfill+lend:strict=true");
    ASSERT_STARTS("loose", "0 0 1000 20");
    ASSERT_STARTS("it", "0 0 1000 1000");
    ASSERT_STARTS("gaps", "0 0 1000 1000");
}

TEST(under_strict_a_head_that_waits_for_its_victims_is_not_passed)
{
    worked_inputs(HEADER "1,0,5000,6,b\nhead,10,100,4,a\nsmall,20,10,1,a\n",
                  "{'nodes': [{'names': 'n1', 'gpus': 6}, {'names': 'n2', 'gpus': 2}], 'teams': "
                  "[{'name': 'a', 'floor': 6}, {'name': 'b', 'floor': 2}]}");
    worked_compare("-p loose=skip+lend -p it=skip+lend:strict=true");
    ASSERT_STARTS("loose", "0 610 20");
    ASSERT_STARTS("it", "0 610 610");
}

TEST(under_strict_the_queues_of_a_cohort_do_not_block_each_other)
{
    worked_inputs(HEADER "1,0,100,3,a\nhead,1,100,8,a\n3,2,10,1,b\n",
                  SITE(8, "{'name': 'cohort'}, {'name': 'a', 'parent': 'cohort', 'floor': 8}, "
                          "{'name': 'b', 'parent': 'cohort'}"));
    worked_compare("-p it=skip+lend:strict=true");
    ASSERT_STARTS("it", "0 100 2");
}

#define PLACED "submit,duration,gpus,team,partition,gpu_model\n"
#define BESIDE(other, teams)                                                                       \
    "{'nodes': [{'names': 'n1', 'gpus': 8, 'model': 'V100', 'partitions': ['p']}, " other          \
    "], 'teams': [" teams "]}"
#define IN_Q "{'names': 'n2', 'gpus': 8, 'model': 'V100', 'partitions': ['q']}"
#define FOUR_EACH "{'name': 'a', 'floor': 4}, {'name': 'b', 'floor': 4}"
#define RIVALS "0,5000,4,b,p,V100\n10,5000,4,b,p,V100\n100,100,4,a,p,V100\n"

static const struct {
    const char *trace, *cluster, *starts;
} ELSEWHERE[] = {
    {PLACED RIVALS, BESIDE("{'names': 'n2', 'gpus': 8, 'model': 'A30'}", FOUR_EACH), "0 5000 100"},
    {PLACED RIVALS "100,1,0,b,q,\n", BESIDE(IN_Q, FOUR_EACH), "0 5000 100 100"},
    {PLACED RIVALS "100,1,8,c,q,\n", BESIDE(IN_Q, FOUR_EACH), "0 5000 100 100"},
    {PLACED RIVALS "100,1,8,b,q,\n100,1,1,c,q,\n", BESIDE(IN_Q, FOUR_EACH), "0 5000 100 100 101"},
    /* The floor of a team with no jobs is withheld, unless it can only lie on the other node. */
    {PLACED "0,10,4,b,p,\n0,10,4,b,p,\n", BESIDE(IN_Q, FOUR_EACH), "0 10"},
    {PLACED "0,10,4,b,p,\n0,10,4,b,p,\n",
     BESIDE(IN_Q, "{'name': 'a', 'floor': 8}, {'name': 'b', 'floor': 4}"), "0 0"},
};

TEST_ROUNDS(gpus_that_an_owner_may_not_use_do_not_stand_in_for_its_floor, COUNT_OF(ELSEWHERE))
{
    worked_inputs(ELSEWHERE[round].trace, ELSEWHERE[round].cluster);
    worked_compare("-p quota");
    ASSERT_STARTS("quota", ELSEWHERE[round].starts);
}

#define EIGHT_EACH "{'name': 'a', 'floor': 8}, {'name': 'b', 'floor': 8}"

TEST(floors_let_no_job_pass_in_a_teams_own_partition)
{
    worked_inputs(PLACED "0,100,6,a,p,\n1,100,8,a,p,\n2,500,1,a,p,\n3,1,1,b,q,\n",
                  BESIDE(IN_Q, EIGHT_EACH));
    worked_compare("-p fifo -p quota -p lend -p gaps=backfill+lend -p shared=lend+add:gpus=1 "
                   "-p kept=quota+add:gpus=1");
    static const char *const LABELS[] = {"fifo", "quota", "lend", "gaps"};
    for (size_t i = 0; i < COUNT_OF(LABELS); i++)
        ASSERT_STARTS(LABELS[i], "0 100 200 3");
    ASSERT_STARTS("shared", "0 100 100 3");
    ASSERT_STARTS("kept", "0 100 100 3");
    ASSERT_HOLDS(run_ok("fleetsim compare trace.csv -c cluster.json --json"),
                 "each team has nodes of its own");
}

TEST(a_serving_floor_is_lent_on_request_and_its_breaches_are_counted)
{
    worked_inputs(
        "submit,duration,gpus,team,class\n0,1000,4,b,\n1,1000,4,b,\n100,50,4,chat,serving\n",
        SITE(8, "{'name': 'chat', 'floor': 4, 'serving': true}, {'name': 'b', 'floor': 4}"));
    worked_compare("-p lend -p quick=lend:serving=true,reclaim=4m -p edge=quick+lend:warmup=1m -p "
                   "cold=quick+lend:warmup=61 -p tight=quick+lend:slo=3m");
    ASSERT_STARTS("lend", "0 1000 100");
    ASSERT_STARTS("quick", "0 1 340");
    ASSERT_FIGURE("quick", "modules.lend.slo_breaches", 0);
    ASSERT_FIGURE("edge", "modules.lend.slo_breaches", 0);
    ASSERT_FIGURE("cold", "modules.lend.slo_breaches", 1);
    ASSERT_FIGURE("tight", "modules.lend.slo_breaches", 1);
    ASSERT_FIGURE("tight", "modules.lend.by_team.chat.slo_breaches", 1);
}

TEST(a_parents_floor_holds_against_outsiders_and_not_against_siblings)
{
    const char *site = SITE(8, "{'name': 'org', 'floor': 8}, {'name': 'a', 'parent': 'org'}, "
                               "{'name': 'b', 'parent': 'org'}, {'name': 'outsider'}");
    worked_inputs("submit,duration,gpus,team,priority\n0,1000,8,a,0\n10,100,8,outsider,9\n", site);
    worked_compare("-p it=priority+preempt+lend");
    ASSERT_STARTS("it", "0 1000");

    worked_inputs("submit,duration,gpus,team,priority\n0,1000,8,a,0\n10,100,8,b,9\n", site);
    worked_compare("-p it=priority+preempt+lend");
    ASSERT_FIGURE("it", "jobs.evictions", 1);
}
