/* A node's room shrinks only where a reservation begins, so those are the instants to look at.
 * The planner knows the amounts then. It does not name GPUs, so with shares and slices the node's
 * pieces are counted instead. */
#include "engine/planner/window.h"
#include "engine/planner/plan.h"

enum { CLOSABLE_DEVICES = 64 };

struct window {
    struct plan *plan;
    struct view *view;        /* of the last interval after now; or NULL */
    struct least_free *known; /* by node, for that interval */
    VECTOR(int) reserved;     /* see list_reserved */
    VECTOR(struct short_node {
        int node;
        fsim_time until;
    })
    short_nodes; /* see window_find_short */
    uint64_t *node_marks, *device_marks, mark;
};

/* What the reservations that begin inside an interval leave of a node. */
struct ahead {
    struct amounts least;
    uint64_t closed_devices; /* GPUs that are counted on to be whole */
    bool closed, has_parts;
};

/* What a node has free at an instant. */
struct instant {
    struct amounts free;
    uint64_t split_devices;
};

struct window *window_create(struct plan *plan)
{
    struct window *window = NEW(plan->arena, struct window);
    window->plan = plan;
    window->node_marks = NEW_ARRAY(plan->arena, uint64_t, plan->site->node_count);
    return window;
}

static bool begins_within(const struct job_reservation *reservation, fsim_span interval)
{
    return reservation->from > interval.from && reservation->from < interval.to;
}

static bool is_live(const struct job_reservation *reservation, fsim_time time)
{
    return reservation->from <= time && time < reservation_end(reservation);
}

static bool names_device(const struct piece *piece)
{
    return piece->part && piece->device >= 0;
}

static struct amounts amounts_in(const struct room *room)
{
    return (struct amounts){room->whole, room->cpus, room->memory};
}

static void count_piece(struct window *window, struct instant *instant, const struct piece *piece)
{
    const struct site_node *node = &window->plan->site->extras[piece->node];
    instant->free = amounts_without(instant->free, piece);
    if (!names_device(piece) || node->mig)
        return;
    uint64_t *mark = &window->device_marks[node->first_device + (size_t)piece->device];
    instant->free.gpus -= *mark != window->mark;
    *mark = window->mark;
    instant->split_devices |= piece->device < CLOSABLE_DEVICES ? bit_at(piece->device) : 0;
}

static struct instant free_at(struct window *window, int node, fsim_time time)
{
    struct plan *plan = window->plan;
    const struct reservations *reservations = &plan->reservations;
    struct instant instant = {plan_capacity(plan, node)};
    if (!window->device_marks && plan->open->devices)
        window->device_marks = NEW_ARRAY(plan->arena, uint64_t, plan->site->device_count);
    window->mark++;
    node_jobs_keep(plan);
    const node_job_list *node_jobs = &plan->node_jobs[node];
    for (size_t i = 0; i < node_jobs->count; i++)
        if (node_jobs->items[i].job->in_plan.length > time)
            count_piece(window, &instant, node_jobs->items[i].piece);
    for (const struct reserved_piece *part = reservations->on_node[node]; part;
         part = part->next_on_node)
        if (is_live(part->reservation, time))
            count_piece(window, &instant, &part->piece);
    for (size_t i = 0; i < reservations->tentative.count; i++)
        if (reservations->tentative.items[i].piece.node == node &&
            reservations->tentative.items[i].end > time)
            count_piece(window, &instant, &reservations->tentative.items[i].piece);
    return instant;
}

static void heed_pieces(struct window *window, const struct reserved_piece *part,
                        struct ahead *ahead)
{
    const struct site_node *node = &window->plan->site->extras[part->piece.node];
    struct instant then = free_at(window, part->piece.node, part->reservation->from);
    ahead->least = amounts_min(ahead->least, then.free);
    ahead->has_parts |= part->piece.part != 0;
    if (then.free.gpus < 1 && window->plan->open->devices && !node->mig)
        ahead->closed_devices |=
            ~then.split_devices & ~(node->gpus < CLOSABLE_DEVICES ? bits_from(node->gpus) : 0);
}

