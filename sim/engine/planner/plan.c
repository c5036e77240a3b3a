#include "engine/planner/plan.h"
#include "engine/select/slowdown.h"
#include "engine/planner/earliest_start.h"
#include "engine/planner/window.h"


void plan_init(struct plan *plan, struct resources *resources, struct clock *clock, struct selector *selector, const struct modules *modules)
{
    *plan = (struct plan){selector->arena, resources, &resources->site, resources->open, clock, selector, .kept_up = modules->blocker};
    plan->window = window_create(plan);
    plan->wake_at = TIME_UNKNOWN;
    holds_init(&plan->holds, plan->arena, plan->site->node_count);
    calendar_init(plan, &modules->census);
}

fsim_time plan_length(const struct task *task, fsim_time limit, double slowdown)
{
    slowdown *= task->checkpointing;
    if (slowdown > 1 && limit != FSIM_NEVER) {
        double slowed = ceil((double)limit * slowdown - 1e-6);
        limit = slowed > (double)TIME_LIMIT ? FSIM_NEVER : (fsim_time)slowed;
    }
    return time_max(fsim_after(time_min(limit, task->deadline), task->restart), 1);
}

static bool ends_before(void *context, struct treap_node *a, struct treap_node *b)
{
    (void)context;
    return a->length < b->length;
}

struct amounts plan_capacity(const struct plan *plan, int node)
{
    const fsim_node *hardware = &plan->site->nodes.items[node];
    return (struct amounts){hardware->mig ? 0 : hardware->gpus, site_cpus(hardware),
                            site_memory(hardware)};
}

/* A running job is a span from before all time to its planned end. */
static void span_running(struct planner *planner, const struct task *task, bool adds)
{
    fsim_span span = {INT64_MIN, task->in_plan.length};
    for (size_t i = 0; i < task->pieces.count; i++)
        (adds ? planner_add : planner_remove)(planner, task->pieces.items[i].node, span,
                                              piece_amounts(&task->pieces.items[i]));
}

struct planner *plan_load_planner(struct plan *plan)
{
    if (plan->holds.planner)
        return plan->holds.planner;
    int nodes = plan->site->node_count;
    struct amounts *capacities = NEW_ARRAY(plan->arena, struct amounts, nodes);
    for (int node = 0; node < nodes; node++)
        capacities[node] = plan_capacity(plan, node);
    struct planner *planner = planner_create(plan->arena, capacities, nodes);
    for (struct treap_node *end = plan->ends.first; end; end = treap_next(end))
        span_running(planner, OWNER_OF(end, struct task, in_plan), true);
    holds_attach(&plan->holds, planner);
    return planner;
}

void plan_add_end(struct plan *plan, struct task *task, fsim_time end)
{
    task->in_plan.length = time_min(end, SOMEDAY);
    if (plan->kept_up) {
        PUSH(plan->arena, plan->unfiled, task);
        task->unfiled_slot = plan->unfiled.count;
    }
    if (plan->residents)
        residents_add(plan, task);
}

void plan_file_ends(struct plan *plan)
{
    for (size_t i = 0; i < plan->unfiled.count; i++) {
        struct task *task = plan->unfiled.items[i];
        task->unfiled_slot = 0;
        treap_insert(&plan->ends, &task->in_plan, ends_before, NULL);
        foresight_add(&plan->foresight, task);
        if (plan->holds.planner)
            span_running(plan->holds.planner, task, true);
    }
    plan->unfiled.count = 0;
}

void plan_remove_end(struct plan *plan, struct task *task)
{
    if (task->unfiled_slot) {
        struct task *moved = plan->unfiled.items[--plan->unfiled.count];
        moved->unfiled_slot = task->unfiled_slot;
        plan->unfiled.items[moved->unfiled_slot - 1] = moved;
        task->unfiled_slot = 0;
    } else if (plan->kept_up) {
        foresight_remove(&plan->foresight, task);
        if (plan->holds.planner)
            span_running(plan->holds.planner, task, false);
        treap_remove(&plan->ends, &task->in_plan);
    }
    if (plan->residents)
        residents_remove(plan, task);
}

void plan_move_end(struct plan *plan, struct task *task, fsim_time end, bool closes_devices)
{
    holds_clear(&plan->holds);
    plan_remove_end(plan, task);
    task->closes_devices = closes_devices;
    plan_add_end(plan, task, end);
}

