/* A job may start now, or at an opening: the end of a running job, of a reservation or of an
 * advance reservation. What stands in its way decides how the openings are searched:
 *
 *   running jobs alone            step from the last shadow time (shadow_time.h)
 *   whole nodes that are barred   try each opening in turn (node_timeline.h)
 *   reservations of amounts       jump to where the planner has room (planner.h, window.h) */
#include "engine/planner/earliest_start.h"

#include "engine/planner/window.h"
#include "engine/state.h"

/* Trying an opening beside one reservation costs about as much as the planner's look at these. */
enum { NODES_PER_TRY = 4 };

struct query {
    struct replay *replay;
    const struct task *task;
    struct option *option;
    fsim_time length, latest;
};

static bool place_in(const struct query *query, const struct view *view, fsim_time time)
{
    query->replay->candidate.at = time;
    return calendar_place(query->replay, view, query->task, query->option,
                          (fsim_span){time, fsim_after(time, query->length)});
}

/* The placer might take the same room with some of it barred, but a queue scan never asks that,
 * so a plan must not either. */
static bool placer_declines_now(const struct query *query)
{
    return !query->option->counting_decides &&
           !select_fits_now(query->replay, query->task, query->option);
}

static bool has_gpus(const struct query *query, const struct view *view)
{
    return view->sets.items[query->option->set->number].free >= query->option->gpus;
}

/* Reservations only add up within a pass, so a job starts no sooner than a shorter one like it. */
static fsim_time known_floor(const struct query *query)
{
    const struct replay *replay = query->replay;
    struct option *option = query->option;
    uint64_t stamp = replay->passes + replay->plan.holds.removals + replay->open->changes;
    if (option->floors_stamp != stamp)
        option->floors.count = 0;
    option->floors_stamp = stamp;
    fsim_time floor = replay->now;
    for (size_t i = 0; i < option->floors.count; i++)
        if (option->floors.items[i].length <= query->length)
            floor = time_max(floor, option->floors.items[i].time);
    return floor;
}

static void note_floor(const struct query *query, fsim_time time)
{
    struct option *option = query->option;
    size_t at = 0;
    while (at < option->floors.count && option->floors.items[at].length != query->length)
        at++;
    if (at == option->floors.count)
        PUSH(query->replay->arena, option->floors, (struct floor){query->length});
    option->floors.items[at].time = time;
}

/* But for the ends of running jobs. */
static fsim_time next_opening(const struct replay *replay, fsim_time time)
{
    return time_min(holds_first_end_after(&replay->plan.holds, time),
                    calendar_next_opening(replay, time));
}

static bool place_on_unbarred(const struct query *query, const struct view *view, fsim_time time)
{
    if (!has_gpus(query, view))
        return false;
    if (query->replay->plan.holds.whole_nodes)
        chart_bar(query->replay, (fsim_span){time, fsim_after(time, query->length)});
    return place_in(query, view, time);
}

static bool try_each_opening(const struct query *query)
{
    struct replay *replay = query->replay;
    bool has_floors = replay->plan.holds.whole_nodes;
    fsim_time time = has_floors ? known_floor(query) : replay->now;
    bool found = false;
    while (!found && time <= query->latest && time != FSIM_NEVER) {
        fsim_time next_end;
        const struct view *view = foresight_at(replay, time, &next_end);
        found = time == replay->now
                    ? !placer_declines_now(query) && place_on_unbarred(query, replay->open, time)
                    : place_on_unbarred(query, view, time);
        if (!found)
            time = time_min(next_end, next_opening(replay, time));
    }
    if (has_floors)
        note_floor(query, time);
    return found;
}

/* A reservation at "never" may be waiting for this very job, which must not lose its slot to it. */
static fsim_time horizon_of(const struct query *query)
{
    return query->task->lifted_in == query->replay->passes ? SOMEDAY : FSIM_NEVER;
}

static fsim_span interval_from(const struct query *query, fsim_time time)
{
    return (fsim_span){time, time_min(fsim_after(time, query->length), horizon_of(query))};
}

static bool place_on_trial(const struct query *query, struct view *view, fsim_time time)
{
    view_begin_trial(view);
    window_lower(query->replay->plan.window, view, interval_from(query, time));
    bool placed = place_in(query, view, time);
    view_undo_trial(view);
    return placed;
}

/* Lowering the nodes' room takes a trial. Most reservations take all of their nodes, and then a
 * bar does as well. */
