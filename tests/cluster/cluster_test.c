#include "cluster/cluster.h"
#include "support/test.h"

#include <math.h>

static fsim_error error;

/* With single quotes for double, to be legible here. */
static const struct cluster *try_load(const char *text)
{
    char *json = arena_text(test_arena(), text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_file("c.json", json);
    return cluster_load(test_arena(), "c.json", &error);
}

static const struct cluster *load(const char *text)
{
    const struct cluster *cluster = try_load(text);
    ck_assert_msg(cluster, "%s", error.cause);
    return cluster;
}

static const char *beside_nodes(const char *keys)
{
    return arena_format(test_arena(),
                        "{'nodes': [{'names': 'a[1-2]', 'gpus': 8, 'model': 'A30'},\n"
                        "           {'names': 'h1', 'gpus': 4, 'model': 'H200'}],\n%s}",
                        keys);
}

TEST(only_names_and_gpus_are_required)
{
    const struct cluster *cluster = load("{'nodes': [{'names': 'n[08-10]', 'gpus': 4}]}");
    ck_assert_int_eq(cluster_gpu_count(cluster), 12);
    const fsim_node *node = &cluster->nodes.items[names_find(cluster->node_names, "n09")];
    ck_assert_str_eq(node->name, "n09");
    ck_assert(isnan(node->cpus) && node->domain == -1 && !node->mig && !node->partition_count);
    ck_assert_str_eq(cluster->models.items[node->model].name, "");
    ASSERT_NEAR(cluster->node_slowdown, 1);
}

TEST(a_domain_is_known_by_its_whole_path)
{
    const struct cluster *cluster =
        load("{'levels': ['pod', 'rack'], 'slowdown': {'node': 1.1, 'pod': 1.4}, 'nodes': ["
             "{'names': 'a', 'gpus': 8, 'location': ['p1', 'r1']},"
             "{'names': 'b', 'gpus': 8, 'location': ['p2', 'r1']},"
             "{'names': 'c', 'gpus': 8, 'location': ['p1', 'r1']}]}");
    ck_assert_uint_eq(cluster->domains.count, 4);
    ck_assert_int_eq(cluster->nodes.items[1].domain, 3);
    ck_assert_int_eq(cluster->nodes.items[2].domain, 1);
    ck_assert_int_eq(cluster->domains.items[3].parent, 2);
    ASSERT_NEAR(cluster->levels.items[0].slowdown, 1.4);
    ASSERT_NEAR(cluster->levels.items[1].slowdown, 1);
    ASSERT_HOLDS(cluster->assumptions.items[0], "node 1.1, pod 1.4");
}

TEST(a_file_as_people_type_it_comes_to_the_normal_form)
{
    const struct cluster *cluster =
        load("\xef\xbb\xbf{'Nodes': [{'NAMES': ' n1 ', 'GPUs': '4', 'Mem GB': 64, 'cpus': null,\r\n"
             "'model': 'a100-80', 'mig': '4g.40gb/3g.40gb', 'partitions': 'x, y'}],\r\n"
             "'restart-cost': '2m', 'Policies': {'Today': 'backfill'}}");
    const fsim_node *node = &cluster->nodes.items[0];
    ck_assert_int_eq(node->mig->slices[1].start, 4);
    ck_assert_str_eq(node->partitions[1], "y");
    ck_assert_str_eq(settings_text(&cluster->policies, "today"), "backfill");
    ASSERT_NEAR(json_number(json_get(cluster->document, "nodes")->child, "gpus"), 4);
    cluster = cluster_build(test_arena(), cluster->document, &error);
    ASSERT_NEAR(cluster->nodes.items[0].mem_gb, 64);
    ck_assert_int_eq(cluster->restart_cost, 2 * FSIM_MINUTE);
}

TEST(parents_come_before_their_children)
{
    const struct cluster *cluster = load(beside_nodes(
        "'teams': [{'name': 'vision', 'parent': 'research', 'floor': 6, 'lend_limit': 2,"
        "           'users': ['u1', {'name': 'u2', 'shares': 2, 'usage_hours': 30}]},"
        "          {'name': 'research', 'shares': 3, 'serving': true}]"));
    const fsim_team *vision = &cluster->teams.items[1];
    ck_assert(!cluster->quota_by_model && cluster->teams.items[0].serving);
    ck_assert_int_eq(vision->parent, 0);
    ck_assert_int_eq(vision->quotas[0]->floor, 6 * FSIM_GPU);
    ck_assert_int_eq(vision->quotas[0]->lend_limit, 2 * FSIM_GPU);
    ck_assert_int_eq(vision->quotas[0]->borrow_limit, FSIM_UNLIMITED);
    ASSERT_NEAR(vision->members[0]->shares, 1);
    ASSERT_NEAR(vision->members[1]->usage_hours, 30);
}

TEST(floors_by_model_make_a_pool_of_each)
{
    const struct cluster *cluster =
        load(beside_nodes("'teams': [{'name': 't', 'floor': {'h200': 4}, 'borrow_limit': 0}]"));
    const fsim_quota *const *quotas = cluster->teams.items[0].quotas;
    ck_assert(cluster->quota_by_model);
    ck_assert(quotas[0]->floor == 0 && quotas[1]->floor == 4 * FSIM_GPU);
    ck_assert(quotas[0]->borrow_limit == 0 && quotas[1]->borrow_limit == 0);
}

TEST(a_purchase_gives_an_hourly_price)
{
    const struct cluster *cluster =
        load(beside_nodes("'models': {'H200': {'purchase_price': 35040, 'life_years': 4, 'speed': "
                          "3, 'replaces': 'A30'}, 'H2000': {'price_per_hour': 9}}"));
    const fsim_model *model = &cluster->models.items[cluster_find_model(cluster, "H200")];
    ASSERT_NEAR(model->price_per_hour, 1);
    ASSERT_NEAR(model->memory_gb, 141);
    ck_assert_str_eq(model->replaces[0], "A30");
    ASSERT_HOLDS(cluster->warnings.items[0], "'H2000', which no node has; did you mean 'H200'?");
}

TEST(outages_and_reservations_take_seconds_or_dates)
{
    const struct cluster *cluster = load(beside_nodes(
        "'timezone': '+01:00', 'failures': {'per_1000_node_days': 4, 'repair': '2h'},"
        "'outages': [{'nodes': 'h1,a1,h1', 'from': 60, 'to': '1970-01-02 01:00', 'planned': true}],"
        "'reservations': [{'nodes': 'all', 'from': '1h', 'to': 'never', 'users': ['u'],"
        "                  'release_after': '10m'}]"));
    const struct outage *outage = &cluster->outages.items[0];
    ck_assert(outage->planned && outage->nodes.count == 2 && outage->nodes.items[1] == 2);
    ck_assert(outage->span.from == FSIM_MINUTE && outage->span.to == FSIM_DAY);
    const struct reservation *reservation = &cluster->reservations.items[0];
    ck_assert(reservation->nodes.count == 3 && reservation->span.to == FSIM_NEVER);
    ck_assert_int_eq(reservation->release_after, 10 * FSIM_MINUTE);
    ck_assert_int_eq(cluster->failures.repair, 2 * FSIM_HOUR);
}

static void assert_refused(const char *text, long line, const char *said)
{
    ck_assert_msg(!try_load(text), "accepted: %s", text);
    ASSERT_HOLDS(arena_format(test_arena(), "%s; %s", error.cause, error.remedy), said);
    ck_assert_int_eq(error.status, FSIM_BAD_INPUT);
    ck_assert_str_eq(error.file, "c.json");
    ck_assert_int_eq(error.line, line);
}

TEST(a_fault_in_the_nodes_is_named_with_its_path)
{
    static const char *const FAULTS[][2] = {
        {"{'names': 'b', 'gpu': 1}", "nodes[1].gpu: unknown key 'gpu'; did you mean 'gpus'?"},
        {"{'names': 'b'}", "nodes[1]: the key 'gpus' is missing"},
        {"{'names': 'b', 'gpus': 1, 'GPUS': 2}", "given twice"},
        {"{'names': 'b', 'gpus': -1}", "nodes[1].gpus: cannot be -1"},
        {"{'names': 'b', 'gpus': 1.5}", "a whole number"},
        {"{'names': 'b', 'gpus': 1e999}", "a whole number"},
        {"{'names': 'b[1-9]', 'gpus': 99999999}", "limit of 100000000 GPUs"},
        {"{'names': 'a', 'gpus': 1}", "'a' is named twice"},
        {"{'names': 'b[1-', 'gpus': 1}", "nodes[1].names: "},
        {"{'names': 'b', 'gpus': 1, 'location': ['r']}", "'levels' has 0"},
        {"{'names': 'b', 'gpus': 1, 'model': 'T4', 'mig': ['1g.5gb']}", "no MIG"},
        {"7", "nodes[1]: cannot be 7"},
        {"{'names': 'b' 'gpus': 1}", "not valid JSON"},
        {"// a comment", "no comments"},
    };
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        assert_refused(arena_format(test_arena(),
                                    "{'nodes': [{'names': 'a', 'gpus': 1, 'cpus': null},\n%s\n]}",
                                    FAULTS[i][0]),
                       2, FAULTS[i][1]);
}

TEST(a_fault_elsewhere_is_named_with_its_path)
{
    static const char *const FAULTS[][2] = {
        {"'slowdown': {'node': 1.1, 'Node': 2}", "given twice"},
        {"'models': {'A30': {}, 'a30': {}}", "given twice"},
        {"'teams': [{'name': 'x', 'floor': {'A30': 1, 'a30': 2}}]", "given twice"},
        {"'teams': [{'name': 'x', 'limits': {'total': {'gpus': 1, 'GPUs': 2}}}]", "given twice"},
        {"'outages': [{'nodes': 'h1', 'from': '08:00', 'to': '17:00'}]", "'08:00' is not a time"},
        {"'outages': [{'nodes': 'h1', 'from': 0, 'to': '2026-03'}]", "'2026-03' is not a time"},
        {"'team': []", "did you mean 'teams'?"},
        {"'teams': [{'name': 'x'}, {'name': 'x'}]", "named twice"},
        {"'teams': [{'name': 'x', 'parent': 'y'}, {'name': 'y', 'parent': 'x'}]", "cycle"},
        {"'teams': [{'name': 'lab', 'parent': 'labs'}]", "unknown team 'labs'"},
        {"'teams': [{'name': 'x', 'floor': 16}, {'name': 'y', 'floor': 5}]", "21 GPUs"},
        {"'teams': [{'name': 'x', 'floor': {'H200': 5}}]", "5 H200, and the nodes have 4"},
        {"'teams': [{'name': 'x', 'floor': {'H20': 1}}]", "did you mean 'H200'?"},
        {"'teams': [{'name': 'x', 'floor': {'A30': 1}, 'lend_limit': 1}]", "by model too"},
        {"'slowdown': {'rack': 1.2}", "unknown level 'rack'"},
        {"'slowdown': {'node': 0.9}", "slowdown.node: cannot be 0.9"},
        {"'levels': ['node']", "a level already"},
        {"'restart_cost': 'never'", "restart_cost: cannot be 'never'"},
        {"'models': {'A30': {'purchase_price': 1}}", "life_years"},
        {"'outages': [{'nodes': 'a3', 'from': 0, 'to': 1}]", "unknown node 'a3'"},
        {"'outages': [{'nodes': 'a1', 'from': 5, 'to': 5}]", "later than"},
        {"'outages': [{'nodes': 'a1', 'from': '03/04/2026', 'to': 5}]", "outages[0].from"},
        {"'pool': true", "one node"},
    };
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        assert_refused(beside_nodes(FAULTS[i][0]), 3, FAULTS[i][1]);
    assert_refused("", 0, "empty");
    assert_refused("{'nodes': [", 1, "ends too soon");
    assert_refused("{'nodes': []}", 1, "the list is empty");
}

TEST(nesting_past_the_limit_is_refused_in_either_order)
{
    for (int step = -1; step <= 1; step += 2) {
        text_buffer teams = {0};
        for (int i = 1; i < 100; i++)
            text_append(test_arena(), &teams, "{'name': %d, 'parent': %d},", i, i + step);
        assert_refused(beside_nodes(arena_format(test_arena(), "'teams': [%s {'name': %d}]",
                                                 teams.items, step > 0 ? 100 : 0)),
                       3, "limit of 64 levels");
    }
}
