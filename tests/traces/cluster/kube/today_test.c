/* The imported stack must do what Kueue's documentation says of the same queues. */
#include "support/csv_file.h"
#include "support/kube_site.h"
#include "support/worked.h"

/* Jobs are rows of job_id, submit, duration, gpus, team and any `more` columns. Gives their starts
 * and ends, with quota that comes back at once. */
static const char *replayed_with(const char *more, const char *jobs)
{
    import_site();
    write_file("jobs.csv",
               arena_format(test_arena(), "job_id,submit,duration,gpus,team%s\n%s", more, jobs));
    run_ok("rm -rf out; fleetsim compare jobs.csv -c cluster.json -p it=today+kueue:lag=0,retry=0 "
           "--window all --replicas 0 -o out");
    struct csv_file file = parse_csv(read_file("out/it/jobs.csv"));
    text_list runs = {0};
    for (size_t row = 0; row < file.rows.count; row++)
        PUSH(test_arena(), runs,
             arena_format(test_arena(), "%s-%s", csv_cell(&file, row, "start"),
                          csv_cell(&file, row, "end")));
    return text_join(test_arena(), &runs, " ");
}

static const char *replayed(const char *jobs)
{
    return replayed_with("", jobs);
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
    ck_assert_str_eq(replayed(jobs), "0-1000 1-1201 2-1002 101-201");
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

TEST(a_full_cohort_keeps_an_owner_from_free_gpus)
{
    add_site(24, "4", "4", ",'cohort':'c'");
    ck_assert_str_eq(replayed("1,0,100,8,y\n2,1,100,1,x\n"), "0-100 100-200");
}

/* The floors are lowered to 4, but y owns 8 and so borrows nothing. */
TEST(nobody_is_evicted_within_a_quota_that_is_beyond_the_hardware)
{
    add_site(8, "8", "8", ",'cohort':'c','preemption':{'reclaimWithinCohort':'Any'}");
    ck_assert_str_eq(replayed("1,0,100,8,y\n2,1,100,1,x\n"), "0-100 100-200");
}

TEST(quotas_of_cpus_and_memory_bind)
{
    add_node("n1", A100, EIGHT);
    add_quota("ClusterQueue", "x",
              "{'name':'f','resources':[{'name':'nvidia.com/gpu','nominalQuota':8},{'name':'cpu',"
              "'nominalQuota':'2500m'},{'name':'memory','nominalQuota':'3Gi'}]}",
              "");
    ck_assert_str_eq(replayed_with(",cpus,mem_gb",
                                   "1,0,100,1,x,2,1\n2,1,100,1,x,1,1\n3,2,200,1,x,0.5,2\n"
                                   "4,101,100,1,x,0.1,0.5\n"),
                     "0-100 100-200 2-202 200-300");
}

static void add_pool(const char *name, const char *spec, const char *flavor_spec)
{
    add_object(
        "Node", name, arena_format(test_arena(), ",'labels':{" A100 ",'pool':'%s'}", name),
        arena_format(test_arena(), "'spec':{%s},'status':{'allocatable':{" EIGHT "}}", spec));
    add_object(
        "ResourceFlavor", name, "",
        arena_format(test_arena(), "'spec':{'nodeLabels':{'pool':'%s'}%s}", name, flavor_spec));
}

/* Spot is tainted by its flavor, and lab on its node. Own's flavor lets every pod past its taint.
 */
TEST(selectors_and_taints_choose_among_flavors_of_one_model)
{
    add_pool("spot", "", ",'nodeTaints':[{'key':'spot','effect':'NoSchedule'}]");
    add_pool(
        "lab",
        "'taints':[{'key':'lab','effect':'NoSchedule'},{'key':'x','effect':'PreferNoSchedule'}]",
        "");
    add_pool("own", "'taints':[{'key':'own','effect':'NoSchedule'}]",
             ",'tolerations':[{'key':'own','operator':'Exists'}]");
    add_quota("ClusterQueue", "x",
              arena_format(test_arena(), "%s,%s,%s", grant("spot", "2"), grant("lab", "2"),
                           grant("own", "2")),
              "");
    ck_assert_str_eq(replayed_with(",constraint", "1,0,100,2,x,taints=none\n"
                                                  "2,1,100,2,x,taints=none\n"
                                                  "3,2,100,2,x,pool=lab&(taints=none|taints=lab)\n"
                                                  "4,3,100,2,x,taints=none|taints=spot\n"),
                     "0-100 100-200 2-102 3-103");
    ck_assert_str_eq(worked_column("it", "runs.csv", "node"), "own lab spot own");
}

TEST(a_flavor_with_a_topology_admits_only_what_has_a_place)
{
    for (int aware = 0; aware <= 1; aware++) {
        add_node("n1", A100, EIGHT);
        add_node("n2", A100, EIGHT);
        add_object("ResourceFlavor", "default", "",
                   aware ? "'spec':{'topologyName':'t'}" : "'spec':{}");
        add_queue("x", "16", "");
        ck_assert_str_eq(replayed("1,0,100,4,x\n2,0,100,4,x\n3,1,100,8,x\n4,2,50,1,x\n"),
                         aware ? "0-100 0-100 100-200 2-52" : "0-100 0-100 100-200 100-150");
    }
}

TEST(the_default_comparison_tries_reclaim_with_kueues_habits)
{
    for (int reclaims = 0; reclaims <= 1; reclaims++) {
        add_site(8, "4", "4",
                 reclaims ? ",'cohort':'c','preemption':{'reclaimWithinCohort':'Any'}"
                          : ",'cohort':'c'");
        replayed("1,0,1000,8,y\n2,100,100,3,x\n");
        const char *printed =
            run_ok("fleetsim compare jobs.csv -c cluster.json --replicas 0 --json");
        ASSERT_HOLDS(printed, reclaims ? "has that \\\"reclaim\\\" already" : "+kueue:reclaim=any");
        ck_assert(!strstr(printed, "+lend"));
    }
    ASSERT_HOLDS(run_shell("fleetsim compare jobs.csv -c cluster.json -p today+lend").err,
                 "without Kueue's habits");
}

TEST(a_resized_or_anonymized_site_keeps_its_flavors)
{
    add_pool("own", "", "");
    add_quota("ClusterQueue", "x",
              "{'name':'own','resources':[{'name':'nvidia.com/gpu','nominalQuota':8},"
              "{'name':'cpu','nominalQuota':8}]}",
              "");
    ck_assert_str_eq(replayed_with(",cpus", "1,0,100,8,x,8\n2,1,100,8,x,8\n"), "0-100 100-200");
    run_ok("fleetsim size jobs.csv -c cluster.json -p today --window all --replicas 0 "
           "--sizes 2..2 --target 'wait.max<=5s'");
    run_ok("fleetsim convert jobs.csv -c cluster.json --anonymize -o a.csv");
    ck_assert(!strstr(read_file("a.cluster.json"), "own"));
    ASSERT_HOLDS(run_ok("fleetsim compare a.csv -c a.cluster.json -p today --window all --json"),
                 "\"never_started\":\t0");
}
