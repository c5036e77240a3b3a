#include "cli/repeat.h"

#include <string.h>

static bool changes_results(const char *option)
{
    return !text_is_among(option, "output threads json markdown deploy quiet top details");
}

static bool is_switch(const struct command *command, const char *option)
{
    for (size_t i = 0; i < MAX_OPTION_TABLES; i++)
        for (const struct option_spec *spec = command->options[i]; spec && spec->name; spec++)
            if (!strcmp(spec->name, option))
                return !spec->value;
    return false;
}

struct report_origin repeat_origin(const struct command *command,
                                   const struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    text_buffer line = {0};
    text_append(arena, &line, "fleetsim %s", command->name);
    for (size_t i = 0; i < invocation->operands.count; i++) {
        const char *path = invocation->operands.items[i];
        text_append(arena, &line, " %s%s", path[0] == '-' && path[1] ? "./" : "",
                    text_quoted(arena, path));
    }
    for (size_t i = 0; i < invocation->given.count; i++) {
        const struct setting *option = &invocation->given.items[i];
        if (!changes_results(option->name))
            continue;
        text_append(arena, &line, " --%s", option->name);
        if (!is_switch(command, option->name))
            text_append(arena, &line, " %s", text_quoted(arena, option->value));
    }
    return (struct report_origin){line.items, settings_text(&invocation->given, "note")};
}
