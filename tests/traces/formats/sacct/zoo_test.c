/* Exports of a real Slurm 22.05, taken seconds apart, of one set of jobs of every odd kind; and
 * other sites' exports, where they are at hand. */
#include "support/reading.h"

#include <stdlib.h>

#define ZOO_COLUMNS                                                                                \
    "--columns JobID,JobIDRaw,JobName,User,Account,Partition,QOS,Submit,Eligible,Start,End,"       \
    "Elapsed,Timelimit,State,ExitCode,NNodes,NCPUS,ReqTRES,AllocTRES,NodeList,Priority,Reason,"    \
    "TRESUsageInAve,SubmitLine"

static struct outcome run_in_zoo(const char *command, const char *arguments)
{
    return run_shell("cd '%s' && fleetsim %s %s", source_path("tests/traces/formats/sacct/zoo"),
                     command, arguments);
}

static struct csv_file ended_jobs(const char *arguments)
{
    struct outcome outcome = run_in_zoo("convert", arguments);
    ck_assert_msg(!outcome.status, "%s: %s", arguments, outcome.err);
    struct csv_file all = parse_csv(outcome.out), ended = {all.header};
    for (size_t row = 0; row < all.rows.count; row++)
        if (!*csv_cell(&all, row, "unfinished") && *csv_cell(&all, row, "duration"))
            PUSH(test_arena(), ended.rows, all.rows.items[row]);
    return ended;
}

static double gpu_seconds(const struct csv_file *jobs)
{
    double seconds = 0;
    for (size_t row = 0; row < jobs->rows.count; row++) {
        const char *model = csv_cell(jobs, row, "gpu_model");
        double size = strstr(model, "g.") ? strtod(model, NULL) / 7 : 1;
        seconds += size * csv_number(jobs, row, "gpus") * csv_number(jobs, row, "duration");
    }
    return seconds;
}

static const struct {
    const char *arguments;
    bool every_attempt;
} WHOLE[] = {
    {"P-duplicates.txt.gz", true},
    {"all-fields.txt.gz", true},
    {"sacct.json.gz", true},
    {"P.txt.gz"},
    {"p-trailing.txt.gz"},
    {"comma.txt.gz"},
    {"epoch.txt.gz"},
    {"noconvert.txt.gz"},
    {"units-T.txt.gz"},
    {"by-job-id.txt.gz"},
    {"tz-EST5.txt.gz --timezone America/New_York"},
    {"noheader.txt.gz " ZOO_COLUMNS},
    {"P.txt.gz truncated.txt.gz epoch.txt.gz comma.txt.gz"},
    {"P.txt.gz sacct.json.gz truncated.txt.gz P-duplicates.txt.gz all-fields.txt.gz", true},
};

TEST_ROUNDS(every_form_gives_the_same_jobs, COUNT_OF(WHOLE))
{
    static const char *const COLUMNS[] = {
        "job_id", "submit",    "eligible", "start",     "duration", "time_limit", "gpus",
        "cpus",   "nodes",     "user",     "team",      "class",    "priority",   "gpu_model",
        "state",  "partition", "name",     "node_list", "qos",      "raw_id",     "starts_with"};
    bool every_attempt = WHOLE[round].every_attempt;
    struct csv_file jobs = ended_jobs(WHOLE[round].arguments);
    struct csv_file plain = ended_jobs(every_attempt ? "P-duplicates.txt.gz" : "P.txt.gz");
    ck_assert_double_eq_tol(gpu_seconds(&jobs), every_attempt ? 850.14 : 769.14, 0.005);
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        ASSERT_COLUMN(jobs, COLUMNS[i], column_of(&plain, COLUMNS[i]));
}

