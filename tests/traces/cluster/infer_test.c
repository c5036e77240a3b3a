#include "support/test.h"
#include "traces/cluster/infer/infer.h"
#include "traces/cluster_check.h"

static fsim_error error;

/* Times are in seconds; a start of 0 is unknown. */
struct row {
    int submit, start, duration;
    double gpus, cpus;
    int nodes;
    const char *model, *partition, *node_list;
};

static struct trace *trace_of(const struct row *rows, size_t count)
{
    struct trace *trace = trace_create(test_arena());
    for (size_t i = 0; i < count; i++) {
        struct job *job = trace_add_job(trace, &error);
        job->submit = rows[i].submit * FSIM_SECOND;
        job->start = rows[i].start ? rows[i].start * FSIM_SECOND : TIME_UNKNOWN;
        job->duration = rows[i].duration * FSIM_SECOND;
        job->gpus = rows[i].gpus;
        job->nodes = rows[i].nodes;
        job->gpu_model = rows[i].model ? names_add(trace->gpu_models, rows[i].model) : 0;
        job->partition = rows[i].partition ? names_add(trace->partitions, rows[i].partition) : 0;
        trace_set_figure(trace, i, FIGURE_CPUS, rows[i].cpus);
        trace_set_text(trace, i, TEXT_NODE_LIST, rows[i].node_list ? rows[i].node_list : "");
    }
    return trace;
}

#define TRACE(...) trace_of((struct row[]){__VA_ARGS__}, COUNT_OF(((struct row[]){__VA_ARGS__})))

static const struct cluster *infer(const struct trace *trace)
{
    const struct cluster *cluster = cluster_infer(test_arena(), trace, &error);
    ck_assert_msg(cluster, "%s", error.cause);
    return cluster;
}

/* Each node's GPUs and model. */
static const char *nodes_of(const struct trace *trace)
{
    const struct cluster *cluster = infer(trace);
    text_buffer text = {0};
    for (size_t i = 0; i < cluster->nodes.count; i++)
        text_append(test_arena(), &text, "%s%d%s", i ? " " : "", cluster->nodes.items[i].gpus,
                    cluster->models.items[cluster->nodes.items[i].model].name);
    return text.items;
}

TEST(an_swf_log_gets_its_pool)
{
    struct trace *trace = TRACE({0, 1, 10, 500});
    trace->pool_size = 100;
    ck_assert_str_eq(nodes_of(trace), "100");
    ck_assert(cluster_build(test_arena(), infer(trace)->document, &error)->is_pool);
}

TEST(recorded_nodes_get_what_they_held_at_once)
{
    const struct trace *trace =
        TRACE({0, 1, 10, 4, .nodes = 2, "V", "train", "n[9-10]"},
              {0, 5, 6, 3, .model = "V", "dev", "n10"}, {0, 11, 5, 1, .node_list = "n10"});
    ck_assert_str_eq(nodes_of(trace), "2V 5V");
    ck_assert_str_eq(infer(trace)->nodes.items[1].name, "n10");
    ck_assert_int_eq(infer(trace)->nodes.items[1].partition_count, 2);
    ASSERT_HOLDS(infer(trace)->assumptions.items[0], "7 GPUs on 2 nodes, from the recorded nodes");
}

TEST(starts_give_the_peak)
{
    ck_assert_str_eq(nodes_of(TRACE({0, 1, 10, 8}, {0, 2, 9, 3.0}, {0, 3, 5, 0.5}, {0, 11, 5, 8})),
                     "8 4");
}

TEST(without_starts_the_offered_load_is_85_percent)
{
    const struct trace *trace = TRACE({0, 0, 85, 8}, {50, 0, 85, 8}, {100, 0, 85, 4});
    ck_assert_str_eq(nodes_of(trace), "8 8 4");
    ASSERT_NEAR(trace_offered_load(trace, 20, WHOLE_TRACE), 0.85);
    ck_assert_str_eq(nodes_of(TRACE({0, 0, 1, 20}, {1000, 0, 1, 1})), "8 8 4");
}

TEST(nodes_are_added_until_every_job_fits)
{
    ck_assert_str_eq(nodes_of(TRACE({0, 1, 10, 3, .nodes = 3})), "1 1 1");
    ck_assert_str_eq(nodes_of(TRACE({0, 1, 1, 2, .model = "A"}, {0, 2, 1, 2, .model = "B/C"})),
                     "2A 2B");
    ck_assert_str_eq(
        nodes_of(TRACE({0, 1, 1, 8, .model = "A"}, {0, 2, 1, 4, .model = "B"}, {0, 3, 1, 12})),
        "8A 4A 4B");
}

TEST(wide_jobs_divide_the_peak_and_do_not_add_to_it)
{
    ck_assert_str_eq(nodes_of(TRACE({0, 1, 10, 4, .nodes = 4}, {0, 1, 10, 5, .nodes = 4})),
                     "3 2 2 2");
    ck_assert_str_eq(nodes_of(TRACE({0, 1, 10, 3, .nodes = 3}, {0, 20, 10, 8})), "8 1 1");
    const struct cluster *cpus =
        infer(TRACE({0, 1, 10, 0, 64, .nodes = 64}, {0, 20, 10, 0, 32, .nodes = 1}));
    ASSERT_HOLDS(cpus->assumptions.items[0], "95 CPUs on 64 nodes");
}

