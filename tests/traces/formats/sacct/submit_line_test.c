/* What is taken from a submit line, and that nothing else leaves it. */
#include "support/reading.h"
#include "traces/formats/sacct/submit_line.h"

static const char *const LINES[][2] = {
    {"sbatch -d afterok:2 c.sh", "sbatch --dependency=afterok:2"},
    {"/usr/bin/sbatch -dafterany:2:3,after:4+10 c.sh",
     "sbatch --dependency=afterany:2:3,after:4+10"},
    {"sbatch --dep 7 --part=a,b c.sh", "sbatch --dependency=afterany:7 --partition=a,b"},
    {"sbatch -p a -p b -Hw n[1-2] -x n3 c.sh",
     "sbatch --exclude=n3 --nodelist=n[1-2] --partition=b"},
    {"sbatch --nice --exclusive -a 1-9%2 c.sh", "sbatch --array=1-9%2 --nice=100"},
    {"salloc --nice=-5 --switches=2@30 --segment 4 --reservation r -C [a|b]",
     "salloc --constraint=[a|b] --nice=-5 --reservation=r --segment=4 --switches=2@30"},
    {"sbatch -p a : -p b c.sh", "sbatch --partition=a : --partition=b"},

    /* Values of other options, the script's own options, and those of a wrapped command. */
    {"sbatch -J -p --comment -w c.sh", "sbatch"},
    {"sbatch -N2 c.sh -p secret -d 3", "sbatch"},
    {"srun -p a -- mysql -p secret", "srun --partition=a"},
    {"sbatch --wrap=mysql -p secret -d 3 -x secret -d afterok:4", "sbatch --dependency=afterok:4"},
    {"sbatch --export=TOKEN=secret -w ./secret -d afterok:secret --nice=secret c.sh", "sbatch"},
    {"secret -p a", ""},
};

TEST_ROUNDS(only_the_scheduling_options_are_kept, COUNT_OF(LINES))
{
    ck_assert_str_eq(submit_line_scheduling(test_arena(), LINES[round][0]), LINES[round][1]);
    ck_assert_str_eq(submit_line_scheduling(test_arena(), LINES[round][1]), LINES[round][1]);
}

static const char JOBS[] =
    "JobID|Partition|Submit|Start|Elapsed|State|AllocTRES|Constraints|Reservation|JobName|"
    "SubmitLine\n"
    "1|b|100|100|01:00|COMPLETED|cpu=1|ib|r1|one|sbatch -p a,b -w n[1-2] --nice=7 x.sh secret\n"
    "2|a|100|160|01:00|COMPLETED|cpu=1|v100|a100||two|sbatch -d afterok:1 --wrap=cat secret|wc\n"
    "3_4|c|100|100|01:00|COMPLETED|cpu=1|||a|b|sbatch -p a,b -a 4-9%2 --switches=1@5 -x n3 x.sh\n"
    "4|a|100|100|01:00|COMPLETED|cpu=1|||four|sbatch -C fast --segment=2 --reservation=r2 x.sh\n";

TEST(the_options_become_columns)
{
    struct csv_file jobs = converted(JOBS, "");
    ASSERT_COLUMN(jobs, "name", "one,two,a|b,four");
    ASSERT_COLUMN(jobs, "constraint", "ib,v100|a100,,fast");
    ASSERT_COLUMN(jobs, "reservation", "r1,,,r2");
    ASSERT_COLUMN(jobs, "dependency", ",afterok:1,,");
    ASSERT_COLUMN(jobs, "partitions", "a,b,,,"); /* the third was moved to another */
    ASSERT_COLUMN(jobs, "required_node_list", "n[1-2],,,");
    ASSERT_COLUMN(jobs, "excluded_node_list", ",,n3,");
    ASSERT_COLUMN(jobs, "nice", "7,,,");
    ASSERT_COLUMN(jobs, "switches", ",,1,");
    ASSERT_COLUMN(jobs, "switch_wait", ",,300,");
    ASSERT_COLUMN(jobs, "segment_size", ",,,2");
    ASSERT_COLUMN(jobs, "array_job", ",,3,");
    ASSERT_COLUMN(jobs, "array_task", ",,4,");
    ASSERT_COLUMN(jobs, "array_throttle", ",,2,");
    const char *native = run_ok("fleetsim convert trace.txt");
    ck_assert_ptr_null(strstr(native, "secret"));
    ck_assert_str_eq(run_ok("fleetsim convert trace.txt | fleetsim convert -"), native);
}

TEST(an_error_shows_no_part_of_a_submit_line)
{
    const char *said = refusal("JobID|Submit|Elapsed|AllocTRES|SubmitLine\n"
                               "1|sbatch x.sh secret\n",
                               "");
    ASSERT_HOLDS(said, "trace.txt:2");
    ck_assert_ptr_null(strstr(said, "secret"));
}

TEST(the_record_overrules_what_was_changed_after_submission)
{
    const char *text = "JobID|Submit|Start|Elapsed|State|AllocTRES|SubmitLine\n"
                       "1|100|100|10:00|COMPLETED|cpu=1|sbatch x.sh\n"
                       "2|100|200|10:00|COMPLETED|cpu=1|sbatch -d afterok:1 x.sh\n"
                       "3_1|100|100|10:00|COMPLETED|cpu=1|sbatch -a 1-2%1 x.sh\n"
                       "3_2|100|200|10:00|COMPLETED|cpu=1|sbatch -a 1-2%1 x.sh\n"
                       "4|100|700|10:00|COMPLETED|cpu=1|sbatch -d afterok:1 x.sh\n";
    struct csv_file jobs = converted(text, "");
    ASSERT_COLUMN(jobs, "dependency", ",,,,afterok:1");
    ASSERT_COLUMN(jobs, "array_throttle", ",,2,2,");
    ASSERT_HOLDS(printed_at(inspected(text, ""), "assumptions"), "dropped: 1; throttles");
}

TEST(json_has_the_same_options)
{
    struct csv_file jobs = converted(
        "{\"jobs\": [{\"job_id\": 9, \"array\": {\"job_id\": 8, \"task_id\": 1, \"limits\": "
        "{\"max\": {\"running\": {\"tasks\": 3}}}}, \"constraints\": \"ib\", \"reservation\": "
        "{\"name\": \"r1\"}, \"submit_line\": \"sbatch -d singleton --nice=2 x.sh\", \"time\": "
        "{\"submission\": 1700000000, \"start\": 1700000000, \"elapsed\": 60}, \"tres\": "
        "{\"allocated\": [{\"type\": \"cpu\", \"count\": 1}]}}]}",
        "");
    ASSERT_COLUMN(jobs, "array_throttle", "3");
    ASSERT_COLUMN(jobs, "constraint", "ib");
    ASSERT_COLUMN(jobs, "reservation", "r1");
    ASSERT_COLUMN(jobs, "dependency", "singleton");
    ASSERT_COLUMN(jobs, "nice", "2");
}
