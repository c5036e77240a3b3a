#include "support/slurm_site.h"
#include "support/worked.h"

#define ENFORCED "AccountingStorageEnforce=safe\n"
#define BACKFILL                                                                                   \
    "+backfill:depth=all,interval=30s,window=1d,resolution=1m,max_test=500,max_user=all,whole_"    \
    "nodes=true,"                                                                                  \
    "release=30s"
#define MAIN_PASS "+mainpass:delay=3s,period=1m"

static const char *import_with(const char *lines)
{
    site_file("slurm.conf", arena_format(test_arena(), "%s" TWO_NODES, lines));
    return site_import("site");
}

static const struct {
    const char *lines, *today;
} STACKS[] = {
    {"", "fifo" BACKFILL MAIN_PASS "+adjacent"},
    {"SchedulerType=sched/builtin\nPriorityType=priority/basic\nPriorityWeightAge=5\n",
     "fifo" MAIN_PASS "+adjacent"},
    {"SchedulerParameters=bf_interval=-1,sched_interval=2,batch_sched_delay="
     "0\nSelectTypeParameters=CR_CORE,CR_LLN\n",
     "fifo+mainpass:delay=0,period=2s+spread"},
    {"SchedulerParameters=bf_window=4320,bf_resolution=600,bf_max_job_test=50,bf_max_job_user=5\n",
     "fifo+backfill:depth=all,interval=30s,window=3d,resolution=10m,max_test=50,max_user=5,whole_"
     "nodes=true,release=30s" MAIN_PASS "+adjacent"},
    {"PriorityWeightJobSize=7\nPriorityFavorSmall=YES\nPriorityDecayHalfLife=14-0\nPriorityFlags="
     "NO_FAIR_TREE,MAX_TRES\n"
     "PartitionName=DEFAULT TRESBillingWeights=\"CPU=2,Mem=0.25G,GRES/gpu=8\"\n",
     "fairshare:algorithm=classic,favor_small=true,half_life=14d,fairshare=0,size=7,bill_cpu=2,"
     "bill_gpu=8,bill_mem=0.25,bill=max" BACKFILL MAIN_PASS "+adjacent"},
    {"PreemptType=preempt/"
     "partition_prio\nPreemptMode=CANCEL\nPreemptExemptTime=10\nPreemptParameters=youngest_first\n",
     "fifo" BACKFILL MAIN_PASS "+adjacent+preempt:by=partition,victims=cancel,"
     "first=youngest_of_all,min_run=10m,requeue_delay=2m"},
    {"PreemptType=preempt/"
     "qos\nPreemptMode=REQUEUE\nAuthInfo=cred_expire=30\nSchedulerParameters=requeue_delay=5\n",
     "fifo" BACKFILL MAIN_PASS
     "+adjacent+preempt:by=qos,victims=requeue,first=smallest,requeue_delay=5s"},
    {"SchedulerParameters=bf_window=50400,bf_interval=10801,bf_resolution=3601\n",
     "fifo" BACKFILL MAIN_PASS "+adjacent"},
    {"PriorityWeightTRES=Mem=0,gres/gpu=4000,Node=-5\n",
     "fairshare:fairshare=0,tres_gpu=4000,tres_node=-5,bill_cpu=1,bill_gpu=0,bill_mem=0" BACKFILL
         MAIN_PASS "+adjacent"},
    {"PreemptType=preempt/qos\nPreemptMode=REQUEUE\nJobRequeue=0\n",
     "fifo" BACKFILL MAIN_PASS
     "+adjacent+preempt:by=qos,victims=cancel,first=smallest,requeue_delay=2m"},
    {"PreemptType=preempt/qos\nPreemptMode=OFF\n", "fifo" BACKFILL MAIN_PASS "+adjacent"},
};

