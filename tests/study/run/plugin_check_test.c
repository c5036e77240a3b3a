/* The check that a plug-in answers alike about the jobs that it calls alike. */
#include "reference/observe.h"
#include "study/run/plugin_check.h"
#include "support/worked.h"

#define GATE "static fsim_verdict f(void *s, const fsim_job *j, const fsim_ask *a)"
#define PLACE "static bool f(void *s, const fsim_job *j, fsim_view *v, fsim_cost *c)"
#define EVICTS "static void p(void *s, fsim_pass *terms) { terms->evict_for_all = true; }"

/* Each reads the job's class. */
static const struct {
    const char *hook, *code, *members, *stack;
} FAULTS[] = {
    {"filter", "static bool f(void *s, const fsim_job *j, int n) { return n || !j->job_class; }",
     ".filter = f", "mine"},
    {"admit",
     "static const char *f(void *s, const fsim_job *j, const fsim_ask *a)"
     "{ return j->job_class ? \"no\" : 0; }",
     ".admit = f", "mine"},
    {"gate", GATE "{ return j->job_class ? FSIM_OWED : FSIM_PASS; }", ".gate = f", "mine"},
    {"strict_queue",
     GATE "{ return FSIM_PASS; }"
          "static int q(void *s, const fsim_job *j, bool b) { return j->job_class; }",
     ".gate = f, .strict_queue = q", "mine"},
    {"place",
     PLACE "{ int n = h->next_node(v, j->job_class); h->assign(v, n < 0 ? 0 : n, FSIM_ANY_DEVICE);"
           "  return true; }",
     ".place = f", "mine+backfill"},
    {"victims",
     EVICTS "static void f(void *s, const fsim_job *j, const fsim_ask *a, bool owed)"
            "{ if (j->job_class && !j->starts) h->take(h, h->running_before(h, 0), 0); }",
     ".pass = p, .victims = f", "mine"},
    {"may_evict",
     EVICTS "static void v(void *s, const fsim_job *j, const fsim_ask *a, bool owed) {}"
            "static bool f(void *s, const fsim_job *j) { return j->job_class; }",
     ".pass = p, .victims = v, .may_evict = f", "mine"},
    {"protects",
     "static bool f(void *s, const fsim_job *victim, const fsim_job *j) { return !j->job_class; }",
     ".protects = f", "mine+preempt"},
    {"order", "static double f(void *s, const fsim_job *j) { return -(double)j->job_class; }",
     ".order = f, .flags = FSIM_KEYS_CHANGE", "mine"},
};

static void build_plugin(const char *code, const char *members)
{
    write_file("mine.c",
               arena_format(test_arena(),
                            "#include <fleetsim/policy.h>\nstatic _Thread_local const fsim_host *h;"
                            "static bool setup(void *s, const fsim_host *host) { return h = host; }"
                            "static uint64_t by_class(void *s, const fsim_job *j)"
                            "{ return j->job_class + 4 * j->starts; }\n%s\n"
                            "static const fsim_module M = {FSIM_MODULE, .name = \"mine\", "
                            ".setup = setup, %s};\nFSIM_PLUGIN(&M)\n",
                            code, members));
    run_ok("%s -std=c11 -shared -fPIC -I'%s' -o mine.so mine.c", COMPILER, source_path("include"));
}

/* Two jobs that differ only in class wait behind two others. */
static void write_inputs(void)
{
    worked_inputs("job_id,submit,duration,time_limit,gpus,class,priority\n"
                  "r1,0,100,100,8,batch,0\nr2,0,100,100,8,batch,0\n"
                  "ann,10,50,50,4,batch,1\nbob,10,50,50,4,interactive,1\n",
                  "{'nodes': [{'names': 'n[1-2]', 'gpus': 8}]}");
}

TEST_ROUNDS(a_hook_that_tells_alike_jobs_apart_is_named_until_alike_does_too, COUNT_OF(FAULTS))
{
    struct arena *arena = test_arena();
    const char *arguments =
        arena_format(arena, "--plugin mine.so -p fifo -p %s", FAULTS[round].stack);
    write_inputs();
    build_plugin(FAULTS[round].code, FAULTS[round].members);
    const char *said = worked_failure(3, arguments);
    ASSERT_HOLDS(said, "mine.so: the module 'mine' calls the jobs ");
    ck_assert_msg(strstr(said, "ann and bob") || strstr(said, "bob and ann"), "%s", said);
    ASSERT_HOLDS(said,
                 arena_format(arena, "an 'alike' hook that returns all that '%s' reads of a job",
                              FAULTS[round].hook));
    ASSERT_HOLDS(said, "they differ in class\n");
    run_ok("test ! -e out");

    build_plugin(FAULTS[round].code,
                 arena_format(arena, "%s, .alike = by_class", FAULTS[round].members));
    worked_compare(arguments);
}

TEST(the_check_can_be_left_out)
{
    write_inputs();
    build_plugin(FAULTS[0].code, FAULTS[0].members);
    worked_compare("--plugin mine.so -p mine --no-plugin-check");
}

