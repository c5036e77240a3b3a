/* An answer that rests on a baseline which misses the record says so itself. */
#include "support/worked.h"

#define SITE "trace.csv -c cluster.json -p fifo -p skip"

static void write_site(int recorded_wait)
{
    worked_inputs(arena_format(test_arena(),
                               "submit,start,duration,gpus\n0,0,2000,8\n1000,%d,60,8\n",
                               1000 + recorded_wait),
                  ONE_NODE(8));
    write_file("study.json", "{\"traces\": \"trace.csv\", \"clusters\": \"cluster.json\", "
                             "\"policies\": [\"fifo\", \"skip\"], \"loads\": [2]}");
}

static const char *const ANSWERS[] = {
    "compare " SITE " | head -1",
    "compare " SITE " --load 2 --markdown | head -1",
    "compare " SITE " --load 2 --json",
    "compare " SITE " --load 2 -o out >/dev/null; grep '<h1' out/report.html",
    "compare " SITE " -o out >/dev/null; cat out/summary.csv",
    "compare " SITE " -o out >/dev/null; fleetsim check out --require 'wait.max<=1d'",
    "compare " SITE
    " -o out >/dev/null; fleetsim check out --require 'wait.max<=1d' --junit x >/dev/null; cat x",
    "size " SITE " --target 'wait.max<=1d' --sizes 1..2",
    "size " SITE " --target 'wait.max<=1d' --sizes 1..2 --load 2",
    "compare " SITE " -o out >/dev/null; fleetsim explain out 2",
    "sweep study.json",
    "sweep study.json --json",
    "sweep study.json -o out >/dev/null; cat out/report.html",
    "sweep study.json -o out >/dev/null; cat out/sweep.csv",
};

TEST_ROUNDS(the_answer_itself_says_that_its_baseline_is_untrusted, COUNT_OF(ANSWERS))
{
    write_site(9000);
    ASSERT_HOLDS(run_ok("fleetsim %s", ANSWERS[round]), "untrusted");
    write_site(1000);
    ck_assert_ptr_null(strstr(run_ok("fleetsim %s", ANSWERS[round]), "untrusted"));
}

static int status_of(const char *requirement)
{
    return run_shell("fleetsim check out --require '%s'", requirement).status;
}

TEST(check_can_require_a_verdict)
{
    write_site(1500);
    run_ok("fleetsim compare " SITE " -o out");
    ck_assert_int_eq(status_of("validation.verdict>=rough"), 0);
    ck_assert_int_eq(status_of("fifo:validation.verdict==rough"), 0);
    ck_assert_int_eq(status_of("skip:validation.verdict==rough"), 1);
    ck_assert_int_eq(status_of("validation.verdict=trusted"), 1);
    ck_assert_int_eq(status_of("validation.verdict>=good"), 2);
    ck_assert_int_eq(status_of("skip:versus_baseline.wait.mean.verdict>=unclear"), 0);
    ck_assert_int_eq(status_of("skip:versus_baseline.wait.mean.verdict==better"), 1);
    ASSERT_HOLDS(run_shell("fleetsim check out --require validation.verdict=trusted").out,
                 "validation.verdict is rough");
    worked_inputs("submit,duration,gpus\n0,60,1\n", ONE_NODE(8));
    run_ok("fleetsim compare " SITE " -o out");
    ck_assert_int_eq(status_of("validation.verdict>=untrusted"), 1);
}
