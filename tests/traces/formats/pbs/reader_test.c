#include "support/loading.h"
#include "support/test.h"

/* The server's clock is an hour ahead of UTC, so Unix time 1709283600 is 10:00:00 on it. */
#define T0 (INT64_C(1709283600) * FSIM_SECOND)
#define AT(clock, type, id) "03/01/2024 " clock ";" type ";" id ".head;"
#define WHO "user=u group=g jobname=x queue=q ctime=1709283600 etime=1709283600 "
#define FROM_1000 WHO "start=1709283600 Resource_List.ngpus=2 "
#define FROM_1100 WHO "start=1709287200 Resource_List.ngpus=2 "
#define UNTIL_1030 "end=1709285400 "
#define UNTIL_1200 "end=1709290800 "
#define LICENSE(clock) "03/01/2024 " clock ";L;license;floating license hour:0\n"

static const struct trace *load_log(const char *text)
{
    const struct trace *trace = load_text(text, "");
    size_t lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    ck_assert_str_eq(trace->format, "pbs");
    ck_assert_uint_eq(trace->rows, lines);
    return trace;
}

static const char *ended_with(const char *pairs)
{
    return arena_format(test_arena(),
                        AT("12:00:00", "E", "1") WHO "start=1709287200 %s " UNTIL_1200 "\n", pairs);
}

static void assert_run(const struct trace *trace, size_t index, const char *id, const char *state,
                       int submit, int start, int minutes)
{
    const struct job *job = &trace->jobs.items[index];
    ck_assert_uint_lt(index, trace->jobs.count);
    ck_assert_str_eq(job->id, id);
    ck_assert_str_eq(names_text(trace->states, job->state), state);
    ck_assert_int_eq(job_arrival(job), T0 + submit * FSIM_MINUTE);
    ck_assert_int_eq(job->start, T0 + start * FSIM_MINUTE);
    ck_assert_int_eq(job->duration, minutes * FSIM_MINUTE);
}

TEST(an_end_record_is_a_job)
{
    const struct trace *trace = load_log(
        AT("12:00:00", "E", "1") "user=ann group=g account=\"a queue=b; c\" jobname=it's user=eve "
                                 "queue=gpu ctime=1709283600 qtime=1709283660 etime=1709284200 "
                                 "start=1709287200 exec_host=n1/0*4 Resource_List.x='\"a\" end=5' "
                                 "Resource_List.select=1:ngpus=2:gpu_type=a100 "
                                 "Resource_List.walltime=100:00:00 " UNTIL_1200
                                 "Exit_status=0 resources_used.mem=3145728kb "
                                 "resources_used.walltime=00:59:51\n");
    const struct job *job = trace->jobs.items;
    assert_run(trace, 0, "1.head", "COMPLETED", 10, 60, 60);
    ck_assert(job->submit == T0 && job->time_limit == 100 * FSIM_HOUR && trace->has_dates);
    ck_assert_str_eq(names_text(trace->users, job->user), "ann");
    ck_assert_str_eq(names_text(trace->teams, job->team), "a queue=b; c");
    ck_assert_str_eq(names_text(trace->partitions, job->partition), "gpu");
    ck_assert_str_eq(names_text(trace->gpu_models, job->gpu_model), "a100");
    ck_assert_str_eq(trace_text(trace, 0, TEXT_NAME), "it's user=eve");
    ck_assert_str_eq(trace_text(trace, 0, TEXT_RAW_ID), "1");
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_MEM_USED_GB), 3);
    ck_assert_uint_eq(trace->warnings.count, 0);
}

