#include "support/series.h"

#define UTIL "DCGM_FI_DEV_GPU_UTIL"

/* Rows of job_id, start, duration, gpus, node_list, gpu_model and gpu_index. */
static void write_jobs(const char *rows)
{
    write_file("rows", rows);
    run_ok("echo job_id,start,duration,gpus,node_list,gpu_model,gpu_index,submit >jobs.csv;"
           "awk -F, -v OFS=, '{ $2 += %d; $8 = $2; print }' rows >>jobs.csv",
           EPOCH);
}

static void add(const char *name, const char *labels, const char *values)
{
    append_series("gpu.json", name, labels, 0, 30, values);
}

static struct outcome joined(void)
{
    return convert("jobs.csv --usage gpu.json");
}

TEST(the_column_of_gpu_indexes_is_unused_only_without_telemetry)
{
    write_jobs("7,0,600,1,n1,,1\n");
    add(UTIL, "Hostname=n1 gpu=1", "90*20");
    ASSERT_CELL(joined(), "7", "gpu_index", "1");
    ck_assert_ptr_null(strstr(joined().err, "not used"));
    ASSERT_HOLDS(convert("jobs.csv").err, "not used: gpu_index");
}

TEST(samples_give_means_peaks_used_gpus_and_idle_spans)
{
    write_jobs("7,0,600,3,n1\n");
    add(UTIL, "hpc_job=7 gpu=0", "90*5 0*10 90*5");
    add(UTIL, "hpc_job=7 gpu=1", "60*10 0*10");
    add(UTIL, "hpc_job=7 gpu=2", "0*20");
    add("DCGM_FI_PROF_SM_ACTIVE", "hpc_job=7 gpu=0", "0.25*20");
    add("DCGM_FI_PROF_DRAM_ACTIVE", "hpc_job=7 gpu=0", "0.125*20");
    add("DCGM_FI_PROF_PIPE_TENSOR_ACTIVE", "hpc_job=7 gpu=0", "0.5*10 0*10");
    add("DCGM_FI_DEV_FB_USED", "hpc_job=7 gpu=0", "1024*19 4096");
    add("DCGM_FI_DEV_FB_USED", "hpc_job=7 gpu=1", "3072*20");
    struct outcome result = joined();
    ASSERT_CELL(result, "7", "gpu_util", "25");
    ASSERT_CELL(result, "7", "gpu_util_peak", "90");
    ASSERT_CELL(result, "7", "sm_active", "25");
    ASSERT_CELL(result, "7", "mem_bw", "12.5");
    ASSERT_CELL(result, "7", "tensor_active", "25");
    ASSERT_CELL(result, "7", "gpu_mem_gb", "4");
    ASSERT_CELL(result, "7", "gpus_used", "2");
    ASSERT_CELL(result, "7", "idle", "300-450");
}

TEST(a_gap_is_never_an_idle_span)
{
    write_jobs("7,0,1200,1,n1\n8,0,1200,1,n2\n");
    add(UTIL, "hpc_job=7 gpu=0", "0*10 _*20 0*10");
    add(UTIL, "hpc_job=8 gpu=0", "0*10 NaN*20 0*10");
    struct outcome result = joined();
    ASSERT_CELL(result, "7", "idle", "0-300;900-1200");
    ASSERT_CELL(result, "8", "idle", "0-300;900-1200");
    ASSERT_HOLDS(result.err, "cover 0.3 of the 0.7 GPU-hours");
}

TEST(a_gpu_with_no_series_is_neither_idle_nor_unused)
{
    write_jobs("7,0,600,2,n1\n");
    add(UTIL, "hpc_job=7 gpu=0", "80*10 0*10");
    struct outcome result = joined();
    ASSERT_CELL(result, "7", "gpu_util", "40");
    ASSERT_CELL(result, "7", "gpus_used", "");
    ASSERT_CELL(result, "7", "idle", "");
}

TEST(thin_samples_are_reported_and_can_be_refused)
{
    write_jobs("7,0,600,1,n1\n");
    add(UTIL, "hpc_job=7 gpu=0", "80*5");
    ASSERT_HOLDS(joined().err, "under half");
    ASSERT_CELL(convert("jobs.csv --usage gpu.json --min-coverage 50"), "7", "gpu_util", "");
}

