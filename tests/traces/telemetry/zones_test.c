/* When a join asks for the time zone. EPOCH is 23:13:20 in Oslo. */
#include "support/series.h"

#define UTIL "DCGM_FI_DEV_GPU_UTIL"

/* Two jobs of an hour each, one after the other. */
static void write_jobs(const char *first, const char *second)
{
    write_file("jobs.csv", arena_format(test_arena(),
                                        "job_id,submit,start,duration,gpus,node_list\n"
                                        "1,%s,%s,3600,1,n1\n2,%s,%s,3600,1,n1\n",
                                        first, first, second, second));
}

static void write_jobs_in_oslo(void)
{
    write_jobs("2023-11-14T23:13:20", "2023-11-15T00:13:20");
}

static void write_log_in_oslo(void)
{
    write_file("n1.csv", "timestamp, utilization.gpu [%]\n2023/11/14 23:13:30.000, 80 %\n");
}

TEST(samples_of_a_node_need_the_zone_of_the_trace)
{
    write_jobs_in_oslo();
    append_series("gpu.json", UTIL, "Hostname=n1 gpu=0", 0, 60, "0*60 90*60");
    assert_refused("convert jobs.csv --usage gpu.json", "the trace's dates name no zone");
    ASSERT_CELL(convert("jobs.csv --usage gpu.json --timezone Europe/Oslo"), "2", "gpu_util", "90");
}

TEST(so_do_those_that_miss_every_job)
{
    write_jobs_in_oslo();
    append_series("gpu.json", UTIL, "Hostname=n1 gpu=0", 0, 60, "90*5");
    assert_refused("convert jobs.csv --usage gpu.json", "--timezone");
}

TEST(a_log_with_no_zone_needs_one_beside_unix_time)
{
    write_jobs("1700000000", "1700003600");
    write_log_in_oslo();
    assert_refused("convert jobs.csv --usage n1.csv", "the telemetry's dates name no zone");
    ASSERT_CELL(convert("jobs.csv --usage n1.csv --timezone Europe/Oslo"), "1", "gpu_util", "80");
}

TEST(two_files_with_no_zone_are_on_one_clock)
{
    write_jobs_in_oslo();
    write_log_in_oslo();
    ASSERT_CELL(convert("jobs.csv --usage n1.csv"), "1", "gpu_util", "80");
}

TEST(samples_that_name_their_jobs_show_whether_the_clock_is_right)
{
    append_series("gpu.json", UTIL, "Hostname=n1 gpu=0 hpc_job=1", 0, 60, "80*65");
    append_series("gpu.json", UTIL, "Hostname=n1 gpu=1", 0, 60, "0*120");
    write_jobs("2023-11-14T22:13:20", "2023-11-14T23:13:20");
    ASSERT_CELL(convert("jobs.csv --usage gpu.json"), "1", "gpu_util", "80");
    write_jobs_in_oslo();
    assert_refused("convert jobs.csv --usage gpu.json", "outside the runs");
}

TEST(figures_for_each_job_need_no_clock)
{
    write_jobs_in_oslo();
    write_file("use.csv", "job_id,gpu_util\n1,80\n");
    ASSERT_CELL(convert("jobs.csv --usage use.csv"), "1", "gpu_util", "80");
}
