#include "support/loading.h"
#include "support/test.h"

static const char JOBS[] = "submit,duration,gpus\n0,1h,2\n";

TEST(a_compressed_trace_comes_through_a_pipe)
{
    write_file("jobs.csv", JOBS);
    ck_assert_str_eq(run_ok("zstd -qc jobs.csv | fleetsim convert -"),
                     trace_as_text(load_paths("jobs.csv", "")));
    ASSERT_HOLDS(run_shell("echo submit,duration | fleetsim convert -").err, "standard input:1");
}

TEST(a_folder_is_read_but_for_what_is_no_trace)
{
    run_ok("mkdir d; echo notes >d/README; printf 'PK\\003\\004' >d/book.xlsx");
    ASSERT_HOLDS(refusal_of_paths("d", ""), "no file in this folder");
    write_file("d/a.csv", JOBS);
    write_file("d/b.csv", JOBS);
    const struct trace *trace = load_paths("d", "");
    ASSERT_NEAR(gpu_hours_of(trace), 4);
    ASSERT_HOLDS(notes_of(trace), "README, book.xlsx");
    write_file("d/c.swf", "; MaxProcs: 4\n");
    ASSERT_HOLDS(refusal_of_paths("d", ""), "--format");
    ASSERT_NEAR(gpu_hours_of(load_paths("d", "format=csv")), 4);
    ASSERT_HOLDS(refusal_of_paths("d", "format=cvs"), "did you mean 'csv'?");
}

TEST(a_truncated_trace_is_refused_even_when_rows_may_be_skipped)
{
    run_ok("(echo submit,duration,gpus; seq 40000 | sed 's/$/,1,1/') | gzip | head -c 60000 >t");
    ASSERT_HOLDS(refusal_of_paths("t", "skip-bad-rows"), "truncated");
}

TEST(a_converted_trace_gives_the_same_comparison)
{
    static const char *const INPUTS[] = {
        "submit,start,end,gpus,team\n0,,,1,gone\n0,,,1,b\n0,0,60,8,a\n0,60,90,8,b\n",
        "; MaxProcs: 4\n1 0 0 60 4 -1 -1 4 30 -1 1 3 2 -1 1 -1 -1 -1\n"
        "2 5 0 60 4 -1 -1 4 90 -1 1 1 1 -1 1 -1 -1 -1\n",
        "JobID|User|Submit|Start|End|State|AllocTRES\n2|b|1700000009|1700000060|1700000090|FAILED|"
        "gres/gpu=8\n1|a|1700000000|1700000000|1700000060|COMPLETED|gres/gpu=8\n",
    };
    for (size_t i = 0; i < COUNT_OF(INPUTS); i++) {
        write_file("t", INPUTS[i]);
        const cJSON *direct = parse_json(run_ok("fleetsim compare t -p fairshare --json"));
        const cJSON *converted =
            parse_json(run_ok("fleetsim convert t | fleetsim compare - -p fairshare --json"));
        ck_assert(!strcmp(json_print(test_arena(), json_get(direct, "policies")),
                          json_print(test_arena(), json_get(converted, "policies"))));
    }
}

static const struct {
    const char *path, *options;
    size_t jobs;
    double gpu_hours;
} PUBLISHED[] = {
    {"other/itp-cluster02.csv", "", 5778, 123748},
    {"other/itp-cluster04.csv", "", 15802, 705683},
    {"other/thetagpu.csv", "map=gpus=gpu_num*8", 22606, 486811},
    {"other/philly-attempts.csv", "", 151816, 3238876},
    {"openb/openb_pod_list_default.csv", "", 7255, 51470.67},
    {"alex/jobs.csv", "", 303, 3980.04},
    {"venus/jobs-modelled-usage.csv", "", 23859, 601983},
    {"swf/KTH-SP2-1996-2.1-cln.swf.gz", "", 28467, 558686},
};

TEST_ROUNDS(a_published_table_has_its_gpu_hours_and_survives_conversion, COUNT_OF(PUBLISHED))
{
    const char *path = shared_data_path(PUBLISHED[round].path);
    const struct trace *trace = load_paths(path, PUBLISHED[round].options);
    ck_assert_uint_eq(trace->jobs.count, PUBLISHED[round].jobs);
    ck_assert_double_eq_tol(gpu_hours_of(trace), PUBLISHED[round].gpu_hours, 0.5);
    const char *native = trace_as_text(trace);
    ck_assert(!strcmp(trace_as_text(load_paths("native.csv", "")), native));
}
