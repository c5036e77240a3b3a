#include "support/loading.h"
#include "support/test.h"

static const char CLEAN[] = "job_id,submit,duration,gpus,team,mem_gb,gpu_util\n"
                            "a,1775203200,5400,0.5,x y,1536.5,37\n"
                            "b,1776067200,60,16,z,16,\n";

TEST(a_table_as_people_save_it_gives_the_same_jobs)
{
    static const char *const SAVED[] = {
        "job_id;submit;duration;gpus;team;mem_gb;gpu_util\r\n"
        "a;03.04.2026 08:00;5.400;0,5;x y;1.536,5;37\r\nb;13.04.2026 08:00;60;16;z;16;\r\n",

        "\ufeffJOB ID\tSubmit Time\tRun Time\tNum GPU\tVC\tMem (GB)\tGPU util %\n"
        "a\t4/3/2026 8:00 AM\t1:30:00\t0.5\tx y\t1,536.5\t37%\n"
        "b\t4/13/2026 8:00 AM\t0:01:00\t16.0\tz\t16\tN/A",

        "Jobs of April, by team\n\n,,,,,,\njob_id,submit,duration,gpus,team,mem_gb,gpu_util\n\n"
        "\"a\",\"2026-04-03T10:00+02:00\",\"90m\",\"0.5\",\"x y\",\"1536.5 GiB\",\"37\"\n,,,,,,\n"
        "# a remark\n b , 1776067200 , 60 , 16 ,\u00a0z\u00a0, 16384 MiB , - "
        ",,\nTotal,,5460,16.5,,,\n",

        "| gpus | job_id | submission_time | duration_min | team | mem_mb | gpu_util |\n"
        "|---:|---|---|---|---|---|---|\n| .5 | a | 03/04/2026 08:00 | 90 | x y | 1573376 | 37 |\n"
        "| 16 | b | 13/04/2026 08:00 | 1 | z | 16384 | |\n",

        "sep=;\njob_id;submit;duration;gpus;team;mem_gb;gpu_util\n"
        "a;1775203200;PT1H30M;5e-1;x y;1 536,5;37 %\n"
        "job_id;submit;duration;gpus;team;mem_gb;gpu_util\n"
        "b;1776067200;0 days 00:01:00;16;z;16;NaN\n",
    };
    const char *wanted = trace_as_text(load_text(CLEAN, ""));
    for (size_t i = 0; i < COUNT_OF(SAVED); i++)
        ck_assert_str_eq(trace_as_text(load_text(SAVED[i], "")), wanted);
}

TEST(blanks_can_part_the_cells)
{
    ASSERT_NEAR(gpu_hours_of(load_text("submit  duration gpus\n 0   3600\t2\n", "")), 2);
}

TEST(a_quoted_cell_keeps_separators_quotes_and_line_breaks)
{
    const struct trace *trace =
        load_text("submit,name,duration,gpus\n0,\"a,\"\"b\"\"\nc\",1,1\n0,5\" disk,1,1\n", "");
    ck_assert_str_eq(trace_text(trace, 0, TEXT_NAME), "a,\"b\"\nc");
    ck_assert_str_eq(trace_text(trace, 1, TEXT_NAME), "5\" disk");
}

TEST(stray_quotes_never_swallow_rows)
{
    static const char *const ENDS[] = {"\n", "\"\n"};
    for (size_t i = 0; i < COUNT_OF(ENDS); i++) {
        const char *text = arena_format(
            test_arena(), "submit,duration,gpus,name\n0,1,1,\"a\n0,1,1,b\n0,1,1,c%s", ENDS[i]);
        ASSERT_HOLDS(refusal_of_text(text, "skip-bad-rows"), "t:2: a quote is not closed");
    }
}

TEST(a_second_header_never_hides_the_rows_above_it)
{
    ASSERT_HOLDS(
        refusal_of_text("submit,duration,gpus\n1,2,3\njob_id,submit,duration,gpus\na,7,8,9\n", ""),
        "t:3: the row has 4 cells");
    ASSERT_HOLDS(refusal_of_text("submit,duration,gpus\n1,2,3\ngpus,submit,duration\n7,8,9\n", ""),
                 "t:3: column 'submit': 'gpus'");
}

TEST(titles_that_were_passed_over_are_told)
{
    ASSERT_HOLDS(notes_of(load_text("April\n\nsubmit,duration,gpus\n1,2,3\n", "")),
                 "begins on line 3");
    ASSERT_HOLDS(notes_of(load_text("April\n1,2,3\n", "columns=submit,duration,gpus")),
                 "begins on line 2");
}

TEST(a_short_or_long_row_is_refused_with_its_line)
{
    ASSERT_HOLDS(refusal_of_text("submit,duration,gpus,nodes\n\n1,2,3,1\n4,5\n", ""),
                 "t:4: the row has 2 cells, where the table has 4");
    ASSERT_HOLDS(refusal_of_text("submit,duration,gpus\n1,2,5,3\n", ""), "put quotes around");
}

TEST(a_mark_that_could_part_thousands_is_never_guessed)
{
    static const char TEXT[] = "submit;duration;gpus\n0;3,600;1\n";
    ASSERT_HOLDS(refusal_of_text(TEXT, ""), "--decimal");
    ck_assert_int_eq(load_text(TEXT, "decimal=point")->jobs.items[0].duration, FSIM_HOUR);
    ck_assert_int_eq(load_text(TEXT, "decimal=comma")->jobs.items[0].duration, 3600);
}
