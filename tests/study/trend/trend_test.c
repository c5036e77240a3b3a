#include "study/results/figures.h"
#include "support/test.h"

enum { HOUR = 3600, DAY = 24 * HOUR };

#define MARCH 1772323200L /* of 2026, which begins on a Sunday */
#define APRIL (MARCH + 31L * DAY)
#define MAY (APRIL + 30L * DAY)
#define JUNE (MAY + 31L * DAY)

#define HEADER "job_id,submit,start,duration,gpus,team,gpu_util,class\n"

/* Every six hours, each team runs a job of three hours. Team a takes 2 GPUs, a quarter busy, and
 * waits 10 minutes, or 30 from April on. Team b takes 4 at once, and from April on has `later_use`.
 */
static const char *jobs_of(long from, long to, const char *later_use)
{
    text_buffer out = {0};
    for (long at = from + HOUR; at < to; at += 6L * HOUR)
        text_append(test_arena(), &out,
                    "a%ld,%ld,%ld,10800,2,a,25,batch\nb%ld,%ld,%ld,10800,4,b,%s,batch\n", at, at,
                    at + (at < APRIL ? 600 : 1800), at, at, at, at < APRIL ? "50" : later_use);
    return out.items;
}

static void write_jobs(const char *path, const char *first, const char *second)
{
    write_file(path, arena_format(test_arena(), HEADER "%s%s", first, second));
    write_file("c.json",
               "{\"nodes\": [{\"names\": \"n1\", \"gpus\": 8, \"model\": \"A100-80\"}], "
               "\"currency\": \"EUR\", \"models\": {\"A100-80\": {\"price_per_hour\": 2}}}");
}

static const cJSON *trend_of(const char *words)
{
    return parse_json(run_ok("fleetsim trend %s --json", words));
}

static const cJSON *period_of(const cJSON *trend, int index)
{
    return cJSON_GetArrayItem(json_get(trend, "periods"), index);
}

/* As "2026-03 2026-04*", with a star on a partial one. */
static const char *periods_of(const char *words)
{
    text_list labels = {0};
    const cJSON *period;
    const cJSON *periods = json_get(trend_of(words), "periods");
    cJSON_ArrayForEach (period, periods)
        text_note(test_arena(), &labels, "%s%s", json_text(period, "label"),
                  json_flag(period, "whole") ? "" : "*");
    return text_join(test_arena(), &labels, " ");
}

TEST(months_have_the_figures_worked_by_hand)
{
    write_jobs("t.csv", jobs_of(MARCH, MAY + 10L * DAY, "75"), "");
    const cJSON *trend = trend_of("t.csv -c c.json");
    const cJSON *march = period_of(trend, 0);
    const cJSON *april = period_of(trend, 1);
    ASSERT_NEAR(figure_number(march, "jobs.total"), 31 * 8);
    ASSERT_NEAR(figure_number(march, "demand_gpus"), 3);
    ASSERT_NEAR(figure_number(march, "wait.mean"), 300);
    ASSERT_NEAR(figure_number(april, "by_team.a.wait.p95"), 1800);
    ASSERT_NEAR(figure_number(march, "allocation"), 3.0 / 8);
    ASSERT_NEAR(figure_number(march, "utilization"), 1.25 / 8);
    ASSERT_NEAR(figure_number(march, "idle_cost"), 1.75 * 31 * 24 * 2);
    ASSERT_NEAR(figure_number(april, "by_team.b.idle_cost_a_day"), 0.5 * 24 * 2);
    ck_assert_str_eq(json_text(json_get(trend, "compared"), "after"), "2026-04");
    /* A partial month's rates are of its recorded part. */
    ck_assert(!json_flag(period_of(trend, 2), "whole"));
    ck_assert_double_eq_tol(figure_number(period_of(trend, 2), "demand_gpus"), 3, 0.1);

    const char *text = run_ok("fleetsim trend t.csv -c c.json");
    ASSERT_HOLDS(text, "From 2026-03 to 2026-04, the mean wait rose from 5.0 min to 15.0 min.");
    ASSERT_HOLDS(text, "Demand stayed near 3 GPUs.");
    ASSERT_HOLDS(text, "fell from 84 EUR to 60 EUR a day");
    ASSERT_HOLDS(text, "2026-05*  9.7 of 31");
}

