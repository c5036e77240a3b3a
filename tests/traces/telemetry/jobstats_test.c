#include "support/test.h"
#include "traces/telemetry/jobstats.h"

static const char *encode(const char *json)
{
    write_file("summary.json", json);
    return run_ok("printf JS1:; gzip < summary.json | base64 -w0");
}

static struct jobstats decode(const char *comment)
{
    struct jobstats stats;
    fsim_error error;
    ck_assert_msg(jobstats_decode(test_arena(), comment, &stats, &error), "%s", error.cause);
    return stats;
}

static const char TWO_NODES[] =
    "{\"gpus\": 3, \"total_time\": 100, \"nodes\": {"
    "\"a\": {\"cpus\": 2, \"total_time\": 150, \"gpu_utilization\": {\"0\": 90, \"1\": 0},"
    "        \"gpu_used_memory\": {\"0\": 3221225472, \"1\": 0}},"
    "\"b\": {\"cpus\": 2, \"total_time\": 50, \"gpu_utilization\": {\"0\": 30},"
    "        \"gpu_used_memory\": {\"0\": 1073741824}}}}";

TEST(a_summary_gives_means_over_all_nodes_and_the_peak_memory)
{
    struct jobstats stats = decode(encode(TWO_NODES));
    ASSERT_NEAR(stats.gpu_util, 40);
    ASSERT_NEAR(stats.gpus_used, 2);
    ASSERT_NEAR(stats.gpu_mem_gb, 3);
    ASSERT_NEAR(stats.cpu_util, 50);
}

TEST(a_gpu_with_no_valid_figure_is_not_idle)
{
    struct jobstats stats = decode(
        encode("{\"gpus\": 2, \"nodes\": {\"a\": {\"gpu_utilization\": {\"0\": 60, \"1\": -1}}}}"));
    ASSERT_NEAR(stats.gpu_util, 60);
    ck_assert_double_nan(stats.gpus_used);
    ck_assert_double_nan(stats.cpu_util);
    ck_assert_int_eq(stats.out_of_range, 1);
}

TEST(other_comments_measure_nothing)
{
    const char *comments[] = {"", "JS1:Short", "JS1:None", "moved by the admin"};
    for (size_t i = 0; i < COUNT_OF(comments); i++)
        ck_assert_double_nan(decode(comments[i]).gpu_util);
}

TEST(a_summary_that_is_cut_anywhere_is_refused)
{
    const char *whole = encode(TWO_NODES);
    for (size_t length = strlen("JS1:"); length < strcspn(whole, "="); length++) {
        struct jobstats stats;
        fsim_error error;
        const char *cut = arena_text_n(test_arena(), whole, length);
        ck_assert(!jobstats_decode(test_arena(), cut, &stats, &error));
        ASSERT_HOLDS(error.cause, "cut short");
    }
}

TEST(a_summary_that_unpacks_past_the_limit_is_refused)
{
    run_ok("{ printf JS1:; head -c 17000000 /dev/zero | gzip | base64 -w0; } > comment");
    struct jobstats stats;
    fsim_error error;
    ck_assert(!jobstats_decode(test_arena(), read_file("comment"), &stats, &error));
    ASSERT_HOLDS(error.cause, "16 MiB");
}
