/* Recorded attempts, from the export to the replay. */
#include "base/settings.h"
#include "support/csv_file.h"
#include "support/loading.h"
#include "support/worked.h"
#include "traces/transform/work.h"

#define EXPORT "JobID|User|QOS|Submit|Eligible|Start|ElapsedRaw|State|AllocTRES\n"
#define EIGHT "|gres/gpu=8\n"
#define NATIVE "job_id,submit,start,duration,gpus,state,previous_attempt"

#define SITE                                                                                       \
    "{'nodes': [{'names': 'n1', 'gpus': 8}], 'qos': [{'name': 'high', 'priority': 10, "            \
    "'preempts': ['low']}, {'name': 'low'}], 'policies': {'today': "                               \
    "'preempt:by=qos,requeue_delay=2m'}}"

/* Job 2 preempts job 1, which then waits for job 3. */
static const char PREEMPTION[] = EXPORT
    "1|ana|low|1000|1000|1000|3600|PREEMPTED" EIGHT "2|bob|high|4600|4600|4600|3600|COMPLETED" EIGHT
    "1|ana|low|4600|4720|8200|7200|COMPLETED" EIGHT "3|ana|low|20000|20000|20000|9|COMPLETED" EIGHT;

/* As "id:submit+seconds", with "<id" for a previous attempt. */
static const char *work_in(const char *text)
{
    text_list notes = {0};
    text_list jobs = {0};
    const struct trace *work = work_of_trace(test_arena(), load_text(text, ""), &notes);
    for (size_t i = 0; i < work->jobs.count; i++) {
        const struct job *job = &work->jobs.items[i];
        const char *previous = trace_text(work, i, TEXT_PREVIOUS_ATTEMPT);
        PUSH(test_arena(), jobs,
             arena_format(test_arena(), "%s:%g+%g%s%s", job->id, time_in_seconds(job->submit),
                          time_in_seconds(job->duration), *previous ? "<" : "", previous));
    }
    return text_join(test_arena(), &jobs, " ");
}

#define FIRST(state) EXPORT "7|ana|low|1000|1000|1000|500|" state EIGHT
#define NEXT(seconds, state) "7|ana|low|1500|1620|1700|" #seconds "|" state EIGHT

static const struct setting WORKS[] = {
    {FIRST("PREEMPTED") NEXT(900, "COMPLETED"), "7:1000+900"},
    {FIRST("PREEMPTED") NEXT(480, "COMPLETED"), "7:1000+500"},
    {FIRST("PREEMPTED") NEXT(100, "COMPLETED"), "7:1000+600"},
    {FIRST("PREEMPTED") NEXT(100, "RUNNING"), "7:1000+500"},
    {FIRST("PREEMPTED") NEXT(100, "FAILED"), "7:1000+500"},
    {FIRST("PREEMPTED") "7|ana|low|1500|1620|None|0|PENDING|\n", "7:1000+500"},
    {FIRST("REQUEUED") NEXT(900, "COMPLETED"), "7#1:1000+500 7:1500+900<7#1"},
    {FIRST("NODE_FAIL") NEXT(900, "COMPLETED"), "7#1:1000+500 7:1500+900<7#1"},
    {FIRST("FAILED") NEXT(900, "COMPLETED"), "7#1:1000+500 7:1500+900<7#1"},
    {FIRST("RESIZING") "7|ana|low|1500|1500|1000|900|COMPLETED|gres/gpu=4\n",
     "7#1:1000+500 7:1500+400<7#1"},
    {FIRST("REQUEUED") NEXT(100, "PREEMPTED") "7|ana|low|1800|1920|2000|300|NODE_FAIL" EIGHT
                                              "7|ana|low|2300|2420|2500|50|COMPLETED" EIGHT,
     "7#1:1000+500 7#3:1500+300<7#1 7:2300+50<7#3"},
    /* An id that was used again. */
    {FIRST("PREEMPTED") "7|bob|low|1500|1500|1500|900|COMPLETED" EIGHT, "7#1:1000+500 7:1500+900"},
    {FIRST("PREEMPTED") "7|ana|low|900000|900000|900000|9|COMPLETED" EIGHT,
     "7#1:1000+500 7:900000+9"},
    {FIRST("COMPLETED") "7|ana|low|5000|5000|5000|9|COMPLETED" EIGHT, "7#1:1000+500 7:5000+9"},
    /* Tables with no column for it. */
    {"job_id,submit,duration,gpus,state\n7#1,0,50,1,PREEMPTED\n7,50,90,1,COMPLETED\n", "7:0+90"},
    {"job_id,submit,duration,gpus,state\n7,0,50,1,Preempted\n7,50,90,1,Completed\n", "7#2:0+90"},
    {"job_id,submit,duration,gpus\n7,0,50,1\n7,50,90,1\n", "7:0+50 7#2:50+90"},
    /* What an attempt saved is not done again. */
    {NATIVE ",checkpoint\na,0,0,250,1,PREEMPTED,,100\nb,250,250,90,1,COMPLETED,a,100\n", "b:0+290"},
    {NATIVE ",class\na,0,0,250,1,PREEMPTED,N/A,interactive\nb,250,250,300,1,,a,interactive\n",
     "b:0+550"},
};

