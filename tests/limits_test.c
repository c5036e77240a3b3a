/* Past a limit comes a refusal by name, within a cap on memory and on processor time. */
#include "base/limits.h"
#include "support/test.h"
#include "traces/reader.h"

/* The sanitizers reserve terabytes of addresses. */
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
#define CAPS "ulimit -t 60"
#else
#define CAPS "ulimit -t 10; ulimit -v 500000"
#endif

#define HEADER "echo submit,duration,gpus,name; "
#define TRACE "convert - -o out.csv"
#define CLUSTER "convert jobs.csv -c - -o out.csv"
#define SACCT "echo 'JobID|Submit|ElapsedRaw|AllocTRES|JobName'; "
#define MANY_NODES                                                                                 \
    "echo submit,start,duration,gpus,node_list; yes '0,0,1,1,n[1-999999]' | head -n 999"
#define LONG_ROW "0,1,1,a-row-of-a-file-that-was-made-to-unpack-and-unpack-without-any-end"

/* Each input is piped in, and most have no end. */
static const struct {
    const char *input, *command, *limit;
} EXCESSES[] = {
    {HEADER "tr '\\0' x </dev/zero", TRACE, "16 MiB a record"},
    {HEADER "echo '0,1,1,\"open'; yes some words of a cell that goes on", TRACE, "16 MiB a record"},
    {"(" HEADER "yes " LONG_ROW ") | zstd -q", TRACE, "200 times its size"},
    {"(echo '; MaxProcs: 1'; yes '; a comment' | head -c 40000000) | gzip", TRACE,
     "200 times its size"},
    {"(" HEADER "yes " LONG_ROW ") | xz -0", TRACE, "200 times its size"},
    {"yes ' ' | zip -q", CLUSTER, "200 times its size"},
    {"printf submit,duration,gpus,; seq -s, 5000", TRACE, "4096 columns"},
    {"printf submit,duration,gpus,; seq -s, 500000", TRACE, "4096 columns"},
    {MANY_NODES, "compare -", "1000 names a job"},
    {MANY_NODES, TRACE " --anonymize", "1000 names a job"},
    {MANY_NODES, TRACE " --usage jobs.csv", "1000 names a job"},
    {"echo submit,duration,gpus,node_list; echo '0,1,1,n[0-1000000]'", "compare -",
     "1000000 names"},
    {SACCT "echo '1_[0-1000000]|0|0||'", TRACE, "1,000,000 tasks"},
    {SACCT "echo '1|0|9|cpu=1|a name'; yes $(seq -s _ 2000)_", TRACE, "16 MiB a record"},
    {"printf '{\"jobs\": [{\"slurm\": \"'; yes x | tr -d '\\n'", TRACE " --format sacct", "16 MiB"},
    {"yes [", TRACE " --format kubernetes", "64 levels"},
    {"yes \"NodeName=$(seq -s _ 200)\\\\\"", "import-slurm in.conf -o out.csv", "16 MiB a record"},
    {":", "generate --gpus 80000 --days 3650 -o out.csv", "100000000 jobs"},
    {"echo submit,duration,gpus; seq -f %.0f,1,1 200000", "compare - --load 1000",
     "100000000 jobs"},
    {"yes ' ' | zstd -q", CLUSTER, "200 times its size"},
    {"yes [ | head -n 100000", CLUSTER, "64 levels"},
    {"echo '{\"nodes\": [{\"names\": \"n[1-999999999999]\", \"gpus\": 1}]}'", CLUSTER,
     "1000000 names"},
    {"echo '{\"nodes\": [{\"names\": [\"m\", \"n[1-1000000]\"], \"gpus\": 1}]}'", CLUSTER,
     "1000000 nodes"},
    {"echo '{\"nodes\": [{\"names\": \"n[1-20000]\", \"gpus\": 1}], \"outages\": ['; "
     "yes '{\"nodes\": \"all\", \"from\": 0, \"to\": 1},' | head -n 50000; echo '{}]}'",
     CLUSTER, "10000000 nodes in all"},
};

TEST_ROUNDS(an_input_past_a_limit_is_refused_by_name, COUNT_OF(EXCESSES))
{
    write_file("jobs.csv", "submit,duration,gpus\n0,1,1\n");
    run_ok("ln -s /dev/stdin in.conf");
    struct outcome outcome =
        run_shell("(%s) | (" CAPS "; fleetsim %s)", EXCESSES[round].input, EXCESSES[round].command);
    ASSERT_HOLDS(outcome.err, EXCESSES[round].limit);
    ck_assert_int_eq(outcome.status, 2);
    run_ok("test ! -e out.csv");
}

static const struct {
    const struct reader *reader;
    const char *text;
} ONE_JOB[] = {
    {&csv_reader, "submit,duration,gpus\n0,1,1\n"},
    {&swf_reader, "1 0 0 60 4 -1 -1 4 90 -1 1 3 2 -1 1 -1 -1 -1\n"},
    {&sacct_reader, "JobID|Submit|ElapsedRaw|AllocTRES\n1|0|9|cpu=1\n"},
    {&kubernetes_reader,
     "[{\"metric\": {\"__name__\": \"kube_pod_container_resource_requests\", \"pod\": \"p\", "
     "\"resource\": \"cpu\"}, \"value\": [9, \"1\"]}, {\"metric\": {\"__name__\": "
     "\"kube_pod_start_time\", \"pod\": \"p\"}, \"value\": [9, \"5\"]}]"},
};

/* So many jobs would take 10 GB. This trace only counts as full, and has no job to look at. */
TEST_ROUNDS(a_job_past_the_limit_is_refused_even_where_rows_may_be_skipped, COUNT_OF(ONE_JOB))
{
    struct arena *arena = test_arena();
    const struct reader *reader = ONE_JOB[round].reader;
    struct reading reading = {trace_create(arena), arena, arena, &(settings){0},
                              .skip_bad_rows = true};
    fsim_error error = {0};
    reading.trace->jobs.count = MAX_JOBS;
    write_file("one", ONE_JOB[round].text);
    ck_assert(!reader->read(&reading, input_open(arena, "one", &error), &error) ||
              (reader->finish && !reader->finish(&reading, &error)));
    ASSERT_HOLDS(error.cause, "limit of 100000000 jobs");
}

/* Seeking each piece's node from the first would take minutes. */
TEST(one_job_on_very_many_nodes_is_placed_within_the_caps)
{
    write_file("jobs.csv", "submit,duration,gpus\n0,1,1\n0,1,200000\n");
    write_file("cluster.json", "{\"nodes\": [{\"names\": \"n[1-200000]\", \"gpus\": 1}]}");
    ASSERT_HOLDS(run_ok(CAPS "; fleetsim compare jobs.csv -c cluster.json --threads 1 -p backfill "
                             "-p bestfit -p spread -p adjacent -p topology"),
                 "200,000 GPUs");
}
