/* The imported stack must do what Kueue's documentation says of the same queues. */
#include "support/csv_file.h"
#include "support/kube_site.h"

/* Jobs are rows of job_id, submit, duration, gpus and team. Gives their starts and ends. */
static const char *replayed(const char *jobs)
{
    import_site();
    write_file("jobs.csv",
               arena_format(test_arena(), "job_id,submit,duration,gpus,team\n%s", jobs));
    run_ok("rm -rf out; fleetsim compare jobs.csv -c cluster.json -p today --window all -o out");
    struct csv_file file = parse_csv(read_file("out/today/jobs.csv"));
    text_list runs = {0};
    for (size_t row = 0; row < file.rows.count; row++)
        PUSH(test_arena(), runs,
             arena_format(test_arena(), "%s-%s", csv_cell(&file, row, "start"),
                          csv_cell(&file, row, "end")));
    return text_join(test_arena(), &runs, " ");
}

/* The namespaces x and y use the queues a and b. */
static void add_site(int gpus, const char *quota_a, const char *quota_b, const char *spec)
{
    add_node("n1", A100, arena_format(test_arena(), "'nvidia.com/gpu':'%d'", gpus));
    add_queue("a", quota_a, spec);
    add_queue("b", quota_b, spec);
    add_local_queue("x", "a");
    add_local_queue("y", "b");
}

TEST(a_queue_borrows_within_its_cohort_and_the_limits)
{
    const char *jobs = "1,0,100,10,x\n2,0,100,11,x\n3,0,100,1,x\n";
    add_site(24, "9", "12", ",'cohort':'c'");
    ck_assert_str_eq(replayed(jobs), "0-100 0-100 100-200");
    ASSERT_HOLDS(read_file("said"), "a full cohort beside free GPUs");
    add_site(24, "9,'borrowingLimit':1", "12", ",'cohort':'c'");
    ck_assert_str_eq(replayed(jobs), "0-100 - 100-200");
    add_site(24, "9", "12,'lendingLimit':1", ",'cohort':'c'");
    ck_assert_str_eq(replayed(jobs), "0-100 - 100-200");
    add_site(24, "10", "12", "");
    ck_assert_str_eq(replayed(jobs), "0-100 - 100-200");
}

TEST(only_the_borrower_that_must_go_is_reclaimed)
{
    const char *jobs = "1,0,1000,4,y\n2,1,1000,3,y\n3,2,1000,1,y\n4,100,100,3,x\n";
    add_site(8, "4", "4", ",'cohort':'c','preemption':{'reclaimWithinCohort':'Any'}");
    ck_assert_str_eq(replayed(jobs), "0-1000 1-1230 2-1002 130-230");
    add_site(8, "4", "4", ",'cohort':'c'");
    ck_assert_str_eq(replayed(jobs), "0-1000 1-1001 2-1002 1000-1100");
}

TEST(a_queue_within_its_quota_is_not_reclaimed_from)
{
    add_site(8, "4", "4", ",'cohort':'c','preemption':{'reclaimWithinCohort':'Any'}");
    add_local_queue("z", "b");
    ck_assert_str_eq(replayed("1,0,1000,4,x\n2,0,1000,4,y\n3,100,100,2,z\n"),
                     "0-1000 0-1000 1000-1100");
}

TEST(strict_fifo_blocks_behind_the_head)
{
    const char *jobs = "1,0,100,3,x\n2,1,100,3,x\n3,2,100,1,x\n";
    add_site(24, "4", "4", "");
    ck_assert_str_eq(replayed(jobs), "0-100 100-200 2-102");
    add_site(24, "4", "4", ",'queueingStrategy':'StrictFIFO'");
    ck_assert_str_eq(replayed(jobs), "0-100 100-200 100-200");
}

TEST(quotas_beyond_the_hardware_still_cap_each_queue)
{
    add_site(24, "20", "20", "");
    ck_assert_str_eq(replayed("1,0,100,20,x\n2,1,100,1,x\n3,1,100,4,y\n"), "0-100 100-200 1-101");
}
