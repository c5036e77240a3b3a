#include "support/slurm_site.h"

#define NODES "NodeName=n[1-4] Gres=gpu:4\nNodeName=c[1-9] CPUs=8\n"
#define TREE                                                                                       \
    "- topology: fabric\n  tree:\n    switches:\n"                                                 \
    "      - {switch: top, children: 's[1-2]'}\n"                                                  \
    "      - switch: s1\n        nodes: n[1-2]\n"                                                  \
    "      - switch: s2\n        nodes: [n3, n4]\n"
#define BLOCKS                                                                                     \
    "- topology: racks\n  block:\n    block_sizes: [1, 2]\n    blocks:\n"                          \
    "      - {block: a, nodes: n1}\n      - {block: b, nodes: n2}\n"                               \
    "      - {block: c, nodes: n3}\n      - {block: d, nodes: n4}\n"
#define FLAT "- topology: plain\n  flat: true\n"
#define DEFAULT "  cluster_default: true\n"
#define RING "- topology: loop\n  ring:\n    rings:\n      - {ring: r, nodes: 'n[1-4]'}\n"
#define SWITCHES_CONF "SwitchName=s1 Nodes=n[1-2]\nSwitchName=s2 Nodes=n[3-4]\n"

static const char *placer(void)
{
    text_list modules = text_split(test_arena(), site_item("policies.today"), '+');
    return modules.items[modules.count - 1];
}

static const struct {
    const char *conf, *yaml, *levels, *placer, *said;
} SITES[] = {
    {"", TREE, "['leaf']", "topology", ""},
    {"", TREE BLOCKS, "['leaf']", "topology", ""},
    {"TopologyPlugin=topology/tree\n", TREE BLOCKS DEFAULT, "['block2','block']",
     "topology:wait=never", ""},
    {"", BLOCKS "  cluster_default: no\n" TREE "  cluster_default: yes\n", "['leaf']", "topology",
     ""},
    {"TopologyPlugin=topology/tree\n", TREE FLAT DEFAULT, "['leaf']", "adjacent", ""},
    {"TopologyPlugin=topology/tree\n", FLAT, "", "adjacent", ""},
    {"", "- topology: plain\n  flat:\n    alpha_step_rank: true\n", "", "adjacent", ""},
    {"", "# none yet\n", "", "adjacent", "sshare: site/topology.yaml"},
    {"", RING, "", "adjacent", "ring and torus topologies (loop)"},
    {"PartitionName=cpu Nodes=c[1-9]\nPartitionName=gpu Nodes=n[1-4] Topology=racks\n",
     FLAT DEFAULT TREE BLOCKS, "['block2','block']", "topology:wait=never",
     "the topology plain: its partitions are placed as under racks (cpu)"},
    {"PartitionName=all Nodes=ALL\nPartitionName=few Nodes=n1 Topology=racks\n",
     BLOCKS TREE DEFAULT, "['leaf']", "topology", "placed as under fabric (few)"},
    {"SelectTypeParameters=CR_LLN\n", BLOCKS, "['block2','block']", "topology:wait=never", ""},
    {"SelectTypeParameters=CR_LLN\n", TREE, "['leaf']", "spread", ""},
    {"", TREE "  clusterdefault: true\n", "['leaf']", "topology", "'clusterdefault' is unknown"},
};

TEST_ROUNDS(topology_yaml_overrides_the_plugin_and_topology_conf, COUNT_OF(SITES))
{
    site_file("slurm.conf", arena_format(test_arena(), NODES "%s", SITES[round].conf));
    if (*SITES[round].yaml != '#')
        site_file("topology.conf", "SwitchName=old Nodes=gone\n");
    site_file("topology.yaml", SITES[round].yaml);
    const char *said = site_import("site");
    ASSERT_HOLDS(said, SITES[round].said);
    ASSERT_ITEM("levels", SITES[round].levels);
    ck_assert_str_eq(placer(), SITES[round].placer);
}

TEST(a_real_topology_yaml_gives_what_its_dump_does)
{
    const char *release = recording("release-26.05");
    site_import(arena_format(test_arena(), "%s/site", release));
    const char *by_dump = read_file("cluster.json");
    ASSERT_ITEM("nodes.1.location", "['s2']");
    ASSERT_HOLDS(site_item("policies.today"), "+topology+");
    run_ok("cp -r %s/site . && rm site/topology.txt && cp %s/topology.yaml site", release, release);
    site_import("site");
    ck_assert_str_eq(read_file("cluster.json"), by_dump);
}

TEST(a_real_dump_of_blocks_gives_what_topology_conf_does)
{
    run_ok("cp -r %s/site .", recording("release-24.11"));
    site_import("site");
    const char *by_file = read_file("cluster.json");
    ASSERT_HOLDS(site_item("policies.today"), "+topology:wait=never+");
    run_ok("rm site/topology.conf");
    site_import("site");
    ck_assert_str_eq(read_file("cluster.json"), by_file);
}

