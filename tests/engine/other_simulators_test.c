/* Replays of published traces, against the results of other simulators and models. */
#include "study/results/figures.h"
#include "support/audit.h"
#include "support/csv_file.h"
#include "support/test.h"

#include <stdlib.h>

static const cJSON *compare(const char *trace, const char *cluster, const char *options)
{
    const char *site =
        cluster ? arena_format(test_arena(), "-c '%s'", shared_data_path(cluster)) : "";
    const cJSON *results = parse_json(run_ok("fleetsim compare '%s' %s %s --replicas 0 --json",
                                             shared_data_path(trace), site, options));
    return json_get(results, "policies");
}

static void assert_figure(const cJSON *policies, int index, const char *path, double wanted)
{
    ck_assert_double_eq_tol(figure_number(cJSON_GetArrayItem(policies, index), path), wanted,
                            0.005);
}

static void assert_starts(const struct csv_file *expected, const char *column, const char *label)
{
    struct csv_file got =
        parse_csv(read_file(arena_format(test_arena(), "out/%s/jobs.csv", label)));
    struct names *ids = names_create(test_arena());
    int first = names_count(ids);
    for (size_t row = 0; row < got.rows.count; row++)
        names_add(ids, csv_cell(&got, row, "job_id"));
    ck_assert_uint_eq(got.rows.count, expected->rows.count);
    for (size_t row = 0; row < expected->rows.count; row++) {
        const char *id = csv_cell(expected, row, "job_id");
        int at = names_find(ids, id) - first;
        if (at < 0 || csv_number(&got, (size_t)at, "start") != csv_number(expected, row, column))
            ck_abort_msg("%s: job %s should start at %s", label, id,
                         csv_cell(expected, row, column));
    }
}

TEST(kth_has_every_start_of_the_four_textbook_schedulers)
{
    static const char *const LABELS[] = {"fifo", "backfill", "backfill_all", "backfill_keep"};
    const char *path = shared_data_path("swf/KTH-expected-starts.csv");
    compare("swf/KTH-SP2-1996-2.1-cln.swf.gz", NULL,
            "-p fifo -p backfill -p backfill_all=backfill:depth=all "
            "-p backfill_keep=backfill:depth=all,keep=true -o out");
    struct csv_file expected = parse_csv(read_file(path));
    ck_assert_uint_eq(expected.rows.count, 28467);
    for (size_t i = 0; i < COUNT_OF(LABELS); i++)
        assert_starts(&expected, LABELS[i], LABELS[i]);
}

static const char *const OTHER_LOGS[] = {"swf/CEA-Curie-2011-2.1-cln.swf.gz",
                                         "swf/CTC-SP2-1996-3.1-cln.swf.gz",
                                         "swf/HPC2N-2002-2.2-cln.swf.gz",
                                         "swf/NASA-iPSC-1993-3.1-cln.swf.gz",
                                         "swf/RICC-2010-2.swf.gz",
                                         "swf/SDSC-BLUE-2000-4.2-cln.swf.gz",
                                         "swf/SDSC-DS-2004-2.1-cln.swf.gz",
                                         "swf/SDSC-SP2-1998-4.2-cln.swf.gz"};

TEST_ROUNDS(every_job_of_the_other_logs_starts_under_backfill, COUNT_OF(OTHER_LOGS))
{
    const cJSON *policies = compare(OTHER_LOGS[round], NULL, "-p backfill");
    double jobs = figure_number(policies->child, "jobs.total");
    ck_assert_double_gt(jobs, 18000);
    assert_figure(policies, 0, "jobs.started", jobs);
    assert_figure(policies, 0, "unserved_gpu_hours", 0);
}

TEST(walled_venus_has_every_start_of_the_lucid_simulator)
{
    const char *path = shared_data_path("venus/expected-walled-fifo-bestfit.csv");
    compare("venus/jobs.csv", "venus/walled.json", "-p bestfit -o out");
    struct csv_file expected = parse_csv(read_file(path));
    ck_assert_uint_eq(expected.rows.count, 23859);
    assert_starts(&expected, "start", "bestfit");
    assert_audit_passes(shared_data_path("venus/jobs.csv"), shared_data_path("venus/walled.json"),
                        "out");
}

