#include "traces/transform/pseudonyms.h"

#include "base/hostlist.h"

static const char *const STEMS[ALIAS_KIND_COUNT] = {
    [ALIAS_USER] = "user", [ALIAS_TEAM] = "team",     [ALIAS_PARTITION] = "partition",
    [ALIAS_NODE] = "node", [ALIAS_DOMAIN] = "domain", [ALIAS_RESERVATION] = "reservation",
    [ALIAS_QOS] = "qos",
};

struct aliases *aliases_create(struct arena *arena)
{
    struct aliases *aliases = NEW(arena, struct aliases);
    aliases->arena = arena;
    for (int kind = 0; kind < ALIAS_KIND_COUNT; kind++)
        aliases->originals[kind] = names_create(arena);
    return aliases;
}

static const char *alias_in(struct arena *arena, struct aliases *aliases, enum alias_kind kind,
                            const char *name)
{
    return *name ? arena_format(arena, "%s%d", STEMS[kind],
                                names_add(aliases->originals[kind], name) + 1)
                 : "";
}

const char *alias_of(struct aliases *aliases, enum alias_kind kind, const char *name)
{
    return alias_in(aliases->arena, aliases, kind, name);
}

const char *alias_of_hosts(struct aliases *aliases, const char *list)
{
    struct arena *scratch = arena_child(aliases->arena);
    text_list hosts = {0};
    fsim_error unreadable;
    if (!*list || !hostlist_expand(scratch, list, &hosts, &unreadable))
        hosts.count = 0;
    for (size_t i = 0; i < hosts.count; i++)
        hosts.items[i] = alias_in(scratch, aliases, ALIAS_NODE, hosts.items[i]);
    const char *alias =
        hosts.count ? arena_text(aliases->arena, hostlist_compress(scratch, &hosts)) : "";
    arena_destroy(scratch);
    return alias;
}
