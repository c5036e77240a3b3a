/* A job may start now, or at an opening: the end of a running job, of a reservation or of an
 * advance reservation. What stands in its way decides how the openings are searched:
 *
 *   running jobs alone            step from the last shadow time (shadow_time.h)
 *   whole nodes that are barred   try each opening in turn (node_timeline.h)
 *   reservations of amounts       jump to where the planner has room (planner.h, window.h) */
#include "engine/planner/earliest_start.h"
#include "engine/planner/plan.h"

#include "engine/planner/window.h"

/* Trying an opening beside one reservation costs about as much as the planner's look at these. */
enum { NODES_PER_TRY = 4 };

struct query {
    struct plan *plan;
    const struct job_record *job;
    struct option *option;
    fsim_time length, latest;
};

static bool place_in(const struct query *query, const struct view *view, fsim_time time)
{
    query->plan->candidate.at = time;
    return advance_place(query->plan, view, query->job, query->option,
                         (fsim_span){time, fsim_after(time, query->length)});
}

/* The placer might take the same room with some of it barred, but a queue scan never asks that,
 * so a plan must not either. */
static bool placer_declines_now(const struct query *query)
{
    return !query->option->counting_decides &&
           !select_fits_now(query->plan->selector, query->job, query->option);
}

static bool has_gpus(const struct query *query, const struct view *view)
{
    return view->sets.items[query->option->set->number].free >= query->option->gpus;
}

/* Reservations only add up within a cycle, so a job starts no sooner than a shorter one like it. */
static fsim_time known_bound(const struct query *query)
{
    const struct plan *plan = query->plan;
    struct option *option = query->option;
    uint64_t stamp = plan->round + plan->reservations.removals + plan->open->changes;
    if (option->start_bounds_stamp != stamp)
        option->start_bounds.count = 0;
    option->start_bounds_stamp = stamp;
    fsim_time bound = plan->clock->now;
    for (size_t i = 0; i < option->start_bounds.count; i++)
        if (option->start_bounds.items[i].length <= query->length)
            bound = time_max(bound, option->start_bounds.items[i].time);
    return bound;
}

static void note_bound(const struct query *query, fsim_time time)
{
    struct option *option = query->option;
    size_t at = 0;
    while (at < option->start_bounds.count &&
           option->start_bounds.items[at].length != query->length)
        at++;
    if (at == option->start_bounds.count)
        PUSH(query->plan->arena, option->start_bounds, (struct start_bound){query->length});
    option->start_bounds.items[at].time = time;
}

/* But for the ends of running jobs, and those of reservations that give back too few nodes. */
static fsim_time next_opening(const struct plan *plan, fsim_time time, int lacking)
{
    return time_min(reservations_free_nodes_after(&plan->reservations, time, lacking),
                    advance_next_opening(plan, time));
}

static bool place_on_unbarred(const struct query *query, const struct view *view, fsim_time time)
{
    if (!has_gpus(query, view))
        return false;
    if (query->plan->reservations.whole_nodes)
        node_timeline_bar(query->plan, (fsim_span){time, fsim_after(time, query->length)});
    return place_in(query, view, time);
}

/* The same after now, where most openings fail. `lacking` becomes how many more nodes it needs. */
static bool place_unless_lacking(const struct query *query, const struct view *view, fsim_time time,
                                 int *lacking)
{
    fsim_view *question = &query->plan->selector->question;
    if (!query->plan->reservations.whole_nodes)
        return place_on_unbarred(query, view, time);
    node_timeline_bar(query->plan, (fsim_span){time, fsim_after(time, query->length)});
    *lacking = select_nodes_lacking(question, view, query->option);
    if (!*lacking)
        return place_in(query, view, time);
    select_lift_bars(question);
    return false;
}

static bool try_each_opening(const struct query *query)
{
    struct plan *plan = query->plan;
    bool has_bounds = plan->reservations.whole_nodes;
    fsim_time bound = has_bounds ? known_bound(query) : plan->clock->now;
    fsim_time time = bound;
#ifdef CHECK_CACHES
    time = plan->clock->now;
#endif
    time = time_max(time, plan->not_before);
    bool found = false;
    while (!found && time <= query->latest && time != FSIM_NEVER) {
        fsim_time next_end;
        int lacking = 0;
        const struct view *view = shadow_for_search(plan, time, &next_end);
        found = time == plan->clock->now
                    ? !placer_declines_now(query) && place_on_unbarred(query, plan->open, time)
                    : place_unless_lacking(query, view, time, &lacking);
        if (!found)
            time = time_min(next_end, next_opening(plan, time, lacking));
    }
    ENSURE(!found || time >= bound);
    if (has_bounds && plan->not_before == TIME_UNKNOWN)
        note_bound(query, time);
    if (!found && time != FSIM_NEVER)
        plan->steady_until =
            time_min(plan->steady_until, time - (query->latest - plan->clock->now));
    return found;
}

/* A reservation at "never" may be waiting for this very job, which must not lose its slot to it. */
static fsim_time horizon_of(const struct query *query)
{
    return query->job->compressed_in == query->plan->round ? SOMEDAY : FSIM_NEVER;
}

static fsim_span interval_from(const struct query *query, fsim_time time)
{
    return (fsim_span){time, time_min(fsim_after(time, query->length), horizon_of(query))};
}

static bool place_in_dry_run(const struct query *query, struct view *view, fsim_time time)
{
    view_begin_dry_run(view);
    window_lower(query->plan->window, view, interval_from(query, time));
    bool placed = place_in(query, view, time);
    view_undo_dry_run(view);
    return placed;
}

/* Lowering the nodes' room takes a dry run. Most reservations take all of their nodes, and then a
 * bar does as well. */