TEST(aggregated_blocks_give_the_larger_sizes)
{
    site_file("slurm.conf", "NodeName=n[1-8] Gres=gpu:4\n");
    run_ok("for i in 1 2 3 4 5 6 7 8; do echo BlockName=b$i BlockIndex=$i Nodes=n$i BlockSize=1; "
           "done >site/t; for b in 1-4 5-8; do "
           "echo \"AggregatedBlock=b[$b] BlockIndex=9 Nodes=n[$b] BlockSize=4\"; done >>site/t");
    site_import("site");
    ASSERT_ITEM("levels", "['block4','block']");
    ASSERT_ITEM("nodes.4.location", "['block4-2','b5']");
    ck_assert_str_eq(placer(), "topology:wait=never");
}

TEST(blocks_with_no_sizes_double)
{
    site_file("slurm.conf", "NodeName=n[1-10] Gres=gpu:4\nTopologyPlugin=topology/block\n");
    run_ok("for i in 1 3 5 7 9; do echo BlockName=b$i Nodes=n$i,n$((i+1)); done "
           ">site/topology.conf");
    site_import("site");
    ASSERT_ITEM("levels", "['block8','block4','block']");
    ASSERT_ITEM("nodes.2.location", "['block8-1','block4-2','b5']");
}

TEST(a_topology_that_slurm_ignores_places_no_job)
{
    site_file("slurm.conf", NODES "TopologyPlugin=topology/flat\n");
    site_file("topology.conf", SWITCHES_CONF);
    site_import("site");
    ASSERT_ITEM("levels", "['leaf']");
    ck_assert_str_eq(placer(), "adjacent");
    site_file("topology.yaml", BLOCKS);
    site_file("nodes.txt", "NodeName=n1 CPUTot=8 Version=24.11.5\n");
    ASSERT_HOLDS(site_import("site"), "a Slurm before 25.05");
    ck_assert_str_eq(placer(), "adjacent");
}

TEST(scontrol_s_topoconf_stands_in_for_the_file)
{
    site_file("slurm.conf", NODES);
    site_file("topoconf.txt", "---\n- topology: t\n  cluster_default: true\n  block: {}\n"
                              "  flat: false\n  tree:\n    switches:\n"
                              "    - {switch: 1.10, children: '', nodes: 'n[1-2]'}\n"
                              "    - {switch: s2, children: null, nodes: 'n[3-4]'}\n...\n");
    site_import("site");
    ASSERT_ITEM("nodes.0.location", "['1.10']");
    ck_assert_str_eq(placer(), "topology");
}

TEST(a_node_s_own_topology_overrides_the_file)
{
    site_file("slurm.conf", "NodeName=n1 Gres=gpu:1 Topology=racks:d,fabric:s2\n"
                            "NodeName=n2 Gres=gpu:2\n"
                            "NodeName=n3 Gres=gpu:3 Topology=fabric:top:new\n");
    site_file("topology.yaml", TREE BLOCKS);
    site_import("site");
    ASSERT_ITEM("nodes", "[{'names':'n1','gpus':1,'location':['s2']},"
                         "{'names':'n2','gpus':2,'location':['s1']},"
                         "{'names':'n3','gpus':3,'location':['new']}]");
    site_file("topology.yaml", BLOCKS TREE);
    ASSERT_HOLDS(site_import("site"), "in no switch or block: they share one (n3)");
    ASSERT_ITEM("nodes.0.location", "['block2-2','d']");
}

static const struct {
    const char *conf, *yaml, *said;
} BAD[] = {
    {"", "- topology: a\n\ttree:\n", "topology.yaml:2: this is not valid YAML"},
    {"", "topology: a\nflat: true\n", "is no list of topologies"},
    {"", "- flat: true\n", "has no name"},
    {"", "- topology: a\n", "has no tree, block"},
    {"", TREE "  flat: true\n", "is both tree and flat"},
    {"", FLAT "  cluster_default: maybe\n", "topology.yaml:3: [0].cluster_default"},
    {"", "- topology: a\n  tree:\n    switch: s\n", "has no list of switches"},
    {"", TREE "      - nodes: n1\n", "topology.yaml:9: [0].tree.switches[3]: has no name"},
    {"", TREE "      - {switch: t, children: x}\n", "topology.yaml:9: children: 'x' is no switch"},
    {"", BLOCKS "      - {block: a}\n", "topology.yaml:9: block: 'a' is defined twice"},
    {"PartitionName=p Nodes=ALL Topology=x\n", TREE, "slurm.conf:3: Topology: 'x' is not in"},
    {"NodeName=x Topology=fabric:y\n", TREE, "slurm.conf:3: Topology: 'y' is no switch"},
    {"NodeName=x Topology=racks:y\n", BLOCKS, "slurm.conf:3: Topology: 'y' is no switch"},
};

TEST_ROUNDS(a_bad_topology_is_placed, COUNT_OF(BAD))
{
    site_file("slurm.conf", arena_format(test_arena(), NODES "%s", BAD[round].conf));
    site_file("topology.yaml", BAD[round].yaml);
    const char *said = site_refusal();
    ASSERT_HOLDS(said, BAD[round].said);
}
