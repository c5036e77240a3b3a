/* What import-kube learns from Workloads, Pods and Kueue's Configuration. */
#include "support/kube_site.h"

static const char *at(int second)
{
    return arena_format(test_arena(), "'2026-03-01T%02d:%02d:%02dZ'", second / 3600,
                        second / 60 % 60, second % 60);
}

static const char *condition(const char *type, const char *truth, int second, const char *message)
{
    return arena_format(test_arena(),
                        "{'type':'%s','status':'%s','lastTransitionTime':%s,'message':'%s'}", type,
                        truth, at(second), message);
}

struct life {
    int created, admitted, finished, gpus;
    const char *more; /* conditions, each after a comma */
};

static void add_workload(const char *name, struct life life)
{
    add_object(
        "Workload", name,
        arena_format(test_arena(),
                     ",'uid':'w-%s','creationTimestamp':%s,'ownerReferences':[{'uid':'j-%s'}]",
                     name, at(life.created), name),
        arena_format(test_arena(),
                     "'status':{'admission':{'clusterQueue':'a','podSetAssignments':[{"
                     "'resourceUsage':{'nvidia.com/gpu':'%d'}}]},'conditions':[%s,%s,%s%s]}",
                     life.gpus, condition("QuotaReserved", "True", life.admitted, ""),
                     condition("Admitted", "True", life.admitted, ""),
                     condition("Finished", "True", life.finished, ""), life.more ? life.more : ""));
}

static void add_pod(const char *job, int created, int ended)
{
    add_object("Pod", job,
               arena_format(test_arena(),
                            ",'creationTimestamp':%s,'ownerReferences':[{'uid':'j-%s'}]",
                            at(created), job),
               arena_format(test_arena(),
                            "'status':{'phase':'Succeeded','containerStatuses':[{'state':{"
                            "'terminated':{'finishedAt':%s}}}]}",
                            at(ended)));
}

static void add_site(const char *spec)
{
    add_node("n1", A100, EIGHT);
    add_queue("a", "8", spec);
}

/* Each job's pods come 2 s after its admission, and it finishes 5 s after them. */
static void add_jobs(int count)
{
    for (int i = 0; i < count; i++) {
        const char *name = arena_format(test_arena(), "job%d", i);
        add_workload(name, (struct life){1000 * i, 1000 * i, 1000 * i + 100, 1});
        add_pod(name, 1000 * i + 2, 1000 * i + 95);
    }
}

#define STACK "priority+podwise+spread+kueue"

TEST(the_lag_is_measured_from_enough_jobs_and_stands_in_for_the_delay)
{
    add_site("");
    add_jobs(5);
    ASSERT_TODAY(import_site(), STACK ":lag=5s,delay=7s,startup=2s,pods_ready=never");
    add_site("");
    add_jobs(4);
    ASSERT_TODAY(import_site(), STACK ":pods_ready=never");
    ASSERT_HOLDS(read_file("said"), "give the workloads and pods");
}

/* The victims are free 40 s after their preemptors came. The last had to wait for a job's end. */
TEST(the_delay_is_measured_from_preemptors_that_struck_as_they_came)
{
    add_site("");
    add_jobs(6);
    for (int i = 0; i < 6; i++) {
        const char *message =
            arena_format(test_arena(),
                         "Preempted to accommodate a workload (UID: w-job%d, JobUID: "
                         "x) due to Fair Sharing within the cohort",
                         i);
        add_workload(
            arena_format(test_arena(), "victim%d", i),
            (struct life){
                0, 1000 * i + 500, 1000 * i + 600, 1,
                arena_format(test_arena(), ",%s,%s",
                             condition("Requeued", "True", 1000 * i + (i < 5 ? 40 : 300), message),
                             condition("PodsReady", "True", 1000 * i + 500, ""))});
    }
    ASSERT_TODAY(import_site(), STACK ":fair=true,lag=5s,delay=40s,startup=2s");
}

/* Each small job is admitted 3 s after a retry, behind two larger kinds that are turned away. */
TEST(the_turn_is_measured_from_the_heads_that_stood_before_an_admission)
{
    add_site("");
    add_workload("eight", (struct life){0, 80000, 80001, 8});
    add_workload("four", (struct life){0, 80000, 80001, 4});
    for (int i = 0; i <= 20; i++)
        add_workload(arena_format(test_arena(), "job%d", i),
                     (struct life){1000 * i + 1, 1000 * i + 104, 1000 * i + 1100, 1});
    ASSERT_TODAY(import_site(), STACK ":turn=1.5s,pods_ready=never");
}

static const char *const CONFIGURATIONS[][2] = {
    {"v1beta2','fairSharing':{},'waitForPodsReady':{'timeout':'1h30m0s'}",
     ":fair=true,pods_ready=5400s"},
    {"v1beta2'", ""},
    {"v1beta1','fairSharing':{'enable':false},'waitForPodsReady':{'enable':false}",
     ":pods_ready=never"},
    {"v1beta1','fairSharing':{'enable':true}", ":fair=true"},
};

TEST_ROUNDS(kueues_configuration_outweighs_the_queues_weights, COUNT_OF(CONFIGURATIONS))
{
    add_site(",'fairSharing':{'weight':2}");
    add_object("Configuration", "", "",
               arena_format(test_arena(), "'apiVersion':'config.kueue.x-k8s.io/%s",
                            CONFIGURATIONS[round][0]));
    ASSERT_TODAY(import_site(), arena_format(test_arena(), STACK "%s", CONFIGURATIONS[round][1]));
}

TEST(objects_of_the_site_are_kept_from_a_file_that_begins_with_pods)
{
    add_jobs(5);
    add_queue("a", "8", "");
    assert_site_refused("it lists no Node");
    run_ok("mv site.json jobs.json");
    add_node("n1", A100, EIGHT);
    import_site();
    ASSERT_HOLDS(run_ok("fleetsim import-kube jobs.json site.json"), STACK ":lag=5s");
}

TEST(a_bad_time_in_a_workload_is_refused_with_its_place)
{
    add_site("");
    add_object("Workload", "w", ",'creationTimestamp':'noon'", "'status':{}");
    assert_site_refused("the Workload w: creationTimestamp is 'noon'");
}
