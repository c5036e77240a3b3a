/* The engine must give the plain replay's schedule, wait reasons and ledger. */
#include "reference/observe.h"
#include "support/test.h"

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