/* A reservation at "never" closes its node: it takes every job with no limit for gone, however
 * many more start. */
static struct ahead look_ahead(struct window *window, int node, fsim_span interval)
{
    struct plan *plan = window->plan;
    const struct reservations *reservations = &plan->reservations;
    struct ahead ahead = {{INT64_MAX, INT64_MAX, INT64_MAX}};
    bool by_pieces = plan->open->devices || reservations->tentative.count;
    if (reservations->planner && !by_pieces) {
        ahead.least = planner_least(reservations->planner, node, interval).amounts;
        if (interval.to <= SOMEDAY)
            return ahead;
    }
    for (const struct reserved_piece *part = reservations->on_node[node]; part;
         part = part->next_on_node) {
        if (!begins_within(part->reservation, interval))
            continue;
        ahead.closed |= part->reservation->from >= SOMEDAY;
        if (by_pieces)
            heed_pieces(window, part, &ahead);
        else if (!reservations
                      ->planner) /* this is the only reservation, and begins at the shadow time */
            ahead.least = amounts_without(
                amounts_in(&shadow_view_at(plan, part->reservation->from)->rooms[node]),
                &part->piece);
    }
    return ahead;
}

/* A kept reservation may name a GPU that has been emptied since. Nobody joins it there. */
static void close_emptied(const struct plan *plan, struct view *view, int node)
{
    for (const struct reserved_piece *part = plan->reservations.on_node[node]; part;
         part = part->next_on_node)
        if (names_device(&part->piece) && !plan->site->extras[node].mig &&
            !view_device(plan->open, node, part->piece.device)->users)
            view_close_device(view, node, part->piece.device, 1);
}

/* Takes what is reserved at the start, and the places on split GPUs that are reserved later. */
static void take_reserved(const struct plan *plan, struct view *view, int node, fsim_span interval)
{
    for (const struct reserved_piece *part = plan->reservations.on_node[node]; part;
         part = part->next_on_node) {
        struct piece piece = part->piece;
        if (begins_within(part->reservation, interval) && names_device(&piece))
            piece.cpus = piece.memory = 0;
        else if (!is_live(part->reservation, interval.from))
            continue;
        view_take(view, &piece, 1);
    }
}

/* The view has the node as the running jobs leave it at the interval's start. */
static void lower_node(struct window *window, struct view *view, int node, fsim_span interval)
{
    close_emptied(window->plan, view, node);
    take_reserved(window->plan, view, node, interval);
    struct ahead ahead = look_ahead(window, node, interval);
    const struct room *room = &view->rooms[node];
    struct amounts least = amounts_min(amounts_in(room), ahead.least);
    view_set_room(view, node, (int)least.gpus, least.cpus, least.memory,
                  room->closed + ahead.closed);
    EACH_BIT (device, ahead.closed_devices, 0)
        view_close_device(view, node, device, 1);
}

static void release_ended(struct plan *plan, struct view *view, int node, fsim_time time)
{
    node_jobs_keep(plan);
    const node_job_list *node_jobs = &plan->node_jobs[node];
    for (const struct node_job *at = node_jobs->items; at < node_jobs->items + node_jobs->count;
         at++) {
        if (at->job->in_plan.length > time)
            continue;
        view_give(view, at->piece, 1);
        if (at->job->closes_devices && at->piece->part)
            view_close_device(view, node, at->piece->device, -1);
    }
}

static void draw_node(struct window *window, int node, fsim_span interval)
{
    struct plan *plan = window->plan;
    struct amounts least = window->known[node].amounts;
    int closed = plan->open->rooms[node].closed;
    closed -= closed ? advance_outages_on(plan, node) : 0;
    if (plan->open->devices) {
        view_copy_node(window->view, plan->open, node, closed);
        release_ended(plan, window->view, node, interval.from);
        lower_node(window, window->view, node, interval);
        return;
    }
    closed += interval.to > SOMEDAY && look_ahead(window, node, interval).closed;
    view_set_room(window->view, node, (int)least.gpus, least.cpus, least.memory, closed);
}

