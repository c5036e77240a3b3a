#include "support/series.h"

/* From 2026-03-01 08:00 UTC. */
static const char JOBS[] = "job_id,submit,start,duration,gpus,node_list\n"
                           "7,1772352000,1772352000,240,2,n1\n"
                           "8,1772352000,1772352000,240,1,n2\n";

static const char SMI_LOG[] = "timestamp, index, name, utilization.gpu [%], memory.used [MiB]\n"
                              "2026/03/01 08:00:00.000, 0, NVIDIA A100, 80 %, 2048 MiB\n"
                              "2026/03/01 08:00:00.004, 1, NVIDIA A100, 0 %, 4 MiB\n"
                              "2026/03/01 08:01:00.000, 0, NVIDIA A100, 40 %, 6144 MiB\n"
                              "2026/03/01 08:01:00.004, 1, NVIDIA A100, 0 %, [N/A]\n"
                              "2026/03/01 08:02:00.000, 0, NVIDIA A100, 0 %, 2048 MiB\n"
                              "2026/03/01 08:02:00.004, 1, NVIDIA A100, 0 %, 4 MiB\n"
                              "2026/03/01 08:03:00.000, 0, NVIDIA A100, 0 %, 2048 MiB\n"
                              "2026/03/01 08:03:00.004, 1, NVIDIA A100, 0 %, 4 MiB\n";

static const char DMON_LOG[] = "#Date       Time        gpu    pwr     sm    mem     fb   bar1 \n"
                               "#YYYYMMDD   HH:MM:SS    Idx      W      %      %     MB     MB \n"
                               " 20260301   08:00:00      0    300     80     10   2048      2 \n"
                               " 20260301   08:00:00      1     60      0      0      4      2 \n"
                               " 20260301   08:01:00      0    200     40     10   6144      2 \n"
                               " 20260301   08:01:00      1      -      0      -      -      - \n"
                               "#Date       Time        gpu    pwr     sm    mem     fb   bar1 \n"
                               "#YYYYMMDD   HH:MM:SS    Idx      W      %      %     MB     MB \n"
                               " 20260301   08:02:00      0     60      0      0   2048      2 \n"
                               " 20260301   08:02:00      1     60      0      0      4      2 \n"
                               " 20260301   08:03:00      0     60      0      0   2048      2 \n"
                               " 20260301   08:03:00      1     60      0      0      4      2 \n";

static struct outcome joined(const char *table)
{
    write_file("jobs.csv", JOBS);
    write_file("use.csv", table);
    return convert("jobs.csv --usage use.csv");
}

static void assert_table_refused(const char *table, const char *part)
{
    write_file("jobs.csv", JOBS);
    write_file("use.csv", table);
    assert_refused("convert jobs.csv --usage use.csv", part);
}

static const struct {
    const char *edit, *arguments;
} SMI_FORMS[] = {
    {"cp log n1.csv", "n1.csv"},
    {"cp log job-7.csv", "job-7.csv"},
    {"mkdir N1; gzip <log >N1/smi.csv.gz", "N1"},
    {"sed '2,$s/ %//; 2,$s/ MiB//' log >n1.csv", "n1.csv"},
    {"sed 1d log >n1.csv", "n1.csv"},
    {"sed '1d; s/ %//; s/ MiB//' log >n1.csv",
     "n1.csv --usage-columns timestamp,index,name,utilization.gpu,memory.used"},
    {"(head -5 log; sed 2,5d log) >n1.csv", "n1.csv"},
    {"sed 's/ 08:/ 09:/' log >n1.csv", "n1.csv --timezone Europe/Berlin"},
    {"(cat log; printf '2026/03/01 08:0') >n1.csv", "n1.csv"},
    {"(cat log; printf '2026/03/01 08:03:30.000, 0, NVIDIA A100, 8') >n1.csv", "n1.csv"},
    {"(head -5 log; printf '2026/03/01 08:01:30.000, 0, NV'; sed 2,5d log) >n1.csv", "n1.csv"},
    {"sed 's/.N.A./ERR!/' log >n1.csv", "n1.csv"},
    {"sed '1~2a Unable to determine the device handle for GPU2: 0000:3B:00.0: Unknown Error' log "
     ">n1.csv",
     "n1.csv"},
    {"sed '3a Failed to initialize NVML: Driver/library version mismatch\\nNVML library version: "
     "535.104' log >n1.csv",
     "n1.csv"},
    {"sed '1s/timestamp/Date,Time/; 2,$s/ /,/' log >n1.csv", "n1.csv"},
    {"sed '1s/timestamp/Date,Time/; 2,$s/^[^ ]* /1.3.2026 0:00,/' log >n1.csv", "n1.csv"},
    {"sed '1s/^/date,/; 2,$s/^/2026-03-01,/' log >n1.csv", "n1.csv"},
    {"sed '1d; s/MiB/MIB/' log >n1.csv", "n1.csv"},
    {"cp dmon n1.log", "n1.log"},
    {"mkdir logs; cp dmon logs/n1.log", "logs"},
    {"sed 's/^ //; s/ *$//; s/  */, /g' dmon >n1.csv", "n1.csv"},
    {"(cat dmon; printf ' 20260301   08:03:30      0    300   10') >n1.log", "n1.log"},
    {"sed '4a Unable to determine the device handle for GPU 2' dmon >n1.log", "n1.log"},
};

