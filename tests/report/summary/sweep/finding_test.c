#include "study/sweep/choice.h"
#include "support/worked.h"

#include <string.h>

/* Eight jobs of a node and an hour arrive at once. With 0, 1, 3, 6 and 7 nodes added, the mean wait
 * is 3.5 h, 1.5 h, 30 min, 7.5 min and 0. A node costs 70,080 a year. */
static const char *sweep(const char *study, const char *options)
{
    text_buffer trace = {0};
    text_append(test_arena(), &trace, "submit,duration,gpus\n");
    for (int job = 0; job < 8; job++)
        text_append(test_arena(), &trace, "0,3600,8\n");
    worked_inputs(trace.items, "{'nodes': [{'names': 'n1', 'gpus': 8, 'model': 'x'}], "
                               "'models': {'x': {'price_per_hour': 1}}, 'currency': 'EUR'}");
    write_file("quoted",
               arena_format(test_arena(), "{%s'traces': 'trace.csv', %s}",
                            strstr(study, "'clusters'") ? "" : "'clusters': 'cluster.json', ",
                            study));
    return run_ok("tr \\' \\\" <quoted >study.json && fleetsim sweep study.json -q -o out %s >text "
                  "&& tr -s ' \\n' ' ' <text",
                  options);
}

#define NO_REPLICAS "'options': {'replicas': 0}, "
#define BUYING(nodes)                                                                              \
    NO_REPLICAS "'policies': ['fifo', 'buy=fifo+add:nodes={n}'], 'parameters': {'n': " nodes "}"

TEST(the_finding_takes_the_setting_at_which_the_curve_flattens)
{
    static const char HEADLINE[] = "Take “buy n=6”: it cuts the mean wait from 3.5 h to 7.5 min, "
                                   "for 420,480 EUR a year, without replicas";
    const char *text = sweep(BUYING("[9, 1, 7, 3, 6]"), "");
    ck_assert_msg(text_starts_with(text, HEADLINE), "%s", text);
    ASSERT_HOLDS(text, "What it means: Buy 6 nodes with 48 GPUs.");
    ASSERT_HOLDS(text, "It raises the cost a year from 0 EUR to 420,480 EUR.");
    ASSERT_HOLDS(text, "For less: “buy n=1” cuts the mean wait from 3.5 h to 1.5 h");
    ASSERT_HOLDS(text, "from 1.5 h at n=1 to 7.5 min at n=6, and flattens there: at n=9 it is 0 s");
    ASSERT_HOLDS(text, "Before you buy");
    ASSERT_HOLDS(read_file("out/report.html"), arena_format(test_arena(), "<h1>%s<", HEADLINE));
    const cJSON *json = parse_json(read_file("out/sweep.json"));
    ck_assert_str_eq(json_text(json, "finding"), HEADLINE);
    ck_assert_str_eq(json_text(json_get(json, "scenarios")->child, "take"), "buy n=6");
}

TEST(a_curve_that_is_still_falling_is_not_called_flat)
{
    ASSERT_HOLDS(sweep(BUYING("[1, 3, 6]"), ""),
                 "to 7.5 min at n=6, and has not flattened there. No larger value was tried.");
}

TEST(with_a_requirement_the_cheapest_setting_that_meets_it_is_taken)
{
    ASSERT_HOLDS(
        sweep(BUYING("[1, 3, 6, 7]"), "--require 'wait.max<=1h'"),
        "Take “buy n=3”: it meets wait.max<=1h, and cuts the mean wait from 3.5 h to 30.0");
    ASSERT_HOLDS(sweep(BUYING("[1, 3]"), "--require 'wait.max<=1d'"),
                 "Keep “fifo”: it meets the requirements at the least cost");
    const char *text = sweep(BUYING("[1, 3]"), "--require 'wait.max<=1m'");
    ASSERT_HOLDS(text, "No setting qualifies");
    ASSERT_HOLDS(text, "Ruled out: 3 settings, for breaking a requirement.");
}

TEST(gpus_with_no_price_are_not_free)
{
    write_file("bare.json", ONE_NODE(8));
    ASSERT_HOLDS(
        sweep(BUYING("[9, 7, 6, 1]") ", 'clusters': 'bare.json'", ""),
        "Take “buy n=6”: it cuts the mean wait from 3.5 h to 7.5 min, for GPUs that have no");
}

