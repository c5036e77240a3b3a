#include "support/loading.h"
#include "support/test.h"
#include "traces/transform/resample.h"

#include <stdlib.h>

/* Four weeks in which 12 users of 2 teams each submit three jobs at 09:00 on weekdays. */
static const struct trace *office(void)
{
    text_buffer text = {0};
    text_append(test_arena(), &text, "submit,duration,gpus,user,team,gpu_util,idle\n");
    for (int day = 0; day <= 28; day++)
        for (int job = 0; job < 36 && day % 7 < 5; job++)
            text_append(test_arena(), &text, "%d,3600,%d,u%d,t%d,%d,10-20\n",
                        day * 86400 + 9 * 3600, 1 + job % 3, job / 3, job / 18, job);
    return load_text(text.items, "");
}

static const struct trace *scaled(const struct trace *trace, double first, double second, int seed)
{
    fsim_error error;
    fsim_span span = {trace->jobs.items[0].submit, trace->jobs.items[trace->jobs.count - 1].submit};
    struct resampling terms = {(double[]){1, first, second}, span, (uint64_t)seed};
    const struct trace *made = trace_resample(test_arena(), trace, &terms, &error);
    ck_assert(made);
    return made;
}

TEST_ROUNDS(the_gpu_hours_are_the_factors_to_within_a_job_a_team, 5)
{
    const struct trace *trace = office();
    double factor = (double[]){0.25, 0.9, 1.3, 2, 3.7}[round];
    ck_assert_double_eq_tol(gpu_hours_of(scaled(trace, factor, factor, round)),
                            factor * gpu_hours_of(trace), 2 * 3);
}

TEST(a_copy_keeps_its_weekday_hour_and_columns_in_another_week)
{
    const struct trace *trace = office();
    const struct trace *made = scaled(trace, 2, 2, 1);
    ck_assert_uint_eq(made->jobs.count, 2 * trace->jobs.count);
    for (size_t i = 0; i < made->jobs.count; i++) {
        const struct job *job = &made->jobs.items[i];
        size_t row = strtoul(job->id, NULL, 10) - 1;
        fsim_time moved = job->submit - trace->jobs.items[row].submit;
        ck_assert(moved % (7 * FSIM_DAY) == 0 && !moved == !strchr(job->id, '~'));
        ck_assert(job->submit >= 9 * FSIM_HOUR && job->submit <= 28 * FSIM_DAY + 9 * FSIM_HOUR);
        ASSERT_NEAR(trace_figure(made, i, FIGURE_GPU_UTIL), (double)(row % 36));
        ck_assert_uint_eq(trace_idle(made, i).count, 1);
    }
}

TEST(a_higher_factor_keeps_every_job_of_a_lower_one)
{
    const struct trace *trace = office();
    struct names *seen = names_create(test_arena());
    for (int tenths = 3; tenths < 30; tenths += 2) {
        const struct trace *made = scaled(trace, tenths / 10.0, tenths / 10.0, 7);
        for (const struct job *job = made->jobs.items; job < made->jobs.items + made->jobs.count;
             job++)
            names_add(seen, arena_format(test_arena(), "%s@%lld", job->id, (long long)job->submit));
        ck_assert_int_eq(names_count(seen), (int)made->jobs.count);
    }
}

TEST(the_seed_alone_decides_what_is_drawn)
{
    const struct trace *trace = office();
    const char *drawn = trace_as_text(scaled(trace, 1.5, 0.5, 1));
    ck_assert(!strcmp(drawn, trace_as_text(scaled(trace, 1.5, 0.5, 1))));
    ck_assert(strcmp(drawn, trace_as_text(scaled(trace, 1.5, 0.5, 2))) != 0);
}

static const cJSON *compared(const char *options)
{
    office();
    write_file("c.json", "{\"nodes\": [{\"names\": \"n[1-9]\", \"gpus\": 8}], \"teams\": "
                         "[{\"name\": \"lab\"}, {\"name\": \"t1\", \"parent\": \"lab\"}]}");
    return parse_json(run_ok("fleetsim compare t -c c.json -p fifo --json %s", options));
}

static double jobs_of(const cJSON *results, const char *team)
{
    const cJSON *teams = json_get(json_get(results, "policies")->child, "by_team");
    return json_number(json_get(json_get(teams, team), "jobs"), "total");
}

TEST(one_team_grows_alone_by_its_own_name_or_its_parents)
{
    const cJSON *results = compared("--load lab=3");
    ASSERT_NEAR(jobs_of(results, "t0"), 21 * 18);
    ASSERT_NEAR(jobs_of(results, "t1"), 3 * 21 * 18);
    ASSERT_HOLDS(json_print(test_arena(), results), "resampled, not recorded: 2.000 times the GPU");
    results = compared("--load t0=1 --load 2");
    ASSERT_NEAR(jobs_of(results, "t0"), 21 * 18);
    ASSERT_NEAR(jobs_of(results, "t1"), 2 * 21 * 18);
}

TEST(the_window_stays_and_a_stated_one_gets_the_whole_factor)
{
    ASSERT_NEAR(json_number(json_get(compared("--load 0.01"), "window"), "to"),
                28 * 86400 + 9 * 3600);
    ASSERT_NEAR(jobs_of(compared("--load 2 --window +7d..+11d"), "t0"), 2 * 5 * 18);
}

