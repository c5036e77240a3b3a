#include "support/loading.h"
#include "support/test.h"

static struct job first_job(const char *text, const char *options)
{
    return load_text(text, options)->jobs.items[0];
}

TEST(each_column_is_listed_with_how_it_was_read)
{
    const struct trace *trace =
        load_text("Submit Time,run_time_min,gpu_num,colour\n5,2,4,#DIV/0! \xff\n", "");
    ck_assert_int_eq(trace->jobs.items[0].duration, 2 * FSIM_MINUTE);
    ck_assert_str_eq(trace->columns.items[1].read_as, "duration (times 60)");
    ck_assert_ptr_null(trace->columns.items[3].read_as);
    ASSERT_HOLDS(notes_of(trace), "'gpu_num' as gpus");
    ASSERT_HOLDS(notes_of(trace), "not used: colour");
    ck_assert_str_eq(trace_text(trace, 0, trace_find_text_column(trace, "colour")), "#DIV/0! \xff");
}

TEST(wall_time_is_the_limit_only_beside_a_run_time)
{
    struct job job = first_job("submit,wall_time,run_time,gpus\n0,60,20,1\n", "");
    ck_assert(job.duration == 20 * FSIM_SECOND && job.time_limit == FSIM_MINUTE);
    job = first_job("submit,wall_time,gpus\n0,60,1\n", "");
    ck_assert(job.duration == FSIM_MINUTE && job.time_limit == FSIM_NEVER);
    ASSERT_HOLDS(refusal_of_text("submit,start,end,wall_time,gpus\n0,0,5,60,1\n", ""),
                 "the time limit or the run time");
}

TEST(a_wait_and_an_end_stand_in_for_the_start_and_the_duration)
{
    struct job job = first_job("submit,wait_time,end_time,gpus\n10,5,75,1\n", "");
    ck_assert(job.start == 15 * FSIM_SECOND && job.duration == FSIM_MINUTE);
}

TEST(map_renames_scales_multiplies_sets_and_ignores)
{
    const struct trace *trace = load_text(
        "when,ms,N,per,class,gpus\n7,1500,2,4,gold,99\n",
        "map=submit=when,duration=ms/1000,gpus=N*per|map=nodes=N,cpus=n*8,priority=3,class=");
    struct job job = trace->jobs.items[0];
    ck_assert(job.submit == 7000 && job.duration == 1500 && job.nodes == 2 && job.priority == 3);
    ASSERT_NEAR(job.gpus, 8);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_CPUS), 16);
    ck_assert_str_eq(trace_as_text(load_text(trace_as_text(trace), "")), trace_as_text(trace));
}

TEST(a_cell_with_its_own_unit_is_not_scaled)
{
    ck_assert_int_eq(first_job("submit,t,gpus\n0,2h,1\n", "map=duration=t*60").duration,
                     2 * FSIM_HOUR);
}

TEST(columns_names_a_table_with_no_header)
{
    ASSERT_HOLDS(refusal_of_text("0;1800;4\n5;1800;2\n", ""), "--columns");
    ASSERT_NEAR(gpu_hours_of(load_text("0;1800;4\n5;1800;2\n", "columns=submit,run_time,gpus")), 3);
}

TEST(a_faulty_map_is_refused_with_the_nearest_name)
{
    static const char *const FAULTS[][2] = {
        {"map=gpu=Nodes", "did you mean 'gpus'?"},
        {"map=gpus=Node*8", "did you mean 'Nodes'?"},
        {"map=gpus", "not FIELD=COLUMN"},
        {"map=gpus=Nodes/0", "cannot be a scale"},
        {"map=gpus=Nodes*-1", "cannot be a scale"},
        {"map=gpus=1e308*1e308*0", "cannot be a scale"},
        {"map=gpus=8/Nodes", "none can divide"},
        {"map=gpus=Nodes,user=Nodes*2", "not a number"},
        {"", "no column for gpus among: submit, duration, Nodes"},
    };
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        ASSERT_HOLDS(refusal_of_text("submit,duration,Nodes\n0,1,2\n", FAULTS[i][0]), FAULTS[i][1]);
}

TEST(rival_columns_are_never_guessed_between)
{
    ASSERT_HOLDS(refusal_of_text("submit,duration,num_gpu,gpu_count\n0,1,2,3\n", ""),
                 "--map 'gpus=num_gpu'");
    ASSERT_HOLDS(refusal_of_text("submit,duration,gpus,gpus\n0,1,2,3\n", ""), "rename one");
    ASSERT_HOLDS(refusal_of_text("submit,duration,gpus,mem\n0,1,2,16000\n", ""), "has no unit");
}
