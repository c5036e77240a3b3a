/* The earliest time at which the placer finds room for a job, beside the reservations. */
#include "reference/state.h"

static fsim_time end_in_plans(const struct plain_job *job)
{
    return job->claimant ? time_min(job->planned_end, job->leaves_at) : job->planned_end;
}

/* The first time after `time` at which plans have a job give up its room; or FSIM_NEVER. */
static fsim_time next_planned_end(const struct plain *plain, fsim_time time)
{
    fsim_time next = FSIM_NEVER;
    EACH_JOB (plain, job) {
        fsim_time end = time_max(end_in_plans(job), plain->now + 1);
        next = plain_holds_room(job) && end > time ? time_min(next, end) : next;
    }
    return next;
}

/* Slurm rounds the first end up, releases all that end within a reach of that, and doubles the
 * reach. A group's estimate is the last end in it. */
static void group_releases(struct plain *plain)
{
    fsim_time reach = plain->rules->slurm.release;
    fsim_time next = next_planned_end(plain, plain->now);
    fsim_time base = next < PLANNED_NEVER ? next - next % reach + reach : 0;
    PUSH(plain->arena, plain->releases, plain->now);
    for (; next < PLANNED_NEVER; reach *= 2) {
        fsim_time last = 0;
        for (; next <= base + reach; next = next_planned_end(plain, next))
            last = next;
        if (last)
            PUSH(plain->arena, plain->releases, last);
    }
    PUSH(plain->arena, plain->releases, next);
}

static fsim_time released_by(const struct plain *plain, fsim_time time)
{
    fsim_time released = time;
    for (size_t i = 0; i < plain->releases.count && plain->releases.items[i] <= time; i++)
        released = plain->releases.items[i];
    return released;
}

/* The first instant after `time` at which plans have room come free; or FSIM_NEVER. */
static fsim_time next_opening(const struct plain *plain, fsim_time time)
{
    fsim_time next = plain->releases.count ? FSIM_NEVER : next_planned_end(plain, time);
    for (size_t i = 0; i < plain->releases.count; i++)
        if (plain->releases.items[i] > time)
            next = time_min(next, plain->releases.items[i]);
    EACH_JOB (plain, job)
        if (job->reserved && plain_reservation_end(&job->reservation) > time)
            next = time_min(next, plain_reservation_end(&job->reservation));
    for (size_t i = 0; i < plain->bookings.count; i++)
        if (plain->bookings.items[i].span.to > time)
            next = time_min(next, plain->bookings.items[i].span.to);
    for (size_t i = 0; i < plain->bookings.count; i++)
        if (plain->bookings.items[i].is_awaited && plain->bookings.items[i].span.from > time)
            next = time_min(next, plain->bookings.items[i].span.from);
    return next;
}

static void bar_reserved_nodes(const struct plain *plain, fsim_time from, fsim_time to,
                               struct rooms *rooms)
{
    EACH_JOB (plain, job)
        for (int i = 0; job->reserved && i < job->reservation.count; i++)
            rooms->of[job->reservation.parts[i].node].barred |=
                job->reservation.from < to && plain_reservation_end(&job->reservation) > from;
}

static void rooms_for(const struct plain *plain, const struct plain_job *job, fsim_time from,
                      fsim_time length, struct rooms *rooms)
{
    fsim_time to = fsim_after(from, length);
    if (plain->rules->slurm.whole_nodes) {
        plain_rooms_planned(plain, from, released_by(plain, from), rooms);
        bar_reserved_nodes(plain, from, to, rooms);
    } else {
        /* A kept reservation is not lost to one at "never", which may wait for this very job. */
        plain_rooms_unheld(plain, from, job->lifted ? time_min(to, PLANNED_NEVER) : to, rooms);
    }
    plain_bar(plain, job, from, length, rooms);
}

/* On an advance reservation of its own, if it can. It starts now only if the placer would take the
 * room with nothing barred. */
static bool place_at(const struct plain *plain, const struct plain_job *job, const struct way *way,
                     fsim_time from, fsim_time length, struct spot *spot)
{
    struct rooms rooms;
    plain_rooms_unclaimed(plain, &rooms);
    if (from == plain->now && !plain_place(plain, &rooms, job, way, spot))
        return false;
    if (plain->bookings.count) {
        rooms_for(plain, job, from, length, &rooms);
        if (plain_confine(plain, job, from, &rooms) && plain_place(plain, &rooms, job, way, spot))
            return true;
    }
    rooms_for(plain, job, from, length, &rooms);
    return plain_place(plain, &rooms, job, way, spot);
}

