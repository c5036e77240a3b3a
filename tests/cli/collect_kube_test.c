/* `collect` on a recording of Kueue, through the stand-in of tests/support/fake-kubectl. */
#include "support/fake_kubectl.h"

#include <stdlib.h>
#include <string.h>

#define RECORDING "tests/kueue/recordings/reclaim"
#define PERIOD "--from 2026-12-01"
#define SITE_FILES "bin/*queues.json bin/cohorts.json bin/kueue.yaml bin/n*.json bin/*flavors.json"
#define CONFIGURATION "{kind: Configuration, fairSharing: {enable: true}}"
#define JOB_FILES "bin/workloads.json bin/jobs.json bin/pods.json"

/* These take JSON with ' for ". */
static const char *quoted(const char *text)
{
    char *json = arena_text(test_arena(), text);
    for (char *at = json; (at = strchr(at, '\''));)
        *at = '"';
    return json;
}

static void set_list(const char *resource, const char *items)
{
    fake_kubectl_list(resource, quoted(items));
}

static void set_cluster(const char *uid)
{
    set_list("namespaces",
             arena_format(test_arena(),
                          "{'kind': 'Namespace', 'metadata': {'name': 'kube-system', 'uid': '%s'}}",
                          uid));
}

/* It ran from 10:00 on. */
static const char *pod(const char *name, const char *status)
{
    return arena_format(
        test_arena(),
        "{'apiVersion': 'v1', 'kind': 'Pod', 'metadata': {'name': '%s', 'uid': '%s', "
        "'namespace': 'lab', 'creationTimestamp': '2026-12-02T10:00:00Z'}, "
        "'spec': {'nodeName': 'n1', 'containers': [{'resources': {'requests': "
        "{'nvidia.com/gpu': '1'}}}]}, 'status': {'startTime': '2026-12-02T10:00:00Z', %s}}",
        name, name, status);
}

#define RUNNING "'phase': 'Running'"
#define DONE                                                                                       \
    "'phase': 'Succeeded', 'containerStatuses': [{'state': {'terminated': "                        \
    "{'finishedAt': '2026-12-02T11:00:00Z'}}}]"

/* The recording's nodes and queues, with one pod. */
static void make_site(void)
{
    fake_kubectl_serve(source_path(RECORDING));
    setenv("PATH", run_ok("printf %%s \"$PWD/bin:$PATH\""), 1);
    set_list("pods", pod("done", DONE));
    set_cluster("first");
}

static struct outcome collect(const char *options)
{
    return run_shell(
        "rm -f bin/calls && fleetsim collect --kube -o site " PERIOD " %s 2>&1 || exit", options);
}

static const char *collect_ok(const char *options)
{
    struct outcome outcome = collect(options);
    ck_assert_msg(!outcome.status, "%s", outcome.out);
    return outcome.out;
}

static const char *stored(void)
{
    return run_ok("find site -type f -exec gzip -dcf {} +");
}

static const char *results(void)
{
    return run_ok("fleetsim compare site -p today --replicas 0 --json");
}

/* Of the jobs that ran. */
static const char *durations(void)
{
    return run_ok("fleetsim convert -q site | awk -F, 'NR == 1 { while ($++at != \"duration\"); } "
                  "NR > 1 && $at { print $1, $at }' | sort");
}

static void refuse(const char *resource, const char *message)
{
    write_file("bin/before",
               arena_format(test_arena(), "case $kind in %s) echo '%s' >&2; exit 1;; esac\n",
                            resource, message));
}

TEST(the_folder_has_the_jobs_and_the_cluster_of_what_kubectl_prints)
{
    make_site();
    run_ok("for k in workloads jobs pods; do gzip -dc '%s'/$k.json.gz >bin/$k.json; done",
           source_path(RECORDING));
    write_file("bin/kueue.yaml", "---\n" CONFIGURATION);
    set_list("configmaps", "{'data': {'controller_manager_config.yaml': '" CONFIGURATION "'}}");
    ASSERT_HOLDS(collect_ok("--context 'my lab'"), "holds 200 jobs");
    ck_assert_str_eq(run_ok("grep -vx 'get [^ ]* .*-A -o json --context=my lab' bin/calls | cat"),
                     "");
    run_ok("fleetsim import-kube -q " SITE_FILES " bin/workloads.json bin/pods.json -o whole.json");
    run_ok("fleetsim import-kube -q site | diff whole.json - >&2");
    ck_assert_str_eq(run_ok("fleetsim convert -q site"),
                     run_ok("fleetsim convert -q " JOB_FILES " -c whole.json"));
    /* A field that a reader has learnt must be kept, even if it changes nothing here. The
     * matchLabels that are read are a ClusterQueue's, and not a Job's. */
    ck_assert_str_eq(run_ok("keys() { grep -oE '\"[a-zA-Z]+\":' | tr -d : | sort -u; } && "
                            "gzip -dcf site/*/* | keys >kept && cat bin/*.json | keys | "
                            "grep -vxFf kept >dropped && cat '%s'/*/kube/*.c | grep -oFf dropped | "
                            "sort -u | xargs",
                            source_path("traces")),
                     "matchLabels\n");
    ASSERT_HOLDS(results(), "site/jobs/workloads.json.gz");
    ASSERT_HOLDS(run_shell("fleetsim import-slurm site").err, "use import-kube");
}

