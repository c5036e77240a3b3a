/* A site is imported, its file is edited, and a stack is deployed. The patched site, imported
 * again, must be what was replayed. */
#include "base/folder.h"
#include "support/kube_site.h"
#include "support/worked.h"
#include "traces/formats/kube/objects.h"
#include "traces/formats/kube/resources.h"

#include <math.h>

#define FORMAT(...) arena_format(test_arena(), __VA_ARGS__)

static cJSON *parse_quoted(const char *json)
{
    char *text = arena_text(test_arena(), json);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    return (cJSON *)parse_json(text);
}

static cJSON *load(const char *path)
{
    return (cJSON *)parse_json(read_file(path));
}

/* What `kubectl patch --type merge` does. */
static void merge(cJSON *target, const cJSON *patch)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, patch) {
        if (!cJSON_IsObject(item) || !cJSON_IsObject(json_get(target, item->string)))
            cJSON_DeleteItemFromObjectCaseSensitive(target, item->string);
        if (cJSON_IsObject(item))
            merge(json_get(target, item->string) ? json_get(target, item->string)
                                                 : json_add_object(target, item->string),
                  item);
        else if (!cJSON_IsNull(item))
            json_add_copy(target, item->string, item);
    }
}

static cJSON *object_like(const cJSON *items, const cJSON *other)
{
    cJSON *item;
    cJSON_ArrayForEach (item, items)
        if (!strcmp(kube_text(item, "kind"), kube_text(other, "kind")) &&
            !strcmp(kube_text(json_get(item, "metadata"), "name"),
                    kube_text(json_get(other, "metadata"), "name")))
            break;
    return item;
}

static double amount(const cJSON *resource, const char *key)
{
    double value;
    ck_assert(quantity_read(json_get(resource, key), &value, &(fsim_error){0}));
    return value;
}

/* The rules of Kueue's webhook. */
static void assert_valid(const cJSON *object)
{
    const cJSON *spec = json_get(object, "spec"), *preemption = json_get(spec, "preemption");
    const cJSON *group, *flavor, *resource;
    bool has_parent =
        json_get(spec, "cohortName") || json_get(spec, "cohort") || json_get(spec, "parentName");
    cJSON_ArrayForEach (group, json_get(spec, "resourceGroups"))
        cJSON_ArrayForEach (flavor, json_get(group, "flavors")) {
            const cJSON *covered = json_get(group, "coveredResources")->child;
            cJSON_ArrayForEach (resource, json_get(flavor, "resources")) {
                ck_assert_str_eq(kube_text(resource, "name"), kube_text_of(covered));
                covered = covered->next;
                ck_assert(has_parent || (!json_get(resource, "borrowingLimit") &&
                                         !json_get(resource, "lendingLimit")));
                ck_assert(!strcmp(kube_text(object, "kind"), "Cohort") ||
                          !(amount(resource, "lendingLimit") > amount(resource, "nominalQuota")));
            }
            ck_assert_ptr_null(covered);
        }
    ck_assert(strcmp(kube_text(preemption, "reclaimWithinCohort"), "Never") != 0 ||
              strcmp(kube_text(json_get(preemption, "borrowWithinCohort"), "policy"),
                     "LowerPriority") != 0);
}

static text_list files_in(const char *folder)
{
    text_list files = {0};
    ck_assert(!folder_exists(folder) ||
              folder_list(test_arena(), folder, &files, &(fsim_error){0}));
    return files;
}

/* Leaves the new import in cluster.json. */
static const struct cluster *apply_and_import(void)
{
    cJSON *site = load("site.json"), *items = json_get(site, "items"), *item;
    text_list made = files_in("out/it/kueue/new"), patches = files_in("out/it/kueue/patches");
    for (size_t i = 0; i < made.count; i++) {
        ck_assert_ptr_null(object_like(items, load(made.items[i])));
        json_add_copy(items, NULL, load(made.items[i]));
    }
    for (size_t i = 0; i < patches.count; i++) {
        const cJSON *patch = load(patches.items[i]);
        ck_assert_ptr_nonnull(object_like(items, patch));
        merge(object_like(items, patch), patch);
    }
    cJSON_ArrayForEach (item, items)
        assert_valid(item);
    write_file("patched.json", json_print(test_arena(), site));
    run_ok("fleetsim import-kube patched.json out/it/kueue/configuration.json -o cluster.json -q");
    return cluster_load(test_arena(), "cluster.json", &(fsim_error){0});
}

