#include "engine/resource/fragmentation.h"

#include "engine/state.h"

enum { REMEMBERED_COUNTS = 1 << 17 };

static double stranded_now(struct replay *replay, int node)
{
    const struct mix *mix = &replay->workload->mix;
    const struct room *room = &replay->real->rooms[node];
    if (replay->site.bounds_cpus || room->split_free || !room->free ||
        room->whole >= REMEMBERED_COUNTS)
        return stranded_on(mix, replay->real, node, NULL);
    /* Here the count of free GPUs decides. The table holds each figure plus one, and 0 for none. */
    double *remembered = &replay->stranded_by_whole[room->whole];
    if (*remembered == 0)
        *remembered = stranded_on(mix, replay->real, node, NULL) + 1;
    return *remembered - 1;
}

static void update_node(struct replay *replay, int node)
{
    double stranded = stranded_now(replay, node);
    replay->stranded += stranded - replay->stranded_on_node[node];
    replay->stranded_on_node[node] = stranded;
}

static void publish(struct replay *replay)
{
    replay->fleet.stranded = replay->stranded > 0 ? replay->stranded * replay->stranded_unit : 0;
}

void fragmentation_init(struct replay *replay)
{
    replay->stranded_on_node = NEW_ARRAY(replay->arena, double, replay->site.node_count);
    replay->stranded_unit = 1 / (replay->workload->mix.jobs * (double)FSIM_GPU);
    replay->stranded_by_whole = NEW_ARRAY(replay->arena, double, REMEMBERED_COUNTS);
    for (int node = 0; node < replay->site.node_count; node++)
        update_node(replay, node);
    publish(replay);
}

void fragmentation_update(struct replay *replay, const piece_list *pieces)
{
    for (size_t i = 0; i < pieces->count; i++)
        update_node(replay, pieces->items[i].node);
    publish(replay);
}
