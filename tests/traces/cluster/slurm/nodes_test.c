#include "support/slurm_site.h"

TEST(a_conf_has_includes_defaults_and_node_sets)
{
    site_file("slurm.conf", "clustername = lab # a comment\r\n"
                            "NodeName=DEFAULT Sockets=2 CoresPerSocket=16 \\\n"
                            "    ThreadsPerCore=2 RealMemory=524288\n"
                            "Include /etc/slurm/%c.conf\n"
                            "include conf.d/c.conf\n"
                            "NodeSet=fast Feature=nvlink\n"
                            "PartitionName=DEFAULT MaxTime=90\n"
                            "PartitionName=train Nodes=fast,c1 PriorityTier=5\n"
                            "PartitionName=all Nodes=ALL MaxTime=2-00 MaxNodes=4\n");
    site_file("lab.conf", "NodeName=g[1-2] Gres=gpu:h200:4 Features=\"ib,nvlink\"\n"
                          "NodeName=later Gres=gpu:8 State=FUTURE\n");
    run_ok("mkdir site/conf.d && echo 'NodeName=c1 CPUs=8 MemSpecLimit=2048' >site/conf.d/c.conf");
    site_import("site");
    ASSERT_ITEM("nodes", "[{'names':'g[1-2]','gpus':4,'model':'H200','cpus':64,'mem_gb':512,"
                         "'partitions':['train','all'],'features':['ib','nvlink']},"
                         "{'names':'c1','gpus':0,'cpus':8,"
                         "'mem_gb':510,'partitions':['train','all']}]");
    ASSERT_ITEM("partitions", "[{'name':'train','tier':5,'limits':{'wall':'90m'}},"
                              "{'name':'all','limits':{'wall':'2d','per_job':{'nodes':4}}}]");
    ASSERT_HOLDS(site_item("policies.today"), "tiers+fifo+backfill:");
}

TEST(a_node_in_no_partition_takes_no_jobs)
{
    site_file("slurm.conf", "NodeName=n[1-3] Gres=gpu:2 RealMemory=1000\n"
                            "PartitionName=p Nodes=n[1,3]\nSelectTypeParameters=CR_Core\n");
    ASSERT_HOLDS(site_import("site"), "in no partition (n2)");
    ASSERT_ITEM("nodes", "[{'names':'n[1,3]','gpus':2,'partitions':['p']}]");
}

TEST(lighter_nodes_stand_first)
{
    site_file("slurm.conf", "NodeName=a Gres=gpu:1 Weight=9\nNodeName=b Gres=gpu:2\n");
    site_import("site");
    ASSERT_ITEM("nodes", "[{'names':'b','gpus':2},{'names':'a','gpus':1}]");
}

static const struct {
    const char *gres, *nodes;
} GRES[] = {
    {"gpu", "'gpus':1}"},
    {"gpu:4,shard:32", "'gpus':4}"},
    {"gpu:2080ti:4(S:0,1)", "'gpus':4,'model':'2080ti'}"},
    {"gpu:a100:8", "'gpus':8,'model':'a100'}"},
    {"gpu:nvidia_a100-sxm4-80gb:8", "'gpus':8,'model':'A100-80'}"},
    {"gpu:h100:8", "'gpus':8,'model':'H100-80'}"},
    {"gpu:h100_nvl:2", "'gpus':2,'model':'H100-NVL'}"},
    {"gpu:a100_3g.20gb:4", "'gpus':2,'model':'A100-40','mig':['3g.20gb','3g.20gb']}"},
    {"gpu:h100_96gb:4", "'gpus':4,'model':'H100-96'}"},
    {"gpu:nvidia_gh200_120gb:4", "'gpus':4,'model':'GH200'}"},
    {"gpu:4g.40gb:4,gpu:3g.39gb:4", "'gpus':4,'model':'A100-80','mig':['4g.40gb','3g.40gb']}"},
    {"gpu:1g.24gb:2,gpu:2g.48gb:1",
     "'gpus':1,'model':'RTX-PRO-6000','mig':['2g.48gb','1g.24gb','1g.24gb']}"},
    {"gpu:h100_1g.24gb:2", "'gpus':1,'model':'H100-94','mig':['1g.24gb','1g.24gb']}"},
    {"gpu:3g.40gb:2 Feature=ib,h100",
     "'gpus':1,'model':'H100-80','mig':['3g.40gb','3g.40gb'],'features':['ib','h100']}"},
    {"gpu:1g.35gb:7", "'gpus':1,'model':'GB300','mig':['1g.35gb','1g.35gb','1g.35gb','1g.35gb',"
                      "'1g.35gb','1g.35gb','1g.35gb']}"},
    {"gpu:1g.35gb:32", "'gpus':8,'model':'H200','mig':['1g.35gb','1g.35gb','1g.35gb','1g.35gb']}"},
    {"gpu:t4:1,gpu:l4:2", "'gpus':1,'model':'T4'},{'names':'n-part2','gpus':2,'model':'L4'}"},
    /* As A100-80, the second would take the jobs that ask for a100. */
    {"gpu:a100:1,gpu:a100_80gb:1",
     "'gpus':1,'model':'a100'},{'names':'n-part2','gpus':1,'model':'a100_80gb'}"},
};

