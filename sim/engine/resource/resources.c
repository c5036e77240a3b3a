#include "engine/resource/resources.h"

static bool has_shares(const struct mix *mix)
{
    for (size_t i = 0; i < mix->sizes.count; i++)
        if (mix->sizes.items[i].gpus % FSIM_GPU)
            return true;
    return false;
}

void resources_init(struct resources *resources, struct resource_terms terms)
{
    struct site *site = &resources->site;
    resources->real = resources_add_view(resources);
    resources->empty = resources_add_view(resources);
    resources->open = terms.has_claims ? resources_add_view(resources) : resources->real;
    resources->empty->pristine = true;
    bool splits = has_shares(terms.mix) || site->carves_on_demand || resources->real->devices ||
                  (terms.reshapes && !site->cluster->is_pool);
    resources->devices = (struct devices){site, resources->real, resources->open, .splits = splits};
    /* Naming whole GPUs takes time, and only the records and split GPUs need it. */
    if (splits || (terms.names_devices && !site->cluster->is_pool))
        devices_name(&resources->devices);
    fragmentation_init(&resources->fragmentation, resources->real, terms.mix);
}

struct view *resources_add_view(struct resources *resources)
{
    struct view *view = view_create(&resources->site);
    if (resources->real && resources->real->devices)
        view_track_devices(view);
    PUSH(resources->site.arena, resources->views, view);
    return view;
}

const struct node_group *resources_node_set(struct resources *resources, struct bitmap nodes)
{
    const struct node_group *set = site_set(&resources->site, nodes.words);
    for (size_t i = 0; i < resources->views.count; i++)
        view_count_sets(resources->views.items[i]);
    return set;
}

bool resources_can_split(struct resources *resources)
{
    for (size_t i = 0; resources->devices.splits && i < resources->views.count; i++)
        view_track_devices(resources->views.items[i]);
    return resources->devices.splits;
}

static void use(struct resources *resources, const piece_list *pieces, int step)
{
    view_use(resources->real, pieces->items, pieces->count, step);
    if (resources->open != resources->real)
        view_use(resources->open, pieces->items, pieces->count, step);
    for (size_t i = 0; i < pieces->count; i++)
        fragmentation_update(&resources->fragmentation, pieces->items[i].node);
}

fsim_time resources_take(struct resources *resources, const piece_list *pieces,
                         struct gpu_grant *grant, fsim_time now)
{
    fsim_time ready = devices_take(&resources->devices, pieces, grant, now);
    use(resources, pieces, 1);
    return ready;
}

void resources_give(struct resources *resources, const piece_list *pieces,
                    const struct gpu_grant *grant)
{
    use(resources, pieces, -1);
    devices_give(&resources->devices, pieces, grant);
}

void resources_drain_pool(struct resources *resources, struct piece units, int step)
{
    resources->drained += step * units.whole;
    use(resources, &(piece_list){&units, 1}, step);
}

bool resources_close_node(struct resources *resources, int node, int step)
{
    bool was_down = resources->real->rooms[node].closed;
    view_close_node(resources->real, node, step);
    if (resources->open != resources->real)
        view_close_node(resources->open, node, step);
    fragmentation_update(&resources->fragmentation, node);
    return was_down != (resources->real->rooms[node].closed > 0);
}
