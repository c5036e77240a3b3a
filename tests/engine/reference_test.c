/* The engine must give the plain replay's schedule, wait reasons and ledger. */
#include "reference/observe.h"
#include "support/worked.h"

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