TEST(floors_change_nothing_on_walled_venus)
{
    const cJSON *policies = compare("venus/jobs.csv", "venus/walled.json",
                                    "-p bestfit -p bestfit+quota -p bestfit+lend");
    assert_figure(policies, 1, "wait.mean", figure_number(policies->child, "wait.mean"));
    assert_figure(policies, 2, "wait.mean", figure_number(policies->child, "wait.mean"));
}

TEST(pooled_venus_waits_and_evicts_as_two_other_models_do)
{
    const cJSON *policies = compare("venus/jobs.csv", "venus/pooled.json",
                                    "-p skip+bestfit+quota -p skip+bestfit+lend --window all");
    assert_figure(policies, 0, "wait.mean", 2243.70);
    assert_figure(policies, 1, "wait.mean", 142.81);
    assert_figure(policies, 1, "jobs.evictions", 357);
    assert_figure(policies, 1, "ledger.lost", 1714.17);
}

TEST(alex_is_as_allocated_and_as_busy_as_measured)
{
    const cJSON *policies = compare("alex/jobs.csv", "alex/cluster.json", "-p fifo --window all");
    ck_assert_double_eq_tol(figure_number(policies->child, "allocation") *
                                figure_number(policies->child, "installed_gpu_hours"),
                            3980.04, 0.005);
    assert_figure(policies, 0, "ledger.busy", 2859.88);
}

TEST(fgd_packs_openb_as_its_paper_does)
{
    const cJSON *policies =
        compare("openb/packing-130.csv", "openb/cluster.json", "-p skip+fgd --window 20000..20001");
    ck_assert_double_ge(figure_number(policies->child, "allocation"), 0.95);
}

static const char *const HEADLINE_POLICIES[] = {"mig",      "fairshare", "backfill",
                                                "topology", "expiry",    "lend"};

enum { MIG = 1, ALL_SIX = 63, DYNAMIC = 64 };

static void add_subset(text_buffer *options, unsigned subset)
{
    text_append(test_arena(), options, " -p s%u=fifo", subset);
    for (size_t i = 0; i < COUNT_OF(HEADLINE_POLICIES); i++)
        if (subset >> i & 1)
            text_append(test_arena(), options, "+%s%s", HEADLINE_POLICIES[i],
                        !i && subset & DYNAMIC ? ":layout=dynamic" : "");
}

/* Among these, each two policies are on and off in all four ways. */
static bool is_in_sample(unsigned subset)
{
    static const unsigned SAMPLE[] = {0,  21, 38,      51 | DYNAMIC,     56, 45 | DYNAMIC,
                                      30, 11, ALL_SIX, ALL_SIX | DYNAMIC};
    for (size_t i = 0; i < COUNT_OF(SAMPLE); i++)
        if (SAMPLE[i] == subset)
            return true;
    return false;
}

/* FLEETSIM_ALL_SUBSETS=1 replays all 64, and the 32 with dynamic MIG. */
TEST(the_six_policies_combine_soundly_and_agree_on_busy)
{
    const char *trace = "venus/jobs-modelled-usage.csv";
    text_buffer options = {0};
    text_append(test_arena(), &options, "--window all -o out");
    for (unsigned subset = 0; subset <= (ALL_SIX | DYNAMIC); subset++)
        if (getenv("FLEETSIM_ALL_SUBSETS") ? subset & MIG || !(subset & DYNAMIC)
                                           : is_in_sample(subset))
            add_subset(&options, subset);
    const cJSON *policies = compare(trace, "venus/modelled.json", options.items);
    double busy = figure_number(policies->child, "ledger.busy");
    ck_assert_double_gt(busy, 0);
    for (int i = 0; i < cJSON_GetArraySize(policies); i++)
        assert_figure(policies, i, "ledger.busy", busy);
    assert_audit_passes(shared_data_path(trace), shared_data_path("venus/modelled.json"), "out");
}
