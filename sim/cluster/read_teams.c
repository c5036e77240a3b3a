/* `teams`: their tree, shares, members, floors and limits. */
#include "base/error.h"
#include "base/limits.h"
#include "base/number.h"
#include "cluster/sections.h"

#include <strings.h>

static const char *const KEYS[] = {"name",       "parent",  "shares",      "floor", "borrow_limit",
                                   "lend_limit", "serving", "usage_hours", "users", "description",
                                   "limits",     "queue",   "flavors",     NULL};
static const char *const MEMBER_KEYS[] = {"name", "shares", "usage_hours", "limits", NULL};

enum amount { FLOOR, BORROW_LIMIT, LEND_LIMIT, AMOUNT_COUNT };

static const char *const AMOUNT_KEYS[AMOUNT_COUNT] = {"floor", "borrow_limit", "lend_limit"};

enum { UNREAD = -2, BEING_READ = -3 };

struct entry {
    cJSON *item;
    int index; /* in the cluster's teams, or one of the above */
    int depth;
};

struct team_reading {
    const struct json_reader *reader;
    struct cluster *cluster;
    struct names *names; /* numbered as `entries` */
    text_list spellings;
    VECTOR(struct entry) entries;
    fsim_gpus installed[MAX_MODELS], guaranteed[MAX_MODELS]; /* by pool */
    int sole_pool; /* the only one with GPUs, or -1 if there are several */
};

static void count_pools(struct team_reading *reading)
{
    const struct cluster *cluster = reading->cluster;
    for (size_t i = 0; i < cluster->nodes.count; i++) {
        const fsim_node *node = &cluster->nodes.items[i];
        reading->installed[cluster->quota_by_model ? node->model : 0] += node->gpus * FSIM_GPU;
    }
    int stocked = 0;
    for (int pool = 0; pool < cluster_quota_pools(cluster); pool++)
        if (reading->installed[pool])
            reading->sole_pool = stocked++ ? -1 : pool;
}

static bool read_gpus(const struct json_reader *reader, cJSON *item, fsim_gpus *gpus)
{
    double count = 0;
    if (!json_read_number(reader, item, 0, GPU_LIMIT, &count))
        return false;
    *gpus = gpus_from_number(count);
    return true;
}

int cluster_known_model(const struct json_reader *reader, const struct cluster *cluster,
                        const cJSON *item, const char *name)
{
    int model = cluster_find_model(cluster, name);
    if (model >= 0)
        return model;
    text_list known = {0};
    for (size_t i = 0; i < cluster->models.count; i++)
        PUSH(reader->arena, known, cluster->models.items[i].name);
    text_unknown(reader->error, "GPU model", name, &known);
    json_blame(reader, item);
    return -1;
}

static bool read_by_model(const struct team_reading *reading, cJSON *item, fsim_gpus *amounts)
{
    const struct json_reader *reader = reading->reader;
    if (!json_read_caseless_map(reader, item))
        return false;
    cJSON *entry;
    cJSON_ArrayForEach (entry, item) {
        int model = cluster_known_model(reader, reading->cluster, entry, entry->string);
        if (model < 0 || !read_gpus(reader, entry, &amounts[model]))
            return false;
    }
    return true;
}

/* Gives an amount for each pool. */
static bool read_amount(const struct team_reading *reading, cJSON *item, fsim_gpus unstated,
                        fsim_gpus *amounts)
{
    for (int pool = 0; pool < cluster_quota_pools(reading->cluster); pool++)
        amounts[pool] = unstated;
    if (!item || cJSON_IsObject(item))
        return read_by_model(reading, item, amounts);
    fsim_gpus gpus;
    if (!read_gpus(reading->reader, item, &gpus))
        return false;
    if (gpus && reading->sole_pool < 0) {
        json_refuse(reading->reader, item, "names no GPU model, and other floors or limits do");
        return error_remedy(reading->reader->error, "give it by model too, as in {\"H100-80\": %s}",
                            number_format(gpus_as_number(gpus)).text);
    }
    for (int pool = 0; pool < cluster_quota_pools(reading->cluster); pool++)
        if (!gpus || pool == reading->sole_pool)
            amounts[pool] = gpus;
    return true;
}

static bool guarantee(struct team_reading *reading, const cJSON *team, int pool, fsim_gpus floor)
{
    const struct cluster *cluster = reading->cluster;
    reading->guaranteed[pool] += floor;
    if (reading->guaranteed[pool] <= reading->installed[pool])
        return true;
    json_refuse(reading->reader, json_get(team, "floor"),
                "with this the floors add up to %s %s, and the nodes have %s",
                number_format(gpus_as_number(reading->guaranteed[pool])).text,
                cluster->quota_by_model ? cluster->models.items[pool].name : "GPUs",
                number_format(gpus_as_number(reading->installed[pool])).text);
    return error_remedy(reading->reader->error,
                        "lower the floors; a parent's counts on top of its children's");
}

static bool read_quotas(struct team_reading *reading, const cJSON *item, fsim_team *team)
{
    fsim_gpus amounts[AMOUNT_COUNT][MAX_MODELS] = {{0}};
    for (int i = 0; i < AMOUNT_COUNT; i++)
        if (!read_amount(reading, json_get(item, AMOUNT_KEYS[i]), i == FLOOR ? 0 : FSIM_UNLIMITED,
                         amounts[i]))
            return false;
    struct arena *arena = reading->reader->arena;
    const fsim_quota **quotas =
        NEW_ARRAY(arena, const fsim_quota *, cluster_quota_pools(reading->cluster));
    for (int pool = 0; pool < cluster_quota_pools(reading->cluster); pool++) {
        fsim_quota quota = {amounts[FLOOR][pool], amounts[BORROW_LIMIT][pool],
                            amounts[LEND_LIMIT][pool]};
        if (!guarantee(reading, item, pool, quota.floor))
            return false;
        quotas[pool] = arena_copy(arena, &quota, 1, sizeof quota);
    }
    team->quotas = quotas;
    return true;
}

