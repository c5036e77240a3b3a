#include "support/kube_site.h"

/* Without the objects themselves, which keep their spelling. */
static const char *imported(const char *files)
{
    cJSON *cluster = (cJSON *)parse_json(run_ok("fleetsim import-kube %s 2>/dev/null", files));
    cJSON_DeleteItemFromObject(cluster, "kueue_objects");
    return json_print(test_arena(), cluster);
}

TEST(a_real_kubectl_s_yaml_gives_what_its_json_does)
{
    run_ok("cp %s/* .", source_path("tests/traces/cluster/kube/recordings"));
    const char *by_json = imported("site.json.gz");
    ASSERT_HOLDS(by_json, "+kueue");
    ck_assert_str_eq(imported("site.yaml.gz"), by_json);
    ck_assert_str_eq(imported("site-v1beta1.json.gz"), by_json);
    run_ok("gzip -dc site.yaml.gz | head -n 500 >cut.yaml");
    assert_refused("import-kube cut.yaml", "cut short");
}

#define NODE                                                                                       \
    "kind: Node\nmetadata:\n  name: 101\n"                                                         \
    "  labels: {nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB, cuda: 12.0, fast: true}\n"          \
    "status:\n  allocatable: {nvidia.com/gpu: 8, cpu: 63.5, memory: 1099511627776}\n"
#define QUEUE "---\nkind: ClusterQueue\nmetadata: {name: q}\n"
#define QUOTA                                                                                      \
    "  resourceGroups:\n  - flavors:\n    - name: f\n      resources:\n"                           \
    "      - name: nvidia.com/gpu\n        nominalQuota: 6\n"

TEST(manifests_as_people_write_them_give_what_the_api_would)
{
    write_file("site.yaml",
               "# the lab\n---\n" NODE "---\n---\n"
               "kind: List\nitems:\n- kind: ResourceFlavor\n  metadata: {name: f}\n"
               "  spec:\n    nodeLabels: {cuda: '12.0', fast: 'true'}\n"
               "- kind: LocalQueueList\n  items:\n"
               "  - {metadata: {name: l}, spec: {clusterQueue: q}}\n" QUEUE
               "spec:\n  cohortName: 2026\n  fairSharing: {}\n  admissionChecksStrategy:\n" QUOTA
               "        borrowingLimit: 1e0\n");
    add_node("101", A100 ",'cuda':'12.0','fast':'true'", EIGHT ",'cpu':'63500m','memory':'1Ti'");
    add_object("ResourceFlavor", "f", "", "'spec':{'nodeLabels':{'cuda':'12.0','fast':'true'}}");
    add_local_queue("default", "q");
    add_quota("ClusterQueue", "q", grant("f", "'6','borrowingLimit':'1'"),
              ",'cohortName':'2026','fairSharing':{'weight':'1'},'stopPolicy':'None',"
              "'queueingStrategy':'BestEffortFIFO','preemption':{'reclaimWithinCohort':'Never',"
              "'withinClusterQueue':'Never','borrowWithinCohort':{'policy':'Never'}}");
    import_site();
    ASSERT_HOLDS(read_file("cluster.json"), "\"borrow_limit\":\t1");
    ck_assert_str_eq(imported("site.yaml"), imported("site.json"));
}

TEST(other_objects_and_later_fields_are_listed)
{
    write_file("site.yaml", NODE "---\nkind: Secret\nmetadata: {generateName: s-}\n" QUEUE
                                 "spec:\n  newPolicy: {}\n" QUOTA);
    const char *cluster = imported("site.yaml");
    ASSERT_HOLDS(cluster, "objects of other kinds (Secret)");
    ASSERT_HOLDS(cluster, "the unknown field newPolicy (q)");
}

static const struct {
    const char *text, *said;
} BAD[] = {
    {"# nothing\n", "site.yaml: the file is empty"},
    {"NAME STATUS\nn1 Ready\n", "is no Kubernetes object"},
    {NODE NODE, "site.yaml:7: the key 'kind' is there twice"},
    {NODE QUEUE "spec:\n" QUOTA "cohortName: all\n", "site.yaml:17: cohortName: is no field here"},
    {NODE QUEUE "spec:\n  cohortname: all\n" QUOTA, "spec.cohortname: is no field here"},
    {NODE QUEUE "spec:\n" QUOTA "      borrowingLimit: 0\n", "borrowingLimit: is no field here"},
    {NODE QUEUE "spec:\n  resourceGroups:\n    flavors: []\n", "resourceGroups: is no list"},
    {NODE QUEUE "spec:\n  preemption: Any\n", "preemption: is no mapping"},
    {NODE QUEUE "spec:\n" QUOTA "        lendingLimit: {{ .Values.lend }}\n", "site.yaml:17: "},
};

TEST_ROUNDS(a_bad_manifest_is_placed, COUNT_OF(BAD))
{
    write_file("site.yaml", BAD[round].text);
    assert_refused("import-kube site.yaml", BAD[round].said);
}
