/* The `limits` of QOS and associations. */
#include "base/hostlist.h"
#include "base/number.h"
#include "traces/cluster/slurm/site.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *keys, *scope;
    bool counts_jobs;
} LIMITS[] = {
    {"MaxTRES/MaxTRESPerJob", "per_job"},
    {"MaxTRESPU/MaxTRESPerUser", "per_user"},
    {"MaxJobs/MaxJobsPU/MaxJobsPerUser", "per_user", true},
    {"MaxTRESPA/MaxTRESPerAccount", "per_team"},
    {"MaxJobsPA/MaxJobsPerAccount", "per_team", true},
    {"GrpTRES", "total"},
    {"GrpJobs", "total", true},
};

#define WALL "MaxWall/MaxWallDurationPerJob"
#define TYPED_GPU "gres/gpu:"
#define LARGEST_LIMIT 1e9

static cJSON *object_at(cJSON *parent, const char *key)
{
    cJSON *found = json_get(parent, key);
    return found ? found : json_add_object(parent, key);
}

cJSON *slurm_limits_at(struct slurm_site *site, cJSON *owner, const char *scope)
{
    site->has_limits = true;
    cJSON *limits = object_at(owner, "limits");
    return scope ? object_at(limits, scope) : limits;
}

static bool is_installed(const struct slurm_site *site, const char *type)
{
    for (size_t i = 0; i < site->machines.count; i++) {
        const struct machine *machine = &site->machines.items[i];
        for (size_t at = 0; machine->parts.count && at < machine->gpus.count; at++)
            if (!strcmp(machine->gpus.items[at].type, type))
                return true;
    }
    return false;
}

/* NULL for a resource that the cluster file does not know. */
static const char *resource_of(const struct slurm_site *site, const char *tres)
{
    static const struct setting PLAIN[] = {
        {"cpu", "cpus"}, {"mem", "mem_gb"}, {"node", "nodes"}, {"gres/gpu", "gpus"}};
    for (size_t i = 0; i < COUNT_OF(PLAIN); i++)
        if (!strcasecmp(tres, PLAIN[i].name))
            return PLAIN[i].value;
    for (size_t i = 0; !strncasecmp(tres, TYPED_GPU, strlen(TYPED_GPU)) && i < site->models.count;
         i++) {
        const struct setting *model = &site->models.items[i];
        if (!strcasecmp(tres + strlen(TYPED_GPU), model->name) && is_installed(site, model->name))
            return arena_format(site->arena, "gpus:%s", model->value);
    }
    return NULL;
}

/* sacctmgr shortens large counts too, as in cpu=2K. */
bool slurm_read_amount(const struct slurm_site *site, const struct field *part, double *amount)
{
    if (!part)
        return true;
    bool is_memory = is_spelt(part->key, "mem");
    if (!is_memory && !strpbrk(part->value, "KMG"))
        return field_number(part, amount, site->error);
    bool read = field_gigabytes(part, amount, site->error);
    *amount *= is_memory ? 1 : pow(1024, 3);
    return read;
}

/* The partition whose QOS this is; else NULL. */
static const char *partition_under(const struct slurm_site *site, const char *qos)
{
    for (size_t i = 0; i < site->partitions.count; i++)
        if (!strcmp(record_text(&site->partitions.items[i], "QOS"), qos))
            return site->partitions.items[i].fields.items[0].value;
    return NULL;
}

static bool is_in(const cJSON *group, const char *partition)
{
    const cJSON *each;
    cJSON_ArrayForEach (each, json_get(group, "partitions"))
        if (partition && !strcmp(each->valuestring, partition))
            return true;
    return !partition;
}

/* Under the flag Relative a limit is a percentage: of the QOS's partition, or else of the cluster.
 * NAN if the nodes do not say how much they have. */
static double relative_limit(const struct slurm_site *site, const char *qos, const char *resource,
                             double percent)
{
    const char *partition = partition_under(site, qos);
    const char *model = strchr(resource, ':');
    double total = 0;
    const cJSON *group;
    cJSON_ArrayForEach (group, json_get(site->document, "nodes")) {
        const char *own = json_text(group, "model");
        text_list names = {0};
        if (is_in(group, partition) && (!model || (own && !strcmp(own, model + 1))) &&
            hostlist_expand(site->arena, json_text(group, "names"), &names, site->error))
            total +=
                (double)names.count *
                (!strcmp(resource, "nodes") ? 1 : json_number(group, model ? "gpus" : resource));
    }
    double most = total * fmin(percent, 100) / 100;
    return !strcmp(resource, "mem_gb") ? most : floor(most);
}

