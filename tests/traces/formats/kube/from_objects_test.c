#include "support/kube_site.h"

#include <stdlib.h>
#include <time.h>

#define FORMAT(...) arena_format(test_arena(), __VA_ARGS__)
#define RECORDING "tests/kueue/recordings/reclaim"

/* Times are in seconds from EPOCH, and 0 is never. Texts are more of the JSON, and begin with a
 * comma. */
struct thing {
    const char *name;
    const char *owner; /* KIND/NAME, whose uid is its name */
    int created, start, end;
    int gpus, count; /* 1 if 0; GPU_LESS for none */
    const char *labels, *metadata, *spec, *pod_spec, *status, *conditions;
};

enum { GPU_LESS = -1 };

static const char *or_none(const char *text)
{
    return text ? text : "";
}

static const char *at(int seconds)
{
    char text[sizeof "'2026-03-01T08:00:00Z'"];
    strftime(text, sizeof text, "'%FT%TZ'", gmtime_r(&(time_t){EPOCH + seconds}, &(struct tm){0}));
    return arena_text(test_arena(), text);
}

static const char *condition(const char *type, const char *truth, const char *reason, int since)
{
    return since ? FORMAT(",{'type':'%s','status':'%s','reason':'%s','lastTransitionTime':%s}",
                          type, truth, reason, at(since))
                 : "";
}

static const char *pod_spec(const struct thing *thing)
{
    return FORMAT(
        "'spec':{'containers':[{'resources':{'limits':{'cpu':'2','nvidia.com/gpu':%d}}}]%s}",
        thing->gpus == GPU_LESS ? 0
        : thing->gpus           ? thing->gpus
                                : 1,
        or_none(thing->pod_spec));
}

static void add(const char *kind, const struct thing *thing, const char *spec, const char *status,
                const char *conditions)
{
    text_list owner = text_split(test_arena(), or_none(thing->owner), '/');
    add_object(kind, thing->name,
               FORMAT(",'namespace':'ml','uid':'%s','creationTimestamp':%s,'labels':{'a':'b'%s},"
                      "'ownerReferences':[%s]%s",
                      thing->name, at(thing->created), or_none(thing->labels),
                      thing->owner
                          ? FORMAT("{'controller':true,'kind':'%s','name':'%s','uid':'%s'}",
                                   owner.items[0], owner.items[1], owner.items[1])
                          : "",
                      or_none(thing->metadata)),
               FORMAT("%s,'status':{'conditions':[{}%s%s]%s%s}", spec, conditions,
                      or_none(thing->conditions), status, or_none(thing->status)));
}

static void add_pod(struct thing pod)
{
    if (pod.start)
        pod.pod_spec = FORMAT(",'nodeName':'n-%s'%s", pod.name, or_none(pod.pod_spec));
    add("Pod", &pod, pod_spec(&pod),
        pod.end ? FORMAT(",'phase':'Succeeded','containerStatuses':[{'state':{'terminated':{"
                         "'finishedAt':%s}}}]",
                         at(pod.end))
                : "",
        condition("PodScheduled", "True", "", pod.start));
}

static void add_job(struct thing job)
{
    add("Job", &job,
        FORMAT("'spec':{'parallelism':%d,'template':{%s}%s}", job.count ? job.count : 1,
               pod_spec(&job), or_none(job.spec)),
        job.start ? FORMAT(",'startTime':%s", at(job.start)) : "",
        condition("Complete", "True", "", job.end));
}

static void add_workload(struct thing workload)
{
    add("Workload", &workload,
        FORMAT("'spec':{'podSets':[{'count':%d,'template':{%s}}]%s}",
               workload.count ? workload.count : 1, pod_spec(&workload), or_none(workload.spec)),
        "",
        FORMAT("%s%s", condition("Admitted", "True", "Admitted", workload.start),
               condition("Finished", "True", "Succeeded", workload.end)));
}

static struct outcome read_all(const char *options)
{
    write_objects("objects.json");
    return convert(FORMAT("objects.json %s", options));
}

#define ASSERT_TIME(result, job, column, seconds)                                                  \
    ASSERT_CELL(result, job, column, FORMAT("%d", EPOCH + (seconds)))

static int rows_in(struct outcome result)
{
    int lines = 0;
    for (const char *each = result.out; (each = strchr(each, '\n')); each++)
        lines++;
    return lines - 1;
}