TEST(sentinels_and_values_out_of_range_are_dropped_and_counted)
{
    write_jobs("7,0,300,1,n1\n");
    add(UTIL, "hpc_job=7 gpu=0", "40 NaN +Inf -1 101 2147483634 9223372036854775794 40*3");
    add("DCGM_FI_DEV_FB_USED", "hpc_job=7 gpu=0", "2048 2147483632 140737488355328");
    add("DCGM_FI_PROF_SM_ACTIVE", "hpc_job=7 gpu=0", "0.5 1.5");
    struct outcome result = joined();
    ASSERT_CELL(result, "7", "gpu_util", "40");
    ASSERT_CELL(result, "7", "gpu_mem_gb", "2");
    ASSERT_CELL(result, "7", "sm_active", "50");
    ASSERT_HOLDS(result.err, "9 of 15 samples are blank or out of range");
}

static const struct {
    const char *name, *value, *figure, *wanted;
} NEWER_NAMES[] = {
    {"DCGM_FI_DEV_GPU_UTIL_RATIO", "80*10", "gpu_util", "80"},
    {"DCGM_FI_PROF_GR_ENGINE_UTIL_RATIO", "0.5*10", "gpu_util", "50"},
    {"DCGM_FI_PROF_SM_UTIL_RATIO", "1.04*5 0.5*5", "sm_active", "75"},
    {"DCGM_FI_PROF_DRAM_UTIL_RATIO", "0.5*10", "mem_bw", "50"},
    {"DCGM_FI_PROF_TENSOR_UTIL_RATIO", "0.5*10", "tensor_active", "50"},
    {"nvidia_gpu_graphics_util_percent", "1.01*10", "gpu_util", "100"},
    {"nvidia_gpu_sm_util_percent", "0.5*10", "sm_active", "50"},
    {"nvidia_gpu_dram_bw_util_percent", "0.5*10", "mem_bw", "50"},
    {"nvidia_gpu_any_tensor_util_percent", "0.5*10", "tensor_active", "50"},
};

TEST_ROUNDS(each_newer_name_is_read_in_its_unit, COUNT_OF(NEWER_NAMES))
{
    write_jobs("7,0,300,1,n1\n");
    add(NEWER_NAMES[round].name, "hpc_job=7 gpu=0", NEWER_NAMES[round].value);
    ASSERT_CELL(joined(), "7", NEWER_NAMES[round].figure, NEWER_NAMES[round].wanted);
}

TEST(the_exporters_own_pod_holds_no_gpu_and_a_strange_pod_does)
{
    write_jobs("ml/a,0,300,1,n1\nml/b,0,300,1,n2\nml/c,0,300,1,n3\n");
    add(UTIL, "Hostname=n1 gpu=0 namespace=mon pod=gpus-x7k2p job=mon/gpus", "10*10");
    add(UTIL, "Hostname=n2 gpu=0 namespace=mon pod=watch-x7k2p container=exporter", "20*10");
    add(UTIL, "Hostname=n3 gpu=0 namespace=ml pod=stranger job=gpus", "30*10");
    struct outcome result = joined();
    ASSERT_CELL(result, "ml/a", "gpu_util", "10");
    ASSERT_CELL(result, "ml/b", "gpu_util", "20");
    ASSERT_CELL(result, "ml/c", "gpu_util", "");
}

/* The samples are 40% for five minutes, and then 20% for five. */
static const struct {
    const char *jobs, *first_labels, *second_labels, *wanted;
} NEIGHBOURS[] = {
    {"7,0,600,0.5,n1,,0\n8,0,600,0.5,n1,,0\n", "hpc_job=7 Hostname=n1 gpu=0", NULL, ""},
    {"7,0,600,0.5,n1,,1\n8,0,600,0.5,n1,,1\n", "hpc_job=7 Hostname=n1 gpu=0", NULL, ""},
    {"7,0,600,1,n1,,0\n8,0,600,1,n1,,0\n", "hpc_job=7 Hostname=n1 gpu=0", NULL, ""},
    {"7,0,600,0.5,n1\n8,0,600,0.5,n1\n", "hpc_job=7 UUID=GPU-a", NULL, ""},
    {"7,0,600,0.5,n1,,0\n8,0,600,0.5,n1\n", "Hostname=n1 gpu=0", NULL, ""},
    {"7,0,600,0.5,n1\n8,0,600,0.5,n1\n", "hpc_job=7 gpu=0", "hpc_job=8 gpu=0", ""},
    {"7,0,600,0.5,n1\n8,0,300,0.5,n1\n", "hpc_job=7 Hostname=n1 gpu=0", NULL, "40"},
    {"7,0,600,0.5,n1,,0\n8,0,600,0.5,n1,,1\n", "hpc_job=7 Hostname=n1 gpu=0", NULL, "60"},
    {"7,0,600,0.5,n1\n8,0,600,0.5,n1\n", "hpc_job=7 UUID=GPU-a", "hpc_job=8 UUID=GPU-b", "60"},
    {"7,0,600,0.5,n1\n8,0,600,0.75,n1\n9,0,600,1,n1\n", "hpc_job=7 UUID=GPU-a", NULL, "60"},
    {"7,0,600,0.5,n1\n8,0,600,0.5,n2\n", "hpc_job=7 UUID=GPU-a", NULL, "60"},
    {"7,0,600,1,n1,,0\n8,0,600,1,n1,,1\n", "hpc_job=7 Hostname=n1 gpu=1", NULL, "30"},
};

