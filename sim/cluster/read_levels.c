/* `levels` and `slowdown`. */
#include "base/error.h"
#include "base/limits.h"
#include "base/number.h"
#include "cluster/sections.h"

#include <strings.h>

#define LARGEST_SLOWDOWN 1000

static double *slowdown_at(struct cluster *cluster, const char *level)
{
    for (size_t i = 0; i < cluster->levels.count; i++)
        if (!strcasecmp(cluster->levels.items[i].name, level))
            return &cluster->levels.items[i].slowdown;
    return strcasecmp(level, "node") ? NULL : &cluster->node_slowdown;
}

static bool read_slowdown(const struct json_reader *reader, struct cluster *cluster,
                          const text_list *levels)
{
    cJSON *slowdown = json_get(reader->root, "slowdown");
    if (!json_read_caseless_map(reader, slowdown))
        return false;
    text_buffer stated = {0};
    cJSON *entry;
    cJSON_ArrayForEach (entry, slowdown) {
        double *factor = slowdown_at(cluster, entry->string);
        if (!factor) {
            text_unknown(reader->error, "level", entry->string, levels);
            return json_blame(reader, entry);
        }
        if (!json_read_number(reader, entry, 1, LARGEST_SLOWDOWN, factor))
            return false;
        text_append(reader->arena, &stated, "%s%s %s", stated.count ? ", " : "", entry->string,
                    number_format(*factor).text);
    }
    if (stated.count)
        text_note(reader->arena, &cluster->assumptions,
                  "A job that is spread wider than it needs runs longer by these factors: %s.",
                  stated.items);
    return true;
}

bool cluster_read_levels(const struct json_reader *reader, struct cluster *cluster)
{
    const cJSON *item = json_get(reader->root, "levels");
    text_list levels = {0};
    if (!json_read_texts(reader, item, &levels))
        return false;
    if (levels.count > MAX_LEVELS)
        return json_refuse(reader, item, "passes the limit of %d levels", MAX_LEVELS);
    for (size_t i = 0; i < levels.count; i++) {
        if (slowdown_at(cluster, levels.items[i])) {
            json_refuse(reader, item, "'%s' is a level already", levels.items[i]);
            return error_remedy(reader->error,
                                "name each level above the node once, outermost first");
        }
        PUSH(reader->arena, cluster->levels, (struct level){levels.items[i], 1});
    }
    PUSH(reader->arena, levels, "node");
    return read_slowdown(reader, cluster, &levels);
}
