/* A plug-in that states a built-in's traits is treated like it. */
#include "support/worked.h"

#include <string.h>

/* A module "mine" with an order. `setup` holds statements, and `fields` more of its table. */
static void build_module(const char *setup, const char *fields)
{
    write_file("mine.c",
               arena_format(test_arena(),
                            "#include <fleetsim/policy.h>\n"
                            "static bool setup(void *s, const fsim_host *h) { %s; return true; }\n"
                            "static double order(void *s, const fsim_job *j) { return j->gpus; }\n"
                            "static const fsim_module M = {FSIM_MODULE, .name = \"mine\", "
                            ".setup = setup, .order = order, %s};\nFSIM_PLUGIN(&M)\n",
                            setup, fields));
    run_ok("%s -std=c11 -shared -fPIC -I'%s' -o mine.so mine.c", COMPILER, source_path("include"));
    worked_inputs("submit,duration,gpus,priority\n0,1000,8,1\n10,900,8,1\n20,10,4,2\n30,10,4,2\n",
                  ONE_NODE(8));
}

static const char *compared(const char *stacks)
{
    return run_ok(
        "fleetsim compare trace.csv -c cluster.json --plugin mine.so --replicas 0 %s 2>&1", stacks);
}

TEST(a_tier_goes_before_the_orders_of_a_named_stack)
{
    build_module("", ".sorting = FSIM_SORTS_BY_TIER");
    worked_compare("--plugin mine.so -p old=priority -p new=old+mine");
    ck_assert_str_eq(worked_text("new", "brief_stack"), "mine+priority+firstfit");
}

TEST(a_score_hides_later_orders_and_is_not_deployed_behind_arrival)
{
    build_module("h->deploy(h, \"slurm.conf\", \"PriorityWeightAge=7\")",
                 ".sorting = FSIM_SORTS_BY_SCORE");
    const char *said = compared("-p it=mine+sjf --deploy");
    ASSERT_HOLDS(said, "sjf stands behind mine");
    ASSERT_HOLDS(said, "PriorityWeightAge=7");
    said = compared("-p fifo+mine --deploy");
    ASSERT_HOLDS(said, "mine only settled ties");
    ck_assert(!strstr(said, "PriorityWeightAge=7"));
}

TEST_ROUNDS(an_oracle_is_not_put_forward, 2)
{
    build_module(round ? "h->declare(h, FSIM_IS_ORACLE)" : "", "");
    const char *said = run_ok("fleetsim compare trace.csv -c cluster.json --plugin mine.so --shake "
                              "1s --markdown -p fifo -p mine");
    ASSERT_HOLDS(said, round ? "for reading true durations" : "“mine”: that cuts");
}

TEST(a_new_qos_competes_with_the_built_in_ones)
{
    build_module("h->declare(h, FSIM_ADDS_JOB_QOS)", "");
    ASSERT_HOLDS(compared("-p priority+mine --json"), "once: the jobs' own priorities; mine. ");
}

TEST(inspect_judges_a_stated_need)
{
    build_module("", ".need = FSIM_NEEDS_PRIORITIES");
    ASSERT_HOLDS(run_ok("fleetsim inspect trace.csv -c cluster.json --plugin mine.so --details"),
                 "priority, mine, preempt yes     the jobs differ in priority");
}
