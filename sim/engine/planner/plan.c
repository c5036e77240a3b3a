#include "engine/planner/plan.h"
#include "engine/planner/earliest_start.h"
#include "engine/planner/late_estimate.h"
#include "engine/planner/window.h"
#include "engine/select/slowdown.h"

void plan_init(struct plan *plan, struct resources *resources, struct clock *clock,
               struct selector *selector, const struct modules *modules)
{
    *plan = (struct plan){selector->arena, resources, &resources->site,           resources->open,
                          clock,           selector,  .kept_up = modules->blocker};
    plan->window = window_create(plan);
    plan->wake_at = plan->steady_until = plan->not_before = TIME_UNKNOWN;
    reservations_init(&plan->reservations, plan->arena, plan->site->node_count);
    advance_init(plan, &modules->census);
}

fsim_time plan_length(const struct job_record *job, fsim_time limit, double slowdown)
{
    slowdown *= job->checkpointing;
    if (slowdown > 1 && limit != FSIM_NEVER) {
        double slowed = ceil((double)limit * slowdown - 1e-6);
        limit = slowed > (double)TIME_LIMIT ? FSIM_NEVER : (fsim_time)slowed;
    }
    return time_max(fsim_after(time_min(limit, job->deadline), job->restart), 1);
}

static bool ends_before(void *context, struct treap_node *a, struct treap_node *b)
{
    (void)context;
    return a->length < b->length;
}

struct amounts plan_capacity(const struct plan *plan, int node)
{
    const fsim_node *hardware = &plan->site->nodes.items[node];
    return (struct amounts){hardware->mig ? 0 : hardware->gpus - plan->resources->drained,
                            site_cpus(hardware), site_memory(hardware)};
}

void plan_drain_pool(struct plan *plan, int units, int step)
{
    struct piece piece = {.whole = units};
    resources_drain_pool(plan->resources, piece, step);
    shadow_drain_pool(&plan->shadow, piece, step);
    if (plan->reservations.planner)
        planner_add(plan->reservations.planner, 0, (fsim_span){INT64_MIN, FSIM_NEVER},
                    (struct amounts){(int64_t)step * units});
}

/* A running job is a span from before all time to its planned end. */
static void span_running(struct planner *planner, const struct job_record *job, bool adds)
{
    fsim_span span = {INT64_MIN, job->in_plan.length};
    for (size_t i = 0; i < job->pieces.count; i++)
        (adds ? planner_add : planner_remove)(planner, job->pieces.items[i].node, span,
                                              piece_amounts(&job->pieces.items[i]));
}

struct planner *plan_load_planner(struct plan *plan)
{
    if (plan->reservations.planner)
        return plan->reservations.planner;
    int nodes = plan->site->node_count;
    struct amounts *capacities = NEW_ARRAY(plan->arena, struct amounts, nodes);
    for (int node = 0; node < nodes; node++)
        capacities[node] = plan_capacity(plan, node);
    struct planner *planner = planner_create(plan->arena, capacities, nodes);
    for (struct treap_node *end = plan->ends.first; end; end = treap_next(end))
        span_running(planner, OWNER_OF(end, struct job_record, in_plan), true);
    reservations_attach(&plan->reservations, planner);
    return planner;
}

void plan_add_end(struct plan *plan, struct job_record *job, fsim_time end)
{
    job->in_plan.length = time_min(end, SOMEDAY);
    if (plan->kept_up) {
        PUSH(plan->arena, plan->unfiled, job);
        job->unfiled_slot = plan->unfiled.count;
    }
    if (plan->node_jobs)
        node_jobs_add(plan, job);
}

void plan_file_ends(struct plan *plan)
{
    for (size_t i = 0; i < plan->unfiled.count; i++) {
        struct job_record *job = plan->unfiled.items[i];
        job->unfiled_slot = 0;
        treap_insert(&plan->ends, &job->in_plan, ends_before, NULL);
        shadow_add(&plan->shadow, job);
        if (plan->reservations.planner)
            span_running(plan->reservations.planner, job, true);
    }
    plan->unfiled.count = 0;
}

void plan_remove_end(struct plan *plan, struct job_record *job)
{
    if (job->unfiled_slot) {
        struct job_record *moved = plan->unfiled.items[--plan->unfiled.count];
        moved->unfiled_slot = job->unfiled_slot;
        plan->unfiled.items[moved->unfiled_slot - 1] = moved;
        job->unfiled_slot = 0;
    } else if (plan->kept_up) {
        shadow_remove(&plan->shadow, job);
        if (plan->reservations.planner)
            span_running(plan->reservations.planner, job, false);
        treap_remove(&plan->ends, &job->in_plan);
    }
    if (plan->node_jobs)
        node_jobs_remove(plan, job);
}

void plan_move_end(struct plan *plan, struct job_record *job, fsim_time end, bool closes_devices)
{
    reservations_clear(&plan->reservations);
    plan->steady_until = TIME_UNKNOWN;
    plan_remove_end(plan, job);
    job->closes_devices = closes_devices;
    plan_add_end(plan, job, end);
}

void plan_imagine(struct view *view, const struct job_record *job, int step)
{
    view_use(view, job->pieces.items, job->pieces.count, step);
    if (job->closes_devices)
        view_close_shared(view, &job->pieces, step);
}

