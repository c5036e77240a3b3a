/* Outages, node failures and advance reservations. */
#include "engine/job/outages.h"
#include "reference/state.h"

#include <string.h>

static void set_timer(struct plain *plain, fsim_time time, enum timer_kind kind, size_t subject)
{
    if (time != FSIM_NEVER)
        PUSH(plain->arena, plain->timers, (struct timer){time, kind, NULL, (int)subject});
}

static bool names(const struct plain *plain, const struct plain_job *job,
                  const struct reservation *reservation)
{
    return reservation &&
           !strcmp(trace_text(plain->in->trace, job->index, TEXT_RESERVATION), reservation->name);
}

/* Whether it may run only in a reservation, for as long as that is not over. */
bool plain_is_reserved(const struct plain *plain, const struct plain_job *job)
{
    for (size_t i = 0; i < plain->cluster->reservations.count; i++) {
        const struct reservation *reservation = &plain->cluster->reservations.items[i];
        if (names(plain, job, reservation))
            return !reservation->flex && !reservation->magnetic;
    }
    return false;
}

static void book(struct plain *plain, struct plain_booking booking)
{
    EACH_JOB (plain, job)
        booking.is_awaited |=
            names(plain, job, booking.reservation) && plain_is_reserved(plain, job);
    booking.used_at = booking.span.from;
    PUSH(plain->arena, plain->bookings, booking);
    struct plain_booking *at = &plain->bookings.items[plain->bookings.count - 1];
    for (; at > plain->bookings.items && at[-1].span.from > booking.span.from; at--)
        *at = at[-1];
    *at = booking;
}

static void await_failure(struct plain *plain, int node, fsim_time after)
{
    double rate = plain->cluster->failures.per_1000_node_days;
    if (rate > 0)
        set_timer(plain, outages_next_failure(plain->in->seed, rate, node, after), NODE_FAILS,
                  (size_t)node);
}

static void await_lapse(struct plain *plain, const struct plain_booking *booking)
{
    if (booking->reservation)
        set_timer(plain, fsim_after(booking->used_at, booking->reservation->release_after),
                  BOOKING_IS_REVIEWED, (size_t)(booking - plain->bookings.items));
}

void plain_open_calendar(struct plain *plain)
{
    const struct cluster *cluster = plain->cluster;
    for (size_t i = 0; i < cluster->outages.count; i++) {
        const struct outage *outage = &cluster->outages.items[i];
        if (outage->planned)
            book(plain, (struct plain_booking){&outage->nodes, outage->span});
        set_timer(plain, outage->span.from, OUTAGE_BEGINS, i);
        set_timer(plain, outage->span.to, OUTAGE_ENDS, i);
    }
    for (size_t i = 0; i < cluster->reservations.count; i++) {
        const struct reservation *reservation = &cluster->reservations.items[i];
        book(plain, (struct plain_booking){&reservation->nodes, reservation->span, reservation});
    }
    for (size_t i = 0; i < plain->bookings.count; i++) {
        set_timer(plain, plain->bookings.items[i].span.to, BOOKING_IS_REVIEWED, i);
        if (plain->bookings.items[i].is_awaited)
            set_timer(plain, plain->bookings.items[i].span.from, BOOKING_IS_REVIEWED, i);
        await_lapse(plain, &plain->bookings.items[i]);
    }
    for (int node = 0; node < plain->node_count; node++)
        await_failure(plain, node, plain->first_submit);
}

static bool includes(const node_set *nodes, int node)
{
    for (size_t i = 0; i < nodes->count; i++)
        if (nodes->items[i] == node)
            return true;
    return false;
}

static bool lists(const text_list *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (!strcmp(names->items[i], name))
            return true;
    return false;
}

/* A team's reservation serves its descendants too. */
static bool owns(const struct plain *plain, const struct plain_job *job,
                 const struct plain_booking *booking)
{
    const struct reservation *reservation = booking->reservation;
    if (!reservation || names(plain, job, reservation))
        return reservation;
    if (plain->in->trace->tells_reservations && !reservation->magnetic)
        return false;
    bool by_team = false;
    for (int team = job->team; team >= 0; team = plain->teams.items[team].parent)
        by_team |= lists(&reservation->teams, plain->teams.items[team].name);
    bool by_user = lists(&reservation->users, names_text(plain->in->trace->users, job->row->user));
    return reservation->needs_both ? by_team && by_user : by_team || by_user;
}

static bool uses(const struct plain *plain, const struct plain_job *job,
                 const struct plain_booking *booking)
{
    for (int i = 0; i < job->spot.count; i++)
        if (includes(booking->nodes, job->spot.parts[i].node))
            return owns(plain, job, booking);
    return false;
}

