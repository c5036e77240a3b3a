#include "traces/cluster/slurm/config.h"

#include "base/error.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum topic topic_of_key(const char *key)
{
    static const char *const KEYS[] = {"NodeName",        "NodeSet",   "PartitionName",
                                       "SwitchName",      "BlockName", "ReservationName",
                                       "AggregatedBlock", "RingName",  "TorusName"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (!strcasecmp(key, KEYS[i]))
            return (enum topic)i;
    return TOPIC_COUNT;
}

void config_omit(struct config *config, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *what = arena_vformat(config->arena, format, arguments);
    va_end(arguments);
    omissions_add(config->omissions, name, what);
}

void config_compare(struct config *config, const struct record *record, const char *keys)
{
    text_list each = text_split(config->arena, keys, '/');
    for (size_t i = 0; record->under && i < each.count; i++) {
        const struct field *stated = record_field(record, each.items[i]);
        const struct field *running = record_field(record->under, each.items[i]);
        if (stated && running && strcasecmp(stated->value, running->value) != 0)
            text_note(config->arena, &config->warnings,
                      "%s:%ld has %s=%s, which is used; %s:%ld has %s", stated->path, stated->line,
                      stated->key, stated->value, running->path, running->line, running->value);
    }
}

static int release_of(const char *version)
{
    if (fnmatch("[0-9][0-9].[0-9][0-9]*", version, 0) != 0)
        return 0;
    const char digits[] = {version[0], version[1], version[3], version[4], '\0'};
    return (int)strtol(digits, NULL, 10);
}

int config_release(const struct config *config)
{
    const record_list *nodes = &config->records[SOURCE_DUMP][TOPIC_NODE];
    int release = release_of(record_text(config->config, "SLURM_VERSION"));
    for (size_t i = 0; i < nodes->count; i++) {
        int own = release_of(record_text(&nodes->items[i], "Version"));
        release = own > release ? own : release;
    }
    return release;
}

bool config_of_cluster(const struct config *config, enum topic topic, record_list *records)
{
    const record_list *all = &config->records[SOURCE_DUMP][topic];
    const char *stated = record_text(config->config, "ClusterName");
    const char *name = stated;
    const struct field *other = NULL;
    for (size_t i = 0; i < all->count; i++) {
        const struct record *record = &all->items[i];
        const struct field *cluster = record_field(record, "Cluster");
        name = !*name && cluster ? cluster->value : name;
        if (!cluster || !strcasecmp(cluster->value, name))
            PUSH(config->arena, *records, *record);
        else
            other = cluster;
    }
    if (!other || (*stated && records->count))
        return true;
    error_input(config->error, "'%s' is not the cluster '%s'", other->value, name);
    error_remedy(config->error, "run sacctmgr with cluster=NAME, or give that ClusterName in "
                                "slurm.conf");
    return field_blame(other, config->error);
}
