#include "fleetsim/fleetsim.h"
#include "support/worked.h"

#include <math.h>
#include <pthread.h>

static const char TRACE[] =
    "submit,duration,time_limit,gpus\n0,100,100,6\n1,100,100,8\n2,50,50,2\n";

static fsim_error error;

static fsim_request *request_both(void)
{
    worked_inputs(TRACE, ONE_NODE(8));
    fsim_request *request = fsim_request_create();
    ck_assert(fsim_request_add_trace(request, "trace.csv", &error));
    ck_assert(fsim_request_set(request, "cluster", "cluster.json", &error));
    ck_assert(fsim_request_set(request, "shake", "0", &error));
    ck_assert(fsim_request_set(request, "policy", "fifo", &error));
    ck_assert(fsim_request_set(request, "policy", "v1.2=backfill", &error));
    return request;
}

TEST(a_result_is_what_the_command_prints)
{
    fsim_request *request = request_both();
    fsim_result *result = fsim_compare(request, &error);
    fsim_request_destroy(request);
    ck_assert_int_eq(error.status, FSIM_OK);
    ck_assert(!strcmp(arena_format(test_arena(), "%s\n", fsim_result_json(result)),
                      run_ok("fleetsim compare trace.csv -c cluster.json -p fifo -p v1.2=backfill "
                             "--shake 0 --json")));
    ck_assert_str_eq(fsim_result_label(result, 1), "v1.2");
    ck_assert_ptr_null(fsim_result_label(result, 2));
    ASSERT_NEAR(fsim_result_figure(result, "fifo", "wait.mean"), 99);
    ASSERT_NEAR(fsim_result_figure(result, "v1.2", "versus_baseline.wait.mean.difference"), -66);
    ASSERT_NEAR(fsim_result_figure(result, "v1.2", "incomplete"), 0);
    ASSERT_NEAR(fsim_result_figure(result, NULL, "trace.jobs"), 3);
    ck_assert_str_eq(fsim_result_text(result, "v1.2", "versus_baseline.wait.mean.verdict"),
                     "better");
    ck_assert(isnan(fsim_result_figure(result, "fifo", "utilization")));
    ck_assert(isnan(fsim_result_figure(result, "fifo", "wait")));
    ck_assert(isnan(fsim_result_figure(result, "lifo", "wait.mean")));
    ck_assert_ptr_null(fsim_result_text(result, "fifo", "wait.mean"));
    fsim_result_destroy(result);
}

TEST(a_bad_option_is_refused_and_the_request_lives_on)
{
    fsim_request *request = request_both();
    ck_assert(!fsim_request_set(request, "replicsa", "5", &error));
    ck_assert_int_eq(error.status, FSIM_BAD_INPUT);
    ASSERT_HOLDS(error.remedy, "replicas");
    ck_assert(!fsim_request_set(request, "seed", NULL, &error));
    ck_assert(!fsim_request_set(request, "skip-bad-rows", "no", &error));
    ck_assert(fsim_request_set(request, "skip-bad-rows", NULL, NULL));
    fsim_result *result = fsim_compare(request, NULL);
    ck_assert_ptr_nonnull(result);
    fsim_result_destroy(result);
    fsim_request_destroy(request);
}

TEST(bad_input_comes_back_with_its_place)
{
    fsim_request *request = request_both();
    write_file("trace.csv", "submit,duration,gpus\n0,1,1\n0,1,many\n");
    ck_assert_ptr_null(fsim_compare(request, &error));
    ck_assert_int_eq(error.status, FSIM_BAD_INPUT);
    ck_assert_str_eq(error.file, "trace.csv");
    ck_assert_int_eq(error.line, 3);
    ASSERT_HOLDS(error.cause, "many");
    fsim_request_destroy(request);
}

TEST(nothing_is_taken_for_nothing)
{
    fsim_request *empty = fsim_request_create();
    ck_assert_ptr_null(fsim_compare(empty, &error));
    ASSERT_HOLDS(error.cause, "no trace");
    ck_assert(!fsim_request_add_trace(empty, NULL, &error));
    ck_assert(!fsim_request_set(NULL, "seed", "1", &error));
    ck_assert(!fsim_compare(NULL, NULL) && !fsim_result_json(NULL) && !fsim_result_label(NULL, 0));
    ck_assert(isnan(fsim_result_figure(NULL, NULL, NULL)));
    fsim_result_destroy(NULL);
    fsim_request_destroy(NULL);
    fsim_request_destroy(empty);
}

static void *compare_on_a_thread(void *request)
{
    return fsim_compare(request, NULL);
}

TEST(threads_may_compare_one_request)
{
    fsim_request *request = request_both();
    ck_assert(fsim_request_set(request, "replicas", "5", &error));
    pthread_t thread;
    void *theirs;
    ck_assert(!pthread_create(&thread, NULL, compare_on_a_thread, request));
    fsim_result *ours = fsim_compare(request, &error);
    ck_assert(!pthread_join(thread, &theirs));
    ck_assert(!strcmp(fsim_result_json(ours), fsim_result_json(theirs)));
    fsim_result_destroy(ours);
    fsim_result_destroy(theirs);
    fsim_request_destroy(request);
}

TEST(the_example_links_with_either_library_and_the_library_stays_silent)
{
    const char *const links[] = {"-L\"$B\" -Wl,-rpath,\"$B\" -lfleetsim",
                                 ("\"$B/libfleetsim.a\" " LINKED_LIBRARIES)};
    worked_inputs(TRACE, ONE_NODE(8));
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        run_ok("B='%s'; %s -I'%s' -o waits '%s' %s", BUILD_FOLDER, COMPILER, source_path("include"),
               source_path("docs/examples/waits.c"), links[i]);
        struct outcome outcome = run_shell("./waits trace.csv cluster.json priority backfill");
        ck_assert_str_eq(outcome.out, "priority: 198 s\nbackfill: 99 s\n");
        ck_assert_str_eq(outcome.err, ""); /* the command would warn about priority */
    }
    ck_assert_int_eq(run_shell("./waits trace.csv cluster.json backfil").status, 2);
}

TEST(the_libraries_export_only_the_public_names)
{
    const char *names = run_ok("{ nm -D --defined-only '%s'; nm -g --defined-only '%s'; } | "
                               "awk 'NF == 3 && $3 !~ /^(fsim_|_)/'",
                               build_path("libfleetsim.so"), build_path("libfleetsim.a"));
    ck_assert_str_eq(names, "");
    ck_assert_str_eq(fsim_version(), FSIM_VERSION);
}