static const struct {
    const char *pairs, *node_list;
    double gpus, cpus, mem_gb;
    int nodes;
} SIZES[] = {
    {"Resource_List.select=2:ncpus=8:ngpus=4:mem=1gb+ncpus=1:ngpus=1:mem=512MB", "", 9, 17, 2.5},
    {"Resource_List.select=2:ncpus=8 Resource_List.ngpus=2 Resource_List.mem=1gw", "", 2, 16, 8},
    {"exec_host=b/0*4+b/1*4+a/0 exec_vnode=(b[0]:ncpus=4+b[1]:ngpus=1:mem=1048576kb)+"
     "(b:ncpus=4:ngpus=1)+(a:ncpus=1:ngpus=2)",
     "a,b", 4, 9, 1, 2},
    {"exec_host=head/0+n1/0*8 exec_vnode=(head:ncpus=1:mem=9gb)+(n1:ncpus=8:ngpus=4:mem=2gb) "
     "Resource_List.ncpus=9",
     "n1", 4, 8, 2, 1},
    {"Resource_List.ncpus=1 Resource_List.nodes=2:ppn=8:gpus=4:shared Resource_List.pmem=2gb", "",
     8, 16, 32, 2},
    {"Resource_List.nodes=n7:gpus=1+3:ppn=2:gpus=2#excl Resource_List.mem=1tb", "", 7, 7, 1024, 4},
    {"exec_host=n1/0+n1/1+n2/0-3,6 exec_gpus=n1-gpu/0+n2-gpu/1-2,5 total_execution_slots=7 "
     "Resource_List.nodes=2:gpus=1 Resource_List.mem=1073741824",
     "n[1-2]", 4, 7, 1, 2},
};

TEST_ROUNDS(a_jobs_size_is_the_sum_of_its_chunks, COUNT_OF(SIZES))
{
    const struct trace *trace = load_log(ended_with(SIZES[round].pairs));
    ASSERT_NEAR(trace->jobs.items[0].gpus, SIZES[round].gpus);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_CPUS), SIZES[round].cpus);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_MEM_GB), SIZES[round].mem_gb);
    ck_assert_int_eq(trace->jobs.items[0].nodes, SIZES[round].nodes);
    ck_assert_str_eq(trace_text(trace, 0, TEXT_NODE_LIST), SIZES[round].node_list);
}

TEST(an_exclusive_job_holds_what_its_start_record_counts)
{
    const struct trace *trace =
        load_log(AT("11:00:00", "S", "1") FROM_1100 "resource_assigned.ngpus=8\n" //
                 AT("12:00:00", "E", "1") FROM_1100 UNTIL_1200 "\n");
    ASSERT_NEAR(gpu_hours_of(trace), 8);
    ASSERT_NEAR(trace_figure(trace, 0, FIGURE_GPUS_REQUESTED), 2);
}

TEST(gpus_under_another_name_are_pointed_out)
{
    ASSERT_HOLDS(notes_of(load_log(ended_with("Resource_List.ngpus_a100=2"))),
                 "by Resource_List.ngpus_a100 ");
    ASSERT_HOLDS(notes_of(load_log(ended_with("Resource_List.ncpus=2"))), "read as CPU-only");
}

TEST(an_arrays_own_records_are_no_job)
{
    const struct trace *trace =
        load_log(AT("11:00:00", "S", "1[]") FROM_1100 "array_indices=1-2\n" //
                 AT("12:00:00", "E", "1[1]") FROM_1100 UNTIL_1200 "\n"      //
                 AT("12:00:00", "E", "1[2]") FROM_1100 UNTIL_1200 "\n"      //
                 AT("12:00:00", "D", "1[3-9]") "requestor=u@login\n"        //
                 AT("12:00:00", "E", "1[]") FROM_1100 UNTIL_1200 "\n");
    ck_assert_uint_eq(trace->jobs.count, 2);
    ASSERT_NEAR(gpu_hours_of(trace), 4);
}

/* As PBS logs it, as Torque does, and as Torque does if it was built with RERUNUSAGE. */
static const char *const FIRST_RUNS[] = {
    AT("10:30:00", "R", "1") FROM_1000 UNTIL_1030 "Exit_status=0\n",
    AT("10:00:00", "S", "1") FROM_1000 "\n" AT("10:30:00", "R", "1") "\n",
    AT("10:30:00", "E", "1") FROM_1000 UNTIL_1030 "Exit_status=271\n",
};