TEST(the_periods_add_up_to_what_inspect_finds)
{
    run_ok("fleetsim generate -q --gpus 32 --days 15 -o .");
    const cJSON *all =
        figure_at(parse_json(run_ok("fleetsim inspect trace.csv --json")), "use.overall");
    const cJSON *trend = trend_of("trace.csv -c cluster.json");
    double jobs = 0, hours = 0;
    const cJSON *period;
    cJSON_ArrayForEach (period, json_get(trend, "periods")) {
        jobs += figure_number(period, "jobs.total");
        hours += figure_number(period, "gpu_hours");
        /* It has no starts. */
        ck_assert(isnan(figure_number(period, "wait.mean")));
        ck_assert(isnan(figure_number(period, "allocation")));
    }
    ASSERT_NEAR(jobs, json_number(all, "jobs"));
    ASSERT_NEAR(hours, json_number(all, "gpu_hours"));
    ck_assert_str_eq(periods_of("trace.csv"), "week-1 week-2 week-3*");
}

TEST(a_run_is_split_between_the_months_that_it_spans)
{
    write_jobs("t.csv", jobs_of(MARCH, MAY, "50"),
               arena_format(test_arena(),
                            "long,%ld,%ld,%d,1,c,0,batch\nweb,%ld,%ld,%d,1,d,0,serving\n",
                            APRIL - DAY, APRIL - DAY, 3 * DAY, APRIL, APRIL, DAY));
    const cJSON *trend = trend_of("t.csv -c c.json --price 3");
    ASSERT_NEAR(figure_number(period_of(trend, 0), "by_team.c.gpu_hours"), 72);
    ASSERT_NEAR(figure_number(period_of(trend, 0), "by_team.c.idle_cost"), 24 * 3);
    ASSERT_NEAR(figure_number(period_of(trend, 1), "by_team.c.allocated_gpu_hours"), 48);
    ASSERT_NEAR(figure_number(period_of(trend, 1), "by_team.d.serving_idle_gpu_hours"), 24);
    ASSERT_NEAR(figure_number(period_of(trend, 1), "by_team.d.idle_cost"), 0);
}

TEST(idle_time_is_priced_by_the_model_or_the_node_and_never_guessed)
{
    write_file("c.json",
               "{\"nodes\": [{\"names\": \"n1\", \"gpus\": 8, \"model\": \"A100-80\"}, "
               "{\"names\": \"n2\", \"gpus\": 8, \"model\": \"T4\"}], \"models\": "
               "{\"A100-80\": {\"price_per_hour\": 2}, \"T4\": {\"price_per_hour\": 0.5}}}");
    write_file("t.csv", "submit,start,duration,gpus,team,gpu_util,gpu_model,node_list\n"
                        "0,0,3600,1,a,0,a100,\n0,0,3600,1,b,0,,n2\n3600,3600,3600,1,c,0,,\n"
                        "7200,7200,60,1,d,100,,\n");
    const cJSON *week = period_of(trend_of("t.csv -c c.json"), 0);
    ASSERT_NEAR(figure_number(week, "by_team.a.idle_cost"), 2);
    ASSERT_NEAR(figure_number(week, "by_team.b.idle_cost"), 0.5);
    ck_assert(isnan(figure_number(week, "by_team.c.idle_cost")));
    ck_assert(isnan(figure_number(week, "idle_cost")));
}

TEST(unmeasured_use_is_neither_idle_nor_a_saving)
{
    write_jobs("t.csv", jobs_of(MARCH, MAY, ""), "");
    const cJSON *april = period_of(trend_of("t.csv -c c.json -o out"), 1);
    ASSERT_NEAR(figure_number(april, "coverage"), 1.0 / 3);
    ASSERT_NEAR(figure_number(april, "idle_gpus"), 0.75);
    ck_assert(isnan(figure_number(april, "by_team.b.idle_gpus")));
    ck_assert(isnan(figure_number(april, "by_team.b.idle_cost")));
    const char *text = run_ok("fleetsim trend t.csv -c c.json --details");
    ASSERT_HOLDS(text, "Too little was measured to compare the cost of idle GPUs.");
    ASSERT_HOLDS(text, "≥1,080");
    ck_assert_int_eq(run_shell("fleetsim check out --require 'idle_cost<=2000'").status, 1);
    ck_assert_int_eq(run_shell("fleetsim check out --tolerance 500%%").status, 1);
}

