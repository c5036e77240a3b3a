/* What a job held, and what its steps say that it used. */
#include "support/reading.h"

/* `rows` give JobID and then `columns`, with a space between rows. Each ran for an hour. */
static const char *export_of(const char *columns, const char *rows)
{
    text_buffer text = {0};
    text_append(test_arena(), &text, "JobID|%s|Submit|Start|Elapsed\n", columns);
    text_list lines = text_split(test_arena(), rows, ' ');
    for (size_t i = 0; i < lines.count; i++)
        text_append(test_arena(), &text, "%s|1700000000|1700000000|01:00:00\n", lines.items[i]);
    return text.items;
}

static struct csv_file jobs_of(const char *columns, const char *rows)
{
    return converted(export_of(columns, rows), "");
}

TEST(typed_gpus_add_up_only_without_a_total)
{
    struct csv_file jobs = jobs_of("AllocTRES", "1|gres/gpu=2,gres/gpu:a100=2 "
                                                "2|gres/gpu:a100=2,gres/gpu:v100=1 "
                                                "3|gres/gpumem=80G,gres/gpuutil=90,gres/gpu=1 "
                                                "4|cpu=4,gres/nic=2 5|gres/gpu=1K");
    ASSERT_COLUMN(jobs, "gpus", "2,3,1,0,1024");
    ASSERT_COLUMN(jobs, "gpu_model", "a100,a100/v100,,,");
}

TEST(a_slice_is_not_a_gpu)
{
    const char *text =
        export_of("AllocTRES", "1|gres/gpu:1g.10gb=1,gres/gpu=1 2|gres/gpu:a100_3g.20gb=2 "
                               "3|gres/gpu:1g.10gb=1,gres/gpu:3g.40gb=1,gres/gpu=2");
    struct csv_file jobs = converted(text, "");
    ASSERT_COLUMN(jobs, "gpus", "1,2,4");
    ASSERT_COLUMN(jobs, "gpu_model", "1g.10gb,3g.20gb,1g.10gb");
    ASSERT_NEAR(number_at(inspected(text, ""), "trace/gpu_hours"), 11.0 / 7);
}

TEST(the_allocation_is_replayed_and_only_a_requested_type_binds)
{
    struct csv_file jobs =
        jobs_of("ReqTRES|AllocTRES", "1|gres/gpu=1|gres/gpu:a100=8,gres/gpu=8 "
                                     "2|gres/gpu:a100=2|gres/gpu:a100=2 3|gres/gpu=4|");
    ASSERT_COLUMN(jobs, "gpus", "8,2,4");
    ASSERT_COLUMN(jobs, "gpus_requested", "1,,");
    ASSERT_COLUMN(jobs, "gpu_model", ",a100,");
}

TEST(alloc_gres_counts_where_alloc_tres_names_no_gpu)
{
    struct csv_file jobs =
        jobs_of("AllocTRES|AllocGRES", "1|cpu=1,node=3|nic:3,gpu:6 2|gres/gpu=2|gpu:4 "
                                       "3|cpu=1|gpu:v100:2 4|cpu=1|7696487:3 5|cpu=1|gpu 6|cpu=1|");
    ASSERT_COLUMN(jobs, "gpus", "6,2,2,3,1,0");
}

TEST(a_share_needs_its_count_per_gpu)
{
    const char *text = export_of("AllocTRES", "1|cpu=1,gres/shard=2 2|cpu=1,gres/mps=50");
    ASSERT_HOLDS(refusal(text, "--skip-bad-rows"), "--shards-per-gpu");
    ASSERT_HOLDS(refusal(text, "--shards-per-gpu 8"), "--mps-per-gpu");
    struct csv_file jobs = converted(text, "--shards-per-gpu 8 --mps-per-gpu 100");
    ASSERT_COLUMN(jobs, "gpus", "0.25,0.5");
}

TEST(an_export_with_no_gpu_says_why_that_may_be)
{
    ASSERT_HOLDS(printed_at(inspected(export_of("AllocTRES", "1|cpu=1,node=1"), ""), "warnings"),
                 "AccountingStorageTRES");
}

TEST(memory_is_read_in_each_spelling_and_is_never_zero)
{
    struct csv_file jobs =
        jobs_of("NNodes|NCPUS|ReqMem|AllocTRES",
                "1|2|4|48000Mn| 2|1|4|512Mc| 3|1|4|0n| 4|1|4||cpu=4,mem=0.00T "
                "5|1|4||cpu=4,mem=62.50G 6|1|4||cpu=4,mem=2048 7|1|4|8G|cpu=4,mem=0.00T");
    ASSERT_COLUMN(jobs, "mem_gb", "93.75,2,,,62.5,2,8");
}

