#include "base/input.h"
#include "base/limits.h"
#include "support/test.h"

#include <fcntl.h>
#include <unistd.h>

static fsim_error error;
static const char *encoding;

/* NULL if it fails. */
static const char *text_of(const char *path)
{
    struct input *input = input_open_encoded(test_arena(), path, encoding, &error);
    return input ? input_all(input, SIZE_MAX, &error) : NULL;
}

static void assert_refused(const char *command, const char *said)
{
    run_ok("(%s) >file", command);
    ck_assert_msg(!text_of("file"), "accepted: %s", command);
    ASSERT_HOLDS(arena_format(test_arena(), "%s; %s", error.cause, error.remedy), said);
    ck_assert_int_eq(error.status, FSIM_BAD_INPUT);
    ck_assert_str_eq(error.file, "file");
}

/* Long enough for every kind of character and line end to straddle two blocks. */
TEST(every_wrapping_gives_the_same_text)
{
    static const char *const WRAPPINGS[] = {
        "gzip -1 <plain",
        "zstd -q <plain",
        "head -c 1001 plain | gzip; tail -c +1002 plain | gzip",
        "head -c 1001 plain | zstd -q; tail -c +1002 plain | zstd -q",
        "gzip -1 <plain; head -c 700 /dev/zero",
        "tar c plain",
        "mkdir d; cp plain d; touch d/._plain; tar cz --format=pax d",
        "printf '\\357\\273\\277'; cat plain",
        "sed 's/$/\\r/' plain",
        "tr '\\n' '\\r' <plain",
        "sed 's/$/\\r/' plain | iconv -f UTF-8 -t UTF-16",
        "printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE plain",
        "iconv -f UTF-8 -t UTF-32 plain | gzip -1",
        "zstd -q --long=30 <plain",
        "xz -0 <plain",
        "head -c 1001 plain | xz -0; tail -c +1002 plain | xz -0",
        "head -c 1001 plain | bzip2; tail -c +1002 plain | bzip2",
        "tar c plain | xz -0",
        "tar cj plain",
        "zip -q - plain | cat",
        "zip -q0 stored.zip plain; cat stored.zip",
        "zip -qr d.zip d; cat d.zip",
        "gzip -1 <plain >\u00e9.gz; tar cz --format=pax \u00e9.gz",
        "cp plain \u00e9; LC_ALL=C.UTF-8 zip -q - \u00e9",
    };
    run_ok("seq 20000 | sed 's/$/,\u00e9\u4e2d\U0001f600/' >plain");
    const char *plain = read_file("plain");
    for (size_t i = 0; i < COUNT_OF(WRAPPINGS); i++) {
        run_ok("(%s) >file", WRAPPINGS[i]);
        const char *text = text_of("file");
        ck_assert_msg(text && !strcmp(text, plain), "%s: %s", WRAPPINGS[i], error.cause);
    }
}

TEST(lines_are_numbered_and_the_last_needs_no_end)
{
    write_file("file", "one\r\n\r\nthree");
    struct input *input = input_open(test_arena(), "file", &error);
    ck_assert_str_eq(input_peek(input, 100), "one\n\nthree");
    ck_assert_str_eq(input_line(input, NULL), "one");
    ck_assert_str_eq(input_line(input, NULL), "");
    ck_assert_str_eq(input_line(input, NULL), "three");
    ck_assert_int_eq(input_line_number(input), 3);
    ck_assert(!input_line(input, NULL) && input_finish(input, &error));
}

TEST(a_damaged_file_is_never_taken_for_a_short_one)
{
    run_ok("seq 50000 >plain; echo 1 >other");
    assert_refused("gzip <plain | head -c 9000", "truncated");
    assert_refused("gzip <plain | head -c -4", "truncated");
    assert_refused("zstd -q <plain | head -c 9000", "truncated");
    assert_refused("gzip <plain; echo more rows", "damaged");
    assert_refused("gzip <plain; head -c 9 /dev/zero; echo more rows", "damaged");
    assert_refused("tar c plain | head -c 9000", "truncated");
    assert_refused("tar c plain other", "more than one file");
    assert_refused("tar -c -b1 plain | head -c -1024", "truncated");
    assert_refused("tar c plain | xz -0 | head -c -4", "damaged");
    assert_refused("tar cz plain | head -c -4", "truncated");
    assert_refused("xz -0 <plain | head -c 2000", "damaged");
    assert_refused("xz -0 <plain; echo more rows of text", "damaged");
    assert_refused("bzip2 <plain | head -c 9000", "truncated");
    assert_refused("bzip2 <plain; echo more rows", "damaged");
    assert_refused("zip -q - plain | head -c 9000", "damaged");
    assert_refused("zip -q - plain other", "more than one file");
    assert_refused("zip -qP word - plain", "password");
    assert_refused("gzip <other | gzip | gzip | gzip", "3 times over");
    assert_refused("iconv -t UTF-16 plain | head -c -1", "truncated");
    assert_refused("cat plain; head -c 9 /dev/zero", "NUL");
    ck_assert_int_eq(error.line, 50001);
}

