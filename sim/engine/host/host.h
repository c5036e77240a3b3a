/* The calls that modules make, each checked so that a faulty plug-in cannot corrupt a replay. */
#ifndef ENGINE_HOST_HOST_H
#define ENGINE_HOST_HOST_H

#include "engine/plugin/hooks.h"

fsim_host host_table(const fsim_census *census);

/* Each of these fills in its own part of the table. */
void host_add_facts(fsim_host *host);
void host_add_actions(fsim_host *host);
void host_add_select(fsim_host *host);
void host_add_reporting(fsim_host *host);

static inline struct module *module_of(const fsim_host *host)
{
    return (struct module *)host;
}

static inline struct replay *replay_of(const fsim_host *host)
{
    return module_of(host)->replay;
}

static inline void host_require(const fsim_host *host, bool condition, const char *what)
{
    if (!condition)
        module_fault(module_of(host), what);
}

static inline void host_require_index(const fsim_host *host, int index, int count)
{
    host_require(host, index >= 0 && index < count, "used an index that is out of range");
}

void host_require_setup(const fsim_host *host);

#endif
