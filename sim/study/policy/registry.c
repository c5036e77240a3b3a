#include "study/policy/registry.h"

#include "base/error.h"
#include "base/guard.h"
#include "base/unpack.h"
#include "study/policy/parameters.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

const struct option_spec REGISTRY_OPTIONS[] = {
    {"plugin", 0, "FILE.so", "load more modules; may be repeated"},
    {0},
};

#define BUILT_IN(entry) fsim_entry entry;
#include "modules.def"
#undef BUILT_IN

static fsim_entry *const BUILT_IN_ENTRIES[] = {
#define BUILT_IN(entry) entry,
#include "modules.def"
#undef BUILT_IN
};

/* The tables of the first release. Later ones only grow. */
#define SMALLEST_MODULE (offsetof(fsim_module, report) + sizeof(void *))
#define SMALLEST_PARAMETER (offsetof(fsim_parameter, choices) + sizeof(void *))

const fsim_module *registry_find(const struct registry *registry, const char *name)
{
    for (size_t i = 0; i < registry->modules.count; i++)
        if (!strcmp(registry->names.items[i], name))
            return registry->modules.items[i];
    return NULL;
}

static const fsim_parameter *copy_parameters(struct arena *arena, const fsim_module *module)
{
    VECTOR(fsim_parameter) copies = {0};
    const char *next = (const char *)module->parameters;
    for (bool more = true; more; next = more ? next + module->parameter_size : next) {
        fsim_parameter copy = {0};
        if (next)
            memcpy(&copy, next, module->parameter_size);
        PUSH(arena, copies, copy);
        more = copy.name;
    }
    return copies.items;
}

static bool has_known_sizes(const fsim_module *module)
{
    return module->size >= SMALLEST_MODULE && module->size <= sizeof *module &&
           module->parameter_size >= SMALLEST_PARAMETER &&
           module->parameter_size <= sizeof(fsim_parameter);
}

static bool add_module(struct arena *arena, struct registry *registry, const fsim_module *given,
                       fsim_error *error)
{
    if (!has_known_sizes(given)) {
        error_failure(error, "its module was built for another version of fleetsim");
        return error_remedy(error, "build it against the headers of fleetsim " FSIM_VERSION
                                   ", and begin the module with FSIM_MODULE");
    }
    fsim_module *module = memcpy(NEW(arena, fsim_module), given, given->size);
    if (!module->name || !parameter_is_word(module->name) || text_starts_with(module->name, "no-"))
        return error_failure(error, "a module's name must be lower-case letters, digits, '_' and "
                                    "'-', and may not begin with 'no-'");
    if (registry_find(registry, module->name))
        return error_failure(error, "there is a module '%s' already", module->name);
    module->parameters = copy_parameters(arena, module);
    module->summary = module->summary ? module->summary : "";
    PUSH(arena, registry->modules, module);
    PUSH(arena, registry->names, module->name);
    return parameters_check(arena, module, error);
}

static bool add_entry(struct arena *arena, struct registry *registry, fsim_entry *entry,
                      fsim_error *error)
{
    const fsim_module *const *modules = entry();
    if (!modules || !*modules)
        return error_failure(error, "it has no modules");
    for (; *modules; modules++)
        if (!add_module(arena, registry, *modules, error))
            return false;
    return true;
}

#ifdef WITHOUT_PLUGINS

static bool add_plugin(struct arena *arena, struct registry *registry, const char *path,
                       fsim_error *error)
{
    (void)arena, (void)registry, (void)path;
    error_input(error, "this static build cannot load plug-ins");
    return error_remedy(error, "use the fleetsim that 'make' builds, or put the plug-in's source "
                               "in policies/ and run 'make static' again");
}

#else

static void unload(void *library)
{
    dlclose(library);
}

static const char *checksum_of(struct arena *arena, const char *file, fsim_error *error)
{
    struct unpacker *unpacker = unpack_open(arena, file, error);
    if (!unpacker)
        return NULL;
    char block[4096];
    for (size_t size = sizeof block; size == sizeof block;)
        if (!unpack_read(unpacker, block, &size, error))
            return NULL;
    return unpack_checksum(arena, unpacker);
}

static bool add_plugin(struct arena *arena, struct registry *registry, const char *path,
                       fsim_error *error)
{
    if (access(path, R_OK))
        return error_input(error, "cannot read the plug-in: %s", strerror(errno));
    /* Without a slash, dlopen would search the system's folders and not this one. */
    const char *file = strchr(path, '/') ? path : arena_format(arena, "./%s", path);
    errno = 0;
    void *library = guard_unless_short(dlopen(file, RTLD_NOW | RTLD_LOCAL));
    if (!library)
        return error_failure(error, "cannot load the plug-in: %s", dlerror());
    arena_defer(arena, unload, library);
    struct plugin plugin = {path, checksum_of(arena, file, error), registry->modules.count};
    if (!plugin.checksum)
        return false;
    PUSH(arena, registry->plugins, plugin);
    union {
        void *symbol;
        fsim_entry *entry;
    } found = {dlsym(library, "fsim_plugin_v1")};
    if (found.symbol)
        return add_entry(arena, registry, found.entry, error);
    error_failure(error, "it has no fsim_plugin_v1: it is no plug-in for this version of fleetsim");
    return error_remedy(error, "end its source with FSIM_PLUGIN(&MODULE), and build it again");
}

#endif

const struct registry *registry_load(struct arena *arena, const settings *given, fsim_error *error)
{
    struct registry *registry = NEW(arena, struct registry);
    for (size_t i = 0; i < COUNT_OF(BUILT_IN_ENTRIES); i++)
        if (!add_entry(arena, registry, BUILT_IN_ENTRIES[i], error))
            return NULL;
    text_list paths = settings_all(arena, given, "plugin");
    for (size_t i = 0; i < paths.count; i++) {
        if (!add_plugin(arena, registry, paths.items[i], error)) {
            error_locate(error, paths.items[i], 0);
            return NULL;
        }
    }
    return registry;
}
