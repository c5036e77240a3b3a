#include "traces/cluster/kube/namespaces.h"

#include <string.h>

#define NAME_LABEL "kubernetes.io/metadata.name"

struct search {
    struct inventory *inventory;
    const struct queues *queues;
    struct names *taken; /* the namespaces come first, numbered as `users` */
    VECTOR(struct tenant) users;
    bool *reached; /* by queue */
};

static void add_user(struct search *search, const char *space, size_t queue)
{
    if (!space || !*space)
        return;
    size_t number = (size_t)names_add(search->taken, space);
    bool is_new = number == search->users.count;
    if (is_new)
        PUSH(search->inventory->arena, search->users, (struct tenant){space, queue});
    if (is_new || search->users.items[number].queue == queue)
        search->reached[queue] = true;
    else
        inventory_omit(search->inventory, space,
                       "namespaces that use several ClusterQueues: each is put under its first");
}

static void follow_local_queues(struct search *search)
{
    struct arena *arena = search->inventory->arena;
    struct names *names = names_create(arena);
    size_t *places = NEW_ARRAY(arena, size_t, search->queues->all.count);
    for (size_t i = 0; i < search->queues->all.count; i++)
        if (!search->queues->all.items[i].is_cohort)
            places[names_add(names, search->queues->all.items[i].name)] = i;
    const object_list *locals = &search->inventory->objects[KIND_LOCAL_QUEUE];
    for (size_t i = 0; i < locals->count; i++) {
        int number = names_find(names, object_text(locals->items[i].spec, "clusterQueue"));
        if (number >= 0)
            add_user(search, locals->items[i].space, places[number]);
    }
}

static void follow_selector(struct search *search, size_t queue)
{
    const cJSON *selector = json_get(search->queues->all.items[queue].spec, "namespaceSelector");
    add_user(search, json_text(json_get(selector, "matchLabels"), NAME_LABEL), queue);
    const cJSON *test, *value;
    cJSON_ArrayForEach (test, json_get(selector, "matchExpressions"))
        if (!strcmp(object_text(test, "key"), NAME_LABEL) &&
            !strcmp(object_text(test, "operator"), "In"))
            cJSON_ArrayForEach (value, json_get(test, "values"))
                add_user(search, cJSON_GetStringValue(value), queue);
}

static const char *name_team(struct search *search, size_t at)
{
    const struct kueue_queue *queue = &search->queues->all.items[at];
    const char *name = queue->name;
    int number = names_find(search->taken, name);
    if (number >= 0 && (size_t)number < search->users.count &&
        search->users.items[number].queue == at)
        return name;
    while (names_find(search->taken, name) >= 0)
        name = arena_format(search->inventory->arena, "%s-%s", name,
                            queue->is_cohort ? "cohort" : "queue");
    names_add(search->taken, name);
    return name;
}

static void warn_of_unreached(const struct search *search)
{
    struct inventory *inventory = search->inventory;
    text_list names = {0};
    for (size_t i = 0; i < search->queues->all.count; i++)
        if (!search->queues->all.items[i].is_cohort && !search->reached[i])
            PUSH(inventory->arena, names, search->queues->all.items[i].name);
    if (names.count)
        text_note(inventory->arena, &inventory->warnings,
                  "no namespace is known to use %.300s, so each holds only the jobs of a team of "
                  "its own name; export the localqueues too, or read the trace with --team-label",
                  text_join(inventory->arena, &names, ", "));
}

struct naming naming_of(struct inventory *inventory, const struct queues *queues)
{
    struct arena *arena = inventory->arena;
    size_t count = queues->all.count;
    struct search search = {inventory, queues, names_create(arena),
                            .reached = NEW_ARRAY(arena, bool, count)};
    RESERVE(arena, search.users, count + 1);
    struct naming naming = {NEW_ARRAY(arena, const char *, count)};
    follow_local_queues(&search);
    for (size_t i = 0; i < count; i++)
        if (!search.reached[i])
            follow_selector(&search, i);
    warn_of_unreached(&search);
    for (int cohorts = 0; cohorts <= 1; cohorts++) /* a queue has first claim on a name */
        for (size_t i = 0; i < count; i++)
            if (queues->all.items[i].is_cohort == cohorts)
                naming.teams[i] = name_team(&search, i);
    for (size_t i = 0; i < search.users.count; i++)
        if (strcmp(search.users.items[i].space, naming.teams[search.users.items[i].queue]) != 0)
            PUSH(arena, naming.tenants, search.users.items[i]);
    return naming;
}
