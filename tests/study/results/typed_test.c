/* The table of figures and the typed results keep up with what results.json holds. */
#include "study/results/typed.h"
#include "support/worked.h"

#include <string.h>

static const cJSON *compared(void)
{
    run_ok("fleetsim generate -q --gpus 32 --days 3 --load 1.2 -o .");
    return parse_json(
        run_ok("fleetsim compare -q trace.csv -c cluster.json --replicas 2 --json -p today -p "
               "all=today+fairshare+backfill+mig+expiry+lend:serving=true+rightsize+add:price=9+"
               "burst:price_per_hour=1"));
}

static void assert_rows(const figure_list *modules, const cJSON *object, const char *lead)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, object) {
        const char *path = arena_format(test_arena(), "%s%s", lead, item->string);
        /* The first is keyed by a cause, and the others are made from two policies. */
        if (!strcmp(path, "unserved") || !strcmp(path, "added_costs") ||
            !strcmp(path, "no_longer_held") || !strcmp(item->string, "freed_gpu_hours"))
            continue;
        if (cJSON_IsObject(item))
            assert_rows(modules, item, arena_format(test_arena(), "%s.", path));
        const struct figure_row *row = figure_find(modules, path);
        ck_assert_msg(!cJSON_IsNumber(item) || (*row->path && *row->path != '*'), "%s", path);
    }
}

TEST(every_number_of_a_policy_has_a_row)
{
    const struct results *results = results_read(test_arena(), compared());
    EACH_POLICY (results, policy)
        assert_rows(&results->modules, policy->json, "");
}

TEST(a_typed_figure_is_the_one_at_its_path)
{
    const struct results *results = results_read(test_arena(), compared());
    const struct policy_result *all = &results->policies.items[1];
    const struct group_result *team = all->groups[BY_TEAM].items;
    const char *own = arena_format(test_arena(), "by_team.%s.", team->name);
    const char *shares = arena_format(test_arena(), "modules.fairshare.%s", own);
    const struct {
        double value;
        const char *lead, *path;
    } PAIRS[] = {
        {all->gpus, "", "gpus"},
        {all->installed_gpu_hours, "", "installed_gpu_hours"},
        {all->figures[HEADLINE_WAIT_P95], "", "wait.p95"},
        {all->replicas[HEADLINE_LOST].high, "", "replicas.ledger.lost.high"},
        {all->changes[HEADLINE_STRANDED].low, "", "versus_baseline.stranded.low"},
        {all->weeks_held, "", "versus_baseline.wait.mean.weeks_held"},
        {all->jobs[COUNT_SLOWED], "", "costs.slowed_jobs"},
        {all->ledger[LEDGER_BUSY], "", "ledger.busy"},
        {all->waited[REASON_ORDER], "", "wait_reasons.order"},
        {all->unserved_share, "", "unserved_share"},
        {all->no_longer_held.high, "", "no_longer_held.high"},
        {all->most_freed_gpu_hours, "", "modules.expiry.freed_gpu_hours.high"},
        {all->suited_batch_gpu_hours, "", "modules.mig.suited_batch_gpu_hours"},
        {all->gpus - results->about->cluster.gpus, "", "modules.add.gpus"},
        {team->jobs, own, "jobs.total"},
        {team->longest_wait, own, "wait.max"},
        {team->mean_wait, own, "replicas.wait.mean.mean"},
        {team->wait_change.difference, own, "versus_baseline.wait.mean.difference"},
        {team->used_share, shares, "used_share"},
    };
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        const char *path = arena_format(test_arena(), "%s%s", PAIRS[i].lead, PAIRS[i].path);
        ck_assert_msg(PAIRS[i].value == figure_number(all->json, path), "%s", path);
    }
    ck_assert(results->policies.items->is_baseline && !all->is_baseline);
    ck_assert(isnan(results->policies.items->changes[HEADLINE_WAIT_MEAN].difference));
    ck_assert_ptr_eq(policy_group(all, BY_TEAM, team->name), team);
    ck_assert_ptr_null(policy_group(all, BY_TEAM, "nobody"));
}

