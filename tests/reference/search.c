/* Runs a check over many scenarios, and cuts a failing one down. */
#include "reference/scenario.h"
#include "support/test.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t from_environment(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

/* In the same way, to judge by the first word: with fewer jobs, a stack may be refused. */
static bool fails(scenario_check *check, const struct scenario *scenario, const char *fault)
{
    struct arena *arena = arena_child(test_arena());
    const char *found = check(arena, scenario);
    bool failed = found && !strncmp(found, fault, strcspn(fault, " \n"));
    arena_destroy(arena);
    return failed;
}

/* Leaves out each item without which it still fails. Gives whether there was any. */
static bool thin_out(scenario_check *check, struct scenario *scenario, const char *fault,
                     text_list *list, size_t least)
{
    size_t before = list->count;
    for (size_t i = list->count; i-- && list->count > least;) {
        const char *item = list->items[i];
        size_t after = (--list->count - i) * sizeof item;
        memmove((void *)(list->items + i), (void *)(list->items + i + 1), after);
        if (fails(check, scenario, fault))
            continue;
        memmove((void *)(list->items + i + 1), (void *)(list->items + i), after);
        list->items[i] = item;
        list->count++;
    }
    return list->count < before;
}

static void show_smallest(struct arena *arena, scenario_check *check, struct scenario scenario,
                          uint64_t seed)
{
    const char *fault = check(arena, &scenario);
    /* At once, in case a smaller one never ends. */
    fprintf(stderr, "seed %" PRIu64 " fails under %s: %s\n", seed,
            text_join(arena, &scenario.modules, "+"), fault);
    for (bool smaller = true; smaller;) {
        smaller = thin_out(check, &scenario, fault, &scenario.modules, 0);
        smaller |= thin_out(check, &scenario, fault, &scenario.rows, 1);
    }
    fprintf(stderr, "seed %" PRIu64 ": -p %s%s%s\n%s\n%s\n%s\n%s\n", seed,
            text_join(arena, &scenario.modules, "+"), scenario.whole_window ? " --window all" : "",
            scenario.cut_overruns ? " --overrun cut" : "", scenario.cluster, SCENARIO_HEADER,
            text_join(arena, &scenario.rows, "\n"), check(arena, &scenario));
}

void scenarios_check(enum scenario_kind kind, uint64_t count, scenario_check *check)
{
    uint64_t first = from_environment("FLEETSIM_FIRST_SEED", 1);
    uint64_t most = from_environment("FLEETSIM_MOST_SHOWN", 1);
    uint64_t failures = 0;
    count = from_environment("FLEETSIM_SCENARIOS", count);
    for (uint64_t seed = first; seed < first + count && failures < most; seed++) {
        struct arena *arena = arena_child(test_arena());
        struct scenario scenario = scenario_draw(arena, kind, seed);
        if (check(arena, &scenario)) {
            show_smallest(arena, check, scenario, seed);
            failures++;
        }
        arena_destroy(arena);
    }
    ck_assert_msg(!failures, "a scenario fails; it is shown above");
}
