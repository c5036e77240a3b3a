/* Whether a part fits on a node, and the placers that choose one node after another. */
#include "reference/state.h"

bool plain_share_fits(const struct plain_room *room, int device, fsim_gpus share)
{
    if (device == ANY_WHOLE_GPU)
        return room->whole > 0;
    return room->gpus[device].in_use && !room->gpus[device].cells && !room->gpus[device].closed &&
           room->gpus[device].used + share <= FSIM_GPU;
}

static bool is_legal_start(const fsim_layout *layout, const fsim_profile *profile, int start)
{
    for (int i = 0; layout && i < layout->count; i++)
        if (layout->slices[i].profile == profile && layout->slices[i].start == start)
            return true;
    return !layout && profile->starts >> start & 1;
}

/* -1 if the slice cannot stand on that GPU. */
static int highest_start(const fsim_node *node, const struct plain_room *room, int device,
                         const fsim_profile *profile)
{
    unsigned cells = device == ANY_WHOLE_GPU ? 0 : room->gpus[device].cells;
    if (device != ANY_WHOLE_GPU && (room->gpus[device].closed || (!node->mig && !cells) ||
                                    room->gpus[device].used + profile->fraction > FSIM_GPU))
        return -1;
    int start = FSIM_MAX_SLICES - 1;
    while (start >= 0 && (!is_legal_start(node->mig, profile, start) ||
                          cells & ((1U << profile->width) - 1) << start))
        start--;
    return start;
}

/* The fullest GPU with room for a share or a slice, or else ANY_WHOLE_GPU. */
static int fullest_gpu(const fsim_node *node, const struct plain_room *room,
                       const struct part *part)
{
    int best = ANY_WHOLE_GPU;
    for (int i = 0; i < node->gpus; i++) {
        bool fits = part->profile ? highest_start(node, room, i, part->profile) >= 0
                                  : !node->mig && plain_share_fits(room, i, part->share);
        if (fits && (best == ANY_WHOLE_GPU || room->gpus[i].used > room->gpus[best].used))
            best = i;
    }
    return best;
}

static bool may_take_whole_gpu(const struct placing *placing, const struct part *need, int node)
{
    return placing->rooms->of[node].whole > 0 &&
           (!need->profile || (need->slices == 1 && (placing->spot->way->carves ||
                                                     placing->rooms->of[node].has_spare_carved)));
}

/* Writes a part for each slice, or else one. Gives how many; 0 if the need does not fit. */
static int settle_on(const struct placing *placing, struct part need, int node, struct part *parts)
{
    const fsim_node *hardware = &placing->plain->nodes[node];
    const struct plain_room *free = &placing->rooms->of[node];
    if (free->closed || free->barred || (need.whole && need.whole > free->whole) ||
        (need.cpus && need.cpus > free->cpus) || (need.memory && need.memory > free->memory))
        return 0;
    need.node = node;
    need.device = ANY_WHOLE_GPU;
    parts[0] = need;
    if (!need.share)
        return 1;
    struct plain_room room = *free;
    int count = need.profile ? need.slices : 1;
    for (int i = 0; i < count; i++) {
        need.device = fullest_gpu(hardware, &room, &need);
        if (need.device == ANY_WHOLE_GPU && !may_take_whole_gpu(placing, &need, node))
            return 0;
        need.start = need.profile ? highest_start(hardware, &room, need.device, need.profile) : 0;
        parts[i] = need;
        plain_room_take(&room, &need);
        /* Only their positions keep its own slices apart: `used` may count a held slice twice. */
        if (need.device != ANY_WHOLE_GPU)
            room.gpus[need.device].used = free->gpus[need.device].used;
        need.cpus = need.memory = 0;
    }
    return count;
}

bool plain_fits_on(const struct placing *placing, int part, int node)
{
    const struct way *way = placing->spot->way;
    struct part parts[MOST_PARTS];
    for (int i = 0; i < placing->spot->count; i++)
        if (placing->spot->parts[i].node == node)
            return false;
    return (way->model < 0 || placing->plain->nodes[node].model == way->model) &&
           settle_on(placing, way->parts[part], node, parts) &&
           plain_may_use(placing->plain, placing->job, node);
}

/* A scattered job puts as many of its GPUs on the node as fit. */
void plain_assign(struct placing *placing, int node)
{
    struct spot *spot = placing->spot;
    const struct way *way = spot->way;
    struct part need = way->parts[placing->placed++];
    while (way->scatters && placing->placed < way->count) {
        struct part more = {need.whole + 1, .cpus = need.cpus + way->parts[0].cpus,
                            .memory = need.memory + way->parts[0].memory};
        if (!settle_on(placing, more, node, &spot->parts[spot->count]))
            break;
        need = more;
        placing->placed++;
    }
    spot->count += settle_on(placing, need, node, &spot->parts[spot->count]);
}

