#include "traces/cluster/slurm/import.h"

#include "base/error.h"
#include "traces/cluster/slurm/site.h"

static bool check_machines(const struct slurm_site *site, const char *path)
{
    if (site->machines.count)
        return true;
    const text_list *unread = &site->config->passed_over;
    error_input(site->error, "no file there describes a node%s%s",
                unread->count ? "; these were passed over: " : "",
                text_join(site->arena, unread, ", "));
    error_remedy(site->error, "add slurm.conf, or what 'scontrol show nodes' prints");
    return error_locate(site->error, path, 0);
}

static bool import_hardware(struct slurm_site *site, const char *path)
{
    if (!slurm_find_machines(site) || !check_machines(site, path) || !slurm_count_gpus(site))
        return false;
    slurm_name_models(site);
    return slurm_import_topology(site) && slurm_import_nodes(site);
}

static const struct cluster *build(const struct slurm_site *site, const char *path)
{
    text_list omissions = omissions_list(site->config->omissions);
    json_add_texts(site->document, "not_modelled", &omissions);
    struct cluster *cluster = cluster_build(site->arena, site->document, site->error);
    if (!cluster) {
        error_prefix(site->error, "in the cluster that its files describe, ");
        error_locate(site->error, path, 0);
        return NULL;
    }
    for (size_t i = 0; i < site->config->warnings.count; i++)
        PUSH(site->arena, cluster->warnings, site->config->warnings.items[i]);
    if (!cluster_gpu_count(cluster))
        PUSH(site->arena, cluster->warnings, "no node has Gres=gpu, so the cluster has no GPUs");
    return cluster;
}

const struct cluster *slurm_import(struct arena *arena, const text_list *paths,
                                   const settings *given, text_list *read, fsim_error *error)
{
    struct slurm_site site = {arena, error,
                              config_load(arena, paths, settings_text(given, "encoding"), error),
                              json_document(arena)};
    json_add_text(site.document, "description", "Imported from Slurm by fleetsim import-slurm");
    if (!site.config ||
        !cluster_adopt_models(arena, settings_text(given, "models"), &site.catalogue, site.document,
                              error) ||
        !import_hardware(&site, paths->items[0]) || !slurm_import_rules(&site) ||
        !slurm_import_accounts(&site) || !slurm_import_calendar(&site, given) ||
        !slurm_import_stack(&site))
        return NULL;
    slurm_list_unmodelled(&site);
    for (size_t i = 0; i < site.config->read.count; i++)
        PUSH(arena, *read, site.config->read.items[i]);
    return build(&site, paths->items[0]);
}