TEST_ROUNDS(an_nvidia_smi_log_is_read_in_each_form, COUNT_OF(SMI_FORMS))
{
    write_file("jobs.csv", JOBS);
    write_file("log", SMI_LOG);
    write_file("dmon", DMON_LOG);
    run_ok("%s", SMI_FORMS[round].edit);
    struct outcome result = convert(arena_format(test_arena(), "jobs.csv --timezone UTC --usage %s",
                                                 SMI_FORMS[round].arguments));
    ASSERT_CELL(result, "7", "gpu_util", "15");
    ASSERT_CELL(result, "7", "gpu_mem_gb", "6");
    ASSERT_CELL(result, "7", "gpus_used", "1");
    ASSERT_CELL(result, "7", "idle", "120-240");
    ASSERT_CELL(result, "8", "gpu_util", "");
}

static const struct {
    const char *edit, *words;
} BAD_LOGS[] = {
    {"cut -c12- dmon | sed '/Idx/s/^ /#/; /gpu/s/^ /#/'", "no column gives the date"},
    {"cut -c1-11,22- dmon", "-o DT"},
    {"cut -c24- dmon | sed '/Idx/s/^/#/; /gpu/s/^/#/'", "dmon has no times"},
    {"sed 's/pwr/pid/' dmon", "no column for a measurement"},
    {"sed '7s/sm    mem/mem    sm/' dmon", "n1.log:7"},
    {"sed '5a timestamp, index, name, memory.used [MiB], utilization.gpu [%]' log", "n1.log:6"},
    {"sed '4,$s/, NVIDIA A100//' log", "n1.log:5"},
    {"echo '2026/03/01 08:00:00.000, 0, [N/A], 10 %'", "--usage-columns"},
    {"sed 's|2026/03/01|03/01/2026|' log", "--date-order"},
    {"echo date,gpu,gpu_util; echo 2026-03-01,0,5", "no time of day"},
    {"echo 'DCGM_FI_DEV_GPU_UTIL{gpu=\"0\"} 70'", "/metrics page"},
    {"echo '# HELP go_threads Threads.'; echo go_threads 8", "fleetsim-prometheus"},
};

TEST_ROUNDS(a_log_that_cannot_be_joined_is_refused_with_the_cause, COUNT_OF(BAD_LOGS))
{
    write_file("jobs.csv", JOBS);
    write_file("log", SMI_LOG);
    write_file("dmon", DMON_LOG);
    run_ok("(%s) >n1.log", BAD_LOGS[round].edit);
    assert_refused("convert jobs.csv --timezone UTC --usage n1.log", BAD_LOGS[round].words);
}

TEST(a_last_value_that_was_cut_is_left_out_and_its_line_is_named)
{
    write_file("jobs.csv", JOBS);
    write_file("n2.csv", "timestamp, utilization.gpu [%]\n2026/03/01 08:00:00.000, 80 %\n"
                         "2026/03/01 08:01:00.000, 8");
    struct outcome result = convert("jobs.csv --usage n2.csv --timezone UTC");
    ASSERT_CELL(result, "8", "gpu_util", "80");
    ASSERT_HOLDS(result.err, "could not be read (n2.csv:3)");
}

TEST(any_table_of_samples_may_hold_a_complaint_and_end_in_a_cut_row)
{
    ASSERT_CELL(joined("time,job_id,gpu_util\n1772352000,8,80\nNo devices were found\n"
                       "1772352060,8,40\n1772352120,8"),
                "8", "gpu_util", "60");
    assert_table_refused("time,job_id,gpu_util\n1772352000,8,80\n1772352060,8\n1772352120,8,0\n",
                         "use.csv:3");
}

TEST(a_later_date_settles_the_order_in_a_column_of_dates)
{
    write_file("jobs.csv", JOBS);
    write_file("n2.csv", "Date;Time;gpu_util\n01/03/2026;8:00 AM;80\n13/03/2026;8:00 AM;0\n");
    ASSERT_CELL(convert("jobs.csv --usage n2.csv --timezone UTC"), "8", "gpu_util", "80");
}

