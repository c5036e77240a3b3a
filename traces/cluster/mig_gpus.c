#include "traces/cluster/mig_gpus.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

/* What speaks for a model. Each outweighs all those before it. */
enum { HINTED_FAMILY = 1, HINTED = 2, DESCRIBED = 4, NAMED_FAMILY = 8, NAMED = 16 };

typedef VECTOR(struct sliced_gpus) reading_list;

static bool count_slices(const struct sliced_node *node, const fsim_model *model, struct mix *mix)
{
    int compute[MOST_PROFILES] = {0};
    for (size_t i = 0; i < node->slices.count; i++) {
        const struct stock *stock = &node->slices.items[i];
        int kind = model_profile_index(model, stock->type);
        if (kind < 0)
            return false;
        const fsim_profile *profile = model->profiles[kind];
        int part = profile_read(stock->type).instance;
        compute[kind] += stock->count * (part ? part : profile->compute);
        mix->counts[kind] = (compute[kind] + profile->compute - 1) / profile->compute;
    }
    return true;
}

/* A product with a figure in its name is a model, if an unknown one, and rules out the others. */
static bool names_a_model(const char *product)
{
    return strpbrk(product, "0123456789");
}

/* The readings on the models that have all the slices, and of those the best spoken for. */
static reading_list read_on_each(struct arena *arena, const struct catalogue *catalogue,
                                 const struct sliced_node *node, int *support)
{
    const fsim_model *named = catalogue_product(catalogue, node->product, node->memory_gb);
    const fsim_model *hinted = catalogue_product(catalogue, node->hints, (double)NAN);
    const fsim_model *model;
    reading_list readings = {0};
    *support = names_a_model(node->product) ? DESCRIBED : 0;
    for (size_t i = 0; (model = catalogue_at(catalogue, i)); i++) {
        struct mix mix = {{0}};
        if (!model->profile_count || !count_slices(node, model, &mix))
            continue;
        int own = NAMED * (model == named) + HINTED * (model == hinted) +
                  NAMED_FAMILY * product_names_family(node->product, model) +
                  HINTED_FAMILY * product_names_family(node->hints, model) +
                  DESCRIBED * (i < catalogue->own_count);
        if (own < *support)
            continue;
        readings.count = own > *support ? 0 : readings.count;
        *support = own;
        PUSH(arena, readings,
             (struct sliced_gpus){model, carve(arena, model, mix, node->stated_gpus)});
    }
    return readings;
}

/* Sites fill the GPUs that they carve. Of equal readings, fewer slices to a GPU waste less of it.
 */
static bool is_likelier(const struct sliced_gpus *a, const struct sliced_gpus *b, int stated_gpus)
{
    if ((a->carved.gpus == stated_gpus) != (b->carved.gpus == stated_gpus))
        return a->carved.gpus == stated_gpus;
    if (a->carved.is_full != b->carved.is_full)
        return a->carved.is_full;
    if (a->carved.gpus != b->carved.gpus)
        return a->carved.gpus < b->carved.gpus;
    return a->model->slices < b->model->slices;
}

/* Another count that a real node would have: 1, 2, 4, 8 or 16 GPUs, carved alike. */
static bool is_rival(const struct sliced_node *node, const struct carved *best,
                     const struct carved *other)
{
    return best->gpus != node->stated_gpus && other->gpus != best->gpus &&
           other->carvings.count == 1 && (other->is_full || other->gpus < best->gpus) &&
           __builtin_popcount((unsigned)(other->gpus + node->whole_gpus)) == 1;
}

static bool ask_for_geometry(struct arena *arena, const struct sliced_node *node, fsim_error *error)
{
    text_list types = {0};
    for (size_t i = 0; i < node->slices.count; i++)
        PUSH(arena, types, node->slices.items[i].type);
    error_input(error,
                "the number of GPUs of the node '%.100s' is not known: no known %s%.100s has the "
                "MIG slices %.300s",
                node->name, names_a_model(node->product) ? "model of " : "GPU",
                names_a_model(node->product) ? node->product : "", text_join(arena, &types, ", "));
    return catalogue_ask_for_profiles(error, "a file for --models");
}

static bool ask_for_model(const struct sliced_node *node, const struct sliced_gpus *a,
                          const struct sliced_gpus *b, fsim_error *error)
{
    error_input(error, "the MIG slices of the node '%.100s' may be %d x %.100s or %d x %.100s",
                node->name, a->carved.gpus, a->model->name, b->carved.gpus, b->model->name);
    return error_remedy(error,
                        "name the site's model in a file for --models, as in {\"models\": "
                        "{\"%.100s\": {}}}",
                        a->model->name);
}

bool sliced_gpus_find(struct arena *arena, const struct catalogue *catalogue,
                      const struct sliced_node *node, struct omissions *omissions,
                      struct sliced_gpus *found, fsim_error *error)
{
    int support;
    reading_list readings = read_on_each(arena, catalogue, node, &support);
    if (!readings.count)
        return ask_for_geometry(arena, node, error);
    *found = readings.items[0];
    for (size_t i = 1; i < readings.count; i++)
        if (is_likelier(&readings.items[i], found, node->stated_gpus))
            *found = readings.items[i];
    for (size_t i = 0; i < readings.count; i++)
        if (is_rival(node, &found->carved, &readings.items[i].carved))
            return ask_for_model(node, found, &readings.items[i], error);
    if (readings.count > 1 || !support)
        omissions_add(omissions, node->name,
                      arena_format(arena,
                                   "the model of carved GPUs that name none: by their slices it is "
                                   "taken for %s, unless --models has another",
                                   found->model->name));
    for (size_t i = 0; i < node->slices.count; i++)
        if (profile_read(node->slices.items[i].type).instance)
            omissions_add(omissions, node->name,
                          "MIG compute instances: a job takes the whole slice that one is part of");
    return true;
}
