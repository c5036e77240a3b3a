#include "reference/scenario.h"
#include "support/reading.h"

/* Whatever is private holds the word "secret". */
static const char JOBS[] =
    "job_id,submit,start,duration,gpus,user,team,partition,node_list,name,qos,state,starts_with,"
    "raw_id,ticket,gpu_util\n"
    "secret-b,0,0,1h,2,secret-zed,secret-vision,secret-train,secret10,bash,secret,"
    "CANCELLED by secret,,secret,secret,12.5\n"
    "secret-a,0,0,2h,4,secret-ann,secret-nlp,secret-train,\"secret[9-10]\",secret,,secret,secret-b,"
    ",,\n"
    "secret-c,9,9,1h,1,secret-zed,,,,,,failed,secret-gone,,,\n";

static const char CLUSTER[] =
    "{\"description\": \"secret\", \"levels\": [\"rack\"], \"not_modelled\": [\"secret\"],"
    " \"nodes\": [{\"names\": \"secret[9-10]\", \"gpus\": 4, \"partitions\": [\"secret-train\"],"
    "              \"location\": [\"secret-rack\"], \"description\": \"secret\"}],"
    " \"teams\": [{\"name\": \"secret-all\"}, {\"name\": \"secret-nlp\", \"floor\": 4,"
    "   \"parent\": \"secret-all\", \"users\": [{\"name\": \"secret-ann\", \"shares\": 2}]}],"
    " \"outages\": [{\"nodes\": \"secret9\", \"from\": 10, \"to\": 20}],"
    " \"reservations\": [{\"name\": \"secret\", \"nodes\": \"all\", \"from\": 30, \"to\": 40,"
    "                     \"teams\": [\"secret-nlp\"], \"users\": [\"secret-zed\"]}],"
    " \"classes\": [{\"class\": \"serving\", \"account\": \"secret-nlp\"}, \"built-in\"],"
    " \"policies\": {\"today\": \"backfill:depth=2+mig:nodes=secret[9,10]+add:nodes=16\"}}";

TEST(names_are_replaced_and_figures_and_classes_stay)
{
    struct csv_file jobs = converted(JOBS, "--anonymize");
    ASSERT_COLUMN(jobs, "job_id", "1,2,3");
    ASSERT_COLUMN(jobs, "user", "user1,user2,user1");
    ASSERT_COLUMN(jobs, "team", "team1,team2,");
    ASSERT_COLUMN(jobs, "node_list", "node2,node[1-2],");
    ASSERT_COLUMN(jobs, "starts_with", ",1,leader3");
    ASSERT_COLUMN(jobs, "state", "CANCELLED,,FAILED");
    ASSERT_COLUMN(jobs, "class", "interactive,batch,batch");
    ASSERT_COLUMN(jobs, "gpu_util", "12.5,,");
    const char *text = run_ok("fleetsim convert trace.txt --anonymize");
    ck_assert(!strstr(text, "secret") && !strstr(text, "ticket"));
}

TEST(the_cluster_file_gets_the_same_aliases)
{
    write_file("trace.txt", JOBS);
    write_file("cluster.json", CLUSTER);
    run_ok("fleetsim convert trace.txt -c cluster.json --anonymize -o shared.csv");
    ck_assert_ptr_null(strstr(run_ok("cat shared.csv shared.cluster.json"), "secret"));
    struct csv_file jobs = parse_csv(read_file("shared.csv"));
    ASSERT_COLUMN(jobs, "class", "interactive,serving,batch");
    const cJSON *cluster = parse_json(read_file("shared.cluster.json"));
    ck_assert_str_eq(printed_at(cluster, "teams/1/name"), "team2");
    ck_assert_str_eq(printed_at(cluster, "teams/1/users/0/name"), "user2");
    ck_assert_str_eq(printed_at(cluster, "outages/0/nodes"), "node1");
    ck_assert_str_eq(printed_at(cluster, "reservations/0/nodes"), "all");
    ck_assert_str_eq(printed_at(cluster, "policies/today"),
                     "backfill:depth=2+mig:nodes=node[1-2]+add:nodes=16");
    run_ok("fleetsim inspect shared.csv -c shared.cluster.json");
}