TEST_ROUNDS(gres_gives_gpus_and_models, COUNT_OF(GRES))
{
    site_file("slurm.conf", arena_format(test_arena(), "NodeName=n Gres=%s\n", GRES[round].gres));
    site_import("site");
    ASSERT_ITEM("nodes", arena_format(test_arena(), "[{'names':'n',%s]", GRES[round].nodes));
}

TEST(slices_that_two_real_nodes_could_have_are_asked_about)
{
    site_file("slurm.conf", "NodeName=n Gres=gpu:1g.10gb:24\n");
    ASSERT_HOLDS(site_refusal(), "may be 6 x A100-40 or 4 x A100-80");
    write_file("m.json", "{\"models\": {\"A100-80\": {}}}");
    ASSERT_HOLDS(site_import("site --models m.json"), "GPUs: 4.");
}

TEST(the_files_of_slices_tell_their_gpus)
{
    site_file("slurm.conf", "NodeName=n Gres=gpu:3g.40gb:2\n");
    site_file("gres.conf", "Name=gpu Type=3g.40gb MultipleFiles=/dev/nvidia0,/dev/cap12\n"
                           "Name=gpu Type=3g.40gb MultipleFiles=/dev/nvidia1,/dev/cap147\n");
    ASSERT_HOLDS(site_import("site"), "GPUs: 2.");
}

TEST(a_type_joins_a_model_of_the_file)
{
    site_file("slurm.conf", "NodeName=n Gres=gpu:a100:8\n");
    write_file("m.json",
               "{\"models\": {\"A100-80\": {\"products\": \"a100\", \"replaces\": \"T4\"}}}");
    site_import("site --models m.json");
    ASSERT_ITEM("nodes.0.model", "A100-80");
    ASSERT_ITEM("models", "{'A100-80':{'products':'a100','replaces':['a100','T4']}}");
}

static const struct {
    const char *line, *cpus;
} CPUS[] = {
    {"Procs=32", "32"},
    {"CPUs=64 Procs=32", "64"},
    {"Boards=2 SocketsPerBoard=2 CoresPerSocket=8", "32"},
    {"CPUs=64 CpuSpecList=0-7", "56"},
    {"CPUs=64 ThreadsPerCore=2 CpuSpecList=0,2-3,63 CoreSpecCount=9", "58"},
    {"Sockets=2 CoresPerSocket=16 ThreadsPerCore=2 CoreSpecCount=2", "60"},
    {"Sockets=2 CoresPerSocket=16 ThreadsPerCore=2 CoreSpecCount=2 CPUs=32", "30"},
};

TEST_ROUNDS(cpus_are_counted_as_slurm_does, COUNT_OF(CPUS))
{
    site_file("slurm.conf", arena_format(test_arena(), "NodeName=n %s\n", CPUS[round].line));
    site_import("site");
    ASSERT_ITEM("nodes.0.cpus", CPUS[round].cpus);
}

TEST(a_future_node_counts_once_the_dump_shows_that_it_joined)
{
    site_file("slurm.conf", "NodeName=n[1-3] Gres=gpu:8 State=FUTURE\n");
    site_file("nodes.txt", "NodeName=n1 CPUTot=4 State=IDLE+DYNAMIC_FUTURE+POWERING_DOWN\n"
                           "NodeName=n2 CPUTot=4 State=FUTURE\n");
    const char *said = site_import("site");
    ASSERT_HOLDS(said, "Nodes: 1. GPUs: 8.");
    ck_assert(!strstr(said, "down or drained"));
}

TEST(a_job_finds_the_model_of_its_type)
{
    site_file("slurm.conf", "NodeName=n1 Gres=gpu:t4:1\nNodeName=n2 Gres=gpu:1\n");
    site_file("gres.conf", "NodeName=n2 Name=gpu Type=tesla_v100_32gb File=/dev/nvidia0\n");
    site_import("site");
    ASSERT_ITEM("nodes.1.model", "V100-32");
    write_file("t.csv", "submit,duration,gpus,gpu_model\n0,10,1,tesla_v100_32gb\n");
    ASSERT_HOLDS(run_ok("fleetsim compare t.csv -c cluster.json -p today -o out >/dev/null && cat "
                        "out/today/runs.csv"),
                 ",n2,");
}

