#include "support/kube_site.h"

#include <stdlib.h>

enum { STEP = 60, GPU_LESS = -1 };

/* Times count from EPOCH. It is seen from `start` to `gone`; a `completed` of 0 is never. */
struct pod {
    const char *name, *owner; /* the owner as KIND/NAME */
    int start, completed, gone;
    const char *node, *resource, *uid; /* n1, nvidia_com_gpu and the name, if NULL */
    int gpus;                          /* 1 if 0 */
    int created;                       /* 10 s before its start, if 0 */
};

static void add_fact(const struct pod *pod, const char *metric, const char *labels, int from,
                     long value)
{
    append_series("kube.json", metric,
                  arena_format(test_arena(), "namespace=ml pod=%s uid=%s%s%s", pod->name,
                               pod->uid ? pod->uid : pod->name, *labels ? " " : "", labels),
                  from, STEP,
                  arena_format(test_arena(), "%ld*%d", value, (pod->gone - from) / STEP + 1));
}

static void add_request(const struct pod *pod, const char *container, const char *resource,
                        long amount)
{
    add_fact(pod, "kube_pod_container_resource_requests",
             arena_format(test_arena(), "container=%s resource=%s node=%s", container, resource,
                          pod->node ? pod->node : "n1"),
             pod->start, amount);
}

static void add_pod(struct pod pod)
{
    text_list owner = text_split(test_arena(), pod.owner ? pod.owner : "<none>/<none>", '/');
    if (pod.gpus != GPU_LESS)
        add_request(&pod, "main", pod.resource ? pod.resource : "nvidia_com_gpu",
                    pod.gpus ? pod.gpus : 1);
    add_fact(
        &pod, "kube_pod_owner",
        arena_format(test_arena(), "owner_kind=%s owner_name=%s", owner.items[0], owner.items[1]),
        pod.start, 1);
    add_fact(&pod, "kube_pod_created", "", pod.start,
             EPOCH + (pod.created ? pod.created : pod.start - 10));
    add_fact(&pod, "kube_pod_status_scheduled_time", "", pod.start, EPOCH + pod.start);
    if (pod.completed)
        add_fact(&pod, "kube_pod_completion_time", "", pod.completed, EPOCH + pod.completed);
}

static void add_job(const char *name, int created)
{
    append_series("kube.json", "kube_job_created",
                  arena_format(test_arena(), "namespace=ml job_name=%s", name), created, STEP,
                  arena_format(test_arena(), "%d", EPOCH + created));
}

static long submit_of(struct outcome result, const char *job)
{
    ck_assert_ptr_nonnull(job_cell(result, job, "submit"));
    return strtol(job_cell(result, job, "submit"), NULL, 10) - EPOCH;
}

TEST(a_request_is_summed_over_containers_and_counted_once)
{
    struct pod pod = {"p", NULL, 60, 600, 900, .gpus = 2};
    add_pod(pod);
    add_request(&pod, "side", "nvidia_com_gpu", 1);
    add_request(&pod, "main", "cpu", 4);
    add_request(&pod, "side", "cpu", 1);
    add_request(&pod, "main", "memory", 3L << 30);
    add_request(&pod, "main", "ephemeral_storage", 99);
    run_ok("cp kube.json replica.json");
    struct outcome result = convert("kube.json replica.json");
    ASSERT_CELL(result, "ml/p", "gpus", "3");
    ASSERT_CELL(result, "ml/p", "cpus", "5");
    ASSERT_CELL(result, "ml/p", "mem_gb", "3");
    ASSERT_CELL(result, "ml/p", "duration", "540");
    ASSERT_CELL(result, "ml/p", "team", "ml");
    ck_assert_int_eq(submit_of(result, "ml/p"), 50);
    ASSERT_HOLDS(result.err, "Kueue creates pods only after admission");
}

TEST(equal_priorities_are_an_assumption_and_no_warning)
{
    add_pod((struct pod){"p", NULL, 60, 600, 900});
    struct outcome result = run_shell("fleetsim compare kube.json -p priority+skip --json");
    ASSERT_HOLDS(result.out, "series hold no priorities");
    ck_assert_ptr_null(strstr(result.err, "little to act on"));
}