TEST(a_table_may_hold_both_of_dcgms_measures_of_activity)
{
    struct outcome result =
        joined("time,job_id,DCGM_FI_DEV_GPU_UTIL,DCGM_FI_PROF_GR_ENGINE_UTIL_RATIO,"
               "DCGM_FI_PROF_SM_UTIL_RATIO\n1772352000,8,80,0.7,1.02\n");
    ASSERT_CELL(result, "8", "gpu_util", "80");
    ASSERT_CELL(result, "8", "sm_active", "100");
}

TEST(a_log_of_no_known_host_joins_nothing_and_says_so)
{
    struct outcome result = joined(SMI_LOG);
    ASSERT_CELL(result, "7", "gpu_util", "");
    ASSERT_HOLDS(result.err, "name a node's log after the node");
}

TEST(a_log_of_several_gpus_must_tell_them_apart)
{
    write_file("jobs.csv", JOBS);
    write_file("log", SMI_LOG);
    run_ok("cut -d, -f1,3- log >n1.csv");
    assert_refused("convert jobs.csv --usage n1.csv", "n1.csv:3");
    assert_refused("convert jobs.csv --usage n1.csv --skip-bad-rows", "add index");
}

TEST(a_real_log_with_no_header_is_read_by_its_units)
{
    const char *log = shared_data_path("other/nvidia-smi-noheader.csv");
    write_file("jobs.csv", "job_id,submit,start,duration,gpus\n1,2026-04-25,2026-04-25,2d,1\n");
    struct outcome result = convert(arena_format(test_arena(), "jobs.csv --usage %s", log));
    const char *peak = run_ok("awk -F, '$2 + 0 > m { m = $2 + 0 } END { printf m }' %s", log);
    ASSERT_CELL(result, "1", "gpu_util_peak", peak);
    ASSERT_HOLDS(result.err, "timestamp,utilization.gpu,utilization.memory,memory.used");
}

TEST(samples_of_a_job_stand_for_all_its_gpus)
{
    struct outcome result = joined("time,job_id,gpu_util,gpu_mem_gb\n1772352000,7,80,3\n"
                                   "1772352060,7,0,9\n1772352120,7,0,1\n1772352180,7,40,1\n");
    ASSERT_CELL(result, "7", "gpu_util", "30");
    ASSERT_CELL(result, "7", "gpu_mem_gb", "9");
    ASSERT_CELL(result, "7", "idle", "60-180");
    ASSERT_CELL(result, "7", "gpus_used", "");
}

TEST(rows_of_several_gpus_with_no_gpu_column_give_their_mean)
{
    struct outcome result = joined("time,job_id,gpu_util\n1772352000,7,80\n1772352000,7,0\n"
                                   "1772352120,7,0\n1772352120,7,0\n");
    ASSERT_CELL(result, "7", "gpu_util", "20");
    ASSERT_CELL(result, "7", "idle", "120-240");
}

TEST(samples_are_joined_by_node_and_may_bear_dcgms_names)
{
    struct outcome result = joined("Timestamp;Hostname;GPU;DCGM_FI_PROF_SM_ACTIVE\n"
                                   "2026-03-01T08:00:00Z;n2.site;0;0,5\n"
                                   "2026-03-01T08:02:00Z;n2.site;0;0,25\n");
    ASSERT_CELL(result, "8", "sm_active", "37.5");
    ASSERT_CELL(result, "8", "gpu_util", "");
}

TEST(figures_are_joined_by_id_and_an_empty_cell_is_unknown)
{
    struct outcome result = joined("Job ID,gpu_util,gpu_mem_gb,gpus_used,idle,owner\n"
                                   "7,37%,16384 MiB,1,60-120,ann\n8,N/A,2,,,bo\n99,5,1,1,,cy\n");
    ASSERT_CELL(result, "7", "gpu_util", "37");
    ASSERT_CELL(result, "7", "gpu_mem_gb", "16");
    ASSERT_CELL(result, "7", "gpus_used", "1");
    ASSERT_CELL(result, "7", "idle", "60-120");
    ASSERT_CELL(result, "8", "gpu_util", "");
    ASSERT_HOLDS(result.err, "not in the trace (99)");
    ASSERT_HOLDS(result.err, "not used: owner");
}

TEST(percentages_that_are_plainly_fractions_are_asked_about)
{
    assert_table_refused("job_id,gpu_util\n7,0.5\n8,0.25\n", "'gpu_util=gpu_util*100'");
    ASSERT_CELL(convert("jobs.csv --usage use.csv --usage-map 'gpu_util=gpu_util*1'"), "7",
                "gpu_util", "0.5");
    ASSERT_CELL(joined("job_id,gpu_util\n7,1\n8,0\n"), "7", "gpu_util", "1");
    ASSERT_HOLDS(joined("job_id,gpu_util,tensor_active\n7,80,0.5\n").err, "may hold fractions");
}

