#include "study/capacity/resize.h"
#include "support/test.h"

#include <math.h>

static const char MIXED[] =
    "{\"levels\": [\"rack\"], \"nodes\": ["
    "{\"names\": \"a[1-2]\", \"gpus\": 8, \"model\": \"A100-80\", \"location\": [\"r1\"]},"
    "{\"names\": \"h1\", \"gpus\": 4, \"model\": \"H100-80\", \"partitions\": [\"big\"],"
    " \"location\": [\"r1\"]},"
    "{\"names\": [\"a3\"], \"gpus\": 8, \"model\": \"A100-80\", \"location\": [\"r2\"]}],"
    "\"teams\": [{\"name\": \"t\", \"floor\": {\"A100-80\": 10, \"H100-80\": 3},"
    " \"borrow_limit\": {\"A100-80\": 5}}],"
    "\"models\": {\"A100-80\": {\"price_per_hour\": 2}},"
    "\"outages\": [{\"nodes\": \"a3\", \"from\": 0, \"to\": 9},"
    " {\"nodes\": \"a[2-3]\", \"from\": 0, \"to\": 9},"
    " {\"nodes\": \"all\", \"from\": 0, \"to\": 9}]}";

static struct elastic_group group_of(const char *text)
{
    fsim_error error;
    struct elastic_group group;
    const struct cluster *cluster = cluster_build(test_arena(), parse_json(MIXED), &error);
    ck_assert_msg(cluster && resize_choose_group(test_arena(), cluster, text, &group, &error), "%s",
                  error.cause);
    return group;
}

static const struct cluster *resized(const char *text, int size)
{
    fsim_error error;
    struct elastic_group group = group_of(text);
    const struct cluster *cluster = resize_cluster(test_arena(), &group, size, &error);
    ck_assert_msg(cluster, "%s", error.cause);
    return cluster;
}

static const fsim_quota *quota_of(const struct cluster *cluster, const char *model)
{
    return cluster->teams.items->quotas[cluster_find_model(cluster, model)];
}

TEST(a_group_is_the_commonest_kind_or_a_model_a_partition_or_a_host_list)
{
    ck_assert_str_eq(group_of(NULL).names, "a[1-3]");
    ck_assert_str_eq(group_of("h100-80").names, "h1");
    ck_assert_str_eq(group_of("big").names, "h1");
    ck_assert_str_eq(group_of("a3,a1").names, "a[1,3]");
}

TEST(shrinking_takes_the_last_nodes_with_their_outages_and_rounds_floors_down)
{
    const struct cluster *cluster = resized(NULL, 2);
    ck_assert_int_eq(cluster_gpu_count(cluster), 20);
    ck_assert_int_eq(names_find(cluster->node_names, "a3"), -1);
    ck_assert_int_eq(quota_of(cluster, "A100-80")->floor, 6 * FSIM_GPU);
    ck_assert_int_eq(quota_of(cluster, "A100-80")->borrow_limit, 3 * FSIM_GPU);
    ck_assert_int_eq(quota_of(cluster, "H100-80")->floor, 3 * FSIM_GPU);
    ck_assert_uint_eq(cluster->outages.count, 2);
    ck_assert_uint_eq(cluster->outages.items[0].nodes.count, 1);
}

TEST(growing_repeats_the_group_in_racks_of_its_own)
{
    const struct cluster *cluster = resized(NULL, 7);
    ck_assert_int_eq(cluster_gpu_count(cluster), 60);
    ck_assert_uint_eq(cluster->domains.count, 5);
    ck_assert_int_eq(cluster->nodes.items[4].domain, cluster->nodes.items[5].domain);
    ck_assert_int_eq(quota_of(cluster, "A100-80")->floor, 23 * FSIM_GPU);
    ck_assert_uint_eq(cluster->outages.items[2].nodes.count, 8);
}

TEST(a_model_can_go_altogether)
{
    ck_assert_int_eq(group_of("big").least, 0);
    ck_assert_int_eq(cluster_gpu_count(resized("big", 0)), 24);
}

TEST(a_year_costs_every_hour_of_every_gpu_and_no_price_is_not_free)
{
    struct elastic_group priced = group_of(NULL);
    struct elastic_group unpriced = group_of("big");
    ASSERT_NEAR(resize_yearly_cost(&priced, 5, NAN), 5 * 8 * 2 * 8760);
    ASSERT_NEAR(resize_yearly_cost(&unpriced, 2, 3), 2 * 4 * 3 * 8760);
    ck_assert(isnan(resize_yearly_cost(&unpriced, 2, NAN)));
}
