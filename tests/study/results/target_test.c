#include "study/results/target.h"
#include "support/test.h"

static const char POLICY[] =
    "{\"allocation\": 0.8, \"utilization\": null, \"wait\": {\"mean\": 90, \"p95\": 3600},"
    " \"replicas\": {\"wait.mean\": {\"mean\": 120, \"low\": 100, \"high\": 140}},"
    " \"by_team\": {\"a.b:c\": {\"wait\": {\"p95\": 10}}, \"x<y\": {\"wait\": {\"p95\": 70}},"
    "   \"absent\": {\"wait\": {\"p95\": null}, \"jobs\": {\"total\": 0}}}}";

static const char BASELINE[] =
    "{\"allocation\": 0.5, \"utilization\": null, \"wait\": {\"mean\": 100, \"p95\": 3000},"
    " \"by_team\": {\"a.b:c\": {\"wait\": {\"p95\": 5}}, \"x<y\": {\"wait\": {\"p95\": 70}}}}";

static bool read_one(const char *text, target_list *targets, fsim_error *error)
{
    settings given = {0};
    *targets = (target_list){0};
    settings_add(test_arena(), &given, "target", text);
    return targets_read(test_arena(), &given, "target", targets, error);
}

static struct attainment tested(const char *text)
{
    target_list targets;
    fsim_error error;
    ck_assert_msg(read_one(text, &targets, &error), "%s", error.cause);
    return target_test(test_arena(), targets.items, parse_json(POLICY), parse_json(BASELINE));
}

TEST(bounds_take_the_figures_own_units)
{
    static const char *const MET[] = {"wait.p95<=1h",
                                      "wait.p95 == 01:00:00",
                                      "plan:wait.p95<3601",
                                      "allocation>=80%",
                                      "allocation>0.5",
                                      "replicas.wait.mean.high<=140s",
                                      "by_team.x<y.wait.p95>1m",
                                      "by_team.a.b:c.wait.p95<=10"};
    static const char *const MISSED[] = {"wait.p95<1h",    "allocation>80%", "wait.p95=1",
                                         "utilization>=0", "utilization<=1", "nothing<=1"};
    for (size_t i = 0; i < COUNT_OF(MET); i++)
        ck_assert_msg(tested(MET[i]).met, "%s", MET[i]);
    for (size_t i = 0; i < COUNT_OF(MISSED); i++)
        ck_assert_msg(!tested(MISSED[i]).met, "%s", MISSED[i]);
}

TEST(the_mean_of_the_replicas_stands_for_a_figure)
{
    ASSERT_NEAR(tested("wait.mean<=100").value, 120);
    ASSERT_NEAR(measure_read(test_arena(), parse_json(POLICY), "wait.mean").margin, 20);
}

TEST(a_star_finds_the_group_that_is_worst_off)
{
    ck_assert_str_eq(tested("by_team.*.wait.p95<=1m").path, "by_team.x<y.wait.p95");
    ck_assert(!tested("by_team.*.wait.p95<=1m").met && tested("by_team.*.wait.p95<=2m").met);
    ASSERT_NEAR(tested("by_team.*.wait.p95>=0").value, 10);
}

TEST(a_bound_in_the_wrong_unit_is_refused)
{
    static const char *const FAULTS[] = {"utilization>=80",  "wait.p95<=5%",
                                         "ledger.lost<=10h", "jobs.evictions<=1m",
                                         "wait.p95",         "<=1",
                                         "wait.p95=<1h",     "wait.p95<=never",
                                         "wait.p95<=",       ""};
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        target_list targets;
        fsim_error error;
        ck_assert_msg(!read_one(FAULTS[i], &targets, &error), "%s", FAULTS[i]);
        ck_assert(error.status == FSIM_BAD_INPUT && *error.remedy);
    }
}

