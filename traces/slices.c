#include "traces/slices.h"

#include "base/error.h"
#include "cluster/models.h"

static int slices_held(const struct trace *trace, const fsim_model *model)
{
    int count = 0;
    for (int i = 1; i < names_count(trace->gpu_models); i++)
        count += model_profile(model, names_text(trace->gpu_models, i)) != NULL;
    return count;
}

static void adopt(struct arena *arena, struct catalogue *catalogue, const fsim_model *model)
{
    fsim_model *own = NEW_ARRAY(arena, fsim_model, catalogue->own_count + 1);
    for (size_t i = 0; i < catalogue->own_count; i++)
        own[i] = catalogue->own[i];
    own[catalogue->own_count] = model_named(model->name);
    *catalogue = (struct catalogue){own, catalogue->own_count + 1};
}

static void settle(struct trace *trace, struct catalogue *catalogue, const char *name,
                   const fsim_model *likeliest)
{
    const fsim_model *model;
    bool in_doubt = false;
    for (size_t i = 0; (model = catalogue_at(catalogue, i)); i++) {
        if (!model_profile(model, name))
            continue;
        if (i < catalogue->own_count || product_names_family(name, model))
            return;
        in_doubt |= model->slices != likeliest->slices;
        if (slices_held(trace, model) > slices_held(trace, likeliest))
            likeliest = model;
    }
    if (!in_doubt)
        return;
    adopt(trace->arena, catalogue, likeliest);
    text_note(trace->arena, &trace->assumptions,
              "GPUs of several kinds have a %s slice. It is booked as on the %s, at %d/%d of a "
              "GPU; the models of a cluster file (-c) settle it.",
              name, likeliest->name, profile_read(name).compute, likeliest->slices);
}

bool trace_settle_slices(struct trace *trace, struct catalogue *catalogue, fsim_error *error)
{
    for (int i = 1; i < names_count(trace->gpu_models); i++) {
        const char *name = names_text(trace->gpu_models, i);
        if (!profile_read(name).compute)
            continue;
        const fsim_model *model = catalogue_with_profile(catalogue, name);
        if (!model) {
            error_input(error,
                        "jobs ask for the MIG slice '%.100s', which no known GPU has, so its share "
                        "of a GPU is not known",
                        name);
            return catalogue_ask_for_profiles(error, "a cluster file (-c)");
        }
        settle(trace, catalogue, name, model);
    }
    return true;
}
