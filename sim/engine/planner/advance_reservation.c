
#include "engine/planner/plan.h"

#include <string.h>

/* Declares `booking`. */
#define EACH_LIVE_BOOKING(plan)                                                                  \
    for (struct booking *booking = (plan)->calendar.bookings.items + (plan)->calendar.past;    \
         booking < (plan)->calendar.bookings.items + (plan)->calendar.bookings.count;          \
         booking++)

static bool lists(const text_list *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (!strcmp(names->items[i], name))
            return true;
    return false;
}

/* A team's reservation serves its descendants too. */
static void find_owners(struct plan *plan, const fsim_census *census, struct booking *booking)
{
    const struct workload *workload = plan->selector->workload;
    booking->teams = NEW_ARRAY(plan->arena, bool, census->teams);
    booking->users = NEW_ARRAY(plan->arena, bool, census->users);
    for (int i = 0; i < census->teams; i++) {
        const fsim_team *team = workload->teams.items[i];
        booking->teams[i] = lists(&booking->reservation->teams, team->name) ||
                            (team->parent >= 0 && booking->teams[team->parent]);
    }
    for (int i = 0; i < census->users; i++)
        booking->users[i] =
            lists(&booking->reservation->users, names_text(workload->trace->users, i));
}

static void book(struct plan *plan, const fsim_census *census, const node_set *nodes, fsim_span span,
                 const struct reservation *reservation)
{
    struct booking booking = {bitmap_create(plan->arena, plan->site->nodes.count), span,
                              reservation, .used_at = span.from};
    for (size_t i = 0; i < nodes->count; i++)
        bitmap_add(booking.nodes, nodes->items[i]);
    if (reservation)
        find_owners(plan, census, &booking);
    struct calendar_of_site *calendar = &plan->calendar;
    PUSH(plan->arena, calendar->bookings, booking);
    struct booking *at = &calendar->bookings.items[calendar->bookings.count - 1];
    for (; at > calendar->bookings.items && at[-1].span.from > span.from; at--)
        *at = at[-1];
    *at = booking;
}

static void review_at(struct plan *plan, const struct booking *booking, fsim_time time)
{
    if (time != FSIM_NEVER)
        clock_schedule_for_site(plan->clock, time, EVENT_REVIEW,
                                 (size_t)(booking - plan->calendar.bookings.items));
}

void calendar_init(struct plan *plan, const fsim_census *census)
{
    const struct cluster *cluster = plan->site->cluster;
    struct calendar_of_site *calendar = &plan->calendar;
    for (size_t i = 0; i < cluster->outages.count; i++)
        if (cluster->outages.items[i].planned)
            book(plan, census, &cluster->outages.items[i].nodes, cluster->outages.items[i].span, NULL);
    for (size_t i = 0; i < cluster->reservations.count; i++) {
        const struct reservation *reservation = &cluster->reservations.items[i];
        book(plan, census, &reservation->nodes, reservation->span, reservation);
        residents_keep(plan);
    }
    if (!calendar->bookings.count)
        return;
    calendar->entitlements = names_create(plan->arena);
    calendar->entitled = NEW_ARRAY(plan->arena, bool, calendar->bookings.count);
    calendar->others = NEW_ARRAY(plan->arena, uint64_t, bitmap_words(plan->site->nodes.count));
    EACH_LIVE_BOOKING (plan) {
        review_at(plan, booking, booking->span.to);
        if (booking->reservation)
            review_at(plan, booking,
                      fsim_after(booking->span.from, booking->reservation->release_after));
    }
}

static bool may_use(const struct booking *booking, const fsim_job *job)
{
    return booking->reservation && (booking->teams[job->team] || booking->users[job->user]);
}

int calendar_entitlement(struct plan *plan, const fsim_job *job)
{
    struct calendar_of_site *calendar = &plan->calendar;
    for (size_t i = 0; i < calendar->bookings.count; i++)
        calendar->entitled[i] = may_use(&calendar->bookings.items[i], job);
    return names_add_n(calendar->entitlements, calendar->entitled,
                       calendar->bookings.count * sizeof(bool));
}

void calendar_bar(struct plan *plan, const fsim_job *job, fsim_span span)
{
    if (!plan->calendar.bookings.count)
        return;
    EACH_LIVE_BOOKING (plan)
        if (booking->span.from < span.to && booking->span.to > span.from && !may_use(booking, job))
            select_bar(&plan->selector->placing, booking->nodes.words);
}

