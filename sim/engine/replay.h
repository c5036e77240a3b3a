/* One replay of a workload under one stack. It names no policy and does no I/O: the modules are
 * handed in, and what happens is handed to an observer. */
#ifndef ENGINE_REPLAY_H
#define ENGINE_REPLAY_H

#include "engine/observer.h"
#include "engine/plugin/hooks.h"
#include "engine/resource/inventory.h"
#include "engine/workload/workload.h"

#include <stdatomic.h>

struct finding {
    const char *module, *name;
    int team; /* or FSIM_EVERY_TEAM */
    double value;
};

struct described_figure {
    const char *module;
    fsim_figure figure;
};

struct remark {
    const char *subject, *text;
};

struct deployed_lines {
    const fsim_module *module;
    const char *target, *text;
};

struct declaration {
    const fsim_module *module;
    unsigned traits;
};

/* What the modules had to say. */
struct findings {
    struct arena *arena;
    VECTOR(struct finding) figures;
    VECTOR(struct described_figure) described;
    VECTOR(struct deployed_lines) deployment;
    VECTOR(struct declaration) declared;
    VECTOR(struct remark) powerless; /* by module */
    text_list assumptions, warnings;
};

/* Those that one module has declared; or, with NULL, all. */
static inline unsigned findings_traits(const struct findings *findings, const fsim_module *module)
{
    unsigned traits = 0;
    for (size_t i = 0; i < findings->declared.count; i++)
        if (!module || findings->declared.items[i].module == module)
            traits |= findings->declared.items[i].traits;
    return traits;
}

struct replay_terms {
    const struct workload *workload;
    struct arrivals arrivals;
    const struct module_use *modules; /* with exactly one placer */
    size_t module_count;
    fsim_span window;   /* `to` may be FSIM_NEVER: the replay then lasts until its last job ends */
    bool names_devices; /* even where no GPU is split, and only the observers care */
    struct findings *findings;
    atomic_size_t *progress; /* counts arrivals; may be NULL */
};

struct replay;

/* Sets the modules up. The site lasts as long as the arena. */
struct replay *replay_create(struct arena *arena, const struct replay_terms *terms,
                             fsim_error *error);
const struct site *replay_site(const struct replay *replay);

/* A module's illegal answer abandons the work (see guard.h). The last interval is open-ended. */
void replay_run(struct replay *replay, const struct observer *observers, size_t count);

#endif
