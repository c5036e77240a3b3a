#include "engine/resource/gpu_index.h"

#include "base/guard.h"
#include "base/number.h"

void devices_name(struct devices *devices)
{
    const struct site *site = devices->site;
    devices->gpus = NEW_ARRAY(site->arena, struct gpu, site->device_count);
    if (site->carves_on_demand)
        devices->ready_at = NEW_ARRAY(site->arena, fsim_time, site->device_count);
}

static struct gpu *gpu_at(const struct devices *devices, int node, int device)
{
    return &devices->gpus[devices->site->extras[node].first_device + (size_t)device];
}

static fsim_time *ready_at(const struct devices *devices, int node, int device)
{
    return &devices->ready_at[gpu_at(devices, node, device) - devices->gpus];
}

static fsim_time ready_time(const struct devices *devices, int node, int device, fsim_time now)
{
    return gpu_at(devices, node, device)->converted
               ? time_max(*ready_at(devices, node, device), now)
               : now;
}

static fsim_time piece_delay(const struct devices *devices, const struct piece *piece,
                             fsim_time now)
{
    const struct site *site = devices->site;
    int spare = site->extras[piece->node].spare_carved;
    if (piece->part && piece->device >= 0)
        return ready_time(devices, piece->node, piece->device, now) - now;
    bool converts = piece->profile ? !spare
                                   : spare && piece_whole(piece) >
                                                  devices->real->rooms[piece->node].whole - spare;
    return converts ? site->reconfigure : 0;
}

fsim_time devices_delay(const struct devices *devices, const piece_list *pieces, fsim_time now)
{
    fsim_time delay = 0;
    for (size_t i = 0; devices->site->carves_on_demand && i < pieces->count; i++)
        delay = time_max(delay, piece_delay(devices, &pieces->items[i], now));
    return delay;
}

static void count_spare(struct site *site, int node, int step)
{
    site->extras[node].spare_carved += step;
    if (site->extras[node].spare_carved)
        bitmap_add(site->has_spare_carved, node);
    else
        bitmap_remove(site->has_spare_carved, node);
}

static bool is_shared(const struct view *view, int node, int device)
{
    return view->rooms[node].sharers && view_device(view, node, device)->users;
}

/* A GPU on which a claim holds a share or a slice is spoken for, though nobody runs on it. */
static bool is_unused(const struct devices *devices, int node, int device)
{
    return !gpu_at(devices, node, device)->busy && !is_shared(devices->real, node, device) &&
           !is_shared(devices->open, node, device);
}

/* The first unused GPU from `from` on that is in the wanted mode, or -1. */
static int find_unused(const struct devices *devices, int node, bool carved, int from)
{
    for (int device = from; device < devices->site->extras[node].gpus; device++)
        if (gpu_at(devices, node, device)->carved == carved && is_unused(devices, node, device))
            return device;
    return -1;
}

/* Puts an empty GPU into the wanted mode. */
static void convert(struct devices *devices, struct gpu_grant *grant, int node, int device,
                    bool carved)
{
    struct gpu *gpu = gpu_at(devices, node, device);
    if (gpu->carved)
        count_spare(devices->site, node, -1);
    if (gpu->carved == carved)
        return;
    gpu->carved = carved;
    gpu->converted = true;
    *ready_at(devices, node, device) = grant->at + devices->site->reconfigure;
    grant->reconfiguring++;
}

static int pick_unused(struct devices *devices, struct gpu_grant *grant, int node, bool carved,
                       int from)
{
    int device = find_unused(devices, node, carved, from);
    if (device < 0)
        device = find_unused(devices, node, !carved, 0);
    ENSURE(device >= 0);
    convert(devices, grant, node, device, carved);
    return device;
}

static fsim_time take_piece(struct devices *devices, struct gpu_grant *grant, struct piece *piece)
{
    fsim_time ready = grant->at;
    for (int i = 0, device = -1; i < piece->whole; i++) {
        device = pick_unused(devices, grant, piece->node, false, device + 1);
        gpu_at(devices, piece->node, device)->busy = true;
        ready = time_max(ready, ready_time(devices, piece->node, device, grant->at));
        PUSH(devices->site->arena, grant->devices, device);
    }
    if (!piece->part || devices->site->extras[piece->node].mig)
        return ready;
    if (piece->device < 0)
        piece->device = pick_unused(devices, grant, piece->node, piece->profile, 0);
    else if (!view_device(devices->real, piece->node, piece->device)->users)
        convert(devices, grant, piece->node, piece->device, piece->profile);
    return ready_time(devices, piece->node, piece->device, grant->at);
}

fsim_time devices_take(struct devices *devices, const piece_list *pieces, struct gpu_grant *grant,
                       fsim_time now)
{
    fsim_time ready = now;
    grant->at = now;
    grant->devices.count = 0;
    grant->reconfiguring = 0;
    for (size_t i = 0; devices->gpus && i < pieces->count; i++)
        ready = time_max(ready, take_piece(devices, grant, &pieces->items[i]));
    return ready;
}

void devices_give(struct devices *devices, const piece_list *pieces, const struct gpu_grant *grant)
{
    const int *device = grant->devices.items;
    for (size_t i = 0; devices->gpus && i < pieces->count; i++) {
        const struct piece *piece = &pieces->items[i];
        for (int whole = 0; whole < piece->whole; whole++)
            *gpu_at(devices, piece->node, *device++) = (struct gpu){0};
        if (!piece->part || view_device(devices->real, piece->node, piece->device)->users)
            continue;
        gpu_at(devices, piece->node, piece->device)->converted = false;
        bool counted = false;
        for (size_t earlier = 0; earlier < i; earlier++)
            counted |= pieces->items[earlier].node == piece->node &&
                       pieces->items[earlier].device == piece->device;
        if (!counted && gpu_at(devices, piece->node, piece->device)->carved)
            count_spare(devices->site, piece->node, 1);
    }
}
