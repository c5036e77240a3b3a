/* What Slurm reads or writes in its own way, or differently from one release to the next. */
#include "support/slurm_site.h"

static const char *const RELEASES[] = {"release-24.11", "release-26.05"};

TEST_ROUNDS(sacctmgr_s_dump_and_its_tables_agree, COUNT_OF(RELEASES))
{
    const char *release = recording(RELEASES[round]);
    site_import(arena_format(test_arena(), "%s/site", release));
    const char *qos = site_item("qos");
    const char *teams = site_item("teams");
    ASSERT_ITEM("qos.1.exempt", "10m");
    site_import(arena_format(test_arena(), "%s/site %s/dump.cfg", release, release));
    ASSERT_ITEM("qos", qos);
    ASSERT_ITEM("teams", teams);
}

static const char *const RESAVED[] = {"tr '|' ';'", "tr '|' '\\t'",
                                      "sed 's/[^|]*,[^|]*/\"&\"/g; s/|/,/g'", "sed '$a Total|101'"};

TEST_ROUNDS(tables_that_a_spreadsheet_saved_give_the_same, COUNT_OF(RESAVED))
{
    run_ok("cp -r %s .", recording("release-26.05/site"));
    site_import("site");
    const char *clean = read_file("cluster.json");
    run_ok("cd site && for f in qos assoc sshare events; do %s <$f.txt >$f.csv; rm $f.txt; done",
           RESAVED[round]);
    site_import("site");
    ck_assert_str_eq(read_file("cluster.json"), clean);
}

TEST(a_table_that_would_be_misread_is_refused)
{
    site_file("slurm.conf", TWO_NODES);
    site_file("t", "Name,GrpTRES,Priority\na,cpu=1,mem=2,3\n");
    ASSERT_HOLDS(site_refusal(), "t:2: a comma parts both");
    site_file("t", "Account|Share\nnlp|40\nnlp|1\n");
    ASSERT_HOLDS(site_refusal(), "t:3: an account has several rows");
}

TEST(a_relative_qos_limits_a_share_of_its_partition_or_of_the_cluster)
{
    site_file("slurm.conf", "AccountingStorageEnforce=limits\n"
                            "NodeName=a[1-3] Gres=gpu:h100:8 RealMemory=102400\n"
                            "NodeName=b Gres=gpu:h200:4 RealMemory=102400\n"
                            "PartitionName=a Nodes=a[1-3] QOS=part\nPartitionName=b Nodes=b\n");
    site_file("qos", "Name|Flags|MaxTRESPU\npart|Relative|gres/gpu=40,cpu=50\n"
                     "all|Relative|gres/gpu=50,gres/gpu:h200=50,mem=25M,node=200\n");
    ASSERT_HOLDS(site_import("site"), "MaxTRESPU of cpu (part)");
    ASSERT_ITEM("qos.0.limits.per_user", "{'gpus':9}");
    ASSERT_ITEM("qos.1.limits.per_user", "{'gpus':14,'gpus:H200':2,'mem_gb':100,'nodes':4}");
}

TEST(a_reservation_for_a_qos_is_left_to_the_jobs_that_name_it)
{
    const char *said = site_import(recording("release-26.05/site"));
    ASSERT_HOLDS(said, "only the jobs that name it use it (r2)");
    ASSERT_ITEM("reservations.0.name", "r1");
    ASSERT_ITEM("reservations.1", "{'nodes':'n2','from':1798528101,'to':1798531701,'name':'r2'}");
}

TEST(a_reservation_of_some_cores_does_not_close_the_node)
{
    site_file("slurm.conf", TWO_NODES);
    site_file("r", "ReservationName=few StartTime=1 EndTime=9\n   Nodes=n1 NodeCnt=1 CoreCnt=2\n"
                   "     NodeName=n1 CoreIDs=0-1\n   Users=u Groups=(null) Accounts=(null)\n");
    ASSERT_HOLDS(site_import("site"), "whole nodes (few)");
    ASSERT_ITEM("reservations", "");
}

TEST(an_include_with_a_star_is_skipped_though_files_match)
{
    site_file("slurm.conf", TWO_NODES "Include extra*.conf\n");
    site_file("extra1.conf", "NodeName=x Gres=gpu:1\n");
    ASSERT_HOLDS(site_import("site"), "slurm.conf:3: Include extra*.conf is skipped");
    ASSERT_ITEM("nodes", "[{'names':'n[1-2]','gpus':8,'partitions':['main']}]");
}

TEST(an_include_within_an_include_starts_from_slurm_conf)
{
    site_file("slurm.conf", "Include conf.d/all.conf\n");
    site_file("nodes.conf", TWO_NODES);
    run_ok("mkdir site/conf.d && echo 'Include nodes.conf' >site/conf.d/all.conf");
    site_import("site");
    ASSERT_ITEM("nodes.0.names", "n[1-2]");
}

