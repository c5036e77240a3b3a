#include "support/loading.h"
#include "support/test.h"

#define RUSAGE "0.1 0.1 1 0 -1 0 0 9 3 0 1 0 -1 0 0 0 2 1 -1"

/* `hosts` is a count and its list. The job is element 3 of an array, and runs for an hour. */
#define LSF_JOB(id, start, hosts, requirement)                                                     \
    "\"JOB_FINISH\" \"10.1\" 1709287210 " id " 1001 33554434 4 1709283600 0 0 " start              \
    " \"ann\" \"gpu\" \"span[ptile=2]\" \"\" \"\" \"login\" \"my work\" \"\" \"\" \"\" \"1.4\" 1 " \
    "\"rack1\" " hosts " 64 60.0 \"say \"\"hi\"\", twice\" \"./run -x\" " RUSAGE                   \
    " \"\" \"vision\" 0 4 \"\" \"\" 3 2048 0 \"\" \"" requirement "\" -1\n"

#define GRID_ENGINE_JOB(times, category, pe_task)                                                  \
    "gpu.q:n1:staff:bob:train:7:sge:0:" times ":0:0:3600:1:1:1:0:0:0:0:1:0:0:1:1:0:0:0:1:1:NONE:"  \
    "defaultdepartment:smp:4:2:2.0:1.0:0.1:" category ":0.000000:" pe_task ":1024.0:0:0\n"

#define IN_SECONDS "1709283600:1709283610:1709287210"

static const char *const FILES[][2] = {
    {LSF_JOB("41", "1709283610", "1 \"n1\"", ""), "log of LSF"},
    {"#1709283600\n\"JOB_NEW\" \"10.1\" 1709283600 41 1001 33554434 1\n", "log of LSF"},
    {"\nAccounting information about jobs that are: \n  - submitted by all users.\n", "bacct"},
    {"JOBID   USER    STAT  QUEUE  FROM_HOST  EXEC_HOST  JOB_NAME  SUBMIT_TIME\n"
     "41      ann     DONE  gpu    login      n1         train     Mar  1 10:00\n",
     "LSF's bjobs"},
    {"# Version: 8.1.9\n#\n" GRID_ENGINE_JOB(IN_SECONDS, "-l gpu=1", "NONE"), "of Grid Engine"},
    {"{\"job_number\":7,\"task_number\":0,\"start_time\":1709283610000000}\n", "of Grid Engine"},
    {"==========\nqname        gpu.q\nhostname     n1\njobnumber    7\n", "Grid Engine's qacct"},
    {"Job Id: 41.head\n    Job_Name = train\n    job_state = F\n", "PBS's qstat"},
    {"03/01/2024 10:00:00;0008;Server@head;Job;41.head;Job Queued\n", "daemon's log of PBS"},
};

TEST_ROUNDS(another_schedulers_file_is_named_alone_or_in_a_folder, COUNT_OF(FILES))
{
    run_ok("mkdir logs");
    write_file("logs/a", FILES[round][0]);
    ASSERT_HOLDS(refusal_of_paths("logs/a", "skip-bad-rows"), FILES[round][1]);
    ASSERT_HOLDS(refusal_of_paths("logs", ""), FILES[round][1]);
    ASSERT_HOLDS(refusal_of_paths("logs", ""), "docs/");
}

static const struct trace *exported(const char *script, const char *options, const char *log)
{
    write_file("log", log);
    run_ok("awk %s -f '%s/%s' log >jobs.csv", options, source_path("docs/examples"), script);
    return load_paths("jobs.csv", "");
}

TEST(the_script_for_lsf_gives_a_table)
{
    const struct trace *trace = exported(
        "lsf.awk", "",
        LSF_JOB("1", "1709283610", "4 \"a\" \"a\" \"b\" \"b\"", "rusage[ngpus_physical=3.00]")
            LSF_JOB("2", "1709283610", "1 \"4*a\"", "rusage[mem=9,ngpus_physical=1.00/task]")
                LSF_JOB("3", "1709283610", "1 \"a\"", "select[type == any]")
                    LSF_JOB("4", "0", "0", ""));
    const struct job *job = trace->jobs.items;
    ck_assert(trace->jobs.count == 3 && tally_of(trace, "never started").rows == 1);
    ck_assert(job[0].gpus == 6 && job[0].nodes == 2 && job[1].gpus == 4 && job[2].gpus == 0);
    ck_assert(job->start - job->submit == 10 * FSIM_SECOND && job->duration == FSIM_HOUR);
    ck_assert_str_eq(job->id, "1[3]");
    ck_assert_str_eq(names_text(trace->teams, job->team), "vision");
    ck_assert_str_eq(names_text(trace->states, job->state), "COMPLETED");
    ck_assert_str_eq(trace_text(trace, 0, TEXT_NAME), "say \"hi\", twice");
}

TEST(the_script_for_grid_engine_gives_a_table)
{
    static const char LOG[] = GRID_ENGINE_JOB(IN_SECONDS, "-l gpu=1", "1.n1")
        GRID_ENGINE_JOB("1709283600:0:0", "", "NONE")
            GRID_ENGINE_JOB("1709283600000:1709283610000:1709287210000",
                            "-l h_rt=2:00:00,no_gpu=9,gpu=2 -pe smp 4", "NONE");
    const struct trace *trace = exported("grid-engine.awk", "-v gpu=gpu -v per=slot", LOG);
    const struct job *job = trace->jobs.items;
    ck_assert(trace->rows == 2 && trace->jobs.count == 1);
    ck_assert(job->gpus == 8 && job->duration == FSIM_HOUR && job->time_limit == 2 * FSIM_HOUR);
    ck_assert_str_eq(job->id, "7[2]");
    ck_assert_str_eq(names_text(trace->teams, job->team), "staff");
    ASSERT_NEAR(gpu_hours_of(exported("grid-engine.awk", "-v gpu=gpu -v per=job", LOG)), 2);
}