TEST(a_form_that_lacks_what_a_replay_needs_is_refused_with_the_export_command)
{
    static const char *const FORMS[][2] = {
        {"default.txt.gz", "default.txt.gz:1: this sacct export has no Submit"},
        {"long.txt.gz", "long.txt.gz:1: this sacct export has no Submit"},
        {"fixed-width.txt.gz", "fixed-width.txt.gz:3: ReqTRES was cut"},
    };
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        struct outcome outcome = run_in_zoo("inspect --skip-bad-rows", FORMS[i][0]);
        ck_assert_int_eq(outcome.status, 2);
        ASSERT_HOLDS(outcome.err, FORMS[i][1]);
        ASSERT_HOLDS(outcome.err, "sacct -a -D -P");
    }
    ASSERT_HOLDS(run_in_zoo("inspect", "noheader.txt.gz").err, "--columns");
}

TEST(the_manual_gives_the_export_command_that_errors_do)
{
    const char *advice = strstr(run_in_zoo("inspect", "default.txt.gz").err, "SLURM_TIME_FORMAT");
    const char *manual = run_ok("tr -d '\\\\\\n' <'%s' | tr -s ' '", source_path("docs/sacct.md"));
    ASSERT_HOLDS(manual, text_trim(arena_text(test_arena(), advice)));
}

TEST(every_row_is_accounted_for)
{
    const cJSON *result = parse_json(run_in_zoo("inspect --json", "P-duplicates.txt.gz").out);
    /* 145 rows, of which two are ranges: of 7 and 33 tasks. */
    ASSERT_NEAR(number_at(result, "trace/rows"), 145 - 2 + 40);
    ASSERT_NEAR(number_at(result, "trace/left_waiting_jobs"), 6 + 40);
    ASSERT_NEAR(number_at(result, "trace/jobs"), 66 + 6 + 40);
    ASSERT_NEAR(number_at(result, "trace/merged/a step of a job"), 70);
    ASSERT_NEAR(number_at(result, "trace/dropped/never started: did not wait"), 1);
    ASSERT_NEAR(number_at(result, "trace/unfinished_jobs"), 7);
}

TEST(dumps_in_two_zones_are_not_counted_twice)
{
    struct outcome outcome = run_in_zoo("convert", "epoch.txt.gz tz-EST5.txt.gz");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_HOLDS(outcome.err, "twice, 5h apart");
    ASSERT_HOLDS(outcome.err, "--timezone");
    struct csv_file jobs = ended_jobs("epoch.txt.gz tz-EST5.txt.gz --timezone America/New_York");
    ck_assert_double_eq_tol(gpu_seconds(&jobs), 769.14, 0.005);
}

static const struct {
    const char *path, *options;
    double rows, jobs, gpu_hours;
} SITES[] = {
    {"sacct/fox-noheader.txt",
     "--columns JobID,JobIDRaw,User,Account,State,Start,End,AveCPU,AveDiskRead,AveDiskWrite,AveRSS,"
     "AveVMSize,ElapsedRaw,ExitCode,Layout,MaxRSS,MaxVMSize,MinCPU,ReqCPUS,ReqMem,ReqNodes,"
     "Reservation,Submit,Suspended,SystemCPU,TimelimitRaw,UserCPU,NodeList,Partition,AllocTRES,"
     "Priority,JobName",
     301, 87, 933.34},
    {"sacct/xdmod-layout.txt.gz", "", 11704, 11704, 0},
    {"sacct/mila-21.08.json", "", 2, 2, 29.70},
};

TEST_ROUNDS(other_sites_exports_are_read, COUNT_OF(SITES))
{
    const char *path = shared_data_path(SITES[round].path);
    const cJSON *result =
        parse_json(run_ok("fleetsim inspect --json '%s' %s", path, SITES[round].options));
    ASSERT_NEAR(number_at(result, "trace/rows"), SITES[round].rows);
    ASSERT_NEAR(number_at(result, "trace/jobs"), SITES[round].jobs);
    ck_assert_double_eq_tol(number_at(result, "trace/gpu_hours"), SITES[round].gpu_hours, 0.005);
}
