#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void write_bytes(const char *path, const void *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot write %s", path);
    ck_assert_uint_eq(fwrite(bytes, 1, length, file), length);
    ck_assert_int_eq(fclose(file), 0);
}

void write_file(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

const char *read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s", path);
    text_buffer text = {0};
    char chunk[1 << 16];
    size_t length;
    do {
        length = fread(chunk, 1, sizeof chunk, file);
        text_append_n(test_arena(), &text, chunk, length);
    } while (length == sizeof chunk);
    fclose(file);
    return text.items;
}

const cJSON *parse_json(const char *text)
{
    cJSON *document = cJSON_Parse(text);
    ck_assert_msg(document, "not JSON: %.500s", text);
    return json_own(test_arena(), document);
}

const char *source_path(const char *relative)
{
    return arena_format(test_arena(), "%s/%s", SOURCE_FOLDER, relative);
}

const char *build_path(const char *relative)
{
    return arena_format(test_arena(), "%s/%s", BUILD_FOLDER, relative);
}

const char *shared_data_path(const char *relative)
{
    const char *folder = getenv("FLEETSIM_DATA");
    const char *path = arena_format(test_arena(), "%s/%s",
                                    folder ? folder : source_path("../shared/data"), relative);
    if (!access(path, R_OK))
        return path;
    ck_assert_msg(!getenv("FLEETSIM_REQUIRE_DATA"), "the data set %s is missing", path);
    printf("skipped %s: the data set %s is not here\n", tcase_name(), relative);
    test_skip();
}

static struct outcome run(const char *command)
{
    int status = system(arena_format(
        test_arena(), "PATH='%s':$PATH; (%s\n) </dev/null >.out 2>.err", BUILD_FOLDER, command));
    ck_assert(WIFEXITED(status));
    return (struct outcome){WEXITSTATUS(status), read_file(".out"), read_file(".err")};
}

struct outcome run_shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = arena_vformat(test_arena(), format, arguments);
    va_end(arguments);
    return run(command);
}

const char *run_ok(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = arena_vformat(test_arena(), format, arguments);
    va_end(arguments);
    struct outcome outcome = run(command);
    ck_assert_msg(!outcome.status, "status %d from: %.500s\n%.1500s", outcome.status, command,
                  outcome.err);
    return outcome.out;
}
