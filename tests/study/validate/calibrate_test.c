#include "study/results/figures.h"
#include "support/recorded_site.h"

#define LATE_OUTAGE "'outages': [{'nodes': 'all', 'planned': true, 'from': '11d', 'to': '12d'}]"

static const cJSON *calibrate(const char *arguments)
{
    return parse_json(
        run_ok("fleetsim calibrate --json --replicas 0 -o written.json %s", arguments));
}

static double error_within(const cJSON *trial)
{
    return json_number(
        parse_json(run_ok(
            "fleetsim validate record.swf -c written.json --json --replicas 0 --window %.3f..%.3f",
            json_number(trial, "from"), json_number(trial, "to"))),
        "error");
}

TEST(the_file_gives_the_errors_that_were_printed)
{
    record_made_up_site(1, 0.8, 200, SITE_POOL ", " LATE_OUTAGE, "backfill+bestfit");
    const cJSON *found = calibrate("record.swf");
    const cJSON *fitted = json_get(found, "fitted"), *held_out = json_get(found, "held_out");
    ASSERT_NEAR(json_number(held_out, "from"), 7 * SITE_DAY);
    ck_assert_double_lt(json_number(fitted, "to"), json_number(held_out, "from"));
    ASSERT_NEAR(error_within(fitted), json_number(fitted, "error"));
    ASSERT_NEAR(error_within(held_out), json_number(held_out, "error"));
    ck_assert_double_lt(fabs(json_number(held_out, "error")), 0.15);
    ck_assert_double_lt(figure_number(found, "held_out_without_outages.error"), -0.5);
    ASSERT_NEAR(json_number(found, "same_as_before_error"),
                figure_number(fitted, "recorded.wait.mean") /
                        figure_number(held_out, "recorded.wait.mean") -
                    1);
    ck_assert_int_eq(cJSON_GetArraySize(json_get(found, "ceilings")), 0);
    const char *shown = run_ok("fleetsim calibrate record.swf --replicas 0");
    ASSERT_HOLDS(shown, "held out, without inferred outages");
    ASSERT_HOLDS(shown, "does better than guessing");
    ASSERT_HOLDS(run_ok("fleetsim compare record.swf -c written.json -p today --replicas 0 --json"),
                 "'today' is a guess");
}

TEST(the_held_out_starts_do_not_choose_the_stack)
{
    record_made_up_site(2, 0.9, 200, SITE_POOL, "backfill+bestfit");
    const cJSON *found = calibrate("record.swf -c cluster.json");
    run_ok("awk 'NR > 1 && $2 >= %d { $3 += 600 } 1' record.swf >later.swf", 7 * SITE_DAY);
    const cJSON *other = calibrate("later.swf -c cluster.json");
    ck_assert(
        cJSON_Compare(json_get(found, "baseline_fit"), json_get(other, "baseline_fit"), true));
    ASSERT_NEAR(figure_number(other, "held_out.simulated.wait.mean"),
                figure_number(found, "held_out.simulated.wait.mean"));
    ASSERT_NEAR(figure_number(other, "held_out.recorded.wait.mean"),
                figure_number(found, "held_out.recorded.wait.mean") + 600);
}

TEST(a_given_file_keeps_its_stack_and_gains_the_outages)
{
    record_made_up_site(1, 0.8, 200, SITE_POOL ", " LATE_OUTAGE, "backfill+bestfit");
    worked_inputs("", "{" SITE_POOL ", 'restart_cost': 9, 'policies': {'today': 'skip'}}");
    ASSERT_HOLDS(json_text(calibrate("record.swf -c cluster.json"), "stack"), "skip");
    const cJSON *written = parse_json(read_file("written.json"));
    ck_assert_int_eq(cJSON_GetArraySize(json_get(written, "outages")), 1);
    ASSERT_NEAR(json_number(written, "restart_cost"), 9);
    ck_assert_ptr_null(json_get(written, "not_modelled"));
    ck_assert_int_eq(
        run_shell("fleetsim calibrate record.swf -c cluster.json -o cluster.json").status, 2);
    ck_assert_int_eq(run_shell("fleetsim calibrate record.swf -o record.swf").status, 2);
    ck_assert_ptr_nonnull(
        json_get(parse_json(run_ok("fleetsim calibrate record.swf -o -")), "nodes"));
}

static const struct {
    const char *stack, *key;
    double level;
} LIMITS[] = {{"backfill+limits:user_gpus=12", "gpus", 12},
              {"backfill+limits:user_jobs=2", "jobs", 2}};

TEST_ROUNDS(a_limit_on_each_user_is_a_lead_and_is_not_written, COUNT_OF(LIMITS))
{
    record_made_up_site(3, 0.4, 2, SITE_POOL, LIMITS[round].stack);
    const cJSON *ceilings = json_get(calibrate("record.swf -c cluster.json"), "ceilings");
    ck_assert_int_eq(cJSON_GetArraySize(ceilings), 2);
    ASSERT_NEAR(json_number(ceilings->child, LIMITS[round].key), LIMITS[round].level);
    ck_assert_ptr_null(strstr(read_file("written.json"), "limits"));
}

TEST(dates_are_written_as_dates)
{
    text_buffer rows = {0};
    text_append(test_arena(), &rows,
                "submit,start,duration,gpus,user\n"
                "2026-03-01T01:00Z,2026-03-01T08:00Z,600,4,ann\n"
                "2026-03-01T01:00Z,2026-03-01T08:00Z,600,4,bob\n");
    for (int minute = 10; minute < 30; minute++)
        text_append(test_arena(), &rows, "2026-03-01T00:%dZ,2026-03-01T00:%dZ,60,8,bob\n", minute,
                    minute);
    text_append(test_arena(), &rows, "2026-03-01T09:00Z,2026-03-01T09:00Z,60,8,ann\n");
    write_file("dated.csv", rows.items);
    calibrate("dated.csv");
    ASSERT_HOLDS(read_file("written.json"), "\"2026-03-01T08:00:00Z\"");
}

static const struct {
    const char *trace, *said;
} REFUSED[] = {
    {"submit,duration,gpus\n0,60,1\n9,60,1\n", "supply a start column"},
    {"submit,start,duration,gpus\n0,0,60,1\n", "none can be held out"},
};

TEST_ROUNDS(what_cannot_be_tested_writes_nothing, COUNT_OF(REFUSED))
{
    write_file("jobs.csv", REFUSED[round].trace);
    struct outcome outcome = run_shell("fleetsim calibrate jobs.csv -o written.json");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_HOLDS(outcome.err, REFUSED[round].said);
    run_ok("test ! -e written.json");
}
