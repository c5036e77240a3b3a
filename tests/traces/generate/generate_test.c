#include "support/test.h"
#include "traces/cluster_check.h"
#include "traces/generate/generate.h"
#include "traces/load.h"

static fsim_error error;

static const struct trace *generate(int64_t seed, struct recipe *recipe)
{
    ck_assert(recipe_read(&(settings){0}, recipe, &error));
    recipe->seed = seed;
    return generate_trace(test_arena(), recipe, &error);
}

TEST_ROUNDS(every_seed_gives_the_load_and_the_use_that_were_meant, 3)
{
    struct recipe recipe;
    const struct trace *trace = generate(round, &recipe);
    ck_assert_double_eq_tol(trace_offered_load(trace, 512, WHOLE_TRACE), recipe.load, 0.01);
    double busy = 0;
    for (size_t i = 0; i < trace->jobs.count; i++)
        busy += fmax(trace_figure(trace, i, FIGURE_SM_ACTIVE), 0) / 100 *
                trace_job_gpu_hours(trace, &trace->jobs.items[i]);
    ck_assert_double_eq_tol(busy / (512 * 28 * 24), 0.3, 0.03);
}

static bool agrees_with_itself(const struct trace *trace, size_t index)
{
    const struct job *job = &trace->jobs.items[index];
    struct idle_spans idle = trace_idle(trace, index);
    fsim_time active = job->duration;
    for (size_t i = 0; i < idle.count; i++)
        active -= idle.spans[i].to - idle.spans[i].from;
    double most = 100 * (double)active / (double)job->duration *
                  trace_figure(trace, index, FIGURE_GPUS_USED) / job->gpus;
    double util = trace_figure(trace, index, FIGURE_GPU_UTIL);
    return job->duration <= job->time_limit && (!index || job[-1].submit <= job->submit) &&
           (isnan(util) || (util <= most && trace_figure(trace, index, FIGURE_SM_ACTIVE) <= util));
}

TEST(jobs_agree_with_themselves_and_follow_the_clock)
{
    struct recipe recipe;
    const struct trace *trace = generate(1, &recipe);
    int by_hour[24] = {0};
    int by_day[7] = {0};
    for (size_t i = 0; i < trace->jobs.count; i++) {
        if (!agrees_with_itself(trace, i))
            ck_abort_msg("job %zu", i + 1);
        by_hour[trace->jobs.items[i].submit / FSIM_HOUR % 24]++;
        by_day[trace->jobs.items[i].submit / FSIM_DAY % 7]++;
    }
    ck_assert_int_gt(by_hour[13], 4 * by_hour[3]);
    ck_assert_int_gt(by_day[1] + by_day[2], by_day[5] + by_day[6]);
}

TEST(the_seed_alone_decides_the_bytes)
{
    run_ok("fleetsim generate --days 2 -o a && fleetsim generate --days 2 | cmp - a/trace.csv");
    ck_assert_int_eq(run_shell("fleetsim generate --days 2 --seed 2 | cmp - a/trace.csv").status,
                     1);
}

TEST(another_seed_is_another_month_of_the_same_site)
{
    run_ok("for seed in 1 2; do fleetsim generate --days 1 --seed $seed -o $seed && "
           "grep -v description $seed/cluster.json >site$seed; done && cmp site1 site2");
}

TEST(the_files_read_back_as_synthetic_at_any_size)
{
    for (int gpus = 8; gpus <= 648; gpus *= 9) {
        run_ok("fleetsim generate --days 3 --gpus %d -o a", gpus);
        const struct cluster *cluster = cluster_load(test_arena(), "a/cluster.json", &error);
        ck_assert_int_eq(cluster_gpu_count(cluster), gpus);
        text_list paths = text_split(test_arena(), "a/trace.csv", ',');
        ck_assert(trace_load(test_arena(), &paths, &(settings){0}, cluster, &error)->synthetic);
    }
}

TEST(a_recipe_that_cannot_be_met_is_refused)
{
    static const char *const FAULTS[][2] = {{"--gpus 12", "multiple of 8"},
                                            {"--load 90", "such as 0.9"},
                                            {"--load 1e-9", "no job"},
                                            {"--gpus 8000000 --days 999", "limit of"}};
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        struct outcome outcome = run_shell("fleetsim generate %s", FAULTS[i][0]);
        ck_assert_int_eq(outcome.status, 2);
        ASSERT_HOLDS(outcome.err, FAULTS[i][1]);
    }
}

TEST(the_example_files_are_read)
{
    ASSERT_HOLDS(run_ok("fleetsim convert '%s' -c '%s'", source_path("traces/examples/jobs.csv"),
                        source_path("traces/examples/cluster.json")),
                 "pretrain-1");
}