TEST_ROUNDS(attempts_become_work_as_their_states_say, COUNT_OF(WORKS))
{
    ck_assert_str_eq(work_in(WORKS[round].name), WORKS[round].value);
    ck_assert_str_eq(work_in(trace_as_text(load_text(WORKS[round].name, ""))), WORKS[round].value);
}

TEST(only_a_trace_with_attempts_needs_the_second_format)
{
    ASSERT_HOLDS(trace_as_text(load_text(PREEMPTION, "")), ",previous_attempt,trace_format\n");
    ck_assert_ptr_null(strstr(trace_as_text(load_text(FIRST("PREEMPTED"), "")), "trace_format"));
}

TEST(a_row_of_totals_is_no_later_format)
{
    ck_assert_str_eq(work_in(NATIVE ",trace_format\na,0,0,5,1,PREEMPTED,,2\nb,5,5,9,1,,a,2\n"
                                    "Total,5,5,14,2,,,4\n"),
                     "b:0+9");
}

TEST(a_previous_attempt_must_be_earlier_and_may_be_missing)
{
    ASSERT_HOLDS(refusal_of_text(NATIVE "\na,0,0,5,1,,b\nb,9,9,5,1,,a\n", ""),
                 "of job 'a' is 'b', which is no earlier");
    ASSERT_HOLDS(refusal_of_text(NATIVE "\na,0,0,5,1,,a\n", ""), "no earlier");
    ASSERT_HOLDS(notes_of(load_text(NATIVE "\na,0,0,5,1,,gone\n", "")), "on its own");
    ASSERT_HOLDS(notes_of(load_text(NATIVE "\na,0,0,5,1,,\nb,9,9,5,1,,a\nc,9,9,5,1,,a\n", "")),
                 "as for job 'c'");
}

static const char *const CONVERSIONS[] = {
    "true", "fleetsim convert trace.csv > new.csv && mv new.csv trace.csv",
    /* As the first format had it. */
    "fleetsim convert trace.csv | sed 's/,[^,]*,[^,]*$//' > new.csv && mv new.csv trace.csv"};

TEST_ROUNDS(the_stack_that_preempts_pays_for_it, COUNT_OF(CONVERSIONS))
{
    worked_inputs(PREEMPTION, SITE);
    run_ok("%s", CONVERSIONS[round]);
    const cJSON *results = worked_compare("-p today -p off=today+no-preempt");
    ASSERT_NEAR(json_number(json_get(results, "trace"), "gpu_hours"), 32.02);
    ASSERT_HOLDS(worked_lines(json_get(results, "assumptions")), "The 8.0 GPU-hours");
    ASSERT_JOBS("today", "job_id", "1 2 3");
    ASSERT_JOBS("today", "wait", "3480 0 0");
    ASSERT_FIGURE("today", "ledger.lost", 8);
    ASSERT_JOBS("off", "wait", "0 3600 0");
    ASSERT_FIGURE("off", "ledger.lost", 0);
    ASSERT_NEAR(json_number(json_get(results, "validation"), "error"), 0);
}

TEST(validate_sets_all_that_was_held_beside_the_replay)
{
    worked_inputs(PREEMPTION, SITE);
    const cJSON *result = parse_json(
        run_ok("fleetsim validate trace.csv -c cluster.json -p today --replicas 0 --json"));
    const cJSON *step;
    cJSON_ArrayForEach (step, json_get(result, "over_time"))
        ASSERT_NEAR(json_number(json_get(step, "recorded"), "gpus"),
                    json_number(json_get(step, "simulated"), "gpus"));
    ck_assert_str_eq(json_text(result, "verdict"), "trusted");
}