#define METADATA                                                                                   \
    "'metadata': {'name': 'a', 'uid': 'a', 'namespace': 'lab', 'labels': {'user': 'ann'}, "        \
    "'creationTimestamp': '2026-12-02T10:00:00Z', 'managedFields': [{'manager': 'SECRET'}], "      \
    "'annotations': {'kubectl.kubernetes.io/last-applied-configuration': 'SECRET', "               \
    "'name': 'SECRET', 'kueue.x-k8s.io/workload': 'kept'}}"
#define CONTAINER                                                                                  \
    "{'name': 'main', 'image': 'SECRET', 'command': ['SECRET'], 'args': ['SECRET'], "              \
    "'env': [{'name': 'SECRET', 'value': 'SECRET'}], 'lifecycle': {'name': 'SECRET'}, "            \
    "'resources': {'limits': {'nvidia.com/gpu': '1'}}}"
#define POD_SPEC                                                                                   \
    "'spec': {'containers': [" CONTAINER "], 'initContainers': [" CONTAINER "], "                  \
    "'ephemeralContainers': [" CONTAINER "], 'volumes': [{'name': 'SECRET'}], 'yet': 'SECRET'}"
#define TEMPLATE "'template': {" METADATA ", " POD_SPEC "}"
#define STATUS                                                                                     \
    "'status': {'message': 'SECRET', 'conditions': [{'type': 'Evicted', 'status': 'False', "       \
    "'lastTransitionTime': '2026-12-02T10:00:00Z', 'message': 'SECRET'}], "                        \
    "'containerStatuses': [{'state': {'terminated': {'message': 'SECRET'}}}]}"

TEST(no_secret_is_stored_or_shown)
{
    make_site();
    set_list("pods", "{'kind': 'Pod', " METADATA ", " POD_SPEC ", " STATUS "}");
    set_list("jobs", "{'kind': 'Job', " METADATA ", 'spec': {" TEMPLATE
                     ", 'ttlSecondsAfterFinished': 600}, " STATUS "}");
    set_list("workloads", "{'kind': 'Workload', " METADATA
                          ", 'spec': {'podSets': [{'count': 1, " TEMPLATE "}]}, " STATUS "}");
    set_list("rayjobs", "{'kind': 'RayJob', " METADATA ", 'spec': {'name': 'SECRET'}, " STATUS "}");
    set_list("cohorts", "{'kind': 'Cohort', " METADATA ", " STATUS "}");
    set_list("configmaps",
             "{'kind': 'ConfigMap', 'data': {'controller_manager_config.yaml': 'kind: Configuration"
             "\\n# SECRET\\nwebhook: {host: SECRET}\\nfairSharing:\\n  enable: true # SECRET\\n"
             "objectRetentionPolicies: {workloads: {afterFinished: 5m}}'}}");
    refuse("topologies", "error: cannot decode SECRET");
    setenv("TMPDIR", "/nowhere", 1);
    struct outcome outcome = collect("");
    ASSERT_HOLDS(outcome.out, "'kubectl get topologies.kueue.x-k8s.io -A' shows it");
    ASSERT_HOLDS(outcome.out, "Kueue deletes a Workload 5m after");
    ASSERT_HOLDS(outcome.out, "Some Jobs are deleted 10m after");
    ck_assert_ptr_null(strstr(outcome.out, "SECRET"));
    ck_assert_ptr_null(strstr(stored(), "SECRET"));
    ASSERT_HOLDS(read_file("site/site/configuration.json"), "fairSharing");
    ASSERT_HOLDS(run_ok("gzip -dc site/jobs/rayjobs.json.gz"),
                 quoted("'labels':{'user':'ann'},'creationTimestamp':'2026-12-02T10:00:00Z',"
                        "'annotations':{'kueue.x-k8s.io/workload':'kept'}}}"));
    ck_assert_str_eq(run_ok("find site -perm /077"), "");
}

TEST(a_later_run_keeps_what_was_deleted_and_ends_it_when_it_was_last_seen)
{
    make_site();
    set_list("pods", arena_format(test_arena(), "%s,%s,%s", pod("done", DONE), pod("lost", RUNNING),
                                  pod("ends", RUNNING)));
    set_list("jobs", "{'kind': 'Job', " METADATA ", 'spec': {" TEMPLATE "}}");
    collect_ok("");
    run_ok("gzip -dc site/jobs/pods.json.gz | sed '1s/20[^Z]*Z/2026-12-02T12:00:00Z/' | gzip >x && "
           "mv x site/jobs/pods.json.gz");
    set_list("pods", pod("ends", DONE));
    set_list("jobs", "");
    for (int run = 0; run < 2; run++) {
        ASSERT_HOLDS(collect_ok(""), "1 of the Jobs were deleted before");
        ck_assert_str_eq(durations(), "lab/done 3600\nlab/ends 3600\nlab/lost 7200\n");
    }
    run_ok("truncate -s -5 site/jobs/pods.json.gz && cp site/jobs/pods.json.gz damaged");
    ASSERT_HOLDS(collect("").out, "restore it");
    run_ok("cmp damaged site/jobs/pods.json.gz");
}

