/* The free resources of each node, added up from the jobs whenever they are asked for. */
#include "reference/state.h"

#include <string.h>

#define UNBOUNDED (INT64_C(1) << 60)

int64_t plain_millionths(double amount, int64_t if_unstated)
{
    return isnan(amount) ? if_unstated : llround(amount * 1e6);
}

void plain_rooms_empty(const struct plain *plain, struct rooms *rooms)
{
    for (int i = 0; i < plain->node_count; i++) {
        const fsim_node *node = &plain->nodes[i];
        rooms->of[i] =
            (struct plain_room){node->mig ? 0 : node->gpus, plain_millionths(node->cpus, UNBOUNDED),
                                plain_millionths(node->mem_gb, UNBOUNDED)};
        for (int gpu = 0; node->mig && gpu < node->gpus; gpu++)
            rooms->of[i].gpus[gpu].in_use = true;
    }
}

static bool names_gpu(const struct part *part)
{
    return part->share && part->device != ANY_WHOLE_GPU;
}

static void take_part_of_gpu(struct plain_room *room, const struct part *part)
{
    room->whole -= !room->gpus[part->device].in_use;
    room->gpus[part->device].in_use = true;
    room->gpus[part->device].used += part->share;
    if (part->profile)
        room->gpus[part->device].cells |= ((1U << part->profile->width) - 1) << part->start;
}

void plain_room_take(struct plain_room *room, const struct part *part)
{
    room->cpus -= part->cpus;
    room->memory -= part->memory;
    if (names_gpu(part))
        take_part_of_gpu(room, part);
    else
        room->whole -= part->share ? 1 : part->whole;
}

fsim_gpus plain_room_free(const struct plain *plain, const struct plain_room *room, int node)
{
    fsim_gpus free = time_max(room->whole, 0) * FSIM_GPU;
    for (int i = 0; i < plain->nodes[node].gpus; i++)
        free += room->gpus[i].in_use ? time_max(FSIM_GPU - room->gpus[i].used, 0) : 0;
    return room->closed ? 0 : free;
}

/* Nobody may join a GPU that a victim is leaving. */
static void take(struct rooms *rooms, const struct spot *spot, bool leaving)
{
    for (const struct part *part = spot->parts; part < spot->parts + spot->count; part++) {
        plain_room_take(&rooms->of[part->node], part);
        if (leaving && names_gpu(part))
            rooms->of[part->node].gpus[part->device].closed = true;
    }
}

static void open_rooms(const struct plain *plain, fsim_time time, struct rooms *rooms)
{
    plain_rooms_empty(plain, rooms);
    for (int node = 0; node < plain->node_count; node++) {
        rooms->of[node].closed = plain_is_down(plain, node, time);
        rooms->of[node].has_spare_carved = plain_has_spare_carved(plain, node);
    }
}

void plain_rooms_real(const struct plain *plain, struct rooms *rooms)
{
    open_rooms(plain, plain->now, rooms);
    EACH_JOB (plain, job)
        if (job->state == RUNNING || job->state == RECONFIGURING)
            take(rooms, &job->spot, false);
}

/* At `time`, without the jobs that plans have ending by `released`. */
void plain_rooms_planned(const struct plain *plain, fsim_time time, fsim_time released,
                         struct rooms *rooms)
{
    open_rooms(plain, time, rooms);
    EACH_JOB (plain, job) {
        bool gone = job->planned_end <= released || (job->claimant && job->leaves_at <= released);
        if (plain_holds_room(job) && !job->imagined_gone && (time == plain->now || !gone))
            take(rooms, &job->spot, job->claimant);
    }
}

void plain_rooms_unclaimed(const struct plain *plain, struct rooms *rooms)
{
    plain_rooms_planned(plain, plain->now, plain->now, rooms);
}

fsim_time plain_reservation_end(const struct spot *reservation)
{
    return reservation->length == FSIM_NEVER ? time_max(PLANNED_NEVER, reservation->from + 1)
                                             : reservation->from + reservation->length;
}

static void unheld_at(const struct plain *plain, fsim_time time, struct rooms *rooms)
{
    plain_rooms_planned(plain, time, time, rooms);
    EACH_JOB (plain, job)
        if (job->reserved && job->reservation.from <= time &&
            time < plain_reservation_end(&job->reservation))
            take(rooms, &job->reservation, false);
}

/* With no whole GPU to spare then, a GPU that is counted on to be whole takes no new share. */
static void lower_to(struct plain_room *room, const struct plain_room *then)
{
    room->whole = (int)time_min(room->whole, then->whole);
    room->cpus = time_min(room->cpus, then->cpus);
    room->memory = time_min(room->memory, then->memory);
    for (int i = 0; i < MOST_GPUS; i++)
        room->gpus[i].closed |= then->whole < 1 && !then->gpus[i].in_use;
}

static bool begins_within(const struct plain_job *job, fsim_time from, fsim_time to)
{
    return job->reserved && job->reservation.from > from && job->reservation.from < to;
}

/* A reservation may name a GPU that has been emptied since. Nobody joins it there. */
static void close_unsplit_gpus(const struct plain *plain, struct rooms *rooms)
{
    struct rooms now;
    plain_rooms_unclaimed(plain, &now);
    for (int node = 0; node < plain->node_count; node++)
        for (int i = 0; i < plain->nodes[node].gpus; i++)
            rooms->of[node].gpus[i].closed |= !now.of[node].gpus[i].in_use;
}

/* Room shrinks only where a reservation begins, so those are the instants to look at. */
void plain_rooms_unheld(const struct plain *plain, fsim_time from, fsim_time to,
                        struct rooms *rooms)
{
    unheld_at(plain, from, rooms);
    close_unsplit_gpus(plain, rooms);
    EACH_JOB (plain, job)
        for (int i = 0; begins_within(job, from, to) && i < job->reservation.count; i++) {
            const struct part *part = &job->reservation.parts[i];
            if (names_gpu(part))
                take_part_of_gpu(&rooms->of[part->node], part);
        }
    EACH_JOB (plain, job) {
        if (!begins_within(job, from, to))
            continue;
        struct rooms then;
        unheld_at(plain, job->reservation.from, &then);
        for (int i = 0; i < job->reservation.count; i++) {
            int node = job->reservation.parts[i].node;
            lower_to(&rooms->of[node], &then.of[node]);
            rooms->of[node].closed |= job->reservation.from >= PLANNED_NEVER;
        }
    }
}
