/* What is put forward weighs cost, the tail and the target. */
#include "support/worked.h"

#define LEND "## Lend teams' unused GPUs, and take them back after 10 minutes: that "
#define SITE "trace.csv -c cluster.json --shake 1s"
#define BUY "-p buy=today+add:nodes=2,price_per_hour=2"

static const char *answer_to(const char *options)
{
    return run_shell("fleetsim compare " SITE " --markdown %s", options).out;
}

/* Team a's three jobs of an hour run in turn within its floor. With lending, one waits an hour;
 * with two more nodes, none does. */
static void write_idle_floor(void)
{
    worked_inputs("submit,duration,gpus,team\n0,3600,8,a\n10,3600,8,a\n20,3600,8,a\n20000,1,1,b\n",
                  "{'nodes': [{'names': 'n[1-2]', 'gpus': 8}], 'policies': {'today': 'skip+quota'},"
                  " 'teams': [{'name': 'a', 'floor': 8}, {'name': 'b', 'floor': 8}]}");
}

static const struct {
    const char *options, *headline, *aside;
} CHOICES[] = {
    {BUY " -p lending=today+lend", LEND "cuts the mean wait", "for costing more: “buy”"},
    {BUY " -p lending=today+lend --target 'wait.max<=90m'", LEND "meets the target and cuts",
     "for 280,320 a year"},
    {BUY " -p lending=today+lend --target 'wait.max<=10m'",
     "## Buy 2 nodes with 16 GPUs, at 2 an hour each: that meets the target",
     "for missing the target: “lending”"},
    {BUY " --target 'wait.max<=3h'", "## Change nothing: the target is met already",
     "for costing more: “buy”"},
    {"-p lending=today+lend --target 'wait.max<=10m'", "## No policy here meets the target",
     "“lending”"},
    {BUY " -p more=today+add:nodes=4,price_per_hour=2", "to 0 s, for 280,320 a year\n", "“more”"},
    {"-p unpriced=today+add:nodes=2 -p lending=today+lend", LEND, "GPUs that have no price"},
};

TEST_ROUNDS(the_cheapest_that_does_the_job_leads, COUNT_OF(CHOICES))
{
    write_idle_floor();
    const char *text = answer_to(arena_format(test_arena(), "-p today %s", CHOICES[round].options));
    ASSERT_HOLDS(text, CHOICES[round].headline);
    ASSERT_HOLDS(text, CHOICES[round].aside);
}

/* Ten small jobs pass a large one, which then waits four times as long. */
TEST(a_gain_in_the_mean_is_not_put_forward_if_it_lengthens_the_tail)
{
    text_buffer rows = {0};
    text_append(test_arena(), &rows, "submit,duration,gpus\n0,1000,1\n10,1000,16\n");
    for (int i = 0; i < 10; i++)
        text_append(test_arena(), &rows, "%d,4000,1\n", 20 + 10 * i);
    worked_inputs(rows.items, ONE_NODE(16));
    const char *text = answer_to("-p fifo -p skip");
    ASSERT_HOLDS(text, "## No policy here clearly shortens the mean wait without lengthening");
    ASSERT_HOLDS(text, "with the 95th percentile from 33.0 min to 1.1 h");
    ASSERT_HOLDS(answer_to("-p fifo -p skip --target 'wait.mean<=10m'"),
                 "## Let later jobs pass one that does not fit: that meets");
}

TEST(what_no_scheduler_can_do_is_not_put_forward)
{
    worked_inputs("submit,duration,gpus\n0,1000,8\n10,900,8\n20,10,8\n", ONE_NODE(8));
    const char *text = answer_to("-p fifo -p seer=sjf:oracle=true");
    ASSERT_HOLDS(text, "## No real policy here clearly shortens");
    ASSERT_HOLDS(text, "for reading true durations");
}
