#include "base/number.h"
#include "support/kube_site.h"

static const fsim_team *team_named(const struct cluster *cluster, const char *name)
{
    size_t at = 0;
    while (at < cluster->teams.count && strcmp(cluster->teams.items[at].name, name) != 0)
        at++;
    ck_assert_msg(at < cluster->teams.count, "no team %s", name);
    return &cluster->teams.items[at];
}

static const char *parent_of(const struct cluster *cluster, const char *name)
{
    int parent = team_named(cluster, name)->parent;
    return parent < 0 ? "" : cluster->teams.items[parent].name;
}

static const char *shown(fsim_gpus gpus)
{
    return gpus == FSIM_UNLIMITED
               ? "any"
               : arena_text(test_arena(), number_format(gpus_as_number(gpus)).text);
}

/* The floor, the limit on borrowing and that on lending. */
static const char *quota_of(const struct cluster *cluster, const char *name, const char *model)
{
    const fsim_quota *quota =
        team_named(cluster, name)->quotas[model ? cluster_find_model(cluster, model) : 0];
    return arena_format(test_arena(), "%s %s %s", shown(quota->floor), shown(quota->borrow_limit),
                        shown(quota->lend_limit));
}

TEST(queues_and_cohorts_become_a_tree_of_floors_and_limits)
{
    add_node("n1", A100, "'nvidia.com/gpu':'32'");
    add_queue("a", "9,'borrowingLimit':'1'", ",'cohort':'lab','fairSharing':{'weight':'500m'}");
    add_queue("b", "'12','lendingLimit':2", ",'cohortName':'lab'");
    add_queue("alone", "4", "");
    add_quota("Cohort", "lab", grant("default", "3,'borrowingLimit':5"), ",'parentName':'all'");
    const struct cluster *cluster = import_site();
    ck_assert_str_eq(quota_of(cluster, "a", NULL), "9 1 any");
    ck_assert_str_eq(quota_of(cluster, "b", NULL), "12 any 2");
    ck_assert_str_eq(quota_of(cluster, "alone", NULL), "4 0 any");
    ck_assert_str_eq(quota_of(cluster, "lab", NULL), "3 5 any");
    ck_assert_str_eq(quota_of(cluster, "all", NULL), "0 0 any");
    ck_assert_str_eq(parent_of(cluster, "b"), "lab");
    ck_assert_str_eq(parent_of(cluster, "lab"), "all");
    ASSERT_NEAR(team_named(cluster, "a")->shares, 0.5);
    ASSERT_TODAY(cluster, "priority+podwise+spread+kueue:fair=true");
    ASSERT_HOLDS(read_file("said"), "no namespace is known to use a, b, alone");
}

TEST_ROUNDS(flavors_are_gpu_models_by_their_labels_or_names, 2)
{
    add_node("n1", A100 ",'pool':'old'", EIGHT);
    add_node("n2", H100 ",'pool':'new'", EIGHT);
    const char *older = round ? "gpu-a100" : "x", *newer = round ? "h100-spot" : "y";
    add_object("ResourceFlavor", "x", "", "'spec':{'nodeLabels':{'pool':'old'}}");
    add_object("ResourceFlavor", "y", "", "'spec':{'nodeLabels':{'pool':'new'}}");
    add_quota("ClusterQueue", "a",
              arena_format(test_arena(), "%s,%s", grant(older, "2"), grant(newer, "6")),
              ",'cohort':'c'");
    add_quota("ClusterQueue", "b", grant(older, "5"), ",'cohort':'c'");
    const struct cluster *cluster = import_site();
    ck_assert_str_eq(quota_of(cluster, "a", "A100-80"), "2 any any");
    ck_assert_str_eq(quota_of(cluster, "a", "H100-80"), "6 any any");
    ck_assert_str_eq(quota_of(cluster, "b", "H100-80"), "0 0 any");
}

TEST(the_floor_is_the_sum_of_the_flavors_in_its_pool)
{
    add_node("n1", A100, EIGHT);
    add_node("n2", H100, EIGHT);
    add_object("ResourceFlavor", "gone", "", "'spec':{'nodeLabels':{'pool':'none'}}");
    add_quota("ClusterQueue", "a",
              arena_format(test_arena(), "%s,%s,%s", grant("spot", "2,'lendingLimit':1"),
                           grant("owned", "6,'borrowingLimit':1"), grant("gone", "50")),
              ",'cohort':'c'");
    ck_assert_str_eq(quota_of(import_site(), "a", NULL), "8 any 7");
    ASSERT_HOLDS(read_file("said"), "that no GPU node has (gone)");
}

