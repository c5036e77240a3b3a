/* Runs every registered test. CK_RUN_SUITE=tests/base/number_test.c picks one file, and
 * CK_RUN_CASE=NAME one test. With SHARDS=N and SHARD from 1 to N, it runs every Nth. */
#include "support/test.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 300 };

static SRunner *runner;
static Suite *suite;
static const char *suite_file = "";
static char scratch[4096];
static struct arena *arena;
static int *skipped; /* shared with the tests' processes, since Check knows of no skipping */

struct arena *test_arena(void)
{
    return arena;
}

static void set_up(void)
{
    arena = arena_create();
    ck_assert_ptr_nonnull(arena);
    char *folder = arena_format(arena, "%s/XXXXXX", scratch);
    ck_assert(mkdtemp(folder) && !chdir(folder));
}

static void tear_down(void)
{
    arena_destroy(arena);
}

_Noreturn void test_skip(void)
{
    ++*skipped;
    tear_down();
    exit(EXIT_SUCCESS);
}

static bool is_in_this_shard(void)
{
    static long registered;
    const char *shard = getenv("SHARD");
    const char *shards = getenv("SHARDS");
    long count = shard && shards ? strtol(shards, NULL, 10) : 1;
    return count <= 1 || registered++ % count + 1 == strtol(shard, NULL, 10);
}

void test_register(const TTest *test, int rounds)
{
    if (!runner)
        runner = srunner_create(NULL);
    if (!is_in_this_shard())
        return;
    if (strcmp(suite_file, test->file) != 0) {
        suite_file = test->file;
        suite = suite_create(test->file);
        srunner_add_suite(runner, suite);
    }
    TCase *group = tcase_create(test->name);
    tcase_add_checked_fixture(group, set_up, tear_down);
    tcase_set_timeout(group, TIMEOUT_SECONDS);
    tcase_add_loop_test(group, test, 0, rounds);
    suite_add_tcase(suite, group);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int main(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/fleetsim-test-XXXXXX", temporary ? temporary : "/tmp");
    int flags = MAP_SHARED | MAP_ANONYMOUS;
    // cppcheck-suppress invalidFunctionArg ; an anonymous mapping has no file
    skipped = mmap(NULL, sizeof *skipped, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (skipped == MAP_FAILED || !mkdtemp(scratch)) {
        perror(scratch);
        return EXIT_FAILURE;
    }
    srunner_run_all(runner, CK_ENV);
    int run = srunner_ntests_run(runner);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    printf("%d passed, %d failed, %d skipped\n", run - failed - *skipped, failed, *skipped);
    return failed || !run ? EXIT_FAILURE : EXIT_SUCCESS;
}
