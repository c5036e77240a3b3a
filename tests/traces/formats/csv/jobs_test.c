#include "support/loading.h"
#include "support/test.h"

TEST(every_native_column_is_read)
{
    const struct trace *trace = load_text(
        "job_id,submit,eligible,start,duration,time_limit,checkpoint,gpus,cpus,mem_gb,nodes,"
        "node_list,gpu_model,user,team,partition,class,priority,preemptible,state,gpu_util,"
        "gpu_mem_gb,gpus_used,idle\n"
        "j,1.5,2,3,2h,1-00:00:00,30m,16,64,512,2,\"n[1,3]\",A30|T4,u,t,p,Serving,-4,no,FAILED,37.5,"
        "70,8,5000-6000;600-4200;4000-4300\n"
        ",0,,,0,UNLIMITED,,0,,,,,,,,,,,,,,,,\n",
        "");
    const struct job *job = &trace->jobs.items[0];
    ck_assert(job->submit == 1500 && job->eligible == 2000 && job->start == 3000);
    ck_assert(job->duration == 2 * FSIM_HOUR && job->time_limit == FSIM_DAY && job->nodes == 2);
    ck_assert(job->job_class == FSIM_SERVING && job->priority == -4 && !job->preemptible);
    ck_assert_str_eq(names_text(trace->gpu_models, job->gpu_model), "A30/T4");
    ck_assert_str_eq(names_text(trace->partitions, job->partition), "p");
    ck_assert_str_eq(trace_text(trace, 0, TEXT_NODE_LIST), "n[1,3]");
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_CHECKPOINT), 1800);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_GPU_UTIL), 37.5);
    struct idle_spans idle = trace_idle(trace, 0);
    ck_assert(idle.count == 2 && idle.spans[0].from == 600000 && idle.spans[0].to == 4300000);

    job++;
    ck_assert_str_eq(job->id, "2");
    ck_assert(job->start == TIME_UNKNOWN && job->time_limit == FSIM_NEVER && job->preemptible);
    ck_assert(isnan(trace_figure(trace, 1, FIGURE_GPU_UTIL)) && !trace_idle(trace, 1).spans);
}

TEST(a_value_out_of_range_is_refused_with_its_line_column_and_text)
{
    static const char *const FAULTS[][3] = {
        {"submit", "9223372036854775807", "too large"},
        {"submit", "1775203200000", "milliseconds"},
        {"submit", "-1e12", "too large"},
        {"submit", "NaN", "unknown"},
        {"duration", "-1", "negative"},
        {"duration", "inf", "not a length"},
        {"duration", "1e999", "not a length"},
        {"duration", "18446744073709551617", "too large"},
        {"duration", "99999999999d", "too large"},
        {"duration", "", "unknown"},
        {"gpus", "-1", "negative"},
        {"gpus", "2.5", "whole"},
        {"gpus", "4294967297", "limit"},
        {"gpus", "1e-30", "too small"},
        {"gpus", "0x10", "not a number"},
        {"gpus", "nan", "unknown"},
        {"nodes", "2147483648", "limit"},
        {"priority", "9223372036854775808", "too large"},
        {"mem_gb", "-0.1", "negative"},
        {"gpu_util", "100.1", "above 100%"},
        {"gpus_used", "2", "more than"},
        {"wait", "100000000000", "too long"},
        {"idle", "9-5", "spans"},
        {"class", "gold", "not a class"},
        {"preemptible", "maybe", "neither"},
    };
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        const char *column = FAULTS[i][0];
        const char *said =
            refusal_of_text(arena_format(test_arena(), "one,%s\n1,%s\n", column, FAULTS[i][1]),
                            arena_format(test_arena(), "map=submit=one,duration=one,gpus=one,%s=%s",
                                         column, column));
        ASSERT_HOLDS(said,
                     arena_format(test_arena(), "t:2: column '%s': '%s'", column, FAULTS[i][1]));
        ASSERT_HOLDS(said, FAULTS[i][2]);
        ASSERT_HOLDS(said, "--skip-bad-rows");
    }
}

TEST(skipped_rows_are_counted_with_the_gpu_hours_that_they_show)
{
    const struct trace *trace = load_text("submit,duration,gpus,gpu_util\n"
                                          "0,1h,8,120\nsoon,1h,2,7\n0,1h,2.5,\n0,1h\n0,1h,1,\n",
                                          "skip-bad-rows");
    ck_assert(trace->rows == 5 && trace->jobs.count == 1);
    ck_assert_uint_eq(tally_of(trace, "unreadable").rows, 4);
    ASSERT_NEAR(tally_of(trace, "unreadable").gpu_hours, 10);
    ck_assert(isnan(trace_figure(trace, 0, FIGURE_GPU_UTIL)));
    ASSERT_HOLDS(notes_of(trace), "skipped t:2: column 'gpu_util'");
}

