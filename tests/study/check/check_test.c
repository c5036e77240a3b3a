#include "study/check/check.h"
#include "support/test.h"

/* Results with one policy. `terms` and `figures` come first, and so stand in for the rest. */
static void write_results(const char *path, const char *terms, const char *figures)
{
    char *text = arena_format(
        test_arena(),
        "{%s 'format': 1, 'seed': 1, 'load': [], 'window': {'from': 0, 'to': 9, 'all': false},"
        " 'inputs': [{'role': 'trace', 'checksum': 'aa'}, {'role': 'cluster', 'checksum': '%s'}],"
        " 'cluster': {'not_modelled': ['MaxJobCount=9']},"
        " 'policies': [{%s 'label': 'today', 'allocation': 0.8, 'utilization': 0.5,"
        "  'wait': {'mean': 100, 'p50': 0}, 'unserved_gpu_hours': 1000, 'jobs': {'killed': 0},"
        "  'by_team': {'a.b': {'wait': {'mean': 10}}}}]}",
        terms, path, figures);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    write_file(path, text);
}

static struct outcome checked(const char *terms, const char *figures, const char *options)
{
    write_results("old.json", "", "");
    write_results("new.json", terms, figures);
    return run_shell("fleetsim check new.json --baseline old.json %s", options);
}

TEST(a_figure_fails_only_in_its_bad_direction_and_beyond_its_tolerance)
{
    static const struct {
        const char *figures, *options;
        int status;
        const char *says;
    } CASES[] = {
        {"", "--tolerance 0", 0, "Passed: 7 of 7"},
        {"'wait': {'mean': 102, 'p50': 0},", "", 0, "tolerated"},
        {"'wait': {'mean': 103, 'p50': 0},", "", 1, "+3.0%"},
        {"'wait': {'mean': 103, 'p50': 0},", "--tolerance 5%", 0, "tolerated"},
        {"'wait': {'mean': 103, 'p50': 0},", "--tolerance wait.mean=2s --tolerance 5%", 1,
         "FAILED"},
        {"'wait': {'mean': 10, 'p50': 0},", "", 0, "improved"},
        {"'wait': {'mean': 100, 'p50': 1},", "--tolerance 900%", 1, "wait.p50"},
        {"'wait': {'mean': 100, 'p50': 1},", "--tolerance wait.p50=any", 0, "tolerated"},
        {"'utilization': 0.4,", "", 1, "from 50.00% to 40.00%"},
        {"'utilization': 0.6, 'allocation': 0.1,", "", 0, "moved"},
        {"'utilization': null,", "", 1, "the results do not"},
        {"'unserved_gpu_hours': 1001,", "--tolerance 50%", 1, "more work goes unserved"},
        {"'jobs': {'killed': 1},", "", 1, "more work goes unserved"},
        {"'label': 'other',", "", 1, "the baseline has this policy"},
        {"'by_team': {'a.b': {'wait': {'mean': 20}}},", "", 0, "Passed"},
        {"'by_team': {'a.b': {'wait': {'mean': 20}}},", "--tolerance 'by_team.*.wait.mean=9%'", 1,
         "by_team.a.b.wait.mean"},
        {"'by_team': {'a.b': {'wait': {'mean': 20}}},",
         "--tolerance 'by_team.*.wait.mean=9%' --tolerance by_team.a.b.wait.mean=10s", 0,
         "Passed: 8 of 8"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct outcome outcome = checked("", CASES[i].figures, CASES[i].options);
        ck_assert_msg(outcome.status == CASES[i].status, "%zu: %s%s", i, outcome.out, outcome.err);
        ASSERT_HOLDS(outcome.out, CASES[i].says);
    }
}

static int status_with_replicas(int mean, int margin)
{
    write_results("new.json", "'replicas': 8,",
                  arena_format(test_arena(), "'replicas': {'wait.mean': {'mean': %d, 'high': %d}},",
                               mean, mean + margin));
    return run_shell("fleetsim check new.json --baseline old.json --tolerance 10%%").status;
}

TEST(with_replicas_it_must_be_beyond_the_interval_too)
{
    write_results("old.json", "'replicas': 8,",
                  "'replicas': {'wait.mean': {'mean': 1000, 'high': 1030}},");
    ck_assert_int_eq(status_with_replicas(1090, 40), 0);
    ck_assert_int_eq(status_with_replicas(1110, 40), 1);
    ck_assert_int_eq(status_with_replicas(1110, 110), 0);
    write_results("old.json", "", "");
    ck_assert_int_eq(status_with_replicas(129, 10), 0);
    ck_assert_int_eq(status_with_replicas(131, 10), 1);
}

TEST(a_changed_setting_that_is_not_modelled_fails)
{
    struct outcome outcome =
        checked("'cluster': {'not_modelled': ['MaxJobCount=8']},", "", "--json");
    ck_assert_int_eq(outcome.status, 1);
    ASSERT_HOLDS(outcome.out, "was 'MaxJobCount=9'; now 'MaxJobCount=8'");
    ck_assert_int_eq(checked("'cluster': {'not_modelled': []},", "", "").status, 1);
}

TEST(an_unlike_baseline_and_bad_usage_are_refused)
{
    static const char *const FAULTS[][3] = {
        {"'inputs': [{'role': 'trace', 'checksum': 'bb'}],", "", "another trace"},
        {"'window': {'from': 0, 'to': 8, 'all': false},", "", "another window"},
        {"'seed': 2,", "", "another seed"},
        {"'load': ['1.2'],", "", "another load"},
        {"'format': 2,", "", "later release"},
        {"'format': null,", "", "new.json:1"},
        {"'policies': [],", "", "no policies"},
        {"'policies': [7],", "", "needs a label"},
        {"'policies': [{'label': 'a', 'wait': {'mean': '9'}}],", "", "not a number"},
        {"", "--tolerance 0.02", "give a percentage"},
        {"", "--tolerance -1%", "negative"},
        {"", "--tolerance wait.maen=1%", "did you mean 'wait.mean'"},
        {"", "--require wait.mean", "in quotes"},
    };
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        struct outcome outcome = checked(FAULTS[i][0], "", FAULTS[i][1]);
        ck_assert_msg(outcome.status == 2, "%zu: %s", i, outcome.out);
        ASSERT_HOLDS(outcome.err, FAULTS[i][2]);
    }
    ASSERT_HOLDS(run_shell("fleetsim check old.json").err, "nothing to check");
}