TEST(time_between_exports_is_unknown_and_not_quiet)
{
    /* As sacct does, the later export holds a job from long before it. */
    const char *straggler = arena_format(test_arena(), "old,%ld,%ld,%d,1,a,50,batch\n",
                                         APRIL + 10L * DAY, APRIL + 10L * DAY, 25 * DAY);
    write_jobs("march.csv", jobs_of(MARCH, APRIL, "50"), "");
    write_jobs("may.csv", straggler, jobs_of(MAY, JUNE, "50"));
    write_jobs("late.csv", jobs_of(APRIL + 2L * DAY, MAY, "50"), "");
    write_jobs("april.csv", jobs_of(APRIL - 5L * DAY, MAY, "50"), "");
    write_jobs("joined.csv", jobs_of(MARCH, APRIL, "50"), jobs_of(MAY, JUNE, "50"));
    const cJSON *trend = trend_of("march.csv may.csv");
    ASSERT_NEAR(figure_number(period_of(trend, 1), "recorded"), 0);
    ck_assert(isnan(figure_number(period_of(trend, 1), "jobs.total")));
    ck_assert_str_eq(json_text(json_get(trend, "compared"), "before"), "2026-03");
    ASSERT_HOLDS(run_ok("fleetsim trend march.csv may.csv"), "The record has gaps, in 2026-04.");
    ck_assert_str_eq(periods_of("joined.csv"), "2026-03 2026-04* 2026-05");
    ck_assert_str_eq(periods_of("may.csv late.csv march.csv"), "2026-03 2026-04* 2026-05");
    ck_assert_str_eq(periods_of("march.csv april.csv may.csv"), "2026-03 2026-04 2026-05");
    ASSERT_NEAR(figure_number(period_of(trend_of("march.csv april.csv"), 0), "jobs.total"), 248);
}

TEST(periods_follow_the_calendar_the_zone_and_the_window)
{
    write_jobs("t.csv", jobs_of(MARCH, MARCH + 18L * DAY, ""), "");
    ck_assert_str_eq(periods_of("t.csv"), "2026-02-23* 2026-03-02 2026-03-09 2026-03-16*");
    ck_assert_str_eq(periods_of("t.csv --by month"), "2026-03*");
    ASSERT_HOLDS(run_ok("fleetsim trend t.csv --by month"), "no whole month");
    ck_assert_str_eq(periods_of("t.csv --by 5d --window 2026-03-04..2026-03-16"),
                     "2026-03-04 2026-03-09 2026-03-14*");
    /* New York's clocks go forward on 8 March. */
    const cJSON *week = period_of(trend_of("t.csv --timezone EST5EDT,M3.2.0,M11.1.0"), 1);
    ASSERT_NEAR(json_number(week, "from"), MARCH + DAY + 5 * HOUR);
    ASSERT_NEAR(json_number(week, "recorded"), 7 * DAY - HOUR);
    ASSERT_HOLDS(run_shell("fleetsim trend t.csv --by 36h").err, "whole days");
}

TEST(an_swf_log_has_the_months_of_its_header)
{
    text_buffer log = {0};
    text_append(test_arena(), &log, "; MaxProcs: 4\n; UnixStartTime: %ld\n", MARCH - DAY);
    for (int day = 1; day <= 61; day++)
        text_append(test_arena(), &log, "%d %d 5 21600 2 -1 -1 2 86400 -1 1 1 1 1 1 1 -1 -1\n", day,
                    day * DAY + 12 * HOUR);
    write_file("log.swf", log.items);
    ck_assert_str_eq(periods_of("log.swf"), "2026-03 2026-04");
    ASSERT_NEAR(figure_number(period_of(trend_of("log.swf"), 1), "allocation"), 0.125);
}