TEST_ROUNDS(settings_become_the_stack_today, COUNT_OF(STACKS))
{
    import_with(STACKS[round].lines);
    ASSERT_ITEM("policies.today", STACKS[round].today);
    write_file("t.csv", "submit,duration,gpus\n0,10,1\n");
    run_ok("fleetsim compare t.csv -c cluster.json -p today");
}

TEST(what_is_not_modelled_is_listed)
{
    import_with(
        "SchedulerParameters=bf_interval=5,defer,bf_max_job_part=20\n"
        "PriorityWeightTRES=GRES/gpu:t4=100\nPriorityWieghtAge=5\nOverTimeLimit=0\n"
        "JobSubmitPlugins=lua\nSlurmctldPort=1\nPartitionName=DEFAULT OverSubscribe=FORCE:2\n");
    ASSERT_ITEM("not_modelled",
                "['PriorityWeightTRES of GRES/gpu:t4','JobSubmitPlugins=lua',"
                "'SchedulerParameters=defer','SchedulerParameters=bf_max_job_part=20',"
                "'PriorityWieghtAge=5','OverSubscribe=FORCE:2 (main)']");
}

TEST(a_missing_dump_is_named)
{
    const char *said = import_with("PriorityWeightFairshare=1\nPreemptType=preempt/qos\n"
                                   "PreemptMode=REQUEUE\nTopologyPlugin=topology/tree\n");
    ASSERT_HOLDS(said, "the accounts' tree and shares");
    ASSERT_HOLDS(said, "which QOS preempts which");
    ASSERT_HOLDS(said, "add topology.conf");
}

TEST(billing_may_differ_by_partition_and_type)
{
    site_file("slurm.conf",
              "PriorityWeightFairshare=1\nNodeName=a Gres=gpu:t4:1\nNodeName=b Gres=gpu:l4:3\n"
              "PartitionName=p Nodes=a,b TRESBillingWeights=Mem=1,GRES/gpu=1,GRES/gpu:l4=4\n"
              "PartitionName=q Nodes=a\n");
    ASSERT_HOLDS(site_import("site"), "each GPU bills the mean (p)");
    ASSERT_ITEM("partitions.0.billing", "{'cpu':0,'gpu':4,'mem_gb':1024}");
    ASSERT_ITEM("partitions.1.billing", "{'cpu':1,'gpu':0,'mem_gb':0}");
    ASSERT_HOLDS(site_item("policies.today"), "partition_billing=true");
}

static const char QOS[] =
    "Name|Priority|GraceTime|Preempt|PreemptExemptTime|PreemptMode|Flags|UsageFactor|GrpTRES|"
    "GrpTRESMins|MaxWall|MaxTRESPU|MaxJobsPA|\n"
    "low|1|00:00:20||00:05:00|cancel|NoReserve|0.500000|cpu=2K,mem=1.50T|cpu=9|||3|\n"
    "high|9|00:00:00|low||cluster|OverPartQOS|1.000000|||1-00:00:00|gres/gpu:h200=4,license/"
    "x=1||\n";

TEST(qos_have_their_terms_and_limits)
{
    site_file("qos", QOS);
    const char *said =
        import_with(ENFORCED "NodeName=h Gres=gpu:h200:8\nPartitionName=p QOS=low\n");
    ASSERT_ITEM("qos.0", "{'name':'low','priority':1,'usage_factor':0.5,'preempted':'cancel',"
                         "'grace':'20s','exempt':'5m','limits':{'per_team':{'jobs':3},"
                         "'total':{'cpus':2048,'mem_gb':1536}}}");
    ASSERT_ITEM("qos.1", "{'name':'high','preempts':['low'],'over_partition':true,'priority':9,"
                         "'limits':{'per_user':{'gpus:H200':4},'wall':'1d'}}");
    ASSERT_ITEM("partitions.0.qos", "low");
    ASSERT_HOLDS(said, "GrpTRESMins (low)");
    ASSERT_HOLDS(said, "the QOS flag NoReserve (low)");
    ASSERT_HOLDS(said, "MaxTRESPU of license/x (high)");
}

