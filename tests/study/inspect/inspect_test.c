#include "report/text/table.h"
#include "support/reading.h"

#include <math.h>
#include <string.h>
#include <unistr.h>

/* 8, 2, 4 and 6 GPU-hours. Job d was not measured. */
static const char JOBS[] =
    "job_id,submit,start,duration,time_limit,gpus,user,team,partition,class,state,gpu_util,"
    "gpus_used,gpu_mem_gb,mem_gb,mem_used_gb,gpus_requested\n"
    "a,0,0,2h,8h,4,ann,vision,train,batch,COMPLETED,25,1,40,100,10,1\n"
    "b,0,100,2h,4h,1,bob,vision,nb,interactive,CANCELLED by 7,0,0,10,100,50,\n"
    "c,3600,3900,2h,,2,ann,nlp,train,batch,FAILED,90,2,,,,\n"
    "d,36000,37000,3h,2h,2,cy,nlp,train,batch,TIMEOUT,,,,,,\n";

static const char *with_cluster(const char *more)
{
    write_file(
        "cluster.json",
        arena_format(test_arena(),
                     "{\"nodes\": [{\"names\": \"n1\", \"gpus\": 8, \"model\": \"A100-80\"}]%s}",
                     more));
    return "-c cluster.json";
}

TEST(unmeasured_time_is_neither_busy_nor_idle)
{
    const cJSON *result = inspected(JOBS, "");
    ASSERT_NEAR(number_at(result, "trace/gpu_hours"), 20);
    ASSERT_NEAR(number_at(result, "trace/measured_gpu_hours"), 14);
    ASSERT_NEAR(number_at(result, "use/overall/coverage"), 0.7);
    ASSERT_NEAR(number_at(result, "use/overall/busy_gpu_hours"), 5.6);
    ASSERT_NEAR(number_at(result, "use/overall/idle_gpu_hours"), 8.4);
    ASSERT_NEAR(number_at(result, "use/overall/busy"), 0.4);
    ck_assert_str_eq(printed_at(result, "use/by_user/cy/busy"), "null");
    ck_assert_str_eq(printed_at(result, "use/by_user/cy/idle_gpu_hours"), "null");
}

TEST(requests_stand_beside_their_measurements)
{
    const cJSON *overall = item_at(inspected(JOBS, with_cluster("")), "use/overall");
    ASSERT_NEAR(number_at(overall, "gpus_used"), 6.0 / 14);
    ASSERT_NEAR(number_at(overall, "gpu_mem_gb"), 34);
    ASSERT_NEAR(number_at(overall, "gpu_memory_used"), 34.0 / 80);
    ASSERT_NEAR(number_at(overall, "host_memory_used"), 0.3);
    ASSERT_NEAR(number_at(overall, "time_limit_used"), (0.25 + 0.5 + 1) / 3);
    ASSERT_NEAR(number_at(overall, "jobs_with/time_limit_used"), 3);
    ASSERT_NEAR(number_at(overall, "unrequested_gpu_hours"), 6);
    ck_assert_str_eq(printed_at(inspected(JOBS, ""), "use/overall/gpu_memory_used"), "null");
}

TEST(each_grouping_adds_up_to_the_whole)
{
    static const char *const GROUPINGS[] = {"by_team",  "by_user",    "by_partition",
                                            "by_class", "by_outcome", "by_size"};
    const cJSON *use = item_at(inspected(JOBS, ""), "use");
    for (size_t i = 0; i < COUNT_OF(GROUPINGS); i++) {
        double hours = 0, idle = 0;
        for (const cJSON *group = item_at(use, GROUPINGS[i])->child; group; group = group->next) {
            hours += number_at(group, "gpu_hours");
            idle += fmax(0, number_at(group, "idle_gpu_hours"));
        }
        ASSERT_NEAR(hours, 20);
        ASSERT_NEAR(idle, 8.4);
    }
    ck_assert_str_eq(item_at(use, "by_user")->child->string, "ann");
    ASSERT_NEAR(number_at(use, "by_team/vision/busy"), 0.2);
    ASSERT_NEAR(number_at(use, "by_outcome/cancelled/gpu_hours"), 2);
}

TEST(recorded_waits_are_ranked_in_each_group)
{
    const cJSON *use = item_at(inspected(JOBS, ""), "use");
    ASSERT_NEAR(number_at(use, "overall/wait/mean"), 350);
    ASSERT_NEAR(number_at(use, "overall/wait/p50"), 100);
    ASSERT_NEAR(number_at(use, "overall/wait/p95"), 1000);
    ASSERT_NEAR(number_at(use, "by_partition/train/wait/p50"), 300);
    ASSERT_NEAR(number_at(use, "by_team/vision/wait/max"), 100);
}