TEST(the_dumps_alone_give_what_the_conf_does)
{
    run_ok("cp -r '%s' site", recording("zoo"));
    site_import("site");
    const char *whole = read_file("cluster.json");
    const char *nodes = site_item("nodes");
    ASSERT_HOLDS(nodes, "{'names':'n5','gpus':1,'model':'A100-80','mig':['3g.40gb','1g.10gb',");
    run_ok("mv site/slurm.conf site/gres.conf .");
    site_import("site");
    ck_assert_str_eq(read_file("cluster.json"), whole);
    run_ok("mv slurm.conf gres.conf site && rm site/scontrol-*");
    site_import("site");
    ASSERT_ITEM("nodes", nodes);
}

TEST(the_conf_has_the_say_over_a_dump)
{
    run_ok("cp -r '%s' site && echo SchedulerType=sched/builtin >>site/slurm.conf",
           recording("zoo"));
    ASSERT_HOLDS(site_import("site"), "has SchedulerType=sched/builtin, which is used");
    ck_assert(!strstr(site_item("policies.today"), "backfill"));
}

TEST(a_tree_of_switches_gives_levels)
{
    site_file("slurm.conf", "NodeName=n[1-4] Gres=gpu:8\nTopologyPlugin=topology/tree\n");
    site_file("topology.conf", "SwitchName=top Switches=s[1-2]\nSwitchName=s1 Switches=l[1-2]\n"
                               "SwitchName=l1 Nodes=n1\nSwitchName=l2 Nodes=n2 LinkSpeed=1\n"
                               "SwitchName=s2 Nodes=n3\n");
    site_import("site");
    ASSERT_ITEM("levels", "['spine','leaf']");
    ASSERT_ITEM("nodes.1.location", "['s1','l2']");
    ASSERT_ITEM("nodes.2.location", "['s2','s2']");
    ASSERT_ITEM("nodes.3.location", "['none','none']");
    ASSERT_HOLDS(site_item("policies.today"), "+topology");
}

TEST(blocks_give_a_level_for_each_size)
{
    site_file("slurm.conf", "NodeName=n[1-6] Gres=gpu:4\nTopologyPlugin=topology/block\n");
    site_file("topology.conf", "BlockName=a Nodes=n[1-2]\nBlockName=b Nodes=n[3-4]\n"
                               "BlockName=c Nodes=n[5-6]\nBlockSizes=2,4\n");
    site_import("site");
    ASSERT_ITEM("levels", "['block4','block']");
    ASSERT_ITEM("nodes.1.location", "['block4-1','b']");
    ASSERT_ITEM("nodes.2.location", "['block4-2','c']");
    ASSERT_HOLDS(site_item("policies.today"), "+topology:wait=never");
}

TEST(node_events_become_outages)
{
    site_file("slurm.conf", "ClusterName=lab\n" TWO_NODES);
    site_file("e", "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n"
                   "lab||1970-01-01T01:00:00|Unknown||Cluster Registered TRES|\n"
                   "lab|n1|1970-01-01T01:01:00|1970-01-01T01:02:00|DOWN*|fan|root(0)\n"
                   "lab|n2|1970-01-01T02:00:00|Unknown|DRAIN||root(0)\n"
                   "lab|n2|1970-01-01T01:00:00|1970-01-01T01:00:01|UNK|cold-start|root(0)\n"
                   "lab|gone|1970-01-01T01:00:00|Unknown|DOWN||root(0)\n"
                   "other|n1|1970-01-01T01:00:00|Unknown|DOWN||root(0)\n");
    site_import("site --timezone +01:00");
    ASSERT_ITEM("outages", "[{'nodes':'n1','from':60,'to':120,'description':'fan'},"
                           "{'nodes':'n2','from':3600,'to':'never','drain':true}]");
}