static bool covers(const struct plain_booking *booking, fsim_time time)
{
    return booking->span.from <= time && time < booking->span.to;
}

/* Plans know when a planned outage ends, and take any other to last for ever. */
bool plain_is_down(const struct plain *plain, int node, fsim_time time)
{
    int causes = plain->down[node];
    for (size_t i = 0; time > plain->now && i < plain->bookings.count; i++) {
        const struct plain_booking *booking = &plain->bookings.items[i];
        causes -=
            !booking->reservation && covers(booking, plain->now) && includes(booking->nodes, node);
    }
    return causes;
}

void plain_bar(const struct plain *plain, const struct plain_job *job, fsim_time from,
               fsim_time length, struct rooms *rooms)
{
    for (size_t i = 0; i < plain->bookings.count; i++) {
        const struct plain_booking *booking = &plain->bookings.items[i];
        if (booking->span.from < fsim_after(from, length) && booking->span.to > from &&
            !owns(plain, job, booking))
            for (size_t at = 0; at < booking->nodes->count; at++)
                rooms->of[booking->nodes->items[at]].barred = true;
        bool binds = plain_is_reserved(plain, job) && names(plain, job, booking->reservation) &&
                     booking->span.to > from;
        for (int node = 0; binds && node < plain->node_count; node++)
            rooms->of[node].barred |= !covers(booking, from) || !includes(booking->nodes, node);
    }
    for (int node = 0; node < plain->node_count; node++)
        rooms->of[node].barred |= plain->withheld[node];
}

bool plain_booking_begins(const struct plain *plain, fsim_time from, fsim_time to)
{
    for (size_t i = 0; i < plain->bookings.count; i++)
        if (plain->bookings.items[i].span.from >= from && plain->bookings.items[i].span.from < to)
            return true;
    return false;
}

bool plain_confine(const struct plain *plain, const struct plain_job *job, fsim_time time,
                   struct rooms *rooms)
{
    for (size_t i = 0; i < plain->bookings.count; i++) {
        const struct plain_booking *booking = &plain->bookings.items[i];
        if (!covers(booking, time) || !owns(plain, job, booking))
            continue;
        for (int node = 0; node < plain->node_count; node++)
            rooms->of[node].barred |= !includes(booking->nodes, node);
        return true;
    }
    return false;
}

void plain_note_use(struct plain *plain, const struct plain_job *job)
{
    for (size_t i = 0; i < plain->bookings.count; i++) {
        struct plain_booking *booking = &plain->bookings.items[i];
        if (uses(plain, job, booking) && booking->used_at < plain->now) {
            booking->used_at = plain->now;
            await_lapse(plain, booking);
        }
    }
}

static void review(struct plain *plain, struct plain_booking *booking)
{
    bool lapsed = booking->reservation &&
                  fsim_after(booking->used_at, booking->reservation->release_after) <= plain->now;
    EACH_JOB (plain, job)
        lapsed &= !(plain_holds_room(job) && uses(plain, job, booking));
    if (lapsed)
        booking->span.to = time_min(booking->span.to, plain->now);
    if (booking->span.to == plain->now || (booking->is_awaited && booking->span.from == plain->now))
        plain->pass_wanted = plain->job_stopped = true;
}

static void switch_node(struct plain *plain, int node, int step, bool drains)
{
    EACH_JOB (plain, job)
        for (int i = 0; plain_holds_room(job) && i < job->spot.count; i++)
            if (job->spot.parts[i].node == node && step > 0 && (!drains || job->state == CLAIMING))
                plain_strike(plain, job);
    plain->down[node] += step;
    plain_drop_reservations(plain);
    plain->pass_wanted = plain->job_stopped = true;
}

void plain_fire_for_nodes(struct plain *plain, struct timer timer)
{
    if (timer.kind == BOOKING_IS_REVIEWED) {
        review(plain, &plain->bookings.items[timer.subject]);
    } else if (timer.kind == NODE_FAILS) {
        switch_node(plain, timer.subject, 1, false);
        set_timer(plain, fsim_after(plain->now, plain->cluster->failures.repair), NODE_IS_REPAIRED,
                  (size_t)timer.subject);
    } else if (timer.kind == NODE_IS_REPAIRED) {
        switch_node(plain, timer.subject, -1, false);
        await_failure(plain, timer.subject, plain->now);
    } else {
        const struct outage *outage = &plain->cluster->outages.items[timer.subject];
        for (size_t i = 0; i < outage->nodes.count; i++)
            switch_node(plain, outage->nodes.items[i], timer.kind == OUTAGE_BEGINS ? 1 : -1,
                        outage->drain);
    }
}