/* Before its placement slows it further. */
static fsim_time least_length(const struct job_record *job, double slowdown)
{
    return slowdown == 1 ? job->in_class.length : plan_length(job, job->estimate, slowdown);
}

bool plan_may_start_before(struct plan *plan, const struct job_record *job, option_mask options,
                           fsim_time time)
{
    /* Reservations of whole nodes are rounded, and carving a GPU outlasts the job that does it. */
    if (!plan->reservations.planner || plan->reservations.whole_nodes || plan->open->devices)
        return true;
    for (; options; options &= options - 1) {
        struct option *option = &job->shape->options.items[lowest_bit(options)];
        fsim_time length = least_length(job, pace_planned(plan->selector, job, option));
        if (earliest_may_precede(plan, job, option, length, time))
            return true;
    }
    return false;
}

/* A job's length depends on where it goes, and where it may go on its length. A placement that
 * would last into a further reservation is sought again, for that length. */
static bool find_for_option(struct plan *plan, const struct job_record *job, struct option *option,
                            fsim_time latest)
{
    struct placement *placement = &plan->candidate;
    double slowdown = pace_planned(plan->selector, job, option);
    fsim_time plain = least_length(job, slowdown);
    fsim_time length = plain;
    for (;;) {
        plan->furthest = time_max(plan->furthest, fsim_after(plan->clock->now, length));
        if (!earliest_start(plan, job, option, length, latest))
            return false;
        fsim_time delay =
            placement->at == plan->clock->now
                ? devices_delay(&plan->resources->devices, &placement->pieces, plan->clock->now)
                : 0;
        fsim_time placed = placement->spread == 1
                               ? plain
                               : plan_length(job, job->estimate, slowdown * placement->spread);
        placement->length = fsim_after(placed, delay);
        if (placement->at == plan->clock->now)
            plan->furthest =
                time_max(plan->furthest, fsim_after(plan->clock->now, placement->length));
        if (placement->length <= length ||
            plan_last_obstacle(plan, fsim_after(placement->at, placement->length)) <
                placement->at + length)
            return true;
        if (placement->at == plan->clock->now)
            plan->steady_until = TIME_UNKNOWN;
        if (plan->overreach.spread == 0)
            plan->overreach = (struct overreach){placement->spread, delay};
        length = placement->length;
    }
}

/* To Slurm's estimate. If its nodes are reserved by then, the search goes on from there. The first
 * answer stands if that finds nothing, so whether a job gets a reservation does not change. */
static void put_off(struct plan *plan, const struct job_record *job, fsim_time latest)
{
    struct placement *best = &plan->best;
    fsim_time late = late_estimate(plan, job, best);
    if (late == best->at || late_nodes_are_free(plan, job, best, late)) {
        best->at = late;
        return;
    }
    plan->not_before = late;
    if (find_for_option(plan, job, best->option, latest))
        placement_swap(best, &plan->candidate);
    plan->not_before = TIME_UNKNOWN;
}

struct placement *plan_find(struct plan *plan, const struct job_record *job, option_mask options,
                            fsim_time latest)
{
    struct shape *shape = job->shape;
    struct placement *best = &plan->best;
    bool found = false;
    fsim_time horizon = latest;
    plan->furthest = plan->clock->now;
    plan->overreach.spread = 0;
    for (; options; options &= options - 1) {
        struct option *option = &shape->options.items[lowest_bit(options)];
        if (found)
            latest = best->at - (option->rank > best->option->rank);
        if (latest < plan->clock->now)
            break;
        if (latest == plan->clock->now && shape->options.count > 1 &&
            !select_fits_now(plan->selector, job, option))
            continue;
        if (find_for_option(plan, job, option, latest) &&
            (!found || plan->candidate.at < best->at || select_prefers(&plan->candidate, best))) {
            placement_swap(best, &plan->candidate);
            found = true;
        }
    }
    if (found && plan->terms.release && plan->terms.whole_nodes && best->at > plan->clock->now)
        put_off(plan, job, horizon);
    return found ? best : NULL;
}

struct job_reservation *plan_reserve(struct plan *plan, struct job_record *job,
                                     const struct placement *placement)
{
    fsim_time step = plan->reservations.whole_nodes ? plan->terms.resolution : 0;
    fsim_span span = {placement->at, fsim_after(placement->at, placement->length)};
    if (step && span.from < SOMEDAY)
        span.from = round_down(span.from, step);
    if (step && span.to < SOMEDAY)
        span.to = time_max(round_down(span.to, step), span.from + step);
    if (plan->reservations.by_start.count && !plan->reservations.whole_nodes)
        plan_load_planner(plan);
    struct job_reservation *reservation =
        reservations_add(&plan->reservations, job, placement, span);
    if (plan->reservations.whole_nodes)
        node_timeline_add(plan, reservation);
    return reservation;
}

fsim_time plan_last_obstacle(const struct plan *plan, fsim_time time)
{
    fsim_time reservation = reservations_last_start_before(&plan->reservations, time);
    return plan->advance.all.count ? time_max(reservation, advance_last_closing(plan, time))
                                   : reservation;
}
