#include "support/loading.h"
#include "support/test.h"

static const struct trace *load_tables(const char *jobs, const char *tasks, const char *sensors)
{
    run_ok("mkdir pai");
    write_file("pai/pai_job_table.csv", jobs);
    write_file("pai/pai_task_table.csv", tasks);
    if (sensors)
        write_file("pai/pai_sensor_table.csv", sensors);
    return load_paths("pai", "");
}

TEST(a_job_sums_its_tasks_and_their_sensors)
{
    const struct trace *trace =
        load_tables("j,i,u,Terminated,100.0,4000.0\n",
                    "j,ps,1.0,Terminated,130.0,3730.0,600.0,10.0,,\n"
                    "j,worker,2.0,Terminated,140.0,3700.0,400.0,20.0,50.0,T4\n",
                    "j,ps,w0,i,m,,200.0,0.0,1,2,0,0,0,0,0,0\n"
                    "j,worker,w1,i,m,/dev/nvidia0,100.0,10.0,1,4,1,3,0,0,0,0\n"
                    "j,worker,w2,i,m,/dev/nvidia1,50.0,30.0,1,6,1,5,0,0,0,0\n");
    const struct job *job = &trace->jobs.items[0];
    ck_assert(trace->jobs.count == 1 && trace->rows == 6);
    ck_assert(job->submit == 100000 && job->start == 130000 && job->duration == FSIM_HOUR);
    ck_assert_str_eq(names_text(trace->gpu_models, job->gpu_model), "T4");
    ASSERT_NEAR(job->gpus, 1);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_CPUS), 14);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_MEM_GB), 50);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_GPU_UTIL), 40);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_CPU_UTIL), 25);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_MEM_USED_GB), 12);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_GPU_MEM_GB), 8);
}

TEST(a_share_beside_whole_gpus_starts_with_them)
{
    const struct trace *trace =
        load_tables("j,i,u,Terminated,0,3600\n", "j,w,5,Terminated,0,3600,100,2,50,T4\n", NULL);
    ck_assert(trace->jobs.count == 2 && trace->rows == 2);
    ASSERT_NEAR(trace->jobs.items[1].gpus, 0.5);
    ASSERT_NEAR(gpu_hours_of(trace), 2.5);
    ck_assert_str_eq(trace_text(trace, 1, TEXT_STARTS_WITH), "j");
    ck_assert(isnan(trace_figure(trace, 0, FIGURE_GPU_UTIL)));
}

TEST(use_above_the_request_is_counted_as_a_repair)
{
    const struct trace *trace =
        load_tables("j,i,u,Terminated,0,3600\n", "j,w,1,Terminated,0,3600,100,2,25,T4\n",
                    "j,w,w0,i,m,,0,80,1,2,0,0,0,0,0,0\n");
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_GPU_UTIL), 100);
    ASSERT_NEAR(tally_of(trace, "use above the request, counted as 100%").gpu_hours, 0.25);
}

TEST(a_task_with_no_end_lasts_as_its_job_does)
{
    const struct trace *trace = load_tables("a,i,u,Failed,0,7200\nb,i,u,Running,0,\n"
                                            "c,i,u,Waiting,0,\n",
                                            "a,x,1,Terminated,0,60,100,2,,\n"
                                            "a,y,1,Running,0,,100,2,100,T4\n"
                                            "b,x,1,Terminated,0,60,100,2,,\n"
                                            "b,y,1,Running,0,,100,2,100,T4\n"
                                            "z,x,1,Terminated,0,60,100,2,,\n",
                                            NULL);
    ASSERT_NEAR(gpu_hours_of(trace), 2);
    ck_assert(tally_of(trace, "no end time").rows == 1 &&
              tally_of(trace, "never started").rows == 1);
    ck_assert(tally_of(trace, "task of no listed job").rows == 1 && trace->rows == 8);
}

TEST(the_published_archives_are_read_as_they_are)
{
    const char *unpacked = trace_as_text(
        load_tables("j,i,u,Terminated,0,3600\n", "j,w,2,Terminated,0,3600,100,2,100,T4\n", NULL));
    run_ok("cd pai; for table in job task; do name=pai_${table}_table; echo a,b >$name.header;"
           "tar czf $name.tar.gz $name.csv; rm $name.csv; done");
    ck_assert_str_eq(trace_as_text(load_paths("pai", "")), unpacked);
    ASSERT_HOLDS(refusal_of_paths("pai/pai_job_table.tar.gz", ""), "needs both");
}