TEST_ROUNDS(a_job_gets_only_the_samples_of_a_gpu_that_it_had_alone, COUNT_OF(NEIGHBOURS))
{
    write_jobs(NEIGHBOURS[round].jobs);
    add(UTIL, NEIGHBOURS[round].first_labels, "40*10 20*10");
    if (NEIGHBOURS[round].second_labels)
        add(UTIL, NEIGHBOURS[round].second_labels, "40*10 20*10");
    ASSERT_CELL(joined(), "7", "gpu_util", NEIGHBOURS[round].wanted);
}

TEST(a_gpu_that_names_two_running_jobs_in_turn_is_shared)
{
    write_jobs("7,0,600,1,n1\n8,0,600,1,n1\n");
    add(UTIL, "Hostname=n1 gpu=0 hpc_job=7", "40*5 _*5 40*5");
    add(UTIL, "Hostname=n1 gpu=0 hpc_job=8", "_*5 40*5 _*5 40*5");
    struct outcome result = joined();
    ASSERT_CELL(result, "7", "gpu_util", "");
    ASSERT_CELL(result, "8", "gpu_util", "");
    ASSERT_HOLDS(result.err, "20 of 20 samples are of a GPU that two jobs shared");
}

TEST(slices_of_one_gpu_are_not_shared)
{
    write_jobs("7,0,300,1,n1,1g.10gb,0\n8,0,300,1,n1,1g.10gb,0\n");
    add("DCGM_FI_PROF_GR_ENGINE_ACTIVE", "Hostname=n1 gpu=0 GPU_I_ID=9 hpc_job=7", "0.5*10");
    ASSERT_CELL(joined(), "7", "gpu_util", "50");
}

TEST(an_answer_that_is_marked_as_partial_gives_a_warning)
{
    write_jobs("7,0,300,1,n1\n");
    add(UTIL, "hpc_job=7 gpu=0", "50*10");
    run_ok("sed -i 's/^{/{\"isPartial\":false,/' gpu.json");
    ck_assert_str_eq(joined().err, "");
    run_ok("sed -i s/false/true/ gpu.json");
    ASSERT_HOLDS(joined().err, "as partial");
}

TEST(a_label_holds_only_within_the_run_of_its_job)
{
    write_jobs("7,300,300,1,n1\n7#2,900,300,1,n1\n");
    add(UTIL, "hpc_job=7 gpu=0", "100*10 20*10 100*10 60*10 100*10");
    struct outcome result = joined();
    ASSERT_CELL(result, "7", "gpu_util", "20");
    ASSERT_CELL(result, "7#2", "gpu_util", "60");
    ASSERT_HOLDS(result.err, "outside the run");
}

TEST(what_the_lookback_repeats_is_not_the_next_jobs)
{
    write_jobs("7,0,300,1,n1\n8,300,300,1,n1\n9,300,300,1,n2\n");
    add(UTIL, "Hostname=n1 gpu=0 hpc_job=7", "10*20");
    add(UTIL, "Hostname=n1 gpu=0 hpc_job=8", "_*10 90*10");
    add(UTIL, "Hostname=n2 gpu=0", "0*20");
    add(UTIL, "Hostname=n2 gpu=0 hpc_job=9", "_*10 90*10");
    struct outcome result = joined();
    ASSERT_CELL(result, "7", "gpu_util", "10");
    ASSERT_CELL(result, "8", "gpu_util", "90");
    ASSERT_CELL(result, "9", "gpu_util", "90");
}

