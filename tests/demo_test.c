/* What `make demo` shows. */
#include "study/results/figures.h"
#include "study/results/results.h"
#include "support/test.h"

TEST(the_demo_is_a_full_and_idle_cluster_on_which_all_six_policies_act)
{
    static const char *const LABELS[] = {"today", "backfill", "fairshare", "topology",
                                         "mig",   "expiry",   "lend",      "all"};
    const cJSON *results = parse_json(run_ok("fleetsim generate -q -o . && fleetsim compare "
                                             "trace.csv -c cluster.json --json --replicas 0"));
    const cJSON *today = results_policy(results, "today");
    ck_assert_double_eq_tol(json_number(today, "allocation"), 0.9, 0.02);
    ck_assert_double_eq_tol(json_number(today, "utilization"), 0.3, 0.03);
    ck_assert_double_gt(figure_number(today, "wait.mean"), 3600);
    ck_assert_int_eq(cJSON_GetArraySize(json_get(results, "warnings")), 0);
    for (size_t i = 0; i < COUNT_OF(LABELS); i++) {
        const cJSON *policy = results_policy(results, LABELS[i]);
        ck_assert_msg(figure_number(policy, "wait.max") < 7 * 86400, "%s starves a job", LABELS[i]);
        ck_assert_double_eq(json_number(policy, "unserved_gpu_hours"), 0);
        ck_assert(!i || figure_number(policy, "versus_baseline.wait.mean.difference") != 0);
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