TEST(a_workload_gives_the_submit_and_the_terms_and_its_pods_give_the_run)
{
    add_workload((struct thing){"job-t-1", "Job/t", 10, 100, 505, 8, 2,
                                .spec = ",'priority':-5,'priorityClassRef':{'name':'low'},"
                                        "'maximumExecutionTimeSeconds':900"});
    add_pod((struct thing){"a", "Job/t", 100, 101, 500, 8, .labels = ",'who':'ann'"});
    add_pod((struct thing){"b", "Job/t", 100, 400, 500, 8});
    struct outcome result = read_all("--user-label who");
    ck_assert_int_eq(rows_in(result), 1);
    ASSERT_TIME(result, "ml/t", "submit", 10);
    ASSERT_TIME(result, "ml/t", "start", 400);
    ASSERT_CELL(result, "ml/t", "duration", "100");
    ASSERT_CELL(result, "ml/t", "gpus", "16");
    ASSERT_CELL(result, "ml/t", "priority", "-5");
    ASSERT_CELL(result, "ml/t", "qos", "low");
    ASSERT_CELL(result, "ml/t", "time_limit", "900");
    ASSERT_CELL(result, "ml/t", "user", "ann");
    ck_assert_ptr_null(strstr(result.err, "warning"));
}

TEST(a_job_or_a_workload_stands_in_for_pods_that_are_gone)
{
    add_job((struct thing){"plain", NULL, 10, 20, 320, 2, 3});
    add_job((struct thing){"queued", NULL, 10, 100, 400});
    add_workload((struct thing){"job-queued-1", "Job/queued", 10, 100, 400,
                                .conditions = condition("PodsReady", "True", "Started", 150)});
    add_workload((struct thing){"mpijob-t-1", "MPIJob/t", 10, 100, 700, 8, 2});
    add_pod((struct thing){"t-launcher-x", "Job/t-launcher", 100, 101, 700, GPU_LESS,
                           .labels = ",'training.kubeflow.org/job-name':'t'"});
    struct outcome result = read_all("");
    ck_assert_int_eq(rows_in(result), 3);
    ASSERT_CELL(result, "ml/plain", "gpus", "6");
    ASSERT_CELL(result, "ml/plain", "duration", "300");
    ASSERT_CELL(result, "ml/queued", "duration", "250");
    ASSERT_CELL(result, "ml/t", "gpus", "16");
    ASSERT_CELL(result, "ml/t", "nodes", "2");
    ASSERT_HOLDS(result.err, "the pods of 3 of 3 jobs were deleted or not exported");
}

static const struct {
    const char *subject, *owners[2], *labels, *job_class;
} GANGS[] = {
    {"JobSet/t", {"Job/t-w-0", "Job/t-w-1"}, ",'jobset.sigs.k8s.io/jobset-name':'t'", "batch"},
    {"TrainJob/t", {"Job/t-w-0", "Job/t-w-1"}, ",'jobset.sigs.k8s.io/jobset-name':'t'", "batch"},
    {"PyTorchJob/t", {"PyTorchJob/t", "PyTorchJob/t"}, NULL, "batch"},
    {"MPIJob/t", {"Job/t-launcher", "MPIJob/t"}, ",'training.kubeflow.org/job-name':'t'", "batch"},
    {"RayJob/t", {"RayCluster/t-x1y2z", "RayCluster/t-x1y2z"}, NULL, "batch"},
    {"RayJob/t", {"RayCluster/t-raycluster-x1y2z", "RayCluster/t-raycluster-x1y2z"}, NULL, "batch"},
    {"LeaderWorkerSet/t",
     {"StatefulSet/t", "StatefulSet/t-0"},
     ",'leaderworkerset.sigs.k8s.io/name':'t','leaderworkerset.sigs.k8s.io/group-index':'0',"
     "'kueue.x-k8s.io/pod-group-name':'w'",
     "serving"},
};

