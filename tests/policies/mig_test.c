#include "base/names.h"
#include "base/random.h"
#include "cluster/cluster.h"
#include "policies/mig/layouts.h"
#include "support/audit.h"
#include "support/worked.h"

#define HEADER "submit,duration,gpus,class,gpu_util,sm_active,gpu_mem_gb\n"
#define GPUS(count, model) "{'nodes': [{'names': 'n1', 'gpus': " #count ", 'model': '" model "'}]}"

struct census {
    const fsim_model *model;
    int layouts;
    struct names *mixes;
};

static void count_layout(void *context, const fsim_layout *layout)
{
    struct census *census = context;
    int counts[MAX_PROFILES];
    layouts_count(census->model, layout, counts);
    names_add_n(census->mixes, counts, sizeof counts);
    census->layouts++;
}

static const struct {
    const char *model;
    unsigned profiles;
    int layouts, mixes;
} GEOMETRIES[] = {{"A100-40", 0x3D, 19, 14}, {"A100-40", 0x3F, 78, 38}, {"A100-80", 0x3F, 78, 38},
                  {"H100-80", 0x3F, 78, 38}, {"H200", 0x3F, 78, 38},    {"B200", 0x3F, 78, 38},
                  {"A30", 0x7, 5, 4}};

/* 0x3D leaves out the slice of one compute and two memory units. */
TEST_ROUNDS(the_maximal_layouts_are_those_of_the_hardware, COUNT_OF(GEOMETRIES))
{
    fsim_error error;
    worked_inputs("", arena_format(test_arena(), GPUS(1, "%s"), GEOMETRIES[round].model));
    const struct cluster *cluster = cluster_load(test_arena(), "cluster.json", &error);
    struct census census = {&cluster->models.items[cluster->nodes.items[0].model], 0,
                            names_create(test_arena())};
    int before = names_count(census.mixes);
    layouts_each(census.model, GEOMETRIES[round].profiles, count_layout, &census);
    ck_assert_int_eq(census.layouts, GEOMETRIES[round].layouts);
    ck_assert_int_eq(names_count(census.mixes) - before, GEOMETRIES[round].mixes);
}

#define AT_ONCE "mig:layout=dynamic,reconfigure=0"

static const struct {
    const char *job, *parameters, *slice, *end;
} FITS[] = {
    {"1,interactive,50,10,9", "", "1g.10gb@6", "1200"},
    {"1,interactive,50,5,9", "", "1g.10gb@6", "1000"},
    {"1,interactive,50,5,9.5", "", "1g.20gb@6", "1000"},
    {"1,interactive,50,5,9.5", ",headroom=0", "1g.10gb@6", "1000"},
    {"1,serving,50,30,9", "", "2g.20gb@4", "1550"},
    {"1,serving,50,30,9", ",max_slowdown=2.6", "1g.10gb@6", "2600"},
    {"1,serving,50,30,9", ",max_slowdown=1.2", "3g.40gb@4", "1200"},
    {"1,serving,50,,9", "", "3g.40gb@4", "1666.667"},
    {"1,serving,,,9", "", "4g.40gb@0", "1750"},
    {"1,serving,50,5,40", "", "-", "1000"},
    {"1,serving,50,5,", "", "-", "1000"},
    {"2,serving,50,5,9", "", "-", "1000"},
    {"1,batch,50,5,9", "", "-", "1000"},
    {"1,batch,50,5,9", ",classes=batch", "1g.10gb@6", "1000"},
    {"1,serving,50,5,9", ",adoption=0", "-", "1000"},
};

TEST_ROUNDS(a_job_gets_the_smallest_slice_that_suits_it, COUNT_OF(FITS))
{
    worked_inputs(arena_format(test_arena(), HEADER "0,1000,%s\n", FITS[round].job),
                  GPUS(2, "A100-80"));
    worked_compare(arena_format(test_arena(), "-p it=" AT_ONCE "%s", FITS[round].parameters));
    ASSERT_RUNS("it", "slice", FITS[round].slice);
    ASSERT_RUNS("it", "end", FITS[round].end);
}