TEST(one_gpu_that_is_sampled_at_two_offsets_counts_once_and_has_no_gaps)
{
    write_jobs("7,0,1200,1,n1\n");
    append_series("gpu.json", UTIL, "Hostname=n1 gpu=0 replica=a", 0, 30, "80*20 0*20");
    append_series("gpu.json", UTIL, "Hostname=n1 gpu=0 replica=b", 5, 30, "80*20 0*20");
    struct outcome result = joined();
    ASSERT_CELL(result, "7", "gpu_util", "40");
    ASSERT_CELL(result, "7", "idle", "600-1200");
    ck_assert_ptr_null(strstr(result.err, "warning"));
}

TEST(an_exporter_that_is_mostly_down_leaves_gaps)
{
    write_jobs("7,0,2400,1,n1\n");
    add(UTIL, "hpc_job=7 gpu=0", "0 0 _*18 0 0 _*18 0 0 _*18 0 0");
    ASSERT_CELL(joined(), "7", "idle", "0-60;600-660;1200-1260;1800-1860");
}

TEST(pages_may_overlap_and_come_in_any_order)
{
    write_jobs("7,0,900,1,n1\n");
    add(UTIL, "hpc_job=7 gpu=0", "90*10 0*15 30*5");
    run_ok("mkdir pages; echo notes >pages/README");
    append_series("pages/a.json", UTIL, "hpc_job=7 gpu=0", 450, 30, "0*10 30*5");
    append_series("pages/b.json", UTIL, "hpc_job=7 gpu=0", 0, 30, "90*10 0*8");
    run_ok("gzip pages/b.json");
    struct outcome result = convert("jobs.csv --usage pages");
    ck_assert_str_eq(result.out, joined().out);
    ASSERT_CELL(result, "7", "idle", "300-750");
    ASSERT_HOLDS(result.err, "no telemetry: README");
}

TEST(pages_of_different_steps_are_weighed_by_time)
{
    write_jobs("7,0,6000,1,n1\n");
    append_series("gpu.json", UTIL, "hpc_job=7 gpu=0", 0, 300, "100*10");
    append_series("gpu.json", UTIL, "hpc_job=7 gpu=0", 3000, 30, "0*100");
    ASSERT_CELL(joined(), "7", "gpu_util", "50");
}

TEST(a_host_is_found_in_any_case_and_with_a_domain_or_port)
{
    write_jobs("1,0,300,1,n1\n2,0,300,1,n2\n3,0,300,1,n3\n4,0,300,1,n4.site.org\n");
    add(UTIL, "Hostname=N1 gpu=0", "10*10");
    add(UTIL, "hostname=n2.site.org gpu=0", "20*10");
    add(UTIL, "Hostname=dcgm-exporter-x7 instance=n3:9400 gpu=0", "30*10");
    add(UTIL, "Hostname=n4 gpu=0", "40*10");
    add(UTIL, "Hostname=stranger gpu=0", "50*10");
    struct outcome result = joined();
    ASSERT_CELL(result, "1", "gpu_util", "10");
    ASSERT_CELL(result, "2", "gpu_util", "20");
    ASSERT_CELL(result, "3", "gpu_util", "30");
    ASSERT_CELL(result, "4", "gpu_util", "40");
    ASSERT_HOLDS(result.err, "10 of 50 samples name no job");
    ASSERT_HOLDS(result.err, "(stranger)");
}

TEST(a_sample_that_could_be_of_two_jobs_is_ambiguous)
{
    write_jobs("7,0,300,1,n1\n8,0,300,1,n1\n9,0,300,1,n2\n10,0,300,4,n[3-4]\n");
    for (int node = 1; node <= 4; node++) {
        add(UTIL, arena_format(test_arena(), "Hostname=n%d gpu=0", node), "80*10");
        add(UTIL, arena_format(test_arena(), "Hostname=n%d gpu=1", node), "0*10");
    }
    struct outcome result = joined();
    ASSERT_CELL(result, "7", "gpu_util", "");
    ASSERT_CELL(result, "8", "gpu_util", "");
    ASSERT_CELL(result, "9", "gpu_util", "");
    ASSERT_CELL(result, "10", "gpu_util", "40");
    ASSERT_CELL(result, "10", "gpus_used", "2");
    ASSERT_HOLDS(result.err, "40 of 80 samples could belong to more than one");
}

TEST(a_join_that_rests_on_the_index_says_so)
{
    write_jobs("7,0,300,1,n1,,1\n8,0,300,1,n1,,gpu:1(IDX:0)\n");
    add(UTIL, "Hostname=n1 gpu=0", "80*10");
    add(UTIL, "Hostname=n1 gpu=1", "20*10");
    struct outcome result = joined();
    ASSERT_CELL(result, "7", "gpu_util", "20");
    ASSERT_CELL(result, "8", "gpu_util", "80");
    ASSERT_HOLDS(result.err, "index can differ");
}