static int status_of_requiring(const char *requirements)
{
    return run_shell("fleetsim check r.json %s", requirements).status;
}

TEST(requirements_fail_on_a_breach_and_on_what_is_missing)
{
    write_results("r.json", "", "");
    ck_assert_int_eq(status_of_requiring("--require 'today:wait.mean<=100'"), 0);
    ck_assert_int_eq(status_of_requiring("--require 'wait.mean<1m'"), 1);
    ck_assert_int_eq(status_of_requiring("--require 'plan:wait.mean<=100'"), 1);
    ck_assert_int_eq(status_of_requiring("--require 'wait.p95<=100'"), 1);
    write_results("r.json", "", "'incomplete': true,");
    ck_assert_int_eq(status_of_requiring("--require 'wait.mean<=100'"), 1);
    ck_assert_int_eq(
        status_of_requiring("--require 'wait.mean<=100' --require 'unserved_gpu_hours<=1000'"), 0);
}

TEST(it_says_where_it_judged_the_mean_of_the_replicas)
{
    write_results("r.json", "'replicas': 8,",
                  "'replicas': {'wait.mean': {'mean': 50, 'high': 55}},");
    const char *command = "fleetsim check r.json --require 'wait.mean<=60' --require 'wait.p50<=0'";
    ASSERT_HOLDS(run_ok("%s", command), "wait.mean is 50 s, as the mean of 8 replicas\n");
    ASSERT_HOLDS(run_ok("%s", command), "wait.p50 is 0 s\n");
    const cJSON *first = json_get(parse_json(run_ok("%s --json", command)), "checks")->child;
    ck_assert(cJSON_IsTrue(json_get(first, "mean_of_replicas")));
    ck_assert(cJSON_IsFalse(json_get(first->next, "mean_of_replicas")));
    ASSERT_HOLDS(run_ok("fleetsim check r.json --baseline r.json"), "the mean of the replicas");
}

TEST(its_files_never_replace_the_results)
{
    write_results("results.json", "", "");
    const char *before = read_file("results.json");
    ck_assert_int_eq(run_shell("fleetsim check . --save results.json").status, 2);
    ck_assert_int_eq(run_shell("fleetsim check . --save b.json --junit results.json").status, 2);
    run_ok("fleetsim check . --save b.json && fleetsim check . --baseline b.json --save b.json");
    ck_assert_int_eq(run_shell("fleetsim check . --baseline b.json --junit b.json").status, 2);
    ck_assert_str_eq(read_file("results.json"), before);
}

TEST(an_input_of_a_role_that_it_does_not_know_is_no_other_trace)
{
#define WITH(role)                                                                                 \
    "'inputs': [{'role': 'trace', 'checksum': 'aa'}, {'role': '" role "', 'checksum': 'b'}],"
    ck_assert_int_eq(checked(WITH("later"), "", "").status, 0);
    ck_assert_int_eq(checked(WITH("usage"), "", "").status, 2);
}

TEST(junit_has_a_case_for_each_check_and_keeps_text_as_text)
{
    write_results("r.json", "", "'label': '<b>&\\u001b\\uffff',");
    ck_assert_int_eq(
        status_of_requiring("--require 'wait.mean<1' --require 'wait.p50<1' --junit j.xml"), 1);
    ASSERT_HOLDS(read_file("j.xml"), "tests=\"2\" failures=\"1\"");
    ASSERT_HOLDS(read_file("j.xml"), "<testcase classname=\"&lt;b&gt;&amp;\\x1b\xef\xbf\xbd\" "
                                     "name=\"wait.mean&lt;1\"><failure message=\"wait.mean is ");
}

