#include "metrics/group.h"
#include "metrics/waits.h"
#include "study/results/figures.h"
#include "support/csv_file.h"
#include "support/worked.h"

/* The nth job waits 10 n seconds, from 0; teams take turns. */
TEST(percentiles_are_nearest_rank_in_every_group)
{
    text_buffer trace = {0};
    text_append(test_arena(), &trace, "submit,duration,gpus,team\n");
    for (int job = 0; job < 40; job++)
        text_append(test_arena(), &trace, "0,10,1,%s\n", job % 2 ? "odd" : "even");
    worked_inputs(trace.items, ONE_NODE(1));
    worked_compare("-p fifo");
    ASSERT_FIGURE("fifo", "wait.mean", 195);
    ASSERT_FIGURE("fifo", "wait.p50", 190);
    ASSERT_FIGURE("fifo", "wait.p95", 370);
    ASSERT_FIGURE("fifo", "wait.p99", 390);
    ASSERT_FIGURE("fifo", "by_team.even.wait.p50", 180);
    ASSERT_FIGURE("fifo", "by_team.odd.wait.p95", 370);
    ASSERT_FIGURE("fifo", "by_team.even.wait.max", 380);
}

TEST(slowdown_is_bounded_and_a_job_that_never_starts_has_no_wait)
{
    worked_inputs("submit,duration,gpus\n0,100,8\n0,1,8\n0,3600,9\n", ONE_NODE(8));
    worked_compare("-p fifo");
    ASSERT_FIGURE("fifo", "bounded_slowdown", (1 + 101 / 10.0) / 2);
    ASSERT_FIGURE("fifo", "wait.mean", 50);
    ASSERT_FIGURE("fifo", "unserved_gpu_hours", 9);
    ASSERT_JOBS("fifo", "wait", "0 100 -");
    ck_assert(cJSON_IsNull(worked_item("fifo", "by_size.9-16.wait.mean")));
}

TEST(sizes_double)
{
    static const struct {
        double gpus;
        const char *name;
    } SIZES[] = {{0, "cpu-only"}, {0.5, "share"}, {1, "1"},   {2, "2"},
                 {3, "3-4"},      {4, "3-4"},     {5, "5-8"}, {1024, "513-1024"}};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        ck_assert_str_eq(
            size_class_name(test_arena(), size_class_of(gpus_from_number(SIZES[i].gpus))),
            SIZES[i].name);
}

TEST(waits_of_any_length_are_sorted)
{
    struct wait waits[] = {{TIME_LIMIT, 4}, {2048, 2}, {1, 0}, {INT64_C(1) << 33, 3}, {2047, 1}};
    const struct wait *sorted = waits_sorted(test_arena(), waits, COUNT_OF(waits));
    for (size_t i = 0; i < COUNT_OF(waits); i++)
        ck_assert_uint_eq(sorted[i].owner, i);
}

static void assert_groups_add_up(const char *path)
{
    for (int by = 0; by < DIMENSIONS; by++) {
        double sum = 0;
        const cJSON *group;
        cJSON_ArrayForEach (group, worked_item("it", DIMENSION_NAMES[by]))
            sum += figure_number(group, path);
        ck_assert_double_eq_tol(sum, worked_figure("it", path), 1e-4);
    }
}

TEST(the_groups_and_the_timeline_add_up_to_the_whole)
{
    run_ok("fleetsim generate -q --days 3 --gpus 128 --load 1.2 -o .");
    worked_compare("-p it=today+lend+expiry+mig:layout=dynamic");
    ck_assert_double_gt(worked_figure("it", "ledger.lost"), 0);
    assert_groups_add_up("jobs.total");
    assert_groups_add_up("wait_reasons.capacity");
    struct csv_file timeline = parse_csv(read_file("out/it/timeline.csv"));
    double installed = 0;
    for (int row = 0; row < LEDGER_ROWS; row++) {
        const char *path = arena_format(test_arena(), "ledger.%s", LEDGER_NAMES[row]);
        double hours = 0;
        for (size_t step = 0; step < timeline.rows.count; step++)
            hours += csv_number(&timeline, step, LEDGER_NAMES[row]) *
                     (csv_number(&timeline, step, "end") - csv_number(&timeline, step, "start")) /
                     3600;
        ck_assert_double_eq_tol(hours, worked_figure("it", path), 1e-3);
        installed += worked_figure("it", path);
        if (row < ALLOCATED_ROWS)
            assert_groups_add_up(path);
    }
    ASSERT_FIGURE("it", "installed_gpu_hours", installed);
}