TEST(a_cluster_file_that_no_longer_matches_is_pointed_out)
{
    write_file("trace.txt", JOBS);
    write_file("cluster.json", CLUSTER);
    ASSERT_HOLDS(run_shell("fleetsim convert trace.txt -c cluster.json --anonymize").err,
                 "--cluster-output");
}

TEST(the_original_is_never_overwritten)
{
    ASSERT_HOLDS(refusal(JOBS, "--anonymize -o ./trace.txt"), "one of the inputs");
    ck_assert_str_eq(read_file("trace.txt"), JOBS);
}

TEST(what_holds_a_job_back_keeps_its_meaning_and_loses_its_names)
{
    struct csv_file jobs = converted(
        "job_id,submit,duration,gpus,partition,name,dependency,array_job,array_task,partitions,"
        "constraint,required_node_list,excluded_node_list,reservation,nice,queued_until\n"
        "secret-a,0,1h,1,secret-p,secret,,secret-array,3,\"secret-q,secret-p\",,secret2,,,5,\n"
        "secret-b,1,1h,1,secret-p,secret-n,\"afterok:secret-array_3:secret-gone,singleton\",,,,"
        "[secret-x*2&secret-y],,secret1,secret-r,,\n"
        "secret-c,2,,1,secret-p,,after:secret-array+5?afterany:secret-b,,,,secret-y,,,,,60\n",
        "--anonymize");
    ASSERT_COLUMN(jobs, "dependency", ",afterok:1,singleton,after:array1+5?afterany:2");
    ASSERT_COLUMN(jobs, "array_job", "array1,,");
    ASSERT_COLUMN(jobs, "name", ",name1,");
    ASSERT_COLUMN(jobs, "partitions", "partition2,partition1,,");
    ASSERT_COLUMN(jobs, "constraint", ",[feature1*2&feature2],feature2");
    ASSERT_COLUMN(jobs, "required_node_list", "node2,,");
    ASSERT_COLUMN(jobs, "excluded_node_list", ",node1,");
    ASSERT_COLUMN(jobs, "reservation", ",reservation1,");
    ASSERT_COLUMN(jobs, "nice", "5,,");
    ASSERT_COLUMN(jobs, "queued_until", ",,60");
    ck_assert_ptr_null(strstr(run_ok("fleetsim convert trace.txt --anonymize"), "secret"));
}

/* The stack names nobody, and reads every rule of the cluster file. */
static const char *waits_of(const char *trace, const char *cluster)
{
    const cJSON *results = parse_json(
        run_ok("fleetsim compare %s -c %s --replicas 0 --window all --threads 1 --json -p "
               "tiers+fairshare:tres_gpu=900+backfill:depth=all,interval=30+mainpass+limits+quota",
               trace, cluster));
    return json_print(test_arena(), json_get(json_get(results, "policies")->child, "wait"));
}

static const char *replays_otherwise(struct arena *arena, const struct scenario *scenario)
{
    write_file("cluster.json", scenario->cluster);
    write_file("trace.csv", arena_format(arena, "%s\n%s\n", SCENARIO_HEADER,
                                         text_join(arena, &scenario->rows, "\n")));
    run_ok("rm -f shared.*; fleetsim convert trace.csv -c cluster.json --anonymize -o shared.csv");
    const char *before = waits_of("trace.csv", "cluster.json");
    const char *after = waits_of("shared.csv", "shared.cluster.json");
    return strcmp(before, after) ? arena_format(arena, "%s became %s", before, after) : NULL;
}

TEST(a_shared_trace_replays_as_the_original_does)
{
    scenarios_check(ANY_MODULES, 40, replays_otherwise);
}
