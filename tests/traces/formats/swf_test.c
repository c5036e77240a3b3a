#include "study/results/figures.h"
#include "support/csv_file.h"
#include "support/loading.h"
#include "support/test.h"

#define TAIL " -1 1 -1 -1 -1\n"
#define REST " 0 60 4 -1 -1 4 90 -1 1 3 2" TAIL
#define JOB "1 0" REST

TEST(a_log_follows_the_archives_conventions)
{
    const struct trace *trace = load_text("; A log\n; MaxNodes: 8\n; MaxProcs: 64 (2 x 32)\n"
                                          "  1 100   5 3600  8 12.5 junk 16 1800 -1 1 3 2" TAIL
                                          "\n2\t200  -1 0.5 4 -1 -1 -1 -1 -1 5 -1 -1" TAIL,
                                          "");
    const struct job *job = &trace->jobs.items[0];
    ck_assert(trace->pool_size == 64 && !trace->has_dates);
    ck_assert(job->submit == 100000 && job->start == 105000);
    ck_assert(job->duration == FSIM_HOUR && job->time_limit == 30 * FSIM_MINUTE);
    ASSERT_NEAR(job->gpus, 16);
    ck_assert_str_eq(names_text(trace->users, job->user), "3");
    ck_assert_str_eq(names_text(trace->teams, job->team), "2");
    job++;
    ck_assert(job->start == TIME_UNKNOWN && job->duration == 500 && job->time_limit == FSIM_NEVER);
    ck_assert(!job->user && !job->team);
    ASSERT_NEAR(job->gpus, 4);
    ck_assert_str_eq(names_text(trace->states, job->state), "cancelled");
}

TEST(dropped_jobs_are_counted_by_cause)
{
    const struct trace *trace =
        load_text("; MaxNodes: 8\n" JOB "2 0 0 0 4 -1 -1 4 90 -1 1 3 2" TAIL
                  "3 0 0 60 -1 -1 -1 0 90 -1 1 3 2" TAIL "4 0 0 3600 9 -1 -1 4 90 -1 1 3 2" TAIL,
                  "");
    ck_assert(trace->rows == 4 && trace->jobs.count == 1);
    ck_assert(tally_of(trace, "no run time").rows == 1 &&
              tally_of(trace, "no processors").rows == 1);
    ASSERT_NEAR(tally_of(trace, "larger than the machine").gpu_hours, 4);
    ASSERT_HOLDS(notes_of(trace), "MaxNodes stands in");
}

TEST(a_faulty_line_is_refused_or_skipped)
{
    static const char *const FAULTS[][2] = {
        {"2 0 0 60 4\n", "has 5 fields"},
        {"2 0 0 60 4 -1 -1 4 90 -1 1 3 2 -1 1 -1 -1 -1" JOB, "has 35 fields"},
        {"2 0 0 NaN 4 -1 -1 4 90 -1 1 3 2" TAIL, "field 4 (run time): 'NaN' is not a number"},
        {"2 18446744073709551617 0 60 4 -1 -1 4 90 -1 1 3 2" TAIL, "too large"},
        {"2 99999999999 99999999999 60 4 -1 -1 4 90 -1 1 3 2" TAIL, "too large a start"},
        {"2 0 0 60 4 -1 -1 4294967297 90 -1 1 3 2" TAIL, "limit of 100000000"},
        {"2 0 0 60 4 -1 -1 1.5 90 -1 1 3 2" TAIL, "1.5 is not a count"},
    };
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        const char *text = arena_format(test_arena(), JOB "%s", FAULTS[i][0]);
        ASSERT_HOLDS(refusal_of_text(text, ""), "t:2: ");
        ASSERT_HOLDS(refusal_of_text(text, ""), FAULTS[i][1]);
        ck_assert_uint_eq(tally_of(load_text(text, "skip-bad-rows"), "unreadable").rows, 1);
    }
}

TEST(logs_of_two_machines_are_never_replayed_as_one)
{
    write_file("a.swf", "; MaxProcs: 8\n" JOB);
    write_file("b.swf", "; MaxProcs: 16\n" JOB);
    ASSERT_HOLDS(refusal_of_paths("a.swf b.swf", ""), "b.swf:1: MaxProcs: 16 differs");
}

TEST(a_converted_log_keeps_its_pool_and_its_ids)
{
    const struct trace *trace =
        load_text("; MaxProcs: 8\n" JOB "1 9 0 60 4 -1 -1 4 90 -1 1 3 2" TAIL, "");
    ck_assert_str_eq(trace->jobs.items[1].id, "1#2");
    const struct trace *again = load_text(trace_as_text(trace), "");
    ck_assert_int_eq(again->pool_size, 8);
    ck_assert_str_eq(trace_as_text(again), trace_as_text(trace));
}