TEST(an_end_that_is_logged_late_adds_no_gpus)
{
    ck_assert_str_eq(nodes_of(TRACE({1, 1, 1000, 8}, {990, 990, 1000, 8})), "8");
    ck_assert_str_eq(
        nodes_of(TRACE({1, 1, 1000, 4, .node_list = "n"}, {990, 990, 1000, 4, .node_list = "n"})),
        "4");
}

TEST(a_rare_level_is_discounted_only_where_jobs_queued)
{
    const struct trace *queued = TRACE({1, 1, 9000, 16}, {1, 9001, 9000, 16}, {50, 50, 100, 8});
    ck_assert_str_eq(nodes_of(queued), "8 8");
    ASSERT_HOLDS(infer(queued)->assumptions.items[1], "up to 24 GPUs");
    ck_assert_str_eq(nodes_of(TRACE({1, 1, 9000, 16}, {9001, 9001, 9000, 16}, {50, 50, 100, 8})),
                     "8 8 8");
}

TEST(a_short_burst_that_holds_real_work_counts)
{
    ck_assert_str_eq(nodes_of(TRACE({1, 1, 9000, 1}, {1, 9001, 9000, 1}, {50, 50, 100, 8},
                                    {50, 50, 100, 8}, {50, 50, 100, 7})),
                     "8 8 8");
}

TEST(slices_get_carved_gpus)
{
    const struct trace *trace = TRACE({0, 1, 9, 8, .model = "1g.10gb"}, {0, 1, 9, 1});
    ck_assert_str_eq(nodes_of(trace), "1 2A100-80");
    ck_assert_int_eq(infer(trace)->nodes.items[1].mig->count, 7);
    ck_assert_str_eq(
        nodes_of(TRACE({0, 1, 9, 2, .model = "1g.10gb"}, {0, 1, 9, 1, .model = "2g.20gb"},
                       {0, 1, 9, 1, .model = "3g.40gb"})),
        "1A100-80");
}

TEST(a_job_of_many_slices_finds_them_on_one_node)
{
    ck_assert_str_eq(nodes_of(TRACE({0, 1, 9, 70, .model = "1g.10gb"})), "10A100-80");
}

TEST(without_gpus_the_cpus_make_jobs_wait)
{
    const struct cluster *cluster = infer(TRACE({0, 1, 10, 0, 16}, {0, 2, 10, 0, 8}));
    ck_assert_int_eq(cluster_gpu_count(cluster), 0);
    ASSERT_NEAR(cluster->nodes.items[0].cpus, 24);
    ASSERT_HOLDS(infer(TRACE({0, 0, 10}))->assumptions.items[0], "no job waits");
}

TEST(a_cluster_past_the_limits_is_refused)
{
    ck_assert(!cluster_infer(test_arena(), TRACE({0, 0, 1, 90000000}), &error));
    ASSERT_HOLDS(error.cause, "limit of 1000000 nodes");
}

static const char *warnings_for(const struct trace *trace, fsim_span window)
{
    const cJSON *document = parse_json(
        "{\"nodes\": [{\"names\": \"a\", \"gpus\": 2, \"model\": \"T4\", \"partitions\": "
        "\"dev\"}, {\"names\": \"b\", \"gpus\": 8, \"partitions\": \"train\"}],"
        "\"outages\": [{\"nodes\": \"a\", \"from\": 50, \"to\": 60}]}");
    text_list warnings = {0};
    trace_check_fit(test_arena(), trace, cluster_build(test_arena(), document, &error), window,
                    &warnings);
    return text_join(test_arena(), &warnings, "\n");
}

TEST(a_trace_that_suits_the_cluster_gets_no_warning)
{
    ck_assert_str_eq(
        warnings_for(TRACE({0, 1, 40, 8}, {9, 41, 40, 8}, {100, 100, 9, 8}), WHOLE_TRACE), "");
}

TEST(each_misfit_gets_its_warning)
{
    ASSERT_HOLDS(warnings_for(TRACE({0, 1, 40, 8}, {9, 40, 40, 8}), WHOLE_TRACE), "held 16 GPUs");
    ASSERT_HOLDS(warnings_for(TRACE({0, 0, 100, 8}, {100, 0, 100, 8}), WHOLE_TRACE), "is 160%");
    ASSERT_HOLDS(warnings_for(TRACE({0, 0, 10, 1}, {100, 0, 10, 1}), WHOLE_TRACE), "only 2%");
    const struct trace *trace = TRACE({0, 0, 150, 2, .model = "T4", "dev"}, {100, 0, 1, 1});
    ASSERT_HOLDS(warnings_for(trace, WHOLE_TRACE), "partition dev (150%), model T4 (150%)");
    ASSERT_HOLDS(warnings_for(trace, (fsim_span){0, 40000}), "window of 40 s is short");
    ASSERT_HOLDS(warnings_for(trace, (fsim_span){0, 40000}), "outside the window");
}

TEST(thetagpu_gets_its_24_nodes)
{
    const cJSON *result = parse_json(run_ok("fleetsim inspect %s --map 'gpus=gpu_num*8' --json",
                                            shared_data_path("other/thetagpu.csv")));
    ASSERT_NEAR(json_number(json_get(result, "load"), "cluster_gpus"), 24 * 8);
    ASSERT_NEAR(json_number(json_get(result, "load"), "peak_gpus"), 29 * 8);
}
