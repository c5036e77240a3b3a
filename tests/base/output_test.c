#include "base/output_folder.h"
#include "support/test.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static fsim_error error;

static struct output_folder *begin(struct arena *arena, const char *names, const char *text)
{
    struct output_folder *folder = output_folder_open(arena, "a/out", "results.json", &error);
    ck_assert_msg(folder, "%s", error.cause);
    text_list files = text_split(arena, names, ' ');
    for (size_t i = 0; i < files.count; i++)
        ck_assert(output_folder_save(arena, folder, files.items[i], text, &error));
    return folder;
}

static void write_results(const char *names, const char *text)
{
    ck_assert(output_folder_commit(begin(test_arena(), names, text), &error));
}

static const char *contents(void)
{
    return run_ok("cd a/out && find . -mindepth 1 ! -name '*.manifest' | LC_ALL=C sort | xargs");
}

TEST(a_file_is_replaced_only_when_it_is_closed)
{
    write_file("x.csv", "old");
    struct output *output = output_open(test_arena(), "x.csv", &error);
    output_format(output, "%s", "new");
    ck_assert_str_eq(read_file("x.csv"), "old");
    ck_assert(!output_open(test_arena(), "x.csv", &error));
    ASSERT_HOLDS(error.cause, "another fleetsim");
    ck_assert(output_close(output, &error));
    ck_assert_str_eq(read_file("x.csv"), "new");
}

TEST(a_file_keeps_its_permissions_and_the_links_to_it)
{
    run_ok("touch x && chmod 600 x && ln -s x link");
    ck_assert(output_save(test_arena(), "link", "new", &error));
    ck_assert_str_eq(run_ok("cat x; stat -c ' %%a' x"), "new 600\n");
}

TEST(a_write_that_fails_leaves_the_earlier_file)
{
    write_file("x.csv", "old");
    signal(SIGXFSZ, SIG_IGN);
    ck_assert(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20}));
    ck_assert(
        !output_save(test_arena(), "x.csv", arena_format(test_arena(), "%2000000d", 1), &error));
    ck_assert_int_eq(error.status, FSIM_FAILED);
    ck_assert_str_eq(read_file("x.csv"), "old");
    ck_assert(access(".x.csv.partial", F_OK));
}

TEST(a_wrong_path_is_bad_input)
{
    const char *paths[] = {"absent/x.csv", ".", ""};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        ck_assert(!output_open(test_arena(), paths[i], &error));
        ck_assert_int_eq(error.status, FSIM_BAD_INPUT);
    }
}

TEST(a_second_run_replaces_its_own_files_and_no_others)
{
    write_results("results.json one/jobs.csv two/jobs.csv three/jobs.csv", "first");
    write_file("a/out/two/notes", "mine");
    write_results("results.json one/jobs.csv", "second");
    ck_assert_str_eq(contents(), "./one ./one/jobs.csv ./results.json ./two ./two/notes\n");
    ck_assert_str_eq(read_file("a/out/one/jobs.csv"), "second");
}

TEST(sets_with_different_main_files_share_a_folder)
{
    struct output_folder *folder = output_folder_open(test_arena(), "a/out/", "trace.csv", &error);
    ck_assert(output_folder_save(test_arena(), folder, "trace.csv", "", &error));
    ck_assert(output_folder_commit(folder, &error));
    write_results("results.json", "");
    ck_assert_str_eq(contents(), "./results.json ./trace.csv\n");
}

TEST(no_name_leads_outside_or_onto_a_strangers_file)
{
    struct output_folder *folder = begin(test_arena(), "results.json", "");
    run_ok("touch a/out/mine && ln -s .. a/out/up");
    const char *names[] = {"mine", "mine/x", "../x", "x/../../x", "/x", "up/x", "", "x\ny"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ck_assert_msg(!output_folder_file(test_arena(), folder, names[i], &error), "%s", names[i]);
        ck_assert_int_eq(error.status, FSIM_BAD_INPUT);
    }
}

TEST(an_edited_manifest_reaches_nothing_outside)
{
    write_results("results.json", "");
    run_ok("cd a/out && cp results.json ../x && sed -i 'p; s, .*, ../x,' .results.json.manifest");
    write_results("results.json", "");
    ck_assert(!access("a/x", F_OK));
}

TEST(a_run_that_gives_up_leaves_no_folder)
{
    struct arena *arena = arena_child(test_arena());
    begin(arena, "results.json one/jobs.csv", "");
    arena_destroy(arena);
    ck_assert(access("a", F_OK));
}

TEST(a_commit_that_fails_puts_the_earlier_files_back)
{
    write_results("results.json one/jobs.csv", "first");
    ck_assert(!output_folder_commit(begin(test_arena(), "one/jobs.csv", "second"), &error));
    ck_assert_str_eq(run_ok("cat a/out/results.json a/out/one/jobs.csv"), "firstfirst");
}

TEST(a_killed_run_leaves_earlier_results_and_the_next_clears_up)
{
    write_results("results.json", "first");
    if (!fork()) {
        begin(test_arena(), "results.json one/jobs.csv", "second");
        raise(SIGKILL);
    }
    wait(NULL);
    ck_assert_str_eq(run_ok("cat a/out/*"), "first");
    write_results("results.json", "third");
    ck_assert_str_eq(contents(), "./results.json\n");
}

TEST(a_file_that_is_edited_during_the_run_is_not_replaced)
{
    write_results("results.json summary.csv", "first");
    struct output_folder *folder = begin(test_arena(), "results.json summary.csv", "second");
    write_file("a/out/summary.csv", "mine");
    ck_assert(!output_folder_commit(folder, &error));
    ck_assert_str_eq(run_ok("cat a/out/*"), "firstmine");
}

TEST(a_set_that_was_left_aside_is_put_back_even_by_a_run_that_gives_up)
{
    write_results("results.json one/jobs.csv two/jobs.csv", "first");
    run_ok("cd a/out && mkdir .results.json.earlier && cp -r * .results.json.earlier && "
           "rm results.json one/jobs.csv");
    struct arena *arena = arena_child(test_arena());
    begin(arena, "results.json", "second");
    arena_destroy(arena);
    ck_assert_str_eq(contents(), "./one ./one/jobs.csv ./results.json ./two ./two/jobs.csv\n");
    ck_assert_str_eq(run_ok("cat a/out/results.json a/out/*/*"), "firstfirstfirst");
}

TEST(standard_output_is_no_folder)
{
    ck_assert(!output_folder_open(test_arena(), "-", "results.json", &error));
    ASSERT_HOLDS(error.cause, "names a folder");
    run_ok("test ! -e ./-");
}