const struct view *window_at(struct window *window, const struct node_group *nodes,
                             fsim_span interval, bool slides)
{
    struct plan *plan = window->plan;
    if (!window->view) {
        window->view = resources_add_view(plan->resources);
        window->known = NEW_ARRAY(plan->arena, struct least_free, plan->site->node_count);
    }
    for (int node = 0; node < plan->site->node_count; node++) {
        struct least_free *known = &window->known[node];
        if ((nodes && !bitmap_has(nodes->nodes, node)) ||
            (slides && interval.from < known->next_edge && interval.to <= known->next_edge_beyond))
            continue;
        *known = planner_least(plan->reservations.planner, node, interval);
        draw_node(window, node, interval);
    }
    return window->view;
}

/* The nodes of the reservations that begin before `end`, each once. */
static void list_reserved(struct window *window, fsim_time end)
{
    const reservation_list *reservations = &window->plan->reservations.by_start;
    window->reserved.count = 0;
    window->mark++;
    for (size_t i = 0; i < reservations->count && reservations->items[i]->from < end; i++) {
        for (size_t part = 0; part < reservations->items[i]->parts.count; part++) {
            int node = reservations->items[i]->parts.items[part].piece.node;
            if (window->node_marks[node] != window->mark)
                PUSH(window->plan->arena, window->reserved, node);
            window->node_marks[node] = window->mark;
        }
    }
}

void window_lower(struct window *window, struct view *view, fsim_span interval)
{
    list_reserved(window, time_max(interval.to, interval.from + 1));
    for (size_t i = 0; i < window->reserved.count; i++)
        lower_node(window, view, window->reserved.items[i], interval);
}

void window_find_short(struct window *window, const struct demand *demand, fsim_time from)
{
    list_reserved(window, FSIM_NEVER);
    window->short_nodes.count = 0;
    for (size_t i = 0; i < window->reserved.count; i++) {
        int node = window->reserved.items[i];
        fsim_time until =
            planner_earliest_on(window->plan->reservations.planner, node, demand, from);
        if (until > from && bitmap_has(demand->nodes, node))
            PUSH(window->plan->arena, window->short_nodes, (struct short_node){node, until});
    }
}

bool window_may_have(const struct window *window, const struct search *search, int count,
                     fsim_time time)
{
    for (size_t i = 0; i < window->short_nodes.count; i++)
        count += window->short_nodes.items[i].until > time &&
                 fit_node(search->view, window->short_nodes.items[i].node, search->need);
    return search_count(search, count) == count;
}

static bool bar_if_short(struct window *window, const struct option *option, int node,
                         fsim_time end)
{
    struct plan *plan = window->plan;
    const struct room *room = &plan->open->rooms[node];
    struct ahead ahead = look_ahead(window, node, (fsim_span){plan->clock->now, end});
    if (ahead.has_parts)
        return false;
    if (!ahead.closed && room->whole <= ahead.least.gpus && room->cpus <= ahead.least.cpus &&
        room->memory <= ahead.least.memory)
        return true;
    if (!ahead.closed && amounts_fit(need_amounts(option_least_need(option)), ahead.least))
        return option->only_node >= 0;
    select_bar_node(&plan->selector->question, node);
    return !plan->site->level_count || select_placer_has(plan->selector, FSIM_IGNORES_DOMAINS);
}

bool window_bar(struct window *window, const struct option *option, fsim_time end)
{
    const struct view *open = window->plan->open;
    bool minds_all =
        open->devices || !select_placer_has(window->plan->selector, FSIM_IGNORES_DOMAINS);
    bool bars_suffice = true;
    list_reserved(window, end);
    for (size_t i = 0; i < window->reserved.count; i++) {
        int node = window->reserved.items[i];
        if (minds_all || fit_node(open, node, option_least_need(option)))
            bars_suffice &= bar_if_short(window, option, node, end);
    }
    return bars_suffice;
}
