/* What a terminal gets by default, and what is left for --details. */
#include "support/worked.h"

/* Eight days. Each day, a job of team b queues behind one of team a. The last row never started. */
static void write_site(const char *name)
{
    text_buffer jobs = {0};
    text_append(test_arena(), &jobs, "submit,start,duration,gpus,team,Colour\n");
    for (int at = 0; at <= 8 * 86400; at += 86400)
        text_append(test_arena(), &jobs, "%d,%d,7200,8,a,red\n%d,%d,600,8,b,red\n", at, at,
                    at + 600, at + 7200);
    worked_inputs(arena_format(test_arena(), "%s5,,,1,a,red\n", jobs.items), ONE_NODE(8));
    run_ok("cp trace.csv %s", name);
}

static const char *unfolded(const char *command, const char *options)
{
    return run_ok("fleetsim %s -c cluster.json %s | tr -s ' \\n' ' '", command, options);
}

static const struct {
    const char *command, *answer, *detail;
} COMMANDS[] = {
    {"compare modelled.csv -p fifo -p fairshare --replicas 2", "No policy here", "entitled"},
    {"advise modelled.csv -p fifo --without all --replicas 0", "Change nothing", "Guardrails:"},
    {"inspect modelled.csv", "Jobs held 156 GPU-hours.", "What the cluster had while"},
    {"size modelled.csv -p fifo --target 'wait.max<=1m' --replicas 0",
     "Policy “fifo” meets the target with 2 nodes, 1 more than are installed.",
     "wait.max at each size"},
    {"validate modelled.csv -p fifo --replicas 0", "Verdict: ", "recorded queue"},
    {"calibrate modelled.csv --replicas 0", "On the held-out jobs", "Assumptions:"},
    {"trend modelled.csv --by 4d", "From ", "Demand by team"},
};

TEST_ROUNDS(the_answer_comes_first_and_the_last_line_says_where_the_rest_is, COUNT_OF(COMMANDS))
{
    write_site("modelled.csv");
    const char *brief = unfolded(COMMANDS[round].command, "");
    const char *whole = unfolded(COMMANDS[round].command, "--details");
    ck_assert_msg(text_starts_with(brief, COMMANDS[round].answer), "%s", brief);
    ck_assert_msg(text_starts_with(whole, COMMANDS[round].answer), "%s", whole);
    ASSERT_HOLDS(whole, COMMANDS[round].detail);
    ck_assert_ptr_null(strstr(brief, COMMANDS[round].detail));
    ASSERT_HOLDS(brief, "--details adds");
    ck_assert_ptr_null(strstr(whole, "--details adds"));
    ASSERT_HOLDS(brief, "holds modelled data");
    ASSERT_HOLDS(brief, "was dropped");
}

TEST(what_could_change_the_decision_is_no_detail)
{
    write_site("jobs.csv");
    const char *brief = unfolded("compare jobs.csv", "-p half=add:nodes=1 -p limits:max_gpus=4 "
                                                     "-p seer=sjf:oracle=true --replicas 2 -o out");
    ASSERT_HOLDS(brief, "does not match the record");
    ASSERT_HOLDS(brief, "leaves 18 of the jobs (156 GPU-hours) unserved");
    ASSERT_HOLDS(brief, "No GPU use was measured");
    ASSERT_HOLDS(brief, "seer reads the jobs' true durations");
    ck_assert(text_ends_with(brief, "The report is out/report.html "));
    ASSERT_HOLDS(unfolded("inspect jobs.csv", ""), "Columns that were not used: Colour.");
}

TEST(details_change_neither_the_json_nor_the_report)
{
    write_site("jobs.csv");
    run_ok("fleetsim compare jobs.csv -p fifo --replicas 0 -o a && "
           "fleetsim compare jobs.csv -p fifo --replicas 0 -o b --details && diff -r a b");
}