/* `edits` has a merge patch for each team that is to change, or to be added. */
static void edit_teams(const char *edits)
{
    cJSON *cluster = load("cluster.json"), *teams = json_get(cluster, "teams"), *team;
    const cJSON *edit;
    cJSON_ArrayForEach (edit, parse_quoted(edits)) {
        cJSON_ArrayForEach (team, teams)
            if (!strcmp(json_text(team, "name"), edit->string))
                break;
        if (!team)
            json_add_text(team = json_add_object(teams, NULL), "name", edit->string);
        merge(team, edit);
    }
    write_file("cluster.json", json_print(test_arena(), cluster));
}

enum site { APART, TOGETHER, NESTED, OVERBOOKED, TWO_MODELS, OLDER_API };

static const char *quotas_in(const char *name, const char *gpus)
{
    return FORMAT("{'name':'%s','resources':[{'name':'cpu','nominalQuota':'40'},{'name':'memory',"
                  "'nominalQuota':'1Ti'},{'name':'nvidia.com/gpu','nominalQuota':%s}]}",
                  name, gpus);
}

static void add_owner(const char *kind, const char *name, const char *version, const char *flavors,
                      const char *rest)
{
    add_object(kind, name, "",
               FORMAT("'apiVersion':'kueue.x-k8s.io/%s','spec':{'resourceGroups':[{"
                      "'coveredResources':['cpu','memory','nvidia.com/gpu'],'flavors':[%s]}]%s}",
                      version, flavors, rest));
}

/* 32 GPUs, of which the queues of the namespaces a, b and c have 24. */
static void make_site(enum site site)
{
    static const char *const SETTINGS[][3] = {
        [APART] = {"", "", ""},
        [TOGETHER] = {",'cohortName':'lab','preemption':{'reclaimWithinCohort':'Any',"
                      "'borrowWithinCohort':{'policy':'LowerPriority','maxPriorityThreshold':1}}",
                      ",'cohortName':'lab','queueingStrategy':'StrictFIFO'", ",'cohortName':'lab'"},
        [NESTED] = {",'cohortName':'inner'", ",'cohortName':'inner'", ",'cohortName':'lab'"},
        [OVERBOOKED] = {",'cohortName':'lab'", ",'cohortName':'lab'", ""},
        [TWO_MODELS] = {"", "", ""},
        [OLDER_API] = {"", "", ""}};
    for (int i = 0; i < 4; i++)
        add_node(FORMAT("n%d", i), site == TWO_MODELS && i % 2 ? H100 : A100, EIGHT ",'cpu':'64'");
    add_object("ResourceFlavor", "a100", "", "'spec':{'nodeLabels':{" A100 "}}");
    add_object("ResourceFlavor", "h100", "", "'spec':{'nodeLabels':{" H100 "}}");
    for (int i = 0; i < 3; i++) {
        const char *gpus = site == OVERBOOKED ? "'16'"
                           : site == TOGETHER && i == 2
                               ? "'8','borrowingLimit':'4','lendingLimit':'6'"
                               : "'8'";
        const char *flavors =
            site != TWO_MODELS ? quotas_in("a100", gpus)
            : i                ? FORMAT("%s,%s", quotas_in("a100", "'4'"), quotas_in("h100", "'4'"))
                               : quotas_in("a100", gpus);
        add_owner("ClusterQueue", FORMAT("q%c", 'a' + i), site == OLDER_API ? "v1beta1" : "v1beta2",
                  flavors, SETTINGS[site][i]);
        add_local_queue(FORMAT("%c", 'a' + i), FORMAT("q%c", 'a' + i));
    }
    if (site == NESTED)
        add_owner("Cohort", "inner", "v1beta2", quotas_in("a100", "'4'"), ",'parentName':'lab'");
    import_site();
    text_buffer trace = {0};
    text_append(test_arena(), &trace, "job_id,submit,duration,gpus,cpus,team,priority\n");
    for (int i = 0; i < 90; i++) /* each team has its rush */
        text_append(test_arena(), &trace, "j%d,%d,%d,%d,%d,%c,%d\n", i, 13 * i, 100 + i * 37 % 300,
                    1 << i * 7 % 11 % 3, 1 + i % 9, 'a' + (i % 4 ? i / 15 : i) % 3, i * 5 % 7 % 3);
    write_file("trace.csv", trace.items);
}

