/* Which of a node's GPUs a job gets, and whether they must be reconfigured first. */
#include "reference/state.h"
#include "support/test.h"

static bool has_part_on(const struct plain_job *job, int node, int device)
{
    for (int i = 0; i < job->spot.count; i++)
        if (job->spot.parts[i].share && job->spot.parts[i].node == node &&
            job->spot.parts[i].device == device)
            return true;
    return false;
}

static bool is_split(const struct plain *plain, int node, int device, bool by_claims_too)
{
    EACH_JOB (plain, job)
        if (plain_holds_room(job) && (by_claims_too || job->state != CLAIMING) &&
            has_part_on(job, node, device))
            return true;
    return false;
}

bool plain_has_spare_carved(const struct plain *plain, int node)
{
    for (int i = 0; i < plain->nodes[node].gpus; i++)
        if (plain->gpus[node][i].carved && !is_split(plain, node, i, false))
            return true;
    return false;
}

/* The first unused GPU in the wanted mode, or else the first unused one. */
static int pick(const struct plain *plain, int node, bool carved, unsigned picked)
{
    int other = -1;
    for (int i = 0; i < plain->nodes[node].gpus; i++) {
        if (picked >> i & 1 || plain->gpus[node][i].taken_whole || is_split(plain, node, i, true))
            continue;
        if (plain->gpus[node][i].carved == carved)
            return i;
        other = other < 0 ? i : other;
    }
    if (other < 0)
        ck_abort_msg("the plain replay has no GPU left on node %d", node);
    return other;
}

/* Writes a seat for each of the part's GPUs, or one if it has none. Gives how many. */
static int seats_of(const struct plain *plain, const struct part *part, struct seat *seats)
{
    unsigned picked = 0;
    seats[0] = (struct seat){part->node, -1, part->share, 0, part->cpus, part->memory};
    if (part->share)
        seats[0].device = part->device == ANY_WHOLE_GPU ? pick(plain, part->node, part->profile, 0)
                                                        : part->device;
    if (part->profile)
        seats[0].cells = ((1U << part->profile->width) - 1) << part->start;
    for (int i = 0; i < part->whole; i++) {
        seats[i] = (struct seat){part->node,         pick(plain, part->node, false, picked),
                                 FSIM_GPU,           0,
                                 i ? 0 : part->cpus, i ? 0 : part->memory};
        picked |= 1U << seats[i].device;
    }
    return part->whole ? part->whole : 1;
}

static bool must_convert(const struct plain *plain, const struct seat *seat)
{
    return seat->gpus && !plain->nodes[seat->node].mig &&
           plain->gpus[seat->node][seat->device].carved != (seat->cells != 0);
}

static fsim_time ready_time_of(const struct plain *plain, const struct seat *seat)
{
    if (must_convert(plain, seat))
        return plain->now + plain->rules->mig.reconfigure;
    return time_max(plain->now, seat->gpus ? plain->gpus[seat->node][seat->device].ready_at : 0);
}

fsim_time plain_ready_time(const struct plain *plain, const struct spot *spot)
{
    fsim_time ready = plain->now;
    for (int i = 0; plain->rules->mig.dynamic && i < spot->count; i++) {
        struct seat seats[MOST_GPUS];
        for (int count = seats_of(plain, &spot->parts[i], seats); count--;)
            ready = time_max(ready, ready_time_of(plain, &seats[count]));
    }
    return ready;
}

static void take_seat(struct plain *plain, struct plain_job *job, const struct seat *seat)
{
    PUSH(plain->arena, job->stay.seats, *seat);
    if (!seat->gpus)
        return;
    struct plain_gpu *gpu = &plain->gpus[seat->node][seat->device];
    if (must_convert(plain, seat)) {
        *gpu = (struct plain_gpu){.carved = seat->cells, .ready_at = ready_time_of(plain, seat)};
        job->reconfiguring++;
    }
    gpu->taken_whole = seat->gpus == FSIM_GPU && !seat->cells;
}

fsim_time plain_take_gpus(struct plain *plain, struct plain_job *job)
{
    fsim_time ready = plain_ready_time(plain, &job->spot);
    job->stay = (struct stay){0};
    job->reconfiguring = 0;
    for (struct part *part = job->spot.parts; part < job->spot.parts + job->spot.count; part++) {
        struct seat seats[MOST_GPUS];
        int count = seats_of(plain, part, seats);
        for (int i = 0; i < count; i++)
            take_seat(plain, job, &seats[i]);
        part->device = seats[0].device;
    }
    return ready;
}

static bool has_other_tenant(const struct plain *plain, const struct plain_job *job,
                             const struct seat *seat)
{
    EACH_JOB (plain, other) {
        bool is_there = other != job && (other->state == RUNNING || other->state == RECONFIGURING);
        for (size_t i = 0; is_there && i < other->stay.seats.count; i++) {
            const struct seat *theirs = &other->stay.seats.items[i];
            if (theirs->gpus && theirs->node == seat->node && theirs->device == seat->device)
                return true;
        }
    }
    return false;
}

void plain_give_gpus(struct plain *plain, const struct plain_job *job)
{
    for (size_t i = 0; i < job->stay.seats.count; i++) {
        const struct seat *seat = &job->stay.seats.items[i];
        if (!seat->gpus)
            continue;
        struct plain_gpu *gpu = &plain->gpus[seat->node][seat->device];
        gpu->taken_whole = false;
        gpu->ready_at = has_other_tenant(plain, job, seat) ? gpu->ready_at : 0;
    }
}
