/* What -o does to a folder, seen from the shell. tests/faults strikes at every step of it. */
#include "support/test.h"

#include <unistd.h>

#define COMPARE "fleetsim compare site/trace.csv -c site/cluster.json -q "

static const char *state_of_out(void)
{
    return run_ok("find out -type f ! -path '*/.fleetsim-partial/*' | sort | xargs cksum");
}

static const char *earlier_results(void)
{
    run_ok("fleetsim generate -q --gpus 64 --days 2 -o site && " COMPARE "-p old=fifo -o out");
    write_file("out/old/notes.txt", "mine");
    return state_of_out();
}

TEST_ROUNDS(a_write_that_fails_leaves_the_earlier_results, 3)
{
    const char *before = earlier_results();
    struct outcome outcome = run_shell("ulimit -f %d; " COMPARE "-p sjf -o out", 1 << 2 * round);
    ck_assert_int_eq(outcome.status, 3);
    ASSERT_HOLDS(outcome.err, "cannot write out/sjf/");
    ck_assert_str_eq(state_of_out(), before);
    ck_assert(access("out/.fleetsim-partial", F_OK));
}

TEST_ROUNDS(a_signal_in_mid_replay_leaves_the_earlier_results, 3)
{
    const char *signal = (const char *[]){"INT", "TERM", "KILL"}[round];
    const char *before = earlier_results();
    struct outcome outcome = run_shell(
        "env --default-signal " COMPARE "-p sjf -p fifo -p backfill --replicas 1000 -o out &\n"
        "until [ -d out/.fleetsim-partial/new/sjf ] || ! kill -0 $!; do sleep 0.01; done\n"
        "kill -%s $! && wait $!",
        signal);
    ck_assert_int_gt(outcome.status, 128);
    ck_assert_str_eq(state_of_out(), before);
    run_ok(COMPARE "-p sjf -o out");
    ck_assert_str_eq(run_ok("ls out/old"), "notes.txt\n");
    ck_assert(access("out/.fleetsim-partial", F_OK));
}

TEST(a_closed_pipe_leaves_the_results_whole)
{
    earlier_results();
    run_ok(COMPARE "-p sjf -o out");
    const char *whole = state_of_out();
    run_ok(COMPARE "-p old=fifo -o out && mkfifo pipe");
    const char *closed = "exec 3<>pipe 4>pipe 3<&-; ";
    ck_assert_int_ne(run_shell("%s" COMPARE "-p sjf -o out >&4", closed).status, 0);
    ck_assert_str_eq(state_of_out(), whole);
    struct outcome outcome = run_shell("%s trap '' PIPE; fleetsim generate --days 1 >&4", closed);
    ck_assert_int_eq(outcome.status, 3);
    ASSERT_HOLDS(outcome.err, "Broken pipe");
}

TEST(a_file_that_has_taken_the_place_of_a_result_is_kept)
{
    earlier_results();
    run_ok("rm -r out/* && mkdir out/old && echo mine | tee out/summary.csv out/old/jobs.csv");
    struct outcome outcome = run_shell(COMPARE "-p sjf -o out");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_HOLDS(outcome.err, "out/summary.csv is in the way");
    run_ok("mv out/summary.csv . && " COMPARE "-p sjf -o out");
    ck_assert_str_eq(run_ok("cat summary.csv out/old/jobs.csv"), "mine\nmine\n");
}

TEST(an_edited_file_is_kept_and_a_copied_folder_is_replaced)
{
    earlier_results();
    run_ok("cp -r out copy && " COMPARE "-p sjf -o copy && sed -i 1s/^./[/ site/cluster.json");
    ck_assert(access("copy/old/jobs.csv", F_OK));
    ck_assert_int_eq(run_shell("fleetsim generate --days 1 -o site").status, 2);
    ck_assert_int_eq(*read_file("site/cluster.json"), '[');
}

TEST(no_label_leads_outside_the_folder_or_onto_another_result)
{
    static const char *const LABELS[] = {"..",          "../up",    "a/../../up", ".",
                                         ".hidden",     "link",     "a/b",        "results.json",
                                         "summary.csv", "teams.csv"};
    const char *before = earlier_results();
    run_ok("mkdir elsewhere && ln -s ../elsewhere out/link");
    for (size_t i = 0; i < 2 * COUNT_OF(LABELS); i++) {
        const char *label = LABELS[i / 2];
        struct outcome outcome =
            run_shell(COMPARE "-p '%s=fifo' -o %s", label, i % 2 ? "new" : "out");
        if (i % 2 && !strcmp(label, "link"))
            run_ok("rm -r new");
        else
            ck_assert_msg(outcome.status == 2, "%s: %d %s", label, outcome.status, outcome.err);
    }
    ck_assert_str_eq(state_of_out(), before);
    ck_assert_str_eq(run_ok("ls . elsewhere | xargs"), ".: elsewhere out site elsewhere:\n");
}
