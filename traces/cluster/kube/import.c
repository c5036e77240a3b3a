#include "traces/cluster/kube/import.h"

#include "base/error.h"
#include "traces/cluster/kube/nodes.h"
#include "traces/cluster/kube/policy.h"
#include "traces/cluster/kube/teams.h"

static bool check_nodes(const struct inventory *inventory, const text_list *paths)
{
    if (inventory->objects[KIND_NODE].count)
        return true;
    error_input(inventory->error, "it lists no Node");
    error_remedy(inventory->error, "save what '" KUBECTL_COMMAND "' prints");
    return error_locate(inventory->error, paths->items[0], 0);
}

const struct cluster *kube_import(struct arena *arena, const text_list *paths,
                                  const settings *given, fsim_error *error)
{
    struct inventory *inventory =
        inventory_load(arena, paths, settings_text(given, "encoding"), error);
    struct queues queues;
    cJSON *document = json_document(arena);
    json_add_text(document, "description", "Imported from Kubernetes by fleetsim import-kube");
    if (!inventory || !check_nodes(inventory, paths) ||
        !cluster_adopt_models(arena, settings_text(given, "models"), &inventory->catalogue,
                              document, error) ||
        !nodes_import(inventory, document) || !queues_read(inventory, &queues))
        return NULL;
    teams_import(inventory, &queues, document);
    const char *today = stack_of_site(inventory, &queues);
    if (!today)
        return NULL;
    json_add_text(json_add_object(document, "policies"), "today", today);
    text_list omissions = omissions_list(inventory->omissions);
    json_add_texts(document, "not_modelled", &omissions);
    struct cluster *cluster = cluster_build(arena, document, error);
    for (size_t i = 0; cluster && i < inventory->warnings.count; i++)
        PUSH(arena, cluster->warnings, inventory->warnings.items[i]);
    return cluster;
}
