#include "base/csv_writer.h"
#include "base/number.h"
#include "support/test.h"

#include <math.h>

static fsim_error error;

static struct csv_writer *begin(void)
{
    return csv_writer_create(test_arena(), output_open(test_arena(), "x.csv", &error));
}

static const char *finish(struct csv_writer *writer)
{
    csv_end_row(writer);
    ck_assert(csv_writer_close(writer, &error));
    return read_file("x.csv");
}

TEST(numbers_are_exact_and_unknown_ones_are_empty)
{
    struct csv_writer *writer = begin();
    csv_put_row(writer, (const char *[]){"a", "b c", "d,\"e\"", NULL});
    csv_put_number(writer, -0.25);
    csv_put_number(writer, (double)NAN);
    csv_put_time(writer, 1500);
    csv_put_time(writer, FSIM_NEVER);
    csv_put_time(writer, TIME_UNKNOWN);
    csv_put_integer(writer, -7);
    csv_put_integer(writer, INT64_MAX);
    ck_assert_str_eq(finish(writer),
                     "a,b c,\"d,\"\"e\"\"\"\n-0.25,,1.5,,,-7,9223372036854775807\n");
}

TEST(text_stays_text_and_reads_back_exactly)
{
    static const char *const CELLS[][2] = {
        {"=cmd()", "'=cmd()"},
        {" @x", "' @x"},
        {"-1", "-1"},
        {"-1+2", "'-1+2"},
        {"'=x", "''=x"},
        {"'tis", "'tis"},
        {"\033[m", "'\\x1b[m"},
        {"a\\x41\n", "'a\\x5cx41\\x0a"},
        {"caf\xe9", "'caf\\xe9"},
        {"caf\xc3\xa9", "caf\xc3\xa9"},
        {"'\\x41", "''\\x5cx41"},
    };
    for (size_t i = 0; i < COUNT_OF(CELLS); i++) {
        struct csv_writer *writer = begin();
        csv_put_text(writer, CELLS[i][0]);
        ck_assert_str_eq(finish(writer), arena_format(test_arena(), "\"%s\"\n", CELLS[i][1]));
        ck_assert_str_eq(csv_unguard(arena_text(test_arena(), CELLS[i][1])), CELLS[i][0]);
    }
}

TEST(numbers_of_every_length_are_written_as_printf_would)
{
    struct csv_writer *writer = begin();
    text_buffer expected = {0};
    for (int64_t power = 1; power < TIME_LIMIT; power *= 10) {
        for (int64_t n = power - 1; n < 10 * power; n += n <= power ? 1 : n / 23 + 1) {
            csv_put_integer(writer, n * 9000);
            csv_put_time(writer, n);
            csv_put_rounded(writer, ((double)n + 0.25) / 1e6);
            text_append(test_arena(), &expected, "%lld,%.15g,%.15g,", (long long)n * 9000,
                        (double)n / 1e3, (double)n / 1e6);
        }
    }
    csv_put_indexes(writer, (int[]){0, 7, 12}, 3);
    text_append(test_arena(), &expected, "0 7 12\n");
    ck_assert(!strcmp(finish(writer), expected.items));
}

TEST(a_ready_cell_is_written_as_its_text_would_be)
{
    const char *texts[] = {"", "a", "=1+1", "a,b", "sixteen-letters!", "seventeen-letters", "\n"};
    const struct csv_cell *cells = csv_cells_create(test_arena(), texts, COUNT_OF(texts));
    struct csv_writer *writer = begin();
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        csv_put_text(writer, texts[i]);
    const char *expected = finish(writer);
    writer = begin();
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        csv_put_cell(writer, &cells[i]);
    ck_assert_str_eq(finish(writer), expected);
}