static bool place_earliest(const struct plain *plain, const struct plain_job *job,
                           const struct way *way, fsim_time length, fsim_span starts,
                           struct spot *spot)
{
    for (fsim_time time = starts.from; time <= starts.to && time != FSIM_NEVER;
         time = next_opening(plain, time)) {
        if (place_at(plain, job, way, time, length, spot)) {
            spot->from = time;
            return true;
        }
    }
    return false;
}

bool plain_reservation_begins(const struct plain *plain, fsim_time from, fsim_time to)
{
    EACH_JOB (plain, job)
        if (job->reserved && job->reservation.from >= from && job->reservation.from < to)
            return true;
    return false;
}

static bool obstacle_begins(const struct plain *plain, fsim_time from, fsim_time to)
{
    return plain_booking_begins(plain, from, to) || plain_reservation_begins(plain, from, to);
}

/* Spreading and reconfiguring lengthen a job, which may then run into a further reservation. */
static bool plan_way(const struct plain *plain, const struct plain_job *job, const struct way *way,
                     fsim_span starts, struct spot *spot)
{
    fsim_time length = plain_planned_length(plain, job, job->estimate, way, 1);
    while (place_earliest(plain, job, way, length, starts, spot)) {
        fsim_time delay = spot->from == plain->now ? plain_ready_time(plain, spot) - plain->now : 0;
        spot->length =
            fsim_after(plain_planned_length(plain, job, job->estimate, way, spot->spread), delay);
        if (!obstacle_begins(plain, fsim_after(spot->from, length),
                             fsim_after(spot->from, spot->length)))
            return true;
        length = spot->length;
    }
    return false;
}

/* Slurm closes a group of releases only after a job on a node that this one may choose from. */
static void put_off(const struct plain *plain, const struct plain_job *job, fsim_time latest,
                    struct spot *spot)
{
    fsim_time released = released_by(plain, spot->from);
    fsim_time late = FSIM_NEVER;
    struct rooms rooms;
    rooms_for(plain, job, spot->from, spot->length, &rooms);
    EACH_JOB (plain, other) {
        for (int i = 0; plain_holds_room(other) && i < other->spot.count; i++) {
            int node = other->spot.parts[i].node;
            if (end_in_plans(other) >= released && plain_may_use(plain, job, node) &&
                !rooms.of[node].barred)
                late = time_min(late, end_in_plans(other));
        }
    }
    if (released == plain->now || late <= spot->from || late >= PLANNED_NEVER)
        return;
    rooms_for(plain, job, late, spot->length, &rooms);
    bool is_free = true;
    for (int i = 0; i < spot->count; i++)
        is_free &= !rooms.of[spot->parts[i].node].barred;
    struct spot other;
    if (is_free)
        spot->from = late;
    else if (plan_way(plain, job, spot->way, (fsim_span){late, latest}, &other))
        *spot = other;
}

bool plain_plan(struct plain *plain, const struct plain_job *job, uint64_t ways, fsim_time latest,
                struct spot *best)
{
    bool found = false;
    plain->releases.count = 0;
    if (plain->rules->slurm.release)
        group_releases(plain);
    for (size_t i = 0; i < job->ways.count; i++) {
        struct spot spot;
        if (ways >> i & 1 &&
            plan_way(plain, job, &job->ways.items[i], (fsim_span){plain->now, latest}, &spot) &&
            (!found || plain_prefers(&spot, best))) {
            *best = spot;
            found = true;
        }
    }
    if (found && plain->releases.count)
        put_off(plain, job, latest, best);
    return found;
}

/* Both ends are rounded down, and it lasts one slot at least. */
void plain_round_reservation(const struct plain *plain, struct spot *reservation)
{
    fsim_time slot = plain->rules->slurm.resolution;
    fsim_time to = fsim_after(reservation->from, reservation->length);
    if (!slot || reservation->from >= PLANNED_NEVER)
        return;
    reservation->from -= reservation->from % slot;
    if (to != FSIM_NEVER)
        reservation->length = time_max(to - to % slot - reservation->from, slot);
}
