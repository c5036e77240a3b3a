/* The room that a job would find over an interval, beside reservations that hold amounts: each
 * node has the least that it will have free at any time in the interval. */
#ifndef ENGINE_PLANNER_WINDOW_H
#define ENGINE_PLANNER_WINDOW_H

#include "engine/planner/reservation.h"

struct plan;

struct window *window_create(struct plan *plan);

/* For an interval that begins after now, once the planner is loaded. It is right for `nodes`, or
 * with NULL for all. With `slides`, nothing differs from the last call but that the interval lies
 * later. */
const struct view *window_at(struct window *window, const struct node_group *nodes,
                             fsim_span interval, bool slides);

/* Lowers just the reserved nodes, in a view that is in a dry run and has the running jobs of the
 * interval's start. For an interval after now, the planner must be loaded. */
void window_lower(struct window *window, struct view *view, fsim_span interval);

/* The same at less cost, for a job of whole GPUs that starts now, while no reservation has begun:
 * bars the nodes that will have too little. Gives whether the placer then sees all that it would in
 * a dry run. */
bool window_bar(struct window *window, const struct option *option, fsim_time end);

/* Notes until when each reserved node has too little for a piece of the demand. */
void window_find_short(struct window *window, const struct demand *demand, fsim_time from);

/* Whether the search finds that many nodes, but for those that are still short at `time`. */
bool window_may_have(const struct window *window, const struct search *search, int count,
                     fsim_time time);

#endif
