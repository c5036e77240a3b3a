#include "support/worked.h"

#include <string.h>

/* Under preempt, "urgent" evicts "low"; under fifo it waits. "huge" fits nowhere. */
static void compare(void)
{
    write_file("jobs.csv", "job_id,submit,duration,gpus,user,priority,gpu_util\n"
                           "low,2026-03-01T08:00:00Z,7200,4,ann,0,50\n"
                           "lower,2026-03-01T08:00:00Z,0,0,ann,0,\n"
                           "\"a,\"\"b\",2026-03-01T09:00:00Z,1800,1,bob,9,\n"
                           "huge,2026-03-01T09:00:00Z,60,64,bob,0,\n");
    write_file("cluster.json", "{\"nodes\":[{\"names\":\"n[1-2]\",\"gpus\":2}]}");
    run_ok("fleetsim compare jobs.csv -c cluster.json -p fifo -p evict=priority+preempt -o out");
}

TEST(an_evicted_job_tells_each_stretch_and_what_it_lost)
{
    compare();
    const char *text = run_ok("fleetsim explain out low");
    ASSERT_HOLDS(text,
                 "Submitted at 2026-03-01 08:00:00 UTC for 4 GPUs; recorded to run for 2.0 h.");
    ASSERT_HOLDS(text,
                 "Under evict:\n"
                 "  It waited 30.0 min:\n"
                 "    - 30.0 min for capacity: the whole cluster had too little free (kept free: "
                 "0 of 4 GPUs)\n"
                 "  From 2026-03-01 08:00:00 UTC it ran for 1.0 h on n[1-2], and was evicted.\n"
                 "  From 2026-03-01 09:30:00 UTC it ran for 2.0 h on n[1-2], and finished.\n"
                 "  It held 12 GPU-hours, and 33.3% of them were busy by gpu_util.\n"
                 "  Interruptions threw away 4 GPU-hours of its work.\n");
}

TEST(one_policy_can_be_chosen_and_an_id_may_need_quotes)
{
    compare();
    const char *text = run_ok("fleetsim explain out 'a,\"b' -p fifo");
    ASSERT_HOLDS(text, "It waited 1.0 h");
    ASSERT_HOLDS(text, "on n1 (GPU 0)");
    ASSERT_HOLDS(text, "its use was not measured");
    ck_assert_ptr_null(strstr(text, "Under evict"));
}

TEST(a_job_that_never_started_gives_the_cause)
{
    compare();
    ASSERT_HOLDS(run_ok("fleetsim explain out huge"), "It never started: it ");
}

TEST(json_has_every_node_of_every_stretch)
{
    compare();
    const cJSON *story = parse_json(run_ok("fleetsim explain out low -p evict --json"));
    const cJSON *runs = json_get(json_get(story, "policies")->child, "runs");
    ck_assert_int_eq(cJSON_GetArraySize(runs), 2);
    ck_assert_str_eq(json_text(runs->child, "ended_by"), "evicted");
    ck_assert_str_eq(json_text(json_get(runs->child, "places")->child->next, "node"), "n2");
}

static const char *const FAULTS[][2] = {
    {"fleetsim explain out lo", "there is no job 'lo'"},
    {"fleetsim explain out low -p evikt", "evict"},
    {"fleetsim explain jobs.csv low", "compare -o DIR"},
    {"rm out/fifo/runs.csv; fleetsim explain out low", "out/fifo/runs.csv"},
    {"echo low,1 >>out/fifo/jobs.csv; fleetsim explain out low", "jobs.csv:6"},
    {"sed -i s/7200/soon/ out/fifo/jobs.csv; fleetsim explain out low", "'soon' is not a number"},
    {"echo '{\"policies\":[{\"label\":\"../x\"}]}' >out/results.json; fleetsim explain out low",
     "does not hold the policies"},
};

TEST_ROUNDS(bad_input_is_refused, COUNT_OF(FAULTS))
{
    compare();
    struct outcome outcome = run_shell("%s", FAULTS[round][0]);
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_HOLDS(outcome.err, FAULTS[round][1]);
}

TEST(an_estimate_and_time_held_are_told_as_such)
{
    worked_inputs("job_id,submit,duration,gpus,dependency,queued_until\n"
                  "a,0,600,8,,\nb,0,,8,afterany:a,900\n",
                  ONE_NODE(8));
    worked_compare("-p fifo --window all");
    const char *text = run_ok("fleetsim explain out b | tr '\\n' ' '");
    ASSERT_HOLDS(text, "never started at the site, and is estimated to run for 10.0 min");
    ASSERT_HOLDS(text, "It was held for 10.0 min");
}