TEST(a_qos_may_pass_the_limits_of_its_partition)
{
    site_file("qos", "Name|Priority|Flags\nlong|0|PartitionTimeLimit\nwide|0|PartitionMaxNodes\n");
    import_with("PartitionName=DEFAULT MaxTime=1 MaxNodes=1\n");
    write_file("t.csv", "submit,duration,time_limit,gpus,partition,qos\n0,90,90,1,main,long\n"
                        "500,9,9,16,main,wide\n600,9,9,16,main,long\n700,90,90,1,main,wide\n");
    const char *shown = run_ok("fleetsim compare t.csv -c cluster.json -p limits:overlong=refuse "
                               "--deploy -o out && cut -d, -f1 out/*/runs.csv");
    ASSERT_HOLDS(shown, "job_id\n1\n2\n");
    ASSERT_HOLDS(shown, "modify qos long set Flags+=PartitionTimeLimit");
    ASSERT_HOLDS(shown, "modify qos wide set Flags+=PartitionMaxNodes");
}

TEST(limits_that_slurm_does_not_enforce_are_left_out)
{
    site_file("qos", QOS);
    ASSERT_HOLDS(import_with("AccountingStorageEnforce=associations\n"), "does not have 'limits'");
    ASSERT_ITEM("qos.0.limits", "");
    ck_assert(!strstr(site_item("policies.today"), "limits"));
}

TEST(a_dump_gives_the_tree_and_its_limits)
{
    site_file("lab.cfg", "# a comment\nCluster - 'lab':Fairshare=1:MaxJobs=7\nParent - 'root'\n"
                         "Account - 'a':Description='it's: this':Fairshare=30:GrpTRES=gres/gpu=8\n"
                         "Parent - 'a'\nAccount - 'b':MaxWallDurationPerJob=60\nParent - 'b'\n"
                         "User - 'ann':Fairshare=2147483647:MaxTRESPerJob=cpu=4,gres/gpu:t4=1\n");
    ASSERT_HOLDS(import_with(ENFORCED), "MaxTRESPerJob of gres/gpu:t4 (ann)");
    ASSERT_ITEM("teams",
                "[{'name':'a','shares':30,'limits':{'per_user':{'jobs':7},'total':{'gpus':8}}},"
                "{'name':'b','parent':'a','shares':1,'limits':{'wall':'1h'},'users':"
                "[{'name':'ann','shares':'parent','limits':{'per_job':{'cpus':4}}}]}]");
}

TEST(sshare_seeds_the_usage)
{
    site_file("sshare", "Account|User|RawShares|RawUsage|NormUsage\nroot|||36000000|\n"
                        " a||3|35999999|1.000000\n  a|ann|2|1|0.750000\n  a|bob|1|360|0.000010\n");
    ASSERT_HOLDS(import_with(""), "stands for the usage when the trace begins");
    ASSERT_ITEM("teams", "[{'name':'a','shares':3,'usage_hours':2499.9,'users':["
                         "{'name':'ann','shares':2,'usage_hours':7500},"
                         "{'name':'bob','shares':1,'usage_hours':0.1}]}]");
}

TEST(a_table_with_no_parents_says_so)
{
    site_file("assoc", "Account|User|Share\na||1\nb||2\n");
    ASSERT_HOLDS(import_with(""), "no file names their parents");
    site_file("assoc", "Account|User|ParentName|Share\nb||a|2\na||root|1\n");
    ck_assert(!strstr(import_with(""), "no file names their parents"));
    ASSERT_ITEM("teams.1", "{'name':'b','parent':'a','shares':2}");
}

static const cJSON *replay_policy(const char *stack)
{
    write_file("t.csv", "submit,duration,gpus,partition\n0,10,1,main\n0,10,1,fast\n");
    const char *printed = run_ok("fleetsim compare t.csv -c cluster.json -p '%s' --json", stack);
    return json_get(parse_json(printed), "policies")->child;
}

