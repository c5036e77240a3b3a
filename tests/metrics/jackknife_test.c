#include "metrics/jackknife.h"
#include "support/test.h"

static void observe(struct observer observer, fsim_time submit, fsim_time wait, int jobs)
{
    fsim_job job = {.submit = submit};
    struct job_result result = {.job = &job, .waited = {wait}};
    while (jobs--)
        observer.job(observer.context, &result);
}

/* Of 100 jobs, 6 wait, and all of those are among the 10 of the last day. */
TEST(the_block_that_holds_the_waits_raises_both_figures)
{
    struct jackknife *jackknife = jackknife_create(test_arena(), (fsim_span){0, 4 * FSIM_DAY}, 4);
    observe(jackknife_observer(jackknife), 0, 0, 90);
    observe(jackknife_observer(jackknife), 4 * FSIM_DAY, 0, 4);
    observe(jackknife_observer(jackknife), 4 * FSIM_DAY, 100 * FSIM_SECOND, 6);
    const struct wait_shift *shifts = jackknife_finish(jackknife, test_arena());
    ASSERT_NEAR(shifts[3].of[0], 900 / 105.0 - 300 / 95.0);
    ASSERT_NEAR(shifts[3].of[1], 100);
    ASSERT_NEAR(shifts[0].of[0], 600 / 145.0 - 600 / 55.0);
    ASSERT_NEAR(shifts[0].of[1], -100);
    ASSERT_NEAR(shifts[1].of[0], 0);
}

TEST(a_block_is_about_a_week_within_bounds)
{
    ck_assert_uint_eq(jackknife_blocks((fsim_span){0, 0}), 4);
    ck_assert_uint_eq(jackknife_blocks((fsim_span){0, 41 * FSIM_DAY}), 6);
    ck_assert_uint_eq(jackknife_blocks((fsim_span){0, 365 * FSIM_DAY}), 12);
}
