/* The files of `compare -o`. */
#include "support/csv_file.h"
#include "support/worked.h"

TEST(jobs_are_in_file_order_and_runs_have_a_row_for_each_node)
{
    worked_inputs(
        "job_id,submit,eligible,duration,gpus\nlate,5,20,1.5,12\nfirst,0,,30,6\npart,0,,10,0.25\n",
        "{'nodes': [{'names': 'n[1-2]', 'gpus': 8}]}");
    worked_compare("-p fifo");
    ASSERT_JOBS("fifo", "job_id", "late first part");
    ASSERT_JOBS("fifo", "end", "31.5 30 10");
    ASSERT_JOBS("fifo", "wait", "10 0 0");
    ASSERT_JOBS("fifo", "wait_capacity", "10 0 0");
    ASSERT_RUNS("fifo", "job_id", "part first late late");
    ASSERT_RUNS("fifo", "node", "n1 n1 n1 n2");
    ASSERT_RUNS("fifo", "gpus", "0.25 6 8 4");
}

TEST(the_summary_has_the_figures_of_the_json)
{
    worked_inputs("submit,duration,gpus\n0,100,4\n10,100,8\n20,50,4\n", ONE_NODE(8));
    worked_compare("-p fifo -p skip");
    struct csv_file summary = parse_csv(read_file("out/summary.csv"));
    ck_assert_str_eq(csv_cell(&summary, 1, "label"), "skip");
    ck_assert_str_eq(csv_cell(&summary, 1, "utilization"), "");
    ASSERT_NEAR(csv_number(&summary, 1, "versus_baseline.wait.mean.difference"), -60);
    ck_assert_str_eq(csv_cell(&summary, 1, "stack"), worked_text("skip", "stack"));
    run_ok("fleetsim compare trace.csv -c cluster.json -p fifo -p skip --json --replicas 0 | cmp - "
           "out/results.json");
}

TEST(the_timeline_has_means_over_round_steps)
{
    worked_inputs("submit,duration,gpus\n0,1.5,4\n0,1,8\n", ONE_NODE(8));
    worked_compare("-p fifo");
    ck_assert_str_eq(worked_column("fifo", "timeline.csv", "end"), "1 2 2.5");
    ck_assert_str_eq(worked_column("fifo", "timeline.csv", "allocated"), "4 6 8");
    ck_assert_str_eq(worked_column("fifo", "timeline.csv", "queued"), "8 4 0");
}

TEST(names_stay_text_in_a_spreadsheet_and_in_the_json)
{
    worked_inputs("job_id,submit,duration,gpus,user,team\n=1+1,0,10,1,@SUM(A1),\"a,\"\"b\"\"\n."
                  "c\"\n2,0,10,1,\xff,x\n",
                  ONE_NODE(8));
    worked_compare("-p fairshare");
    ASSERT_JOBS("fairshare", "job_id", "'=1+1 2");
    ASSERT_RUNS("fairshare", "job_id", "'=1+1 2");
    ASSERT_HOLDS(worked_column("fairshare", "jobs.csv", "user"), "'@SUM(A1)");
    ASSERT_FIGURE("fairshare", "by_team.a,\"b\"\n.c.jobs.total", 1);
    run_ok("iconv -f UTF-8 -t UTF-8 out/results.json out/fairshare/jobs.csv");
}

TEST(a_failed_run_leaves_the_last_results_as_they_were)
{
    const char *fails_late = "-p skip -p mig:layout=9g.1gb,nodes=n1";
    worked_inputs("submit,duration,gpus\n0,10,1\n", ONE_NODE(8));
    worked_failure(2, fails_late);
    run_ok("test ! -e out");
    worked_compare("-p fifo");
    run_ok("cp -a out before");
    worked_failure(2, fails_late);
    run_ok("diff -r before out");
}

TEST(a_full_disk_leaves_nothing)
{
    run_ok("fleetsim generate -q --days 1 --gpus 64 -o .");
    struct outcome outcome =
        run_shell("trap '' XFSZ; ulimit -f 4; fleetsim compare trace.csv -p fifo -o out");
    ck_assert_int_eq(outcome.status, 3);
    run_ok("test ! -e out");
}

TEST(a_second_run_replaces_only_the_files_of_the_first)
{
    worked_inputs("submit,duration,gpus\n0,10,1\n", ONE_NODE(8));
    worked_compare("-p fifo");
    write_file("out/mine.txt", "kept");
    worked_compare("-p skip");
    run_ok("test ! -e out/fifo && test -s out/skip/jobs.csv && test -s out/mine.txt");
}

static void assert_documented(const char *manual, const char *name)
{
    ck_assert_msg(strstr(manual, arena_format(test_arena(), "`%s`", name)), "the manual lacks %s",
                  name);
}

static void assert_keys_documented(const char *manual, const cJSON *object)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, object)
        assert_documented(manual, item->string);
}

TEST(the_manual_has_every_key_and_column)
{
    static const char *const OBJECTS[] = {"ledger", "wait", "wait_reasons", "jobs", "costs"};
    static const char *const FILES[] = {"jobs.csv", "runs.csv", "timeline.csv"};
    const char *manual =
        arena_format(test_arena(), "%s%s", read_file(source_path("docs/results.md")),
                     read_file(source_path("docs/figures.md")));
    worked_inputs("submit,duration,gpus\n0,10,1\n", ONE_NODE(8));
    const cJSON *results = worked_compare("-p fifo -p skip --replicas 2");
    assert_keys_documented(manual, results);
    assert_keys_documented(manual, json_get(results, "policies")->child->next);
    for (size_t i = 0; i < COUNT_OF(OBJECTS); i++)
        assert_keys_documented(manual, worked_item("skip", OBJECTS[i]));
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        text_list columns =
            parse_csv(read_file(arena_format(test_arena(), "out/skip/%s", FILES[i]))).header;
        for (size_t at = 0; at < columns.count; at++)
            assert_documented(manual, columns.items[at]);
    }
}
