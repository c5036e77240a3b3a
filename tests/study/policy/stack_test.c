#include "study/policy/stack.h"
#include "support/test.h"

static fsim_error error;

/* NULL if it is refused. */
static const struct stack *stack_of(const char *text)
{
    static const char *const NAMED[][2] = {
        {"today", "fairshare:half_life=14d+backfill+bestfit+quota"},
        {"next", "today+lend"},
        {"skip", "skip+spread"},
        {"plain", "fifo"},
        {"loop", "pool+skip"},
        {"pool", "loop"},
        {"broken", "bakfill"}};
    settings named = {0};
    for (size_t i = 0; i < COUNT_OF(NAMED); i++)
        settings_add(test_arena(), &named, NAMED[i][0], NAMED[i][1]);
    struct stack_scope scope = {registry_load(test_arena(), &(settings){0}, &error), &named};
    struct stack *stack = NEW(test_arena(), struct stack);
    return stack_parse(test_arena(), &scope, text, stack, &error) ? stack : NULL;
}

static const char *const MEANINGS[][2] = {
    {"fifo", "fifo+firstfit"},
    {" backfill : depth = ALL + bestfit ", "fifo+backfill:depth=all+bestfit"},
    {"sjf+priority", "sjf+priority+firstfit"},
    {"expiry:idle=1-00:00:00,max_age=5400", "fifo+expiry:idle=1d,max_age=90m+firstfit"},
    {"expiry:idle=60m,classes=serving/batch", "fifo+expiry:classes=batch/serving+firstfit"},
    {"mig:nodes=g[1,3-4],adoption=0.5", "fifo+mig:nodes=g[1,3-4],adoption=0.5+firstfit"},
    {"today", "fairshare:half_life=14d+backfill+bestfit+quota"},
    {"today+lend", "fairshare:half_life=14d+backfill+bestfit+lend"},
    {"today+topology+skip", "fairshare:half_life=14d+skip+topology+quota"},
    {"today+fairshare:age=5", "fairshare:half_life=14d,age=5+backfill+bestfit+quota"},
    {"today+priority", "fairshare:half_life=14d+backfill+bestfit+quota+priority"},
    {"today+tiers", "tiers+fairshare:half_life=14d+backfill+bestfit+quota"},
    {"today+fifo", "fifo+backfill+bestfit+quota"},
    {"today+no-backfill+no-bestfit", "fairshare:half_life=14d+quota+firstfit"},
    {"today+no-fairshare+fairshare", "backfill+bestfit+quota+fairshare"},
    {"next+lend:reclaim=0", "fairshare:half_life=14d+backfill+bestfit+lend:reclaim=0"},
    {"plain+sjf", "sjf+firstfit"},
    {"skip", "fifo+skip+spread"},
};

TEST_ROUNDS(a_stack_means_what_the_manual_says, COUNT_OF(MEANINGS))
{
    const struct stack *stack = stack_of(MEANINGS[round][0]);
    ck_assert_msg(stack, "%s", error.cause);
    ck_assert_str_eq(stack_spell_briefly(test_arena(), stack), MEANINGS[round][1]);
}

TEST(every_module_is_spelled_so_that_it_reads_back)
{
    const struct registry *registry = registry_load(test_arena(), &(settings){0}, &error);
    for (size_t i = 0; i < registry->names.count; i++) {
        const char *text = stack_spell(test_arena(), stack_of(registry->names.items[i]));
        ck_assert_str_eq(stack_spell(test_arena(), stack_of(text)), text);
    }
    const char *large = stack_spell(test_arena(), stack_of("mig:max_slowdown=1e30"));
    ck_assert_str_eq(stack_spell(test_arena(), stack_of(large)), large);
}

static const char *const FAULTS[][2] = {
    {"", "empty"},
    {"fifo++skip", "name is missing"},
    {"fifo+", "name is missing"},
    {"backfil", "did you mean 'backfill'?"},
    {"tody+lend", "did you mean 'today'?"},
    {"lend+today", "can only come first"},
    {"today:depth=2", "takes no parameters"},
    {"lend:reclam=1m", "did you mean 'reclaim'?"},
    {"fifo:depth=1", "fifo takes no parameters"},
    {"backfill:depth=0", "a whole number of 1 or more, or all"},
    {"backfill:keep", "has no '='"},
    {"backfill:keep=1", "true or false"},
    {"backfill:depth=1,depth=2", "backfill:depth is given twice"},
    {"mig:classes=batch,serving", "join the items of a list with '/'"},
    {"mig:classes=", "some of batch/interactive/serving"},
    {"mig:adoption=50", "from 0 to 1"},
    {"fairshare:period=never", "a duration"},
    {"fairshare:algorithm=fair", "one of tree/classic"},
    {"expiry:idle=-1h", "a duration of 1s or more, or never"},
    {"lend+skip+lend", "named twice"},
    {"fifo+skip+backfill", "'skip' and 'backfill' both decide"},
    {"bestfit+topology", "'bestfit' and 'topology' both decide"},
    {"quota+lend", "'quota' and 'lend' both decide"},
    {"today+no-mig", "no 'mig' to remove"},
    {"loop", "'loop' is defined by itself"},
    {"broken+skip", "in the cluster's policy 'broken': unknown module"},
};

TEST_ROUNDS(a_bad_stack_is_refused_with_a_remedy, COUNT_OF(FAULTS))
{
    ck_assert_msg(!stack_of(FAULTS[round][0]), "%s", FAULTS[round][0]);
    ck_assert_int_eq(error.status, FSIM_BAD_INPUT);
    const char *said = arena_format(test_arena(), "%s; %s", error.cause, error.remedy);
    ASSERT_HOLDS(said, FAULTS[round][1]);
}

TEST(a_comma_between_modules_gets_the_right_sign_as_its_remedy)
{
    ck_assert_ptr_null(stack_of("backfill,bestfit"));
    ASSERT_HOLDS(error.remedy, "join modules with '+'");
}

TEST(stacks_that_evict_or_do_more_are_taken_for_the_slower)
{
    const char *rising[] = {"fifo", "backfill", "fairshare+backfill", "backfill+lend",
                            "fairshare+backfill+topology+mig+expiry+lend"};
    for (size_t i = 1; i < COUNT_OF(rising); i++)
        ck_assert_int_lt(stack_effort(stack_of(rising[i - 1])), stack_effort(stack_of(rising[i])));
}