TEST(adoption_is_a_share_of_the_users)
{
    text_buffer trace = {0};
    text_append(test_arena(), &trace, "user," HEADER);
    for (int job = 0; job < 400; job++)
        text_append(test_arena(), &trace, "u%d,%d,1,1,serving,5,5,5\n", job / 2, job);
    worked_inputs(trace.items, GPUS(8, "A100-80"));
    worked_compare("-p it=" AT_ONCE ",adoption=0.25");
    ck_assert_double_eq_tol(worked_figure("it", "modules.mig.suited_jobs"), 100, 40);
    ck_assert_int_eq((int)worked_figure("it", "modules.mig.suited_jobs") % 2, 0);
}

TEST(carving_a_gpu_and_making_it_whole_take_time)
{
    worked_inputs(HEADER
                  "0,100,1,serving,5,5,5\n1000,100,1,serving,5,5,5\n2000,3600,1,batch,5,5,5\n",
                  GPUS(1, "H100-80"));
    worked_compare(
        "-p three=mig:layout=dynamic -p one=mig:layout=dynamic,reconfigure=1m --window all");
    ASSERT_STARTS("three", "180 1000 2180");
    ASSERT_STARTS("one", "60 1000 2060");
    ASSERT_FIGURE("one", "modules.mig.suited_batch_gpu_hours", 1);
}

TEST(a_static_layout_serves_slices_and_no_whole_gpu)
{
    worked_inputs(HEADER "0,100,1,serving,5,5,30\n0,100,1,serving,5,5,5\n0,100,1,serving,5,5,5\n0,"
                         "100,1,batch,5,5,5\n",
                  GPUS(1, "A100-80"));
    worked_compare("-p fifo -p it=mig:layout=3g.40gb/2g.20gb/1g.10gb,nodes=n1");
    ASSERT_STARTS("fifo", "0 100 200 300");
    ASSERT_STARTS("it", "0 0 0 -");
    ASSERT_RUNS("it", "gpus", "0.428571429 0.285714286 0.142857143");
    ck_assert(cJSON_IsTrue(worked_item("it", "incomplete")));
    ck_assert_str_eq(read_file("out/it/mig-parted.yaml"),
                     "version: v1\nmig-configs:\n  fleetsim-1:  # on n1\n    - devices: all\n      "
                     "mig-enabled: true\n      mig-devices:\n"
                     "        \"1g.10gb\": 1\n        \"2g.20gb\": 1\n        \"3g.40gb\": 1\n");
    run_ok("test ! -e out/fifo/mig-parted.yaml");
}

TEST(a_layout_that_cannot_be_is_refused)
{
    static const char *const FAULTS[][2] = {
        {"layout=4g.40gb/4g.40gb,nodes=n1", "4g.40gb"},  {"layout=1g.5gb,nodes=n1", "1g.5gb"},
        {"layout=3g.40gb", "needs its nodes"},           {"layout=3g.40gb,nodes=n2", "n2"},
        {"layout=dynamic,nodes=n1", "takes no 'nodes'"}, {"layout=dynamc", "auto, dynamic"}};
    worked_inputs(HEADER "0,100,1,serving,5,5,5\n", GPUS(1, "A100-80"));
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        ASSERT_HOLDS(worked_failure(2, arena_format(test_arena(), "-p mig:%s", FAULTS[i][0])),
                     FAULTS[i][1]);
}

static const char *notebooks(int count, const char *more)
{
    text_buffer trace = {0};
    text_append(test_arena(), &trace, HEADER "%s", more);
    for (int job = 0; job < count; job++)
        text_append(test_arena(), &trace, "0,3600,1,interactive,5,5,5\n");
    return trace.items;
}

TEST(auto_carves_the_last_nodes_for_the_usual_demand_and_spares_what_a_gang_needs)
{
    const char *cluster = "{'nodes': [{'names': 'n[1-4]', 'gpus': 1, 'model': 'A100-80'}]}";
    worked_inputs(notebooks(14, ""), cluster);
    worked_compare("-p mig -p first=mig:nodes=n1");
    ASSERT_FIGURE("mig", "wait.max", 0);
    ASSERT_HOLDS(read_file("out/mig/mig-parted.yaml"), "# on 'n[3-4]'\n");
    ASSERT_HOLDS(read_file("out/mig/mig-parted.yaml"), "\"1g.10gb\": 7\n");
    ASSERT_HOLDS(read_file("out/first/mig-parted.yaml"), "# on n1\n");
    worked_inputs(notebooks(14, "0,10,3,batch,,,\n"), cluster);
    worked_compare("-p mig");
    ASSERT_FIGURE("mig", "modules.mig.carved_nodes", 1);
}

