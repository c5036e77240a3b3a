#include "support/worked.h"

static const char BARE[] = "submit,duration,gpus\n0,100,4\n10,100,8\n";

static const char *labels_of(const cJSON *results)
{
    text_list labels = {0};
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(results, "policies"))
        PUSH(test_arena(), labels, json_text(policy, "label"));
    return text_join(test_arena(), &labels, " ");
}

TEST(a_stack_without_a_label_gets_one_that_names_a_folder)
{
    worked_inputs(BARE, ONE_NODE(8));
    const cJSON *results = worked_compare("-p fifo -p fifo -p FIFO-2x=skip -p 'backfill:depth=2 + "
                                          "bestfit' -p expiry:classes=batch/serving");
    ck_assert_str_eq(labels_of(results),
                     "fifo fifo-2 FIFO-2x backfill_depth-2_+_bestfit expiry_classes-batch_serving");
    run_ok("test -s out/expiry_classes-batch_serving/jobs.csv");
}

TEST(a_label_that_would_leave_its_folder_or_clash_is_refused)
{
    static const char *const LABELS[] = {"..",  "../x", "a/b", ".hidden",
                                         "-rf", "",     "a b", "a\033[2J"};
    worked_inputs(BARE, ONE_NODE(8));
    for (size_t i = 0; i < COUNT_OF(LABELS); i++)
        ASSERT_HOLDS(worked_failure(2, arena_format(test_arena(), "-p '%s=fifo'", LABELS[i])),
                     "cannot name a folder");
    ASSERT_HOLDS(worked_failure(2, "-p a=fifo -p A=skip"), "in use already");
    ASSERT_HOLDS(worked_failure(2, "-p results.json=fifo"), "in use already");
}

TEST(an_earlier_label_names_a_stack_unless_it_is_a_module)
{
    worked_inputs(BARE, "{'nodes': [{'names': 'n1', 'gpus': 8}], 'policies': {'today': 'skip'}}");
    worked_compare(
        "-p today=today+spread -p plan=today+sjf -p backfill=backfill+bestfit -p last=backfill");
    ck_assert_str_eq(worked_text("plan", "brief_stack"), "sjf+skip+spread");
    ck_assert_str_eq(worked_text("last", "brief_stack"), "fifo+backfill+firstfit");
}

TEST(a_label_that_a_module_hides_draws_a_warning)
{
    worked_inputs(BARE, ONE_NODE(8));
    const cJSON *hidden = worked_compare("-p skip=skip+bestfit -p both=skip+sjf");
    ASSERT_HOLDS(worked_lines(json_get(hidden, "warnings")),
                 "begins with 'skip' does not build on the one with that label");
    const cJSON *plain = worked_compare("-p skip -p skip+sjf -p a=skip+spread -p a+sjf "
                                        "-p backfill=backfill+bestfit -p backfill:depth=2");
    ck_assert_ptr_null(strstr(worked_lines(json_get(plain, "warnings")), "does not build on"));
}

TEST(a_default_comparison_of_one_stack_says_how_to_get_more)
{
    worked_inputs(BARE,
                  "{'nodes': [{'names': 'n1', 'gpus': 8}], 'policies': {'today': 'backfill'}}");
    ASSERT_HOLDS(worked_lines(json_get(worked_compare(""), "warnings")), "only the baseline");
    ck_assert_ptr_null(strstr(worked_lines(json_get(worked_compare("-p today"), "warnings")),
                              "only the baseline"));
}

TEST(a_policy_with_no_hold_is_skipped_with_what_to_supply)
{
    worked_inputs(BARE, ONE_NODE(8));
    const cJSON *results = worked_compare("");
    const cJSON *skipped = json_get(results, "skipped");
    ck_assert_str_eq(labels_of(results), "baseline backfill");
    ASSERT_HOLDS(json_text(skipped, "fairshare"), "supply user and team");
    ASSERT_HOLDS(json_text(skipped, "topology"), "supply \"levels\"");
    ASSERT_HOLDS(json_text(skipped, "mig"), "supply each node's \"model\"");
    ASSERT_HOLDS(json_text(skipped, "expiry"), "supply a class column");
    ASSERT_HOLDS(json_text(skipped, "lend"), "supply \"teams\"");
    ASSERT_HOLDS(worked_lines(json_get(results, "assumptions")), "own policy was not given");
    ASSERT_HOLDS(run_ok("fleetsim compare trace.csv --details"),
                 "Skipped lend: no team has a floor");
}

