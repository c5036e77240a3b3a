#include "support/worked.h"

static const char TRACE[] = "submit,duration,gpus,team,user\n0,100,4,a,u\n";

static const char CLUSTER[] =
    "{'nodes': [{'names': 'n[1-2]', 'gpus': 8, 'model': 'A100-80'}], 'teams': ["
    "{'name': 'lab', 'shares': 3, 'floor': 2},"
    "{'name': 'a', 'parent': 'lab', 'floor': 4, 'borrow_limit': 3, 'users': [{'name': 'u', "
    "'shares': 2}]},"
    "{'name': 'b; rm', 'floor': 6, 'lend_limit': 1}]}";

static const char *const LINES[][3] = {
    {"fairshare:half_life=0", "slurm.conf",
     "PriorityDecayHalfLife=0\nPriorityUsageResetPeriod=NONE\n"},
    {"fairshare:algorithm=classic,half_life=1d", "slurm.conf",
     "PriorityFlags=NO_FAIR_TREE\nPriorityDecayHalfLife=1440\nPriorityCalcPeriod=5\n"},
    {"fairshare:bill_mem=0.25", "slurm.conf",
     "AccountingStorageTRES=gres/gpu\nPartitionName=DEFAULT "
     "TRESBillingWeights=CPU=0,Mem=0.25G,GRES/gpu=1\n"},
    {"fairshare", "sacctmgr",
     "modify user where name=u account=a set fairshare=2\nmodify account 'b; rm' set "
     "fairshare=1\n"},
    {"quota", "sacctmgr",
     "modify account a set GrpTRES=gres/gpu=7\nmodify account 'b; rm' set GrpTRES=gres/gpu=10\n"},
    {"quota", "Kueue",
     "Cohort all-teams: {name: nvidia.com/gpu, nominalQuota: 4}\nCohort lab, parentName all-teams: "
     "{name: nvidia.com/gpu, nominalQuota: 2, lendingLimit: 0}\nClusterQueue a, cohortName lab: "
     "{name: nvidia.com/gpu, nominalQuota: 4, borrowingLimit: 3, lendingLimit: 0}\n"},
    {"quota:strict=true", "Kueue", "queueingStrategy: StrictFIFO\n"},
    {"lend", "Kueue", "nominalQuota: 6, lendingLimit: 1}\n"},
    {"lend", "slurm.conf",
     "AccountingStorageEnforce=limits,qos\nPreemptType=preempt/qos\nPreemptMode=REQUEUE\n"},
    {"lend:min_run=90", "sacctmgr",
     "add qos borrowed GraceTime=600\nmodify qos borrowed set PreemptExemptTime=1:30\n"},
    {"lend", "sacctmgr",
     "add qos a Preempt=borrowed\nmodify account a set qos+=borrowed,a\nmodify qos a set "
     "GrpTRES=gres/gpu=4\n"},
    {"topology:wait=10m", "slurm.conf", "\nSchedulerParameters=max_switch_wait=600\n"},
    {"topology:wait=never", "Kueue", "podset-required-topology"},
    {"expiry:max_age=8h", "sacctmgr", "MaxWall=480\n"},
    {"expiry:max_age=8h", "Kueue", "max-exec-time-seconds: \"28800\"\n"},
    {"bestfit", "kube-scheduler", "MostAllocated, resources: [{name: nvidia.com/gpu"},
    {"limits:user_gpus=4", "slurm.conf", "AccountingStorageTRES=gres/gpu\n"},
    {"sjf", "other", "Neither Slurm nor Kueue has a counterpart to sjf"},
    {"fgd", "other", "Neither Slurm nor Kueue has a counterpart to fgd"},
    {"expiry", "other", "Neither Slurm nor Kueue has a counterpart to expiry:idle"},
    {"mig:layout=dynamic", "other",
     "Neither Slurm nor Kueue has a counterpart to mig:layout=dynamic"},
    {"skip", "other", "Slurm has no counterpart to skip"},
};

TEST_ROUNDS(a_module_says_how_it_would_be_deployed, COUNT_OF(LINES))
{
    worked_inputs(TRACE, CLUSTER);
    worked_compare(arena_format(test_arena(), "-p it=%s", LINES[round][0]));
    ASSERT_HOLDS(worked_lines(json_get(worked_item("it", "deployment"), LINES[round][1])),
                 LINES[round][2]);
}

TEST(lending_without_reclaim_preempts_nobody)
{
    worked_inputs(TRACE, CLUSTER);
    worked_compare("-p it=lend:reclaim=never");
    ck_assert(!strcasestr(json_print(test_arena(), worked_item("it", "deployment")), "preempt"));
}

TEST(shares_that_are_not_whole_are_scaled)
{
    worked_inputs(TRACE, "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'a', "
                         "'shares': 0.25}, {'name': 'b'}]}");
    worked_compare("-p fairshare");
    ASSERT_HOLDS(worked_text("fairshare", "deployment.sacctmgr"), "account a set fairshare=250\n");
    ASSERT_HOLDS(worked_text("fairshare", "deployment.sacctmgr"), "account b set fairshare=1000\n");
}

TEST(slurm_conf_has_each_key_once)
{
    worked_inputs(TRACE, CLUSTER);
    worked_compare("-p "
                   "it=priority+fairshare+mainpass+backfill:interval=30,depth=all,whole_nodes=true+"
                   "topology:wait=1m+lend+expiry:max_age=1h");
    write_file("slurm.conf", worked_text("it", "deployment.slurm.conf"));
    ck_assert_str_eq(run_ok("grep -v '^#' slurm.conf | cut -d= -f1 | sort | uniq -d"), "");
    run_ok("grep '^SchedulerParameters=.*bf_interval=30,.*max_switch_wait=60$' slurm.conf");
}