static const char *const RELATIVE[] = {"09:00:00",    "Ystday 23:10", "Tomorr 11:00", "Fri 08:00",
                                       "5 Jan 11:00", "5 Jan 2029",   "15 Jan 2029",  "12/29-06"};

TEST_ROUNDS(a_part_of_a_time_is_refused, COUNT_OF(RELATIVE))
{
    site_file("slurm.conf", TWO_NODES);
    site_file("r", arena_format(test_arena(), "ReservationName=r StartTime=1 EndTime=%s Nodes=n1\n",
                                RELATIVE[round]));
    ASSERT_HOLDS(site_refusal(), "SLURM_TIME_FORMAT=%s");
    site_file(
        "r", arena_format(test_arena(), "NodeName|TimeStart|State\nn1|%s|DOWN\n", RELATIVE[round]));
    ASSERT_HOLDS(site_refusal(), "SLURM_TIME_FORMAT=%s");
}

static const struct {
    const char *name, *text, *command;
} SERIALIZED[] = {
    {"qos.json", "{\"qos\": [{\"limits\": {\"max\": {\"jobs\": {}}}}], \"meta\": {}}", "show qos"},
    {"r.txt", "{\"meta\": {}, \"reservations\": [{\"name\": \"r\"}]}", "show reservations"},
    {"a", "%YAML 1.1\n---\n!!str associations:\n- {}\n!!str meta: {}\n", "show assoc"},
    {"s.yaml", "shares:\n  shares: []\nmeta: {}\n", "sshare"},
};

TEST_ROUNDS(a_dump_in_json_or_yaml_is_named, COUNT_OF(SERIALIZED))
{
    site_file("slurm.conf", TWO_NODES);
    site_file(SERIALIZED[round].name, SERIALIZED[round].text);
    const char *said = site_refusal();
    ASSERT_HOLDS(said, arena_format(test_arena(), "site/%s: ", SERIALIZED[round].name));
    ASSERT_HOLDS(said, SERIALIZED[round].command);
}

TEST(json_does_no_harm_beside_files_that_say_the_same)
{
    site_file("slurm.conf", TWO_NODES);
    run_ok("fleetsim import-slurm site -o site/earlier.json");
    site_file("nodes.json", "{\"nodes\": [], \"meta\": {}}");
    site_file("sacct.json", "{\"jobs\": [");
    site_file("other.json", "{");
    const char *said = site_import("site");
    ASSERT_HOLDS(said, "are not read: site/nodes.json\n");
    ASSERT_HOLDS(said, "sshare: site/other.json\n");
}

#define PREEMPTS "PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE\n"

static const struct {
    const char *version, *lines, *today, *said;
} READINGS[] = {
    {"23.02.7", "PriorityWeightAge=5\n", "fifo+", "taken as basic"},
    {"23.02.7", "PriorityWeightAge=5\nPriorityType=priority/multifactor\n", "fairshare:", "linear"},
    {"23.11.1", "PriorityWeightAge=5\n", "fairshare:", ""},
    {"", "PriorityWeightAge=5\n", "fairshare:", "taken as multifactor"},
    {"20.11.9", "", "max_test=100,", ""},
    {"21.08.8", "", "max_test=500,", ""},
    {"24.11.5", "", "whole_nodes=true,release=30s+", ""},
    {"25.05.1", "", "whole_nodes=true+", ""},
    {"25.05.1", PREEMPTS "SchedulerParameters=requeue_delay=5\n", "requeue_delay=2m", ""},
    {"25.11.0", PREEMPTS "SchedulerParameters=requeue_delay=5\nAuthInfo=cred_expire=30\n",
     "requeue_delay=5s", ""},
    {"", PREEMPTS "AuthInfo=cred_expire=4\n", "requeue_delay=2m", "out of Slurm's range"},
    {"", "SchedulerParameters=bf_window=-5,bf_resolution=0\n", "window=1d,resolution=1m", "range"},
    {"", "SchedulerParameters=batch_sched_delay=-2,sched_interval=-2\n", "delay=3s,period=1m", ""},
    {"", "SchedulerParameters=bf_max_job_test=1000001,bf_max_job_user=-3\n",
     "max_test=500,max_user=all", "range"},
    {"", "SchedulerParameters=bf_window=7-00:00:00\n", "window=7m", "counts as 7"},
    {"", "SchedulerParameters=bf_window=60,bf_window=120\n", "window=1h", ""},
    {"26.05.5", "PartitionName=p Nodes=ALL Exclusive=NODE\n", "", "Exclusive=NODE (p)"},
};

TEST_ROUNDS(settings_are_read_as_that_release_reads_them, COUNT_OF(READINGS))
{
    site_file("slurm.conf", arena_format(test_arena(), TWO_NODES "%s", READINGS[round].lines));
    site_file("nodes.txt", arena_format(test_arena(), "NodeName=n1 CPUTot=8 Version=%s\n",
                                        READINGS[round].version));
    const char *said = site_import("site");
    ASSERT_HOLDS(said, READINGS[round].said);
    ASSERT_HOLDS(site_item("policies.today"), READINGS[round].today);
}