TEST(a_pod_is_its_uid_and_one_that_was_deleted_ends_at_its_last_sample)
{
    add_pod((struct pod){"db-0", "StatefulSet/db", 60, 0, 300, .uid = "a"});
    add_pod((struct pod){"db-0", "StatefulSet/db", 600, 0, 1200, .uid = "b"});
    struct outcome result = convert("kube.json");
    ASSERT_CELL(result, "ml/db-0", "duration", "240");
    ASSERT_CELL(result, "ml/db-0", "state", "");
    ASSERT_CELL(result, "ml/db-0#2", "duration", "600");
    ASSERT_CELL(result, "ml/db-0#2", "state", "RUNNING");
}

TEST(a_retry_is_no_part_of_the_gang_and_did_not_wait_from_the_jobs_creation)
{
    add_job("train", 0);
    add_pod((struct pod){"a", "Job/train", 300, 900, 3000, .gpus = 4});
    add_pod((struct pod){"b", "Job/train", 360, 900, 3000, "n2", .gpus = 4});
    add_pod((struct pod){"c", "Job/train", 1200, 1800, 3000, .gpus = 4});
    struct outcome result = convert("kube.json");
    ASSERT_CELL(result, "ml/train", "gpus", "8");
    ASSERT_CELL(result, "ml/train", "nodes", "2");
    ASSERT_CELL(result, "ml/train", "duration", "600");
    ASSERT_CELL(result, "ml/train#2", "gpus", "4");
    ck_assert_int_eq(submit_of(result, "ml/train"), 0);
    ck_assert_int_eq(submit_of(result, "ml/train#2"), 1190);
    ck_assert_ptr_null(strstr(result.err, "Kueue"));
}

TEST(a_jobs_name_may_be_used_again)
{
    add_job("train", 0);
    add_job("train", 1000);
    add_pod((struct pod){"a", "Job/train", 300, 900, 900});
    add_pod((struct pod){"b", "Job/train", 1200, 1800, 1800});
    ck_assert_int_eq(submit_of(convert("kube.json"), "ml/train#2"), 1000);
}

TEST(a_container_that_restarts_does_not_end_its_pod)
{
    struct pod pod = {"p", NULL, 60, 300, 7200};
    add_pod(pod);
    add_fact(&pod, "kube_pod_status_phase", "phase=Running", 60, 1);
    ASSERT_CELL(convert("kube.json"), "ml/p", "duration", "7140");
}

TEST(the_phase_ends_a_pod_that_has_no_completion_time)
{
    struct pod pod = {"p", NULL, 60, 0, 7200};
    add_pod(pod);
    add_fact(&pod, "kube_pod_status_phase", "phase=Failed", 660, 1);
    struct outcome result = convert("kube.json");
    ASSERT_CELL(result, "ml/p", "duration", "600");
    ASSERT_CELL(result, "ml/p", "state", "FAILED");
}

TEST(classes_come_from_the_owner_and_from_rules)
{
    add_pod((struct pod){"api-x", "ReplicaSet/api", 60, 0, 600});
    add_pod((struct pod){"jupyter-ann", NULL, 60, 0, 600});
    add_pod((struct pod){"fit", NULL, 60, 0, 600});
    struct outcome result = convert("kube.json");
    ASSERT_CELL(result, "ml/api-x", "class", "serving");
    ASSERT_CELL(result, "ml/jupyter-ann", "class", "interactive");
    ASSERT_CELL(result, "ml/fit", "class", "batch");
}

TEST(the_team_may_be_a_label_of_the_pod_or_of_its_job)
{
    struct pod labelled = {"a", NULL, 60, 0, 600};
    add_pod(labelled);
    add_fact(&labelled, "kube_pod_labels", "label_x_io_team=vision label_who=ann", 60, 1);
    add_pod((struct pod){"b", "Job/j", 60, 0, 600});
    append_series("kube.json", "kube_job_labels", "namespace=ml job_name=j label_x_io_team=chat", 0,
                  STEP, "1");
    add_pod((struct pod){"c", NULL, 60, 0, 600});
    struct outcome result = convert("kube.json --team-label x.io/team --user-label who");
    ASSERT_CELL(result, "ml/a", "team", "vision");
    ASSERT_CELL(result, "ml/a", "user", "ann");
    ASSERT_CELL(result, "ml/j", "team", "chat");
    ASSERT_CELL(result, "ml/c", "team", "ml");
    ASSERT_HOLDS(result.err, "1 of 3 jobs have no label_x_io_team");
}

