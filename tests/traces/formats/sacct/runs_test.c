/* Times, states, and several rows under one id. */
#include "support/reading.h"

#define HEADER "JobID|Submit|Start|End|Elapsed|State|AllocTRES\n"

TEST(each_limit_has_its_own_meaning)
{
    const char *text = "JobID|Submit|Elapsed|Timelimit|AllocTRES\n"
                       "1|100|05:30|UNLIMITED|cpu=1\n2|100|1-02:00:00|Partition_Limit|cpu=1\n"
                       "3|100|00:00:00|10:00|cpu=1\n4|100|00:00:01|2-00:00:00|cpu=1\n";
    struct csv_file jobs = converted(text, "");
    ASSERT_COLUMN(jobs, "duration", "330,93600,0,1");
    ASSERT_COLUMN(jobs, "time_limit", ",,600,172800");
    ASSERT_HOLDS(printed_at(inspected(text, ""), "trace/repaired"), "Partition_Limit");
    jobs = converted("JobID|Submit|ElapsedRaw|TimelimitRaw|AllocTRES\n1|100|90|90|cpu=1\n", "");
    ASSERT_COLUMN(jobs, "duration", "90");
    ASSERT_COLUMN(jobs, "time_limit", "5400");
    ASSERT_HOLDS(refusal("JobID|Submit|Elapsed|Timelimit|AllocTRES\n1|100|05:30|90|cpu=1\n", ""),
                 "minutes or seconds");
}

TEST(a_duration_is_elapsed_time_without_suspension)
{
    struct csv_file jobs = converted(HEADER "1|100|100|400|00:01:00|COMPLETED|cpu=1\n", "");
    ASSERT_COLUMN(jobs, "duration", "60");
    jobs = converted("JobID|Submit|Start|End|Suspended|AllocTRES\n1|100|100|400|04:00|cpu=1\n", "");
    ASSERT_COLUMN(jobs, "duration", "60");
}

TEST(a_clock_change_is_counted_and_changes_no_duration)
{
    const char *text = HEADER "1|2026-10-25T01:30:00|2026-10-25T02:50:00|2026-10-25T02:10:00|"
                              "00:20:00|COMPLETED|gres/gpu=3\n";
    const cJSON *result = inspected(text, "--timezone Europe/Oslo");
    ASSERT_NEAR(number_at(result, "trace/gpu_hours"), 1);
    ASSERT_HOLDS(printed_at(result, "warnings"), "clock");
    ASSERT_HOLDS(printed_at(inspected(text, ""), "warnings"), "--timezone");
}

TEST(held_time_is_not_wait)
{
    const cJSON *result = inspected("JobID|Submit|Eligible|Start|Elapsed|AllocTRES\n"
                                    "1|100|700|760|01:00|gres/gpu=1\n",
                                    "");
    ASSERT_NEAR(number_at(result, "use/overall/wait/max"), 60);
}

#define WAITERS "JobID|Submit|Eligible|Start|End|Elapsed|State|ReqTRES|AllocTRES|SubmitLine\n"

TEST(a_job_that_waited_and_never_started_is_kept_until_it_left)
{
    const char *text = WAITERS "1|100|100|100|900|13:20|COMPLETED|gres/gpu=1|gres/gpu=1|\n"
                               "2|100|100|None|400|00:00|CANCELLED by 42|gres/gpu=8,node=1||\n"
                               "3|100|100|Unknown|Unknown|00:00|PENDING|gres/gpu=4,node=2||\n"
                               "4|100|Unknown|None|300|00:00|CANCELLED|gres/gpu=1||sbatch -d 1 x\n";
    struct csv_file jobs = converted(text, "");
    ASSERT_COLUMN(jobs, "queued_until", ",400,900,300");
    ASSERT_COLUMN(jobs, "eligible", "100,100,100,300");
    ASSERT_COLUMN(jobs, "duration", "800,,,");
    ASSERT_COLUMN(jobs, "gpus", "1,8,4,1");
    ASSERT_COLUMN(jobs, "unfinished", ",,true,");
    ck_assert_str_eq(run_ok("fleetsim convert trace.txt | fleetsim convert -"),
                     run_ok("fleetsim convert trace.txt"));
    const cJSON *result = inspected(text, "");
    ASSERT_NEAR(number_at(result, "trace/left_waiting_jobs"), 3);
    ASSERT_NEAR(number_at(result, "trace/unfinished_jobs"), 0);
    ASSERT_NEAR(number_at(result, "use/overall/jobs"), 1);
    ASSERT_NEAR(number_at(result, "load/peak_gpus"), 1);
    ASSERT_HOLDS(run_ok("fleetsim inspect trace.txt"), "3 more jobs waited and never started");
}