TEST(figures_have_a_good_direction_or_none)
{
    ck_assert_int_eq(figure_find(NULL, "by_team.a.wait.p99")->direction, LOWER_IS_BETTER);
    ck_assert_int_eq(figure_find(NULL, "ledger.idle_interactive")->direction, LOWER_IS_BETTER);
    ck_assert_int_eq(figure_find(NULL, "modules.add.yearly_cost")->direction, LOWER_IS_BETTER);
    ck_assert_int_eq(figure_find(NULL, "utilization")->direction, HIGHER_IS_BETTER);
    ck_assert_int_eq(figure_find(NULL, "allocation")->direction, NEITHER_IS_BETTER);
    ck_assert_int_eq(figure_find(NULL, "jobs.total")->direction, NEITHER_IS_BETTER);
}

static void assert_units(const cJSON *policy, const char *parent, enum unit unit)
{
    const cJSON *item;
    ck_assert_ptr_nonnull(figure_at(policy, parent)->child);
    cJSON_ArrayForEach (item, figure_at(policy, parent)) {
        const char *path = arena_format(test_arena(), "%s.%s", parent, item->string);
        ck_assert_msg(figure_find(NULL, path)->unit == unit, "%s", path);
    }
}

TEST(a_figure_has_the_unit_of_its_table_whatever_its_name)
{
    write_file("jobs.csv", "submit,duration,gpus,team\n0,60,1,a\n");
    const cJSON *results = parse_json(run_ok("fleetsim compare jobs.csv -p fifo --json"));
    const cJSON *policy = json_get(results, "policies")->child;
    for (int grouped = 0; grouped < 2; grouped++) {
        const char *lead = grouped ? "by_team.a." : "";
        assert_units(policy, arena_format(test_arena(), "%sledger", lead), UNIT_GPU_HOURS);
        assert_units(policy, arena_format(test_arena(), "%sjobs", lead), UNIT_COUNT);
        assert_units(policy, arena_format(test_arena(), "%swait", lead), UNIT_DURATION);
        assert_units(policy, arena_format(test_arena(), "%swait_reasons", lead), UNIT_DURATION);
    }
    ck_assert_int_eq(figure_find(NULL, "modules.mine.allocation")->unit, UNIT_AMOUNT);
    ck_assert_int_eq(figure_find(NULL, "ledger.idle_data_wait")->direction, LOWER_IS_BETTER);
}

TEST(a_bound_may_follow_the_baseline)
{
    static const char *const EXACT[] = {
        "wait.p95==baseline+10m",   "wait.p95==1.2*baseline",   "wait.p95 == Baseline * 1.2",
        "wait.p95==baseline + 20%", "wait.p95==2*baseline-40m", "wait.p95==baseline*1.1+300",
        "wait.mean==baseline+20",   "allocation==baseline+60%", "allocation==baseline+0.3"};
    for (size_t i = 0; i < COUNT_OF(EXACT); i++)
        ck_assert_msg(tested(EXACT[i]).met, "%s", EXACT[i]);
    ck_assert(!tested("wait.p95<=baseline").met);
    ck_assert(!tested("utilization>=baseline").met);
    static const char *const BAD[] = {"wait.p95<=2baseline",    "wait.p95<=baseline+",
                                      "wait.p95<=baselines",    "wait.p95<=x*baseline",
                                      "wait.p95<=2*baseline*2", "wait.p95<=baseline/2"};
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        ck_assert_msg(!read_one(BAD[i], &(target_list){0}, &(fsim_error){0}), "%s", BAD[i]);
}

TEST(each_group_is_held_to_its_own_figure_in_the_baseline)
{
    struct attainment worst = tested("by_team.*.wait.p95<=baseline");
    ck_assert(!worst.met);
    ck_assert_str_eq(worst.path, "by_team.a.b:c.wait.p95");
    ASSERT_NEAR(worst.bound, 5);
    ck_assert(tested("by_team.*.wait.p95<=2*baseline").met);
}
