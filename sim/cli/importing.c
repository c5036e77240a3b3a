#include "cli/importing.h"

#include "base/input.h"
#include "base/json.h"
#include "base/number.h"
#include "base/output.h"

#include <stdio.h>

const struct option_spec IMPORTING_OPTIONS[] = {
    {"output", 'o', "CLUSTER", "where to write (default: standard output)"},
    {"models", 0, "FILE", "a cluster file, or just its \"models\": GPUs that are not built in"},
    ENCODING_OPTION,
    {0},
};

static void describe(struct arena *arena, const struct cluster *cluster)
{
    fprintf(stderr, "Nodes: %s. GPUs: %s. Teams: %s.\ntoday = %s\n%s",
            number_grouped((double)cluster->nodes.count, 0).text,
            number_grouped((double)cluster_gpu_count(cluster), 0).text,
            number_grouped((double)cluster->teams.count, 0).text,
            settings_text(&cluster->policies, "today"),
            cluster->not_modelled.count ? "Not modelled:\n" : "");
    for (size_t i = 0; i < cluster->not_modelled.count; i++)
        fprintf(stderr, "  - %s\n", text_printable(arena, cluster->not_modelled.items[i]));
}

bool importing_finish(const struct invocation *invocation, const struct cluster *cluster,
                      const text_list *inputs, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    const char *path = settings_text(&invocation->given, "output");
    const char *models = settings_text(&invocation->given, "models");
    if (models && !command_spares_input(path, models, error))
        return false;
    for (size_t i = 0; i < inputs->count; i++)
        if (!command_spares_input(path, inputs->items[i], error))
            return false;
    if (!output_save(arena, path, arena_format(arena, "%s\n", json_print(arena, cluster->document)),
                     error))
        return false;
    if (!settings_switch(&invocation->given, "quiet"))
        describe(arena, cluster);
    command_warn(invocation, &cluster->warnings);
    return true;
}