static const char *const DEPLOYED[] = {
    "fifo" BACKFILL MAIN_PASS "+adjacent",
    "fifo+mainpass:delay=10s,period=2m+spread",
    "fairshare:algorithm=classic,half_life=2d,age=500,qos=9,partition=3,size=2,favor_small=true,"
    "tres_gpu=7,tres_mem=-2,bill_mem=0.5,bill=max+backfill:depth=all,interval=1m,window=2d,"
    "resolution=5m,max_test=50,"
    "max_user=4,whole_nodes=true,release=30s" MAIN_PASS "+topology",
    "tiers+fifo" BACKFILL MAIN_PASS "+adjacent+preempt:by=partition,min_run=90s,victims=cancel,"
    "first=youngest_of_all,requeue_delay=2m",
};

#define SITE_LINES                                                                                 \
    "NodeName=n[1-2] Gres=gpu:8\nPartitionName=main Nodes=ALL\nPartitionName=fast Nodes=n1\n"

/* The site has the topology and the tiers that a stack may need. The edits are tried on a real
 * Slurm, by tests/slurm_deploy.sh. */
static const char *deploy_and_import(const char *stack)
{
    const char *lines = strstr(stack, "tiers") ? SITE_LINES
                            "PartitionName=top Nodes=n2 PriorityTier=2\n"
                                               : SITE_LINES;
    site_file("slurm.conf", lines);
    site_file("topology.conf", "SwitchName=a Nodes=n1\nSwitchName=b Nodes=n2\n");
    site_import("site");
    const cJSON *policy = replay_policy(stack);
    const cJSON *deployment = json_get(policy, "deployment");
    site_file("slurm.conf", arena_format(test_arena(), "%s%s",
                                         worked_lines(json_get(deployment, "slurm.conf")), lines));
    site_file("topology.conf", worked_lines(json_get(deployment, "topology.conf")));
    site_import("site");
    return json_text(policy, "stack");
}

TEST_ROUNDS(the_deployment_lines_import_as_the_stack, COUNT_OF(DEPLOYED))
{
    const char *stack = deploy_and_import(DEPLOYED[round]);
    ck_assert_str_eq(json_text(replay_policy("today"), "stack"), stack);
}

TEST(compare_prints_the_lines_and_marks_the_new_ones)
{
    import_with("");
    write_file("t.csv", "submit,duration,gpus\n0,10,1\n");
    const char *shown =
        run_ok("fleetsim compare t.csv -c cluster.json -p today --deploy "
               "-p capped=today+limits:user_gpus=4,large_hours=sun -p bare=today+no-backfill");
    ASSERT_HOLDS(shown, "To deploy today:\n");
    ASSERT_HOLDS(shown, "\n    SchedulerType=sched/backfill\n");
    ASSERT_HOLDS(shown, "\n  + modify qos limits set MaxTRESPerUser=gres/gpu=4\n");
    ASSERT_HOLDS(shown, "\n  - SchedulerType=sched/backfill\n");
    ASSERT_HOLDS(shown, "  + Slurm has no hours for large jobs.");
}

TEST(an_anonymized_site_replays_alike)
{
    const char *trace = recording("zoo/sacct.txt.gz");
    site_import(arena_format(test_arena(), "'%s'", recording("zoo")));
    run_ok("fleetsim convert '%s' -c cluster.json --anonymize -o t.csv --cluster-output c.json",
           trace);
    ck_assert(!strstr(read_file("c.json"), "scavenge") && !strstr(read_file("c.json"), "long"));
    const char *figures = "-p today --json | grep -E '\"(evictions|quota)\"'";
    const char *before = run_ok("fleetsim compare '%s' -c cluster.json %s", trace, figures);
    ck_assert_str_eq(run_ok("fleetsim compare t.csv -c c.json %s", figures), before);
}
