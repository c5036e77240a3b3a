/* The baseline of a site that has not said what it runs. */
#include "study/results/figures.h"
#include "support/csv_file.h"
#include "support/slurm_site.h"
#include "support/worked.h"

static const char *baseline_of(const cJSON *results)
{
    return json_text(json_get(results, "policies")->child, "brief_stack");
}

static const struct {
    const char *name;
    bool backfills, shares_fairly;
} SITES[] = {{"backfill", true}, {"backfill-30s", true}, {"fifo"}, {"fairshare", true, true}};

TEST_ROUNDS(a_bare_export_of_a_real_slurm_gives_its_rules_and_its_waits, COUNT_OF(SITES))
{
    const char *path = recording(arena_format(test_arena(), "%s/sacct.txt.gz", SITES[round].name));
    const cJSON *results = parse_json(run_ok("fleetsim compare '%s' --json", path));
    ck_assert_int_eq(!!strstr(baseline_of(results), "backfill"), SITES[round].backfills);
    ck_assert_int_eq(!!strstr(baseline_of(results), "fairshare"), SITES[round].shares_fairly);
    ck_assert_int_eq(!!figure_at(results, "skipped.backfill"), SITES[round].backfills);
    ck_assert_double_lt(fabs(figure_number(results, "validation.error")), 0.3);
    ASSERT_HOLDS(worked_lines(json_get(results, "assumptions")), "fits the record best");

    const cJSON *check = parse_json(run_ok("fleetsim validate '%s' --json", path));
    ck_assert_str_eq(json_text(check, "brief_stack"), baseline_of(results));
    const cJSON *other = parse_json(
        run_ok("fleetsim compare '%s' --json --replicas 0 --seed 7 --shake 1m --load 1.3", path));
    ck_assert(
        cJSON_Compare(json_get(other, "baseline_fit"), json_get(results, "baseline_fit"), true));
}

/* A generated site, with the starts that `stack` gives it. */
static void record_site(const char *stack, int seed)
{
    run_ok("fleetsim generate -q --days 4 --gpus 64 --load 1 --seed %d -o site", seed);
    run_ok("fleetsim convert -q site/trace.csv -o trace.csv");
    struct csv_file jobs = parse_csv(read_file("trace.csv"));
    worked_inputs(read_file("trace.csv"), "{'nodes': [{'names': 'n[1-8]', 'gpus': 8}]}");
    text_list rows = {0};
    for (size_t i = 0; i < jobs.rows.count; i++)
        PUSH(test_arena(), rows,
             arena_format(test_arena(), "%s,%s,%s,%s,%s", csv_cell(&jobs, i, "submit"),
                          csv_cell(&jobs, i, "duration"), csv_cell(&jobs, i, "time_limit"),
                          csv_cell(&jobs, i, "gpus"), csv_cell(&jobs, i, "user")));
    write_file("jobs.csv", arena_format(test_arena(), "submit,duration,time_limit,gpus,user\n%s\n",
                                        text_join(test_arena(), &rows, "\n")));
    run_ok("cp jobs.csv trace.csv");
    worked_compare(arena_format(test_arena(), "-p real=%s", stack));
    write_file("starts", arena_format(test_arena(), "start %s\n",
                                      worked_column("real", "jobs.csv", "start")));
    run_ok("tr ' ' '\\n' <starts | paste -d , jobs.csv - >trace.csv");
}

static const char *const STACKS[] = {"fifo+bestfit", "fifo+backfill+bestfit", "fifo+skip+bestfit",
                                     "fairshare:age=1000+backfill+bestfit"};

TEST_ROUNDS(the_stack_that_made_a_record_is_found_again, COUNT_OF(STACKS))
{
    record_site(STACKS[round], 1 + round);
    const cJSON *check =
        parse_json(run_ok("fleetsim validate trace.csv -c cluster.json --json --replicas 0"));
    ck_assert_str_eq(json_text(check, "brief_stack"), STACKS[round]);
    ASSERT_NEAR(json_number(check, "error"), 0);
}

/* Every large job was kept back for ten days by something that the replay knows nothing of. A
 * strict queue would come nearer to that mean, but the small jobs went past them. */
TEST(a_site_whose_jobs_pass_each_other_is_never_taken_for_strict)
{
    text_buffer rows = {0};
    text_append(test_arena(), &rows, "submit,start,duration,time_limit,gpus\n");
    for (int at = 0; at < 30000; at += 1000)
        text_append(test_arena(), &rows, "%d,%d,2000,2000,7\n%d,%d,10,10,1\n", at, 864000 + 2 * at,
                    at + 1, at + 1);
    worked_inputs(rows.items, ONE_NODE(8));
    const cJSON *candidate;
    cJSON_ArrayForEach (candidate, json_get(worked_compare(""), "baseline_fit"))
        ck_assert(strstr(json_text(candidate, "stack"), "backfill") ||
                  strstr(json_text(candidate, "stack"), "skip"));
    ASSERT_HOLDS(worked_text("baseline", "stack"), "backfill");
}

static const struct {
    const char *trace, *stack;
} USUAL[] = {
    {"submit,duration,gpus,time_limit\n0,60,1,90\n", "fifo+backfill+bestfit"},
    {"submit,duration,gpus\n0,60,1\n", "fifo+skip+bestfit"},
    {"submit,start,duration,gpus,eligible\n0,0,60,1,0\n", "interval=30s"},
};

TEST_ROUNDS(with_no_waits_to_fit_it_is_what_such_a_site_usually_runs, COUNT_OF(USUAL))
{
    worked_inputs(USUAL[round].trace, ONE_NODE(8));
    const cJSON *results = worked_compare("");
    ASSERT_HOLDS(baseline_of(results), USUAL[round].stack);
    ck_assert_ptr_null(json_get(results, "baseline_fit"));
    ck_assert_ptr_null(strstr(worked_lines(json_get(results, "assumptions")), "strict"));
}

TEST(the_cluster_files_limits_hold_in_the_baseline)
{
    worked_inputs("submit,duration,gpus,team\n0,60,4,a\n0,60,4,a\n",
                  "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'a', 'limits': "
                  "{'total': {'gpus': 4}}}]}");
    worked_compare("");
    ASSERT_STARTS("baseline", "0 60");
}

TEST(a_baseline_that_lacks_the_sites_preemption_says_so)
{
    worked_inputs("job_id,submit,start,duration,gpus,state\n1#1,0,0,60,8,PREEMPTED\n"
                  "2,60,60,60,8,COMPLETED\n1,60,120,90,8,COMPLETED\n",
                  ONE_NODE(8));
    const char *text =
        run_ok("fleetsim compare trace.csv -c cluster.json --details | tr -s ' \\n' ' '");
    ASSERT_HOLDS(text, "evicts nobody, though the site preempted 1 of the jobs");
    ASSERT_HOLDS(text, " 2 jobs on 8 GPUs, over ");
}