TEST(quotas_of_slices_count_as_their_fractions)
{
    add_node("n1", "'nvidia.com/gpu.product':'A100-SXM4-40GB-MIG-1g.5gb'", "'nvidia.com/gpu':'21'");
    add_queue("a", "14", "");
    add_quota("ClusterQueue", "b",
              "{'name':'f','resources':[{'name':'nvidia.com/mig-1g.5gb','nominalQuota':7}]}", "");
    const struct cluster *cluster = import_site();
    ck_assert_str_eq(quota_of(cluster, "a", NULL), "2 0 any");
    ck_assert_str_eq(quota_of(cluster, "b", NULL), "1 0 any");
}

TEST(quotas_beyond_the_hardware_stay_as_caps)
{
    add_node("n1", A100, EIGHT);
    add_queue("a", "12", "");
    add_queue("b", "4", "");
    const struct cluster *cluster = import_site();
    ck_assert_str_eq(quota_of(cluster, "a", NULL), "6 6 any");
    ck_assert_str_eq(quota_of(cluster, "b", NULL), "2 2 any");
    ASSERT_NEAR(team_named(cluster, "a")->flavors[0]->gpus->floor, 12);
    ASSERT_HOLDS(read_file("said"), "the quotas come to 16 GPUs, and the nodes have 8");
}

TEST(namespaces_are_put_under_their_queues)
{
    add_node("n1", A100, EIGHT);
    add_queue("vision", "2", ",'cohort':'vision'");
    add_queue("chat", "2", "");
    add_queue("q", "2", ",'namespaceSelector':{'matchLabels':{'kubernetes.io/metadata.name':'x'}}");
    add_local_queue("vision", "vision");
    add_local_queue("chat", "vision");
    add_local_queue("web", "chat");
    add_local_queue("web", "vision");
    const struct cluster *cluster = import_site();
    ck_assert_str_eq(parent_of(cluster, "vision"), "vision-cohort");
    ck_assert_str_eq(parent_of(cluster, "chat"), "vision");
    ck_assert_str_eq(parent_of(cluster, "web"), "chat-queue");
    ck_assert_str_eq(parent_of(cluster, "x"), "q");
    ASSERT_HOLDS(read_file("said"), "under its first (web)");
}

TEST(each_queue_keeps_its_own_settings_and_the_rest_is_listed)
{
    add_node("n1", A100, EIGHT);
    add_queue("a", "2",
              ",'cohort':'c','queueingStrategy':'StrictFIFO','preemption':{'reclaimWithinCohort':"
              "'Any','withinClusterQueue':'LowerOrNewerEqualPriority'},'flavorFungibility':"
              "{'whenCanBorrow':'TryNextFlavor','whenCanPreempt':'Preempt'}");
    add_queue("odd", "2",
              ",'cohort':'c','stopPolicy':'Hold','preemption':{'reclaimWithinCohort':"
              "'LowerPriority','withinClusterQueue':'Sometimes','borrowWithinCohort':"
              "{'policy':'LowerPriority','maxPriorityThreshold':100}}");
    const struct cluster *cluster = import_site();
    const fsim_queue *a = team_named(cluster, "a")->queue, *odd = team_named(cluster, "odd")->queue;
    ck_assert(a->strict && a->avoids_borrowing && a->evicts_at_once && !a->evicts_to_borrow);
    ck_assert(a->reclaim == FSIM_EVICTS_ANY && a->within == FSIM_EVICTS_LOWER_OR_NEWER);
    ck_assert(!odd->strict && odd->evicts_to_borrow && odd->reclaim == FSIM_EVICTS_LOWER);
    ASSERT_NEAR(odd->evicts_up_to, 100);
    ck_assert(!team_named(cluster, "c")->queue);
    const char *left_out = text_join(test_arena(), &cluster->not_modelled, "; ");
    ASSERT_HOLDS(left_out, "withinClusterQueue: Sometimes (odd)");
    ASSERT_HOLDS(left_out, "stopPolicy: Hold (odd)");
}

TEST(bad_queues_are_refused_with_their_place)
{
    add_node("n1", A100, EIGHT);
    add_queue("a", "-2", "");
    assert_site_refused("site.json:3");
    add_node("n1", A100, EIGHT);
    add_queue("a", "2", ",'cohort':'x'");
    add_object("Cohort", "x", "", "'spec':{'parentName':'y'}");
    add_object("Cohort", "y", "", "'spec':{'parentName':'x'}");
    assert_site_refused("its own ancestor");
}
