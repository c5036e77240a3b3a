#include "study/run/plugin_check.h"

#include "base/error.h"
#include "study/policy/alike_check.h"
#include "study/run/parallel.h"

struct suspect {
    const struct stack *stack;
    size_t position; /* among the modules that the engine is given */
    const char *path;
};

struct checks {
    const struct comparison *comparison;
    struct arrivals arrivals;
    VECTOR(struct suspect) suspects;
};

/* NULL for a built-in module. */
static const char *plugin_of(const struct registry *registry, const fsim_module *module)
{
    const char *path = NULL;
    size_t index = 0;
    while (index < registry->modules.count && registry->modules.items[index] != module)
        index++;
    for (size_t i = 0; i < registry->plugins.count && index < registry->modules.count; i++)
        if (registry->plugins.items[i].first_module <= index)
            path = registry->plugins.items[i].path;
    return path;
}

static void add_suspects(struct arena *arena, struct checks *checks, const struct stack *stack)
{
    struct module_use uses[MAX_MODULES];
    size_t count = stack_for_engine(stack, uses);
    for (size_t i = 0; i < count; i++) {
        const char *path = plugin_of(checks->comparison->study->registry, uses[i].module);
        if (path && alike_check_applies(uses[i].module))
            PUSH(arena, checks->suspects, (struct suspect){stack, i, path});
    }
}

static bool check_one(void *context, size_t index, struct arena *arena, fsim_error *error)
{
    const struct checks *checks = context;
    const struct suspect *suspect = &checks->suspects.items[index];
    struct module_use uses[MAX_MODULES];
    struct replay_terms terms = {.workload = checks->comparison->workload,
                                 .arrivals = checks->arrivals,
                                 .modules = uses,
                                 .module_count = stack_for_engine(suspect->stack, uses),
                                 .window = checks->comparison->window};
    return alike_check(arena, terms, suspect->position, error) ||
           error_locate(error, suspect->path, 0);
}

bool plugin_check(struct arena *arena, const struct comparison *comparison,
                  struct arrivals arrivals, fsim_error *error)
{
    const struct study *study = comparison->study;
    if (!study->checks_plugins || !study->registry->plugins.count)
        return true;
    struct checks checks = {comparison, arrivals};
    for (size_t i = 0; i < comparison->policy_set->stacks.count; i++)
        add_suspects(arena, &checks, &comparison->policy_set->stacks.items[i]);
    struct parallel_work work = {checks.suspects.count, (int)study->threads, &checks, check_one};
    return !work.count || parallel_run(arena, &work, error);
}