TEST(a_mig_resource_is_a_slice)
{
    add_pod((struct pod){"p", NULL, 60, 0, 600, .resource = "nvidia_com_mig_3g_40gb"});
    ASSERT_CELL(convert("kube.json"), "ml/p", "gpu_model", "3g.40gb");
}

TEST(a_plain_gpu_on_a_carved_node_is_a_slice)
{
    add_node("n1", "'nvidia.com/gpu.product':'A100-SXM4-40GB-MIG-1g.5gb'", "'nvidia.com/gpu':'7'");
    add_node("n2", A100, EIGHT);
    import_site();
    add_pod((struct pod){"a", NULL, 60, 0, 600});
    add_pod((struct pod){"b", NULL, 60, 0, 600, "n2"});
    append_series("kube.json", "DCGM_FI_PROF_GR_ENGINE_ACTIVE",
                  "gpu=0 GPU_I_ID=7 GPU_I_PROFILE=1g.5gb namespace=ml pod=a", 60, STEP, "0.5*9");
    ASSERT_HOLDS(convert("kube.json").err, "1 job (0.1 GPU-hours) ran on MIG slices");
    struct outcome result = convert("kube.json -c cluster.json");
    ASSERT_CELL(result, "ml/a", "gpu_model", "1g.5gb");
    ASSERT_CELL(result, "ml/a", "gpu_util", "50");
    ASSERT_CELL(result, "ml/b", "gpu_model", "");
    ck_assert_ptr_null(strstr(result.err, "ran on MIG slices"));
}

TEST(a_partition_or_a_time_slice_is_a_share)
{
    add_node("n1", "'amd.com/gpu.product-name':'AMD_Instinct_MI300X'", "'amd.com/cpx_nps4':'64'");
    add_node("n2", A100 ",'nvidia.com/gpu.count':'2'", EIGHT);
    import_site();
    add_pod((struct pod){"cpx", NULL, 60, 0, 600, .resource = "amd_com_cpx_nps4"});
    add_pod((struct pod){"dpx", NULL, 60, 0, 600, .resource = "amd_com_dpx_nps2"});
    add_pod((struct pod){"turn", NULL, 60, 0, 600, "n2"});
    assert_refused("convert kube.json", "holds CPX partitions");
    struct outcome result = convert("kube.json -c cluster.json");
    ASSERT_CELL(result, "ml/cpx", "gpus", "0.125");
    ASSERT_CELL(result, "ml/dpx", "gpus", "0.5");
    ASSERT_CELL(result, "ml/turn", "gpus", "0.25");
}

TEST(dcgm_is_joined_on_the_exported_pod_or_else_the_pod)
{
    add_pod((struct pod){"a", "Job/train", 0, 600, 600});
    add_pod((struct pod){"b", "Job/train", 0, 600, 600, "n2"});
    append_series("dcgm.json", "DCGM_FI_DEV_GPU_UTIL",
                  "UUID=GPU-a namespace=mon pod=exporter-x exported_namespace=ml exported_pod=a", 0,
                  STEP, "80*10");
    append_series("dcgm.json", "DCGM_FI_DEV_GPU_UTIL", "UUID=GPU-b namespace=ml pod=b", 0, STEP,
                  "0*10");
    run_ok("mkdir all; cp kube.json dcgm.json all");
    struct outcome result = convert("kube.json --usage dcgm.json");
    ASSERT_CELL(result, "ml/train", "gpu_util", "40");
    ASSERT_CELL(result, "ml/train", "gpus_used", "1");
    ck_assert_str_eq(convert("all").out, result.out);
    ck_assert_str_eq(run_ok("cat kube.json dcgm.json | fleetsim convert kube.json --usage -"),
                     result.out);
    ASSERT_HOLDS(run_shell("cat all/* | fleetsim convert -").err, "a pipe can be read only once");
}