static const char *schedule_of(const char *stack)
{
    worked_compare(FORMAT("-p it=%s --window all", stack));
    return FORMAT("%s\n%s", worked_column("it", "runs.csv", "start"),
                  worked_column("it", "runs.csv", "job_id"));
}

#define BORROWS "{'borrow_limit':null}"
#define ALL_BORROW "{'qa':" BORROWS ",'qb':" BORROWS ",'qc':" BORROWS "}"

static const struct {
    enum site site;
    const char *edits, *stack;
} TRIPS[] = {
    {APART, ALL_BORROW, "today"},
    {APART, "{'qa':{'borrow_limit':6}}", "today+kueue:reclaim=any"},
    {APART, "{'qa':{'floor':12},'qb':{'floor':6}}", "today+kueue:strict=true,within=lower"},
    {APART,
     "{'Lab One':{'borrow_limit':0},'qa':{'parent':'Lab One','borrow_limit':null},"
     "'qb':{'parent':'Lab One','lend_limit':3}}",
     "today"},
    {APART, "{'qa':{'flavors':[{'name':'a100','gpus':'floor','cpus':12.5,'mem_gb':100}]}}",
     "today"},
    {TOGETHER, "{}", "today+kueue:reclaim=never"},
    {TOGETHER, "{}", "today+kueue:reclaim=lower,strict=false,within=lower_or_newer"},
    {TOGETHER, "{'qa':{'shares':3}}", "today+kueue:fair=true,reclaim=any,pods_ready=20s"},
    {TOGETHER, "{'lab':{'floor':8}}", "today"},
    {TOGETHER, "{'qc':{'floor':4,'borrow_limit':null}}", "today"},
    {TOGETHER, "{'qc':{'parent':null,'borrow_limit':0}}", "today"},
    {TOGETHER, "{'qa':{'queue':{'evicts_up_to':0,'strict':true}},'qb':{'queue':{'reclaim':'any'}}}",
     "today"},
    {NESTED, "{'inner':{'borrow_limit':0,'floor':2}}", "today"},
    {NESTED, "{'lab':" BORROWS "}", "today+kueue:reclaim=any"},
    {OVERBOOKED, "{}", "today+kueue:reclaim=any"},
    {TWO_MODELS, ALL_BORROW, "today+kueue:reclaim=any"},
    {OLDER_API, ALL_BORROW, "today+kueue:fair=true,reclaim=any"},
};

TEST_ROUNDS(the_patched_site_does_what_the_stack_did, COUNT_OF(TRIPS))
{
    make_site(TRIPS[round].site);
    const char *before = schedule_of("today");
    ck_assert(!folder_exists("out/it/kueue/patches") && !folder_exists("out/it/kueue/new"));
    edit_teams(TRIPS[round].edits);
    const char *replayed = schedule_of(TRIPS[round].stack);
    ck_assert_msg(strcmp(before, replayed) != 0, "the change does nothing");
    apply_and_import();
    ck_assert_msg(!strcmp(schedule_of("today"), replayed), "the site is another: %s",
                  worked_text("it", "stack"));
}

static const fsim_team *team_of(const struct cluster *cluster, const char *name)
{
    for (size_t i = 0; i < cluster->teams.count; i++)
        if (!strcmp(cluster->teams.items[i].name, name))
            return &cluster->teams.items[i];
    ck_abort_msg("there is no team %s", name);
}

