#include "support/loading.h"
#include "support/test.h"

TEST(a_helios_vc_is_a_team_and_a_partition)
{
    run_ok(
        "mkdir Venus; printf 'date,vcA,total\\n2020-06-01,8,8\\n' >Venus/cluster_gpu_number.csv");
    write_file("Venus/cluster_log.csv",
               "job_id,user,vc,gpu_num,cpu_num,node_num,state,submit_time,start_time,end_time,"
               "duration,queue\n1,uA,vcA,16,64,2,FAILED,2020-06-01 10:00:00,2020-06-01 10:00:30,"
               "2020-06-01 11:00:30,3600,30\n");
    const struct trace *trace = load_paths("Venus", "");
    const struct job *job = &trace->jobs.items[0];
    ck_assert_str_eq(trace->format, "helios");
    ck_assert_str_eq(names_text(trace->teams, job->team), "vcA");
    ck_assert_str_eq(names_text(trace->partitions, job->partition), "vcA");
    ck_assert(job->start - job->submit == 30 * FSIM_SECOND && job->nodes == 2);
    ASSERT_NEAR(gpu_hours_of(trace), 16);
    ASSERT_HOLDS(notes_of(trace), "cluster_gpu_number.csv");
}

TEST(an_acme_job_runs_from_its_start_to_its_end)
{
    static const char *const HEADERS[] = {
        "job_id,user,node_num,gpu_num,cpu_num,type,state,submit_time,start_time,end_time,duration,"
        "queue,gpu_time",
        "Job Id,User,Node Num,Gpu Num,Cpu Num,Type,State,Submit Time,Start Time,End Time,Duration,"
        "Queue,Gpu Time"};
    for (size_t i = 0; i < COUNT_OF(HEADERS); i++) {
        const struct trace *trace =
            load_text(arena_format(test_arena(),
                                   "%s\na,u,1,8,96,SFT,FAILED,2023-05-01 08:00:00+08:00,2023-05-01 "
                                   "08:30:00+08:00,2023-05-01 09:30:00+08:00,5400,1800.0,43200.0\n"
                                   "b,u,1,8,96,SFT,CANCELLED,2023-05-01 08:00:00+08:00,,2023-05-01 "
                                   "08:01:00+08:00,60,,480.0\n",
                                   HEADERS[i]),
                      "");
        ck_assert_str_eq(trace->format, "acme");
        ck_assert_int_eq(trace->jobs.items[0].submit, 1682899200 * FSIM_SECOND);
        ASSERT_NEAR(gpu_hours_of(trace), 8);
        ck_assert_uint_eq(tally_of(trace, "never started").rows, 1);
    }
}

TEST(an_openb_pod_holds_its_share_from_scheduling_to_deletion)
{
    const struct trace *trace =
        load_text("name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,pod_phase,"
                  "creation_time,deletion_time,scheduled_time\n"
                  "share,6500,512,1,250,T4|P100,BE,Failed,0,3700,100\n"
                  "whole,1000,1024,8,1000,,LS,Running,0,3600,0\n"
                  "cpu,1000,1024,0,0,,LS,Running,0,3600,0\n"
                  "pending,1000,1024,1,1000,,LS,Pending,5,60,\n",
                  "");
    ASSERT_NEAR(gpu_hours_of(trace), 8.25);
    ck_assert(trace->jobs.count == 3 && tally_of(trace, "never started").rows == 1);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_CPUS), 6.5);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_MEM_GB), 0.5);
    ck_assert_str_eq(names_text(trace->gpu_models, trace->jobs.items[0].gpu_model), "T4/P100");
}