TEST(a_waiting_range_is_a_job_for_each_task)
{
    struct csv_file jobs =
        converted(WAITERS "5_[3,6-10:4%2]|100|100|None|200|00:00|CANCELLED|cpu=1||\n"
                          "6_[1,3,5...]|100|100|None|200|00:00|CANCELLED|cpu=1||sbatch -a 1-7:2 x\n"
                          "7_[0x6]|100|100|None|200|00:00|CANCELLED|cpu=1||\n",
                  "");
    ASSERT_COLUMN(jobs, "job_id", "5_3,5_6,5_10,6_1,6_3,6_5,6_7,7_1,7_2");
    ASSERT_COLUMN(jobs, "array_throttle", "2,2,2,,,,,,");
}

TEST(jobs_that_held_no_place_are_counted_by_cause)
{
    const cJSON *result =
        inspected(WAITERS "1|100|100|100|200|01:40|COMPLETED|cpu=1|cpu=1|\n"
                          "2|100|Unknown|Unknown|Unknown|00:00|PENDING|cpu=1||sbatch -H x\n"
                          "3|100|100|None|100|00:00|FAILED|cpu=1||\n"
                          "4|100|100|None|150|00:00|CANCELLED|||\n",
                  "");
    ASSERT_NEAR(number_at(result, "trace/jobs"), 1);
    ASSERT_NEAR(number_at(result, "trace/dropped/never started: held throughout"), 1);
    ASSERT_NEAR(number_at(result, "trace/dropped/never started: did not wait"), 1);
    ASSERT_NEAR(number_at(result, "trace/dropped/never started: no ReqTRES"), 1);
    ASSERT_HOLDS(refusal(HEADER "5_[0-4000000]|100|None|None|00:00|PENDING|\n", ""), "1,000,000");
}

TEST(states_are_kept_and_unknown_ones_reported)
{
    const char *text = HEADER "1|100|100|160|01:00|CANCELLED by 423120|gres/gpu=1\n"
                              "2|100|100|160|01:00|EXPEDITING|gres/gpu=1\n"
                              "3|100|100|Unknown|01:00|RUNNING|gres/gpu=1\n";
    struct csv_file jobs = converted(text, "");
    ASSERT_COLUMN(jobs, "state", "CANCELLED,EXPEDITING,RUNNING");
    ASSERT_COLUMN(jobs, "unfinished", ",,true");
    ASSERT_HOLDS(printed_at(inspected(text, ""), "warnings"),
                 "unknown states were kept: EXPEDITING");
}

TEST(attempts_and_reused_ids_are_each_a_job)
{
    struct csv_file jobs = converted(HEADER "7|400|500|600|01:40|COMPLETED|gres/gpu=1\n"
                                            "7|100|100|400|05:00|REQUEUED|gres/gpu=1\n"
                                            "7|9000000|9000000|9000060|01:00|FAILED|gres/gpu=2\n",
                                     "");
    ASSERT_COLUMN(jobs, "job_id", "7#1,7#2,7");
    ASSERT_COLUMN(jobs, "duration", "300,100,60");
    ASSERT_COLUMN(jobs, "raw_id", "7,7,");
}

TEST(a_resized_job_holds_each_size_for_its_own_time)
{
    struct csv_file jobs = converted(HEADER "56|99|100|111|00:11|RESIZING|gres/gpu=3\n"
                                            "56|111|100|125|00:25|COMPLETED|gres/gpu=2\n",
                                     "");
    ASSERT_COLUMN(jobs, "start", "100,111");
    ASSERT_COLUMN(jobs, "duration", "11,14");
}

TEST(components_name_the_one_that_they_start_with)
{
    struct csv_file jobs = converted(HEADER "37+0|100|100|160|01:00|COMPLETED|gres/gpu=1\n"
                                            "37+1|100|100|160|01:00|COMPLETED|gres/gpu=2\n"
                                            "37+1.0|100|100|160|01:00|COMPLETED|gres/gpu=2\n",
                                     "");
    ASSERT_COLUMN(jobs, "starts_with", ",37+0");
    ASSERT_HOLDS(run_ok("fleetsim compare trace.txt --json"), "(starts_with) start together");
}

static const char JANUARY[] = HEADER "1|100|100|460|06:00|COMPLETED|gres/gpu=10\n"
                                     "2|100|100|Unknown|06:00|RUNNING|gres/gpu=10\n"
                                     "3|100|Unknown|Unknown|00:00|PENDING|\n"
                                     "4_[1-2]|100|Unknown|Unknown|00:00|PENDING|\n";
static const char FEBRUARY[] = HEADER "1|100|100|460|06:00|COMPLETED|gres/gpu=10\n"
                                      "2|100|100|820|12:00|FAILED|gres/gpu=10\n"
                                      "3|100|820|1180|06:00|COMPLETED|gres/gpu=10\n"
                                      "4_1|100|820|1180|06:00|COMPLETED|gres/gpu=10\n"
                                      "4_2|100|820|1180|06:00|COMPLETED|gres/gpu=10\n";