TEST(a_saved_baseline_judges_as_the_whole_results_do)
{
    const char *teams = "--tolerance 'by_team.*.wait.mean=1%'";
    const char *replay =
        "fleetsim compare trace.csv -c cluster.json --replicas 2 --shake 1ms --window all";
    run_ok("fleetsim generate --days 1 --gpus 64 --load 1.5 -o . && %s -p a=sjf+skip -o old && "
           "%s -p a=spread -o new && fleetsim check old --save small.json %s",
           replay, replay, teams);
    struct outcome whole = run_shell("fleetsim check new --baseline old %s --save no.json", teams);
    ck_assert_int_eq(whole.status, 1);
    ASSERT_HOLDS(whole.out, "by_team.vision.wait.mean");
    ck_assert_str_eq(run_shell("fleetsim check new --baseline small.json %s", teams).out,
                     whole.out);
    run_ok("test ! -e no.json && test $(wc -c <small.json) -lt 6000");
}

/* The recipe of docs/check.md. */
static struct outcome gate_on(const char *lines, const char *option)
{
    write_file(
        "site/slurm.conf",
        arena_format(test_arena(),
                     "SelectType=select/cons_tres\nGresTypes=gpu\n%s\n"
                     "NodeName=n1 CPUs=8 Gres=gpu:8\nPartitionName=all Nodes=n1 Default=YES\n",
                     lines));
    return run_shell("fleetsim import-slurm site -o cluster.json && fleetsim compare jobs.csv "
                     "-c cluster.json -p today --replicas 4 --shake 1s -o results && "
                     "fleetsim check results %s baseline.json --tolerance 5%%",
                     option);
}

TEST(a_change_to_slurm_conf_fails_if_it_harms_or_is_not_modelled)
{
    run_ok("mkdir site");
    write_file("jobs.csv", "submit,duration,time_limit,gpus\n0,9000,9000,4\n100,600,600,8\n"
                           "200,600,600,4\n");
    ck_assert_int_eq(gate_on("SchedulerType=sched/backfill", "--save").status, 0);
    ck_assert_int_eq(gate_on("SchedulerType=sched/backfill\nSlurmctldDebug=3", "--baseline").status,
                     0);
    ASSERT_HOLDS(gate_on("SchedulerType=sched/builtin", "--baseline").out,
                 "FAILED  today, wait.mean");
    ASSERT_HOLDS(gate_on("JobSubmitPlugins=lua", "--baseline").out,
                 "FAILED  cluster, not_modelled");
}

/* The same files, as a later release reads them: with a job less, and without a straggler. */
static const char *later_terms(const char *stated, const char *version)
{
    return arena_format(test_arena(),
                        "'trace': {'jobs': 8}, 'replicas': 10, 'window': {'from': 5, 'to': 9, "
                        "'all': false, 'stated': %s}, 'version': '%s',",
                        stated, version);
}

TEST(an_earlier_releases_baseline_is_compared_with_a_note_of_the_terms_that_changed)
{
    write_results("old.json", "'version': '1.0.0', 'trace': {'jobs': 9}, 'replicas': 0,", "");
    write_results("new.json", later_terms("false", "1.1.0"), "");
    const char *text = run_ok("fleetsim check new.json --baseline old.json | tr -s ' \\n' ' '");
    ASSERT_HOLDS(text, "trace.jobs was 9 in fleetsim 1.0.0, and is 8 now");
    ASSERT_HOLDS(text, "window.from was 0 in fleetsim 1.0.0, and is 5 now");
    ASSERT_HOLDS(text, "The baseline has 0, and the results have 10");
    ASSERT_HOLDS(text, "Passed: 7 of 7");
    write_results("new.json", later_terms("true", "1.1.0"), "");
    ASSERT_HOLDS(run_shell("fleetsim check new.json --baseline old.json").err, "another window");
    write_results("new.json", later_terms("false", "1.0.0"), "");
    ASSERT_HOLDS(run_shell("fleetsim check new.json --baseline old.json").err,
                 "another count of jobs");
}

TEST(attempts_that_are_now_one_job_change_the_count_of_jobs)
{
    write_results("old.json", "'version': '1.0.0', 'trace': {'jobs': 9},", "");
    write_results("new.json", "'version': '1.1.0', 'trace': {'jobs': 9, 'replayed_jobs': 7},", "");
    ASSERT_HOLDS(run_ok("fleetsim check new.json --baseline old.json | tr -s ' \\n' ' '"),
                 "trace.replayed_jobs was 9 in fleetsim 1.0.0, and is 7 now");
}
