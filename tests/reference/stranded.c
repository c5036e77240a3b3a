/* The free GPUs that a typical job could not use, and the placer that keeps them few. */
#include "reference/state.h"

/* The job's largest piece, as the measure sees it. */
static struct part typical_part(const struct plain *plain, const struct plain_job *job)
{
    int largest = 1;
    for (int node = 0; node < plain->node_count; node++)
        largest = plain->nodes[node].gpus > largest ? plain->nodes[node].gpus : largest;
    fsim_gpus gpus = time_min(job->gpus, largest * FSIM_GPU);
    if (job->row->nodes > 1 && job->gpus >= FSIM_GPU)
        gpus = (job->gpus / FSIM_GPU + job->row->nodes - 1) / job->row->nodes * FSIM_GPU;
    double portion = gpus ? (double)gpus / (double)job->gpus : 0;
    return (struct part){.share = gpus, .cpus = (int64_t)((double)job->cpus * portion)};
}

static fsim_gpus usable_by(const struct plain_room *room, int gpus, struct part part)
{
    fsim_gpus whole = time_max(room->whole, 0) * FSIM_GPU;
    fsim_gpus remainders = 0;
    for (int i = 0; i < gpus; i++)
        if (room->gpus[i].in_use && FSIM_GPU - room->gpus[i].used >= part.share)
            remainders += FSIM_GPU - room->gpus[i].used;
    bool runs = part.share && (!part.cpus || part.cpus <= room->cpus) &&
                (part.share <= whole || remainders);
    return runs && !room->closed ? whole + remainders : 0;
}

/* Summed over the jobs, and so not yet a mean. */
static double stranded_in(const struct plain *plain, const struct plain_room *room, int node,
                          bool arrived_only)
{
    fsim_gpus free = plain_room_free(plain, room, node);
    fsim_gpus stranded = 0;
    EACH_JOB (plain, job)
        if (free && !job->original && (!arrived_only || job->state > THROTTLED))
            stranded += free - usable_by(room, plain->nodes[node].gpus, job->typical);
    return (double)stranded;
}

void plain_measure_jobs(struct plain *plain)
{
    EACH_JOB (plain, job)
        job->typical = typical_part(plain, job);
}

double plain_stranded_gpus(const struct plain *plain, const struct rooms *rooms)
{
    double stranded = 0;
    for (int node = 0; node < plain->node_count; node++)
        stranded += stranded_in(plain, &rooms->of[node], node, false);
    return stranded / (double)FSIM_GPU / (double)plain->record.jobs;
}

static double rise_from(const struct placing *placing, struct part part)
{
    const struct plain_room *before = &placing->rooms->of[part.node];
    struct plain_room after = *before;
    for (int i = 0; part.share && part.device == ANY_WHOLE_GPU && i < MOST_GPUS; i++)
        part.device = after.gpus[i].in_use ? ANY_WHOLE_GPU : i;
    plain_room_take(&after, &part);
    return stranded_in(placing->plain, &after, part.node, true) -
           stranded_in(placing->plain, before, part.node, true);
}

struct candidate {
    int node, device;
    double rise, free;
};

/* A share may go on any GPU with room. Of equals, the usual one is taken, and a whole one last. */
static struct candidate weigh(struct placing placing, int node)
{
    const struct plain_room *room = &placing.rooms->of[node];
    int before = placing.spot->count;
    plain_assign(&placing, node);
    struct part part = placing.spot->parts[placing.spot->count = before];
    struct candidate best = {node, part.device, rise_from(&placing, part),
                             (double)plain_room_free(placing.plain, room, node)};
    int gpus = placing.plain->nodes[node].gpus;
    for (int i = 0; part.share && !part.profile && i <= gpus; i++) {
        part.device = i < gpus ? i : ANY_WHOLE_GPU;
        if (plain_share_fits(room, part.device, part.share) &&
            rise_from(&placing, part) < best.rise)
            best = (struct candidate){node, part.device, rise_from(&placing, part), best.free};
    }
    return best;
}

bool plain_place_by_fgd(struct placing *placing)
{
    struct spot *spot = placing->spot;
    while (placing->placed < spot->way->count) {
        struct candidate best = {.node = -1};
        for (int node = 0; node < placing->plain->node_count; node++) {
            if (!plain_fits_on(placing, placing->placed, node))
                continue;
            struct candidate next = weigh(*placing, node);
            if (best.node < 0 || next.rise < best.rise ||
                (next.rise == best.rise && next.free < best.free))
                best = next;
        }
        if (best.node < 0)
            return false;
        spot->cost[0] += best.rise;
        spot->cost[1] += best.free;
        struct part *first = &spot->parts[spot->count];
        plain_assign(placing, best.node);
        first->device = best.device;
    }
    return true;
}