TEST(rows_that_are_no_jobs_are_counted_by_cause)
{
    const struct trace *trace = load_text("submit,start,end,gpus\n0,,,1\n0,5,,1\n0,5,9,1\n", "");
    ck_assert(trace->rows == 3 && trace->jobs.count == 1);
    ck_assert(tally_of(trace, "never started").rows == 1 &&
              tally_of(trace, "no end time").rows == 1);
}

TEST(a_limit_of_zero_or_minus_one_is_none)
{
    const struct trace *trace =
        load_text("submit,duration,gpus,time_limit\n0,9,1,0\n0,9,1,-1\n", "");
    ck_assert(trace->jobs.items[0].time_limit == FSIM_NEVER);
    ck_assert(trace->jobs.items[1].time_limit == FSIM_NEVER);
    ck_assert_uint_eq(tally_of(trace, "time limit of 0, read as none").rows, 1);
}

TEST(a_repeated_row_counts_once_and_a_reused_id_twice)
{
    write_file("march.csv", "job_id,submit,duration,gpus\n7,0,1h,1\n8,5,1h,2\n");
    write_file("april.csv", "gpus,job_id,submit,duration\n2,8,5,1h\n4,7,9,1h\n");
    const struct trace *trace = load_paths("march.csv april.csv", "");
    ASSERT_NEAR(gpu_hours_of(trace), 7);
    ASSERT_NEAR(tally_of(trace, "repeated row").gpu_hours, 2);
    ck_assert_str_eq(trace->jobs.items[2].id, "7#2");
    ck_assert_uint_eq(load_text("submit,duration,gpus\n0,1,1\n0,1,1\n", "")->jobs.count, 2);
}

TEST(what_may_be_misread_draws_a_warning)
{
    static const char *const DOUBTS[][2] = {
        {"0,1,1,1,", "may hold fractions"},          {"0,10:30,1,,", "minutes and seconds"},
        {"1.77E+09,1,1,,", "may have rounded"},      {"20260301,1,1,,", "write dates as"},
        {"0,1,1,,\n2026-03-01,1,1,,", "two clocks"}, {"9,1,1,,0", "start before their submit"},
        {"2026-03-01 08:00,1,1,,", "read as UTC"},
    };
    for (size_t i = 0; i < COUNT_OF(DOUBTS); i++) {
        const char *text =
            arena_format(test_arena(), "submit,duration,gpus,gpu_util,start\n%s\n", DOUBTS[i][0]);
        ASSERT_HOLDS(notes_of(load_text(text, "")), DOUBTS[i][1]);
    }
}

TEST(percentages_that_are_plainly_fractions_are_asked_about)
{
    static const char TEXT[] = "submit,duration,gpus,GPU util,sm_active\n0,1,1,0.9,0.5\n0,1,1,1,\n";
    ASSERT_HOLDS(refusal_of_text(TEXT, "skip-bad-rows"),
                 "--map 'gpu_util=GPU util*100,sm_active=sm_active*100'");
    const struct trace *trace = load_text(TEXT, "map=gpu_util=GPU util*100,sm_active=sm_active*1");
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_GPU_UTIL), 90);
    ck_assert_uint_eq(trace->warnings.count, 0);
    ASSERT_NEAR(trace_figure(load_text(trace_as_text(trace), ""), 0, FIGURE_SM_ACTIVE), 0.5);
    trace = load_text("submit,duration,gpus,gpu_util,tensor_active\n0,1,1,80,0.4\n", "");
    ASSERT_HOLDS(notes_of(trace), "may hold fractions");
}

TEST(ids_and_names_that_pandas_saved_as_floats_are_whole)
{
    write_file("clean.csv", "job_id,submit,duration,gpus,user,team,raw_id,starts_with,name\n"
                            "11,0,9,1,7,3,5,,1.0\n12.05,0,9,1,,,,11,\n");
    write_file("saved.csv", "job_id,submit,duration,gpus,user,team,raw_id,starts_with,name\n"
                            "11.0,0,9,1,7.0,3.0,5.0,NaN,1.0\n12.05,0,9,1,,,nan,11.0,\n");
    ck_assert_str_eq(run_ok("fleetsim convert saved.csv"), run_ok("fleetsim convert clean.csv"));
    ASSERT_HOLDS(run_ok("fleetsim convert saved.csv"), ",1.0,,5,\n12.05,");
    run_ok("fleetsim compare saved.csv -p fifo --replicas 0 -o out");
    ck_assert_str_eq(run_ok("fleetsim explain out 11.0 | tail -n +2"),
                     run_ok("fleetsim explain out 11 | tail -n +2"));
}