TEST(lend_and_quota_set_every_queue_alike)
{
    make_site(TOGETHER);
    edit_teams("{'qb':{'serving':true}}");
    schedule_of("today+lend");
    const struct cluster *cluster = apply_and_import();
    ck_assert_int_eq(team_of(cluster, "qc")->queue->reclaim, FSIM_EVICTS_ANY);
    ck_assert(!team_of(cluster, "qb")->queue->strict);
    ck_assert(!team_of(cluster, "qa")->queue->evicts_to_borrow);
    ck_assert_int_eq(team_of(cluster, "qa")->quotas[0]->lend_limit, FSIM_UNLIMITED);
    ck_assert_int_eq(team_of(cluster, "qb")->quotas[0]->lend_limit, 0);
    ck_assert_int_eq(team_of(cluster, "qc")->quotas[0]->lend_limit, 6 * FSIM_GPU);
    make_site(TOGETHER);
    schedule_of("today+quota:strict=true");
    const fsim_team *team = team_of(apply_and_import(), "qa");
    ck_assert(team->queue->strict && !team->queue->reclaim && !team->quotas[0]->lend_limit);
}

TEST(a_floor_is_shared_among_flavors_and_counted_in_their_slices)
{
    add_node("n1", A100 ",'pool':'x'", EIGHT);
    add_node("n2", A100 ",'pool':'y','nvidia.com/gpu.count':'8'", "'nvidia.com/gpu':'32'");
    add_object("ResourceFlavor", "x", "", "'spec':{'nodeLabels':{'pool':'x'}}");
    add_object("ResourceFlavor", "y", "", "'spec':{'nodeLabels':{'pool':'y'}}");
    add_owner("ClusterQueue", "a", "v1beta2",
              FORMAT("%s,%s", quotas_in("x", "2"), quotas_in("y", "16")), "");
    import_site();
    write_file("trace.csv", "submit,duration,gpus,team\n0,10,1,a\n");
    edit_teams("{'a':{'floor':9}}");
    schedule_of("today+quota");
    const fsim_team *team = team_of(apply_and_import(), "a");
    ASSERT_NEAR(team->flavors[0]->gpus->floor, 3);
    ASSERT_NEAR(team->flavors[1]->gpus->floor, 6);
    ASSERT_HOLDS(read_file("patched.json"), "\"24\"");
}

TEST(a_patch_to_a_real_site_holds_only_what_changes)
{
    const char *folder = source_path("tests/kueue/recordings/reclaim");
    run_ok("fleetsim import-kube %s/site.json -o cluster.json -q; cp %s/jobs.csv trace.csv", folder,
           folder);
    const char *shown =
        run_ok("fleetsim compare trace.csv -c cluster.json --replicas 0 --deploy -q "
               "-p today -p it=today+kueue:reclaim=never -o out");
    ck_assert(cJSON_Compare(
        load("out/it/kueue/patches/clusterqueue-r1-nlp-cq.json"),
        parse_quoted("{'apiVersion':'kueue.x-k8s.io/v1beta2','kind':'ClusterQueue','metadata':{"
                     "'name':'r1-nlp-cq'},'spec':{'preemption':{'reclaimWithinCohort':'Never'}}}"),
        true));
    shown = strstr(shown, "To deploy today");
    ASSERT_HOLDS(shown, "stay as they were imported");
    ck_assert(!strstr(shown, "Slurm") && !strstr(shown, "slurm.conf") && !strstr(shown, "Cohort "));
    run_ok("fleetsim convert trace.csv -c cluster.json --anonymize -o shared.csv -q && "
           "! grep -r r1-nlp-cq shared*");
}

static const struct {
    const char *edits, *stack, *note;
} GAPS[] = {
    {"{}", "backfill", "ignores the queues' quotas"},
    {"{'new':{'floor':{'H100-80':4}}}", "today", "new has a quota and no ClusterQueue"},
    {"{'new':{'lend_limit':0}}", "today", "new has a quota and no ClusterQueue"},
    {"{'qa':{'parent':'qb'}}", "today", "qa is under a ClusterQueue"},
    {"{'qb':{'flavors':[{'name':'h100','gpus':'floor'}]}}", "today", "do not give qb the flavors"},
};

TEST_ROUNDS(what_no_patch_does_is_said, COUNT_OF(GAPS))
{
    make_site(TWO_MODELS);
    edit_teams(GAPS[round].edits);
    schedule_of(GAPS[round].stack);
    ASSERT_HOLDS(worked_lines(json_get(worked_item("it", "deployment"), "other")),
                 GAPS[round].note);
}