/* With its Workload, and then without. */
TEST_ROUNDS(a_gang_of_any_kind_is_one_job, 2 * COUNT_OF(GANGS))
{
    bool is_queued = round % 2;
    round /= 2;
    if (is_queued)
        add_workload((struct thing){"w", GANGS[round].subject, 10, 100, 900, 8, 2});
    add_pod((struct thing){"a", GANGS[round].owners[0], 100, 101, 900, 8, 0, GANGS[round].labels});
    add_pod((struct thing){"b", GANGS[round].owners[1], 101, 600, 800, 8, 0, GANGS[round].labels});
    struct outcome result = read_all("");
    ck_assert_int_eq(rows_in(result), 1);
    const char *row = strchr(result.out, '\n') + 1;
    const char *id = is_queued ? "ml/t" : arena_text_n(test_arena(), row, strcspn(row, ","));
    ASSERT_CELL(result, id, "gpus", "16");
    ASSERT_CELL(result, id, "duration", "300");
    ASSERT_CELL(result, id, "class", GANGS[round].job_class);
    ASSERT_TIME(result, id, "submit", is_queued ? 10 : 100);
}

TEST(notebooks_are_interactive_and_the_systems_pods_are_left_out)
{
    add_pod((struct thing){"lab-0", "StatefulSet/lab", 1, 2, .labels = ",'notebook-name':'lab'"});
    add_pod((struct thing){"ann", NULL, 1, 2, .labels = ",'component':'singleuser-server'"});
    add_pod((struct thing){"api-x", "ReplicaSet/api", 1, 2, 90});
    add_pod((struct thing){"dns-x", "ReplicaSet/dns", 1, 2, 0, GPU_LESS});
    struct outcome result = read_all("");
    ck_assert_int_eq(rows_in(result), 3);
    ASSERT_CELL(result, "ml/lab-0", "class", "interactive");
    ASSERT_CELL(result, "ml/ann", "class", "interactive");
    ASSERT_CELL(result, "ml/ann", "state", "RUNNING");
    ASSERT_CELL(result, "ml/ann", "duration", "88");
    ASSERT_CELL(result, "ml/api-x", "class", "serving");
}

static const char *evictions(const char *reason, int count, int seconds)
{
    return FORMAT(",'accumulatedPastExecutionTimeSeconds':%d,'schedulingStats':{'evictions':[{"
                  "'reason':'%s','count':%d}]}",
                  seconds, reason, count);
}

TEST(a_workload_remembers_its_evictions)
{
    add_workload((struct thing){"w", "Job/t", 10, 1000, 4610,
                                .status = evictions("Preempted", 2, 220),
                                .conditions = condition("Requeued", "True", "Preempted", 200)});
    add_pod((struct thing){"a", "Job/t", 1000, 1010, 4610});
    struct outcome result = read_all("");
    ASSERT_TIME(result, "ml/t#evicted-1", "submit", 10);
    ASSERT_TIME(result, "ml/t#evicted-1", "start", 100);
    ASSERT_CELL(result, "ml/t#evicted-1", "duration", "100");
    ASSERT_TIME(result, "ml/t#evicted-2", "submit", 200);
    ASSERT_CELL(result, "ml/t#evicted-2", "duration", "100");
    ASSERT_CELL(result, "ml/t", "previous_attempt", "ml/t#evicted-2");
    const cJSON *check = parse_json(run_ok("fleetsim validate objects.json -p fifo --json -q"));
    ASSERT_NEAR(json_number(check, "jobs"), 1);
    ASSERT_NEAR(json_number(json_get(json_get(check, "recorded"), "wait"), "mean"), 800);
}

TEST_ROUNDS(a_notebook_that_was_stopped_waited_only_if_it_was_evicted, 2)
{
    const char *labels = ",'notebook-name':'lab','kueue.x-k8s.io/pod-group-name':'w'";
    add_workload((struct thing){"w", "StatefulSet/lab", 10, 9000,
                                .status = evictions("Preempted", round, 90)});
    add_pod((struct thing){"a", "StatefulSet/lab", 10, 10, .labels = labels,
                           .metadata = FORMAT(",'deletionTimestamp':%s", at(100))});
    add_pod((struct thing){"b", "StatefulSet/lab", 8990, 9000, 9900, .labels = labels});
    ASSERT_TIME(read_all(""), round ? "ml/lab" : "ml/lab#2", "submit", round ? 100 : 8990);
}

TEST(an_admission_whose_pods_were_never_ready_was_wait)
{
    add_workload((struct thing){"w", "Job/t", 10, 1000, 2000,
                                .status = evictions("PodsReadyTimeout", 1, 300)});
    struct outcome result = read_all("");
    ck_assert_int_eq(rows_in(result), 1);
    ASSERT_TIME(result, "ml/t", "submit", 10);
}