TEST(telemetry_joins_whichever_side_has_floats)
{
    write_file("jobs.csv", "job_id,submit,duration,gpus,gpu_index\n11.0,0,9,1,2.0\n12,0,9,1,\n");
    write_file("use.csv", "job_id,gpu_util\n11,70\n12.0,30\n");
    const struct trace *trace = load_paths("jobs.csv", "usage=use.csv");
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_GPU_UTIL), 70);
    ASSERT_NEAR(trace_figure(trace, 1, FIGURE_GPU_UTIL), 30);
    ck_assert_str_eq(trace_text(trace, 0, trace_find_text_column(trace, "gpu_index")), "2");
}

TEST(a_duration_since_1970_is_refused)
{
    ASSERT_HOLDS(refusal_of_text("submit,start,duration,gpus\n1700000000,0,1700000009,1\n", ""),
                 "from a start of 0");
}

TEST(dates_take_the_options_that_settle_them)
{
    static const char TEXT[] = "submit,duration,gpus\n03/04/2026 10:00,1,1\n";
    ASSERT_HOLDS(refusal_of_text(TEXT, ""), "--date-order");
    const struct trace *trace = load_text(TEXT, "date-order=dmy|timezone=Europe/Berlin");
    ck_assert(trace->has_dates && !trace->warnings.count);
    ck_assert_int_eq(trace->jobs.items[0].submit, 1775203200 * FSIM_SECOND);

    static const char SERIAL[] = "submit,duration,gpus\n46115.333333,1,1\n";
    ASSERT_HOLDS(refusal_of_text(SERIAL, ""), "a spreadsheet's count of days");
}

TEST(converting_keeps_names_as_text_and_reads_them_back)
{
    static const char *const NAMES[] = {"=cmd()", "@x", "\x1b[31m", "caf\xe9", "'=x", "# 1", "a;b"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        struct trace *trace = trace_create(test_arena());
        struct job *job = trace_add_job(trace, NULL);
        job->id = NAMES[i];
        job->user = names_add(trace->users, NAMES[i]);
        const char *text = trace_as_text(trace);
        ck_assert(!strpbrk(text, "\x1b\xe9") && !strstr(text, "\n=") && !strstr(text, "\"="));
        const struct trace *again = load_text(text, "");
        ck_assert_str_eq(again->jobs.items[0].id, NAMES[i]);
        ck_assert_str_eq(names_text(again->users, again->jobs.items[0].user), NAMES[i]);
    }
}

TEST(a_later_format_is_refused_whole_and_by_name)
{
    ck_assert(load_text("submit,duration,gpus,trace_format\n0,1,1,1\n0,2,1,\n", "")->jobs.count ==
              2);
    const char *later = "submit,duration,gpus,trace_format\n0,1,a new spelling,3\n";
    ASSERT_HOLDS(refusal_of_text(later, ""),
                 "t:2: column 'trace_format': the trace is in format '3'");
    ASSERT_HOLDS(refusal_of_text(later, "skip-bad-rows"), "in format '3'");
    const char *own = trace_as_text(
        load_text("submit,duration,gpus,trace_format\n0,1,1,otf2\n", "map=trace_format="));
    ck_assert_str_eq(trace_as_text(load_text(own, "")), own);
}

TEST(converted_logs_of_two_machines_are_never_one)
{
    const char *text = "submit,duration,gpus,pool_size\n0,1,1,8\n0,2,1,\n0,3,1,16\n";
    ASSERT_HOLDS(refusal_of_text(text, "skip-bad-rows"),
                 "t:4: column 'pool_size': '16' differs from the earlier 8");
}

TEST(a_start_that_stands_for_none_gives_no_duration)
{
    ASSERT_HOLDS(refusal_of_text("submit,start,end,gpus\n1770000000,0,1770000060,8\n", ""),
                 "column 'start': '0' is before the submit time");
    ASSERT_HOLDS(refusal_of_text("submit,start,end,gpus\n0,-1,500,8\n", ""), "'-1' is before");
    ck_assert(load_text("submit,start,end,gpus\n0,0,5,8\n", "")->jobs.items->duration == 5000);
}

TEST(a_share_of_a_slice_counts_as_the_slice_that_a_replay_gives_it)
{
    const struct trace *trace = load_text("submit,duration,gpus,gpu_model\n0,7h,0.5,1g.10gb\n", "");
    ASSERT_NEAR(gpu_hours_of(trace), 1);
    ck_assert_uint_eq(tally_of(trace, "share of a slice, read as the whole slice").rows, 1);
}

TEST(a_cell_that_holds_a_longer_header_is_still_a_cell)
{
    write_file("jobs.csv", "submit,duration,gpus,name\n"
                           "5,60,2,x|job_id|submit|duration|gpus|user|team|state\n");
    ASSERT_HOLDS(run_ok("fleetsim convert jobs.csv"), "\n1,5,,,60,,2,");
}
