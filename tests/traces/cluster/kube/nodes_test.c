#include "support/kube_site.h"

static const char *hardware_of(const struct cluster *cluster, const char *name)
{
    int number = names_find(cluster->node_names, name);
    ck_assert_msg(number >= 0, "no node %s", name);
    const fsim_node *node = &cluster->nodes.items[number];
    text_buffer text = {0};
    text_append(test_arena(), &text, "%d %s", node->gpus, cluster->models.items[node->model].name);
    for (int i = 0; node->mig && i < node->mig->count; i++)
        text_append(test_arena(), &text, " %s", node->mig->slices[i].profile->name);
    return text.items;
}

TEST(nodes_have_what_is_allocatable)
{
    add_node("gpu01", A100, EIGHT ",'cpu':'127500m','memory':'1073741824Ki'");
    add_node("gpu02", A100, EIGHT ",'cpu':'127500m','memory':'1Ti'");
    add_node("cpu1", "", "'cpu':'4','memory':'16G'");
    add_object("Node", "sick", "",
               "'spec':{'unschedulable':true},"
               "'status':{'capacity':{" EIGHT "},'allocatable':{'nvidia.com/gpu':'7'}}");
    add_object("Node", "master", "",
               "'spec':{'taints':[{'key':'node-role.kubernetes.io/control-plane'}]},"
               "'status':{'allocatable':{'cpu':'4'}}");
    const struct cluster *cluster = import_site();
    ck_assert_int_eq(cluster_gpu_count(cluster), 23);
    ck_assert_uint_eq(cluster->nodes.count, 4);
    ASSERT_NEAR(cluster->nodes.items[0].cpus, 127.5);
    ASSERT_NEAR(cluster->nodes.items[0].mem_gb, 1024);
    ASSERT_NEAR(cluster->nodes.items[2].mem_gb, 14.901);
    ASSERT_HOLDS(read_file("cluster.json"), "gpu[01-02]");
    ASSERT_HOLDS(read_file("said"), "not allocatable now: they are left out (sick)");
    ASSERT_HOLDS(read_file("said"), "count as up (sick)");
    ASSERT_TODAY(cluster, "priority+skip+spread");
}

#define PRODUCT(name) "'nvidia.com/gpu.product':'" name "'"
#define LABEL(name, value) ",'nvidia.com/gpu." name "':'" value "'"
#define MI300(kind) "'amd.com/gpu.product-name':'AMD_Instinct_MI300" kind "_OAM'"

