#include "engine/resource/stranded.h"

#include "engine/resource/availability.h"

#include <string.h>

/* More split GPUs than this on one node are rare enough to be taken as too small for anyone. */
enum { MAX_REMAINDERS = 128 };

struct mix mix_create(struct arena *arena, int largest_node)
{
    return (struct mix){.arena = arena,
                        .largest_node = (largest_node ? largest_node : 1) * FSIM_GPU};
}

static struct mix_size *size_for(struct mix *mix, fsim_gpus gpus)
{
    size_t at = 0;
    for (size_t count = mix->sizes.count; count > 0;) {
        size_t half = count / 2;
        at += mix->sizes.items[at + half].gpus < gpus ? count - half : 0;
        count = half;
    }
    if (at == mix->sizes.count || mix->sizes.items[at].gpus != gpus) {
        RESERVE(mix->arena, mix->sizes, mix->sizes.count + 1);
        struct mix_size *size = &mix->sizes.items[at];
        memmove(size + 1, size, (mix->sizes.count++ - at) * sizeof *size);
        *size = (struct mix_size){.gpus = gpus};
    }
    return &mix->sizes.items[at];
}

static struct mix_cpus *cpus_for(struct mix *mix, struct mix_size *size, int64_t cpus)
{
    size_t at = 0;
    while (at < size->by_cpus.count && size->by_cpus.items[at].cpus > cpus)
        at++;
    if (at == size->by_cpus.count || size->by_cpus.items[at].cpus != cpus) {
        RESERVE(mix->arena, size->by_cpus, size->by_cpus.count + 1);
        struct mix_cpus *entry = &size->by_cpus.items[at];
        memmove(entry + 1, entry, (size->by_cpus.count++ - at) * sizeof *entry);
        *entry = (struct mix_cpus){.cpus = cpus};
    }
    return &size->by_cpus.items[at];
}

void mix_add(struct mix *mix, fsim_gpus gpus, int64_t cpus, int nodes)
{
    fsim_gpus piece = gpus < mix->largest_node ? gpus : mix->largest_node;
    if (nodes > 1 && gpus >= FSIM_GPU)
        piece = (gpus / FSIM_GPU + nodes - 1) / nodes * FSIM_GPU;
    struct mix_size *size = size_for(mix, piece);
    mix->jobs++;
    size->jobs++;
    if (cpus && gpus)
        cpus_for(mix, size, (int64_t)((double)cpus * ((double)piece / (double)gpus)))->jobs++;
}

/* A node's free resources, with the remainders of its split GPUs smallest first. */
struct leftovers {
    fsim_gpus whole, all;
    int64_t cpus;
    int count;
    fsim_gpus remainders[MAX_REMAINDERS];
};

static void add_remainder(struct leftovers *left, fsim_gpus remainder)
{
    if (remainder <= 0 || left->count == MAX_REMAINDERS)
        return;
    int at = left->count++;
    for (; at && left->remainders[at - 1] > remainder; at--)
        left->remainders[at] = left->remainders[at - 1];
    left->remainders[at] = remainder;
}

static void gather(struct leftovers *left, const struct view *view, int node,
                   const struct piece *extra)
{
    const struct room *room = &view->rooms[node];
    const struct site_node *hardware = &view->site->extras[node];
    left->whole = (room->whole - piece_whole(extra)) * FSIM_GPU;
    left->all = room->free - piece_gpus(extra);
    left->cpus = room->cpus - extra->cpus;
    left->count = 0;
    if (extra->part && extra->device < 0)
        add_remainder(left, FSIM_GPU - extra->part);
    for (int i = 0; room->split_free && i < hardware->gpus; i++) {
        const struct device *device = view_device(view, node, i);
        if (device->users || hardware->mig)
            add_remainder(left, FSIM_GPU - device->used - (i == extra->device ? extra->part : 0));
    }
}

static double jobs_within(const struct mix_size *size, int64_t cpus)
{
    double jobs = size->jobs;
    for (size_t i = 0; i < size->by_cpus.count && size->by_cpus.items[i].cpus > cpus; i++)
        jobs -= size->by_cpus.items[i].jobs;
    return jobs;
}

double stranded_on(const struct mix *mix, const struct view *view, int node,
                   const struct piece *extra)
{
    static const struct piece NOTHING = {.device = FSIM_FRESH_DEVICE};
    if (!view->rooms[node].free)
        return 0;
    struct leftovers left;
    gather(&left, view, node, extra ? extra : &NOTHING);
    fsim_gpus whole = left.whole > 0 ? left.whole : 0;
    fsim_gpus usable = whole;
    for (int i = 0; i < left.count; i++)
        usable += left.remainders[i];
    double stranded = mix->jobs * (double)left.all;
    int too_small = 0;
    for (size_t i = 0; i < mix->sizes.count; i++) {
        const struct mix_size *size = &mix->sizes.items[i];
        while (too_small < left.count && left.remainders[too_small] < size->gpus)
            usable -= left.remainders[too_small++];
        if (size->gpus > whole && too_small == left.count)
            break;
        if (size->gpus)
            stranded -= jobs_within(size, left.cpus) * (double)usable;
    }
    return stranded;
}