static const struct {
    const char *before, *told;
} FAULTS[] = {
    {"echo 'Error from server (Forbidden): SECRET' >&2; exit 1", "in all namespaces: pods."},
    {"echo \"error: the server doesn't have a resource type\" >&2; exit 1", "The Pods: kubectl"},
    {"echo '{\"items\": [{\"SECRET'; exit 0", "is cut short"},
    {"kill -9 $$", "ended by signal 9"},
    {"kill -9 $PPID; exit", ""},
};

TEST_ROUNDS(a_folder_with_an_old_list_among_new_ones_is_refused, COUNT_OF(FAULTS))
{
    make_site();
    collect_ok("");
    write_file("bin/before", arena_format(test_arena(), "if [ $kind = pods ]; then %s; fi\n",
                                          FAULTS[round].before));
    struct outcome outcome = collect("");
    ck_assert_int_ne(outcome.status, 0);
    ASSERT_HOLDS(outcome.out, FAULTS[round].told);
    ck_assert_ptr_null(strstr(outcome.out, "SECRET"));
    ASSERT_HOLDS(run_shell("fleetsim inspect site").err, "some of the jobs are missing");
    run_ok("rm bin/before");
    ASSERT_HOLDS(collect_ok(""), "holds 1 job");
    run_ok("fleetsim inspect site && rm site/jobs/jobs.json.gz");
    ASSERT_HOLDS(run_shell("fleetsim inspect site").err, "some of the jobs are missing");
}

TEST(a_kind_that_is_forbidden_is_named_in_every_result_and_one_that_is_absent_is_not)
{
    make_site();
    refuse("configmaps|jobsets", "Error from server (Forbidden)");
    ASSERT_HOLDS(collect_ok(""), "in all namespaces: configmaps, jobsets.jobset.x-k8s.io.");
    ASSERT_HOLDS(results(), "Kueue's configuration, which could not be collected");
    ASSERT_HOLDS(results(), "the JobSets could not be collected");
    run_ok("cd bin && rm before *queues.json cohorts.json resourceflavors.json workloads.json");
    ASSERT_HOLDS(collect_ok(""), "8 nodes with 64 GPUs");
    ck_assert_ptr_null(strstr(results(), "collected"));
    ck_assert_str_eq(run_ok("ls site/site | xargs"), "namespaces.json nodes.json\n");
}

TEST(a_job_that_still_runs_has_lasted_until_the_period_ends)
{
    make_site();
    set_list("pods", pod("runs", RUNNING));
    collect_ok("--to 2026-12-02T13:00Z");
    ck_assert_str_eq(durations(), "lab/runs 10800\n");
}

TEST(two_clusters_never_share_a_folder)
{
    make_site();
    collect_ok("");
    const char *before = stored();
    set_cluster("second");
    set_list("pods", pod("other", DONE));
    ASSERT_HOLDS(collect("").out, "another cluster than that of the context 'lab'");
    ck_assert_str_eq(stored(), before);
    refuse("namespaces", "Error from server (Forbidden)");
    ASSERT_HOLDS(collect("").out, "nothing shows that it is the folder's");
    ck_assert_ptr_null(strstr(stored(), "other"));
}

TEST(a_server_that_does_not_answer_is_asked_once)
{
    make_site();
    refuse("*", "Unable to connect to the server: SECRET");
    struct outcome outcome = collect("");
    ck_assert_int_eq(outcome.status, 3);
    ASSERT_HOLDS(outcome.out, "kubectl cannot reach the server\n");
    ck_assert_str_eq(run_ok("grep -c ^get bin/calls"), "1\n");
}

TEST(kubectl_is_asked_where_there_is_no_slurm_and_for_a_folder_that_it_filled)
{
    make_site();
    run_ok("ln -s \"$(command -v cat)\" bin && PATH=$PWD/bin '%s' collect -o site",
           build_path("fleetsim"));
    run_ok("ln -s '%s' bin/sacct && rm bin/calls && fleetsim collect -o site",
           source_path("tests/support/fake-slurm"));
    ck_assert_ptr_null(strstr(read_file("bin/calls"), "sacct"));
    ASSERT_HOLDS(collect("--piece 1d").out, "--piece is for Slurm");
    run_ok("sed -i s/kubernetes/slurm/ site/fleetsim-collect.json");
    ASSERT_HOLDS(collect("").out, "holds a Slurm site");
}