TEST(a_bad_load_is_refused)
{
    static const char *const FAULTS[][2] = {{"much", "must be a number"},
                                            {"-1", "must be a number"},
                                            {"t00=2", "did you mean 't0'"},
                                            {"0", "leaves no jobs"}};
    office();
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        struct outcome outcome = run_shell("fleetsim compare t --load=%s", FAULTS[i][0]);
        ck_assert_int_eq(outcome.status, 2);
        ASSERT_HOLDS(outcome.err, FAULTS[i][1]);
    }
}

TEST(linked_jobs_are_copied_together_and_name_each_other)
{
    const struct trace *made = scaled(load_text("job_id,submit,duration,gpus,team,user,dependency,"
                                                "array_job,queued_until\n"
                                                "a,0,1h,1,t,u,,x,\n"
                                                "b,60,,1,t,v,afterok:x,,660\n"
                                                "c,28d,1h,1,t,u,,,\n",
                                                ""),
                                      2, 2, 1);
    size_t copy = 0;
    while (strcmp(made->jobs.items[copy].id, "b~1") != 0)
        copy++;
    ck_assert_str_eq(trace_text(made, copy, TEXT_DEPENDENCY), "afterok:x~1");
    ck_assert_int_eq(trace_queued_until(made, copy) - made->jobs.items[copy].submit,
                     10 * FSIM_MINUTE);
    size_t task = 0;
    while (strcmp(trace_text(made, task, TEXT_ARRAY_JOB), "x~1") != 0)
        task++;
    ck_assert_int_eq(made->jobs.items[copy].submit - made->jobs.items[task].submit, FSIM_MINUTE);
}

static struct resampling whole_of(const struct trace *trace, int seed)
{
    return (struct resampling){
        NULL,
        {trace->jobs.items[0].submit, trace->jobs.items[trace->jobs.count - 1].submit},
        (uint64_t)seed};
}

TEST_ROUNDS(where_all_weeks_are_alike_a_redrawn_trace_has_the_same_jobs_at_the_same_times, 3)
{
    const struct trace *trace = office();
    struct resampling terms = whole_of(trace, round);
    const struct trace *made = trace_redraw(test_arena(), trace, &terms);
    struct names *ids = names_create(test_arena());
    size_t moved = 0;
    ck_assert_uint_eq(made->jobs.count, trace->jobs.count);
    ASSERT_NEAR(gpu_hours_of(made), gpu_hours_of(trace));
    for (size_t i = 0; i < made->jobs.count; i++) {
        ck_assert_int_eq(made->jobs.items[i].submit, trace->jobs.items[i].submit);
        ck_assert_int_eq(names_add(ids, made->jobs.items[i].id), (int)i);
        moved += strchr(made->jobs.items[i].id, '~') != NULL;
    }
    ck_assert_uint_gt(moved, made->jobs.count / 2);
}

TEST(a_redrawn_week_comes_once_on_average_and_a_longer_job_always)
{
    const struct trace *trace = load_text("id,submit,duration,gpus,user\nlong,0,2000000,1,a\n"
                                          "once,700000,60,1,b\nlast,2400000,60,1,c\n",
                                          "");
    int counts[5] = {0};
    for (int seed = 0; seed < 400; seed++) {
        struct resampling terms = whole_of(trace, seed);
        const struct trace *made = trace_redraw(test_arena(), trace, &terms);
        int copies = 0;
        ck_assert_str_eq(made->jobs.items[0].id, "long");
        for (size_t i = 1; i < made->jobs.count; i++) {
            ck_assert(!text_starts_with(made->jobs.items[i].id, "long"));
            copies += text_starts_with(made->jobs.items[i].id, "once");
        }
        counts[copies]++;
    }
    ck_assert_double_eq_tol(counts[0] / 400.0, pow(0.75, 4), 0.07);
    ck_assert_double_eq_tol((counts[1] + 2 * counts[2] + 3 * counts[3] + 4 * counts[4]) / 400.0, 1,
                            0.13);
}

TEST(a_new_team_has_copies_of_an_old_ones_jobs)
{
    const struct trace *trace = office();
    struct resampling terms = whole_of(trace, 1);
    const struct trace *made =
        trace_add_team(test_arena(), trace, &terms, names_find(trace->teams, "t1"), "new");
    size_t own = 0;
    for (size_t i = 0; i < made->jobs.count; i++)
        own += !strcmp(names_text(made->teams, made->jobs.items[i].team), "new");
    ck_assert_uint_eq(own, trace->jobs.count / 2);
    ck_assert_uint_eq(made->jobs.count, trace->jobs.count + own);
    ck_assert_int_eq(names_find(trace->teams, "new"), -1);
}

TEST(an_excerpt_keeps_what_still_runs_and_a_week_before)
{
    const struct trace *trace = load_text("id,submit,duration,gpus\nlong,0,2000000,1\nold,0,60,1\n"
                                          "near,1000000,60,1\nin,1600000,60,1\nlate,1800000,60,1\n",
                                          "");
    const struct trace *made = trace_excerpt(
        test_arena(), trace, (fsim_span){1500000 * FSIM_SECOND, 1700000 * FSIM_SECOND});
    ck_assert_uint_eq(made->jobs.count, 3);
    ck_assert_str_eq(made->jobs.items[1].id, "near");
}
