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
