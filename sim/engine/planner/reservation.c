#include "engine/planner/reservation.h"

#include <string.h>

void reservations_init(struct reservations *reservations, struct arena *arena, int nodes)
{
    *reservations = (struct reservations){
        .arena = arena, .on_node = NEW_ARRAY(arena, struct reserved_piece *, nodes)};
}

typedef fsim_time reservation_time(const struct job_reservation *reservation);

static fsim_time reservation_start(const struct job_reservation *reservation)
{
    return reservation->from;
}

static size_t count_before(const reservation_list *list, reservation_time *time_of, fsim_time time)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (time_of(list->items[middle]) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert(struct arena *arena, reservation_list *list, reservation_time *time_of,
                   struct job_reservation *reservation)
{
    size_t at = count_before(list, time_of, time_of(reservation) + 1);
    RESERVE(arena, *list, list->count + 1);
    memmove(list->items + at + 1, list->items + at,
            (list->count++ - at) * sizeof(struct job_reservation *));
    list->items[at] = reservation;
}

static void erase(reservation_list *list, reservation_time *time_of,
                  const struct job_reservation *reservation)
{
    size_t at = count_before(list, time_of, time_of(reservation));
    while (list->items[at] != reservation)
        at++;
    memmove(list->items + at, list->items + at + 1,
            (--list->count - at) * sizeof(struct job_reservation *));
}

void reservations_cover(struct reservations *reservations, const struct piece *piece,
                        fsim_span span, int step)
{
    if (step > 0)
        PUSH(reservations->arena, reservations->tentative, (struct tentative){*piece, span.to});
    else
        reservations->tentative.count--;
}

static void span_reservation(const struct reservations *reservations,
                             const struct job_reservation *reservation, bool adds)
{
    fsim_span span = {reservation->from, reservation_end(reservation)};
    for (size_t i = 0; !reservations->whole_nodes && i < reservation->parts.count; i++) {
        const struct piece *piece = &reservation->parts.items[i].piece;
        (adds ? planner_add : planner_remove)(reservations->planner, piece->node, span,
                                              piece_amounts(piece));
    }
}

void reservations_attach(struct reservations *reservations, struct planner *planner)
{
    reservations->planner = planner;
    for (size_t i = 0; i < reservations->by_start.count; i++)
        span_reservation(reservations, reservations->by_start.items[i], true);
}

struct job_reservation *reservations_add(struct reservations *reservations, struct job_record *job,
                                         const struct placement *placement, fsim_span span)
{
    struct job_reservation *reservation =
        reservations->spare.count ? reservations->spare.items[--reservations->spare.count]
                                  : NEW(reservations->arena, struct job_reservation);
    reservation->job = job;
    reservation->from = span.from;
    reservation->to = span.to;
    reservation->parts.count = placement->pieces.count;
    RESERVE(reservations->arena, reservation->parts, reservation->parts.count);
    for (size_t i = 0; i < reservation->parts.count; i++) {
        struct reserved_piece *part = &reservation->parts.items[i];
        *part = (struct reserved_piece){placement->pieces.items[i], reservation};
        if (reservations->whole_nodes)
            continue;
        part->next_on_node = reservations->on_node[part->piece.node];
        reservations->on_node[part->piece.node] = part;
    }
    if (reservations->planner)
        span_reservation(reservations, reservation, true);
    insert(reservations->arena, &reservations->by_start, reservation_start, reservation);
    insert(reservations->arena, &reservations->by_end, reservation_end, reservation);
    return job->reservation = reservation;
}

static void retire(struct reservations *reservations, struct job_reservation *reservation)
{
    if (reservations->planner)
        span_reservation(reservations, reservation, false);
    reservation->job->reservation = NULL;
    reservations->removals++;
    PUSH(reservations->arena, reservations->spare, reservation);
}

void reservations_remove(struct reservations *reservations, struct job_reservation *reservation)
{
    for (size_t i = 0; !reservations->whole_nodes && i < reservation->parts.count; i++) {
        struct reserved_piece *part = &reservation->parts.items[i];
        struct reserved_piece **link = &reservations->on_node[part->piece.node];
        while (*link != part)
            link = &(*link)->next_on_node;
        *link = part->next_on_node;
    }
    erase(&reservations->by_start, reservation_start, reservation);
    erase(&reservations->by_end, reservation_end, reservation);
    retire(reservations, reservation);
}

void reservations_clear(struct reservations *reservations)
{
    /* From the last, so that the planner has the least to move. */
    for (size_t i = reservations->by_start.count; i--;) {
        struct job_reservation *reservation = reservations->by_start.items[i];
        for (size_t part = 0; part < reservation->parts.count; part++)
            reservations->on_node[reservation->parts.items[part].piece.node] = NULL;
        retire(reservations, reservation);
    }
    reservations->by_start.count = reservations->by_end.count = 0;
}

fsim_time reservations_free_nodes_after(const struct reservations *reservations, fsim_time time,
                                        int nodes)
{
    const reservation_list *ends = &reservations->by_end;
    for (size_t i = count_before(ends, reservation_end, time + 1); i < ends->count; i++)
        if ((nodes -= (int)ends->items[i]->parts.count) <= 0)
            return reservation_end(ends->items[i]);
    return FSIM_NEVER;
}

fsim_time reservations_last_start_before(const struct reservations *reservations, fsim_time time)
{
    size_t count = count_before(&reservations->by_start, reservation_start, time);
    return count ? reservations->by_start.items[count - 1]->from : TIME_UNKNOWN;
}