TEST(the_report_says_when_the_baseline_is_a_guess)
{
    worked_inputs(BARE, ONE_NODE(8));
    ck_assert(cJSON_IsTrue(json_get(worked_compare(""), "baseline_guessed")));
    ASSERT_HOLDS(read_file("out/report.html"), "The baseline is a guess");
    ck_assert(cJSON_IsFalse(json_get(worked_compare("-p fifo"), "baseline_guessed")));
    ck_assert_ptr_null(strstr(read_file("out/report.html"), "The baseline is a guess"));
    worked_inputs(BARE, "{'nodes': [{'names': 'n1', 'gpus': 8}], 'policies': {'today': 'fifo'}}");
    ck_assert(cJSON_IsFalse(json_get(worked_compare(""), "baseline_guessed")));
}

TEST(a_notebook_with_only_a_mean_gives_expiry_and_mig_no_hold)
{
    worked_inputs("submit,duration,gpus,class,gpu_util\n0,9000,1,interactive,5\n",
                  "{'nodes': [{'names': 'n1', 'gpus': 8, 'model': 'A100-80'}]}");
    const cJSON *skipped = json_get(worked_compare(""), "skipped");
    ASSERT_HOLDS(json_text(skipped, "expiry"), "supply samples");
    ASSERT_HOLDS(json_text(skipped, "mig"), "supply measured gpu_mem_gb");
}

#define TEAMS "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'a', 'floor': 4}]"

TEST(the_default_builds_on_today_or_else_on_the_floors)
{
    const char *trace = "submit,duration,gpus,team\n0,100,4,a\n10,100,4,b\n";
    worked_inputs(trace, TEAMS "}");
    ck_assert_str_eq(labels_of(worked_compare("")), "baseline backfill fairshare lend all");
    ck_assert_str_eq(worked_text("baseline", "brief_stack"), "fifo+skip+bestfit+quota");
    ck_assert_str_eq(worked_text("all", "brief_stack"), "fairshare+backfill+bestfit+lend");

    worked_inputs(trace, TEAMS ", 'policies': {'today': 'fairshare:age=1+backfill:depth=9'}}");
    const cJSON *results = worked_compare("");
    ck_assert_str_eq(labels_of(results), "today lend");
    ck_assert_str_eq(worked_text("lend", "brief_stack"),
                     "fairshare:age=1+backfill:depth=9+firstfit+lend");
    ASSERT_HOLDS(json_text(json_get(results, "skipped"), "backfill"), "has it already");
}

TEST(a_site_that_lends_without_reclaim_is_offered_reclaim)
{
    const char *trace = "submit,duration,gpus,team\n0,5000,8,b\n10,100,4,a\n";
    worked_inputs(trace, TEAMS ", 'policies': {'today': 'lend:reclaim=never,strict=true'}}");
    ck_assert_str_eq(labels_of(worked_compare("")), "today backfill fairshare lend all");
    ASSERT_STARTS("today", "0 5000");
    ASSERT_STARTS("lend", "0 610");
    ASSERT_STARTS("all", "0 610");
    ASSERT_HOLDS(worked_text("lend", "brief_stack"), "lend:strict=true");

    worked_inputs(trace, TEAMS ", 'policies': {'today': 'lend:reclaim=1h'}}");
    ASSERT_HOLDS(json_text(json_get(worked_compare(""), "skipped"), "lend"), "has it already");
}

TEST(a_named_policy_with_no_hold_runs_with_a_warning)
{
    worked_inputs(BARE, ONE_NODE(8));
    const cJSON *results = worked_compare("-p fifo -p lend");
    ASSERT_HOLDS(worked_text("lend", "cannot_act.lend"), "no team has a floor");
    ASSERT_HOLDS(worked_lines(json_get(results, "warnings")), "lend has little to act on");
}

TEST(no_two_headline_stacks_differ_in_busy_time_when_all_work_is_covered)
{
    run_ok("fleetsim generate -q --days 2 --gpus 256 --load 1.1 -o .");
    const cJSON *results = worked_compare("--window all");
    const cJSON *policy;
    ck_assert_str_eq(labels_of(results), "today backfill fairshare topology mig expiry lend all");
    cJSON_ArrayForEach (policy, json_get(results, "policies")) {
        const char *label = json_text(policy, "label");
        ck_assert_double_eq_tol(worked_figure(label, "ledger.busy"),
                                worked_figure("today", "ledger.busy"), 1e-3);
        if (policy != json_get(results, "policies")->child)
            ck_assert_str_eq(worked_text(label, "versus_baseline.utilization.verdict"), "unclear");
    }
}

TEST(an_order_behind_fair_share_draws_a_warning)
{
    worked_inputs(BARE, ONE_NODE(8));
    const char *warnings = worked_lines(json_get(
        worked_compare("-p today=fairshare -p last=today+sjf -p first=sjf+fairshare"), "warnings"));
    ASSERT_HOLDS(warnings, "in last, sjf stands behind fairshare");
    ck_assert_ptr_null(strstr(warnings, "in first"));
}
