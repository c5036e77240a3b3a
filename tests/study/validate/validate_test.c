#include "study/results/figures.h"
#include "support/slurm_site.h"
#include "support/worked.h"

#include <string.h>

/* On one GPU, first come first served: waits of 0, 100 and 200. */
#define IN_TURN "submit,start,duration,gpus,team\n0,0,100,1,a\n0,100,100,1,a\n0,200,100,1,b\n"

static const cJSON *validate(const char *arguments)
{
    return parse_json(
        run_ok("fleetsim validate trace.csv -c cluster.json --json --replicas 0 %s", arguments));
}

TEST(an_exact_model_is_trusted)
{
    worked_inputs(IN_TURN, ONE_NODE(1));
    const cJSON *check = validate("-p fifo");
    ASSERT_NEAR(figure_number(check, "recorded.wait.mean"), 100);
    ASSERT_NEAR(figure_number(check, "recorded.wait.p95"), 200);
    ASSERT_NEAR(figure_number(check, "simulated.wait.mean"), 100);
    ASSERT_NEAR(figure_number(check, "by_team.b.recorded.wait.mean"), 200);
    ASSERT_NEAR(json_number(check, "error"), 0);
    ck_assert_str_eq(json_text(check, "verdict"), "trusted");
    ck_assert_str_eq(worked_lines(json_get(check, "causes")), "");
    const cJSON *step;
    double waiting = 0;
    cJSON_ArrayForEach (step, json_get(check, "over_time")) {
        ASSERT_NEAR(figure_number(step, "recorded.gpus"), 1);
        ASSERT_NEAR(figure_number(step, "simulated.gpus"), 1);
        ASSERT_NEAR(figure_number(step, "recorded.waiting_jobs"),
                    figure_number(step, "simulated.waiting_jobs"));
        waiting += figure_number(step, "recorded.waiting_jobs");
    }
    ASSERT_NEAR(waiting, 96);
}

TEST(a_cluster_too_large_or_too_small_is_named)
{
    worked_inputs(IN_TURN, ONE_NODE(2));
    const cJSON *check = validate("-p fifo");
    ASSERT_NEAR(json_number(check, "error"), -2.0 / 3);
    ck_assert_str_eq(json_text(check, "verdict"), "untrusted");
    ASSERT_HOLDS(worked_lines(json_get(check, "causes")),
                 "held about 1 GPU at most, and the replay uses 2");
    worked_inputs("submit,start,duration,gpus\n0,10,100,1\n0,10,100,1\n", ONE_NODE(1));
    ASSERT_HOLDS(worked_lines(json_get(validate("-p fifo"), "causes")),
                 "held 2 GPUs at once, and the cluster has 1");
}

TEST(a_plugin_that_lets_jobs_pass_is_not_taken_for_strict)
{
    write_file(
        "pass.c",
        "#include <fleetsim/policy.h>\n"
        "static fsim_blocking f(void *s, const fsim_job *j, int64_t r) { return FSIM_SKIP; }\n"
        "static const fsim_module M = {FSIM_MODULE, .name = \"pass\", .blocked = f};\n"
        "FSIM_PLUGIN(&M)\n");
    run_ok("%s -std=c11 -shared -fPIC -I'%s' -o pass.so pass.c", COMPILER, source_path("include"));
    worked_inputs("submit,start,duration,gpus\n0,20,1000,1\n1,10,1000,1\n", ONE_NODE(1));
    ASSERT_HOLDS(worked_lines(json_get(validate("-p fifo"), "causes")), "blocks all behind it");
    const char *causes = worked_lines(json_get(validate("--plugin pass.so -p pass"), "causes"));
    ck_assert_ptr_null(strstr(causes, "blocks all behind it"));
}

static const struct {
    const char *rows, *verdict;
} VERDICTS[] = {
    {"0,0,0,100,1\n0,0,150,100,1\n", "rough"},
    {"0,0,0,100,1\n0,500,500,100,1\n", "untested"}, /* a hold is not wait */
    {"0,0,,100,1\n0,0,100,100,1\n", "untested"},
    {"0,0,0,100,1\n0,0,0,100,1\n", "untrusted"},
    {"0,0,0,100,2\n0,0,0,100,1\n", "untrusted"}, /* a job was refused */
};