TEST(reports_know_a_figure_whichever_module_gives_it)
{
    const cJSON *document = parse_json(
        "{\"policies\": [{\"by_team\": {\"a\": {}, \"b\": {}}, \"modules\": {\"other\": {}, "
        "\"mine\": {\"carved_nodes\": 3, \"by_team\": {\"a\": {\"entitled_share\": 0.25}}}}}]}");
    const struct policy_result *policy = results_read(test_arena(), document)->policies.items;
    ASSERT_NEAR(policy->carved_nodes, 3);
    ASSERT_NEAR(policy_group(policy, BY_TEAM, "a")->entitled_share, 0.25);
    ck_assert(!policy_group(policy, BY_TEAM, "b")->has_shares);
}

/* Over 10 replicas, a change of 1.1 margins has a p-value of 0.034, and one of 3 margins 0.00008.
 */
static const char *verdict_among(int others, double change, double of_others)
{
    text_buffer teams = {0};
    for (int i = 0; i <= others; i++) {
        double mean = i ? of_others : change;
        text_append(test_arena(), &teams,
                    "%s\"t%d\": {\"versus_baseline\": {\"wait.mean\": {\"difference\": %g, "
                    "\"low\": %g, \"high\": %g, \"verdict\": \"%s\"}}}",
                    i ? "," : "", i, mean, mean - 1, mean + 1, mean > 1 ? "worse" : "unclear");
    }
    const char *document = arena_format(
        test_arena(), "{\"replicas\": 10, \"policies\": [{\"by_team\": {%s}}]}", teams.items);
    const struct results *results = results_read(test_arena(), parse_json(document));
    return results->policies.items->groups[BY_TEAM].items->wait_change.verdict;
}

TEST(one_group_of_many_that_barely_passes_its_interval_may_be_chance)
{
    ck_assert_str_eq(verdict_among(0, 1.1, 0), "worse");
    ck_assert_str_eq(verdict_among(1, 1.1, 0.1), "unclear");
    ck_assert_str_eq(verdict_among(300, 1.1, 0.1), "unclear");
    ck_assert_str_eq(verdict_among(300, 3, 0.1), "worse");
    ck_assert_str_eq(verdict_among(300, 1.1, 2), "worse");
    ck_assert_str_eq(verdict_among(300, 1.1, -2), "unclear");
    ck_assert_str_eq(verdict_among(300, 0.9, 2), "unclear");
}

TEST(the_preamble_is_what_the_document_says)
{
    const struct preamble *about = preamble_read(
        test_arena(),
        parse_json(
            "{\"trace\": {\"format\": \"swf\", \"gpu_hours\": 8, \"measured_gpu_hours\": 2,"
            "\"merged\": {\"step\": 7}, \"dropped\": {\"a\": 1, \"b\": 2},"
            "\"gpu_hours_by_cause\": {\"dropped\": {\"b\": 5}}}, \"warnings\": [3, \"w\"],"
            "\"validation\": {\"verdict\": \"rough\", \"recorded\": {\"wait\": {\"p95\": 9}}}}"));
    ck_assert_str_eq(about->unit, "processor");
    ASSERT_NEAR(about->trace.coverage, 0.25);
    ASSERT_NEAR(about->trace.dropped_rows, 3);
    ASSERT_NEAR(about->trace.fates.items[2].gpu_hours, 5);
    ASSERT_NEAR(about->validation.recorded.figures[HEADLINE_WAIT_P95], 9);
    ASSERT_HOLDS(about->validation.caution, "rough");
    ck_assert(about->warnings.count == 1 && isnan(about->trace.telemetry.samples) &&
              !about->targets.count);
}

/* A policy that turns from a gain in 3 weeks to a loss in 4 has not improved. */
TEST(weeks_have_no_good_direction)
{
    ck_assert(figure_find(NULL, "versus_baseline.wait.mean.weeks")->direction == NEITHER_IS_BETTER);
    ck_assert(figure_find(NULL, "versus_baseline.wait.mean.weeks_held")->direction ==
              NEITHER_IS_BETTER);
}
