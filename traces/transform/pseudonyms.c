#include "traces/transform/pseudonyms.h"

#include "base/hostlist.h"

#include <string.h>

static const char *const STEMS[ALIAS_KIND_COUNT] = {
    [ALIAS_USER] = "user", [ALIAS_TEAM] = "team",       [ALIAS_PARTITION] = "partition",
    [ALIAS_NODE] = "node", [ALIAS_DOMAIN] = "domain",   [ALIAS_RESERVATION] = "reservation",
    [ALIAS_QOS] = "qos",   [ALIAS_FEATURE] = "feature", [ALIAS_ARRAY] = "array",
    [ALIAS_NAME] = "name",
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

const char *alias_of_list(struct aliases *aliases, enum alias_kind kind, const char *names)
{
    text_list parts = text_split(aliases->arena, names, ',');
    for (size_t i = 0; i < parts.count; i++)
        parts.items[i] = alias_of(aliases, kind, parts.items[i]);
    return text_join(aliases->arena, &parts, ",");
}

const char *alias_of_constraint(struct aliases *aliases, const char *constraint)
{
    static const char OPERATORS[] = "&|,[]()! *";
    struct arena *arena = aliases->arena;
    text_buffer text = {0};
    for (const char *at = constraint; *at;) {
        size_t length = strcspn(at, OPERATORS);
        if (length) {
            text_append(arena, &text, "%s",
                        alias_of(aliases, ALIAS_FEATURE, arena_text_n(arena, at, length)));
        } else {
            length = 1 + (*at == '*' ? strspn(at + 1, "0123456789") : 0);
            text_append_n(arena, &text, at, length);
        }
        at += length;
    }
    return text.items ? text.items : "";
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