static bool place_now_beside_amounts(const struct query *query)
{
    struct plan *plan = query->plan;
    struct window *window = plan->window;
    fsim_time end = interval_from(query, plan->clock->now).to;
    if (!has_gpus(query, plan->open) || placer_declines_now(query))
        return false;
    if (!query->option->large.part &&
        plan->reservations.by_start.items[0]->from > plan->clock->now) {
        if (window_bar(window, query->option, end))
            return place_in(query, plan->open, plan->clock->now);
        bool may_fit = select_has_room(&plan->selector->question, plan->open, query->option);
        select_lift_bars(&plan->selector->question);
        if (!may_fit)
            return false;
    }
    return place_in_dry_run(query, plan->open, plan->clock->now);
}

static const struct need *main_need(const struct option *option)
{
    return option->large_count && !option->scatters ? &option->large : &option->small;
}

/* No placement does with less. The placer may want more, such as a place on a split GPU. */
static struct demand demand_of(const struct query *query)
{
    const struct option *option = query->option;
    bool large = main_need(option) == &option->large;
    int small_nodes = option->scatters ? option->fewest_nodes : option->small_count;
    return (struct demand){option->set->nodes, large ? option->large_count : small_nodes,
                           need_amounts(main_need(option)), query->length, horizon_of(query)};
}

/* No start comes before this, which is `bound` or later. */
static fsim_time first_time_with_room(const struct query *query, fsim_time bound)
{
    struct demand demand = demand_of(query);
    fsim_time time =
        planner_earliest(plan_load_planner(query->plan), &demand,
                         demand.horizon == FSIM_NEVER ? bound : query->plan->clock->now);
#ifdef CHECK_CACHES
    ENSURE(time ==
           planner_earliest(plan_load_planner(query->plan), &demand, query->plan->clock->now));
#endif
    note_bound(query, time);
    return time;
}

static fsim_time opening_after(const struct plan *plan, fsim_time time)
{
    return time_min(shadow_next_end(plan, time), next_opening(plan, time, 0));
}

/* The planner looks at every node. Where few are reserved, it costs less to try some openings from
 * the job's shadow time on. If that finds nothing, `time` becomes the first that is untried. */
static bool place_near_shadow_time(const struct query *query, fsim_time *time)
{
    struct plan *plan = query->plan;
    size_t tries = plan->site->nodes.count / (NODES_PER_TRY * plan->reservations.by_start.count);
    if (!tries)
        return false;
    if (place_now_beside_amounts(query))
        return true;
    plan_load_planner(plan);
    struct demand demand = demand_of(query);
    *time = opening_after(plan, shadow_too_soon(plan, query->option));
    window_find_short(plan->window, &demand, *time);
    for (; tries && *time <= query->latest && *time != FSIM_NEVER;
         *time = opening_after(plan, *time)) {
        struct view *view = shadow_view_at(plan, *time);
        struct search search = {view, query->option->set, main_need(query->option), NULL,
                                FSIM_WHOLE_CLUSTER};
        if (!search.need->part && !window_may_have(plan->window, &search, demand.count, *time))
            continue;
        if (place_in_dry_run(query, view, *time))
            return true;
        tries--;
    }
    return false;
}

static bool place_beside_amounts(const struct query *query)
{
    struct plan *plan = query->plan;
    const struct node_group *seen =
        select_placer_has(plan->selector, FSIM_IGNORES_DOMAINS) ? query->option->set : NULL;
    fsim_time time = plan->clock->now;
    if (place_near_shadow_time(query, &time))
        return true;
    if (time <= query->latest)
        time = time_max(time, first_time_with_room(query, known_bound(query)));
    for (bool slides = false; time <= query->latest && time != FSIM_NEVER;
         time = opening_after(plan, time)) {
        if (time == plan->clock->now
                ? place_now_beside_amounts(query)
                : place_in(query, window_at(plan->window, seen, interval_from(query, time), slides),
                           time))
            return true;
        slides = time > plan->clock->now;
    }
    return false;
}

bool earliest_may_precede(struct plan *plan, const struct job_record *job, struct option *option,
                          fsim_time length, fsim_time time)
{
    const struct query query = {plan, job, option, length, time};
    plan_file_ends(plan);
    fsim_time bound = known_bound(&query);
    return bound < time && first_time_with_room(&query, bound) < time;
}

bool earliest_start(struct plan *plan, const struct job_record *job, struct option *option,
                    fsim_time length, fsim_time latest)
{
    const struct reservations *reservations = &plan->reservations;
    bool meets_reservations =
        reservations->by_start.count &&
        reservations->by_start.items[0]->from < fsim_after(plan->clock->now, length);
    if (latest == plan->clock->now && !meets_reservations) {
        plan->candidate.at = plan->clock->now;
        return plan->advance.all.count || plan->advance.withholds
                   ? advance_place(plan, plan->open, job, option,
                                   (fsim_span){latest, fsim_after(latest, length)})
                   : select_place(plan->selector, plan->open, job, option, &plan->candidate);
    }
    const struct query query = {plan, job, option, length, latest};
    if (plan->unfiled.count)
        plan_file_ends(plan);
    if (reservations->whole_nodes)
        return latest == plan->clock->now ? place_on_unbarred(&query, plan->open, latest)
                                          : try_each_opening(&query);
    if (reservations->by_start.count)
        return latest == plan->clock->now ? place_now_beside_amounts(&query)
                                          : place_beside_amounts(&query);
    return shadow_suffices(plan, job, option) ? shadow_earliest(plan, job, option, latest)
                                              : try_each_opening(&query);
}

fsim_time earliest_next_opening(struct plan *plan)
{
    plan_file_ends(plan);
    return opening_after(plan, plan->clock->now);
}