TEST_ROUNDS(the_verdict_follows_the_evidence, COUNT_OF(VERDICTS))
{
    worked_inputs(
        arena_format(test_arena(), "submit,eligible,start,duration,gpus\n%s", VERDICTS[round].rows),
        ONE_NODE(1));
    ck_assert_str_eq(json_text(validate("-p fifo"), "verdict"), VERDICTS[round].verdict);
}

TEST(a_good_mean_does_not_hide_a_wrong_order)
{
    run_ok("gzip -dc '%s' >trace.csv", recording("fairshare/sacct.txt.gz"));
    site_import(arena_format(test_arena(), "'%s'", recording("fairshare")));
    ck_assert_str_eq(json_text(validate("--replicas 10 --shake 1s"), "verdict"), "trusted");
    const cJSON *check = validate("--replicas 10 --shake 1s -p today+fifo");
    ck_assert_double_lt(fabs(json_number(check, "error")), 0.25);
    ck_assert_str_ne(json_text(check, "verdict"), "trusted");
    ASSERT_HOLDS(worked_lines(json_get(check, "causes")), "fall differently by user");
}

TEST(the_text_has_groups_time_and_a_verdict)
{
    worked_inputs(IN_TURN, ONE_NODE(2));
    const char *shown = run_ok("fleetsim validate trace.csv -c cluster.json -p fifo --details");
    ASSERT_HOLDS(shown, "\nteam b ");
    ASSERT_HOLDS(shown, "-67%");
    ASSERT_HOLDS(shown, "recorded allocation");
    ASSERT_HOLDS(shown, "Verdict: not trusted.");
    ASSERT_HOLDS(shown, "What the record shows:");
}

TEST(compare_checks_its_baseline_where_starts_were_recorded)
{
    worked_inputs(IN_TURN, ONE_NODE(1));
    ck_assert_str_eq(json_text(json_get(worked_compare("-p fifo"), "validation"), "verdict"),
                     "trusted");
    ASSERT_HOLDS(run_ok("fleetsim compare trace.csv -c cluster.json | tr '\\n' ' '"),
                 "matches the record");
    const cJSON *loaded = json_get(worked_compare("-p fifo --load 2"), "validation");
    ck_assert_str_eq(json_text(loaded, "verdict"), "trusted");
    ASSERT_NEAR(figure_number(loaded, "simulated.wait.mean"), 100);
    worked_inputs("submit,duration,gpus\n0,100,1\n", ONE_NODE(1));
    ck_assert(!json_get(worked_compare("-p fifo"), "validation"));
}

TEST(the_recorded_priority_is_no_input)
{
    const char *const stacks[] = {"fairshare", "priority", "fairshare:priority=5", "preempt"};
    for (size_t i = 0; i < COUNT_OF(stacks); i++) {
        const char *said =
            run_ok("fleetsim compare '%s' -p %s 2>&1", recording("fifo/sacct.txt.gz"), stacks[i]);
        ck_assert_int_eq(strstr(said, "Priority is an outcome") != NULL, i > 0);
    }
}

static const struct {
    const char *arguments, *said;
} REFUSED[] = {
    {"-p fifo", "trace.csv: no job of the window has a recorded start"},
    {"", "no job of the window has a recorded start"},
    {"-p fifo -p skip", "several were given"},
    {"-p fifo --load 2", "unknown option '--load'"},
};

TEST_ROUNDS(what_cannot_be_checked_is_refused, COUNT_OF(REFUSED))
{
    worked_inputs("submit,duration,gpus\n0,100,1\n", ONE_NODE(1));
    struct outcome outcome =
        run_shell("fleetsim validate trace.csv -c cluster.json %s", REFUSED[round].arguments);
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_HOLDS(outcome.err, REFUSED[round].said);
}
