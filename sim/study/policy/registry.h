/* The modules that a stack can name: those built in, and those of plug-ins. */
#ifndef STUDY_POLICY_REGISTRY_H
#define STUDY_POLICY_REGISTRY_H

#include "base/settings.h"
#include "fleetsim/policy.h"

/* --plugin */
extern const struct option_spec REGISTRY_OPTIONS[];

struct plugin {
    const char *path, *checksum;
    size_t first_module; /* its own are those from here up to the next plug-in's */
};

/* Each module and its parameters are copies at this version's full size, and `parameters` is never
 * NULL. */
struct registry {
    VECTOR(const fsim_module *) modules;
    text_list names;
    VECTOR(struct plugin) plugins;
};

/* Plug-ins stay loaded as long as the arena lasts. */
const struct registry *registry_load(struct arena *arena, const settings *given, fsim_error *error);

/* NULL if there is none. */
const fsim_module *registry_find(const struct registry *registry, const char *name);

#endif