/* The lower the better. */
static double badness(const struct placing *placing, int node)
{
    enum plain_placer placer = placing->plain->rules->placer;
    double free = (double)plain_room_free(placing->plain, &placing->rooms->of[node], node);
    return placer == FIRSTFIT ? 0 : placer == BESTFIT ? free : -free;
}

static bool place_node_by_node(struct placing *placing)
{
    while (placing->placed < placing->spot->way->count) {
        int best = -1;
        for (int node = 0; node < placing->plain->node_count; node++)
            if (plain_fits_on(placing, placing->placed, node) &&
                (best < 0 || badness(placing, node) < badness(placing, best)))
                best = node;
        if (best < 0)
            return false;
        if (!placing->placed)
            placing->spot->cost[0] = badness(placing, best);
        plain_assign(placing, best);
    }
    return true;
}

/* How many neighbours, from `first` on, would each take the next part. */
static int run_length(const struct placing *placing, int first)
{
    int end = first;
    while (end < placing->plain->node_count && plain_fits_on(placing, placing->placed, end))
        end++;
    return end - first;
}

/* The shortest run of neighbours that is long enough, or else the longest, again and again. */
static bool place_on_neighbours(struct placing *placing)
{
    struct spot *spot = placing->spot;
    for (int wanted; (wanted = spot->way->count - placing->placed);) {
        int first = 0;
        int best = 0;
        for (int node = 0, length; node < placing->plain->node_count; node += length + 1) {
            length = run_length(placing, node);
            if (best < wanted ? length > best : length >= wanted && length < best) {
                first = node;
                best = length;
            }
        }
        if (!best)
            return false;
        spot->cost[0]++;
        spot->cost[1] = best;
        for (int i = 0; i < best && placing->placed < spot->way->count; i++)
            plain_assign(placing, first + i);
    }
    return true;
}

static bool ask_placer(const struct plain *plain, const struct rooms *rooms,
                       const struct plain_job *job, const struct way *way, struct spot *spot)
{
    struct placing placing = {plain, rooms, job, spot};
    spot->way = way;
    spot->count = 0;
    spot->cost[0] = spot->cost[1] = 0;
    spot->from = plain->now;
    enum plain_placer placer = plain->rules->placer;
    bool placed = placer == TOPOLOGY   ? plain_place_by_topology(&placing)
                  : placer == FGD      ? plain_place_by_fgd(&placing)
                  : placer == ADJACENT ? place_on_neighbours(&placing)
                                       : place_node_by_node(&placing);
    spot->spread = placed ? plain_spread(plain, job, spot) : 1;
    return placed;
}

bool plain_place(const struct plain *plain, const struct rooms *rooms, const struct plain_job *job,
                 const struct way *way, struct spot *spot)
{
    if (!plain_is_enclosed(job, way))
        return ask_placer(plain, rooms, job, way, spot);
    bool fits[MOST_NODES];
    bool inside[MOST_NODES];
    *spot = (struct spot){way};
    for (int node = 0; node < plain->node_count; node++)
        fits[node] = plain_fits_on(&(struct placing){plain, rooms, job, spot}, 0, node);
    if (!plain_enclose(plain, job, way->count, fits, inside))
        return false;
    bool chosen[MOST_NODES] = {0};
    bool placed = ask_placer(plain, rooms, job, way, spot);
    for (int i = 0; i < spot->count; i++)
        chosen[spot->parts[i].node] = true;
    if (placed && plain_enclose(plain, job, way->count, chosen, fits))
        return true;
    struct rooms within = *rooms;
    for (int node = 0; node < plain->node_count; node++)
        within.of[node].barred |= !inside[node];
    return ask_placer(plain, &within, job, way, spot);
}

bool plain_prefers(const struct spot *a, const struct spot *b)
{
    if (a->from != b->from)
        return a->from < b->from;
    if (a->way->rank != b->way->rank)
        return a->way->rank < b->way->rank;
    for (int i = 0; i < 2; i++)
        if (a->cost[i] != b->cost[i])
            return a->cost[i] < b->cost[i];
    return a->parts[0].node < b->parts[0].node;
}

bool plain_place_best(const struct plain *plain, const struct rooms *rooms,
                      const struct plain_job *job, uint64_t ways, struct spot *best)
{
    bool found = false;
    for (size_t i = 0; i < job->ways.count; i++) {
        struct spot spot;
        if (ways >> i & 1 && plain_place(plain, rooms, job, &job->ways.items[i], &spot) &&
            (!found || plain_prefers(&spot, best))) {
            *best = spot;
            found = true;
        }
    }
    return found;
}