TEST(every_pod_is_accounted_for)
{
    struct pod pending = {"pending", NULL, 60, 0, 600, ""};
    struct pod agent = {"agent", "DaemonSet/agent", 60, 0, 600, .gpus = GPU_LESS};
    add_pod((struct pod){"a", "Job/train", 0, 3600, 3600});
    add_pod((struct pod){"b", "Job/train", 0, 3600, 3600});
    add_pod((struct pod){"turns", NULL, 60, 0, 600, .resource = "nvidia_com_gpu_shared"});
    add_request(&pending, "main", "nvidia_com_gpu", 1);
    add_pod(agent);
    add_request(&agent, "main", "cpu", 1);
    add_job("suspended", 0);
    const cJSON *trace = json_get(parse_json(run_ok("fleetsim inspect kube.json --json")), "trace");
    ASSERT_NEAR(json_number(trace, "rows"), 6);
    ASSERT_NEAR(json_number(trace, "jobs"), 1);
    ASSERT_NEAR(json_number(trace, "gpu_hours"), 2);
    ASSERT_NEAR(json_number(json_get(trace, "dropped"), "never started"), 1);
    ck_assert_int_eq(cJSON_GetArraySize(json_get(trace, "dropped")), 4);
}

TEST(the_pods_of_an_unknown_kind_of_job_are_reported)
{
    add_pod((struct pod){"w0", "OddJob/train", 60, 0, 600});
    add_pod((struct pod){"w1", "OddJob/train", 60, 0, 600});
    struct outcome result = convert("kube.json");
    ASSERT_CELL(result, "ml/w1", "gpus", "1");
    ASSERT_HOLDS(result.err, "each pod of a OddJob is a job of its own");
}

static void add_job_owner(const char *job, const char *owner)
{
    append_series("kube.json", "kube_job_owner",
                  arena_format(test_arena(), "namespace=ml job_name=%s %s", job, owner), 0, STEP,
                  "1");
}

static const struct {
    const char *names[2], *owners[2];
    const char *job_owner, *labels;
    const char *id, *job_class;
} GANGS[] = {
    {{"a", "b"}, {"Job/t", "Job/t"}, .id = "ml/t", "batch"},
    {{"a", "b"}, {"PyTorchJob/t", "PyTorchJob/t"}, .id = "ml/t", "batch"},
    {{"a", "b"}, {"RayCluster/t-x1", "RayCluster/t-x1"}, .id = "ml/t-x1", "batch"},
    {{"a", "b"}, {"Job/t-0", "Job/t-1"}, "owner_kind=JobSet owner_name=t", NULL, "ml/t", "batch"},
    {{"a", "b"}, {"Job/t-0", "MPIJob/t"}, "owner_kind=MPIJob owner_name=t", NULL, "ml/t", "batch"},
    {{"a", "b"},
     {"Job/t-0", "Job/t-1"},
     NULL,
     "label_jobset_sigs_k8s_io_jobset_name=t",
     "ml/t",
     "batch"},
    {{"a", "b"}, {NULL}, NULL, "label_kueue_x_k8s_io_pod_group_name=t", "ml/t", "batch"},
    {{"t-0", "t-0-1"}, {"StatefulSet/t", "StatefulSet/t-0"}, .id = "ml/t-0", "serving"},
};

TEST_ROUNDS(a_gang_is_one_job_that_starts_with_its_last_pod, COUNT_OF(GANGS))
{
    for (int i = 0; i < 2; i++) {
        struct pod pod = {GANGS[round].names[i],
                          GANGS[round].owners[i],
                          i ? 900 : 60,
                          1200,
                          1800,
                          i ? "n2" : "n1",
                          .gpus = 8,
                          .created = 30};
        add_pod(pod);
        if (GANGS[round].labels)
            add_fact(&pod, "kube_pod_labels", GANGS[round].labels, 60, 1);
        if (GANGS[round].job_owner)
            add_job_owner(i ? "t-1" : "t-0", GANGS[round].job_owner);
    }
    struct outcome result = convert("kube.json");
    ASSERT_CELL(result, GANGS[round].id, "gpus", "16");
    ASSERT_CELL(result, GANGS[round].id, "nodes", "2");
    ASSERT_CELL(result, GANGS[round].id, "duration", "300");
    ASSERT_CELL(result, GANGS[round].id, "class", GANGS[round].job_class);
    ck_assert_int_eq(submit_of(result, GANGS[round].id), 30);
}

