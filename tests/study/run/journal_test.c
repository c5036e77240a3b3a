#include "study/run/journal.h"
#include "support/test.h"

static void add(struct arena *arena, struct journal *journal, const char *key, const char *json)
{
    ck_assert(journal_add(arena, journal, key, parse_json(json), &(fsim_error){0}));
}

static double found(struct journal *journal, const char *key)
{
    return json_number(journal_find(test_arena(), journal, key), "x");
}

TEST(entries_outlast_a_line_that_was_cut_but_not_other_terms)
{
    fsim_error error;
    struct arena *run = arena_child(test_arena());
    struct journal *journal = journal_open(run, "j", "terms", &error);
    add(run, journal, "a", "{\"x\": 1}");
    add(run, journal, "b", "{\"x\": 22}");
    ASSERT_NEAR(found(journal, "b"), 22);
    ck_assert(!journal_open(run, "j", "terms", &error));
    ASSERT_HOLDS(error.cause, "another fleetsim");
    arena_destroy(run);
    run_ok("truncate -s -3 j");

    journal = journal_open(run = arena_child(test_arena()), "j", "terms", &error);
    ASSERT_NEAR(found(journal, "a"), 1);
    ck_assert(isnan(found(journal, "b")));
    add(run, journal, "b", "{\"x\": 3}");
    arena_destroy(run);

    ASSERT_NEAR(found(journal_open(run = arena_child(test_arena()), "j", "terms", &error), "b"), 3);
    arena_destroy(run);
    ck_assert(isnan(found(journal_open(test_arena(), "j", "other", &error), "a")));
}