TEST(a_figure_that_the_baseline_lacks_is_not_compared_with_it)
{
    write_file("floors.json", "{\"nodes\": [{\"names\": \"n1\", \"gpus\": 8}], "
                              "\"teams\": [{\"name\": \"a\", \"floor\": 8}]}");
    write_file("teams.csv", "submit,duration,gpus,team\n0,1000,8,b\n100,50,8,a\n");
    write_file("study.json",
               "{\"traces\": \"teams.csv\", \"clusters\": \"floors.json\", \"policies\": "
               "[\"fifo\", \"soon=lend:reclaim=1m\"], \"objectives\": \"owner_wait\", \"options\": "
               "{\"replicas\": 0}}");
    ASSERT_HOLDS(run_ok("fleetsim sweep study.json"),
                 "Take “soon”: the owners' wait is 60 s, and is unknown for the baseline");
}

TEST(settings_that_cannot_be_told_apart_leave_the_baseline_in_place)
{
    const char *text = sweep("'policies': 'p={placer}', 'parameters': {'placer': ['spread', "
                             "'bestfit', 'firstfit']}, 'options': {'replicas': 2}",
                             "");
    ASSERT_HOLDS(text,
                 "Keep “p placer=spread”: the settings cannot be told apart by the mean wait.");
}

TEST(a_setting_that_refuses_work_or_reads_true_durations_is_never_taken)
{
    sweep(NO_REPLICAS "'policies': ['fifo', 'sjf:oracle=true', 'limits:max_gpus=4']", "");
    write_file("trace.csv", "submit,duration,gpus\n0,9000,8\n0,60,4\n0,60,4\n");
    const char *text = run_ok("fleetsim sweep study.json -q | tr -s ' \\n' ' '");
    ASSERT_HOLDS(text, "Keep “fifo”: no setting that qualifies clearly improves the mean wait");
    ASSERT_HOLDS(text, "1 setting, for reading true durations");
    ASSERT_HOLDS(text, "1 setting, for leaving more work unserved");
}

TEST(one_setting_is_taken_for_all_scenarios_only_if_it_suits_each)
{
    write_file("large.json", "{\"nodes\": [{\"names\": \"n[1-8]\", \"gpus\": 8}]}");
    ASSERT_HOLDS(
        sweep(BUYING("[1, 7]") ", 'clusters': {'a': 'cluster.json', 'b': 'cluster.json'}", ""),
        "Take “buy n=7” in both scenarios: it cuts the mean wait by 100%, for 490,560 EUR");
    const char *text = sweep(BUYING("[1, 7]") ", 'clusters': ['cluster.json', 'large.json']", "");
    ASSERT_HOLDS(text, "No one setting suits every scenario");
    ASSERT_HOLDS(text, "With large.json: Keep “fifo”");
}

TEST(a_line_joins_its_points_in_the_order_of_the_swept_value_and_labels_them)
{
    sweep(BUYING("[7, 1, 3]"), "");
    const char *page = read_file("out/report.html");
    const char *trade = strstr(page, "Mean wait against cost a year");
    ASSERT_HOLDS(trade, "points=\"14.02,62.50 42.05,87.50 98.11,100.00 \"");
    ASSERT_HOLDS(trade, ">fifo</text>");
    ASSERT_HOLDS(trade, "\">n=3</text>");
    ASSERT_HOLDS(strstr(page, "Mean wait against n<"),
                 "points=\"8.00,62.50 36.00,87.50 92.00,100.00 \"");
}

TEST(a_difference_must_pass_the_margin_and_no_seed_may_contradict_it)
{
    struct design design = {.seeds = {.count = 2}};
    struct grid grid = {&design};
    struct pareto pareto = {&grid};
    struct standing low = {.figures = &(struct spread){100, .margin = 3, (double[]){90, 110}}};
    struct standing near = {.figures = &(struct spread){104, .margin = 4, (double[]){94, 114}}};
    struct standing far = {.figures = &(struct spread){106, .margin = 4, (double[]){96, 116}}};
    struct standing mixed = {.figures = &(struct spread){120, .margin = 4, (double[]){80, 160}}};
    ck_assert_int_eq(standings_differ(&pareto, &near, &low, 0), 0);
    ck_assert_int_eq(standings_differ(&pareto, &far, &low, 0), 1);
    ck_assert_int_eq(standings_differ(&pareto, &low, &far, 0), -1);
    ck_assert_int_eq(standings_differ(&pareto, &mixed, &low, 0), 0);
}
