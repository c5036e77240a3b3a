/* What `make demo` shows. */
#include "study/results/figures.h"
#include "study/results/results.h"
#include "support/test.h"

/* Under that policy, over today's. */
static double ratio_of(const cJSON *results, const char *label, const char *figure)
{
    return figure_number(results_policy(results, label), figure) /
           figure_number(results_policy(results, "today"), figure);
}

TEST_ROUNDS(the_demo_is_a_full_and_idle_cluster_on_which_all_six_policies_act, 2)
{
    static const struct {
        const char *label, *trouble;
        double most_left;
    } REMEDIES[] = {
        {"backfill", "by_size.17-32.wait.mean", 0.85},
        {"fairshare", "wait.mean", 0.9},
        {"topology", "ledger.overhead", 0.6},
        {"mig", "wait.mean", 0.5},
        {"expiry", "wait.mean", 0.5},
        {"lend", "ledger.free_quota", 0.4},
        {"lend", "wait.mean", 0.85},
        {"all", "wait.mean", 0.2},
    };
    const cJSON *results =
        parse_json(run_ok("fleetsim generate -q --seed %d -o . && fleetsim "
                          "compare trace.csv -c cluster.json --json --replicas 0",
                          1 + round));
    const cJSON *today = results_policy(results, "today");
    double installed = json_number(today, "installed_gpu_hours");
    ck_assert_double_eq_tol(json_number(today, "allocation"), 0.9, 0.02);
    ck_assert_double_eq_tol(json_number(today, "utilization"), 0.3, 0.03);
    ck_assert_double_gt(figure_number(today, "wait.mean"), 3600);
    ck_assert_double_lt(figure_number(today, "wait.max"), 7 * 86400);
    ck_assert_double_gt(figure_number(today, "ledger.free_quota"), 0.03 * installed);
    ck_assert_double_gt(figure_number(today, "ledger.idle_data_wait"), 0.03 * installed);
    ck_assert_int_eq(cJSON_GetArraySize(json_get(results, "warnings")), 0);
    for (size_t i = 0; i < COUNT_OF(REMEDIES); i++) {
        const char *label = REMEDIES[i].label;
        double left = ratio_of(results, label, REMEDIES[i].trouble);
        ck_assert_msg(left < REMEDIES[i].most_left, "%s leaves %g of %s", label, left,
                      REMEDIES[i].trouble);
        ck_assert_double_eq(json_number(results_policy(results, label), "unserved_gpu_hours"), 0);
    }
}

TEST(the_demo_can_be_run_over_its_own_files)
{
    for (int days = 1; days <= 2; days++)
        ASSERT_HOLDS(
            run_ok("fleetsim generate --days %d -o demo && fleetsim compare demo/trace.csv "
                   "-c demo/cluster.json -o demo/results",
                   days),
            "mean wait");
}