TEST(a_node_that_is_out_now_has_been_since_its_reason)
{
    site_file("nodes", "NodeName=a CPUTot=4 Gres=gpu:1\n State=MIXED+DRAIN\n"
                       " Reason=see [bob@lab] [root@1970-01-01T00:10:00]\n"
                       "NodeName=b CPUTot=4 State=DOWN* Reason=Not responding [slurm@1700000000]\n"
                       "NodeName=c CPUTot=4 State=IDLE+DRAIN Reason=fan [root@1700000100]\n"
                       "NodeName=d CPUTot=4 State=IDLE+DRAIN Reason=undated\n"
                       "NodeName=e CPUTot=4 State=IDLE Reason=old [root@1700000000]\n");
    site_file("events", "NodeName|TimeStart|TimeEnd|State\nc|1700000500|Unknown|DRAIN\n");
    ASSERT_HOLDS(site_import("site"), "so they count as up (d)");
    ASSERT_ITEM("outages", "[{'nodes':'c','from':1700000500,'to':'never','drain':true},"
                           "{'nodes':'a','from':600,'to':'never','drain':true},"
                           "{'nodes':'b','from':1700000000,'to':'never'},"
                           "{'nodes':'c','from':1700000100,'to':1700000500,'drain':true}]");
}

TEST(features_and_the_states_of_partitions_are_kept)
{
    site_file("slurm.conf",
              "NodeName=n[1-2] Gres=gpu:8 Features=ib,mode=x\nNodeName=n3 Gres=gpu:8\n"
              "PartitionName=p Nodes=ALL State=DRAIN\nPartitionName=q State=DOWN\n");
    site_import("site");
    ASSERT_ITEM("nodes",
                "[{'names':'n[1-2]','gpus':8,'partitions':['p'],'features':['ib','mode=x']},"
                "{'names':'n3','gpus':8,'partitions':['p']}]");
    ASSERT_ITEM("partitions", "[{'name':'p'},{'name':'q','down':true}]");
}

TEST(sacctmgr_gives_the_reservations_that_are_over)
{
    site_file("slurm.conf", "NodeName=DEFAULT CPUs=16\n" TWO_NODES);
    site_file("live", "ReservationName=class StartTime=300 EndTime=400\n"
                      "   Nodes=n2 Flags=DAILY,MAGNETIC\n   Users=ann Accounts=cs\n");
    site_file("past",
              "Name|TimeStart|TimeEnd|NodeName|Flags|TRES\n"
              "class|100|200|n1|DAILY,MAGNETIC|cpu=16\nclass|300|400|n2|DAILY,MAGNETIC|cpu=16\n"
              "demo|10|20|n1|FLEX|cpu=16\nfew|10|20|n1||cpu=2\n");
    const char *said = site_import("site");
    ASSERT_HOLDS(said, "only the jobs that name it use it (demo)");
    ASSERT_HOLDS(said, "whole nodes (few)");
    ASSERT_ITEM("outages", "");
    ASSERT_ITEM("reservations.0", "{'nodes':'n1','from':100,'to':200,'name':'class','teams':['cs'],"
                                  "'users':['ann'],'needs_both':true,'magnetic':true}");
    ASSERT_ITEM("reservations.1.nodes", "n2");
    ASSERT_ITEM("reservations.2", "{'nodes':'n1','from':10,'to':20,'name':'demo','flex':true}");
    ASSERT_ITEM("reservations.3", "");
}

TEST(reservations_are_kept_and_maintenance_is_an_outage)
{
    site_file("slurm.conf", TWO_NODES);
    site_file("r", "ReservationName=long weekend StartTime=100 EndTime=200 Duration=00:01:40\n"
                   "   Nodes=n[1-2] PartitionName=(null) Flags=MAINT,SPEC_NODES\n   Users=root\n\n"
                   "ReservationName=class StartTime=300 EndTime=400\n"
                   "   Nodes=n2 Flags=WEEKLY\n   Users=(null) Accounts=cs,ee\n");
    ASSERT_HOLDS(site_import("site"), "sacctmgr lists (class)");
    ASSERT_ITEM("outages", "[{'nodes':'n[1-2]','from':100,'to':200,'planned':true}]");
    ASSERT_ITEM("reservations",
                "[{'nodes':'n2','from':300,'to':400,'name':'class','teams':['cs','ee']}]");
}

