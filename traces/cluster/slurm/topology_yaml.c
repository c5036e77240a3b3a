/* topology.yaml, as the records that topology.conf would give. */
#include "base/error.h"
#include "traces/cluster/slurm/config.h"

#include <string.h>

struct reading {
    struct config *config;
    const struct json_reader *file;
    const char *path; /* a copy that lasts */
    size_t place;     /* of the last value whose line was sought */
};

/* A topology's type, by its key. */
static const struct type {
    const char *key;
    enum topology_kind kind;
    const char *keys;        /* all that it may hold */
    const char *list, *unit; /* its list of units, and the key of a unit's name */
} TYPES[] = {
    {"tree", TOPOLOGY_TREE, "switches", "switches", "switch"},
    {"block", TOPOLOGY_BLOCK, "blocks/block_sizes", "blocks", "block"},
    {"ring", TOPOLOGY_OTHER},
    {"torus3d", TOPOLOGY_OTHER},
    {"flat", TOPOLOGY_FLAT},
};

/* NULL for null too. */
static const cJSON *member(const cJSON *parent, const char *key)
{
    const cJSON *item = cJSON_IsObject(parent) ? cJSON_GetObjectItem(parent, key) : NULL;
    return cJSON_IsNull(item) ? NULL : item;
}

/* Values are sought almost in their order, so the search goes on from the last. */
static long line_of(struct reading *reading, const cJSON *item)
{
    const struct json_reader *file = reading->file;
    for (size_t i = 0; i < file->places.count && file->places.items[reading->place].item != item;
         i++)
        reading->place = (reading->place + 1) % file->places.count;
    return file->places.items[reading->place].line;
}

static void warn_of_other_keys(const struct reading *reading, const cJSON *parent, const char *keys)
{
    for (const cJSON *item = parent->child; item; item = item->next)
        if (item->string && !is_spelt(item->string, keys))
            text_note(reading->config->arena, &reading->config->warnings,
                      "%s: the key '%.100s' is unknown where it stands, and is passed over",
                      reading->path, item->string);
}

/* A list becomes one value, with commas. */
static bool add_field(const struct reading *reading, const cJSON *item, const char *key, long line,
                      struct record *record)
{
    struct arena *arena = reading->config->arena;
    text_list values = {0};
    if (cJSON_IsString(item) && !*item->valuestring)
        return true;
    if (!json_read_texts(reading->file, item, &values))
        return false;
    if (values.count)
        PUSH(arena, record->fields,
             (struct field){key, arena_text(arena, text_join(arena, &values, ",")), reading->path,
                            line});
    return true;
}

static bool add_unit(struct reading *reading, const struct type *type, const cJSON *item,
                     struct topology *topology)
{
    struct record record = {0};
    long line = line_of(reading, item);
    if (!add_field(reading, member(item, type->unit), type->unit, line, &record))
        return false;
    if (!record.fields.count)
        return json_refuse(reading->file, item, "has no name, as in '- %s: a1'", type->unit);
    warn_of_other_keys(reading, item,
                       type->kind == TOPOLOGY_TREE ? "switch/children/nodes" : "block/nodes");
    if (!add_field(reading, member(item, "children"), "children", line, &record) ||
        !add_field(reading, member(item, "nodes"), "nodes", line, &record))
        return false;
    PUSH(reading->config->arena, topology->units, record);
    return true;
}

static bool add_units(struct reading *reading, const struct type *type, const cJSON *body,
                      struct topology *topology)
{
    const cJSON *units = member(body, type->list);
    struct record sizes = {0};
    if (!cJSON_IsArray(units) || !units->child)
        return json_refuse(reading->file, body, "has no list of %s", type->list);
    warn_of_other_keys(reading, body, type->keys);
    if (!add_field(reading, member(body, "block_sizes"), "block_sizes", line_of(reading, body),
                   &sizes))
        return false;
    topology->sizes = sizes.fields.items;
    for (const cJSON *item = units->child; item; item = item->next)
        if (!add_unit(reading, type, item, topology))
            return false;
    return true;
}

/* Slurm takes yes and on too. */
static bool read_flag(const struct reading *reading, const cJSON *item, bool *flag)
{
    const char *text = cJSON_IsString(item) ? item->valuestring : "";
    *flag = is_spelt(text, "yes/y/on") || cJSON_GetNumberValue(item) == 1;
    return *flag || is_spelt(text, "no/n/off") || cJSON_GetNumberValue(item) == 0 ||
           json_read_bool(reading->file, item, flag);
}

/* scontrol prints the types that a topology does not have too, as {} or false. */
static bool find_type(const struct reading *reading, const cJSON *item, const struct type **found)
{
    for (const struct type *type = TYPES; type < TYPES + COUNT_OF(TYPES); type++) {
        const cJSON *body = member(item, type->key);
        bool is_stated = body && body->child;
        if (type->kind == TOPOLOGY_FLAT && cJSON_IsObject(body))
            is_stated |= !*found;
        else if (type->kind == TOPOLOGY_FLAT && !read_flag(reading, body, &is_stated))
            return false;
        if (is_stated && *found)
            return json_refuse(reading->file, item, "is both %s and %s", (*found)->key, type->key);
        *found = is_stated ? type : *found;
    }
    return true;
}

static bool add_topology(struct reading *reading, const cJSON *item, enum source source)
{
    struct config *config = reading->config;
    struct topology topology = {0};
    const struct type *type = NULL;
    if (!json_read_text(reading->file, member(item, "topology"), &topology.name) ||
        !read_flag(reading, member(item, "cluster_default"), &topology.is_default) ||
        !find_type(reading, item, &type))
        return false;
    if (!topology.name)
        return json_refuse(reading->file, item, "has no name, as in '- topology: fabric'");
    if (!type) /* scontrol shows no type for that of a topology.conf */
        return source == SOURCE_DUMP ||
               json_refuse(reading->file, item, "has no tree, block, ring, torus3d or flat: true");
    warn_of_other_keys(reading, item, "topology/cluster_default/tree/block/flat/ring/torus3d");
    topology.name = arena_text(config->arena, topology.name);
    topology.kind = type->kind;
    if (type->list && !add_units(reading, type, member(item, type->key), &topology))
        return false;
    PUSH(config->arena, config->topologies[source], topology);
    return true;
}

bool topologies_read(struct config *config, const struct json_reader *file, enum source source)
{
    struct reading reading = {config, file, arena_text(config->arena, file->path)};
    if (!cJSON_IsArray(file->root)) {
        json_refuse(file, file->root, "is no list of topologies");
        return error_remedy(config->error, "begin each with '- topology: NAME'");
    }
    for (const cJSON *item = file->root->child; item; item = item->next)
        if (!add_topology(&reading, item, source))
            return false;
    return true;
}