TEST(the_bursts_of_a_checkpointed_job_are_no_jobs_of_their_own)
{
    const struct trace *trace =
        load_text(JOB "1 0 0 40 4 -1 -1 4 90 -1 2 3 2" TAIL "1 -1 5 20 4 -1 -1 4 90 -1 3 3 2" TAIL
                      "2 9 0 60 4 -1 -1 4 90 -1 2 3 2" TAIL,
                  "");
    ck_assert(trace->rows == 4 && trace->jobs.count == 2);
    ck_assert(tally_of(trace, "a burst of a job").rows == 2);
    ASSERT_NEAR(gpu_hours_of(trace), 8.0 / 60);
}

TEST(ids_stay_distinct_however_they_are_spelt)
{
    static const char *const BETWEEN[] = {"-1", "05", "5"};
    for (size_t i = 0; i < COUNT_OF(BETWEEN); i++) {
        const char *text =
            arena_format(test_arena(), "9 0" REST "%s 1" REST "9 2" REST, BETWEEN[i]);
        ck_assert_str_eq(load_text(text, "")->jobs.items[2].id, "9#2");
    }
}

TEST(a_pool_grows_only_by_more_of_the_same)
{
    write_file("log.swf", "; MaxProcs: 4\n1 0 0 60 4 -1 -1 4 90 -1 1 3 2 -1 1 -1 -1 -1\n");
    run_ok("fleetsim compare log.swf -p add:gpus=4");
    ASSERT_HOLDS(run_shell("fleetsim compare log.swf -p add:gpus=4,model=H100-80").err,
                 "a pool can only grow");
    ASSERT_HOLDS(run_shell("fleetsim compare log.swf -p add:gpus=4,partitions=p").err,
                 "a pool can only grow");
}

TEST(the_later_fields_are_kept_and_a_logs_own_too)
{
    const struct trace *trace =
        load_text("1 0 0 60 4 -1 -1 4 90 -1 1 3 2 7 5 6 9 30 {1,2} -1 \"q\n"
                  "2.0 0 0 60 4 -1 -1 4 90 -1 1.0 3.0 2 -1.0 -1 -1 -1 -1 a b c\n",
                  "");
    const char *text = trace_as_text(trace);
    ASSERT_HOLDS(text, "executable,preceding_job,think_time,field_19,field_21,field_20,swf_clock");
    ASSERT_HOLDS(text, ",5,,,7,9,30,\"{1,2}\",\"\"\"q\",,0,2\n2,");
    ck_assert_str_eq(names_text(trace->partitions, trace->jobs.items[0].partition), "6");
    ck_assert(trace->jobs.items[1].user == trace->jobs.items[0].user && trace->jobs.items[1].state);
    ck_assert_str_eq(trace_as_text(load_text(text, "")), text);
}

TEST(cerit_opens_with_its_three_further_fields)
{
    const struct trace *trace = load_paths(shared_data_path("other/cerit-sc-2013.swf.gz"), "");
    ck_assert(trace->rows == 17900 && tally_of(trace, "no run time").rows == 2);
    ck_assert_double_eq_tol(gpu_hours_of(trace), 2679793, 1);
}

TEST(a_point_that_could_mark_thousands_is_asked_about)
{
    static const char LOG[] = "1 0 0 3.600 4 -1 -1 4 7.200 -1 1 3 2" TAIL;
    ASSERT_HOLDS(refusal_of_text(LOG, ""), "--decimal point");
    ck_assert_int_eq(load_text(LOG, "decimal=point")->jobs.items[0].duration, 3600);
    write_file("titled.swf", "Jobs of March\n" JOB);
    ASSERT_HOLDS(refusal_of_paths("titled.swf", ""), "titled.swf:1: the line has 3 fields");
}

TEST(logs_with_different_starts_are_put_on_one_clock)
{
    write_file("a.swf", "; UnixStartTime: 1700000000\n" JOB);
    write_file("b.swf", "; UnixStartTime: 1700000500\n2 7" REST
                        "; UnixStartTime: 1700000900\n3 1700000901" REST);
    const struct job *jobs = load_paths("a.swf b.swf", "")->jobs.items;
    ck_assert(jobs[0].submit == 0 && jobs[1].submit == 507000 && jobs[2].submit == 901000);
}

/* Of the second job, in the log itself and once it is converted. */
static void assert_second_wait(const char *log, const char *options, const char *wait)
{
    write_file("log.swf", log);
    run_ok("fleetsim convert log.swf -o log.csv");
    for (int converted = 0; converted < 2; converted++) {
        run_ok("fleetsim compare log.%s --replicas 0 -o out %s", converted ? "csv" : "swf",
               options);
        struct csv_file jobs = parse_csv(read_file("out/a/jobs.csv"));
        size_t row = 0;
        while (strcmp(csv_cell(&jobs, row, "job_id"), "2") != 0)
            row++;
        ck_assert_str_eq(csv_cell(&jobs, row, "wait"), wait);
    }
}

