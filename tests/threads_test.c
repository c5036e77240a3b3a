/* The commands that use threads. CI runs this file under ThreadSanitizer too. */
#include "support/test.h"

#define SITE "site/trace.csv -c site/cluster.json "

static const char *const COMMANDS[] = {
    "compare " SITE "--replicas 2 --load 1.2 -o out",
    "validate recorded/sacct.txt.gz -p backfill --replicas 3",
    "size " SITE "-p fifo -p backfill --replicas 2 --target 'wait.p95<=1h'",
    "advise " SITE "-p fifo -p backfill --replicas 2 --copies 3 --without all",
    "sweep study.json -o out",
    "sweep replicas.json -o out", /* two traces load at once, and each cell has threads of its own
                                   */
};

static void generate_site(void)
{
    run_ok("fleetsim generate -q --gpus 64 --days 2 -o site && ln -s '%s' recorded",
           source_path("tests/slurm/recordings/backfill"));
    write_file(
        "study.json",
        "{\"format\": 1, \"traces\": \"site/trace.csv\", \"clusters\": \"site/cluster.json\", "
        "\"policies\": [\"today\", \"today+lend\"], \"loads\": [1, 1.2]}");
    write_file("replicas.json", "{\"traces\": [\"site/trace.csv\", \"recorded/sacct.txt.gz\"], "
                                "\"policies\": \"backfill\", \"options\": {\"replicas\": 2}}");
}

static const char *everything_from(const char *command, int threads)
{
    return run_ok("rm -rf out && mkdir out && fleetsim %s --json --threads %d && "
                  "find out -type f | sort | xargs cksum",
                  command, threads);
}

TEST_ROUNDS(four_threads_give_the_bytes_of_one, COUNT_OF(COMMANDS))
{
    generate_site();
    ck_assert(!strcmp(everything_from(COMMANDS[round], 4), everything_from(COMMANDS[round], 1)));
}

TEST(threads_may_fail_at_once)
{
    generate_site();
    ck_assert_int_eq(run_shell("ulimit -f 2; fleetsim compare " SITE "--threads 4 -o out").status,
                     3);
}