TEST(a_changed_byte_never_gives_other_text)
{
    const char *packers[] = {"gzip <plain",    "zstd -q <plain",  "xz -0 <plain", "bzip2 -1 <plain",
                             "zip -q - plain", "zip -q0 - plain", "tar cz plain", "tar cj plain"};
    run_ok("seq 30 >plain");
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        run_ok("%s >file", packers[i]);
        int file = open("file", O_RDWR);
        unsigned char byte;
        /* Without its first bytes it is no longer known for what it is. */
        for (off_t at = 10; pread(file, &byte, 1, at) == 1; at++) {
            struct arena *arena = arena_child(test_arena());
            ck_assert(pwrite(file, &(unsigned char){byte ^ 4U}, 1, at) == 1);
            const char *text = input_all(input_open(arena, "file", &error), SIZE_MAX, &error);
            ck_assert_msg(!text || !strcmp(text, read_file("plain")), "%s, at %ld", packers[i], at);
            ck_assert(pwrite(file, &byte, 1, at) == 1);
            arena_destroy(arena);
        }
        close(file);
    }
}

TEST(an_encoding_is_named_and_never_guessed)
{
    static const char *const NAMES[][2] = {
        {"UTF-16LE", "utf-16le"}, {"UTF-16LE", "utf16"},      {"UTF-16BE", "UTF_16_BE"},
        {"GB18030", "gb18030"},   {"UTF-16", "windows-1252"}, /* the mark has the say */
    };
    run_ok("seq 20000 | sed 's/$/,\u00e9\u4e2d\U0001f600/' >plain");
    assert_refused("iconv -f UTF-8 -t UTF-16LE plain", "--encoding utf-16le");
    assert_refused("iconv -f UTF-8 -t UTF-16BE plain", "--encoding utf-16le");
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        run_ok("iconv -f UTF-8 -t %s plain >file", NAMES[i][0]);
        encoding = NAMES[i][1];
        const char *text = text_of("file");
        ck_assert_msg(text && !strcmp(text, read_file("plain")), "%s: %s", encoding, error.cause);
    }
    write_file("file", "Jos\xe9");
    encoding = NULL;
    ck_assert_str_eq(text_of("file"), "Jos\xe9");
    encoding = "latin-1";
    ck_assert_str_eq(text_of("file"), "Jos\u00e9");
    encoding = "ascii//IGNORE";
    ck_assert(!text_of("file"));
    ASSERT_HOLDS(error.cause, "unknown encoding");
}

TEST(bytes_that_are_not_of_the_encoding_are_refused_at_their_line)
{
    encoding = "utf-16le";
    assert_refused("seq 50000 | iconv -t UTF-16LE; printf '\\0\\330a\\0'", "not utf-16le");
    ck_assert_int_eq(error.line, 50001);
    encoding = "windows-1252";
    assert_refused("printf 'a\\n\\201'; seq 50000", "not windows-1252");
    ck_assert_int_eq(error.line, 2);
}

TEST(every_command_that_reads_another_programs_files_takes_an_encoding)
{
    const char *inputs = source_path("tests/fuzz/inputs");
    const char *commands[] = {"convert site/sacct", "import-kube site/nodes-and-queue",
                              "import-slurm site", "convert jobs"};
    run_ok(
        "mkdir site jobs; cp '%s'/sacct/sacct '%s'/kueue/nodes-and-queue site; cp site/sacct jobs;"
        "echo NodeName=n1 CPUTot=8 Gres=gpu:4 >site/nodes.txt",
        inputs, inputs);
    const char *results[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        results[i] = run_ok("fleetsim %s -q", commands[i]);
    run_ok("for file in site/* jobs/*; do iconv -f UTF-8 -t UTF-16BE $file >x; mv x $file; done");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        ASSERT_HOLDS(run_shell("fleetsim %s", commands[i]).err, "give --encoding");
        ck_assert_str_eq(run_ok("fleetsim %s -q --encoding utf-16be", commands[i]), results[i]);
    }
}

TEST(what_is_not_text_is_named)
{
    assert_refused("echo x >'[Content_Types].xml'; zip -q - *.xml", "save the sheet as CSV");
    assert_refused("printf 'PAR1\\025'", "Parquet");
    ck_assert(!text_of("absent"));
    ASSERT_HOLDS(error.cause, "No such file");
}

TEST(a_line_may_be_as_long_as_the_limit_and_no_longer)
{
    run_ok("x() { head -c $1 /dev/zero | tr '\\0' x; echo; }; (x %d; x %d) >file", MAX_RECORD_BYTES,
           MAX_RECORD_BYTES + 1);
    struct input *input = input_open(test_arena(), "file", &error);
    size_t length;
    ck_assert(input_line(input, &length) && length == MAX_RECORD_BYTES);
    ck_assert(!input_line(input, &length) && !input_finish(input, &error));
    ASSERT_HOLDS(error.cause, "limit of 16 MiB");
    ck_assert_int_eq(error.line, 2);
}