TEST(an_anonymous_trace_keeps_its_attempts)
{
    write_file("sacct.txt", FIRST("REQUEUED") NEXT(
                                100, "PREEMPTED") "7|ana|low|1800|1920|2000|300|COMPLETED" EIGHT);
    ck_assert_str_eq(work_in(run_ok("fleetsim convert sacct.txt --anonymize")),
                     "1:1000+500 3:1500+300<1");
}

TEST(a_job_has_the_use_that_was_measured_in_its_longest_attempt)
{
    worked_inputs(EXPORT "1|ana|low|1700000000|1700000000|1700000000|3600|PREEMPTED" EIGHT
                         "1|ana|low|1700003600|1700003720|1700007200|7200|COMPLETED" EIGHT,
                  SITE);
    write_file("use.csv", "time,job_id,gpu_util\n1700001000,1,10\n1700002000,1,10\n"
                          "1700009000,1,50\n1700010000,1,50\n");
    worked_compare("-p today --usage use.csv");
    ASSERT_JOBS("today", "busy_gpu_hours", "8");
}

TEST(a_warm_start_begins_a_job_with_the_attempt_that_was_under_way)
{
    worked_inputs(PREEMPTION, SITE);
    worked_compare("-p fifo --window 9000..20000");
    ASSERT_STARTS("fifo", "8200 4600 20000");
    worked_compare("-p fifo --window 2000..20000");
    ASSERT_STARTS("fifo", "1000 8200 20000");
}

TEST(an_attempt_is_held_for_the_one_before_and_that_is_no_wait)
{
    worked_inputs(EXPORT "6|bob|low|900|900|900|2100|COMPLETED|gres/gpu=8\n"
                         "7|ana|low|1000|1000|1000|500|NODE_FAIL|gres/gpu=1\n"
                         "7|ana|low|1500|1620|1700|50|COMPLETED|gres/gpu=1\n"
                         "8|ana|low|1600|1600|1600|5|REQUEUED|gres/gpu=9\n"
                         "8|ana|low|1605|1725|1725|5|COMPLETED|gres/gpu=1\n",
                  ONE_NODE(8));
    worked_compare("-p fifo");
    ASSERT_STARTS("fifo", "900 3000 3620 - 3000");
    ASSERT_JOBS("fifo", "wait", "0 2000 0 - 1275");
}

TEST(components_that_await_each_other_do_not_block_a_strict_queue_for_good)
{
    worked_inputs(NATIVE ",starts_with\na,0,0,5,1,REQUEUED,,\nb,5,5,5,1,,a,a\nc,9,9,5,1,,,\n",
                  ONE_NODE(8));
    worked_compare("-p it=quota:strict=true");
    ASSERT_JOBS("it", "outcome", "never_started never_started finished");
}

TEST(more_or_less_load_takes_a_jobs_attempts_together)
{
    text_buffer trace = {0};
    text_append(test_arena(), &trace, NATIVE ",user\n");
    for (int day = 0; day < 40; day++) {
        int at = day * 86400;
        text_append(test_arena(), &trace,
                    "a%d,%d,%d,90000,1,PREEMPTED,,u%d\nb%d,%d,%d,99000,1,COMPLETED,a%d,u%d\n", day,
                    at, at, day % 3, day, at + 90000, at + 90000, day, day % 3);
    }
    worked_inputs(trace.items, ONE_NODE(8));
    for (int tenths = 3; tenths < 30; tenths += 12) {
        worked_compare(arena_format(test_arena(), "-p fifo --load %g", tenths / 10.0));
        struct csv_file jobs = parse_csv(read_file("out/fifo/jobs.csv"));
        ck_assert_double_eq_tol((double)jobs.rows.count, 4 * tenths, 1.5);
        for (size_t row = 0; row < jobs.rows.count; row++) {
            ck_assert_int_eq(*csv_cell(&jobs, row, "job_id"), 'b');
            ck_assert_int_eq(lround(csv_number(&jobs, row, "submit")) % 86400, 0);
        }
    }
}