TEST(figures_that_cannot_be_are_refused_with_their_place)
{
    assert_table_refused("job_id,gpu_util\n7,50\n8,150\n", "use.csv:3");
    assert_table_refused("job_id,gpu_util\n7,busy\n", "busy");
    assert_table_refused("job_id,gpu_util\n7,50\n7,60\n", "another value");
    assert_table_refused("job_id,gpus_used\n7,3\n", "3 GPUs were used, and job '7' has 2");
    assert_table_refused("job_id,gpu_mem_gb\n7,16384\n", "not between 0 and 2,000");
    assert_table_refused("time,job_id,gpu_util\n46082.3333333,7,50\n", "format the cells");
    assert_table_refused("JobID|AdminComment\n7|JS1:H4sIAAAAAAAC\n", "cut short");
    assert_table_refused("job_id,watts\n7,300\n", "no column for a measurement");
    assert_table_refused("time,job_id,gpu_util\nnoon,7,50\n", "noon");
}

TEST(figures_of_attempts_go_to_the_id_that_is_spelt_so)
{
    write_file("jobs.csv", "job_id,submit,start,duration,gpus\n7,0,0,60,1\n7#2,0,100,60,1\n");
    write_file("use.csv", "job_id,gpu_util\n7#2,30\n");
    struct outcome result = convert("jobs.csv --usage use.csv");
    ASSERT_CELL(result, "7", "gpu_util", "");
    ASSERT_CELL(result, "7#2", "gpu_util", "30");
}

TEST(jobstats_summaries_may_come_in_a_file_of_their_own)
{
    struct outcome result =
        joined("JobID|AdminComment\n7|"
               "JS1:H4sIAAAAAAACA12O3Q6DIAyFX8VwvSz8CWUvY8wkC4nAMuFiM777qgTd5KI053zt6UwezzyRW8Mv"
               "DUkx9WOXnLcoCEUpaiEOdvVnEtj23QsPZ563htMr3WVvfXy90VCgmZFaaaHQzJMdDg9aMEZIHEULL+ly"
               "cqP79MnFsKVRrLqsXeOxWyr5t6iQnEktQSgJ+0DFT0cV/oiv/I+y4PsCiJ/XDh8BAAA="
               "\n7.batch|\n7.0|\n8|JS1:Short\n");
    ASSERT_CELL(result, "7", "gpu_util", "35");
    ASSERT_CELL(result, "7", "gpu_mem_gb", "20");
    ASSERT_CELL(result, "7", "gpus_used", "1");
    ASSERT_CELL(result, "7", "cpu_util", "90");
    ASSERT_CELL(result, "8", "gpu_util", "");
    ck_assert_str_eq(result.err, "");
    run_ok("sed -i 's/,2,n1/,0.5,n1/' jobs.csv");
    result = convert("jobs.csv --usage use.csv");
    ASSERT_CELL(result, "7", "gpu_util", "");
    ASSERT_CELL(result, "7", "cpu_util", "90");
}

TEST(ids_that_pandas_made_decimal_are_joined)
{
    ASSERT_CELL(joined("job_id,gpu_util\n7.0,50.0\n"), "7", "gpu_util", "50");
    ASSERT_CELL(
        joined("time,job_id,node,gpu,gpu_util\n1772352000,7.0,n1,0.0,0\n1772352000,7,n1,0,0\n"
               "1772352000,7.0,n1,1.0,90\n"),
        "7", "gpu_util", "45");
}

TEST(other_columns_are_named_and_scaled_by_a_map)
{
    ASSERT_HOLDS(joined("job_id,gpu_memory\n7,512\n").err,
                 "--usage-map 'gpu_memory [MiB]=gpu_memory'");
    ASSERT_CELL(convert("jobs.csv --usage use.csv --usage-map 'gpu_memory [MiB]=gpu_memory'"), "7",
                "gpu_mem_gb", "0.5");
    write_file("use.csv", "when,run,busy,gpu_util\n1772352000,8,0.5,x\n1772352120,8,0.25,x\n");
    struct outcome result =
        convert("jobs.csv --usage use.csv --usage-map 'time=When,job_id=run,gpu_util=busy*100'");
    ASSERT_CELL(result, "8", "gpu_util", "37.5");
    ck_assert_ptr_null(strstr(result.err, "warning"));
    assert_refused("convert jobs.csv --usage use.csv --usage-map speed=busy", "'speed' is no");
    assert_refused("convert jobs.csv --usage use.csv --usage-map busy", "cannot be read");
}
