/* Modules read some of their parameters only in a replay, so this runs one, on a small fixed site.
 */
#include "base/guard.h"
#include "fuzz/targets.h"
#include "study/results/results.h"

static const char SITE[] =
    "submit,duration,time_limit,gpus,cpus,user,team,partition,qos,class,priority,gpu_util,"
    "gpu_mem_gb,gpus_used,io_wait,idle\n"
    "0,90,100,8,16,ann,a,p,low,batch,1,50,30,4,20,\n"
    "0,60,,4,8,bob,a,p,low,batch,1,,,,,\n"
    "1,80,90,1,2,bob,b,q,,interactive,2,10,4,1,,10-40\n"
    "2,70,70,1,2,cy,b,q,,serving,3,20,8,1,,20-50\n"
    "3,20,30,12,,cy,b,p,high,batch,9,90,60,12,,\n"
    "4,0,10,0.5,1,ann,a,q,,batch,0,,,,,\n"
    "5,30,20,0,4,ann,a,p,,batch,0,,,,,\n"
    "\f"
    "{\"levels\": [\"rack\"], \"restart_cost\": 5, \"slowdown\": {\"rack\": 1.2}, \"nodes\": ["
    "{\"names\": \"n[1-2]\", \"gpus\": 4, \"cpus\": 32, \"model\": \"A100-80\", \"location\": "
    "[\"r1\"]},"
    "{\"names\": \"n[3-4]\", \"gpus\": 4, \"cpus\": 32, \"model\": \"A100-80\", \"location\": "
    "[\"r2\"]},"
    "{\"names\": \"t\", \"gpus\": 1, \"model\": \"T4\", \"location\": [\"r2\"]}],"
    "\"models\": {\"A100-80\": {\"price_per_hour\": 2}, \"T4\": {\"price_per_hour\": 0.5, "
    "\"speed\": 0.5}},"
    "\"teams\": [{\"name\": \"a\", \"floor\": 4}, {\"name\": \"b\", \"floor\": 12}],"
    "\"qos\": [{\"name\": \"high\", \"preempts\": \"low\"}, {\"name\": \"low\"}]}";

static void check_ledger(const cJSON *policy)
{
    double installed = json_number(policy, "installed_gpu_hours");
    double total = 0;
    const cJSON *row;
    cJSON_ArrayForEach (row, json_get(policy, "ledger")) {
        ENSURE(cJSON_GetNumberValue(row) >= 0);
        total += cJSON_GetNumberValue(row);
    }
    ENSURE(fabs(total - installed) <= 1e-6 * (1 + installed));
}

/* A stack. */
void fuzz_replay(const struct fuzz_input *input)
{
    struct arena *arena = input->arena;
    const struct fuzz_input site = {arena, SITE, sizeof SITE - 1};
    text_list paths = text_split(arena, fuzz_file(&site, 0, "trace.csv"), ',');
    text_list stacks = {0};
    settings given = {0};
    settings_add(arena, &given, "cluster", fuzz_file(&site, 1, "cluster.json"));
    settings_add(arena, &given, "window", "all");
    settings_add(arena, &given, "threads", "1");
    PUSH(arena, stacks, fuzz_part(input, 0));
    fsim_error error = {0};
    struct study study;
    struct policy_set policy_set;
    const struct comparison *comparison = NULL;
    ENSURE(study_load(arena, &paths, &given, &study, &error));
    if (policy_set_choose(arena, &study, &stacks, &policy_set, &error))
        comparison = compare_run(arena, &study, &policy_set, NULL, NULL, &error);
    if (comparison)
        check_ledger(json_get(results_document(arena, comparison), "policies")->child);
    else
        fuzz_check_refusal(&error);
}