TEST_ROUNDS(a_rerun_is_the_next_attempt, COUNT_OF(FIRST_RUNS))
{
    const struct trace *trace = load_log(arena_format(
        test_arena(), "%s" AT("12:00:00", "E", "1") FROM_1100 UNTIL_1200 "Exit_status=1\n",
        FIRST_RUNS[round]));
    assert_run(trace, 0, "1.head#1", "REQUEUED", 0, 0, 30);
    assert_run(trace, 1, "1.head", "FAILED", 30, 60, 60);
    ck_assert_str_eq(trace_text(trace, 1, TEXT_PREVIOUS_ATTEMPT), "1.head#1");
}

TEST(a_job_that_torque_requeued_and_then_deleted_ran_only_until_the_first)
{
    assert_run(load_log(AT("10:00:00", "S", "1") FROM_1000 "\n" AT("10:30:00", "R", "1") "\n" //
                        AT("12:00:00", "E", "1") FROM_1000 UNTIL_1200 "\n"),
               0, "1.head", "REQUEUED", 0, 0, 30);
}

TEST(an_id_that_is_used_again_is_another_job)
{
    const struct trace *trace = load_log(
        AT("10:30:00", "E", "1") FROM_1000 UNTIL_1030 "Exit_status=0\n" //
        AT("12:00:00", "E", "1") "user=u ctime=1709287200 start=1709287200 " UNTIL_1200 "\n");
    assert_run(trace, 0, "1.head#1", "COMPLETED", 0, 0, 30);
    ck_assert(trace->jobs.count == 2 && !trace_has_text(trace, TEXT_PREVIOUS_ATTEMPT));
}

TEST(a_running_job_lasts_until_the_log_ends_on_the_servers_own_clock)
{
    const struct trace *trace =
        load_log(AT("11:00:01", "S", "1") FROM_1100 "\n" LICENSE("11:45:00"));
    assert_run(trace, 0, "1.head", "RUNNING", 0, 60, 45);
    ck_assert(trace->jobs.items[0].unfinished && !trace->warnings.count);
}

TEST(a_run_whose_end_was_lost_is_not_made_up)
{
    const struct trace *trace =
        load_log(AT("10:00:00", "S", "1") FROM_1000 "Resource_List.walltime=00:10:00\n" //
                 AT("10:00:00", "S", "2") FROM_1000 "\n"                                //
                 AT("12:00:00", "E", "2") FROM_1100 UNTIL_1200 "\n");
    ck_assert_uint_eq(tally_of(trace, "started, with no record of its end").rows, 2);
    ASSERT_NEAR(gpu_hours_of(trace), 2);
    ASSERT_HOLDS(notes_of(trace), "no day's log is missing");
}

TEST(jobs_that_never_started_are_counted_by_cause)
{
    const struct trace *trace = load_log(
        AT("10:00:00", "Q", "1") "queue=q\n" AT("10:00:00", "Q", "2") "queue=q\n"    //
        AT("10:01:00", "D", "2") "requestor=u@login\n" AT("10:02:00", "A", "3") "\n" //
        AT("10:30:00", "E", "4") WHO "start=0 " UNTIL_1030 "\n" AT("10:40:00", "U", "R5") "\n");
    ck_assert_uint_eq(tally_of(trace, "never started: still queued").rows, 1);
    ck_assert_uint_eq(tally_of(trace, "never started: deleted").rows, 2);
    ck_assert_uint_eq(tally_of(trace, "never started: aborted").rows, 2);
    ASSERT_HOLDS(notes_of(trace), "are not replayed: 4.");
}