TEST(offered_load_is_never_that_of_a_cluster_sized_for_it)
{
    const cJSON *load = item_at(inspected(JOBS, with_cluster("")), "load");
    ASSERT_NEAR(number_at(load, "mean_gpus"), 2);
    ASSERT_NEAR(number_at(load, "peak_gpus"), 7);
    ASSERT_NEAR(number_at(load, "offered_load"), 0.25);
    load = item_at(inspected("submit,duration,gpus\n0,1h,8\n3600,1h,8\n", ""), "load");
    ASSERT_NEAR(number_at(load, "mean_gpus"), 16);
    ck_assert_str_eq(printed_at(load, "offered_load"), "null");
    ck_assert_str_eq(printed_at(load, "peak_gpus"), "null");
}

TEST(a_window_keeps_the_jobs_submitted_in_it)
{
    const cJSON *result = inspected(JOBS, "--window +1h..");
    ASSERT_NEAR(number_at(result, "trace/gpu_hours"), 20);
    ASSERT_NEAR(number_at(result, "use/overall/gpu_hours"), 10);
    ASSERT_NEAR(number_at(result, "use/overall/wait/p50"), 300);
    ASSERT_NEAR(number_at(result, "load/mean_gpus"), 10.0 / 9);
    ck_assert_str_eq(printed_at(result, "use/idle_holders/0/job_id"), "c");
    ASSERT_HOLDS(run_ok("fleetsim inspect trace.txt --window 5..6"), "No job was submitted");
}

TEST(a_window_has_its_own_peak_coverage_and_verdicts)
{
    const cJSON *result = inspected(JOBS, "--window +9h..");
    ASSERT_NEAR(number_at(result, "load/peak_gpus"), 2);
    ck_assert_ptr_null(item_at(result, "signals")->child);
    ck_assert_str_eq(printed_at(result, "can_judge/0/verdict"), "no");
    ASSERT_HOLDS(printed_at(result, "assumptions"), "submitted in --window");
    ASSERT_NEAR(number_at(inspected(JOBS, "--window 0..3700"), "load/peak_gpus"), 5);
    result = inspected(JOBS, "--window +1h..");
    ASSERT_NEAR(number_at(result, "load/peak_gpus"), 7);
    ASSERT_NEAR(number_at(result, "signals/gpu_util/coverage"), 0.4);
    ASSERT_NEAR(number_at(result, "signals/gpu_util/mean"), 90);
}

TEST(a_straggler_stretches_neither_the_load_nor_an_inferred_cluster)
{
    text_buffer jobs = {0};
    text_append(test_arena(), &jobs, "submit,eligible,duration,gpus\n0,10000000,100,1\n");
    for (int i = 0; i <= 100; i++)
        text_append(test_arena(), &jobs, "%d,,1000,1\n", 10000000 + 100 * i);
    const cJSON *result = inspected(jobs.items, "");
    ASSERT_NEAR(number_at(result, "load/mean_gpus"), 10.1);
    ASSERT_NEAR(number_at(result, "load/cluster_gpus"), 12);
    ASSERT_NEAR(number_at(result, "use/overall/jobs"), 102);
    ck_assert(number_at(inspected(jobs.items, "--window all"), "load/mean_gpus") < 0.1);
}

TEST(the_trace_object_is_that_of_compare)
{
    const char *inspects = printed_at(inspected(JOBS, ""), "trace");
    const cJSON *results = parse_json(run_ok("fleetsim compare trace.txt --json"));
    ASSERT_NEAR(number_at(results, "trace/replayed_jobs"), 4); /* only a replay has it */
    cJSON_DeleteItemFromObjectCaseSensitive(json_get(results, "trace"), "replayed_jobs");
    ck_assert_str_eq(printed_at(results, "trace"), inspects);
}

TEST(idle_holders_come_largest_first_with_a_likely_cause)
{
    const cJSON *holders = item_at(inspected(JOBS, ""), "use/idle_holders");
    ck_assert_int_eq(cJSON_GetArraySize(holders), 3);
    ck_assert_str_eq(printed_at(holders, "0/job_id"), "a");
    ASSERT_NEAR(number_at(holders, "0/idle_gpu_hours"), 6);
    ck_assert_str_eq(printed_at(holders, "0/cause"), "unused GPUs");
    ck_assert_str_eq(printed_at(holders, "1/cause"), "idle notebook or shell");
    ck_assert_str_eq(printed_at(holders, "2/cause"), "not known");
}

/* The first letter of each verdict. */
static const char *verdicts(const cJSON *result)
{
    text_buffer letters = {0};
    for (const cJSON *entry = item_at(result, "can_judge")->child; entry; entry = entry->next)
        text_append_n(test_arena(), &letters, json_text(entry, "verdict"), 1);
    return letters.items;
}

