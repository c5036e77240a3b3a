/* Neutral names for a site's own, the same in its trace and in its cluster file. */
#ifndef TRACES_TRANSFORM_PSEUDONYMS_H
#define TRACES_TRANSFORM_PSEUDONYMS_H

#include "base/names.h"
#include "base/text.h"

enum alias_kind {
    ALIAS_USER,
    ALIAS_TEAM,
    ALIAS_PARTITION,
    ALIAS_NODE,
    ALIAS_DOMAIN,
    ALIAS_RESERVATION,
    ALIAS_QOS,
    ALIAS_FEATURE,
    ALIAS_ARRAY,
    ALIAS_NAME,
    ALIAS_KIND_COUNT
};

struct aliases {
    struct arena *arena;
    struct names *originals[ALIAS_KIND_COUNT];
};

struct aliases *aliases_create(struct arena *arena);

/* user1, user2 and so on, in the order of asking. An empty name stays empty. */
const char *alias_of(struct aliases *aliases, enum alias_kind kind, const char *name);

/* Of each of the names between commas. */
const char *alias_of_list(struct aliases *aliases, enum alias_kind kind, const char *names);

/* The constraint with its operators and counts as they are. */
const char *alias_of_constraint(struct aliases *aliases, const char *constraint);

/* A host list of the aliases of a host list's names; empty if it cannot be read. */
const char *alias_of_hosts(struct aliases *aliases, const char *list);

#endif
