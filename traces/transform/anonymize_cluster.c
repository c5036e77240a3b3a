#include "base/guard.h"
#include "base/json_reader.h"
#include "base/number.h"
#include "traces/transform/anonymize.h"

#include <string.h>
#include <strings.h>

/* Where the cluster file holds names: the key of an entry in one of its lists. */
static const struct {
    const char *list, *key;
    enum alias_kind kind;
} PLACES[] = {
    {"nodes", "names", ALIAS_NODE},         {"nodes", "partitions", ALIAS_PARTITION},
    {"nodes", "location", ALIAS_DOMAIN},    {"teams", "name", ALIAS_TEAM},
    {"teams", "parent", ALIAS_TEAM},        {"teams", "users", ALIAS_USER},
    {"outages", "nodes", ALIAS_NODE},       {"reservations", "name", ALIAS_RESERVATION},
    {"reservations", "nodes", ALIAS_NODE},  {"reservations", "teams", ALIAS_TEAM},
    {"reservations", "users", ALIAS_USER},  {"partitions", "name", ALIAS_PARTITION},
    {"partitions", "qos", ALIAS_QOS},       {"qos", "name", ALIAS_QOS},
    {"qos", "preempts", ALIAS_QOS},         {"nodes", "features", ALIAS_FEATURE},
    {"flavors", "features", ALIAS_FEATURE}, {"flavors", "name", ALIAS_FEATURE},
    {"teams", "flavors", ALIAS_FEATURE},
};

/* The endings of the names of a module's parameters that take names. */
static const struct {
    const char *singular, *plural;
    enum alias_kind kind;
} PARAMETERS[] = {
    {"node", "nodes", ALIAS_NODE}, {"partition", "partitions", ALIAS_PARTITION},
    {"team", "teams", ALIAS_TEAM}, {"account", "accounts", ALIAS_TEAM},
    {"user", "users", ALIAS_USER},
};

/* `names` may be several, between separators. */
static const char *rename_list(struct aliases *aliases, enum alias_kind kind, const char *names,
                               const char *separator)
{
    text_list parts = text_split(aliases->arena, names, *separator);
    for (size_t i = 0; i < parts.count; i++) {
        const char *name = parts.items[i];
        if (kind != ALIAS_NODE)
            parts.items[i] = alias_of(aliases, kind, name);
        else if (strcasecmp(name, "all") != 0 || names_find(aliases->originals[kind], name) >= 0)
            parts.items[i] = alias_of_hosts(aliases, name);
    }
    return text_join(aliases->arena, &parts, separator);
}

static void set_text(cJSON *parent, cJSON *item, const char *text)
{
    cJSON *replacement = guard_allocated(cJSON_CreateString(text));
    replacement->string = item->string;
    item->string = NULL;
    cJSON_ReplaceItemViaPointer(parent, item, replacement);
}

/* A name, an object with a name, or a list of those. */
static void rename_item(struct aliases *aliases, enum alias_kind kind, cJSON *parent, cJSON *item)
{
    fsim_error no_text;
    const char *name = NULL;
    if (cJSON_IsArray(item)) {
        for (cJSON *entry = item->child, *next; entry; entry = next) {
            next = entry->next;
            rename_item(aliases, kind, item, entry);
        }
    } else if (cJSON_IsObject(item)) {
        rename_item(aliases, kind, item, json_get(item, "name"));
    } else if (json_read_text(&(struct json_reader){aliases->arena, &no_text}, item, &name) &&
               name) {
        bool listed = kind == ALIAS_NODE || ((kind == ALIAS_PARTITION || kind == ALIAS_FEATURE) &&
                                             !cJSON_IsArray(parent));
        set_text(parent, item,
                 listed ? rename_list(aliases, kind, name, ",") : alias_of(aliases, kind, name));
    }
}

static const char *rename_parameter(struct aliases *aliases, const char *parameter)
{
    const char *sign = strchr(parameter, '=');
    if (!sign)
        return parameter;
    const char *key =
        text_trim(arena_text_n(aliases->arena, parameter, (size_t)(sign - parameter)));
    for (size_t i = 0; i < COUNT_OF(PARAMETERS); i++) {
        enum alias_kind kind = PARAMETERS[i].kind;
        double count; /* as in add:nodes=16; or a flag, as in whole_nodes=true */
        bool is_no_name = (number_parse(sign + 1, &count) || !strcasecmp(sign + 1, "true") ||
                           !strcasecmp(sign + 1, "false")) &&
                          names_find(aliases->originals[kind], sign + 1) < 0;
        bool takes_names = text_ends_with(key, PARAMETERS[i].singular) ||
                           text_ends_with(key, PARAMETERS[i].plural);
        if (takes_names && !is_no_name && !strstr(key, "per_") && !strstr(key, "max_"))
            return arena_format(aliases->arena, "%s=%s", key,
                                rename_list(aliases, kind, sign + 1, "/"));
    }
    return parameter;
}

static const char *rename_stack(struct aliases *aliases, const char *stack)
{
    text_list modules = text_split(aliases->arena, stack, '+');
    for (size_t i = 0; i < modules.count; i++) {
        text_list parameters = text_split(aliases->arena, modules.items[i], ',');
        for (size_t j = 0; j < parameters.count; j++)
            parameters.items[j] = rename_parameter(aliases, parameters.items[j]);
        modules.items[i] = text_join(aliases->arena, &parameters, ",");
    }
    return text_join(aliases->arena, &modules, "+");
}

static void remove_descriptions(cJSON *item)
{
    if (cJSON_IsObject(item))
        cJSON_DeleteItemFromObject(item, "description");
    for (cJSON *child = item->child; child; child = child->next)
        remove_descriptions(child);
}

const cJSON *anonymize_cluster(struct aliases *aliases, const struct cluster *cluster)
{
    cJSON *document = json_own(aliases->arena, cJSON_Duplicate(cluster->document, true));
    remove_descriptions(document);
    cJSON_DeleteItemFromObject(document, "not_modelled");
    cJSON_DeleteItemFromObject(document, "kueue_objects");
    cJSON_DeleteItemFromObject(document, "classes"); /* the trace now states every job's */
    for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
        const cJSON *list = json_get(document, PLACES[i].list);
        for (cJSON *entry = list ? list->child : NULL; entry; entry = entry->next)
            rename_item(aliases, PLACES[i].kind, entry, json_get(entry, PLACES[i].key));
    }
    cJSON *policies = json_get(document, "policies");
    for (cJSON *stack = policies ? policies->child : NULL, *next; stack; stack = next) {
        next = stack->next;
        if (cJSON_IsString(stack))
            set_text(policies, stack, rename_stack(aliases, stack->valuestring));
    }
    return document;
}