TEST(a_slice_with_only_gpu_util_is_unmeasured)
{
    write_jobs("7,0,300,1,n1,1g.10gb\n");
    add(UTIL, "hpc_job=7 gpu=0 GPU_I_ID=9 GPU_I_PROFILE=1g.10gb", "0*10");
    struct outcome result = joined();
    ASSERT_CELL(result, "7", "gpu_util", "");
    ASSERT_CELL(result, "7", "idle", "");
}

TEST(jobstats_series_name_the_job_in_a_value)
{
    const char *gpu = "instance=n1:9445 minor_number=0 uuid=GPU-a job=gpus";
    write_jobs("45916256,0,300,1,n1\n45916257,300,600,1,n1\n9,0,900,1,n1\n");
    add("nvidia_gpu_duty_cycle", gpu, "70*10 30*10 100*10");
    add("nvidia_gpu_memory_used_bytes", gpu, "2147483648*10 1073741824*20");
    add("nvidia_gpu_jobId", gpu, "4.5916256e+07*10 45916257*10 0*10");
    struct outcome result = joined();
    ASSERT_CELL(result, "45916256", "gpu_util", "70");
    ASSERT_CELL(result, "45916256", "gpu_mem_gb", "2");
    ASSERT_CELL(result, "45916257", "gpu_util", "30");
    ASSERT_CELL(result, "9", "gpu_util", "");
}

TEST(every_sample_has_one_fate_and_coverage_is_in_gpu_hours)
{
    write_jobs("7,0,3600,2,n1\n");
    add(UTIL, "hpc_job=7 gpu=0", "50*120");
    add(UTIL, "hpc_job=7 gpu=0 replica=b", "50*7");
    add(UTIL, "hpc_job=7 gpu=1", "50*60 NaN*5");
    add(UTIL, "hpc_job=99 gpu=2", "50*3");
    add("DCGM_FI_DEV_POWER_USAGE", "hpc_job=7 gpu=0", "300*2");
    const cJSON *report = parse_json(run_ok("fleetsim inspect jobs.csv --usage gpu.json --json"));
    const cJSON *usage = json_get(json_get(report, "trace"), "usage");
    ASSERT_NEAR(json_number(usage, "samples"), 197);
    ASSERT_NEAR(json_number(usage, "joined"), 180);
    ASSERT_NEAR(json_number(usage, "duplicate"), 7);
    ASSERT_NEAR(json_number(json_get(usage, "dropped"), "blank or out of range"), 5);
    ASSERT_NEAR(json_number(json_get(usage, "dropped"), "unused metric"), 2);
    ASSERT_NEAR(json_number(json_get(usage, "unmatched"), "job not in the trace"), 3);
    ASSERT_NEAR(json_number(usage, "job_gpu_hours"), 2);
    ASSERT_NEAR(json_number(usage, "covered_gpu_hours"), 1.5);
}

TEST(an_answer_that_is_a_refusal_or_cut_short_stops_the_run)
{
    write_jobs("7,0,300,1,n1\n");
    add(UTIL, "hpc_job=7 gpu=0", "50*9 high");
    assert_refused("convert jobs.csv --usage gpu.json", "gpu.json:1: 'high'");
    run_ok("head -c 200 gpu.json >cut.json");
    assert_refused("convert jobs.csv --usage cut.json", "cut.json:1");
    write_file("no.json", "{\"status\":\"error\",\"errorType\":\"bad_data\",\"error\":\"11,000\"}");
    assert_refused("convert jobs.csv --usage no.json", "refused this query: 11,000");
}

TEST(a_series_with_no_name_takes_it_from_the_file)
{
    write_jobs("7,0,60,1,n1\n");
    write_file("gpu.json", "[{\"metric\":{\"hpc_job\":\"7\"},\"values\":[[1700000000.5,\"35\"]]}]");
    assert_refused("convert jobs.csv --usage gpu.json", "no __name__");
    run_ok("mv gpu.json " UTIL "-1.json");
    ASSERT_CELL(convert("jobs.csv --usage " UTIL "-1.json"), "7", "gpu_util", "35");
    run_ok("mv " UTIL "-1.json DCGM_FI_DEV_FB_USED_RATIO.json");
    assert_refused("convert jobs.csv --usage DCGM_FI_DEV_FB_USED_RATIO.json", "no __name__");
}