/* The log begins at 00:20 UTC on Saturday 28 October 2023. Europe's clocks went back that Sunday.
 */
static const char *const ZONES[][2] = {
    {"", "171600"},
    {"; TimeZone: -19800\n", "0"},
    {"; TimeZone: 19800\n; TimeZoneString: Atlantis/Poseidonia\n", "151800"},
    {"; TimeZone: 7200\n; TimeZoneString: CET-1CEST,M3.5.0,M10.5.0/3\n", "168000"},
};

TEST_ROUNDS(hours_of_the_week_are_the_sites, COUNT_OF(ZONES))
{
    assert_second_wait(arena_format(test_arena(),
                                    "; MaxProcs: 32\n; UnixStartTime: 1698452400\n%s2 0" REST,
                                    ZONES[round][0]),
                       "-p a=limits:large_hours=sat-sun", ZONES[round][1]);
}

TEST(partitions_share_one_queue_unless_nodes_list_them)
{
    static const char LOG[] = "; MaxProcs: 8\n"
                              "0 0 0 60 4 -1 -1 4 90 -1 1 3 2 -1 1 1 -1 -1\n"
                              "1 0 0 60 8 -1 -1 8 90 -1 1 3 2 -1 1 1 -1 -1\n"
                              "2 0 0 60 4 -1 -1 4 90 -1 1 3 2 -1 1 2 -1 -1\n";
    assert_second_wait(LOG, "-p a=fifo", "120");
    write_file("other.json",
               "{\"nodes\": [{\"names\": \"a\", \"gpus\": 8, \"partitions\": [\"x\"]}]}");
    assert_second_wait(LOG, "-p a=fifo -c other.json", "120");
    write_file("own.json", "{\"nodes\": [{\"names\": \"a\", \"gpus\": 8, \"partitions\": [\"1\"]},"
                           " {\"names\": \"b\", \"gpus\": 4, \"partitions\": [\"2\"]}]}");
    assert_second_wait(LOG, "-p a=fifo -c own.json", "0");
}

TEST(a_log_with_no_size_replays_on_one_pool_of_its_peak)
{
    write_file("log.swf", "1 0 0 600 12 -1 -1 12 900 -1 1 3 2 -1 1 -1 -1 -1\n"
                          "2 10 0 600 7 -1 -1 7 900 -1 1 3 2 -1 2 -1 -1 -1\n");
    const cJSON *results = parse_json(run_ok("fleetsim compare log.swf -p fifo --json"));
    ASSERT_NEAR(json_number(json_get(results, "cluster"), "nodes"), 1);
    ASSERT_NEAR(json_number(json_get(results, "cluster"), "gpus"), 19);
    ck_assert_str_eq(json_text(results, "overrun"), "cut");
}

/* Job 2 blocks job 3 until it is cancelled at 50. Job 4 failed as it started. */
static const char WITH_CANCELLED[] =
    "; MaxProcs: 4\n"
    "1 0 0 100 2 -1 -1 2 100 -1 1 1 1" TAIL "2 10 40 -1 -1 -1 -1 4 100 -1 5 1 1" TAIL
    "3 20 30 100 2 -1 -1 2 100 -1 1 1 1" TAIL "4 20 30 0 2 -1 -1 2 100 -1 0 1 1" TAIL;

static const struct {
    const char *options;
    double mean_wait, dropped;
} CANCELLED[] = {
    {"", 15, 1},
    {"-p fifo", 0, 2},
    {"-p fifo --cancelled keep", 15, 1},
    {"--cancelled drop", 0, 2},
    {"-c site.json -p today", 15, 1},
};

TEST_ROUNDS(a_cancelled_job_holds_its_place_only_in_a_model_of_the_site, COUNT_OF(CANCELLED))
{
    write_file("log.swf", WITH_CANCELLED);
    write_file("site.json", "{\"pool\": true, \"nodes\": [{\"names\": \"p\", \"gpus\": 4}],"
                            "\"policies\": {\"today\": \"fifo\"}}");
    const cJSON *check = parse_json(
        run_ok("fleetsim validate log.swf --json --replicas 0 %s", CANCELLED[round].options));
    ASSERT_NEAR(figure_number(check, "simulated.wait.mean"), CANCELLED[round].mean_wait);
    ASSERT_NEAR(figure_number(check, "trace.dropped.no run time"), CANCELLED[round].dropped);
}
