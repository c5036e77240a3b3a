#include "policies/fairshare/shares.h"
#include "support/worked.h"

/* The example of Slurm's documentation: accounts A to F, and then five users. */
enum { ROOT, A, B, C, D, E, F, FIRST_USER, ASSOCIATIONS = FIRST_USER + 5 };

static struct shares slurms_example(void)
{
    static const struct {
        int parent;
        double shares, usage;
    } TREE[ASSOCIATIONS] = {{0, 0, 30}, {ROOT, 40}, {A, 30},    {A, 10},   {ROOT, 60}, {D, 25},
                            {D, 35},    {B, 1, 20}, {C, 1, 25}, {C, 1, 0}, {E, 1, 25}, {F, 1, 0}};
    struct association *all = NEW_ARRAY(test_arena(), struct association, ASSOCIATIONS);
    all[ROOT].usage = TREE[ROOT].usage;
    for (int i = 1; i < ASSOCIATIONS; i++)
        all[i] = (struct association){&all[TREE[i].parent], .is_user = i >= FIRST_USER,
                                      .shares = TREE[i].shares, .usage = TREE[i].usage};
    struct shares shares = {all, ASSOCIATIONS};
    shares_link(&shares, NEW_ARRAY(test_arena(), struct association *, ASSOCIATIONS));
    return shares;
}

TEST(fair_tree_ranks_the_users_of_slurms_example)
{
    const double factors[] = {0.6, 0.2, 0.4, 0.8, 1};
    struct shares shares = slurms_example();
    for (int i = 0; i < (int)COUNT_OF(factors); i++)
        ASSERT_NEAR(shares_fair_tree(&shares, FIRST_USER + i), factors[i]);
}

TEST(classic_gives_the_factors_of_slurms_example)
{
    const double effective[] = {0.3875, 0.275, 0.15, 0.25, 0.1458};
    const double factors[] = {0.408479, 0.022097, 0.125, 0.5, 0.749154};
    struct shares shares = slurms_example();
    for (int i = 0; i < (int)COUNT_OF(factors); i++) {
        double factor = shares_classic(&shares, FIRST_USER + i);
        ck_assert_double_eq_tol(-log2(factor) * shares.all[FIRST_USER + i].entitled, effective[i],
                                1e-4);
        ASSERT_NEAR(factor, factors[i]);
    }
}

TEST(tied_users_share_a_rank_and_later_ranks_are_skipped)
{
    struct association all[4] = {{0}};
    struct association *links[4];
    for (int i = 1; i < 4; i++)
        all[i] = (struct association){all, .is_user = true, .shares = 1, .usage = i < 3 ? 5 : 9};
    struct shares shares = {all, 4};
    shares_link(&shares, links);
    ck_assert(shares_fair_tree(&shares, 2) == 1 && shares_fair_tree(&shares, 1) == 1);
    ASSERT_NEAR(shares_fair_tree(&shares, 3), 1 / 3.0);
}

#define HEADER "job_id,submit,duration,gpus,team,user\n"

TEST(seeded_usage_and_nested_shares_order_the_queue_as_the_example_does)
{
    worked_inputs(
        HEADER "1,0,1,8,B,u1\n2,0,1,8,C,u2\n3,0,1,8,C,u3\n4,0,1,8,E,u4\n5,0,1,8,F,u5\n",
        "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'A', 'shares': 40}, {'name': "
        "'D', 'shares': 60},"
        "{'name': 'B', 'parent': 'A', 'shares': 30, 'users': [{'name': 'u1', 'usage_hours': 20}]},"
        "{'name': 'C', 'parent': 'A', 'shares': 10, 'users': [{'name': 'u2', 'usage_hours': 25}]},"
        "{'name': 'E', 'parent': 'D', 'shares': 25, 'usage_hours': 25}, {'name': 'F', 'parent': "
        "'D', 'shares': 35}]}");
    worked_compare("-p fairshare");
    ASSERT_RUNS("fairshare", "job_id", "5 4 1 3 2");
    ASSERT_FIGURE("fairshare", "modules.fairshare.by_team.B.entitled_share", 0.3);
    ASSERT_FIGURE("fairshare", "modules.fairshare.by_team.C.used_share", 0.4);
    ASSERT_FIGURE("fairshare", "modules.fairshare.by_team.A.used_share", 0.6);
}