static bool read_figure(const struct json_reader *reader, const cJSON *item, const char *key,
                        double *figure)
{
    return json_read_number(reader, json_get(item, key), 0, LARGEST_FIGURE, figure);
}

static bool read_member(const struct team_reading *reading, cJSON *item, fsim_member *member)
{
    const struct json_reader *reader = reading->reader;
    member->shares = 1;
    if (!cJSON_IsObject(item))
        return json_read_text(reader, item, &member->name);
    if (!json_read_object(reader, item, MEMBER_KEYS, 1))
        return false;
    const char *shares = json_text(item, "shares");
    member->follows_team = shares && !strcasecmp(shares, "parent");
    member->shares = !member->follows_team;
    return json_read_text(reader, json_get(item, "name"), &member->name) &&
           (member->follows_team || read_figure(reader, item, "shares", &member->shares)) &&
           read_figure(reader, item, "usage_hours", &member->usage_hours) &&
           cluster_read_limits(reader, reading->cluster, item, &member->limits);
}

static bool read_members(const struct team_reading *reading, const cJSON *users, fsim_team *team)
{
    const struct json_reader *reader = reading->reader;
    if (!users || !json_read_array(reader, users))
        return !users;
    const fsim_member **members =
        NEW_ARRAY(reader->arena, const fsim_member *, cJSON_GetArraySize(users));
    struct names *seen = names_create(reader->arena);
    cJSON *item;
    cJSON_ArrayForEach (item, users) {
        fsim_member *member = NEW(reader->arena, fsim_member);
        if (!read_member(reading, item, member))
            return false;
        if (names_add(seen, member->name) != team->member_count)
            return json_refuse(reader, item, "the user '%s' is named twice", member->name);
        members[team->member_count++] = member;
    }
    team->members = members;
    return true;
}

static bool read_team(struct team_reading *reading, int number, int descendants);

/* Reads the parent first, wherever it stands in the file. */
static bool read_parent(struct team_reading *reading, struct entry *entry, int descendants,
                        fsim_team *team)
{
    const struct json_reader *reader = reading->reader;
    const cJSON *item = json_get(entry->item, "parent");
    const char *name = NULL;
    if (!item || !json_read_text(reader, item, &name))
        return !item;
    int number = names_find(reading->names, name);
    if (number < 0) {
        text_unknown(reader->error, "team", name, &reading->spellings);
        return json_blame(reader, item);
    }
    const struct entry *parent = &reading->entries.items[number];
    if (parent->index == BEING_READ)
        return json_refuse(reader, item, "the parents form a cycle: '%s' is its own ancestor",
                           name);
    if (descendants < MAX_NESTING && !read_team(reading, number, descendants + 1))
        return false;
    entry->depth = parent->depth + 1;
    team->parent = parent->index;
    return entry->depth + descendants < MAX_NESTING ||
           json_refuse(reader, item, "the teams pass the limit of %d levels of nesting",
                       MAX_NESTING);
}

static bool read_team(struct team_reading *reading, int number, int descendants)
{
    const struct json_reader *reader = reading->reader;
    struct entry *entry = &reading->entries.items[number];
    if (entry->index != UNREAD)
        return true;
    entry->index = BEING_READ;
    fsim_team team = {.name = reading->spellings.items[number], .parent = -1, .shares = 1};
    if (!read_parent(reading, entry, descendants, &team) ||
        !read_figure(reader, entry->item, "shares", &team.shares) ||
        !read_figure(reader, entry->item, "usage_hours", &team.usage_hours) ||
        !cluster_read_limits(reader, reading->cluster, entry->item, &team.limits) ||
        !json_read_bool(reader, json_get(entry->item, "serving"), &team.serving) ||
        !read_quotas(reading, entry->item, &team) ||
        !cluster_read_queue(reader, reading->cluster, entry->item, &team) ||
        !read_members(reading, json_get(entry->item, "users"), &team))
        return false;
    entry->index = (int)reading->cluster->teams.count;
    PUSH(reader->arena, reading->cluster->teams, team);
    return true;
}

static bool list_team(struct team_reading *reading, cJSON *item)
{
    const struct json_reader *reader = reading->reader;
    const char *name = NULL;
    if (!json_read_object(reader, item, KEYS, 1) ||
        !json_read_text(reader, json_get(item, "name"), &name))
        return false;
    if ((size_t)names_add(reading->names, name) != reading->entries.count)
        return json_refuse(reader, item, "the team '%s' is named twice", name);
    PUSH(reader->arena, reading->entries, (struct entry){.item = item, .index = UNREAD});
    PUSH(reader->arena, reading->spellings, name);
    for (int i = 0; i < AMOUNT_COUNT; i++)
        if (cJSON_IsObject(json_get(item, AMOUNT_KEYS[i])))
            reading->cluster->quota_by_model = true;
    return true;
}

bool cluster_read_teams(const struct json_reader *reader, struct cluster *cluster)
{
    struct team_reading reading = {reader, cluster, names_create(reader->arena)};
    const cJSON *teams = json_get(reader->root, "teams");
    if (!json_read_array(reader, teams))
        return false;
    cJSON *item;
    cJSON_ArrayForEach (item, teams)
        if (!list_team(&reading, item))
            return false;
    count_pools(&reading);
    for (size_t i = 0; i < reading.entries.count; i++)
        if (!read_team(&reading, (int)i, 0))
            return false;
    return true;
}
