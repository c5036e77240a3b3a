/* Plug-ins: the example, and faulty ones. */
#include "support/worked.h"

static void build_plugin(const char *source)
{
    run_ok("%s -std=c11 -shared -fPIC -I'%s' -o plugin.so '%s'", COMPILER, source_path("include"),
           source);
}

TEST(the_example_holds_batch_work_until_the_evening)
{
    build_plugin(source_path("docs/examples/daycap.c"));
    worked_inputs("submit,duration,gpus,team,class\n"
                  "32400,12h,4,a,batch\n32400,1h,4,a,batch\n32400,1h,4,a,interactive\n"
                  "32400,1h,4,b,batch\n90000,1h,8,a,batch\n205200,1h,8,a,batch\n",
                  ONE_NODE(16));
    worked_compare("--plugin plugin.so -p fifo -p cap=backfill+daycap:gpus=4");
    ASSERT_STARTS("fifo", "32400 32400 32400 32400 90000 205200");
    ASSERT_STARTS("cap", "32400 64800 32400 32400 90000 237600");
    ASSERT_JOBS("cap", "wait_quota", "0 32400 0 0 0 32400");
    ASSERT_FIGURE("cap", "modules.daycap.evenings_with_a_queue", 2);
    ASSERT_HOLDS(read_file("out/results.json"), "\"plugin.so\"");
    ASSERT_HOLDS(run_ok("fleetsim policies daycap --plugin plugin.so"), "from=8h");
    ASSERT_HOLDS(worked_failure(2, "--plugin plugin.so -p daycap:from=20h"), "daycap: 'from'");
    ASSERT_HOLDS(worked_failure(3, "--plugin plugin.so --plugin plugin.so"), "'daycap' already");
}

#define NAMED "FSIM_MODULE, .name = \"faulty\""
#define KEEPS_HOST                                                                                 \
    "static const fsim_host *h;"                                                                   \
    "static bool setup(void *s, const fsim_host *host) { h = host; return true; }"
#define PLACE "static bool f(void *s, const fsim_job *j, fsim_view *v, fsim_cost *c)"
#define NOTIFY "static void f(void *s, fsim_event e, const fsim_job *j)"

static const struct {
    const char *code, *module, *complaint;
} FAULTS[] = {
    {"", ".size = sizeof(fsim_module) + 8, .parameter_size = sizeof(fsim_parameter)",
     "plugin.so: its module was built for another version"},
    {"", ".name = \"faulty\"", "plugin.so: its module was built for another version"},
    {"#undef FSIM_ENTRY\n#define FSIM_ENTRY fsim_plugin_v2\n", NAMED,
     "plugin.so: it has no fsim_plugin_v1"},
    {"", "FSIM_MODULE, .name = \"Faulty+\"", "plugin.so: a module's name must be"},
    {"static const fsim_parameter P[] = {{\"n\", FSIM_NUMBER, 8, \"1\", \"\"}, {0}};",
     NAMED ", .instance_size = 8, .parameters = P", "'faulty' declares its parameter 'n' wrongly"},
    {"static bool f(void *s, const fsim_host *h) { return false; }", NAMED ", .setup = f",
     "'faulty' failed to set up"},
    {"static double f(void *s, const fsim_job *j) { return __builtin_nan(\"\"); }",
     NAMED ", .order = f", "'faulty' gave a job an order key that is not a number"},
    {"static fsim_verdict f(void *s, const fsim_job *j, const fsim_ask *a) { return 77; }",
     NAMED ", .gate = f", "'faulty' gave a verdict"},
    {"static fsim_blocking f(void *s, const fsim_job *j, int64_t r) { return 77; }",
     NAMED ", .blocked = f", "'faulty'"},
    {"static void f(void *s, const fsim_job *j, fsim_shape *p) { p->gpus = -1; }",
     NAMED ", .shape = f", "'faulty' gave a job an amount"},
    {PLACE "{ return true; }", NAMED ", .place = f", "'faulty'"},
    {KEEPS_HOST PLACE "{ h->assign(v, 9, FSIM_ANY_DEVICE); return true; }",
     NAMED ", .setup = setup, .place = f", "'faulty'"},
    {KEEPS_HOST PLACE "{ h->assign(v, 0, FSIM_ANY_DEVICE); return true; }",
     NAMED ", .setup = setup, .place = f", "'faulty'"},
    {KEEPS_HOST NOTIFY "{ h->set_timer(h, h->now(h) - 1, NULL); }",
     NAMED ", .setup = setup, .notify = f", "'faulty' set a timer in the past"},
    {KEEPS_HOST NOTIFY "{ h->set_timer(h, h->now(h), NULL); }",
     NAMED ", .setup = setup, .notify = f", "'faulty' keeps setting timers"},
    {KEEPS_HOST NOTIFY "{ h->describe(h, &(fsim_figure){.name = \"x\"}); }",
     NAMED ", .setup = setup, .notify = f", "'faulty' described a figure without its size"},
    {KEEPS_HOST NOTIFY "{ h->describe(h, &(fsim_figure){sizeof(fsim_figure), \"x\", 77}); }",
     NAMED ", .setup = setup, .notify = f", "'faulty' gave a figure an unknown unit"},
    {KEEPS_HOST NOTIFY "{ h->release(h, j); }", NAMED ", .setup = setup, .notify = f",
     "'faulty' released a job outside its timer"},
};