TEST(auto_weighs_the_demand_of_the_window)
{
    worked_inputs(notebooks(14, "-9000000,10,1,batch,,,\n"),
                  "{'nodes': [{'names': 'n[1-4]', 'gpus': 1, 'model': 'A100-80'}]}");
    worked_compare("-p mig --window 0..+200d");
    ASSERT_FIGURE("mig", "modules.mig.carved_nodes", 2);
}

static int below(gsl_rng *random, int bound)
{
    return (int)gsl_rng_uniform_int(random, (unsigned long)bound);
}

static void write_random_site(gsl_rng *random)
{
    static const char *const MODELS[] = {"A100-80", "A100-40", "A30", "H200"};
    static const char *const PARTITIONS[] = {"'p'", "'q'", "'p', 'q'"};
    struct arena *arena = test_arena();
    text_buffer cluster = {0};
    text_buffer trace = {0};
    int models = 1 + below(random, 4);
    for (int group = 0, groups = 1 + below(random, 3); group < groups; group++)
        text_append(
            arena, &cluster,
            "%s{'names': 'g%d-[1-%d]', 'gpus': %d, 'cpus': %d, 'model': '%s', 'partitions': [%s]}",
            group ? "," : "", group, 1 + below(random, 3), 1 << below(random, 3),
            16 << below(random, 3), MODELS[below(random, models)], PARTITIONS[below(random, 3)]);
    text_append(arena, &trace, "job_id,partition,gpu_model,nodes,cpus," HEADER);
    for (int job = 0, large = below(random, 6); job < 80; job++)
        text_append(arena, &trace, "%d,%c,%s,%s,%d,%d,%d,%d,interactive,20,%d,%d\n", job,
                    "pq"[below(random, 2)], below(random, 8) ? "" : MODELS[below(random, models)],
                    job < large && below(random, 2) ? "2" : "",
                    job < large ? 1 + below(random, 100) : 1 + below(random, 20),
                    below(random, 1000), 1000 + below(random, 1000),
                    job < large ? 2 + below(random, 6) : 1, 1 + below(random, 20),
                    1 + below(random, 2 << below(random, 5)));
    worked_inputs(trace.items, arena_format(arena, "{'nodes': [%s]}", cluster.items));
}

/* Every line is one that nvidia-mig-parted's format allows, and every name is used once. */
static void assert_valid_mig_parted(const char *path)
{
    ck_assert(text_starts_with(read_file(path), "version: v1\nmig-configs:\n  fleetsim-1:"));
    ck_assert_str_eq(
        run_shell("tail -n +3 %s | grep -vxE '  fleetsim-[0-9]+:  # on .*|    - devices: all|      "
                  "mig-enabled: true|      mig-devices:|        \"[1-4]g\\.[0-9]+gb\": [1-7]';"
                  "grep -o 'fleetsim-[0-9]*' %s | sort | uniq -d",
                  path, path)
            .out,
        "");
}

TEST(auto_leaves_every_job_startable_and_prints_a_valid_file)
{
    int carving_sites = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        write_random_site(random_create(test_arena(), seed, 0));
        worked_compare("-p fifo -p mig --window all");
        ck_assert_msg(worked_figure("mig", "jobs.never_started") <=
                          worked_figure("fifo", "jobs.never_started"),
                      "seed %d", (int)seed);
        if (!json_get(worked_item("mig", "deployment"), "mig-parted"))
            continue;
        carving_sites++;
        assert_valid_mig_parted("out/mig/mig-parted.yaml");
        assert_audit_passes("trace.csv", "cluster.json", "out");
    }
    ck_assert_int_ge(carving_sites, 15);
}