TEST(an_export_taken_before_a_months_end_leaves_it_partial)
{
    text_buffer jobs = {0};
    text_append(test_arena(), &jobs, "JobID|Submit|Start|End|Elapsed|AllocTRES|ReqTRES|State\n");
    for (long at = APRIL + HOUR; at < MAY - 6L * HOUR; at += DAY / 2)
        text_append(test_arena(), &jobs,
                    "%ld|%ld|%ld|%ld|01:00:00|gres/gpu=1|gres/gpu=1|COMPLETED\n", at / HOUR, at, at,
                    at + HOUR);
    write_file("ended.txt", jobs.items);
    text_append(test_arena(), &jobs,
                "1|%ld|%ld|Unknown|01:00:00|gres/gpu=1|gres/gpu=1|RUNNING\n"
                "2|%ld|Unknown|Unknown|00:00:00||gres/gpu=1|PENDING\n",
                MAY - 5L * HOUR, MAY - 5L * HOUR, MAY - 5L * HOUR);
    write_file("running.txt", jobs.items);
    ck_assert_str_eq(periods_of("ended.txt --by month"), "2026-04");
    ck_assert_str_eq(periods_of("running.txt --by month"), "2026-04*");
    ASSERT_HOLDS(run_ok("fleetsim trend running.txt --by month"), "still queued");
}

TEST(check_holds_the_last_whole_period_to_the_one_before)
{
    write_jobs(
        "t.csv", jobs_of(MARCH, JUNE + 3L * DAY, "75"),
        arena_format(test_arena(), "gone,%ld,%ld,60,1,c,50,batch\n", APRIL + HOUR, APRIL + HOUR));
    run_ok("fleetsim trend t.csv -c c.json -o out && "
           "fleetsim trend t.csv -c c.json --by month --window ..2026-04-01 -o march");
    const char *text = run_ok("fleetsim check out --tolerance 'by_team.*.wait.p95=0'");
    ASSERT_HOLDS(text, "2026-05 is held against 2026-04");
    ASSERT_HOLDS(text, "2026-06 is partial");
    static const struct {
        const char *words;
        int status;
    } CASES[] = {
        {"--period 2026-04", 1},
        {"--period 2026-04 --tolerance 250%", 0},
        {"--against 2026-03", 1},
        {"--baseline march", 1},
        {"--baseline march --tolerance any --tolerance idle_cost_a_day=0", 0},
        {"--require 'wait.p95<=30m' --require 'busy>=55%'", 0},
        {"--require 'by_team.*.wait.mean<=20m'", 1},
        {"--require 'wait.p95<=baseline'", 0},
        {"--require 'wait.p95<=baseline' --period 2026-04", 1},
        {"--period 2026-06", 2},
        {"--period 2026-03", 2},
        {"--period 2025-03", 2},
        {"--save b.json", 2},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct outcome outcome = run_shell("fleetsim check out %s", CASES[i].words);
        ck_assert_msg(outcome.status == CASES[i].status, "%s: %s%s", CASES[i].words, outcome.out,
                      outcome.err);
    }
}

TEST(a_teams_name_stays_text_in_every_form)
{
    write_jobs(
        "t.csv", jobs_of(MARCH, MAY, "75"),
        arena_format(test_arena(), "x,%ld,%ld,%d,2,<b>|\x1b[1m,0,batch\n", APRIL, APRIL, 9 * DAY));
    ASSERT_HOLDS(run_ok("fleetsim trend t.csv -c c.json -o out"), "<b>|\\x1b[1m");
    ASSERT_HOLDS(run_ok("fleetsim trend t.csv -c c.json --markdown"), "| &lt;b&gt;\\|");
    ASSERT_HOLDS(read_file("out/report.html"), "&lt;b&gt;|");
    ASSERT_HOLDS(read_file("out/report.html"), "their cost, EUR");
    ASSERT_HOLDS(run_shell("fleetsim inspect t.csv -o out").err, "holds a trend");
}