TEST(tasks_that_take_turns_and_the_jobs_of_a_cron_job_are_no_gang)
{
    add_pod((struct pod){"a", "Job/list", 60, 600, 1800, .created = 30});
    add_pod((struct pod){"b", "Job/list", 540, 1200, 1800, .created = 30});
    add_pod((struct pod){"c", "Job/night-1", 60, 600, 1800});
    add_pod((struct pod){"d", "Job/night-2", 60, 600, 1800});
    add_job_owner("night-1", "owner_kind=CronJob owner_name=night");
    add_job_owner("night-2", "owner_kind=CronJob owner_name=night");
    struct outcome result = convert("kube.json");
    ASSERT_CELL(result, "ml/list", "duration", "540");
    ASSERT_CELL(result, "ml/list#2", "duration", "660");
    ASSERT_CELL(result, "ml/night-2", "gpus", "1");
}

TEST(a_pod_that_replaces_a_failed_one_adds_no_gpus)
{
    add_pod((struct pod){"w0", "PyTorchJob/t", 60, 3000, 3600, .gpus = 8});
    add_pod((struct pod){"w1", "PyTorchJob/t", 60, 0, 600, "n2", .gpus = 8});
    add_pod((struct pod){"w1", "PyTorchJob/t", 720, 3000, 3600, "n3", .uid = "again", .gpus = 8});
    struct outcome result = convert("kube.json");
    ASSERT_CELL(result, "ml/t", "gpus", "16");
    ASSERT_CELL(result, "ml/t", "duration", "2940");
    ck_assert_ptr_null(job_cell(result, "ml/t#2", "gpus"));
}

static double replayed(const char *group, const char *figure)
{
    const cJSON *results = parse_json(run_ok("fleetsim compare kube.json -p fifo --json -q"));
    return json_number(json_get(json_get(results, "policies")->child, group), figure);
}

/* A kubelet shows a pod as failed while it is being deleted. */
TEST_ROUNDS(an_evicted_job_is_one_job_that_waits_again, 2)
{
    struct pod evicted = {"a", "Job/train", 120, round ? 600 : 0, 600};
    add_job("train", 0);
    add_pod(evicted);
    if (round)
        add_fact(&evicted, "kube_pod_status_phase", "phase=Failed", 600, 1);
    add_pod((struct pod){"b", "Job/train", 1800, 5400, 6000});
    struct outcome result = convert("kube.json");
    ASSERT_CELL(result, "ml/train#evicted-1", "state", "PREEMPTED");
    ASSERT_CELL(result, "ml/train#evicted-1", "duration", "480");
    ASSERT_CELL(result, "ml/train", "previous_attempt", "ml/train#evicted-1");
    ck_assert_int_eq(submit_of(result, "ml/train#evicted-1"), 0);
    ck_assert_int_eq(submit_of(result, "ml/train"), 600);
    ASSERT_NEAR(replayed("jobs", "total"), 1);
}

TEST(a_job_that_was_deleted_and_submitted_anew_was_not_evicted)
{
    add_job("train", 0);
    add_job("train", 1700);
    add_pod((struct pod){"a", "Job/train", 120, 0, 600});
    add_pod((struct pod){"b", "Job/train", 1800, 5400, 6000});
    add_pod((struct pod){"c", "PyTorchJob/fit", 120, 0, 600});
    add_pod((struct pod){"d", "PyTorchJob/fit", 1800, 5400, 6000});
    struct outcome result = convert("kube.json");
    ck_assert_int_eq(submit_of(result, "ml/train#2"), 1700);
    ck_assert_int_eq(submit_of(result, "ml/fit#2"), 1790);
    ASSERT_NEAR(replayed("jobs", "total"), 4);
}

TEST(the_name_of_its_workload_shows_that_any_job_lived_on)
{
    struct pod pods[] = {{"a", "PyTorchJob/fit", 120, 0, 600},
                         {"b", "PyTorchJob/fit", 1800, 0, 6000}};
    for (size_t i = 0; i < COUNT_OF(pods); i++) {
        add_pod(pods[i]);
        add_fact(&pods[i], "kube_pod_annotations", "annotation_kueue_x_k8s_io_workload=fit-1a",
                 pods[i].start, 1);
    }
    ck_assert_int_eq(submit_of(convert("kube.json"), "ml/fit"), 600);
}

static void add_pending(struct pod pod)
{
    pod.node = "";
    add_request(&pod, "main", "nvidia_com_gpu", 1);
    add_fact(&pod, "kube_pod_owner", "owner_kind=Job owner_name=train", pod.start, 1);
    add_fact(&pod, "kube_pod_created", "", pod.start, EPOCH + pod.start - 10);
}

