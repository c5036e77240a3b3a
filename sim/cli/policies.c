#include "base/error.h"
#include "base/json.h"
#include "cli/command.h"
#include "report/text/table.h"
#include "study/policy/parameters.h"
#include "study/policy/registry.h"
#include "study/results/envelope.h"

#include <stdio.h>
#include <string.h>

enum { POLICIES_FORMAT = 1, SETTING_COLUMNS = 28 };

static const struct option_spec OPTIONS[] = {
    {"json", 0, NULL, "print the modules as JSON"},
    {0},
};

static void describe_as_json(struct arena *arena, const fsim_module *module, cJSON *modules)
{
    cJSON *object = json_add_object(modules, NULL);
    json_add_text(object, "name", module->name);
    json_add_text(object, "summary", module->summary);
    cJSON *parameters = json_add_array(object, "parameters");
    for (const fsim_parameter *parameter = module->parameters; parameter->name; parameter++) {
        cJSON *entry = json_add_object(parameters, NULL);
        json_add_text(entry, "name", parameter->name);
        json_add_text(entry, "default", parameter->initial);
        json_add_text(entry, "takes", parameter_domain(arena, parameter));
        json_add_text(entry, "help", parameter->help);
    }
}

static void describe(struct arena *arena, const fsim_module *module, bool fully, text_buffer *out)
{
    text_paragraph(arena, out, arena_format(arena, "%-12s ", module->name), module->summary);
    for (const fsim_parameter *parameter = module->parameters; parameter->name; parameter++) {
        const char *initial = text_printable(arena, parameter->initial);
        const char *setting = arena_format(arena, "%s=%s", parameter->name, initial);
        const char *help = fully ? arena_format(arena, "%s; %s", parameter->help,
                                                parameter_domain(arena, parameter))
                                 : parameter->help;
        bool fits = strlen(setting) <= SETTING_COLUMNS;
        if (!fits)
            text_paragraph(arena, out, "  ", setting);
        text_paragraph(arena, out,
                       arena_format(arena, "  %-*s ", SETTING_COLUMNS, fits ? setting : ""), help);
    }
}

static bool run(struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const struct registry *registry = registry_load(arena, &invocation->given, error);
    if (!registry)
        return false;
    bool named = invocation->operands.count;
    const text_list *names = named ? &invocation->operands : &registry->names;
    cJSON *document = document_create(arena, POLICIES_FORMAT);
    cJSON *modules = json_add_array(document, "modules");
    text_buffer out = {0};
    for (size_t i = 0; i < names->count; i++) {
        const fsim_module *module = registry_find(registry, names->items[i]);
        if (!module) {
            text_unknown(error, "module", names->items[i], &registry->names);
            return !*error->remedy && error_remedy(error, "leave the name out to list them all");
        }
        text_append(arena, &out, "%s", i ? "\n" : "");
        describe(arena, module, named, &out);
        describe_as_json(arena, module, modules);
    }
    if (settings_switch(&invocation->given, "json"))
        puts(json_print(arena, document));
    else
        fputs(out.items, stdout);
    return true;
}

const struct command policies_command = {
    .name = "policies",
    .operands = "[NAME]...",
    .most_operands = SIZE_MAX,
    .summary = "List the modules that policies are made of, with their parameters",
    .examples = "  fleetsim policies\n"
                "  fleetsim policies lend\n"
                "  fleetsim policies --plugin ./mine.so\n",
    .options = {OPTIONS, REGISTRY_OPTIONS},
    .run = run,
};
