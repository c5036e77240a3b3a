/* What the queue shares between jobs, and when it asks the modules again. */
#include "base/random.h"
#include "reference/observe.h"
#include "support/test.h"

/* `cells` is as in " submit=0 gpus=8". The other columns stay empty. */
static void add_row(struct arena *arena, struct scenario *scenario, const char *cells)
{
    text_list row = {0};
    for (const char *column = SCENARIO_HEADER; *column; column += *column == ',') {
        int length = (int)strcspn(column, ",");
        const char *cell = strstr(cells, arena_format(arena, " %.*s=", length, column));
        cell = cell ? cell + length + 2 : "";
        PUSH(arena, row, arena_format(arena, "%.*s", (int)strcspn(cell, " "), cell));
        column += length;
    }
    PUSH(arena, scenario->rows, text_join(arena, &row, ","));
}

static struct scenario scenario_of(struct arena *arena, const char *stack)
{
    struct scenario scenario = {
        "{\"levels\": [\"rack\"], \"slowdown\": {\"rack\": 1.3}, \"nodes\": ["
        "{\"names\": \"n[1-3]\", \"gpus\": 4, \"cpus\": 32, \"mem_gb\": 128, \"location\": "
        "[\"a\"]},"
        "{\"names\": \"n[4-5]\", \"gpus\": 4, \"cpus\": 24, \"mem_gb\": 96, \"location\": "
        "[\"b\"]}],"
        "\"teams\": [{\"name\": \"t0\", \"floor\": 8}, {\"name\": \"t1\", \"floor\": 4}]}"};
    PUSH(arena, scenario.modules, stack);
    return scenario;
}

static settings no_replicas(struct arena *arena)
{
    settings given = {0};
    settings_add(arena, &given, "replicas", "0");
    return given;
}

static int below(gsl_rng *random, unsigned bound)
{
    return (int)gsl_rng_uniform_int(random, bound);
}

static const char *const STACKS[] = {
    "fifo",
    "skip",
    "backfill",
    "backfill:depth=all",
    "backfill:depth=3,keep=true",
    "backfill:depth=all,interval=30s,whole_nodes=true",
    "backfill+topology",
    "backfill+fairshare",
    "backfill+lend",
    "backfill+preempt",
};

enum { STACK_COUNT = sizeof STACKS / sizeof *STACKS };

/* CPUs and memory both bind, so that often only a part of a range of shapes fits. */
TEST_ROUNDS(jobs_of_distinct_requests_get_the_reference_schedule, 2 * STACK_COUNT)
{
    struct arena *arena = test_arena();
    gsl_rng *random = random_create(arena, (uint64_t)round, 0);
    struct scenario scenario = scenario_of(arena, STACKS[round % STACK_COUNT]);
    for (int job = 0; job < 70; job++) {
        int gpus = below(random, 4) ? 1 : 8;
        int nodes = gpus == 8 ? 2 : 1;
        int duration = 60 + below(random, 600);
        int limit = duration + below(random, 300);
        int cpus = nodes * (5 + below(random, 12));
        int memory = nodes * (17 + below(random, 50));
        add_row(arena, &scenario,
                arena_format(arena,
                             " submit=%d duration=%d time_limit=%d gpus=%d cpus=%d mem_gb=%d"
                             " user=u%d team=t%d priority=%d",
                             15 * job, duration, limit, gpus, cpus, memory, job % 5, job % 2,
                             below(random, 3)));
    }
    struct observed engine = observe(arena, &scenario, no_replicas(arena), NULL);
    ck_assert_pstr_eq(engine.failure, NULL);
    engine.inputs.rules =
        rules_read(arena, stack_spell(arena, engine.comparison->policy_set->stacks.items));
    struct record reference = plain_replay(arena, &engine.inputs);
    ck_assert_pstr_eq(record_difference(arena, &engine.record, &reference), NULL);
}

/* Counts what it is asked: gates about the first two jobs, and trials. */
struct counter {
    int *gates, *trials;
};

static fsim_verdict count_gate(void *self, const fsim_job *job, const fsim_ask *ask)
{
    (void)ask;
    *((struct counter *)self)->gates += job->index < 2;
    return FSIM_PASS;
}

static void count_trial(void *self, const fsim_job *job, const fsim_ask *ask, bool owed)
{
    (void)job;
    (void)ask;
    (void)owed;
    ++*((struct counter *)self)->trials;
}

static bool never_evicts(void *self, const fsim_job *job)
{
    (void)self;
    (void)job;
    return false;
}

static const fsim_module COUNTER = {
    FSIM_MODULE,        .name = "counter",      .instance_size = sizeof(struct counter),
    .gate = count_gate, .victims = count_trial, .may_evict = never_evicts};

static const char *const GATED_STACKS[] = {"skip+quota", "skip+limits:user_gpus=16",
                                           "skip+preempt"};

/* One team's second job waits for its first, while fifty of another's come and go. */
TEST_ROUNDS(a_waiting_job_is_not_asked_about_when_others_cannot_change_the_answer, 3)
{
    struct arena *arena = test_arena();
    struct scenario scenario = scenario_of(arena, GATED_STACKS[round]);
    add_row(arena, &scenario, " submit=0 duration=9000 gpus=12 user=u0 team=t0");
    add_row(arena, &scenario, " submit=1 duration=60 gpus=12 user=u0 team=t0");
    for (int job = 1; job <= 50; job++)
        add_row(arena, &scenario,
                arena_format(arena, " submit=%d duration=60 gpus=1 user=u1 team=t1", 100 * job));
    int gates = 0;
    int trials = 0;
    struct counter counter = {&gates, &trials};
    struct observed run =
        observe(arena, &scenario, no_replicas(arena), &(struct module_use){&COUNTER, &counter});
    ck_assert_pstr_eq(run.failure, NULL);
    ck_assert_int_eq(trials, 0);
#ifndef CHECK_CACHES
    ck_assert_int_ge(gates, 2);
    ck_assert_int_le(gates, 6);
#endif
}