TEST(every_command_that_replays_checks)
{
    write_inputs();
    build_plugin(FAULTS[0].code, FAULTS[0].members);
    run_ok("fleetsim size trace.csv -c cluster.json --plugin mine.so -p mine --target "
           "'wait.p95<=1h' 2>&1 | grep alike");
}

TEST(a_time_limit_is_no_part_of_what_makes_jobs_alike)
{
    build_plugin("static bool f(void *s, const fsim_job *j, int n)"
                 "{ return n || j->time_limit < FSIM_HOUR; }",
                 ".filter = f, .alike = by_class");
    worked_inputs("submit,duration,time_limit,gpus\n0,10,1m,1\n500,10,2h,1\n",
                  "{'nodes': [{'names': 'n[1-2]', 'gpus': 8}]}");
    const char *said = worked_failure(3, "--plugin mine.so -p mine");
    ASSERT_HOLDS(said, "its 'filter' lets only the first use the node n1");
    ASSERT_HOLDS(said, "make its 'alike' return");
    ASSERT_HOLDS(said, "they differ in time_limit");
}

TEST(a_placer_that_declines_one_job_may_not_doom_those_that_come_later)
{
    build_plugin(PLACE "{ if (j->job_class) return false;"
                       "  h->assign(v, h->next_node(v, 0), FSIM_ANY_DEVICE); return true; }",
                 ".place = f");
    worked_inputs("submit,duration,gpus,class\n0,10,1,serving\n50,10,1,serving\n99,10,1,batch\n",
                  ONE_NODE(8));
    ASSERT_HOLDS(worked_failure(3, "--plugin mine.so -p mine"),
                 "jobs 1 and 3 alike, but its 'place' finds room only for the second");
}

TEST(a_filter_may_not_change_its_mind_about_a_job)
{
    build_plugin("static bool f(void *s, const fsim_job *j, int n) { return !j->starts; }",
                 ".filter = f");
    worked_inputs("submit,duration,gpus\n0,100,1\n", ONE_NODE(8));
    ASSERT_HOLDS(worked_failure(3, "--plugin mine.so -p mine+limits:max_wall=60"),
                 "changed the answer of its 'filter' about the job 1");
}

TEST(a_gate_that_differs_only_for_a_while_is_found)
{
    build_plugin("static _Thread_local int held[8];" GATE
                 "{ return held[j->user] ? FSIM_REFUSE : FSIM_PASS; }"
                 "static void n(void *s, fsim_event e, const fsim_job *j)"
                 "{ held[j->user] += (e == FSIM_GRANTED) - (e == FSIM_RETURNED);"
                 "  if (e == FSIM_GRANTED || e == FSIM_RETURNED) h->regate(h, j->team); }",
                 ".gate = f, .notify = n");
    worked_inputs("submit,duration,gpus,user\n0,100,1,ann\n10,100,1,ann\n20,10,1,bob\n",
                  ONE_NODE(8));
    ASSERT_HOLDS(worked_failure(3, "--plugin mine.so -p mine"), "they differ in user");
}

TEST(a_gate_may_tell_teams_apart)
{
    build_plugin(GATE "{ return j->team ? FSIM_OWED : FSIM_PASS; }", ".gate = f");
    worked_inputs("submit,duration,gpus,team\n0,100,8,a\n1,100,8,a\n1,100,8,b\n", ONE_NODE(8));
    worked_compare("--plugin mine.so -p mine");
}

TEST(a_placer_that_draws_at_random_passes_and_draws_the_same_as_unchecked)
{
    build_plugin(PLACE "{ int n = h->next_node(v, (int)(4 * h->random(h)));"
                       "  h->assign(v, n < 0 ? h->next_node(v, 0) : n, FSIM_ANY_DEVICE);"
                       "  return true; }",
                 ".place = f");
    worked_inputs("submit,duration,gpus\n0,9,1\n0,9,1\n0,9,1\n0,9,1\n0,9,1\n0,9,1\n0,9,1\n0,9,1\n",
                  "{'nodes': [{'names': 'n[1-4]', 'gpus': 8}]}");
    worked_compare("--plugin mine.so -p mine");
    const char *checked = read_file("out/mine/runs.csv");
    worked_compare("--plugin mine.so -p mine --no-plugin-check");
    ck_assert_str_eq(read_file("out/mine/runs.csv"), checked);
}

/* As if all the built-in modules came from a plug-in. */
static const char *false_alarm(struct arena *arena, const struct scenario *scenario)
{
    settings more = {0};
    settings_add(arena, &more, "replicas", "0");
    struct observed run = observe(arena, scenario, more, NULL);
    if (run.failure)
        return run.failure;
    struct comparison comparison = *run.comparison;
    struct study study = *comparison.study;
    struct registry registry = {0};
    fsim_error error = {0};
    registry.modules = study.registry->modules;
    PUSH(arena, registry.plugins, (struct plugin){"built-in"});
    study.registry = &registry;
    comparison.study = &study;
    struct arrivals arrivals =
        workload_arrivals(arena, comparison.workload, (struct arrival_terms){0});
    return plugin_check(arena, &comparison, arrivals, &error)
               ? NULL
               : arena_format(arena, "%s: %s", error.cause, error.remedy);
}

TEST(the_built_in_modules_pass)
{
    scenarios_check(ANY_MODULES, 500, false_alarm);
}
