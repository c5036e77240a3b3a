/* The default window: the period that a trace covers, without its stragglers. */
#include "study/results/figures.h"
#include "support/loading.h"
#include "support/worked.h"
#include "traces/period.h"

#define HEADER "submit,eligible,start,duration,gpus\n"

enum { DAY = 86400, OPENING = 100 * DAY, LAST = OPENING + 239 * 3600 };

/* Ten days of a job an hour, each on 6 GPUs for that hour. */
static const char *site_with(const char *earlier)
{
    text_buffer rows = {0};
    text_append(test_arena(), &rows, HEADER "%s", earlier);
    for (int at = OPENING; at <= LAST; at += 3600)
        text_append(test_arena(), &rows, "%d,,%d,3600,6\n", at, at);
    return rows.items;
}

static double opening_of(const char *trace)
{
    return time_in_seconds(trace_period(test_arena(), load_text(trace, "")).from);
}

static const char *const STRAGGLERS[] = {
    "8000000,8650000,8650000,60,1\n",                         /* held */
    "7000000,,7000000,1700000,1\n",                           /* still running */
    "7000000,,8650000,60,1\n",                                /* still queued */
    "7000000,,,1700000,1\n",                                  /* with no recorded start */
    "0,,0,60,1\n",                                            /* a wrong date */
    "5000000,,5000000,3700000,1\n8000000,,8000000,700000,1\n" /* far apart themselves */
};

TEST_ROUNDS(a_straggler_moves_neither_the_window_nor_the_demand, COUNT_OF(STRAGGLERS))
{
    worked_inputs(site_with(STRAGGLERS[round]), ONE_NODE(8));
    const cJSON *results = worked_compare("-p fifo");
    ASSERT_NEAR(figure_number(results, "window.from"), OPENING);
    ASSERT_NEAR(figure_number(results, "window.to"), LAST);
    ck_assert_double_eq_tol(worked_figure("fifo", "allocation"), 0.76, 0.02);
    ASSERT_HOLDS(worked_lines(json_get(results, "assumptions")), "before the period");
    ck_assert_double_eq_tol(
        figure_number(worked_compare("-p fifo --load 2"), "window.offered_load"), 1.5, 0.01);
    ck_assert_double_gt(worked_figure("fifo", "wait.mean"), DAY);
}

TEST(an_export_opens_at_its_first_end_however_many_older_jobs_it_holds)
{
    text_buffer older = {0};
    for (int age = 3 * 3600; age < 5 * DAY; age += 4 * 3600)
        text_append(test_arena(), &older, "%d,,%d,%d,0\n", OPENING - age, OPENING - age, 2 * age);
    ASSERT_NEAR(opening_of(site_with(older.items)), OPENING + 3600);
}

TEST(an_array_that_was_queued_is_one_straggler)
{
    text_buffer tasks = {0};
    for (int i = 0; i < 400; i++)
        text_append(test_arena(), &tasks, "%d,,%d,600,1\n", OPENING - 6 * DAY, OPENING + 600 * i);
    ASSERT_NEAR(opening_of(site_with(tasks.items)), OPENING);
}

TEST(stragglers_may_be_many_and_some_may_have_ended)
{
    text_buffer older = {0};
    for (int day = 20; day > 8; day--)
        text_append(test_arena(), &older, "%d,,%d,%d,1\n", OPENING - day * DAY, OPENING - day * DAY,
                    day % 2 ? 600 : 25 * DAY);
    ASSERT_NEAR(opening_of(site_with(older.items)), OPENING);
    const char *before_an_outage =
        arena_format(test_arena(), "%s%d,,,60,1\n", site_with("8208000,,,60,1\n"), LAST + 4 * DAY);
    ASSERT_NEAR(opening_of(before_an_outage), OPENING);
}

TEST(a_trace_with_no_stragglers_opens_at_its_first_submit)
{
    ASSERT_NEAR(opening_of(site_with("")), OPENING);
    ASSERT_NEAR(opening_of(site_with("8639990,8639999,8639999,60,1\n")), 8639990);
    ASSERT_NEAR(opening_of(HEADER "0,,,900000,8\n500000,,,60,8\n500001,,,60,8\n"), 0);
    ASSERT_NEAR(opening_of(HEADER "0,500,,60,8\n10,600,,60,8\n"), 0);

    text_buffer before_a_holiday = {0};
    text_buffer long_jobs = {0};
    for (int hour = 0; hour < 24; hour++)
        text_append(test_arena(), &before_a_holiday, "%d,,,60,1\n",
                    OPENING - 9 * DAY + hour * 3600);
    ASSERT_NEAR(opening_of(site_with(before_a_holiday.items)), OPENING - 9 * DAY);
    for (int hour = 0; hour < 240; hour++)
        text_append(test_arena(), &long_jobs, "%s%d,,,300000,1\n", hour ? "" : HEADER, hour * 3600);
    ASSERT_NEAR(opening_of(long_jobs.items), 0);
}

TEST_ROUNDS(a_site_that_begins_at_night_has_no_stragglers, 8)
{
    run_ok("fleetsim generate -q --days %d --gpus 128 --seed %d -o .", 1 + round * 2, 1 + round);
    const struct trace *trace = load_paths("trace.csv", "");
    ck_assert_int_eq(trace_period(test_arena(), trace).from, trace_submits(trace).from);
}

/* The straggler was still queued as the export began. Cold, it finds the cluster empty. */
TEST(the_default_window_starts_warm_and_all_starts_cold)
{
    worked_inputs(site_with("7000000,,8650000,60,1\n"), ONE_NODE(8));
    worked_compare("-p fifo");
    ck_assert(text_starts_with(worked_column("fifo", "jobs.csv", "start"), "8640000 "));
    ASSERT_NEAR(figure_number(worked_compare("-p fifo --window all"), "window.from"), 7000000);
    ck_assert(text_starts_with(worked_column("fifo", "jobs.csv", "start"), "7000000 "));
}

TEST(a_last_burst_does_not_make_strays_of_all_the_rest)
{
    text_buffer rows = {0};
    text_append(test_arena(), &rows, "%s", site_with(""));
    for (int at = LAST + 7200; at < LAST + 7230; at++)
        text_append(test_arena(), &rows, "%d,,%d,60,1\n", at, at);
    ASSERT_NEAR(opening_of(rows.items), OPENING);
}
