/* Against recordings of a real Slurm 22.05.8. docs/accuracy.md has the method. */
#include "cluster/cluster.h"
#include "policies/fairshare/shares.h"
#include "study/results/figures.h"
#include "support/slurm_site.h"

#include <stdlib.h>

static const cJSON *predict(const char *trace, const char *site)
{
    site_import(arena_format(test_arena(), "'%s'", recording(site)));
    const char *printed = run_ok("fleetsim compare '%s/sacct.txt.gz' -c cluster.json -p today "
                                 "--replicas 30 --shake 1s --json %s",
                                 recording(trace), strstr(site, "site") ? "--window all" : "");
    return json_get(parse_json(printed), "policies")->child;
}

/* The real figure is the average of every run under the site's settings. */
static const struct {
    const char *trace, *site, *figure;
    double real, tolerance;
} PREDICTIONS[] = {
    {"backfill", "backfill", "replicas.wait.mean.mean", 47.5, 0.15},
    {"backfill-30s", "backfill-30s", "replicas.wait.mean.mean", 62.7, 0.15},
    {"fifo", "fifo", "replicas.wait.mean.mean", 96.8, 0.15},
    {"fairshare", "fairshare", "replicas.wait.mean.mean", 78.3, 0.15},
    {"fairshare", "fairshare", "by_user.u1.replicas.wait.mean.mean", 139.5, 0.2},
    {"fifo", "backfill", "replicas.wait.mean.mean", 47.5, 0.15},
    {"backfill", "fifo", "replicas.wait.mean.mean", 96.8, 0.15},
};

TEST_ROUNDS(today_predicts_the_real_waits, COUNT_OF(PREDICTIONS))
{
    const cJSON *policy = predict(PREDICTIONS[round].trace, PREDICTIONS[round].site);
    ck_assert_double_eq_tol(figure_number(policy, PREDICTIONS[round].figure),
                            PREDICTIONS[round].real,
                            PREDICTIONS[round].real * PREDICTIONS[round].tolerance);
    ASSERT_NEAR(figure_number(policy, "jobs.started"), 200);
}

static double mean_wait(const char *trace, const char *site)
{
    return figure_number(predict(trace, site), "replicas.wait.mean.mean");
}

/* The same jobs, with production's habits, without and with a limit of 16 GPUs a user. */
TEST(today_predicts_what_a_limit_does_to_a_production_site)
{
    const double real = 124.2;
    const double real_limited = 79.1;
    ck_assert_double_eq_tol(mean_wait("site", "site"), real, 0.15 * real);
    ck_assert_double_eq_tol(mean_wait("site-limited", "site"), real, 0.3 * real);
    ck_assert_double_eq_tol(mean_wait("site-limited", "site-limited"), real_limited,
                            0.15 * real_limited);
    ck_assert_double_eq_tol(mean_wait("site", "site-limited"), real_limited, 0.3 * real_limited);
}

static const char *const ODD_SITES[] = {"topology", "preempt", "zoo"};

TEST_ROUNDS(every_recorded_job_starts_in_the_replay, COUNT_OF(ODD_SITES))
{
    const cJSON *policy = predict(ODD_SITES[round], ODD_SITES[round]);
    ck_assert_double_gt(figure_number(policy, "jobs.started"), 20);
    ASSERT_NEAR(figure_number(policy, "jobs.never_started"), 0);
    ASSERT_HOLDS(json_text(policy, "stack"), round ? "+preempt:by=qos" : "+topology:");
}

enum { MOST_ASSOCIATIONS = 16 };

struct tree {
    struct association all[MOST_ASSOCIATIONS];
    const char *users[MOST_ASSOCIATIONS];
    int count;
};

static void grow_tree(const struct cluster *cluster, struct tree *tree)
{
    const fsim_team *teams = cluster->teams.items;
    for (size_t i = 0; i < cluster->teams.count; i++)
        tree->all[tree->count++] =
            (struct association){&tree->all[1 + teams[i].parent], .shares = teams[i].shares,
                                 .usage = teams[i].usage_hours};
    for (size_t i = 0; i < cluster->teams.count; i++) {
        for (int at = 0; at < teams[i].member_count; at++) {
            const fsim_member *member = teams[i].members[at];
            tree->users[tree->count] = member->name;
            tree->all[tree->count++] =
                (struct association){&tree->all[1 + i], .is_user = true, .shares = member->shares,
                                     .usage = member->usage_hours};
        }
    }
}

static const char *const SNAPSHOTS[] = {"0402", "0603", "0803", "1003", "1203"};

TEST_ROUNDS(fair_tree_gives_the_factors_of_sshare, COUNT_OF(SNAPSHOTS))
{
    const char *path = arena_format(test_arena(), "%s/snapshots/20261225T04%s-sshare.txt",
                                    recording("fairshare"), SNAPSHOTS[round]);
    site_import(arena_format(test_arena(), "'%s/slurm.conf' '%s'", recording("fairshare"), path));
    struct tree tree = {.count = 1};
    struct association *links[MOST_ASSOCIATIONS];
    grow_tree(cluster_load(test_arena(), "cluster.json", &(fsim_error){0}), &tree);
    ck_assert_int_eq(tree.count, 15);
    struct shares shares = {tree.all, tree.count};
    shares_link(&shares, links);
    for (int i = 8; i < tree.count; i++) {
        const char *factor =
            run_ok("awk -F'|' '$2 == \"%s\" {print $8}' '%s'", tree.users[i], path);
        ASSERT_NEAR(shares_fair_tree(&shares, i), strtod(factor, NULL));
    }
}

static const char *verdict_of_second(const char *trace, const char *options)
{
    const cJSON *results = parse_json(run_ok("fleetsim compare '%s' %s --json", trace, options));
    return figure_at(json_get(results, "policies")->child->next,
                     "versus_baseline.wait.mean.verdict")
        ->valuestring;
}

TEST(a_stack_against_itself_is_unclear)
{
    site_import(arena_format(test_arena(), "'%s'", recording("backfill")));
    const char *trace = recording("backfill/sacct.txt.gz");
    ck_assert_str_eq(
        verdict_of_second(trace, "-c cluster.json -p a=today -p b=today --replicas 10"), "unclear");
    ck_assert_str_eq(
        verdict_of_second(trace, "-c cluster.json -p today -p today+no-backfill --replicas 10"),
        "worse");
}

TEST(backfill_against_fifo_on_kth_is_clear)
{
    const char *trace = shared_data_path("swf/KTH-SP2-1996-2.1-cln.swf.gz");
    ck_assert_str_eq(verdict_of_second(trace, "-p fifo -p backfill --replicas 3"), "better");
}
