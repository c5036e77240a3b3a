/* What the lines say. tests/slurm_deploy.sh sees what a real Slurm does with them. */
#include "support/worked.h"

#define CONF "slurm.conf"
#define EDITS "slurm.conf edits"

static const char TRACE[] = "submit,duration,gpus,team,user,partition,qos,priority\n"
                            "0,100,4,a,u,main,low,1\n0,100,4,lab,u,urgent,high,5\n"
                            "0,100,1,a,u,main,low,30\n";

#define SITE(more) "{'nodes': [{'names': 'n[1-2]', 'gpus': 8, 'model': 'A100-80'}], " more "}"

static const char TEAMS[] =
    SITE("'teams': [{'name': 'lab', 'shares': 3, 'floor': 2},"
         "{'name': 'a', 'parent': 'lab', 'floor': 4, 'borrow_limit': 3, 'lend_limit': 5, 'users': "
         "[{'name': 'u', 'shares': 2}, {'name': 'v', 'shares': 'parent'}]},"
         "{'name': 'B; rm', 'floor': 6, 'lend_limit': 1}]");

static const char RULES[] = SITE(
    "'partitions': [{'name': 'main', 'qos': 'wide', 'limits': {'wall': '30m'}}, "
    "{'name': 'urgent', 'tier': 2, 'billing': {'cpu': 2}}], "
    "'qos': [{'name': 'high', 'priority': 9, 'preempts': ['low', 'safe']}, "
    "{'name': 'low', 'grace': 20, 'limits': {'per_user': {'gpus': 2}}}, "
    "{'name': 'safe', 'preempted': 'never'}, {'name': 'wide', 'limits': {'total': {'jobs': 9}}}], "
    "'teams': [{'name': 'a', 'floor': 2, 'limits': {'per_user': {'jobs': 1}, 'total': {'gpus': "
    "3}}}]");

static const char RACKS[] = "{'levels': ['pod', 'rack'], 'nodes': ["
                            "{'names': 'n[1-2]', 'gpus': 8, 'location': ['P 1', 'r']},"
                            "{'names': 'n3', 'gpus': 4, 'location': ['p2', 'r']}]}";

#define TWO_MODELS(replaces)                                                                       \
    "{'nodes': [{'names': 'n1', 'gpus': 8, 'model': 'A100-80'}, "                                  \
    "{'names': 'n2', 'gpus': 8, 'model': 'mi250'}], "                                              \
    "'models': {'A100-80': {'replaces': [" replaces "]}}, "                                        \
    "'teams': [{'name': 'a', 'floor': {'A100-80': 2, 'mi250': 1}, "                                \
    "'borrow_limit': {'A100-80': 0, 'mi250': 0}}]}"

#define TYPED TWO_MODELS("'V100', 'A100-40', 'nvidia_a100_80gb'")

static const char NAMESPACES[] =
    SITE("'teams': [{'name': 'lab', 'floor': 2, 'lend_limit': 4}, {'name': 'a', 'parent': 'lab'}]");

static const char WALLED[] =
    "{'nodes': [{'names': 'n1', 'gpus': 8, 'partitions': ['main']}, "
    "{'names': 'n2', 'gpus': 8, 'partitions': ['urgent']}], "
    "'teams': [{'name': 'a', 'floor': 2}, {'name': 'lab', 'floor': 4, 'borrow_limit': 1}]}";

static const char ODD_NAMES[] =
    SITE("'teams': [{'name': 'x,y', 'floor': 1}, {'name': 'root', 'floor': 1}, "
         "{'name': 'set', 'floor': 1}, {'name': 'Research_A', 'floor': 1}, "
         "{'name': 'research-a', 'floor': 1}, {'name': 'new\\nline', 'floor': 1}, "
         "{'name': '$(id)', 'floor': 1}]");