TEST(a_workload_that_did_not_run_again_ends_with_its_eviction)
{
    const char *lost = condition("Admitted", "False", "NoReservation", 500);
    add_workload((struct thing){"v", "Job/waits", 10, .status = evictions("Preempted", 1, 300),
                                .conditions = lost});
    add_workload((struct thing){
        "w", "Job/late", 10, .spec = ",'active':false,'maximumExecutionTimeSeconds':400",
        .conditions = FORMAT(
            "%s%s", lost,
            condition("Evicted", "True", "DeactivatedDueToMaximumExecutionTimeExceeded", 499))});
    struct outcome result = read_all("");
    ck_assert_int_eq(rows_in(result), 2);
    ASSERT_TIME(result, "ml/waits", "start", 200);
    ASSERT_CELL(result, "ml/waits", "state", "PREEMPTED");
    ASSERT_CELL(result, "ml/late", "duration", "400");
    ASSERT_CELL(result, "ml/late", "state", "TIMEOUT");
}

TEST(what_was_never_admitted_or_never_whole_never_started)
{
    add_workload((struct thing){"v", "Job/waits", 10, .gpus = 8, .count = 4});
    add_workload((struct thing){"w", "Job/quits", 20,
                                .metadata = FORMAT(",'deletionTimestamp':%s", at(300))});
    add_workload((struct thing){"x", "Job/held", 30, .spec = ",'active':false"});
    add_pod((struct thing){"a", "PyTorchJob/half", 40, 41});
    add_pod((struct thing){"b", "PyTorchJob/half", 40});
    add_pod((struct thing){"last", NULL, 50, 60, 900});
    struct outcome result = read_all("");
    ck_assert_int_eq(rows_in(result), 4);
    ASSERT_CELL(result, "ml/waits", "gpus", "32");
    ASSERT_CELL(result, "ml/waits", "start", "");
    ASSERT_TIME(result, "ml/waits", "queued_until", 900);
    ASSERT_CELL(result, "ml/quits", "state", "CANCELLED");
    ASSERT_TIME(result, "ml/quits", "queued_until", 300);
    ASSERT_CELL(result, "ml/half", "gpus", "2");
    ASSERT_CELL(result, "ml/half", "state", "PENDING");
}

TEST(the_latest_state_counts_and_what_a_later_export_lacks_has_ended)
{
    add_pod((struct thing){"kept", NULL, 10, 20});
    add_pod((struct thing){"lost", NULL, 10, 20});
    add_pod((struct thing){"done", NULL, 10, 20, 100});
    write_objects("monday.json");
    add_pod((struct thing){"kept", NULL, 10, 20, 5000});
    write_objects("tuesday.json");
    struct outcome result = convert("monday.json tuesday.json");
    ASSERT_CELL(result, "ml/kept", "duration", "4980");
    ASSERT_CELL(result, "ml/lost", "duration", "80");
    ck_assert_str_eq(convert("tuesday.json monday.json tuesday.json").out, result.out);
}

TEST_ROUNDS(deleted_objects_show_as_a_long_time_in_which_nothing_ended, 2)
{
    add_pod((struct thing){"old", NULL, 1, 2});
    for (int i = 0; i < 30; i++) {
        int start = round ? 86400 + 100 * i : 3000 * i + 5;
        add_pod((struct thing){FORMAT("p%d", i), NULL, start, start, start + 60});
    }
    ck_assert_int_eq(strstr(read_all("").err, "evidently been deleted") != NULL, round);
    const cJSON *results = parse_json(run_ok("fleetsim compare objects.json -p skip --json -q"));
    ck_assert_int_eq(json_number(json_get(results, "window"), "from") > EPOCH + 86400, round);
}

TEST(a_time_to_live_is_reported)
{
    add_job((struct thing){"t", NULL, 10, 20, 30, .spec = ",'ttlSecondsAfterFinished':60"});
    ASSERT_HOLDS(read_all("").err, "ttlSecondsAfterFinished");
}

#define AFFINITY(terms)                                                                            \
    ",'affinity':{'nodeAffinity':{'requiredDuringSchedulingIgnoredDuringExecution':{"              \
    "'nodeSelectorTerms':[" terms "]}}}"
#define TERM(key, test, values)                                                                    \
    "{'matchExpressions':[{'key':'" key "','operator':'" test "','values':[" values "]}]}"

