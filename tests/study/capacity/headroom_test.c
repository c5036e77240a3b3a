#include "study/results/figures.h"
#include "study/results/results.h"
#include "support/test.h"

/* Ten one-GPU jobs at once: a cluster of N GPUs holds N / 10 times as many. */
static struct outcome compared(const char *options)
{
    run_ok("{ echo submit,duration,gpus; yes 0,60,1 | head -n 10; } >jobs.csv");
    write_file("c.json", "{\"nodes\": [{\"names\": \"n[1-3]\", \"gpus\": 4}]}");
    return run_shell("fleetsim compare jobs.csv -c c.json %s", options);
}

static double misses_at(const cJSON *results, const char *label)
{
    return figure_number(results_policy(results, label), "headroom.misses_at");
}

TEST(a_purchase_has_its_yearly_cost_and_the_load_at_which_it_is_used_up)
{
    const char *options =
        "-p today=fifo -p buy=today+add:nodes=2,price_per_hour=3 --target 'wait.max<=0'";
    const cJSON *results =
        parse_json(compared(arena_format(test_arena(), "%s --json", options)).out);
    /* The job that is one too many comes by chance, somewhere within its tenth of the load. */
    ck_assert(misses_at(results, "today") > 1.2 && misses_at(results, "today") <= 1.3);
    ck_assert(misses_at(results, "buy") > 2 && misses_at(results, "buy") <= 2.1);
    ASSERT_NEAR(figure_number(results_policy(results, "buy"), "headroom.meets_up_to"),
                misses_at(results, "buy") - 0.02);
    ASSERT_HOLDS(compared(options).out, "+8      210,240     met");
}

TEST(growth_counts_from_the_load_given_and_a_target_that_all_miss_has_status_1)
{
    struct outcome outcome = compared("-p fifo --load 2 --target 'wait.max<=0' --json");
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_double_eq_tol(misses_at(parse_json(outcome.out), "fifo"), 0.635, 0.03);
}

TEST(a_stack_that_refuses_work_has_no_headroom)
{
    write_file("big.csv", "submit,duration,gpus\n0,60,8\n");
    const char *out =
        compared("big.csv -p fifo -p cap=limits:max_gpus=4 --target 'wait.max<=1h' --json").out;
    ck_assert_double_gt(
        figure_number(results_policy(parse_json(out), "fifo"), "headroom.meets_up_to"), 1);
    ck_assert(!json_get(results_policy(parse_json(out), "cap"), "headroom"));
}
