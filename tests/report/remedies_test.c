#include "report/labels.h"
#include "report/remedies.h"
#include "study/policy/remedies.h"
#include "support/page.h"
#include "support/worked.h"

#include <string.h>

/* Team a has ten jobs of an hour for its floor, and waits 45 hours for quota. But b leaves only one
 * GPU of the other floor unused for eight hours, so without the quota just the last job starts
 * sooner, by one hour. */
static const struct results *replay(const char *policies)
{
    text_buffer trace = {0};
    text_append(test_arena(), &trace, "job_id,submit,duration,gpus,team\nb,0,28800,3,b\n");
    for (int job = 0; job < 10; job++)
        text_append(test_arena(), &trace, "a%d,0,3600,4,a\n", job);
    worked_inputs(trace.items, "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'a', "
                               "'floor': 4}, {'name': 'b', 'floor': 4}]}");
    run_ok("fleetsim compare trace.csv -c cluster.json --window all --replicas 0 -o out %s",
           policies);
    return results_read(test_arena(), parse_json(read_file("out/results.json")));
}

static const char *of_quota(const char *policies)
{
    return remedies_of_reason(test_arena(), replay(policies), REASON_QUOTA);
}

TEST(quota_is_the_only_reason_and_removing_it_saves_little)
{
    static const char REPLAYED[] =
        "Removing the quota (“open”) shortens the mean wait by 5.5 min (2.2%) in one replay.";
    const struct results *results = replay("-p today=skip+quota -p open=today+no-quota");
    const cJSON *today = results->policies.items->json;
    ASSERT_NEAR(figure_number(today, "wait_reasons.quota"), 45 * 3600);
    ASSERT_NEAR(figure_number(today, "kept_free_gpus.quota"), (8 * 1 + 1 * 4) / 10.0);
    ASSERT_NEAR(figure_number(today, "kept_free_gpus.capacity"), 0);
    const char *page = read_file("out/report.html");
    ASSERT_HOLDS(page, REASONS_ARE_NOT_CAUSES);
    ASSERT_HOLDS(page, ">1.2<td class=\"text prose\">");
    ASSERT_HOLDS(page, REPLAYED);
    ASSERT_HOLDS(page, "(“open”) takes this to 0 GPU-hours, and shortens the mean wait by 5.5 min");
    const char *text =
        run_ok("fleetsim compare trace.csv -c cluster.json --window all --replicas 0 --details "
               "-p today=skip+quota -p open=today+no-quota");
    ASSERT_HOLDS(text, "quota        100.0%        1.2 of 8  a floor or a limit refused the job");
    ASSERT_HOLDS(text, REPLAYED);
    text = run_ok("fleetsim explain out a9 -p today");
    ASSERT_HOLDS(text, "9.0 h for quota: a floor or a limit refused the job (kept free: 1.2 of 8");
    ASSERT_HOLDS(text, "not what removing it would save");
}

TEST(the_terminal_and_the_page_give_a_reason_the_same_share)
{
    run_ok("fleetsim generate -q --gpus 32 --days 3 --load 1.2 -o .");
    const char *text = run_ok("fleetsim compare trace.csv -c cluster.json -p today --replicas 3 "
                              "--shake 1h --details -o out");
    text_list cells =
        text_split(test_arena(), page_row(read_file("out/report.html"), "reasons", "Quota"), '|');
    const char *row = strstr(text, "\nquota ") + strlen("\nquota ");
    ck_assert_msg(text_starts_with(row + strspn(row, " "), cells.items[2]), "%s: %s",
                  cells.items[2], text);
}

TEST(a_change_that_was_not_replayed_is_called_untried_and_the_page_says_how_to_try_it)
{
    ck_assert_str_eq(of_quota("-p now=skip+quota"), "No policy here tries lending unused floors "
                                                    "(lend), or removing the quota (no-quota).");
    ASSERT_HOLDS(read_file("out/report.html"), "-p today=fifo+skip+quota+firstfit -p today+CHANGE");
    ASSERT_HOLDS(of_quota("-p today=fifo+skip+quota+firstfit -p today+no-quota"), "(2.2%)");
}

TEST(a_change_gets_no_credit_for_what_a_policy_did_besides)
{
    ck_assert_str_eq(of_quota("-p today=skip+quota -p today+lend+sjf -p today+no-quota+no-skip"),
                     "No policy here tries lending unused floors (lend) by itself, or removing the "
                     "quota (no-quota).");
    ASSERT_HOLDS(
        of_quota("-p today=skip+quota -p shared=today+lend"),
        "Lending unused floors (“shared” in place of quota) shortens the mean wait by 5.5");
}

TEST(a_change_that_gains_nothing_or_refuses_work_is_not_called_a_gain)
{
    ASSERT_HOLDS(remedies_of_reason(test_arena(), replay("-p skip -p packed=skip+bestfit"),
                                    REASON_FRAGMENTATION),
                 "leaves the mean wait as it is.");
    struct results *results = (struct results *)replay("-p today=skip+quota -p today+no-quota");
    struct policy_result *open = &results->policies.items[1];
    open->changes[HEADLINE_WAIT_MEAN] = (struct change){-300, -700, 100};
    ASSERT_HOLDS(remedies_of_reason(test_arena(), results, REASON_QUOTA), "no clear difference");
    open->incomplete = true;
    ASSERT_HOLDS(remedies_of_reason(test_arena(), results, REASON_QUOTA), "serves less work");
}

TEST(every_change_that_a_report_names_can_be_replayed)
{
    text_buffer policies = {0};
    for (const struct remedy *remedy = REMEDIES; remedy->module; remedy++)
        text_append(test_arena(), &policies, " -p p%d=%s", (int)(remedy - REMEDIES),
                    remedy->module);
    worked_inputs("submit,duration,gpus\n0,60,1\n", "{'nodes': [{'names': 'n1', 'gpus': 8}]}");
    run_ok("fleetsim compare trace.csv -c cluster.json --replicas 0 %s", policies.items);
}

TEST(a_size_that_cannot_be_found_gives_the_reason_with_what_it_kept_free)
{
    replay("-p quota");
    const char *json = run_shell("fleetsim size trace.csv -c cluster.json -p quota --floors shared "
                                 "--target 'wait.max<=1m' --sizes 1..2 --window all --replicas 0 "
                                 "--json")
                           .out;
    ASSERT_HOLDS(json, "for the reason quota, which kept 0.4 of the 16 GPUs free on average.");
    ASSERT_HOLDS(json, "That is what stopped jobs first");
}
