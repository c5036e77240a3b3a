/* Windows, the warm start and overruns. */
#include "study/results/figures.h"
#include "support/worked.h"

static const char QUEUE[] = "submit,duration,gpus\n0,3600,8\n1800,3600,8\n3600,3600,4\n";

static void assert_window(const char *arguments, double from, double to)
{
    const cJSON *results = worked_compare(arguments);
    ASSERT_NEAR(figure_number(results, "window.from"), from);
    ASSERT_NEAR(figure_number(results, "window.to"), to);
}

TEST(the_window_runs_from_the_first_submit_to_the_last_and_waits_run_on)
{
    worked_inputs(QUEUE, ONE_NODE(8));
    assert_window("-p fifo", 0, 3600);
    ASSERT_FIGURE("fifo", "installed_gpu_hours", 8);
    ASSERT_FIGURE("fifo", "allocation", 1);
    ASSERT_FIGURE("fifo", "wait.mean", (0 + 1800 + 3600) / 3.0);
}

TEST(all_reaches_to_the_last_end_under_any_policy)
{
    worked_inputs("submit,duration,gpus\n0,100,4\n1,100,8\n2,50,4\n", ONE_NODE(8));
    assert_window("-p skip --window all", 0, 200);
    assert_window("-p skip -p fifo --window all", 0, 250);
    ASSERT_FIGURE("skip", "allocation", 1400 / 2000.0);
    ASSERT_FIGURE("fifo", "allocation", 1400 / 2000.0);
}

TEST(jobs_that_come_at_once_are_followed_to_the_end)
{
    worked_inputs("submit,duration,gpus\n5,100,8\n5,100,8\n", ONE_NODE(8));
    assert_window("-p fifo", 5, 205);
}

TEST(a_stated_window_cuts_the_ledger_and_picks_the_jobs)
{
    worked_inputs(QUEUE, ONE_NODE(8));
    assert_window("-p fifo --window 1800..9000", 1800, 9000);
    ASSERT_FIGURE("fifo", "ledger.unmeasured", 4 + 8 + 2);
    ASSERT_FIGURE("fifo", "jobs.total", 2);
    ASSERT_FIGURE("fifo", "wait.mean", 2700);
    assert_window("-p fifo --window +30m..", 1800, 3600);
    assert_window("-p fifo --window ..+2h", 0, 7200);
}

static bool warns(const char *arguments, const char *words)
{
    return strstr(worked_lines(json_get(worked_compare(arguments), "warnings")), words);
}

TEST(a_window_or_a_shake_that_thins_the_load_draws_a_warning)
{
    worked_inputs(QUEUE, ONE_NODE(8));
    ck_assert(warns("-p fifo --window 0..14400", "75% of the window lies"));
    ck_assert(!warns("-p fifo --window 100..3700", "of the window lies"));
    ck_assert(!warns("-p fifo --window all", "of the window lies"));
    ck_assert(warns("-p fifo --replicas 2 --shake 10m", "A shake of 10m is long"));
    ck_assert(!warns("-p fifo --replicas 2", "A shake of"));
}

TEST(each_input_has_its_role)
{
    worked_inputs("job_id,submit,duration,gpus\n1,0,60,1\n", ONE_NODE(8));
    write_file("usage.csv", "job_id,gpu_util\n1,50\n");
    const char *commands[] = {"compare", "inspect"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        ck_assert_str_eq(run_ok("fleetsim %s trace.csv -c cluster.json --usage usage.csv --json | "
                                "grep '\"role\"' | cut -d '\"' -f 4 | xargs",
                                commands[i]),
                         "trace usage cluster\n");
}

TEST(a_window_may_be_given_in_dates)
{
    worked_inputs("submit,duration,gpus\n2024-03-01T00:00:00Z,1h,8\n2024-03-03T00:00:00Z,1h,8\n",
                  ONE_NODE(8));
    assert_window("-p fifo --window 2024-03-02..2024-03-03", 1709337600, 1709424000);
}

TEST(before_a_stated_window_jobs_start_as_they_were_recorded_to)
{
    worked_inputs(
        "submit,start,duration,gpus\n0,900,200,8\n10,10,100,8\n20,5000,100,4\n1000,1200,100,8\n",
        ONE_NODE(8));
    const cJSON *results = worked_compare("-p fifo --window 1000..2000");
    ASSERT_HOLDS(worked_lines(json_get(results, "assumptions")), "before the window arrive when");
    ASSERT_STARTS("fifo", "900 10 1100 1200");
    ASSERT_FIGURE("fifo", "wait.mean", 200);
    worked_compare("-p fifo");
    ASSERT_STARTS("fifo", "0 200 300 1000");
}

TEST(a_job_past_its_limit_runs_on_unless_it_is_cut)
{
    worked_inputs("submit,duration,time_limit,gpus\n0,100,60,8\n0,10,10,8\n", ONE_NODE(8));
    worked_compare("-p fifo");
    ASSERT_STARTS("fifo", "0 100");
    worked_compare("-p fifo --overrun cut");
    ASSERT_STARTS("fifo", "0 60");
}

TEST(bad_terms_are_refused)
{
    static const char *const FAULTS[][2] = {
        {"--window 5", "FROM..TO"},          {"--window 9..3", "must end after"},
        {"--window 1e9..2e9", "misses"},     {"--window +x..", "such as +7d"},
        {"--replicas 1", "no interval"},     {"--threads 0", "from 1 to"},
        {"--shake never", "--shake cannot"}, {"--overrun trim", "keep, cut"}};
    worked_inputs(QUEUE, ONE_NODE(8));
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        ASSERT_HOLDS(worked_failure(2, FAULTS[i][0]), FAULTS[i][1]);
}

TEST(a_site_with_no_gpus_has_waits_and_no_shares)
{
    worked_inputs("submit,duration,gpus,cpus\n0,100,0,4\n10,100,0,4\n",
                  "{'nodes': [{'names': 'n1', 'gpus': 0, 'cpus': 4}]}");
    worked_compare("");
    ASSERT_FIGURE("baseline", "wait.max", 90);
    ck_assert(cJSON_IsNull(worked_item("baseline", "allocation")));
    ck_assert(!strstr(run_ok("fleetsim compare trace.csv -c cluster.json -p fifo -p fgd"), "nan"));
}