TEST(a_gang_that_was_evicted_before_it_was_whole_only_waited)
{
    add_job("train", 0);
    add_pod((struct pod){"a", "Job/train", 60, 0, 1200});
    add_pending((struct pod){"b", .start = 60, .gone = 1200});
    add_pod((struct pod){"c", "Job/train", 1800, 2100, 3000});
    add_pod((struct pod){"d", "Job/train", 1800, 2100, 3000});
    struct outcome result = convert("kube.json");
    ASSERT_CELL(result, "ml/train", "gpus", "2");
    ck_assert_int_eq(submit_of(result, "ml/train"), 0);
    ck_assert_ptr_null(strstr(result.out, "evicted"));
}

TEST(pods_that_still_wait_are_a_job_that_never_started)
{
    add_job("train", 0);
    add_pod((struct pod){"other", NULL, 60, 0, 1200});
    add_pending((struct pod){"a", .start = 60, .gone = 1200});
    add_pending((struct pod){"b", .start = 60, .gone = 1200});
    struct outcome result = convert("kube.json");
    ASSERT_CELL(result, "ml/train", "gpus", "2");
    ASSERT_CELL(result, "ml/train", "state", "PENDING");
    ASSERT_CELL(result, "ml/train", "queued_until", "1700001200");
}

TEST(labels_mark_notebooks_and_the_nodes_that_a_pod_may_use)
{
    struct pod pod = {"lab-0", "StatefulSet/lab", 60, 0, 600};
    add_pod(pod);
    add_fact(&pod, "kube_pod_labels", "label_notebook_name=lab", 60, 1);
    add_fact(&pod, "kube_pod_nodeselectors", "nodeselector_x_io_node_pool=a", 60, 1);
    add_fact(&pod, "kube_pod_tolerations", "key=spot operator=Exists", 60, 1);
    write_file("cluster.json", "{\"nodes\": [{\"names\": \"n1\", \"gpus\": 8, \"features\": "
                               "[\"x.io/nodePool=a\", \"taints=spot\"]}]}");
    struct outcome result = convert("kube.json -c cluster.json");
    ASSERT_CELL(result, "ml/lab-0", "class", "interactive");
    ASSERT_CELL(result, "ml/lab-0", "constraint", "x.io/nodePool=a&taints=spot");
}

TEST(converting_what_was_converted_changes_nothing)
{
    add_job("train", 0);
    add_pod((struct pod){"a", "Job/train", 60, 600, 600});
    add_pod((struct pod){"b", "Job/train", 60, 600, 600, "n2"});
    add_pod((struct pod){"c", "ReplicaSet/api", 60, 0, 600, .resource = "nvidia_com_mig_1g_5gb"});
    convert("kube.json -o jobs.csv");
    ck_assert_str_eq(convert("jobs.csv").out, read_file("jobs.csv"));
}

TEST(series_that_cannot_give_jobs_are_refused)
{
    append_series("dcgm.json", "DCGM_FI_DEV_GPU_UTIL", "gpu=0", 0, STEP, "0");
    assert_refused("convert dcgm.json", "goes after --usage");
    append_series("part.json", "kube_pod_container_resource_requests",
                  "namespace=ml pod=p resource=nvidia_com_gpu", 0, STEP, "1");
    assert_refused("convert part.json", "lack kube_pod_status_scheduled_time");
    append_series("part.json", "kube_pod_created", "namespace=ml pod=p", 0, STEP, "5 9");
    assert_refused("convert part.json", "keep their uid");
}

enum { NO_INFO, INIT, SIDECAR };

static void add_init(const struct pod *pod, const char *name, int kind, const char *resource,
                     long amount)
{
    add_fact(pod, "kube_pod_init_container_resource_requests",
             arena_format(test_arena(), "container=%s resource=%s node=n1", name, resource),
             pod->start, amount);
    if (kind != NO_INFO)
        add_fact(pod, "kube_pod_init_container_info",
                 arena_format(test_arena(), "container=%s%s", name,
                              kind == SIDECAR ? " restart_policy=Always" : ""),
                 pod->start, 1);
}

