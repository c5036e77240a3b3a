#include "engine/select/node_fit.h"

#include "cluster/models.h"

int fit_units(const struct view *view, int node, const struct need *unit, int most)
{
    const struct room *room = &view->rooms[node];
    int64_t units = room->whole < most ? room->whole : most;
    if (unit->cpus && room->cpus / unit->cpus < units)
        units = room->cpus / unit->cpus;
    if (unit->memory && room->memory / unit->memory < units)
        units = room->memory / unit->memory;
    return (int)units;
}

bool fit_share(const struct view *view, int node, int device, fsim_gpus share)
{
    if (device == FSIM_FRESH_DEVICE)
        return view->rooms[node].whole > 0;
    const struct device *state = view_device(view, node, device);
    return state->users && !state->cell_users && !state->closed && state->used + share <= FSIM_GPU;
}

static unsigned starts_in_layout(const fsim_layout *layout, const fsim_profile *profile)
{
    unsigned starts = 0;
    for (int i = 0; i < layout->count; i++)
        if (layout->slices[i].profile == profile)
            starts |= 1U << layout->slices[i].start;
    return starts;
}

/* The starts at which a slice could stand on a carved GPU. One profile's never overlap. */
static unsigned free_starts(const struct view *view, int node, int device,
                            const fsim_profile *profile)
{
    const fsim_layout *layout = view->site->extras[node].mig;
    const struct device *state = view_device(view, node, device);
    if (state->closed || (!layout && !state->cell_users) ||
        state->used + profile->fraction > FSIM_GPU)
        return 0;
    unsigned starts = layout ? starts_in_layout(layout, profile) : profile->starts;
    uint64_t cells = ~UINT64_C(0) >> (64 - 8 * profile->width);
    for (unsigned rest = starts; rest; rest &= rest - 1)
        if (state->cell_users & cells << 8 * lowest_bit(rest))
            starts &= ~(1U << lowest_bit(rest));
    return starts;
}

static int places_on(const struct view *view, int node, int device, const struct need *need)
{
    return need->profile ? count_bits(free_starts(view, node, device, need->profile))
                         : fit_share(view, node, device, need->part);
}

static bool may_split_a_whole_gpu(const struct view *view, int node, const struct need *need)
{
    bool has_spare = !view->pristine && view->site->extras[node].spare_carved;
    return view->rooms[node].whole > 0 &&
           (!need->profile || (need->slices == 1 && (need->carves || has_spare)));
}

bool fit_part(const struct view *view, int node, const struct need *need)
{
    if (may_split_a_whole_gpu(view, node, need))
        return true;
    int wanted = need->profile ? need->slices : 1;
    int devices = view->rooms[node].split_free < need->part ? 0 : view->site->extras[node].gpus;
    for (int device = 0; device < devices && wanted > 0; device++)
        wanted -= places_on(view, node, device, need);
    if (need->profile && wanted == need->slices)
        *view_no_place(view, node >> 6, need) |= bit_at(node);
    return wanted <= 0;
}

/* Leaves out what the first `done` pieces took. */
static unsigned starts_left(const struct view *view, const struct piece *pieces, int done,
                            int device)
{
    unsigned starts = free_starts(view, pieces[done].node, device, pieces[done].profile);
    for (int i = 0; i < done; i++)
        if (pieces[i].device == device)
            starts &= ~(1U << pieces[i].start);
    return starts;
}

static void choose_device(const struct view *view, struct piece *pieces, int done)
{
    struct piece *piece = &pieces[done];
    unsigned starts = piece->profile ? piece->profile->starts : 1;
    fsim_gpus fullest = -1;
    int devices = view->rooms[piece->node].split_free ? view->site->extras[piece->node].gpus : 0;
    for (int device = 0; device < devices; device++) {
        unsigned here = piece->profile ? starts_left(view, pieces, done, device)
                                       : fit_share(view, piece->node, device, piece->part);
        if (here && view_device(view, piece->node, device)->used > fullest) {
            fullest = view_device(view, piece->node, device)->used;
            piece->device = device;
            starts = here;
        }
    }
    piece->start = highest_bit(starts);
}

void fit_pieces(const struct view *view, int node, const struct need *need, struct piece *pieces)
{
    pieces[0] = (struct piece){node,       need->whole,   FSIM_FRESH_DEVICE, 0,
                               need->part, need->profile, need->cpus,        need->memory};
    if (need->part)
        choose_device(view, pieces, 0);
    for (int i = 1; i < need->slices; i++) {
        pieces[i] = (struct piece){node, 0, FSIM_FRESH_DEVICE, 0, need->part, need->profile};
        choose_device(view, pieces, i);
    }
}
