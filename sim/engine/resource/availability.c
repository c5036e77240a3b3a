#include "engine/resource/availability.h"

#include "cluster/models.h"

#include <string.h>

static void count_in(struct set_count *set, int bucket, fsim_gpus free)
{
    set->free += free;
    set->nodes[bucket]++;
    set->occupied |= bit_at(bucket);
}

static void refile(struct view *view, int node, int bucket, fsim_gpus free)
{
    const struct site *site = view->site;
    struct room *room = &view->rooms[node];
    int old_bucket = room->bucket;
    fsim_gpus gain = free - room->free;
    room->free = free;
    room->bucket = (uint8_t)bucket;
    view->free += gain;
    if (bucket != old_bucket) {
        bitmap_remove(view->buckets[old_bucket], node);
        bitmap_add(view->buckets[bucket], node);
    }
    for (const struct membership *in = site->extras[node].sets; in->rest; in = in->rest) {
        struct set_count *set = &view->sets.items[in->set];
        set->occupied ^= (uint64_t) !--set->nodes[old_bucket] << old_bucket;
        count_in(set, bucket, gain);
    }
    for (int level = 0; level < site->level_count; level++)
        view->domain_free[site_domain(site, node, level)] += gain;
}

static void forget_places(struct view *view, int node)
{
    for (int profile = 0; profile < MAX_PROFILES; profile++)
        view->no_place[node >> 6][profile] &= ~bit_at(node);
}

/* Brings the indexes into line with the node's amounts. */
static void reindex(struct view *view, int node)
{
    const struct room *room = &view->rooms[node];
    int whole = room->whole > 0 && !room->closed ? room->whole : 0;
    fsim_gpus split_free = room->closed ? 0 : room->split_free;
    fsim_gpus free = whole * FSIM_GPU + split_free;
    int bucket = bucket_of_whole(whole);
    if (split_free) {
        bucket = bucket_of_whole((int)(free / FSIM_GPU));
        bucket += bucket <= 2 * EXACT_GPUS && free % FSIM_GPU;
        bitmap_add(view->partly_free, node);
        forget_places(view, node);
    } else if (view->devices) {
        bitmap_remove(view->partly_free, node);
    }
    refile(view, node, bucket, free);
}

struct view *view_create(const struct site *site)
{
    struct view *view = NEW(site->arena, struct view);
    view->site = site;
    view->rooms = NEW_ARRAY(site->arena, struct room, site->node_count);
    view->domain_free = NEW_ARRAY(site->arena, fsim_gpus, site->cluster->domains.count);
    for (int bucket = 0; bucket < BUCKET_COUNT; bucket++)
        view->buckets[bucket] = bitmap_create(site->arena, site->nodes.count);
    view->partly_free = bitmap_create(site->arena, site->nodes.count);
    view->no_place =
        arena_alloc(site->arena, bitmap_words(site->nodes.count), sizeof *view->no_place);
    view_count_sets(view);
    for (int i = 0; i < site->node_count; i++) {
        const fsim_node *node = &site->nodes.items[i];
        view->rooms[i] = (struct room){.split_free = node->mig ? node->gpus * FSIM_GPU : 0,
                                       .cpus = site_cpus(node),
                                       .memory = site_memory(node),
                                       .whole = node->mig ? 0 : node->gpus};
        if (node->mig)
            view_track_devices(view);
        bitmap_add(view->buckets[0], i);
        reindex(view, i);
    }
    return view;
}

void view_track_devices(struct view *view)
{
    if (!view->devices)
        view->devices = NEW_ARRAY(view->site->arena, struct device, view->site->device_count);
}

void view_count_sets(struct view *view)
{
    const struct site *site = view->site;
    while (view->sets.count < site->sets.count) {
        struct bitmap members = site->sets.items[view->sets.count]->nodes;
        struct set_count set = {0};
        for (int node = 0; node < site->node_count; node++)
            if (bitmap_has(members, node))
                count_in(&set, view->rooms[node].bucket, view->rooms[node].free);
        PUSH(site->arena, view->sets, set);
    }
}