static const struct {
    int main;
    struct {
        int kind, gpus;
    } inits[3];
    const char *gpus, *said;
} INITS[] = {
    {1, {{SIDECAR, 1}, {SIDECAR, 2}}, "4", ""},
    {2, {{INIT, 1}, {INIT, 2}}, "2", ""},
    {1, {{INIT, 4}, {INIT, 2}}, "4", ""},
    {GPU_LESS, {{INIT, 2}}, "2", ""},
    {GPU_LESS, {{SIDECAR, 1}}, "1", ""},
    {2, {{INIT, 2}, {SIDECAR, 1}}, "3", ""},
    {1, {{INIT, 4}, {SIDECAR, 1}}, "4", "do not give their order"},
    {1, {{NO_INFO, 1}}, "1", "lack kube_pod_init_container_info"},
};

TEST_ROUNDS(sidecars_add_to_a_pod_and_an_init_container_sets_its_least, COUNT_OF(INITS))
{
    struct pod pod = {"p", NULL, 0, 600, 600, .gpus = INITS[round].main};
    add_pod(pod);
    for (int page = 0; page < 2; page++)
        for (int i = 0; INITS[round].inits[i].gpus; i++)
            add_init(&pod, arena_format(test_arena(), "c%d", i), INITS[round].inits[i].kind,
                     "nvidia_com_gpu", INITS[round].inits[i].gpus);
    ASSERT_CELL(convert("kube.json"), "ml/p", "gpus", INITS[round].gpus);
    const char *said = run_ok("fleetsim inspect kube.json --details 2>&1 | tr -s ' \\n' ' '");
    ASSERT_HOLDS(said, INITS[round].said);
    ck_assert(*INITS[round].said || !strstr(said, "init container"));
}

TEST(each_resource_has_its_own_largest_and_the_overhead_is_added)
{
    struct pod pod = {"p", NULL, 0, 600, 600};
    add_pod(pod);
    add_request(&pod, "main", "cpu", 2);
    add_request(&pod, "main", "memory", 4L << 30);
    add_init(&pod, "fetch", INIT, "cpu", 8);
    add_init(&pod, "fetch", INIT, "memory", 1L << 30);
    add_fact(&pod, "kube_pod_overhead_cpu_cores", "", 0, 1);
    add_fact(&pod, "kube_pod_overhead_memory_bytes", "", 0, 1L << 30);
    struct outcome result = convert("kube.json");
    ASSERT_CELL(result, "ml/p", "cpus", "9");
    ASSERT_CELL(result, "ml/p", "mem_gb", "5");
}

static const struct {
    const char *asked, *labels, *team;
} SPELLINGS[] = {
    {"example.com/costCenter", "label_example_com_cost_center=a", "a"},
    {"Team", "label_team=a", "a"},
    {"k8sTeamID", "label_k8s_team_id=a", "a"},
    {"GPUOwner", "label_gpuowner=a", "a"},
    {"label_cost_center", "label_cost_center=a", "a"},
    {"myTeam", "label_my_team_conflict1=a label_my_team_conflict2=a", "a"},
    {"myTeam", "label_my_team_conflict1=a label_my_team_conflict2=b", "ml"},
};

TEST_ROUNDS(a_label_is_sought_as_the_exporter_spells_it, COUNT_OF(SPELLINGS))
{
    struct pod pod = {"p", NULL, 0, 600, 600};
    add_pod(pod);
    add_fact(&pod, "kube_pod_labels", SPELLINGS[round].labels, 0, 1);
    struct outcome result =
        convert(arena_format(test_arena(), "kube.json --team-label %s", SPELLINGS[round].asked));
    ASSERT_CELL(result, "ml/p", "team", SPELLINGS[round].team);
    ck_assert_int_eq(!strstr(result.err, "several labels"), *SPELLINGS[round].team == 'a');
}

TEST(the_window_opens_with_the_series_though_a_pod_is_older)
{
    struct pod old = {"old", .gone = 600};
    add_request(&old, "main", "nvidia_com_gpu", 1);
    add_fact(&old, "kube_pod_created", "", 0, EPOCH - 7200);
    add_fact(&old, "kube_pod_status_scheduled_time", "", 0, EPOCH - 7200);
    add_pod((struct pod){"new", .start = 300, .gone = 600});
    const cJSON *results = parse_json(run_ok("fleetsim compare kube.json -p skip --json"));
    ASSERT_NEAR(json_number(json_get(results, "window"), "from"), EPOCH);
}
