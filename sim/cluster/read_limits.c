/* `limits`, wherever they stand. */
#include "base/error.h"
#include "cluster/sections.h"

#include <strings.h>

/* The first are numbered as fsim_scope. */
static const char *const KEYS[] = {"per_job", "per_user", "per_team", "total", "wall", NULL};

/* Numbered as fsim_resource. */
static const char *const RESOURCES[] = {"jobs", "gpus", "cpus", "mem_gb", "nodes"};

#define OF_MODEL "gpus:"
#define LARGEST_LIMIT 1e9

typedef VECTOR(const fsim_limit *) limit_list;

static bool read_resource(const struct json_reader *reader, const struct cluster *cluster,
                          const cJSON *entry, fsim_limit *limit)
{
    text_list known = {0};
    for (size_t i = 0; i < COUNT_OF(RESOURCES); i++)
        PUSH(reader->arena, known, RESOURCES[i]);
    for (size_t i = 0; i < cluster->models.count; i++)
        PUSH(reader->arena, known,
             arena_format(reader->arena, OF_MODEL "%s", cluster->models.items[i].name));
    for (size_t i = 0; i < known.count; i++) {
        if (!strcasecmp(entry->string, known.items[i])) {
            limit->resource = i < COUNT_OF(RESOURCES) ? (fsim_resource)i : FSIM_GPUS;
            limit->model = i < COUNT_OF(RESOURCES) ? -1 : (int)(i - COUNT_OF(RESOURCES));
            return true;
        }
    }
    text_unknown(reader->error, "resource", entry->string, &known);
    return json_blame(reader, entry);
}

static bool read_scope(const struct json_reader *reader, const struct cluster *cluster, cJSON *item,
                       fsim_scope scope, limit_list *list)
{
    if (!json_read_caseless_map(reader, item))
        return false;
    cJSON *entry;
    cJSON_ArrayForEach (entry, item) {
        fsim_limit *limit = NEW(reader->arena, fsim_limit);
        limit->scope = scope;
        if (!read_resource(reader, cluster, entry, limit) ||
            !json_read_number(reader, entry, 0, LARGEST_LIMIT, &limit->most))
            return false;
        PUSH(reader->arena, *list, limit);
    }
    return true;
}

bool cluster_read_limits(const struct json_reader *reader, const struct cluster *cluster,
                         const cJSON *owner, const fsim_limits **limits)
{
    cJSON *item = json_get(owner, "limits");
    fsim_time wall = FSIM_NEVER;
    limit_list list = {0};
    if (!item)
        return true;
    if (!json_read_object(reader, item, KEYS, 0) ||
        !json_read_timer(reader, json_get(item, "wall"), &wall))
        return false;
    if (wall < FSIM_SECOND)
        return json_refuse(reader, json_get(item, "wall"), "must be 1s or more, or \"never\"");
    for (fsim_scope scope = FSIM_PER_JOB; scope <= FSIM_IN_TOTAL; scope++)
        if (!read_scope(reader, cluster, json_get(item, KEYS[scope]), scope, &list))
            return false;
    *limits = arena_copy(reader->arena, &(fsim_limits){wall, (int)list.count, list.items}, 1,
                         sizeof **limits);
    return true;
}