static struct room *room_to_change(struct view *view, int node, bool grows)
{
    struct room *room = &view->rooms[node];
    if (!view->in_dry_run) {
        view->changes++;
        if (grows)
            view->grown[view->growths++ % RECENT_GROWTHS] = node;
    } else if (!room->saved) {
        PUSH(view->site->arena, view->saved_rooms, (struct saved_room){node, *room});
        room->saved = true;
    }
    return room;
}

static struct device *device_to_change(struct view *view, int node, int index)
{
    struct device *device = view_device(view, node, index);
    if (view->in_dry_run)
        PUSH(view->site->arena, view->saved_devices, (struct saved_device){device, *device});
    return device;
}

/* Adds a device to its node's amounts, or with a `sign` of -1 takes it out. */
static void count_device(struct room *room, const struct device *device, bool carved, int sign)
{
    if (!device->users && !carved)
        room->whole += sign;
    else if (device->used < FSIM_GPU)
        room->split_free += sign * (FSIM_GPU - device->used);
}

static void use_device(struct view *view, const struct piece *piece, int step)
{
    struct room *room = &view->rooms[piece->node];
    struct device *device = device_to_change(view, piece->node, piece->device);
    bool carved = view->site->extras[piece->node].mig;
    count_device(room, device, carved, -1);
    room->sharers += step;
    device->users += step;
    device->used += step * piece->part;
    if (piece->profile)
        device->cell_users +=
            (uint64_t)step * cells_as_users(profile_cells(piece->profile, piece->start));
    count_device(room, device, carved, 1);
}

void view_use(struct view *view, const struct piece *pieces, size_t count, int step)
{
    for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
        struct room *room = room_to_change(view, piece->node, step < 0);
        room->whole -= step * piece_whole(piece);
        room->cpus -= step * piece->cpus;
        room->memory -= step * piece->memory;
        if (piece->part && piece->device >= 0) {
            /* A GPU that was whole now has room for others' shares or slices. */
            room_to_change(view, piece->node, step > 0);
            use_device(view, piece, step);
        }
        reindex(view, piece->node);
    }
}

void view_close_node(struct view *view, int node, int step)
{
    room_to_change(view, node, step < 0)->closed += step;
    reindex(view, node);
}

void view_close_device(struct view *view, int node, int device, int step)
{
    room_to_change(view, node, step < 0);
    device_to_change(view, node, device)->closed += step;
    forget_places(view, node);
}

void view_close_shared(struct view *view, const piece_list *pieces, int step)
{
    for (size_t i = 0; i < pieces->count; i++)
        if (pieces->items[i].part)
            view_close_device(view, pieces->items[i].node, pieces->items[i].device, step);
}

static void set_room(struct view *view, int node, const struct room *amounts)
{
    struct room *room = &view->rooms[node];
    struct room indexed = *room;
    *room = *amounts;
    room->free = indexed.free;
    room->bucket = indexed.bucket;
    reindex(view, node);
}

void view_set_room(struct view *view, int node, int whole, int64_t cpus, int64_t memory, int closed)
{
    struct room *room = &view->rooms[node];
    bool moves = room->whole != whole || room->closed != closed;
    if (!moves && room->cpus == cpus && room->memory == memory)
        return;
    room_to_change(view, node, true);
    room->whole = whole;
    room->cpus = cpus;
    room->memory = memory;
    room->closed = closed;
    if (moves)
        reindex(view, node);
}

void view_copy_node(struct view *view, const struct view *from, int node, int closed)
{
    struct room room = from->rooms[node];
    room.closed = closed;
    room_to_change(view, node, true);
    memcpy(view_device(view, node, 0), view_device(from, node, 0),
           (size_t)view->site->extras[node].gpus * sizeof(struct device));
    set_room(view, node, &room);
}

void view_begin_dry_run(struct view *view)
{
    view->in_dry_run = true;
}

void view_undo_dry_run(struct view *view)
{
    while (view->saved_devices.count) {
        const struct saved_device *saved = &view->saved_devices.items[--view->saved_devices.count];
        *saved->at = saved->device;
    }
    while (view->saved_rooms.count) {
        const struct saved_room *saved = &view->saved_rooms.items[--view->saved_rooms.count];
        set_room(view, saved->node, &saved->room);
    }
    view->in_dry_run = false;
}
