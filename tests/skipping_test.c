/* The runner's own account of a test that lacks its data set. */
#include "support/test.h"

static struct outcome run_without_data(const char *variable)
{
    return run_shell("unset SHARD FLEETSIM_REQUIRE_DATA; %s FLEETSIM_DATA=absent "
                     "CK_RUN_SUITE=tests/engine/other_simulators_test.c run-tests",
                     variable);
}

TEST(a_test_without_its_data_is_counted_as_skipped)
{
    struct outcome outcome = run_without_data("");
    ck_assert_int_eq(outcome.status, 0);
    ASSERT_HOLDS(outcome.out, "\n0 passed, 0 failed, ");
    ck_assert_ptr_null(strstr(outcome.out, " 0 skipped"));
}

TEST(a_test_without_required_data_fails)
{
    struct outcome outcome = run_without_data("FLEETSIM_REQUIRE_DATA=1");
    ck_assert_int_eq(outcome.status, 1);
    ASSERT_HOLDS(outcome.out, "\n0 passed, ");
    ASSERT_HOLDS(outcome.out, " failed, 0 skipped");
}