void plan_imagine(struct view *view, const struct task *task, int step)
{
    view_use(view, task->pieces.items, task->pieces.count, step);
    if (task->closes_devices)
        view_close_shared(view, &task->pieces, step);
}

/* Before its placement slows it further. */
static fsim_time least_length(const struct task *task, double slowdown)
{
    return slowdown == 1 ? task->in_lane.length : plan_length(task, task->estimate, slowdown);
}

bool plan_may_start_before(struct plan *plan, const struct task *task, option_mask options,
                           fsim_time time)
{
    /* Reservations of whole nodes are rounded, and carving a GPU outlasts the job that does it. */
    if (!plan->holds.planner || plan->holds.whole_nodes || plan->open->devices)
        return true;
    for (; options; options &= options - 1) {
        struct option *option = &task->shape->options.items[lowest_bit(options)];
        fsim_time length = least_length(task, pace_planned(plan->selector, task, option));
        if (earliest_may_precede(plan, task, option, length, time))
            return true;
    }
    return false;
}

/* A job's length depends on where it goes, and where it may go on its length. A placement that
 * would last into a further hold is sought again, for that length. */
static bool find_for_option(struct plan *plan, const struct task *task, struct option *option,
                            fsim_time latest)
{
    struct placement *placement = &plan->candidate;
    double slowdown = pace_planned(plan->selector, task, option);
    fsim_time plain = least_length(task, slowdown);
    fsim_time length = plain;
    for (;;) {
        plan->furthest = time_max(plan->furthest, fsim_after(plan->clock->now, length));
        if (!earliest_start(plan, task, option, length, latest))
            return false;
        fsim_time delay =
            placement->at == plan->clock->now ? devices_delay(&plan->resources->devices, &placement->pieces, plan->clock->now) : 0;
        fsim_time placed = placement->spread == 1
                               ? plain
                               : plan_length(task, task->estimate, slowdown * placement->spread);
        placement->length = fsim_after(placed, delay);
        if (placement->at == plan->clock->now)
            plan->furthest =
                time_max(plan->furthest, fsim_after(plan->clock->now, placement->length));
        if (placement->length <= length ||
            plan_last_obstacle(plan, fsim_after(placement->at, placement->length)) <
                placement->at + length)
            return true;
        if (plan->overreach.spread == 0)
            plan->overreach = (struct overreach){placement->spread, delay};
        length = placement->length;
    }
}

struct placement *plan_find(struct plan *plan, const struct task *task, option_mask options,
               fsim_time latest)
{
    struct shape *shape = task->shape;
    struct placement *best = &plan->best;
    bool found = false;
    plan->furthest = plan->clock->now;
    plan->overreach.spread = 0;
    for (; options; options &= options - 1) {
        struct option *option = &shape->options.items[lowest_bit(options)];
        if (found)
            latest = best->at - (option->rank > best->option->rank);
        if (latest < plan->clock->now)
            break;
        if (latest == plan->clock->now && shape->options.count > 1 &&
            !select_fits_now(plan->selector, task, option))
            continue;
        if (find_for_option(plan, task, option, latest) &&
            (!found || plan->candidate.at < best->at ||
             select_prefers(&plan->candidate, best))) {
            placement_swap(best, &plan->candidate);
            found = true;
        }
    }
    return found ? best : NULL;
}

struct hold *plan_hold(struct plan *plan, struct task *task, const struct placement *placement)
{
    fsim_time step = plan->holds.whole_nodes ? plan->terms.resolution : 0;
    fsim_span span = {placement->at, fsim_after(placement->at, placement->length)};
    if (step && span.from < SOMEDAY)
        span.from = round_down(span.from, step);
    if (step && span.to < SOMEDAY)
        span.to = time_max(round_down(span.to, step), span.from + step);
    if (plan->holds.by_start.count && !plan->holds.whole_nodes)
        plan_load_planner(plan);
    struct hold *hold = holds_add(&plan->holds, task, placement, span);
    if (plan->holds.whole_nodes)
        chart_add(plan, hold);
    return hold;
}

fsim_time plan_last_obstacle(const struct plan *plan, fsim_time time)
{
    fsim_time hold = holds_last_start_before(&plan->holds, time);
    return plan->calendar.bookings.count ? time_max(hold, calendar_last_closing(plan, time))
                                           : hold;
}