static const struct {
    const char *labels, *resources, *hardware;
} NODES[] = {
    {H100, EIGHT, "8 H100-80"},
    {"'nvidia.com/gpu.product':'NVIDIA-H100-NVL'", EIGHT, "8 H100-NVL"},
    {"'nvidia.com/gpu.product':'NVIDIA-H100-PCIe','nvidia.com/gpu.memory':'81559'", EIGHT,
     "8 H100-80"},
    {"'nvidia.com/gpu.product':'Tesla-V100-SXM2-32GB'", EIGHT, "8 V100-32"},
    {"'nvidia.com/gpu.product':'NVIDIA-A10G'", EIGHT, "8 NVIDIA-A10G"},
    {"'cloud.google.com/gke-accelerator':'nvidia-tesla-a100'", EIGHT, "8 A100-40"},
    {"'cloud.google.com/gke-accelerator':'nvidia-a100-80gb'", EIGHT, "8 A100-80"},
    {"", "'amd.com/gpu':'4'", "4 "},
    {"'nvidia.com/gpu.product':'Tesla-T4-SHARED','nvidia.com/gpu.replicas':'4'", EIGHT, "2 T4"},
    {A100 ",'nvidia.com/gpu.replicas':'2'", "'nvidia.com/gpu':'0','nvidia.com/gpu.shared':'8'",
     "4 A100-80"},
    {"'nvidia.com/gpu.product':'A100-SXM4-40GB-MIG-3g.20gb','nvidia.com/gpu.count':'8'", EIGHT,
     "4 A100-40 3g.20gb 3g.20gb"},
    {A100 ",'nvidia.com/gpu.count':'4'",
     "'nvidia.com/mig-1g.10gb':'8','nvidia.com/mig-2g.20gb':'4','nvidia.com/mig-3g.40gb':'4'",
     "4 A100-80 3g.40gb 2g.20gb 1g.10gb 1g.10gb"},
    {"", "'nvidia.com/mig-2g.12gb':'2'", "1 A30 2g.12gb 2g.12gb"},
    {"", "'nvidia.com/mig-1g.10gb':'2','nvidia.com/mig-3g.20gb':'1'",
     "1 A100-40 3g.20gb 1g.10gb 1g.10gb"},
    {PRODUCT("NVIDIA-GH200-480GB") LABEL("memory", "97871"), EIGHT, "8 GH200"},
    {PRODUCT("NVIDIA-GH200-144G-HBM3e"), EIGHT, "8 GH200-144"},
    {PRODUCT("NVIDIA-H100") LABEL("memory", "97871"), EIGHT, "8 H100-96"},
    {PRODUCT("NVIDIA-H100-NVL") LABEL("memory", "95830"), EIGHT, "8 H100-NVL"},
    {PRODUCT("NVIDIA-A100-SXM-64GB"), EIGHT, "8 NVIDIA-A100-SXM-64GB"},
    {PRODUCT("NVIDIA-B300-SXM6-AC-MIG-3g.135gb"), EIGHT, "4 B300 3g.135gb 3g.135gb"},
    {PRODUCT("NVIDIA-GB200-MIG-3g.95gb"), EIGHT, "4 GB200-189 3g.95gb 3g.95gb"},
    {PRODUCT("NVIDIA-RTX-PRO-6000-Blackwell-Server-Edition"), "'nvidia.com/mig-1g.24gb.gfx':'8'",
     "2 RTX-PRO-6000 1g.24gb 1g.24gb 1g.24gb 1g.24gb"},
    {A100, "'nvidia.com/mig-1c.3g.40gb':'6'", "1 A100-80 3g.40gb 3g.40gb"},
    {A100 LABEL("count", "4"), "'nvidia.com/mig-3g.40gb':'4'", "4 A100-80 3g.40gb"},
    /* Labels that disagree with what is offered. */
    {A100 LABEL("count", "2") LABEL("replicas", "1"), EIGHT, "2 A100-80"},
    {A100 LABEL("count", "4") LABEL("replicas", "4"), EIGHT, "4 A100-80"},
    {A100 LABEL("count", "8") LABEL("replicas", "4"), EIGHT, "8 A100-80"},
    {A100 LABEL("count", "2"), "'nvidia.com/gpu.shared':'32'", "2 A100-80"},
    {A100 LABEL("count", "4") LABEL("replicas", "4"),
     "'nvidia.com/gpu':'2','nvidia.com/gpu.shared':'8'", "4 A100-80"},
    {A100 ",'nvidia.com/mig-3g.40gb.count':'2'", "'nvidia.com/mig-3g.40gb':'8'",
     "1 A100-80 3g.40gb 3g.40gb"},
    {MI300("X") ",'amd.com/gpu.compute-memory-partition':'cpx_nps4'", "'amd.com/gpu':'64'",
     "8 MI300X"},
    {MI300("X") ",'amd.com/compute-memory-partition':'dpx_nps2'", "'amd.com/gpu':'16'", "8 MI300X"},
    {MI300("X"), "'amd.com/spx_nps1':'5','amd.com/cpx_nps1':'24'", "8 MI300X"},
    {MI300("A"), "'amd.com/cpx_nps1':'24'", "4 MI300A"},
    {"", "'amd.com/cpx_nps4':'64'", "8 "},
};

TEST_ROUNDS(the_gpus_are_found_behind_what_a_node_offers, COUNT_OF(NODES))
{
    add_node("n1", NODES[round].labels, NODES[round].resources);
    ck_assert_str_eq(hardware_of(import_site(), "n1"), NODES[round].hardware);
}

static const struct {
    const char *labels, *resources, *said;
} UNKNOWN[] = {
    {PRODUCT("Tesla-T4-SHARED"), EIGHT, "the label nvidia.com/gpu.replicas"},
    {A100 LABEL("replicas", "3"), EIGHT, "the label nvidia.com/gpu.replicas"},
    {A100 LABEL("sharing-strategy", "mps"), EIGHT, "the label nvidia.com/gpu.replicas"},
    {A100 LABEL("count", "2"), EIGHT ",'nvidia.com/mig-7g.80gb':'1'", "gpu.replicas"},
    {MI300("X"), "'amd.com/gpu':'64'", "the label amd.com/gpu.compute-memory-partition"},
    {"", "'amd.com/cpx_nps1':'24'", "--models"},
    {PRODUCT("NVIDIA-X900"), "'nvidia.com/mig-1g.10gb':'7'", "no known model of NVIDIA-X900"},
    {A100, "'nvidia.com/mig-1g.3gb':'7'", "--models"},
};

TEST_ROUNDS(a_count_that_cannot_be_known_is_asked_for, COUNT_OF(UNKNOWN))
{
    add_node("n1", UNKNOWN[round].labels, UNKNOWN[round].resources);
    assert_site_refused(UNKNOWN[round].said);
}