static void set_limit(struct slurm_site *site, cJSON *owner, const char *scope,
                      const char *resource, double most)
{
    cJSON *limits = slurm_limits_at(site, owner, scope);
    cJSON_DeleteItemFromObject(limits, resource);
    json_add_number(limits, resource, fmin(most, LARGEST_LIMIT));
}

static bool add_tres(struct slurm_site *site, const struct field *field, const char *scope,
                     bool is_relative, cJSON *owner)
{
    struct record parts = field_parts(site->arena, field);
    for (size_t i = 0; i < parts.fields.count; i++) {
        const struct field *part = &parts.fields.items[i];
        const char *resource = resource_of(site, part->key);
        double most = 0;
        if (!strcmp(part->value, "-1"))
            continue;
        if (resource && !slurm_read_amount(site, part, &most))
            return field_blame(field, site->error);
        if (resource && is_relative) /* a bare amount of memory was taken for MiB */
            most = relative_limit(site, json_text(owner, "name"), resource,
                                  is_spelt(part->key, "mem") ? most * 1024 : most);
        if (resource && !isnan(most))
            set_limit(site, owner, scope, resource, most);
        else
            config_omit(site->config, json_text(owner, "name"), "%s of %s", field->key, part->key);
        if (is_spelt(part->key, "node") && strcmp(scope, "per_job") != 0)
            config_omit(site->config, json_text(owner, "name"),
                        "that jobs on one node count once towards a limit on nodes");
    }
    return true;
}

static bool is_limit(const char *key)
{
    return !strncasecmp(key, "Grp", 3) || !strncasecmp(key, "Max", 3) ||
           !strncasecmp(key, "Min", 3);
}

static bool is_modelled(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++)
        if (is_spelt(key, LIMITS[i].keys))
            return true;
    return is_spelt(key, WALL);
}

static bool are_enforced(const struct record *config)
{
    const char *key = "AccountingStorageEnforce";
    return !(config->fields.count + config->under->fields.count) ||
           record_has_word(config, key, "limits") || record_has_word(config, key, "safe") ||
           record_has_word(config, key, "all");
}

static void note_the_rest(struct slurm_site *site, const struct record *record, const char *name)
{
    for (size_t i = 0; i < record->fields.count; i++) {
        const char *key = record->fields.items[i].key;
        if (!is_limit(key) || !record_field(record, key))
            continue;
        if (!are_enforced(site->config->config))
            text_note(site->arena, &site->config->warnings,
                      "the limits of QOS and associations are left out, since "
                      "AccountingStorageEnforce does not have 'limits'");
        else if (!is_modelled(key))
            config_omit(site->config, name, "%s", key);
    }
}

bool slurm_import_limits(struct slurm_site *site, const struct record *record, cJSON *owner)
{
    note_the_rest(site, record, json_text(owner, "name"));
    if (!are_enforced(site->config->config))
        return true;
    bool is_relative = record_has_word(record, "Flags", "Relative");
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        const struct field *field = record_field(record, LIMITS[i].keys);
        double jobs = 0;
        if (LIMITS[i].counts_jobs ? !field_number(field, &jobs, site->error)
                                  : !add_tres(site, field, LIMITS[i].scope, is_relative, owner))
            return false;
        if (field && LIMITS[i].counts_jobs)
            set_limit(site, owner, LIMITS[i].scope, "jobs", jobs);
    }
    return slurm_import_wall(site, record_field(record, WALL), owner);
}

bool slurm_import_wall(struct slurm_site *site, const struct field *field, cJSON *owner)
{
    fsim_time wall = 0;
    if (!field_duration(field, FSIM_MINUTE, &wall, site->error))
        return false;
    if (wall >= FSIM_SECOND)
        json_add_text(slurm_limits_at(site, owner, NULL), "wall", duration_format(wall).text);
    return true;
}