TEST(a_count_with_a_thousands_mark_is_refused)
{
    ASSERT_HOLDS(refusal(export_of("Priority|AllocTRES", "1|3.400|cpu=1"), ""),
                 "trace.txt:2: Priority: '3.400'");
    ASSERT_HOLDS(refusal(export_of("ElapsedRaw|AllocTRES", "1|12.000|cpu=1"), ""),
                 "ElapsedRaw: '12.000'");
    struct csv_file jobs = jobs_of("ElapsedRaw|NCPUS|AllocGRES", "1|3600.0|1.50K|gpu:1");
    ASSERT_COLUMN(jobs, "duration", "3600");
    ASSERT_COLUMN(jobs, "cpus", "1536");
}

TEST(a_peak_is_no_mean_unless_it_is_zero_on_a_whole_gpu)
{
    struct csv_file jobs =
        jobs_of("AllocTRES|TRESUsageInAve",
                "1|gres/gpu=1| 1.batch|gres/gpu=1|gres/gpuutil=80,gres/gpumem=20G "
                "2|gres/gpu=1| 2.batch|gres/gpu=1|gres/gpuutil=0 "
                "3|gres/gpu:1g.10gb=1| 3.batch|gres/gpu:1g.10gb=1|gres/gpuutil=0 "
                "4|gres/gpu=1| 4.batch|gres/gpu=1|gres/gpuutil=0 4.0|gres/gpu=1|gres/gpuutil=60 "
                "5|gres/gpu=1| 5.batch|gres/gpu=1|gres/gpuutil=0 5.train|gres/gpu=1|");
    ASSERT_COLUMN(jobs, "gpu_util_peak", "80,0,,60,");
    ASSERT_COLUMN(jobs, "gpu_util", ",0,,,");
    ASSERT_COLUMN(jobs, "gpu_mem_gb", "20,,,,");
}

TEST(a_sum_over_gpus_is_shared_out_and_an_impossible_one_is_left_out)
{
    const char *text =
        export_of("AllocTRES|TRESUsageInAve",
                  "1|gres/gpu=4| 1.batch|gres/gpu=4|gres/gpuutil=200,gres/gpumem=40G "
                  "2|gres/gpu=1| 2.batch|gres/gpu=1|gres/gpuutil=18446744073709551615");
    struct csv_file jobs = converted(text, "");
    ASSERT_COLUMN(jobs, "gpu_util_peak", "50,");
    ASSERT_COLUMN(jobs, "gpu_mem_gb", "10,");
    ASSERT_HOLDS(printed_at(inspected(text, ""), "warnings"), "out of range");
}

TEST(zeroes_everywhere_are_not_an_idle_cluster)
{
    text_list rows = {0};
    for (int i = 1; i <= 20; i++)
        PUSH(test_arena(), rows,
             arena_format(test_arena(), "%d|gres/gpu=1| %d.batch|gres/gpu=1|gres/gpuutil=0", i, i));
    const cJSON *result =
        inspected(export_of("AllocTRES|TRESUsageInAve", text_join(test_arena(), &rows, " ")), "");
    ASSERT_NEAR(number_at(result, "trace/measured_gpu_hours"), 0);
    ASSERT_HOLDS(printed_at(result, "warnings"), "AutoDetect");
}

TEST(host_memory_is_that_of_all_tasks_or_unknown)
{
    struct csv_file jobs = jobs_of("AllocTRES|NTasks|MaxRSS|TRESUsageInAve",
                                   "1|cpu=4||| 1.batch||1||mem=1G 1.0||4||mem=2G "
                                   "2|cpu=4||| 2.batch||||mem=1G 2.0||||mem=2G "
                                   "3|cpu=4||| 3.batch|||3145728K| 3.extern||1|9G| "
                                   "4|cpu=4||| 4.batch|||16?| 5|cpu=4||| 5.batch|||1,5G|");
    ASSERT_COLUMN(jobs, "mem_used_gb", "8,,3,,");
}

TEST(a_damaged_jobstats_summary_is_a_bad_row)
{
    const char *text = export_of("AllocTRES|AdminComment", "1|gres/gpu=1|JS1:H4sIAAAAAAACA12O3Q6D "
                                                           "2|gres/gpu=1|see|ticket 3|gres/gpu=1|");
    ASSERT_HOLDS(refusal(text, ""), "trace.txt:2: AdminComment");
    struct csv_file jobs = converted(text, "--skip-bad-rows");
    ASSERT_COLUMN(jobs, "job_id", "2,3");
    ASSERT_COLUMN(jobs, "gpu_util", ",");
}
