/* A plug-in describes its figures, and every command takes them as it says. */
#include "study/results/figure_table.h"
#include "support/worked.h"

#include <string.h>

/* Shortest first, at a price. No name gives its unit or its direction away. */
static const char PLUGIN[] =
    "#include <fleetsim/policy.h>\n"
    "struct toll { double rate; const fsim_host *host; };\n"
    "static const fsim_parameter P[] = {{\"rate\", FSIM_NUMBER, 0, \"1\", \"\"}, {0}};\n"
    "static const fsim_figure F[] = {\n"
    "  {sizeof *F, \"delay\", FSIM_UNIT_SECONDS, FSIM_LOWER_IS_BETTER, \"<b>Delay|\", \"of "
    "<b>\"},\n"
    "  {sizeof *F, \"fee\", FSIM_UNIT_MONEY_A_YEAR, FSIM_LOWER_IS_BETTER, 0, \"a year in fees\"},\n"
    "  {sizeof *F, \"joy\", FSIM_UNIT_SHARE, FSIM_HIGHER_IS_BETTER},\n"
    "  {sizeof *F, \"no_wait\", FSIM_UNIT_COUNT}};\n"
    "static bool setup(void *self, const fsim_host *host) {\n"
    "  double rate = ((struct toll *)self)->rate;\n"
    "  for (int i = 0; i < 8; i++) host->describe(host, &F[i % 4]);\n"
    "  host->figure(host, \"delay\", 5400 * rate);\n"
    "  host->figure(host, \"fee\", 700 * rate);\n"
    "  host->figure(host, \"no_wait\", rate);\n"
    "  host->team_figure(host, 0, \"joy\", 0.5 / rate);\n"
    "  return true; }\n"
    "static double order(void *self, const fsim_job *job) { return (double)job->time_limit; }\n"
    "static const fsim_module M = {FSIM_MODULE, .name = \"toll\", .parameters = P,\n"
    "  .instance_size = sizeof(struct toll), .setup = setup, .order = order};\n"
    "FSIM_PLUGIN(&M)\n";

#define COMPARE "fleetsim compare trace.csv -c cluster.json --plugin toll.so --replicas 3 "

static void prepare(void)
{
    write_file("toll.c", PLUGIN);
    run_ok("%s -std=c11 -shared -fPIC -I'%s' -o toll.so toll.c", COMPILER, source_path("include"));
    worked_inputs("submit,duration,time_limit,gpus,team\n0,5h,5h,8,a\n3600,20h,20h,8,a\n"
                  "7200,1h,1h,8,a\n7200,1h,1h,8,a\n7200,1h,1h,8,a\n",
                  ONE_NODE(8));
}

TEST(a_plugins_cost_shows_under_who_pays)
{
    prepare();
    const char *text = run_ok(COMPARE "-p fifo -p paid=toll -o out --details");
    ASSERT_HOLDS(text, "1.5 h of <b>. 700 a year in fees.");
    ASSERT_HOLDS(text, ", for 700 a year");
    const char *markdown = run_ok(COMPARE "-p fifo -p paid=toll --markdown");
    ASSERT_HOLDS(markdown, "1.5 h of &lt;b&gt;. 700 a year in fees.");
    ASSERT_HOLDS(markdown, "| &lt;b&gt;Delay\\| | fee |\n");
    ASSERT_HOLDS(markdown, "| 1.5 h | 700 |\n");
    const char *page = read_file("out/report.html");
    ASSERT_HOLDS(strstr(page, "Who pays"), "h of &lt;b&gt;.</li>\n<li>700 a year in fees.");
    ASSERT_HOLDS(page, "<th>&lt;b&gt;Delay|<th>fee");
    const cJSON *paid =
        json_get(parse_json(read_file("out/results.json")), "policies")->child->next;
    ck_assert_int_eq(cJSON_GetArraySize(json_get(paid, "module_figures")), 4);
}

static const char *verdict_on(const char *path, const char *tolerance)
{
    const cJSON *verdict = parse_json(run_ok(
        "fleetsim check dear --baseline cheap --tolerance %s=%s --json || true", path, tolerance));
    const cJSON *check;
    cJSON_ArrayForEach (check, json_get(verdict, "checks"))
        if (!strcmp(json_text(check, "name"), path))
            return json_text(check, "verdict");
    return "absent";
}

