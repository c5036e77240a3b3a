#include "support/test.h"

TEST(every_command_has_help_with_examples_that_fits_a_terminal)
{
    const char *listed =
        run_ok("fleetsim --help | sed -n '/^Commands/,/^$/s/^  \\([a-z-]*\\).*/\\1/p' | xargs");
    text_list commands = text_split(test_arena(), listed, ' ');
    ck_assert_uint_gt(commands.count, 1);
    for (size_t i = 0; i < commands.count; i++) {
        const char *help = run_ok("fleetsim %s --help", commands.items[i]);
        ASSERT_HOLDS(help, "Examples:\n  ");
        ck_assert_str_eq(run_ok("fleetsim help %s", commands.items[i]), help);
        ck_assert_str_eq(run_ok("fleetsim %s -h | sed '/^.\\{101\\}/!d'", commands.items[i]), "");
    }
}

TEST(help_explains_the_placeholders_that_its_command_has)
{
    ASSERT_HOLDS(run_ok("fleetsim size --help"), "A STACK is");
    ASSERT_HOLDS(run_ok("fleetsim inspect --help"), "A TRACE is");
    ck_assert_ptr_null(strstr(run_ok("fleetsim inspect --help"), "A STACK is"));
}

TEST(the_version_is_the_headers)
{
    ck_assert_str_eq(run_ok("fleetsim --version"), "fleetsim " FSIM_VERSION "\n");
}

TEST(bad_usage_has_status_2_and_a_remedy)
{
    static const char *const FAULTS[][2] = {
        {"", "no command was given"},
        {"generat", "did you mean 'generate'?"},
        {"generate --sede 1", "did you mean '--seed'?"},
        {"generate --see 1", "did you mean '--seed'?"},
        {"simulate", "give one of: collect, compare, "},
        {"generate --verbose", "give one of: --output, "},
        {"compare --verbose", "see 'fleetsim compare --help'"},
        {"compare jobs.csv --target 'p95<=1h'", "did you mean 'wait.p95'?"},
        {"compare jobs.csv --target 'by_team.*.wait.p96<=1h'", "mean 'by_team.*.wait.p95'?"},
        {"compare jobs.csv --target 'latency<=1h'", "'latency'\n  give a key of a policy"},
        {"compare jobs.csv -p gang", "'fleetsim policies' lists the modules"},
        {"compare jobs.csv -p expiry:timeout=1h", "give one of: classes, idle, max_age"},
        {"compare jobs.csv --map gpus=Cards", "give one of: submit, duration, gpus"},
        {"compare jobs.csv --map cards=gpus", "as in gpus=COLUMN"},
        {"generate --seed", "--seed needs a value"},
        {"generate --quiet=1", "--quiet takes no value"},
        {"generate stray", "does not take 'stray'"},
        {"convert", "convert needs TRACE"},
        {"'\033[2J'", "'\\x1b[2J'"},
    };
    write_file("jobs.csv", "submit,duration,gpus\n0,60,1\n");
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        struct outcome outcome = run_shell("fleetsim %s", FAULTS[i][0]);
        ck_assert_int_eq(outcome.status, 2);
        ck_assert_str_eq(outcome.out, "");
        ASSERT_HOLDS(outcome.err, FAULTS[i][1]);
    }
}

TEST(a_full_disk_has_status_3)
{
    const char *commands[] = {"--help >/dev/full", "generate --days 1 >/dev/full"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome outcome = run_shell("fleetsim %s", commands[i]);
        ck_assert_int_eq(outcome.status, 3);
        ASSERT_HOLDS(outcome.err, "No space left");
    }
}

TEST(convert_replaces_no_file_that_it_read)
{
    run_ok("mkdir usage");
    write_file("jobs.csv", "job_id,submit,duration,gpus\n1,0,60,1\n");
    write_file("usage/a.csv", "job_id,gpu_util\n1,50\n");
    const char *outputs[] = {"./jobs.csv", "usage/a.csv"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        ASSERT_HOLDS(run_shell("fleetsim convert jobs.csv --usage usage -o %s", outputs[i]).err,
                     "is one of the inputs");
    ck_assert_str_eq(read_file("usage/a.csv"), "job_id,gpu_util\n1,50\n");
}
