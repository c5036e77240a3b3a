/* The models that Slurm's GPU types stand for. A type gets a known model's name only where it
 * leaves no doubt, and where no job could then run on a type that it did not ask for. */
#include "cluster/models.h"
#include "base/limits.h"
#include "traces/cluster/slurm/site.h"

#include <math.h>
#include <strings.h>

/* Another type whose jobs the model would take, or that has it already. */
static const char *rival_for(const struct slurm_site *site, const struct setting *own,
                             const char *name)
{
    fsim_model model = catalogue_named(&site->catalogue, name);
    for (size_t i = 0; i < site->models.count; i++) {
        const struct setting *other = &site->models.items[i];
        if (other != own && (model_serves(&model, other->name) || !strcasecmp(other->value, name)))
            return other->name;
    }
    return NULL;
}

/* The type goes among those that the model replaces, so that jobs and --deploy find it. */
static void record_type(struct slurm_site *site, const char *name, const char *type)
{
    fsim_model model = catalogue_named(&site->catalogue, name);
    text_list types = {0};
    text_note(site->arena, &types, "%s", type);
    for (int i = 0; i < model.replaces_count; i++)
        text_note(site->arena, &types, "%s", model.replaces[i]);
    cJSON *models = json_get(site->document, "models");
    models = models ? models : json_add_object(site->document, "models");
    cJSON *entry = json_get(models, name);
    entry = entry ? entry : json_add_object(models, name);
    cJSON_DeleteItemFromObject(entry, "replaces");
    json_add_texts(entry, "replaces", &types);
}

static void name_model(struct slurm_site *site, struct setting *entry, text_list *plain)
{
    const char *type = entry->name;
    const fsim_model *model = catalogue_product(&site->catalogue, type, (double)NAN);
    if (model && !rival_for(site, entry, model->name)) {
        entry->value = model->name;
        record_type(site, model->name, type);
    } else {
        PUSH(site->arena, *plain, type);
    }
    const char *rival = rival_for(site, entry, entry->value);
    if (rival)
        config_omit(site->config, NULL, "that jobs which ask for %s keep off %s", rival, type);
}

void slurm_name_models(struct slurm_site *site)
{
    text_list plain = {0};
    for (size_t i = 0; i < site->models.count && i < MAX_MODELS; i++)
        name_model(site, &site->models.items[i], &plain);
    if (plain.count)
        text_note(site->arena, &site->config->warnings,
                  "these GPU types are taken as plain GPUs of unknown memory: %s. For mig, list "
                  "each among the \"products\" of its model, in a file for --models",
                  text_join(site->arena, &plain, ", "));
}
