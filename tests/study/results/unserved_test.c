/* The one rule on unserved work, in every command that has targets. */
#include "support/worked.h"

/* One job asks for a node that does not exist. The other runs 1,000 GPU-hours. */
static void write_site(int unserved_gpu_hours)
{
    worked_inputs(arena_format(test_arena(),
                               "submit,duration,gpus,nodes\n0,450000,8,1\n1000,%d,16,1\n",
                               unserved_gpu_hours * 225),
                  ONE_NODE(8));
}

static const struct {
    int unserved_gpu_hours;
    const char *bound;
    bool passes;
} CASES[] = {
    {10, NULL, true},
    {11, NULL, false},
    {500, "unserved_gpu_hours<=600", true},
    {500, "unserved_share<=40%", true},
    {500, "jobs.never_started<=9", true},
    {500, "unserved_gpu_hours<=400", false},
    {500, "jobs.killed<=0", false},
    {500, "unserved_gpu_hours>=0", false},
};

TEST_ROUNDS(over_a_hundredth_unserved_misses_unless_the_user_bounds_it, COUNT_OF(CASES))
{
    const char *bound = CASES[round].bound ? CASES[round].bound : "wait.max<=1h";
    const char *site = "trace.csv -c cluster.json -p fifo --replicas 2";
    int status = !CASES[round].passes;
    write_site(CASES[round].unserved_gpu_hours);
    run_ok("fleetsim compare %s -o out && fleetsim check out --save saved.json", site);
    const char *commands[] = {"check out --require", "check saved.json --require",
                              arena_format(test_arena(), "compare %s --target", site),
                              arena_format(test_arena(), "size %s --sizes 1..2 --target", site)};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome outcome = run_shell("fleetsim %s 'wait.p95<=100d' %s '%s'", commands[i],
                                           strrchr(commands[i], ' '), bound);
        ck_assert_msg(outcome.status == status, "%s: %s%s", commands[i], outcome.out, outcome.err);
        if (status && !CASES[round].bound)
            ASSERT_HOLDS(outcome.out, "1.1%");
    }
}

TEST(a_sweep_has_no_unbeaten_setting_that_leaves_as_much_unserved)
{
    write_file(
        "study.json",
        "{\"traces\": \"trace.csv\", \"clusters\": \"cluster.json\", \"policies\": \"fifo\"}");
    write_site(10);
    ASSERT_HOLDS(run_ok("fleetsim sweep study.json"), "keep this");
    write_site(11);
    const char *text = run_ok("fleetsim sweep study.json");
    ASSERT_HOLDS(text, "leaves work unserved");
    ASSERT_HOLDS(text, "over 1% of it");
    run_ok("sed -i 's/{/{\"objectives\": [\"wait.mean\", \"unserved_share\"], /' study.json");
    ASSERT_HOLDS(run_ok("fleetsim sweep study.json"), "keep this");
}
