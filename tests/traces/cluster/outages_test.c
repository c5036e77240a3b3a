/* Outages that are inferred from a record, against those that made it. */
#include "study/results/figures.h"
#include "support/recorded_site.h"

enum { HOUR = 3600, MANY_USERS = 200 };

#define HALF_A_DAY "'from': '5d', 'to': '5d12h'"
#define FOUR_DAYS "'from': '5d', 'to': '9d'"

/* With the stack given, since a search for it would take long and add nothing here. */
static const cJSON *inferred_outages(bool on_pool)
{
    worked_inputs("", arena_format(test_arena(), "{%s, 'policies': {'today': 'skip'}}",
                                   on_pool ? SITE_POOL : SITE_NODES));
    return json_get(
        parse_json(run_ok("fleetsim calibrate record.csv -c cluster.json --replicas 0 -o -")),
        "outages");
}

static const char *const TO_REPLAY[] = {"record.csv -p backfill+bestfit", "record.swf"};

TEST_ROUNDS(an_outage_of_the_whole_machine_is_found_again, 4)
{
    const char *kind = round / 2 ? "planned" : "drain";
    record_made_up_site(
        round, 0.8, MANY_USERS,
        arena_format(test_arena(), "%s, 'outages': [{'nodes': 'all', " HALF_A_DAY ", '%s': true}]",
                     round % 2 ? SITE_POOL : SITE_NODES, kind),
        "backfill+bestfit");
    const cJSON *outages = inferred_outages(round % 2);
    ck_assert_int_eq(cJSON_GetArraySize(outages), 1);
    ck_assert_str_eq(json_text(outages->child, "nodes"), "all");
    ck_assert(cJSON_IsTrue(json_get(outages->child, "inferred")));
    ck_assert_double_eq_tol(json_number(outages->child, "from"), 5 * SITE_DAY, 4 * HOUR);
    ASSERT_NEAR(json_number(outages->child, "to"), 5.5 * SITE_DAY);
    const cJSON *check = parse_json(run_ok("fleetsim validate %s --json", TO_REPLAY[round % 2]));
    ck_assert_double_lt(fabs(json_number(check, "error")), 0.15);
    ck_assert_double_gt(figure_number(check, "wait_split.down"), 0.05);
    ASSERT_HOLDS(worked_lines(json_get(check, "assumptions")),
                 "inferred from the trace, and not recorded: 1,");
}

TEST_ROUNDS(lost_capacity_is_found_again, 2)
{
    record_made_up_site(
        round, 0.8, MANY_USERS,
        round ? SITE_POOL ", 'outages': [{'nodes': 'all', 'gpus': 16, 'drain': true, " FOUR_DAYS
                          "}]"
              : SITE_NODES ", 'outages': [{'nodes': 'n[3-4]', 'drain': true, " FOUR_DAYS "}]",
        "backfill+bestfit");
    const cJSON *results =
        parse_json(run_ok("fleetsim compare %s --replicas 0 --json", TO_REPLAY[round]));
    ck_assert_double_eq_tol(figure_number(json_get(results, "policies")->child, "ledger.down"),
                            worked_figure("real", "ledger.down"), 0.1 * 16 * 4 * 24);
    ck_assert_double_lt(fabs(figure_number(results, "validation.error")), 0.2);
}

static const struct {
    double load;
    int users;
    const char *stack;
} ALWAYS_UP[] = {
    {0.05, MANY_USERS, "backfill"}, /* often empty */
    {1.1, MANY_USERS, "fifo"},
    {1.1, MANY_USERS, "skip+spread"},
    {0.9, 2, "backfill+limits:user_gpus=8"}, /* half of it is idle beside a long queue */
};

TEST_ROUNDS(quiet_hours_and_rules_are_not_taken_for_outages, COUNT_OF(ALWAYS_UP))
{
    record_made_up_site(round, ALWAYS_UP[round].load, ALWAYS_UP[round].users, SITE_NODES,
                        ALWAYS_UP[round].stack);
    ck_assert_ptr_null(inferred_outages(false));
    ck_assert_ptr_null(inferred_outages(true));
}

static double hours_down(const char *arguments)
{
    const cJSON *results = parse_json(run_ok("fleetsim compare --replicas 0 --json %s", arguments));
    double down = figure_number(json_get(results, "policies")->child, "ledger.down");
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(results, "policies"))
        ck_assert_int_eq(figure_number(policy, "ledger.down") > 0, down > 0);
    return down;
}

TEST(only_a_cluster_file_or_a_stack_named_for_an_swf_log_does_without_them)
{
    record_made_up_site(
        1, 0.8, MANY_USERS,
        SITE_POOL ", 'outages': [{'nodes': 'all', 'planned': true, " HALF_A_DAY "}]", "backfill");
    write_file("plain.json", ONE_NODE(32));
    ck_assert_double_gt(hours_down("record.swf"), 0);
    ck_assert_double_gt(hours_down("record.csv -p backfill"), 0);
    ASSERT_NEAR(hours_down("record.swf -p backfill"), 0);
    ASSERT_NEAR(hours_down("record.swf -c plain.json"), 0);
    run_ok("fleetsim advise record.swf --without all --replicas 0 --copies 2 -o advice");
    ASSERT_NEAR(hours_down("record.swf -p backfill -c advice/baseline/cluster.json"),
                hours_down("record.swf"));
    write_file("study.json",
               "{\"format\": 1, \"traces\": \"record.swf\", \"policies\": [\"backfill\"],"
               " \"options\": {\"replicas\": 0}}");
    run_ok("fleetsim sweep study.json -o swept && ! grep -r 'not recorded' swept");
}