/* A target's lines hold `text`; or, if that begins with '!', do not hold the rest of it. */
static const struct {
    const char *cluster, *stack, *target, *text;
} LINES[] = {
    {TEAMS, "fifo", CONF,
     "SchedulerType=sched/builtin\nPriorityType=priority/basic\nPreemptType=preempt/none\n"},
    {TEAMS, "fairshare:half_life=0", CONF,
     "PriorityDecayHalfLife=0\nPriorityUsageResetPeriod=NONE\n"},
    {TEAMS, "fairshare:algorithm=classic,half_life=1d", CONF,
     "PriorityFlags=NO_FAIR_TREE\nPriorityDecayHalfLife=1440\nPriorityCalcPeriod=5\n"},
    {TEAMS, "fairshare:bill_mem=0.25", CONF,
     "AccountingStorageTRES=gres/gpu\nPartitionName=DEFAULT "
     "TRESBillingWeights=CPU=0,Mem=0.25G,GRES/gpu=1\n"},
    {TEAMS, "fairshare", CONF, "PriorityWeightQOS=0\n"},
    {TEAMS, "fairshare:fairshare=0,age=5", CONF, "!AccountingStorage"},
    {TEAMS, "fairshare:period=0", "other",
     "cannot take 0 for PriorityCalcPeriod: the lines give 1"},
    {TEAMS, "fairshare", "sacctmgr",
     "modify user where name=u account=a set fairshare=2\n"
     "modify user where name=v account=a set fairshare=parent\n"
     "modify account where name='B; rm' set fairshare=1\n"},
    {TEAMS, "fairshare:priority=10", "sacctmgr", "modify qos priority30 set Priority=30\n"},
    {RULES, "fairshare:partition_billing=true", EDITS,
     "on the line of partition main, set TRESBillingWeights=CPU=0,Mem=0G,GRES/gpu=1\n"
     "on the line of partition urgent, set TRESBillingWeights=CPU=2,Mem=0G\n"},
    {RULES, "fairshare:qos=5", "sacctmgr", "modify qos high set Priority=9\n"},
    {RULES, "priority+fairshare:qos=5", "other", "also needs \"PriorityWeightQOS=5\""},
    {RULES, "priority+fairshare:qos=5", "other", "A job in Slurm has one QOS"},
    {RULES, "fairshare+priority", CONF, "PriorityWeightQOS=0\n"},

    {RULES, "tiers+fairshare", EDITS, "on the line of partition urgent, set PriorityTier=2\n"},
    {RULES, "tiers:partitions=main", EDITS,
     "on the line of partition urgent, set PriorityTier=1\n"},
    {RULES, "fairshare+tiers", EDITS, "!PriorityTier"},
    {RULES, "fairshare+tiers", "other", "tiers only settled ties"},
    {RULES, "fairshare+tiers+preempt:by=partition", EDITS, "urgent, set PriorityTier=2\n"},
    {RULES, "priority+fifo+fairshare", CONF, "PriorityWeightQOS=2000000000\n"},
    {RULES, "priority+fifo+fairshare", CONF, "PriorityWeightFairshare=0\n"},
    {TEAMS, "priority+preempt", "other", "!has one QOS"},
    {TEAMS, "lend+priority+expiry:max_age=8h", "other",
     "once: the jobs' own priorities; lend; expiry. "},
    {TEAMS, "skip+quota:strict=true", "Kueue", "!BestEffortFIFO"},
    {TEAMS, "skip+quota:strict=true", "other", "!skip models that"},
    {TEAMS, "quota", "other", "skip models that"},

    {TEAMS, "limits:user_gpus=4", CONF, "AccountingStorageTRES=gres/gpu\n"},
    {TEAMS, "limits:user_gpus=4,partitions=main", CONF, "!QOS=limits"},
    {TEAMS, "limits:user_gpus=4,partitions=main", EDITS, "main, set QOS=limits\n"},
    {TEAMS, "limits:user_gpus=4,classes=batch", EDITS, "!QOS=limits"},
    {TEAMS, "limits:max_wall=1h", CONF, "!AccountingStorage"},
    {TEAMS, "limits:max_wall=1h", "other", "users must split such jobs"},
    {RULES, "limits:max_wall=1h", EDITS, "main, set MaxTime=30\n"},
    {RULES, "limits:max_wall=1h", EDITS, "urgent, set MaxTime=60\n"},
    {RULES, "limits:user_gpus=6", "sacctmgr", "modify qos low set Flags+=OverPartQOS\n"},
    {RULES, "limits:user_gpus=6", "sacctmgr", "modify qos low set MaxTRESPerUser=gres/gpu=2\n"},
    {RULES, "limits:user_gpus=6", "sacctmgr", "modify qos wide set MaxTRESPerUser=gres/gpu=6\n"},
    {RULES, "limits:user_gpus=6", EDITS, "!main, set QOS=limits"},
    {RULES, "limits:user_gpus=1", "sacctmgr", "!OverPartQOS"},
    {RULES, "limits:user_jobs=5", "sacctmgr", "!MaxJobsPerUser"},
    {RULES, "limits:user_jobs=5", "other", "No line sets the limit of 5 jobs for each user"},
    {RULES, "quota+limits", "sacctmgr", "modify account a set GrpTRES=gres/gpu=3\n"},

    {RULES, "preempt:by=qos", "sacctmgr", "modify qos high set Preempt=low\n"},
    {RULES, "preempt:by=qos", "sacctmgr", "!safe"},
    {RULES, "preempt:by=qos", "sacctmgr", "modify qos low set GraceTime=20\n"},
    {RULES, "preempt:by=qos", CONF, "SchedulerParameters=preempt_youngest_first"},
    {RULES, "preempt:by=qos,victims=never", CONF, "PreemptType=preempt/none\nPreemptMode=OFF\n"},
    {RULES, "preempt:by=partition,min_run=never", CONF, "PreemptMode=OFF\n"},
    {TEAMS, "preempt", "sacctmgr", "modify qos priority30 set Preempt=priority1,priority5\n"},
    {TEAMS, "preempt", CONF, "!youngest_first"},
    {TEAMS, "preempt", "other", "Among victims of one rank Slurm takes the smallest"},
    {TEAMS, "preempt:first=youngest_of_all", CONF, "preempt_youngest_first"},
    {RULES, "lend+preempt:by=partition", "other",
     "also needs \"PreemptType=preempt/partition_prio"},

    {TEAMS, "quota", "sacctmgr",
     "modify account a set GrpTRES=gres/gpu=7\n"
     "modify account where name='B; rm' set GrpTRES=gres/gpu=10\n"},
    {TEAMS, "quota", "Kueue",
     "Cohort all-teams: {name: nvidia.com/gpu, nominalQuota: 4}\n"
     "Cohort lab, parentName all-teams: {name: nvidia.com/gpu, nominalQuota: 2, lendingLimit: 0}\n"
     "ClusterQueue lab, cohortName lab: {name: nvidia.com/gpu, nominalQuota: 0}\n"
     "ClusterQueue a, cohortName lab: "
     "{name: nvidia.com/gpu, nominalQuota: 4, borrowingLimit: 3, lendingLimit: 0}\n"},
    {TEAMS, "skip+quota:strict=true", "Kueue", "queueingStrategy: StrictFIFO\n"},
    {TEAMS, "skip+quota:strict=true", "Kueue", "!BestEffortFIFO"},
    {TEAMS, "lend", "Kueue", "nominalQuota: 4, borrowingLimit: 3}\n"},
    {TEAMS, "lend", "Kueue",
     "ClusterQueue b-rm, cohortName all-teams: {name: nvidia.com/gpu, nominalQuota: 6, "
     "lendingLimit: 1}\n"},
    {TEAMS, "lend", CONF,
     "AccountingStorageEnforce=limits,qos\nPreemptType=preempt/qos\nPreemptMode=REQUEUE\n"},
    {TEAMS, "lend:min_run=90", "sacctmgr",
     "modify qos borrowed-a set GraceTime=600\nmodify qos borrowed-a set "
     "PreemptExemptTime=0:01:30\n"},
    {TEAMS, "lend", "sacctmgr", "modify qos borrowed-a set GrpTRES=gres/gpu=1\n"},
    {TEAMS, "lend", "sacctmgr", "modify qos floor-a set GrpTRES=gres/gpu=4\n"},
    {TEAMS, "lend", "sacctmgr",
     "modify account a set qos=floor-a,floor-lab,borrowed-a DefaultQOS=floor-a\n"},
    {TEAMS, "lend:reclaim=never", "sacctmgr", "!Preempt"},
    {TEAMS, "lend:min_run=never", "Kueue", "!reclaim"},
    {NAMESPACES, "lend", "Kueue",
     "ClusterQueue lab, cohortName all-teams: {name: nvidia.com/gpu, nominalQuota: 2}\n"},
    {NAMESPACES, "lend", "Kueue", "!ClusterQueue a"},
    {WALLED, "quota", "sacctmgr", "!account a "},
    {WALLED, "quota", "sacctmgr", "modify account lab set GrpTRES=gres/gpu=5\n"},
    {WALLED, "lend", "sacctmgr", "!floor-a set GrpTRES"},
    {WALLED, "lend", "sacctmgr", "modify qos floor-lab set GrpTRES=gres/gpu=5\n"},
    {TYPED, "quota", "sacctmgr",
     "modify account a set GrpTRES=gres/gpu:nvidia_a100_80gb=2\n"
     "modify account a set GrpTRES=gres/gpu:mi250=1\n"},
    {TYPED, "quota", CONF,
     "AccountingStorageTRES=gres/gpu,gres/gpu:nvidia_a100_80gb,gres/gpu:mi250\n"},
    {TYPED, "quota", "Kueue", "flavor a100-80: "},
    {TWO_MODELS("'V100'"), "lend", "sacctmgr", "!qos"},
    {TWO_MODELS("'V100'"), "lend", "other", "its type in Gres= is not known"},

    {ODD_NAMES, "quota", "sacctmgr", "!x,y"},
    {ODD_NAMES, "quota", "sacctmgr", "!root"},
    {ODD_NAMES, "quota", "sacctmgr", "!line"},
    {ODD_NAMES, "quota", "other", "sacctmgr would misread the name x,y"},
    {ODD_NAMES, "quota", "sacctmgr", "modify account where name=set set "},
    {ODD_NAMES, "quota", "sacctmgr", "modify account where name='$(id)' set "},
    {ODD_NAMES, "quota", "Kueue", "# research-a--2 stands for Research_A\n"},
    {ODD_NAMES, "quota", "Kueue", "ClusterQueue research-a, "},
    {ODD_NAMES, "quota", "Kueue", "# new-line stands for 'new\\x0aline'\n"},

    {RACKS, "topology:wait=10m", CONF, "\nSchedulerParameters=max_switch_wait=600\n"},
    {RACKS, "topology", "topology.conf",
     "SwitchName=r Nodes=n[1-2]\nSwitchName=r--2 Nodes=n3\nSwitchName=p2 Switches=r--2\n"
     "SwitchName=p-1 Switches=r\nSwitchName=all-switches Switches=p-1,p2\n"},
    {RACKS, "topology:wait=never", "topology.conf", "BlockName=r--2 Nodes=n3\nBlockSizes=1\n"},
    {RACKS, "topology:wait=never", "Kueue", "podset-required-topology"},
    {TEAMS, "topology", CONF, "!TopologyPlugin"},
    {TEAMS, "backfill:interval=4h,whole_nodes=true,resolution=2h", CONF,
     "bf_interval=10800,bf_window=43200,bf_resolution=3600,"},
    {TEAMS, "backfill:interval=4h", "other", "cannot take 14400 for bf_interval"},
    {TEAMS, "route:nodes=n[1-2]+spread", CONF,
     "PreemptMode=OFF\nPartitionName=routed Nodes=n[1-2]\n"},
    {TEAMS, "timeslice", "k8s-device-plugin",
     "renameByDefault: true, failRequestsGreaterThanOne: true"},
    {RACKS, "timeslice", EDITS,
     "on the lines of nodes n3, add shard:16 to Gres=\n"
     "on the lines of nodes n[1-2], add shard:32 to Gres=\n"},
    {TEAMS, "expiry:max_age=8h", "sacctmgr", "MaxWall=480\n"},
    {TEAMS, "expiry:max_age=8h", "Kueue", "max-exec-time-seconds: \"28800\"\n"},
    {TEAMS, "bestfit", "kube-scheduler", "MostAllocated, resources: [{name: nvidia.com/gpu"},
    {TEAMS, "sjf", "other", "Neither Slurm nor Kueue has a counterpart to sjf"},
    {TEAMS, "fgd", "other", "Neither Slurm nor Kueue has a counterpart to fgd"},
    {TEAMS, "expiry", "other", "Neither Slurm nor Kueue has a counterpart to expiry:idle"},
    {TEAMS, "mig:layout=dynamic", "other",
     "Neither Slurm nor Kueue has a counterpart to mig:layout=dynamic"},
    {TEAMS, "skip", "other", "Slurm has no counterpart to skip"},
    {TEAMS, "fairshare", "other", "Kueue has no counterpart to fairshare"},
    {TEAMS, "fairshare+mainpass+expiry", "other", "!Kueue has no counterpart"},
    {TEAMS, "fairshare+mainpass+expiry", "other", "Neither Slurm nor Kueue"},
};

