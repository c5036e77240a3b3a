/* The room that a job would find over an interval, beside reservations that hold amounts: each
 * node has the least that it will have free at any time in the interval. */
#ifndef ENGINE_PLANNER_WINDOW_H
#define ENGINE_PLANNER_WINDOW_H

#include "engine/planner/reservation.h"

struct window *window_create(struct replay *replay);

/* For an interval that begins after now, once the planner is loaded. It is right for `nodes`, or
 * with NULL for all. With `slides`, nothing differs from the last call but that the interval lies
 * later. */
const struct view *window_at(struct window *window, const struct node_group *nodes,
                             fsim_span interval, bool slides);

/* For one that begins now: lowers the open view, which must be on trial. */
void window_lower_open(struct window *window, fsim_time end);

/* The same at less cost, for a job of whole GPUs while no reservation has begun: bars the nodes
 * that will have too little. Gives whether the placer then sees all that it would in a trial. */
bool window_bar(struct window *window, const struct option *option, fsim_time end);

#endif