static const struct {
    const char *name, *text, *said;
} BAD[] = {
    {"slurm.conf", "ClusterName=x\n", "no file there describes a node"},
    {"slurm.conf", "\nNodeName=n Gres=gpu:a100:many\n",
     "slurm.conf:2: Gres: 'many' is not a count"},
    {"slurm.conf", "NodeName=n Gres=gpu:1g.3gb:7\n", "slurm.conf:1: Gres: the number of GPUs"},
    {"slurm.conf", "NodeName=n CPUs=8 CpuSpecList=some\n", "slurm.conf:1: CpuSpecList: "},
    {"slurm.conf", "NodeName=n CPUs=lots\n", "slurm.conf:1: CPUs: 'lots' is not a number"},
    {"slurm.conf", "NodeName=n[1-2]\nNodeName=n2\n",
     "slurm.conf:2: NodeName: the node 'n2' is defined twice"},
    {"slurm.conf", "NodeName=n[1-\n", "slurm.conf:1: NodeName: "},
    {"slurm.conf", "NodeName=n Gres gpu\n", "slurm.conf:1: 'Gres' is not KEY=VALUE"},
    {"slurm.conf", "NodeName=n Feature=\"a\n", "slurm.conf:1: Feature: a quote is not closed"},
    {"slurm.conf", TWO_NODES "PartitionName=p Nodes=n3\n", "slurm.conf:3: Nodes: 'n3' is no node"},
    {"slurm.conf", TWO_NODES "PartitionName=p MaxTime=2h\n",
     "slurm.conf:3: MaxTime: '2h' is not a length"},
    {"slurm.conf", TWO_NODES "SchedulerParameters=bf_window=x\n", "slurm.conf:3: bf_window: 'x'"},
    {"slurm.conf", "Include nodes.conf\n",
     "slurm.conf:1: the included file 'nodes.conf' is not there"},
    {"slurm.conf", "Include slurm.conf\n", "is included without end"},
    {"slurm.conf", "NodeName=n\nPartitionName=p\n", "every node is in no partition"},
    {"topology.conf", "SwitchName=a Nodes=x\n", "no switch or block holds any of the nodes"},
    {"topology.conf", "SwitchName=a Switches=b\n", "topology.conf:1: Switches: 'b' is no switch"},
    {"topology.conf", "SwitchName=a Switches=b\nSwitchName=b Switches=a,c\nSwitchName=c Nodes=n1\n",
     "form a cycle"},
    {"nodes.txt", "NodeName=n1 CPUTot=4\nPartitionName", "nodes.txt:2: a record has no name"},
    {"qos.txt", "      Name   Priority\n---------- ----------\n    normal          0\n",
     "run the command with -P"},
    {"qos.txt", "Name|Priority|MaxWall\nnormal|0\n", "qos.txt:2: the row has fewer cells"},
    {"qos.txt", "Name|Priority\nnormal|high\n", "qos.txt:2: Priority: 'high'"},
    {"assoc.txt", "Cluster|Account|User|Share\na|x||1\nb|x||2\n", "'b' is not the cluster 'a'"},
    {"events.txt", "NodeName|TimeStart|TimeEnd|State\nn1|soon|Unknown|DOWN\n",
     "events.txt:2: TimeStart: "},
};

TEST_ROUNDS(bad_input_is_placed_and_loses_nothing, COUNT_OF(BAD))
{
    site_file("slurm.conf", TWO_NODES);
    site_file(BAD[round].name, BAD[round].text);
    write_file("cluster.json", "earlier");
    const char *said = site_refusal();
    ASSERT_HOLDS(said, BAD[round].said);
    ck_assert_str_eq(read_file("cluster.json"), "earlier");
}

TEST(the_output_never_replaces_an_input)
{
    site_file("slurm.conf", TWO_NODES);
    ck_assert_int_eq(run_shell("fleetsim import-slurm site -o site/slurm.conf").status, 2);
    ck_assert_str_eq(read_file("site/slurm.conf"), TWO_NODES);
}

TEST(no_file_is_passed_over_in_silence)
{
    site_file("slurm.conf", "Include nodes\n");
    site_file("nodes", TWO_NODES);
    site_file("headless.txt", "normal|0\n");
    site_file("failed.txt", "");
    site_file("reservations.txt", "No reservations in the system\n");
    site_file("cgroup.conf", "not for the scheduler");
    site_file("sacct.txt", "JobID|Account|Share\n");
    site_file("saved.txt", "Our QOS||\n\n\"Name\"|\"Max Wall\"|Priority\n\"a\"||\"3\"\n||\n");
    ASSERT_HOLDS(site_import("site"), "sshare: site/failed.txt, site/headless.txt\n");
    ASSERT_ITEM("qos", "[{'name':'a','priority':3}]");
}

TEST(a_value_of_very_many_words_costs_no_more_than_its_length)
{
    site_file("slurm.conf", "NodeName=n Gres=gpu:1\n");
    run_ok("(printf 'NodeName=n CPUTot=4 OS=a'; yes ' b' | head -n 200000 | tr -d '\\n') >site/n");
    run_ok("(echo \"Cluster - 'c'\"; echo \"Parent - 'root'\"; printf \"Account - 'a':Depth=-999999"
           ":Description=a\"; yes :b | head -n 200000 | tr -d '\\n') >site/accounts");
    site_import("site");
    ASSERT_ITEM("nodes", "[{'names':'n','gpus':1,'cpus':4}]");
    ASSERT_ITEM("teams", "[{'name':'a','shares':1}]");
}