TEST(what_can_be_judged_follows_from_the_inputs)
{
    ck_assert_str_eq(verdicts(inspected("submit,duration,gpus\n0,1h,1\n", "")), "nnnnnnnnnnn");
    ck_assert_str_eq(verdicts(inspected(JOBS, "")), "yynnynnynyy");
    const char *options = with_cluster(", \"teams\": [{\"name\": \"nlp\", \"floor\": 4}]");
    ck_assert_str_eq(verdicts(inspected(JOBS, options)), "yynyyynynyy");
}

TEST(the_class_rules_are_shown_whole_with_what_they_did)
{
    const char *text = "JobID|JobName|Account|Submit|Elapsed|AllocTRES\n"
                       "1|bash|nlp|100|01:00:00|gres/gpu=1\n2|api|chat|100|01:00:00|gres/gpu=2\n";
    ASSERT_NEAR(number_at(inspected(text, ""), "use/by_class/interactive/gpu_hours"), 1);
    const char *shown = run_ok("fleetsim inspect trace.txt --details");
    ASSERT_HOLDS(shown, "*jupyter*");
    ck_assert_ptr_null(strstr(shown, "..."));
    const cJSON *result = inspected(
        text, with_cluster(", \"classes\": [{\"class\": \"serving\", \"account\": \"chat\"}]"));
    ck_assert_str_eq(printed_at(result, "class_rules/0/rule"), "account: chat");
    ASSERT_NEAR(number_at(result, "class_rules/0/gpu_hours"), 2);
    ASSERT_NEAR(number_at(result, "use/by_class/batch/gpu_hours"), 1);
}

static void assert_fits_terminal(const char *text)
{
    for (const char *line = text; *line; line += strcspn(line, "\n") + 1)
        ck_assert_msg(u8_mbsnlen((const uint8_t *)line, strcspn(line, "\n")) <= TERMINAL_COLUMNS,
                      "too wide: %.200s", line);
}

TEST(the_text_fits_a_terminal_and_a_name_cannot_steer_it)
{
    const char *text = arena_format(
        test_arena(), "%se,0,0,300d,400d,100000,\x1b[2J%0300d,\xff,p,batch,,50,9,70,9000,9000,\n",
        JOBS, 7);
    const cJSON *result = inspected(text, with_cluster(""));
    ASSERT_NEAR(number_at(result, "trace/jobs"), 5);
    const char *shown = run_ok("for view in '' --details; do "
                               "fleetsim inspect trace.txt -c cluster.json --top 2 $view; done");
    assert_fits_terminal(shown);
    ck_assert_ptr_null(strpbrk(shown, "\x1b\xff"));
    ASSERT_HOLDS(shown, "(2 more)");
    ASSERT_HOLDS(shown, "720,000,020");
}

TEST(a_trace_with_no_jobs_or_no_gpus_is_still_described)
{
    static const char *const TRACES[] = {
        "JobID|Submit|Start|Elapsed|State|AllocTRES\n1|100|None|00:00|PENDING|\n",
        "submit,duration,gpus\n0,0,0\n",
    };
    for (size_t i = 0; i < COUNT_OF(TRACES); i++) {
        ASSERT_NEAR(number_at(inspected(TRACES[i], ""), "trace/rows"), 1);
        const char *shown =
            run_ok("fleetsim inspect trace.txt && fleetsim inspect trace.txt --details");
        ASSERT_HOLDS(shown, "What was read");
        assert_fits_terminal(shown);
        ck_assert_ptr_null(strstr(shown, "nan"));
    }
}

TEST(measured_use_of_a_real_site_is_as_published)
{
    const char *path = shared_data_path("alex/jobs.csv");
    const cJSON *result = parse_json(run_ok("fleetsim inspect --json '%s'", path));
    ck_assert_double_eq_tol(number_at(result, "use/overall/gpu_hours"), 3980.04, 0.005);
    ck_assert_double_eq_tol(number_at(result, "use/overall/busy_gpu_hours"), 2859.88, 0.005);
}

TEST(a_window_with_no_jobs_has_no_table_of_outcomes)
{
    write_file("jobs.csv", JOBS);
    ASSERT_HOLDS(run_ok("fleetsim inspect jobs.csv --details"), "Recorded outcomes");
    ck_assert(
        !strstr(run_ok("fleetsim inspect jobs.csv --window 5000..6000 --details"), "outcomes"));
}

TEST(the_page_ranks_groups_with_no_gpus_by_their_jobs)
{
    write_file("jobs.csv",
               "submit,duration,gpus,cpus,user\n0,9,0,1,ann\n5,9,0,1,bob\n6,1,0,1,bob\n");
    run_ok("fleetsim inspect jobs.csv -o out");
    ASSERT_HOLDS(strstr(read_file("out/report.html"), ">bob<"), ">ann<");
}