static const char *lines_of(const char *target)
{
    return worked_lines(json_get(worked_item("it", "deployment"), target));
}

TEST_ROUNDS(a_module_says_how_it_would_be_deployed, COUNT_OF(LINES))
{
    worked_inputs(TRACE, LINES[round].cluster);
    worked_compare(arena_format(test_arena(), "-p 'it=%s'", LINES[round].stack));
    const char *lines = lines_of(LINES[round].target);
    const char *text = LINES[round].text;
    if (*text == '!')
        ck_assert_msg(!strstr(lines, text + 1), "'%s' is in: %s", text + 1, lines);
    else
        ASSERT_HOLDS(lines, text);
}

TEST(shares_that_are_not_whole_are_scaled)
{
    worked_inputs(TRACE, SITE("'teams': [{'name': 'a', 'shares': 0.25}, {'name': 'b'}]"));
    worked_compare("-p it=fairshare");
    ASSERT_HOLDS(lines_of("sacctmgr"), "account a set fairshare=250\n");
    ASSERT_HOLDS(lines_of("sacctmgr"), "account b set fairshare=1000\n");
}

TEST(slurm_conf_has_each_key_once_and_none_of_the_sites_partitions)
{
    worked_inputs(TRACE, RULES);
    worked_compare("-p it=tiers+priority+fairshare:qos=5,partition_billing=true+mainpass+"
                   "backfill:interval=30+spread+lend+expiry:max_age=1h+limits:max_gpus=4,"
                   "partitions=urgent+timeslice+preempt:by=partition,victims=cancel");
    write_file("slurm.conf", lines_of(CONF));
    ck_assert_str_eq(
        run_ok("sed '/^#/d; s/^PartitionName=DEFAULT //; s/=.*//' slurm.conf | sort | uniq -d"),
        "");
    ck_assert_str_eq(run_ok("sed -n '/^PartitionName=DEFAULT /d; /^PartitionName/p' slurm.conf"),
                     "");
    run_ok("grep '^SchedulerParameters=.*sched_interval=60,bf_interval=30,' slurm.conf");
}

TEST(a_name_stays_one_word_in_a_shell)
{
    worked_inputs(TRACE, ODD_NAMES);
    worked_compare("-p it=fairshare");
    write_file("lines.sh", lines_of("sacctmgr"));
    ASSERT_HOLDS(run_ok("modify() { printf '<%%s>' \"$@\"; }; . ./lines.sh"), "<name=$(id)><set>");
}
