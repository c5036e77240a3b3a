#include "traces/generate/population.h"

#include "traces/generate/generate.h"

enum { RACK_NODES = 8, POD_RACKS = 4 };

#define MODEL "A100-80"

/* clang-format off */
const struct work_kind WORK_KINDS[WORK_COUNT] = {
    /*             name        class             1   2   4   8  16  32  64  median sigma most copies office kernel  width         memory   checkpoint */
    [DEBUGGING] = {"debug",    FSIM_BATCH,      {70, 12,  8, 10},             0.05, 1.5,   2, 1,     0.9,   0.30, {0.3, 0.8},   {2, 60},  0},
    [SWEEP]     = {"sweep",    FSIM_BATCH,      {90, 10},                     1.2,  1.3,  24, 4,     0.6,   0.65, {0.5, 0.8},   {6, 50},  0},
    [TRAINING]  = {"train",    FSIM_BATCH,      { 0, 25, 35, 40},             3,    1.3,  24, 1,     0.6,   0.75, {0.6, 0.9},   {25, 78}, 1},
    [GANG]      = {"pretrain", FSIM_BATCH,      { 0,  0,  0,  0, 85, 15},     4,    1.1,  24, 1,     0.5,   0.85, {0.7, 0.9},   {55, 79}, 0.5},
    [NOTEBOOK]  = {"notebook", FSIM_INTERACTIVE,{92,  8},                     7,    1.1,  48, 1,     0.95,  0.25, {0.1, 0.5},   {1, 24},  0},
    [SERVICE]   = {"serve",    FSIM_SERVING,    {80, 20},                     20,   0.5,  48, 1,     0.2,   0.35, {0.2, 0.5},   {5, 34},  0},
};

const struct site_team SITE_TEAMS[TEAM_COUNT] = {
    /* name      parent      shares floor  bursts  debug sweep train gang notebook service campaign */
    {"language", "research", 6,     0.3,   0.15,  {0.3,  2,    7,    17,  4,       0},     GANG},
    {"vision",   "research", 3,     0.19,  0.15,  {0.3,  6,    5,    0,   5,       0},     TRAINING},
    {"speech",   "research", 1,     0.08,  0.3,   {0.1,  2,    0,    0,   2,       0},     TRAINING},
    {"ranking",  "product",  2,     0.065, 0.15,  {0.2,  4,    5,    0,   4,       2}},
    {"chat",     "product",  2,     0.095, 0.05,  {0,    0,    0,    0,   0,       9}},
    {"students", NULL,       1,     0,     0.2,   {0.1,  3,    1,    0,   6,       0}},
};
/* clang-format on */

/* Nothing is reserved under `today`, so jobs of whole nodes would starve among the small ones.
 * The first racks are theirs alone, and they may use the others too. */
static void add_nodes(struct arena *arena, cJSON *cluster, int nodes)
{
    int large_racks = nodes / RACK_NODES * 3 / 8;
    cJSON *groups = json_add_array(cluster, "nodes");
    for (int first = 0; first < nodes; first += RACK_NODES) {
        int last = first + RACK_NODES < nodes ? first + RACK_NODES : nodes;
        int rack = first / RACK_NODES;
        cJSON *group = json_add_object(groups, NULL);
        json_add_text(group, "names", arena_format(arena, "gpu[%03d-%03d]", first + 1, last));
        json_add_number(group, "gpus", NODE_GPUS);
        json_add_text(group, "model", MODEL);
        json_add_number(group, "cpus", NODE_CPUS);
        json_add_number(group, "mem_gb", NODE_MEM_GB);
        if (rack < large_racks)
            json_add_text(json_add_array(group, "partitions"), NULL, LARGE_PARTITION);
        cJSON *location = json_add_array(group, "location");
        json_add_text(location, NULL, arena_format(arena, "pod%d", rack / POD_RACKS + 1));
        json_add_text(location, NULL, arena_format(arena, "rack%d", rack + 1));
    }
}

static cJSON *add_team(cJSON *teams, const char *name, int shares)
{
    cJSON *team = json_add_object(teams, NULL);
    json_add_text(team, "name", name);
    json_add_number(team, "shares", shares);
    return team;
}

static void add_teams(cJSON *cluster, double gpus)
{
    cJSON *teams = json_add_array(cluster, "teams");
    add_team(teams, "research", 7);
    add_team(teams, "product", 3);
    for (const struct site_team *from = SITE_TEAMS; from < SITE_TEAMS + TEAM_COUNT; from++) {
        cJSON *team = add_team(teams, from->name, from->shares);
        if (from->parent)
            json_add_text(team, "parent", from->parent);
        if (from->floor > 0)
            json_add_number(team, "floor", floor(from->floor * gpus));
        if (from->work[SERVICE] > 0 && from->work[TRAINING] <= 0)
            json_add_bool(team, "serving", true);
    }
}

cJSON *generate_cluster(struct arena *arena, const struct recipe *recipe)
{
    cJSON *cluster = json_document(arena);
    json_add_text(cluster, "description",
                  arena_format(arena,
                               "Synthetic: fleetsim generate --seed %lld --days %lld --gpus %lld "
                               "--load %s",
                               (long long)recipe->seed, (long long)recipe->days,
                               (long long)recipe->gpus, number_format(recipe->load).text));
    cJSON *levels = json_add_array(cluster, "levels");
    json_add_text(levels, NULL, "pod");
    json_add_text(levels, NULL, "rack");
    add_nodes(arena, cluster, (int)(recipe->gpus / NODE_GPUS));
    add_teams(cluster, (double)recipe->gpus);
    cJSON *slowdown = json_add_object(cluster, "slowdown");
    json_add_number(slowdown, "rack", 1.1);
    json_add_number(slowdown, "pod", 1.2);
    json_add_number(cluster, "restart_cost", 120);
    json_add_number(json_add_object(json_add_object(cluster, "models"), MODEL), "price_per_hour",
                    2);
    json_add_text(cluster, "currency", "EUR");
    json_add_text(json_add_object(cluster, "policies"), "today", "skip+bestfit+quota");
    return cluster;
}