/* Team a has used less, but all of that is x's. Fair Tree serves all of a before any of b. */
TEST(classic_can_put_a_light_user_of_a_heavy_team_first)
{
    worked_inputs(HEADER "x,0,1,8,a,x\nz,0,1,8,b,z\n",
                  "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'a', 'users': "
                  "[{'name': 'x', 'usage_hours': 40}, {'name': 'y'}]},"
                  "{'name': 'b', 'users': [{'name': 'z'}, {'name': 'w', 'usage_hours': 60}]}]}");
    worked_compare("-p tree=fairshare -p classic=fairshare:algorithm=classic");
    ASSERT_RUNS("tree", "job_id", "x z");
    ASSERT_RUNS("classic", "job_id", "z x");
}

TEST(old_usage_fades_by_the_half_life)
{
    worked_inputs(HEADER "old,0,4h,8,a,\nnew,172800,1h,8,b,\nB,259200,1,8,b,\nA,259200,1,8,a,\n",
                  ONE_NODE(8));
    worked_compare(
        "-p week=fairshare -p half=fairshare:half_life=12h -p none=fairshare:half_life=0");
    ASSERT_RUNS("week", "job_id", "old new B A");
    ASSERT_RUNS("none", "job_id", "old new B A");
    ASSERT_RUNS("half", "job_id", "old new A B");
}

TEST(usage_counts_only_once_it_has_been_recomputed)
{
    worked_inputs(HEADER "run,0,100,8,a,\nA,1,1,8,a,\nB,2,1,8,b,\n", ONE_NODE(8));
    worked_compare("-p five=fairshare -p one=fairshare:period=1m -p always=fairshare:period=0");
    ASSERT_RUNS("five", "job_id", "run A B");
    ASSERT_RUNS("one", "job_id", "run B A");
    ASSERT_RUNS("always", "job_id", "run B A");
}

TEST(a_recomputing_causes_a_pass)
{
    worked_inputs(HEADER "run,0,1000,4,a,\nA,1,1,8,a,\nB,2,1,4,b,\n", ONE_NODE(8));
    worked_compare("-p fairshare");
    ASSERT_STARTS("fairshare", "0 1000 300");
}

/* At 3,600 A has waited half an hour, and its factor is 0.5 to B's 1. */
TEST(age_outweighs_use_up_to_max_age)
{
    worked_inputs(HEADER "run,0,3600,8,a,\nA,1800,1,8,a,\nB,3600,1,8,b,\n", ONE_NODE(8));
    worked_compare(
        "-p over=fairshare:age=10002,max_age=1h -p under=fairshare:age=9998,max_age=1h -p "
        "capped=fairshare:age=4999,max_age=1m -p light=fairshare:fairshare=100,age=102,max_age=1h");
    ASSERT_RUNS("over", "job_id", "run A B");
    ASSERT_RUNS("under", "job_id", "run B A");
    ASSERT_RUNS("capped", "job_id", "run B A");
    ASSERT_RUNS("light", "job_id", "run A B");
}

TEST(size_and_priority_have_their_weights)
{
    worked_inputs(
        "job_id,submit,duration,gpus,priority\nplain,0,1,5,0\nwide,0,1,8,0\nurgent,0,1,5,9\n",
        ONE_NODE(8));
    worked_compare(
        "-p none=fairshare -p size=fairshare:size=1000 -p both=fairshare:size=1000,priority=200");
    ASSERT_RUNS("none", "job_id", "plain wide urgent");
    ASSERT_RUNS("size", "job_id", "wide plain urgent");
    ASSERT_RUNS("both", "job_id", "urgent wide plain");
}

/* Slurm's weights bill a 14 and b 10. */
TEST(billing_weighs_cpus_memory_and_gpus)
{
    worked_inputs("job_id,submit,duration,gpus,cpus,mem_gb,team\na,0,600,1,4,32,a\nb,0,600,4,1,4,"
                  "b\nB,600,1,8,,,b\nA,600,1,8,,,a\n",
                  ONE_NODE(8));
    worked_compare(
        "-p gpus=fairshare -p all=fairshare:bill_cpu=1,bill_mem=0.25,bill_gpu=2 --window 0..600");
    ASSERT_STARTS("gpus", "0 0 601 600");
    ASSERT_STARTS("all", "0 0 600 601");
    ASSERT_FIGURE("all", "modules.fairshare.by_team.a.used_share", 14 / 24.0);
}
