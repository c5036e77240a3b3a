#include "traces/cluster/not_modelled.h"

#include "base/names.h"

enum { NAMES_SHOWN = 3 };

struct omissions {
    struct arena *arena;
    struct names *whats;
    VECTOR(struct names *) names; /* numbered as `whats` */
};

struct omissions *omissions_create(struct arena *arena)
{
    struct omissions *omissions = NEW(arena, struct omissions);
    *omissions = (struct omissions){arena, names_create(arena)};
    return omissions;
}

void omissions_add(struct omissions *omissions, const char *name, const char *what)
{
    size_t number = (size_t)names_add(omissions->whats, what);
    if (number == omissions->names.count)
        PUSH(omissions->arena, omissions->names, names_create(omissions->arena));
    if (name)
        names_add(omissions->names.items[number], name);
}

static const char *with_names(struct arena *arena, const char *what, const struct names *names)
{
    int count = names_count(names);
    text_buffer text = {0};
    text_append(arena, &text, "%s", what);
    for (int i = 0; i < count && i < NAMES_SHOWN; i++)
        text_append(arena, &text, "%s%s", i ? ", " : " (", names_text(names, i));
    if (count > NAMES_SHOWN)
        text_append(arena, &text, " and %d more", count - NAMES_SHOWN);
    text_append(arena, &text, "%s", count ? ")" : "");
    return text.items;
}

text_list omissions_list(const struct omissions *omissions)
{
    text_list list = {0};
    for (size_t i = 0; i < omissions->names.count; i++)
        PUSH(omissions->arena, list,
             with_names(omissions->arena, names_text(omissions->whats, (int)i),
                        omissions->names.items[i]));
    return list;
}
