/* The models that Slurm's GPU types stand for. A type gets a built-in model's name only where it
 * leaves no doubt, and where no job could then run on a type that it did not ask for. */
#include "cluster/models.h"
#include "base/limits.h"
#include "traces/import/product.h"
#include "traces/slurm/site.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool is_built_in(const char *name)
{
    return !isnan(model_named(name).memory_gb);
}

/* From words such as NVIDIA, A100, SXM4 and 80GB. NULL if they name none. */
static const char *built_in_for(struct arena *arena, const char *type)
{
    text_list words = product_words(arena, type);
    for (size_t i = 0; i < words.count; i++) {
        const char *family = words.items[i];
        for (size_t at = i + 1; at < words.count; at++) {
            const char *size = words.items[at];
            const char *name =
                arena_format(arena, "%s-%.*s", family, (int)strcspn(size, "G"), size);
            if (is_built_in(name))
                return name;
        }
        if (is_built_in(family) || !strcmp(family, "H100"))
            return is_built_in(family) ? family : "H100-80";
    }
    return NULL;
}

/* Another type whose jobs the model would take, or that has it already. */
static const char *rival_for(const struct slurm_site *site, const struct setting *own,
                             const char *name)
{
    fsim_model model = model_named(name);
    for (size_t i = 0; i < site->models.count; i++) {
        const struct setting *other = &site->models.items[i];
        if (other != own && (model_serves(&model, other->name) || !strcasecmp(other->value, name)))
            return other->name;
    }
    return NULL;
}

static void name_model(struct slurm_site *site, struct setting *entry, text_list *plain)
{
    const char *type = entry->name;
    const char *name = built_in_for(site->arena, type);
    if (name && !rival_for(site, entry, name))
        entry->value = name;
    else
        PUSH(site->arena, *plain, type);
    fsim_model model = model_named(entry->value);
    if (!model_serves(&model, type)) {
        cJSON *models = json_get(site->document, "models");
        models = models ? models : json_add_object(site->document, "models");
        json_add_text(json_add_array(json_add_object(models, model.name), "replaces"), NULL, type);
    }
    const char *rival = rival_for(site, entry, entry->value);
    if (rival)
        dossier_omit(site->dossier, NULL, "that jobs which ask for %s keep off %s", rival, type);
}

void slurm_name_models(struct slurm_site *site)
{
    text_list plain = {0};
    for (size_t i = 0; i < site->models.count && i < MAX_MODELS; i++)
        name_model(site, &site->models.items[i], &plain);
    if (plain.count)
        text_note(site->arena, &site->dossier->warnings,
                  "these GPU types are taken as plain GPUs of unknown memory: %s. For mig, give "
                  "their nodes a built-in model such as A100-80",
                  text_join(site->arena, &plain, ", "));
}

static bool has_all_slices(const char *name, const struct machine *machine)
{
    fsim_model model = model_named(name);
    for (size_t i = 0; i < machine->gpus.count; i++) {
        const char *type = machine->gpus.items[i].type;
        if (profile_fraction(type) && !model_profile(&model, type))
            return false;
    }
    return true;
}

const char *slurm_model_of_slices(const struct slurm_site *site, const struct machine *machine)
{
    text_list candidates = {0};
    for (size_t i = 0; i < machine->gpus.count; i++) {
        const char *type = machine->gpus.items[i].type;
        const char *name = built_in_for(site->arena, type);
        if (name)
            PUSH(site->arena, candidates, name);
    }
    for (size_t i = 0; i < machine->gpus.count; i++)
        PUSH(site->arena, candidates, model_with_profile(machine->gpus.items[i].type).name);
    for (size_t i = 0; i < candidates.count; i++)
        if (has_all_slices(candidates.items[i], machine))
            return candidates.items[i];
    return NULL;
}
