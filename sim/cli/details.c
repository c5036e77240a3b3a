#include "cli/details.h"

const struct option_spec DETAILS_OPTIONS[] = {
    {"details", 0, NULL, "print every table, note and assumption, and not only the answer"},
    {0},
};

struct text_view *details_view(const struct invocation *invocation, const char *folder)
{
    struct text_view view = {invocation->arena, settings_switch(&invocation->given, "details"),
                             settings_switch(&invocation->given, "deploy"), folder};
    return arena_copy(invocation->arena, &view, 1, sizeof view);
}
