#include "traces/cluster/kube/fields.h"

#include "base/error.h"

#include <string.h>

/* The fields, of every version of the API, each between spaces. */
static const char CLUSTER_QUEUE[] =
    " resourceGroups cohort cohortName queueingStrategy namespaceSelector flavorFungibility "
    "preemption admissionChecks admissionChecksStrategy stopPolicy fairSharing admissionScope ";

static const char *const SPECS[KIND_COUNT] = {
    [KIND_CLUSTER_QUEUE] = CLUSTER_QUEUE,
    [KIND_COHORT] = " parent parentName resourceGroups fairSharing ",
    [KIND_FLAVOR] = " nodeLabels nodeTaints tolerations topologyName ",
    [KIND_LOCAL_QUEUE] = " clusterQueue stopPolicy fairSharing ",
    [KIND_TOPOLOGY] = " levels ",
};

static const char OBJECT[] = " apiVersion kind metadata spec status ";

/* What lies within a spec, and is read. */
static const struct section {
    const char *key, *fields;
    bool is_list;
} SECTIONS[] = {
    {"resourceGroups", " coveredResources flavors ", true},
    {"flavors", " name resources ", true},
    {"resources", " name nominalQuota borrowingLimit lendingLimit ", true},
    {"levels", " nodeLabel ", true},
    {"preemption", " reclaimWithinCohort borrowWithinCohort withinClusterQueue "},
    {"fairSharing", " weight "},
    {"namespaceSelector", " matchLabels matchExpressions "},
};

struct check {
    struct inventory *inventory;
    const struct object *object;
    const char *spec; /* its fields */
};

static bool is_known_elsewhere(const struct check *check, const char *spaced)
{
    bool is_known = strcasestr(check->spec, spaced) || strcasestr(OBJECT, spaced);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        is_known |= strcasestr(SECTIONS[i].fields, spaced) != NULL;
    return is_known;
}

static bool check_fields(const struct check *check, const cJSON *parent, const char *fields);

static bool check_section(const struct check *check, const cJSON *item)
{
    const struct section *section = SECTIONS;
    while (section < SECTIONS + COUNT_OF(SECTIONS) && strcmp(section->key, item->string) != 0)
        section++;
    if (!strcmp(item->string, "spec"))
        return check_fields(check, item, check->spec);
    if (section == SECTIONS + COUNT_OF(SECTIONS))
        return true;
    if (!section->is_list)
        return check_fields(check, item, section->fields);
    if (!cJSON_IsArray(item))
        return json_refuse(check->object->file, item, "is no list: begin each entry with '- '");
    for (const cJSON *entry = item->child; entry; entry = entry->next)
        if (!check_fields(check, entry, section->fields))
            return false;
    return true;
}

static bool check_fields(const struct check *check, const cJSON *parent, const char *fields)
{
    struct inventory *inventory = check->inventory;
    if (!cJSON_IsObject(parent))
        return json_refuse(check->object->file, parent, "is no mapping of fields to values");
    for (const cJSON *item = parent->child; item; item = item->next) {
        const char *spaced = arena_format(inventory->arena, " %.100s ", item->string);
        if (strstr(fields, spaced)) {
            if (!check_section(check, item))
                return false;
        } else if (is_known_elsewhere(check, spaced)) {
            json_refuse(check->object->file, item, "is no field here");
            return error_remedy(inventory->error, "mind its indent and letter case; here go%.*s",
                                (int)strlen(fields) - 1, fields);
        } else {
            inventory_omit(
                inventory, check->object->name,
                arena_format(inventory->arena, "the unknown field %.100s", item->string));
        }
    }
    return true;
}

bool fields_check(struct inventory *inventory, enum kind kind, const struct object *object)
{
    struct check check = {inventory, object, SPECS[kind]};
    return !check.spec || check_fields(&check, object->item, OBJECT);
}