TEST_ROUNDS(a_faulty_plugin_is_named_and_leaves_no_results, COUNT_OF(FAULTS))
{
    write_file("plugin.c", arena_format(test_arena(),
                                        "#include <fleetsim/policy.h>\n%s\n"
                                        "static const fsim_module M = {%s};\nFSIM_PLUGIN(&M)\n",
                                        FAULTS[round].code, FAULTS[round].module));
    build_plugin("plugin.c");
    worked_inputs("submit,duration,gpus\n0,10,8\n1,10,8\n1,10,4\n2,10,8\n20,10,8\n",
                  "{'nodes': [{'names': 'n[1-2]', 'gpus': 8}]}");
    const char *said = worked_failure(3, "--plugin plugin.so -p fifo -p faulty --threads 1");
    ASSERT_HOLDS(said, FAULTS[round].complaint);
    run_ok("test ! -e out");
}

TEST(a_file_that_is_no_plugin_is_named)
{
    worked_inputs("submit,duration,gpus\n0,10,8\n", ONE_NODE(8));
    ASSERT_HOLDS(worked_failure(2, "--plugin absent.so"), "absent.so: cannot read the plug-in");
    ASSERT_HOLDS(worked_failure(3, "--plugin trace.csv"), "trace.csv: cannot load the plug-in");
}

TEST_ROUNDS(a_placer_that_takes_less_room_but_not_more_is_reserved_for, 2)
{
    write_file("plugin.c", "#include <fleetsim/policy.h>\n" KEEPS_HOST PLACE
                           "{ if (*h->nodes_that_fit(v) == 6) return false;"
                           "  h->assign(v, h->next_node(v, 0), FSIM_ANY_DEVICE); return true; }\n"
                           "static const fsim_module M = {FSIM_MODULE, .name = \"picky\", "
                           ".setup = setup, .place = f};\nFSIM_PLUGIN(&M)\n");
    build_plugin("plugin.c");
    worked_inputs("submit,duration,time_limit,gpus\n0,100,100,1\n1,900,900,1\n",
                  "{'nodes': [{'names': 'n[1-3]', 'gpus': 1}], "
                  "'reservations': [{'nodes': 'n3', 'from': 500, 'to': 600}]}");
    worked_compare(round ? "--plugin plugin.so -p a=picky+backfill:whole_nodes=true"
                         : "--plugin plugin.so -p a=picky+backfill");
    ASSERT_STARTS("a", "0 100");
}
