/* What every test file needs. TEST(name) { ... } registers itself in the suite of its file, and
 * runs in a process and an empty working folder of its own. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "base/json.h"

#include <check.h>

void test_register(const TTest *test, int rounds);

/* Runs the body `rounds` times, each on its own, with `round` counting from 0. */
#define TEST_ROUNDS(name, rounds)                                                                  \
    static void name(int round);                                                                   \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static const TTest test = {#name, name, __FILE__, __LINE__};                               \
        test_register(&test, rounds);                                                              \
    }                                                                                              \
    static void name(__attribute__((unused)) int round)

#define TEST(name) TEST_ROUNDS(name, 1)

#define ASSERT_NEAR(got, wanted) ck_assert_double_eq_tol(got, wanted, 1e-6)

#define ASSERT_HOLDS(text, part)                                                                   \
    ck_assert_msg(strstr(text, part), "'%s' is not in: %.1500s", part, text)

/* Ends with the test. */
struct arena *test_arena(void);

void write_file(const char *path, const char *text);
void write_bytes(const char *path, const void *bytes, size_t length);
const char *read_file(const char *path);
const cJSON *parse_json(const char *text);

/* Absolute paths: in the source tree, and in the folder of this build. */
const char *source_path(const char *relative);
const char *build_path(const char *relative);

/* Ends the test, which counts as neither passed nor failed. */
_Noreturn void test_skip(void);

/* A file of other publishers' data, which the project does not hold. Where it is absent the test
 * is skipped; with FLEETSIM_REQUIRE_DATA set, it fails. */
const char *shared_data_path(const char *relative);

struct outcome {
    int status;
    const char *out, *err;
};

/* A shell command, with this build's fleetsim first on the PATH. */
struct outcome run_shell(const char *format, ...) FSIM_PRINTF(1, 2);

/* As run_shell, and it must succeed. Gives its standard output. */
const char *run_ok(const char *format, ...) FSIM_PRINTF(1, 2);

#endif
