#include "engine/resource/fragmentation.h"

enum { REMEMBERED_COUNTS = 1 << 17 };

static double stranded_now(struct fragmentation *fragmentation, int node)
{
    const struct view *view = fragmentation->view;
    const struct room *room = &view->rooms[node];
    if (view->site->bounds_cpus || room->split_free || !room->free ||
        room->whole >= REMEMBERED_COUNTS)
        return stranded_on(fragmentation->mix, view, node, NULL);
    double *remembered = &fragmentation->by_whole[room->whole];
    if (*remembered == 0)
        *remembered = stranded_on(fragmentation->mix, view, node, NULL) + 1;
    return *remembered - 1;
}

void fragmentation_update(struct fragmentation *fragmentation, int node)
{
    double stranded = stranded_now(fragmentation, node);
    fragmentation->total += stranded - fragmentation->on_node[node];
    fragmentation->on_node[node] = stranded;
}

void fragmentation_init(struct fragmentation *fragmentation, const struct view *view,
                        const struct mix *mix)
{
    const struct site *site = view->site;
    *fragmentation = (struct fragmentation){
        view, mix, .on_node = NEW_ARRAY(site->arena, double, site->node_count),
        .by_whole = NEW_ARRAY(site->arena, double, REMEMBERED_COUNTS),
        .unit = 1 / (mix->jobs * (double)FSIM_GPU)};
    for (int node = 0; node < site->node_count; node++)
        fragmentation_update(fragmentation, node);
}
