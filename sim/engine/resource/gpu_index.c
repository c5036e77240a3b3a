#include "engine/state.h"

static bool has_shares(const struct mix *mix)
{
    for (size_t i = 0; i < mix->sizes.count; i++)
        if (mix->sizes.items[i].gpus % FSIM_GPU)
            return true;
    return false;
}

/* A placer's `shape` is for how a job is spread, and may not make it a share. */
static bool may_split(const struct replay *replay)
{
    const struct modules *modules = &replay->modules;
    bool reshapes = modules->shape.count > (modules->placer->hooks->shape != NULL);
    return has_shares(&replay->workload->mix) || replay->site.carves_on_demand ||
           replay->real->devices || (reshapes && !replay->site.cluster->is_pool);
}

/* Naming whole GPUs takes time, and only the records and split GPUs need it. */
void devices_init(struct replay *replay)
{
    replay->devices.splits = may_split(replay);
    if (replay->devices.splits || (replay->terms.names_devices && !replay->site.cluster->is_pool))
        replay->devices.gpus = NEW_ARRAY(replay->arena, struct gpu, replay->site.device_count);
    if (replay->site.carves_on_demand)
        replay->devices.ready_at = NEW_ARRAY(replay->arena, fsim_time, replay->site.device_count);
    if (replay->real->devices)
        devices_can_split(replay);
}

bool devices_can_split(struct replay *replay)
{
    if (!replay->devices.splits)
        return false;
    for (size_t i = 0; i < replay->views.count; i++)
        view_track_devices(replay->views.items[i]);
    return true;
}

static struct gpu *gpu_at(const struct replay *replay, int node, int device)
{
    return &replay->devices.gpus[replay->site.extras[node].first_device + (size_t)device];
}

static fsim_time *ready_at(const struct replay *replay, int node, int device)
{
    return &replay->devices.ready_at[gpu_at(replay, node, device) - replay->devices.gpus];
}

static fsim_time ready_time(const struct replay *replay, int node, int device)
{
    return gpu_at(replay, node, device)->converted
               ? time_max(*ready_at(replay, node, device), replay->now)
               : replay->now;
}

static fsim_time piece_delay(const struct replay *replay, const struct piece *piece)
{
    const struct site *site = &replay->site;
    int spare = site->extras[piece->node].spare_carved;
    if (piece->part && piece->device >= 0)
        return ready_time(replay, piece->node, piece->device) - replay->now;
    bool converts = piece->profile ? !spare
                                   : spare && piece_whole(piece) >
                                                  replay->real->rooms[piece->node].whole - spare;
    return converts ? site->reconfigure : 0;
}

fsim_time devices_delay(const struct replay *replay, const piece_list *pieces)
{
    fsim_time delay = 0;
    for (size_t i = 0; replay->site.carves_on_demand && i < pieces->count; i++)
        delay = time_max(delay, piece_delay(replay, &pieces->items[i]));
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
static bool is_unused(const struct replay *replay, int node, int device)
{
    return !gpu_at(replay, node, device)->busy && !is_shared(replay->real, node, device) &&
           !is_shared(replay->open, node, device);
}

/* The first unused GPU from `from` on that is in the wanted mode, or -1. */
static int find_unused(const struct replay *replay, int node, bool carved, int from)
{
    for (int device = from; device < replay->site.extras[node].gpus; device++)
        if (gpu_at(replay, node, device)->carved == carved && is_unused(replay, node, device))
            return device;
    return -1;
}

/* Puts an empty GPU into the wanted mode. */
static void convert(struct replay *replay, struct task *task, int node, int device, bool carved)
{
    struct gpu *gpu = gpu_at(replay, node, device);
    if (gpu->carved)
        count_spare(&replay->site, node, -1);
    if (gpu->carved == carved)
        return;
    gpu->carved = carved;
    gpu->converted = true;
    *ready_at(replay, node, device) = replay->now + replay->site.reconfigure;
    task->reconfiguring++;
}

static int pick_unused(struct replay *replay, struct task *task, int node, bool carved, int from)
{
    int device = find_unused(replay, node, carved, from);
    if (device < 0)
        device = find_unused(replay, node, !carved, 0);
    ENSURE(device >= 0);
    convert(replay, task, node, device, carved);
    return device;
}

static fsim_time take_piece(struct replay *replay, struct task *task, struct piece *piece)
{
    fsim_time ready = replay->now;
    for (int i = 0, device = -1; i < piece->whole; i++) {
        device = pick_unused(replay, task, piece->node, false, device + 1);
        gpu_at(replay, piece->node, device)->busy = true;
        ready = time_max(ready, ready_time(replay, piece->node, device));
        PUSH(replay->arena, task->devices, device);
    }
    if (!piece->part || replay->site.extras[piece->node].mig)
        return ready;
    if (piece->device < 0)
        piece->device = pick_unused(replay, task, piece->node, piece->profile, 0);
    else if (!view_device(replay->real, piece->node, piece->device)->users)
        convert(replay, task, piece->node, piece->device, piece->profile);
    return ready_time(replay, piece->node, piece->device);
}

fsim_time devices_take(struct replay *replay, struct task *task)
{
    fsim_time ready = replay->now;
    task->devices.count = 0;
    task->reconfiguring = 0;
    for (size_t i = 0; replay->devices.gpus && i < task->pieces.count; i++)
        ready = time_max(ready, take_piece(replay, task, &task->pieces.items[i]));
    return ready;
}

void devices_give(struct replay *replay, const struct task *task)
{
    const int *device = task->devices.items;
    for (size_t i = 0; replay->devices.gpus && i < task->pieces.count; i++) {
        const struct piece *piece = &task->pieces.items[i];
        for (int whole = 0; whole < piece->whole; whole++)
            *gpu_at(replay, piece->node, *device++) = (struct gpu){0};
        if (!piece->part || view_device(replay->real, piece->node, piece->device)->users)
            continue;
        gpu_at(replay, piece->node, piece->device)->converted = false;
        bool counted = false;
        for (size_t earlier = 0; earlier < i; earlier++)
            counted |= task->pieces.items[earlier].node == piece->node &&
                       task->pieces.items[earlier].device == piece->device;
        if (!counted && gpu_at(replay, piece->node, piece->device)->carved)
            count_spare(&replay->site, piece->node, 1);
    }
}
