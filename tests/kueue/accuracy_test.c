/* Against recordings of a real Kueue 0.19.2. docs/accuracy.md has the method. */
#include "study/results/figures.h"
#include "support/test.h"

/* The model falls short where the control plane was at its slowest. */
static const struct {
    const char *name;
    double wait, tolerance, evictions;
} RECORDINGS[] = {
    {"quota", 48.9, 0.15, 0},
    {"borrow", 25.4, 0.2, 0},
    {"reclaim", 34.5, 0.32, 26},
    {"fair", 41.6, 0.32, 41},
};

TEST_ROUNDS(today_predicts_the_real_waits_and_evictions, COUNT_OF(RECORDINGS))
{
    const char *printed = run_ok(
        "ln -s '%s/%s'/* . && fleetsim import-kube site.json workloads.json.gz pods.json.gz -o "
        "cluster.json && fleetsim compare jobs.csv -c cluster.json -p today --replicas 30 "
        "--shake 1s --window all --json",
        source_path("tests/kueue/recordings"), RECORDINGS[round].name);
    const cJSON *policy = json_get(parse_json(printed), "policies")->child;
    double evictions = figure_number(policy, "replicas.jobs.evictions.mean");
    ck_assert_double_eq_tol(figure_number(policy, "replicas.wait.mean.mean"),
                            RECORDINGS[round].wait,
                            RECORDINGS[round].wait * RECORDINGS[round].tolerance);
    ck_assert_double_ge(evictions, RECORDINGS[round].evictions / 1.5);
    ck_assert_double_le(evictions, RECORDINGS[round].evictions * 1.5);
    ASSERT_NEAR(figure_number(policy, "jobs.started"), 200);
}