TEST(time_in_suspension_is_no_work)
{
    assert_run(load_log(AT("11:00:00", "S", "1") FROM_1100 "\n" AT("11:10:00", "z", "1") "\n" //
                        AT("11:12:00", "r", "1") "\n"                                         //
                        AT("12:00:00", "E", "1") FROM_1100 UNTIL_1200 "\n"),
               0, "1.head", "", 0, 60, 58);
    assert_run(load_log(ended_with("Resource_List.walltime=00:20:00 Exit_status=-29 "
                                   "resources_used.walltime=00:21:00")),
               0, "1.head", "TIMEOUT", 0, 60, 21);
}

TEST(released_nodes_are_not_held_to_the_end)
{
    const struct trace *trace =
        load_log(AT("11:00:00", "S", "1") FROM_1100 "\n"                                 //
                 AT("11:15:00", "c", "1") WHO "start=1709287200 Resource_List.ngpus=1\n" //
                 AT("12:00:00", "E", "1") FROM_1100 UNTIL_1200 "Exit_status=0\n");
    assert_run(trace, 0, "1.head#1", "RESIZING", 0, 60, 15);
    assert_run(trace, 1, "1.head", "COMPLETED", 75, 75, 45);
    ASSERT_NEAR(gpu_hours_of(trace), 1.25);
}

/* Each writes the log at $0 to the folder `logs` in another way. */
static const char *const RESAVINGS[] = {
    "split -l 3 $0 logs/2024030; gzip logs/2024030ab",
    "tac $0 >logs/a",
    "cp $0 logs/a; head -n 9 $0 >logs/b",
    "(echo 'Jobs of March'; echo; grep -H . $0 | sed 's/^[^:]*/20240301/') >logs/a",
    "sed -E 's/\"/\"\"/g; s/;/,/; s/;/,/; s/;(.*)/,\"\\1\",/' $0 >logs/a",
    "sed -E 's|^03/01/2024|01/03/2024|; s/;/\\t/g' $0 >logs/a",
};

TEST_ROUNDS(a_log_reads_the_same_however_it_was_kept, COUNT_OF(RESAVINGS))
{
    const char *path = source_path("tests/fuzz/inputs/pbs/openpbs");
    write_file("resave", RESAVINGS[round]);
    run_ok("mkdir logs && sh -c \"$(cat resave)\" '%s'", path);
    ck_assert_uint_eq(load_paths(path, "")->jobs.count, 4);
    ck_assert_str_eq(trace_as_text(load_paths("logs", "")), trace_as_text(load_paths(path, "")));
}

TEST(a_faulty_record_is_refused_or_skipped)
{
    static const char *const FAULTS[][2] = {
        {AT("12:00:00", "E", "2") FROM_1100, "this E record has no end"},
        {AT("12:00:00", "E", "2") FROM_1100 "end=17092", "end: '17092' is before the start"},
        {AT("12:00:00", "E", "2") "user=u gro", "this E record has no start"},
        {AT("11:00:00", "S", "2") FROM_1100 "Resource_List.select=2:ngpus=0.5", "no whole number"},
        {AT("11:00:00", "S", "2") FROM_1100 "Resource_List.mem=4gigs", "'4gigs' holds a size"},
        {AT("11:00:00", "S", "2") FROM_1100 "exec_vnode=(n1:ngpus=1)+(n", "ends within a chunk"},
        {AT("11:00:00", "S", "2") FROM_1100 "exec_host=n[1/0", "is not written as HOST"},
        {AT("11:00:00", "S", "2") FROM_1100 "Resource_List.select=99999999:ncpus=9", "add up"},
        {"03/01/2024 12:0", "is not a record"},
    };
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        const char *text = arena_format(test_arena(), "%s%s\n", ended_with(""), FAULTS[i][0]);
        ASSERT_HOLDS(refusal_of_text(text, ""), "t:2: ");
        ASSERT_HOLDS(refusal_of_text(text, ""), FAULTS[i][1]);
        ck_assert_uint_eq(tally_of(load_text(text, "skip-bad-rows"), "unreadable").rows, 1);
    }
}