static const struct booking *own_booking(const struct plan *plan, const fsim_job *job,
                                         fsim_time time)
{
    if (!plan->calendar.bookings.count)
        return NULL;
    EACH_LIVE_BOOKING (plan)
        if (booking->span.from <= time && booking->span.to > time && may_use(booking, job))
            return booking;
    return NULL;
}

/* Leaves the bars as they were. */
static bool place_within(struct plan *plan, const struct view *view, const struct task *task,
                         struct option *option, const struct booking *booking)
{
    fsim_view *placing = &plan->selector->placing;
    uint64_t *others = plan->calendar.others;
    size_t words = bitmap_words(plan->site->nodes.count);
    for (size_t i = 0; i < words; i++)
        others[i] = ~booking->nodes.words[i] & ~placing->barred[i];
    select_bar(placing, others);
    bool placed = select_place(plan->selector, view, task, option, &plan->candidate);
    for (size_t i = 0; i < words; i++)
        placing->barred[i] &= ~others[i];
    return placed;
}

bool calendar_place(struct plan *plan, const struct view *view, const struct task *task,
                    struct option *option, fsim_span span)
{
    const struct booking *own = own_booking(plan, &task->job, span.from);
    calendar_bar(plan, &task->job, span);
    bool placed = (own && place_within(plan, view, task, option, own)) ||
                  select_place(plan->selector, view, task, option, &plan->candidate);
    select_lift_bars(&plan->selector->placing);
    return placed;
}

fsim_time calendar_next_opening(const struct plan *plan, fsim_time time)
{
    fsim_time next = FSIM_NEVER;
    for (size_t i = plan->calendar.past; i < plan->calendar.bookings.count; i++)
        if (plan->calendar.bookings.items[i].span.to > time)
            next = time_min(next, plan->calendar.bookings.items[i].span.to);
    return next;
}

fsim_time calendar_last_closing(const struct plan *plan, fsim_time time)
{
    fsim_time last = TIME_UNKNOWN;
    for (size_t i = plan->calendar.past; i < plan->calendar.bookings.count; i++)
        if (plan->calendar.bookings.items[i].span.from < time)
            last = plan->calendar.bookings.items[i].span.from;
    return last;
}

static bool is_outage_under_way(const struct plan *plan, const struct booking *booking)
{
    return !booking->reservation && booking->span.from <= plan->clock->now &&
           booking->span.to > plan->clock->now;
}

int calendar_outages_on(const struct plan *plan, int node)
{
    int count = 0;
    for (size_t i = plan->calendar.past; i < plan->calendar.bookings.count; i++) {
        const struct booking *booking = &plan->calendar.bookings.items[i];
        count += is_outage_under_way(plan, booking) && bitmap_has(booking->nodes, node);
    }
    return count;
}

void calendar_note_stop(struct plan *plan, const struct task *task)
{
    EACH_LIVE_BOOKING (plan) {
        bool used = false;
        for (size_t i = 0; may_use(booking, &task->job) && i < task->pieces.count; i++)
            used |= bitmap_has(booking->nodes, task->pieces.items[i].node);
        if (used && booking->used_at < plan->clock->now) {
            booking->used_at = plan->clock->now;
            review_at(plan, booking,
                      fsim_after(plan->clock->now, booking->reservation->release_after));
        }
    }
}

static bool has_lapsed(const struct plan *plan, const struct booking *booking)
{
    if (!booking->reservation ||
        fsim_after(booking->used_at, booking->reservation->release_after) > plan->clock->now)
        return false;
    const node_set *nodes = &booking->reservation->nodes;
    for (size_t i = 0; i < nodes->count; i++) {
        const resident_list *residents = &plan->residents[nodes->items[i]];
        for (size_t at = 0; at < residents->count; at++)
            if (may_use(booking, &residents->items[at].task->job))
                return false;
    }
    return true;
}

void calendar_review(struct plan *plan, size_t index)
{
    struct calendar_of_site *calendar = &plan->calendar;
    struct booking *booking = &calendar->bookings.items[index];
    if (has_lapsed(plan, booking))
        booking->span.to = time_min(booking->span.to, plan->clock->now);
    if (booking->span.to == plan->clock->now)
        plan->clock->pass_wanted = plan->clock->job_stopped = true;
    while (calendar->past < calendar->bookings.count &&
           calendar->bookings.items[calendar->past].span.to <= plan->clock->now)
        calendar->past++;
}