TEST_ROUNDS(overlapping_dumps_give_each_run_once, 4)
{
    static const char *const OPERANDS[] = {"dumps/a dumps/b", "dumps/b dumps/a", "dumps", "-"};
    run_ok("mkdir dumps");
    write_file("dumps/a", JANUARY);
    write_file("dumps/b", FEBRUARY);
    ck_assert_str_eq(run_ok("cat dumps/* | fleetsim convert %s", OPERANDS[round]),
                     run_ok("fleetsim convert dumps/b"));
    const cJSON *result =
        parse_json(run_ok("cat dumps/* | fleetsim inspect --json %s", OPERANDS[round]));
    ASSERT_NEAR(number_at(result, "trace/rows"), 9);
    ASSERT_NEAR(number_at(result, "trace/gpu_hours"), 6);
    ASSERT_NEAR(number_at(result, "trace/gpu_hours_by_cause/merged/the same run in another row"),
                2);
    ck_assert_int_eq(cJSON_GetArraySize(item_at(result, "trace/dropped")), 0);
}

TEST(the_parts_that_truncated_dumps_hold_make_one_run)
{
    struct csv_file jobs = converted(HEADER "1|100|100|400|05:00|RUNNING|gres/gpu=1\n" HEADER
                                            "1|100|400|460|01:00|COMPLETED|gres/gpu=1\n",
                                     "");
    ASSERT_COLUMN(jobs, "start", "100");
    ASSERT_COLUMN(jobs, "duration", "360");
}

TEST(several_clusters_are_never_one)
{
    const char *text = "JobID|Cluster|Submit|Elapsed|AllocTRES\n1|east|100|01:00:00|gres/gpu=1\n"
                       "1|west|100|01:00:00|gres/gpu=4\n1.0|west|100|01:00:00|gres/gpu=4\n";
    ASSERT_HOLDS(refusal(text, ""), "--slurm-cluster east");
    ASSERT_HOLDS(refusal(text, "--slurm-cluster wets"), "west");
    const cJSON *result = inspected(text, "--slurm-cluster east");
    ASSERT_NEAR(number_at(result, "trace/gpu_hours"), 1);
    ASSERT_NEAR(number_at(result, "trace/dropped/of another cluster"), 2);
    ASSERT_NEAR(number_at(result, "trace/gpu_hours_by_cause/dropped/of another cluster"), 4);
}

TEST(the_start_of_1970_is_no_time_of_a_job)
{
    struct csv_file jobs =
        converted("JobID|Submit|Start|End|State|AllocTRES\n"
                  "1|1770000000|0|1770000060|CANCELLED|gres/gpu=8\n"
                  "2|1770000000|1969-12-31T19:00:00|1770000060|CANCELLED|gres/gpu=8\n"
                  "3|1770000000|1770000010|0|RUNNING|gres/gpu=8\n",
                  "");
    ASSERT_COLUMN(jobs, "job_id", "3");
    ASSERT_COLUMN(jobs, "duration", "50");
}

TEST(sizes_and_lengths_that_add_up_past_a_limit_are_refused)
{
    ASSERT_HOLDS(
        refusal(HEADER "1|1|1|2|1|COMPLETED|gres/gpu:a=90000000,gres/gpu:b=90000000\n", ""),
        "100,000,000 GPUs");
    ASSERT_HOLDS(
        refusal("JobID|Submit|Start|End|AllocTRES\n1|1|1900-01-01|99999999999|cpu=1\n", ""),
        "too long after");
}

TEST(the_remedy_for_a_map_names_a_format_that_exists)
{
    const char *text = "JobID|Submit|Elapsed|NNodes\n1|100|60|2\n";
    ASSERT_HOLDS(refusal(text, "--map gpus=NNodes"), "--format csv");
    struct csv_file jobs = converted(text, "--map gpus=NNodes --format csv");
    ASSERT_COLUMN(jobs, "gpus", "2");
}

TEST(a_first_step_that_a_spreadsheet_saved_as_a_number_is_still_a_step)
{
    struct csv_file jobs = converted("JobID,User,Submit,Start,Elapsed,State,AllocTRES\n"
                                     "7,ann,100,200,10:00,COMPLETED,gres/gpu=8\n"
                                     "7.batch,,200,200,10:00,COMPLETED,gres/gpu=8\n"
                                     "7,,205,205,09:00,COMPLETED,gres/gpu=8\n"
                                     "7,bob,9000,9000,01:00,COMPLETED,gres/gpu=1\n",
                                     "");
    ASSERT_COLUMN(jobs, "user", "ann,bob");
}