static const struct {
    const char *spec, *on_cluster, *alone;
} PLACEMENTS[] = {
    {"", "taints=none", ""},
    {",'nodeSelector':{'pool':'a','os':'linux'}", "pool=a&taints=none", "pool=a&os=linux"},
    {AFFINITY(TERM("pool", "In", "'a','z'")), "pool=a&taints=none", "(pool=a|pool=z)"},
    {AFFINITY(TERM("pool", "NotIn", "'a'")), "(pool=b|pool=c)&taints=none", ""},
    {AFFINITY(TERM("ib", "NotIn", "'200'")), "taints=none", ""},
    {AFFINITY(TERM("ib", "Gt", "'200'") "," TERM("pool", "In", "'a'")),
     "(ib=400|pool=a)&taints=none", ""},
    {",'tolerations':[{'key':'spot'},{'key':'nvidia.com/gpu'}]", "(taints=none|taints=spot)",
     "(taints=none|taints=spot)"},
    {",'tolerations':[{'key':'spot'},{'key':'lab'}]", "(taints=none|taints=spot|taints=lab+spot)",
     "(taints=none|taints=lab|taints=spot|taints=lab+spot)"},
    {",'tolerations':[{'operator':'Exists'}]", "", ""},
};

TEST_ROUNDS(selectors_and_tolerations_become_the_constraint, COUNT_OF(PLACEMENTS))
{
    write_file("cluster.json",
               "{\"nodes\": [{\"names\": \"n1\", \"gpus\": 8, \"features\": [\"pool=a\", "
               "\"taints=none\"]}, {\"names\": \"n2\", \"gpus\": 8, \"features\": [\"pool=b\", "
               "\"ib=200\", \"taints=spot\"]}, {\"names\": \"n3\", \"gpus\": 8, \"features\": "
               "[\"pool=c\", \"ib=400\", \"taints=lab+spot\"]}]}");
    add_workload((struct thing){"w", "Job/t", 10, 20, 30, .pod_spec = PLACEMENTS[round].spec});
    add_pod((struct thing){"a", "Job/t", 20, 20, 30, .pod_spec = ",'nodeSelector':{'pool':'c'}"});
    struct outcome result = read_all("-c cluster.json");
    const char *cells[] = {PLACEMENTS[round].on_cluster, PLACEMENTS[round].alone};
    for (size_t i = 0; i < COUNT_OF(cells); i++, result = convert("objects.json"))
        ck_assert_str_eq(*cells[i] || strstr(result.out, ",constraint")
                             ? job_cell(result, "ml/t", "constraint")
                             : "",
                         cells[i]);
}

TEST(a_job_is_of_the_queue_that_admitted_it)
{
    add_node("n1", A100, EIGHT);
    add_queue("first", "'4'", "");
    add_queue("second", "'4'", "");
    add_local_queue("ml", "first");
    add_local_queue("ml", "second");
    import_site();
    add_workload((struct thing){"u", "Job/a", 10, 20, 30, .spec = ",'queueName':'first'",
                                .status = ",'admission':{'clusterQueue':'first'}"});
    add_workload((struct thing){"v", "Job/waits", 10, .spec = ",'queueName':'second'"});
    add_workload((struct thing){"w", "Job/b", 10, 20, 30, .spec = ",'queueName':'second'",
                                .status = ",'admission':{'clusterQueue':'second'}"});
    struct outcome result = read_all("-c cluster.json");
    ASSERT_CELL(result, "ml/a", "team", "ml");
    ASSERT_CELL(result, "ml/b", "team", "second");
    ASSERT_CELL(result, "ml/waits", "team", "second");
}

TEST(an_init_container_runs_beside_the_sidecars_before_it)
{
    add_pod((struct thing){
        "p", NULL, 1, 2, 3,
        .pod_spec = ",'overhead':{'cpu':'250m'},'resources':{'requests':{'memory':'3Gi'}},"
                    "'initContainers':[{'resources':{'requests':{'cpu':5}}},"
                    "{'restartPolicy':'Always','resources':{'requests':{'cpu':2}}},"
                    "{'resources':{'requests':{'cpu':4},'limits':{'cpu':9}}}]"});
    struct outcome result = read_all("");
    ASSERT_CELL(result, "ml/p", "cpus", "6.25");
    ASSERT_CELL(result, "ml/p", "mem_gb", "3");
}