TEST(a_file_of_models_tells_the_geometry_of_a_new_gpu)
{
    add_node("n1", PRODUCT("NVIDIA-X900-SXM"), "'nvidia.com/mig-1g.100gb':'6'");
    assert_site_refused("--models");
    write_file("m.json", "{\"models\": {\"X\": {\"products\": \"X900\", \"slices\": 3, "
                         "\"profiles\": [\"3g.300gb\", \"1g.100gb\"]}}}");
    run_ok("fleetsim import-kube site.json --models m.json -o c.json");
    fsim_error error;
    ck_assert_str_eq(hardware_of(cluster_load(test_arena(), "c.json", &error), "n1"),
                     "2 X 1g.100gb 1g.100gb 1g.100gb");
    assert_refused("import-kube site.json --models m.json -o m.json", "one of the inputs");
}

TEST(a_partition_is_a_share_of_its_gpu)
{
    add_node("n1", MI300("X"), "'amd.com/cpx_nps4':'64'");
    add_quota("ClusterQueue", "a",
              "{'name':'f','resources':[{'name':'amd.com/cpx_nps4','nominalQuota':'16'}]}", "");
    const struct cluster *cluster = import_site();
    ck_assert_int_eq(cluster->nodes.items[0].devices_per_gpu, 8);
    ck_assert_int_eq(cluster->teams.items[0].quotas[0]->floor, 2 * FSIM_GPU);
}

TEST(a_node_with_several_layouts_is_split)
{
    add_node("n1", A100,
             "'cpu':'64','nvidia.com/gpu':'2','nvidia.com/mig-3g.40gb':'3',"
             "'nvidia.com/mig-4g.40gb':'1'");
    const struct cluster *cluster = import_site();
    ck_assert_str_eq(hardware_of(cluster, "n1"), "2 A100-80");
    ck_assert_str_eq(hardware_of(cluster, "n1-mig1"), "1 A100-80 4g.40gb 3g.40gb");
    ck_assert_str_eq(hardware_of(cluster, "n1-mig2"), "1 A100-80 3g.40gb 3g.40gb");
    ASSERT_NEAR(cluster->nodes.items[0].cpus, 32);
}

TEST(a_topology_gives_the_levels)
{
    add_node("n1", A100 ",'block':'b1','rack':'r1'", EIGHT);
    add_node("n2", A100 ",'block':'b1','rack':'r2'", EIGHT);
    add_object("Topology", "t", "",
               "'spec':{'levels':[{'nodeLabel':'block'},{'nodeLabel':'rack'},"
               "{'nodeLabel':'kubernetes.io/hostname'}]}");
    add_object("ResourceFlavor", "default", "", "'spec':{'topologyName':'t'}");
    add_queue("a", "16", "");
    const struct cluster *cluster = import_site();
    ck_assert_uint_eq(cluster->levels.count, 2);
    ck_assert_uint_eq(cluster->domains.count, 3);
    ASSERT_TODAY(cluster, "priority+podwise+topology+kueue");
}

TEST(the_objects_may_come_in_several_files_or_from_a_pipe)
{
    add_node("n1", A100, EIGHT);
    add_queue("a", "2", "");
    import_site();
    write_file("nodes.json", "{\"kind\":\"NodeList\",\"items\":[{\"metadata\":{\"name\":\"n2\"},"
                             "\"status\":{\"capacity\":{\"nvidia.com/gpu\":2}}}]}");
    ck_assert_str_eq(run_ok("fleetsim import-kube - site.json <site.json"),
                     read_file("cluster.json"));
    ASSERT_HOLDS(run_shell("fleetsim import-kube site.json nodes.json").err, "GPUs: 10.");
    assert_refused("import-kube site.json -o ./site.json", "one of the inputs");
}

TEST(bad_nodes_are_refused_with_their_place)
{
    add_node("n1", A100, "'nvidia.com/gpu':'many'");
    assert_site_refused("site.json:2: items[0].status.allocatable.nvidia.com/gpu");
    add_node("n1", A100, "'nvidia.com/gpu':'1500m'");
    assert_site_refused("not a whole number");
    add_node("n[1-9]", A100, EIGHT);
    assert_site_refused("no name of a node");
    add_node("n1", "", "'cpu':'4'");
    assert_site_refused("no node offers");
    add_queue("a", "2", "");
    assert_site_refused("lists no Node");
    add_node("n1", A100, EIGHT);
    add_node("n1", H100, EIGHT);
    assert_site_refused("given twice");
}
