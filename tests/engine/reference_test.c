/* The engine must give the plain replay's schedule, wait reasons and ledger. */
#include "reference/observe.h"
#include "support/worked.h"

#include <string.h>

static const char *disagreement(struct arena *arena, const struct scenario *scenario)
{
    settings more = {0};
    settings_add(arena, &more, "replicas", "0");
    struct observed engine = observe(arena, scenario, more, NULL);
    if (engine.failure)
        return engine.failure;
    engine.inputs.rules =
        rules_read(arena, stack_spell(arena, engine.comparison->policy_set->stacks.items));
    struct record plain = plain_replay(arena, &engine.inputs);
    return record_difference(arena, &engine.record, &plain);
}

TEST(the_engine_agrees_with_the_plain_replay)
{
    scenarios_check(PLAIN_MODULES, 800, disagreement);
}

/* Slurm's backfill passes over jobs and skips beats. Tight bounds make that matter in a few jobs.
 */
static const char *disagreement_under_slurm(struct arena *arena, const struct scenario *drawn)
{
    static const char *const BOUNDS[] = {"window=3m", "window=8m,max_test=4",
                                         "window=4m,max_test=6",
                                         "window=15m,resolution=60,release=30", "max_test=9"};
    static const char *const RIVALS[] = {"backfill", "skip", "lend", "preempt"};
    struct scenario scenario = *drawn;
    scenario.modules = (text_list){0};
    for (size_t i = 0; i < drawn->modules.count; i++) {
        bool is_rival = false;
        for (size_t rival = 0; rival < COUNT_OF(RIVALS); rival++)
            is_rival |= text_starts_with(drawn->modules.items[i], RIVALS[rival]);
        if (!is_rival)
            PUSH(arena, scenario.modules, drawn->modules.items[i]);
    }
    const char *backfill = arena_format(arena, "backfill:depth=all,interval=30,whole_nodes=true,%s",
                                        BOUNDS[strlen(drawn->cluster) % COUNT_OF(BOUNDS)]);
    PUSH(arena, scenario.modules, backfill);
    const char *fault = disagreement(arena, &scenario);
    return fault ? arena_format(arena, "with %s: %s", backfill, fault) : NULL;
}

TEST(it_agrees_where_slurms_backfill_is_tightly_bounded)
{
    scenarios_check(PLAIN_MODULES, 200, disagreement_under_slurm);
}

/* The end at 100 asks for a pass, and the third job arrives only once the second is refused. */
TEST(a_job_that_joins_an_empty_queue_at_the_instant_of_a_main_pass_is_in_time_for_it)
{
    worked_inputs(
        "job_id,submit,eligible,start,duration,gpus,state,previous_attempt\n"
        "a,0,,0,100,1,COMPLETED,\nb,1,100,100,10,9,REQUEUED,\nc,2,,110,10,1,COMPLETED,b\n",
        ONE_NODE(8));
    worked_compare("-p mainpass");
    ASSERT_STARTS("mainpass", "0 - 100");
}

/* The last job would delay the fourth, until the third's start at 1000 comes into the window and
 * puts the fourth off. Nothing else happens in between. */
TEST(a_backfill_is_repeated_once_its_window_reaches_a_new_start)
{
    worked_inputs("submit,duration,time_limit,gpus\n"
                  "0,1000,1000,8\n0,500,500,8\n0,100,100,24\n0,2000,2000,16\n0,550,550,8\n",
                  "{\"nodes\": [{\"names\": \"n[1-3]\", \"gpus\": 8}]}");
    worked_compare("-p a=backfill:depth=all,interval=30,window=10m,whole_nodes=true");
    ASSERT_STARTS("a", "0 0 1000 1100 420");
}