static const char POD_IN_YAML[] = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: p\n"
                                  "  namespace: ml\n  creationTimestamp: 2023-11-14T22:13:21Z\n"
                                  "spec:\n  nodeName: n-p\n  containers:\n  - resources:\n"
                                  "      limits: {cpu: 2, nvidia.com/gpu: 1}\n"
                                  "status:\n  startTime: 2023-11-14T22:13:22Z\n";

TEST(yaml_single_objects_and_packed_files_are_read_alike)
{
    add_pod((struct thing){"p", NULL, 1, 2});
    const char *wanted = read_all("").out;
    write_file("pod.yaml", POD_IN_YAML);
    ck_assert_str_eq(convert("pod.yaml").out, wanted);
    ck_assert_str_eq(run_ok("gzip <objects.json | fleetsim convert -"), wanted);
    run_ok("sed -n 2p objects.json | sed 's/].\"kind\":\"List\"/,\"apiVersion\":\"v1\"/; "
           "s/},\"api/,\"api/' >one.json");
    ck_assert_str_eq(convert("one.json one.json").out, wanted);
}

TEST(what_is_no_record_of_jobs_is_refused)
{
    write_file("pod.yaml", POD_IN_YAML);
    run_ok("grep -v creation pod.yaml >manifest.yaml; sed 's/gpu: 1/gpu: many/' pod.yaml >bad.yaml;"
           "sed 's/22:13:22Z/noon/' pod.yaml >time.yaml");
    assert_refused("convert manifest.yaml", "not a manifest");
    assert_refused("convert bad.yaml", "bad.yaml:1: the Pod p: nvidia.com/gpu is 'many'");
    assert_refused("convert time.yaml", "startTime is '2023-11-14Tnoon'");
    ASSERT_HOLDS(convert("bad.yaml pod.yaml --skip-bad-rows").err, "1 of 2 rows");
    run_ok("sed s/Pod/pod/ pod.yaml >case.yaml");
    ASSERT_HOLDS(convert("case.yaml pod.yaml").err, "kind 'pod' in 'v1' are not read");
    add_node("n1", A100, EIGHT);
    write_objects("site.json");
    assert_refused("convert site.json", "for import-kube");
    add_pod((struct thing){"p", NULL, 1, 2});
    write_objects("objects.json");
    run_ok("head -c 200 objects.json >cut.json");
    assert_refused("convert cut.json", "cut short");
}

static const char *const SOURCES[] = {"prometheus", "workloads.json.gz pods.json.gz",
                                      "workloads.json.gz jobs.json.gz pods.json.gz prometheus"};

/* The driver that ran the jobs counted 9.756 GPU-hours of work, and a mean wait of 34.46 s. */
TEST_ROUNDS(a_real_kueue_reads_as_its_driver_saw_it, COUNT_OF(SOURCES))
{
    const char *folder = source_path(RECORDING);
    const cJSON *check = parse_json(run_ok(
        "cd %s && fleetsim validate %s -p skip --window all --json -q", folder, SOURCES[round]));
    ASSERT_NEAR(json_number(check, "jobs"), 200);
    ck_assert_double_eq_tol(json_number(json_get(json_get(check, "recorded"), "wait"), "mean"),
                            34.46, 1.5);
    struct outcome inspected =
        run_shell("cd %s && fleetsim inspect %s --json", folder, SOURCES[round]);
    const cJSON *all = parse_json(inspected.out), *trace = json_get(all, "trace");
    ASSERT_NEAR(json_number(trace, "jobs"), 200);
    ck_assert_double_eq_tol(
        json_number(trace, "gpu_hours") -
            json_number(json_get(json_get(trace, "gpu_hours_by_cause"), "merged"),
                        "evicted attempt"),
        9.756, 0.05);
    ck_assert_double_eq_tol(
        json_number(json_get(json_get(json_get(all, "use"), "overall"), "wait"), "mean"), 34.46,
        1.5);
    ck_assert_ptr_null(strstr(inspected.err, "nodes may be missing"));
}

TEST(a_folder_may_hold_the_site_beside_a_table_of_jobs)
{
    run_ok("mkdir all; cp %s/site.json %s/jobs.csv all", source_path(RECORDING),
           source_path(RECORDING));
    ASSERT_HOLDS(convert("all").err, "no part of a csv trace: site.json");
}