TEST(check_knows_units_and_directions_without_the_plugin)
{
    prepare();
    run_ok(COMPARE "-p it=toll -o cheap && " COMPARE "-p it=toll:rate=2 -o dear && rm toll.so");
    ASSERT_HOLDS(run_ok("fleetsim check cheap --require 'modules.toll.delay<=90m' --require "
                        "'modules.toll.by_team.a.joy>=50%%'"),
                 "modules.toll.delay is 1.5 h");
    ASSERT_HOLDS(run_ok("fleetsim check dear --require 'modules.toll.delay<=2h'; echo $?"),
                 "1 of 1 checks.\n1\n");
    ASSERT_HOLDS(run_ok("fleetsim check dear --require 'modules.toll.no_wait<=2h' 2>&1; echo $?"),
                 "cannot be '2h'");
    ASSERT_HOLDS(
        run_ok("fleetsim check dear --save b --tolerance modules.toll.fee=1h 2>&1; echo $?"),
        "'1h' is not a tolerance");
    ck_assert_str_eq(verdict_on("modules.toll.delay", "1h"), "failed");
    ck_assert_str_eq(verdict_on("modules.toll.delay", "2h"), "tolerated");
    ck_assert_str_eq(verdict_on("modules.toll.by_team.a.joy", "0.1"), "failed");
    ck_assert_str_eq(verdict_on("modules.toll.no_wait", "0"), "moved");
    run_ok("fleetsim check cheap --save saved.json --tolerance modules.toll.delay=1m && "
           "fleetsim check saved.json --require 'modules.toll.delay==90m'");
}

TEST(a_damaged_row_is_refused)
{
    prepare();
    run_ok(COMPARE "-p toll --json | sed 's/\"lower\"/\"less\"/' > results.json");
    ASSERT_HOLDS(run_ok("fleetsim check results.json --require 'gpus>0' 2>&1; test $? = 2"),
                 "a module's figure needs");
}

TEST(size_takes_a_target_in_the_figures_unit)
{
    prepare();
    ASSERT_HOLDS(run_ok("fleetsim size trace.csv -c cluster.json --plugin toll.so --replicas 0 "
                        "-p toll --sizes 1..2 --target 'modules.toll.delay<=2h' --details"),
                 "1.5 h");
}

static const char *sweep_for(const char *objective)
{
    write_file("study.json",
               arena_format(test_arena(),
                            "{\"traces\": \"trace.csv\", \"clusters\": \"cluster.json\", "
                            "\"policies\": [\"cheap=toll\", \"dear=toll:rate=2\"], \"options\": "
                            "{\"plugin\": \"toll.so\", \"replicas\": 0}, \"objectives\": \"%s\"}",
                            objective));
    return run_ok("fleetsim sweep study.json -o swept 2>&1; echo status $?");
}

TEST(a_sweep_ranks_by_the_direction_that_the_module_gives)
{
    prepare();
    for (int resumed = 0; resumed < 2; resumed++) {
        const char *text = sweep_for("modules.toll.delay");
        ASSERT_HOLDS(text, "Keep “cheap”");
    }
    ASSERT_HOLDS(sweep_for("max:modules.toll.delay"),
                 "Take “dear”: it raises modules.toll.delay from 1.5 h to 3.0 h");
    const char *refusal = sweep_for("modules.toll.no_wait");
    ASSERT_HOLDS(refusal, "is not known to be better lower or higher");
    ASSERT_HOLDS(refusal, "status 2");
}

/* As the results of release 1.0 have them, and the plug-ins written for it. */
TEST(a_figure_with_no_row_means_what_its_name_says)
{
    static const struct figure_row KNOWN[] = {
        {"modules.lend.slo_breaches", UNIT_COUNT, LOWER_IS_BETTER},
        {"modules.quota.owner_wait", UNIT_DURATION, LOWER_IS_BETTER},
        {"modules.burst.cost", UNIT_AMOUNT, LOWER_IS_BETTER},
        {"modules.burst.rented_gpu_hours", UNIT_AMOUNT, NEITHER_IS_BETTER},
        {"modules.fairshare.by_team.a.used_share", UNIT_SHARE, NEITHER_IS_BETTER},
    };
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++) {
        const struct figure_row *row = figure_find(NULL, KNOWN[i].path);
        ck_assert_msg(row->unit == KNOWN[i].unit && row->direction == KNOWN[i].direction, "%s",
                      KNOWN[i].path);
    }
}