static bool place_now_beside_amounts(const struct query *query)
{
    struct replay *replay = query->replay;
    struct window *window = replay->plan.window;
    fsim_time end = interval_from(query, replay->now).to;
    if (!has_gpus(query, replay->open) || placer_declines_now(query))
        return false;
    if (!query->option->large.part && replay->plan.holds.by_start.items[0]->from > replay->now) {
        if (window_bar(window, query->option, end))
            return place_in(query, replay->open, replay->now);
        bool may_fit = select_has_room(&replay->placing, replay->open, query->option);
        select_lift_bars(&replay->placing);
        if (!may_fit)
            return false;
    }
    return place_on_trial(query, replay->open, replay->now);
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

/* No start comes before this. Its floor is known to be `floor`. */
static fsim_time first_time_with_room(const struct query *query, fsim_time floor)
{
    struct demand demand = demand_of(query);
    fsim_time time = planner_earliest(plan_load_planner(query->replay), &demand,
                                      demand.horizon == FSIM_NEVER ? floor : query->replay->now);
    note_floor(query, time);
    return time;
}

static fsim_time opening_after(const struct replay *replay, fsim_time time)
{
    return time_min(foresight_next_end(replay, time), next_opening(replay, time));
}

/* The planner looks at every node. Where few are reserved, it costs less to try some openings from
 * the job's shadow time on. If that finds nothing, `time` becomes the first that is untried. */
static bool place_near_shadow_time(const struct query *query, fsim_time *time)
{
    struct replay *replay = query->replay;
    size_t tries = replay->site.nodes.count / (NODES_PER_TRY * replay->plan.holds.by_start.count);
    if (!tries)
        return false;
    if (place_now_beside_amounts(query))
        return true;
    plan_load_planner(replay);
    struct demand demand = demand_of(query);
    *time = opening_after(replay, foresight_too_soon(replay, query->option));
    window_find_short(replay->plan.window, &demand, *time);
    for (; tries && *time <= query->latest && *time != FSIM_NEVER;
         *time = opening_after(replay, *time)) {
        struct view *view = foresight_view(replay, *time);
        struct search search = {view, query->option->set, main_need(query->option), NULL,
                                FSIM_WHOLE_CLUSTER};
        if (!search.need->part &&
            !window_may_have(replay->plan.window, &search, demand.count, *time))
            continue;
        if (place_on_trial(query, view, *time))
            return true;
        tries--;
    }
    return false;
}

static bool place_beside_amounts(const struct query *query)
{
    struct replay *replay = query->replay;
    const struct node_group *seen =
        replay->modules.placer->hooks->flags & FSIM_IGNORES_DOMAINS ? query->option->set : NULL;
    fsim_time time = replay->now;
    if (place_near_shadow_time(query, &time))
        return true;
    if (time <= query->latest)
        time = time_max(time, first_time_with_room(query, known_floor(query)));
    for (bool slides = false; time <= query->latest && time != FSIM_NEVER;
         time = opening_after(replay, time)) {
        if (time == replay->now
                ? place_now_beside_amounts(query)
                : place_in(query,
                           window_at(replay->plan.window, seen, interval_from(query, time), slides),
                           time))
            return true;
        slides = time > replay->now;
    }
    return false;
}

bool earliest_may_precede(struct replay *replay, const struct task *task, struct option *option,
                          fsim_time length, fsim_time time)
{
    const struct query query = {replay, task, option, length, time};
    plan_file_ends(&replay->plan);
    fsim_time floor = known_floor(&query);
    return floor < time && first_time_with_room(&query, floor) < time;
}

bool earliest_start(struct replay *replay, const struct task *task, struct option *option,
                    fsim_time length, fsim_time latest)
{
    const struct holds *holds = &replay->plan.holds;
    bool meets_holds =
        holds->by_start.count && holds->by_start.items[0]->from < fsim_after(replay->now, length);
    if (latest == replay->now && !meets_holds) {
        replay->candidate.at = replay->now;
        return replay->calendar.bookings.count
                   ? calendar_place(replay, replay->open, task, option,
                                    (fsim_span){latest, fsim_after(latest, length)})
                   : select_place(replay, replay->open, task, option, &replay->candidate);
    }
    const struct query query = {replay, task, option, length, latest};
    if (replay->plan.unfiled.count)
        plan_file_ends(&replay->plan);
    if (holds->whole_nodes)
        return latest == replay->now ? place_on_unbarred(&query, replay->open, latest)
                                     : try_each_opening(&query);
    if (holds->by_start.count)
        return latest == replay->now ? place_now_beside_amounts(&query)
                                     : place_beside_amounts(&query);
    return foresight_suffices(replay, task, option)
               ? foresight_earliest(replay, task, option, latest)
               : try_each_opening(&query);
}
