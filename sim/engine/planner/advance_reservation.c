#include "engine/state.h"

#include <string.h>

/* Declares `booking`. */
#define EACH_LIVE_BOOKING(replay)                                                                  \
    for (struct booking *booking = (replay)->calendar.bookings.items + (replay)->calendar.past;    \
         booking < (replay)->calendar.bookings.items + (replay)->calendar.bookings.count;          \
         booking++)

static bool lists(const text_list *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (!strcmp(names->items[i], name))
            return true;
    return false;
}

/* A team's reservation serves its descendants too. */
static void find_owners(struct replay *replay, struct booking *booking)
{
    const fsim_census *census = &replay->modules.census;
    const struct workload *workload = replay->workload;
    booking->teams = NEW_ARRAY(replay->arena, bool, census->teams);
    booking->users = NEW_ARRAY(replay->arena, bool, census->users);
    for (int i = 0; i < census->teams; i++) {
        const fsim_team *team = workload->teams.items[i];
        booking->teams[i] = lists(&booking->reservation->teams, team->name) ||
                            (team->parent >= 0 && booking->teams[team->parent]);
    }
    for (int i = 0; i < census->users; i++)
        booking->users[i] =
            lists(&booking->reservation->users, names_text(workload->trace->users, i));
}

static void book(struct replay *replay, const node_set *nodes, fsim_span span,
                 const struct reservation *reservation)
{
    struct booking booking = {bitmap_create(replay->arena, replay->site.nodes.count), span,
                              reservation, .used_at = span.from};
    for (size_t i = 0; i < nodes->count; i++)
        bitmap_add(booking.nodes, nodes->items[i]);
    if (reservation)
        find_owners(replay, &booking);
    struct calendar_of_site *calendar = &replay->calendar;
    PUSH(replay->arena, calendar->bookings, booking);
    struct booking *at = &calendar->bookings.items[calendar->bookings.count - 1];
    for (; at > calendar->bookings.items && at[-1].span.from > span.from; at--)
        *at = at[-1];
    *at = booking;
}

static void review_at(struct replay *replay, const struct booking *booking, fsim_time time)
{
    if (time != FSIM_NEVER)
        replay_schedule_for_site(replay, time, EVENT_REVIEW,
                                 (size_t)(booking - replay->calendar.bookings.items));
}

void calendar_init(struct replay *replay)
{
    const struct cluster *cluster = replay->site.cluster;
    struct calendar_of_site *calendar = &replay->calendar;
    for (size_t i = 0; i < cluster->outages.count; i++)
        if (cluster->outages.items[i].planned)
            book(replay, &cluster->outages.items[i].nodes, cluster->outages.items[i].span, NULL);
    for (size_t i = 0; i < cluster->reservations.count; i++) {
        const struct reservation *reservation = &cluster->reservations.items[i];
        book(replay, &reservation->nodes, reservation->span, reservation);
        residents_keep(replay);
    }
    if (!calendar->bookings.count)
        return;
    calendar->entitlements = names_create(replay->arena);
    calendar->entitled = NEW_ARRAY(replay->arena, bool, calendar->bookings.count);
    calendar->others = NEW_ARRAY(replay->arena, uint64_t, bitmap_words(replay->site.nodes.count));
    EACH_LIVE_BOOKING (replay) {
        review_at(replay, booking, booking->span.to);
        if (booking->reservation)
            review_at(replay, booking,
                      fsim_after(booking->span.from, booking->reservation->release_after));
    }
}

static bool may_use(const struct booking *booking, const fsim_job *job)
{
    return booking->reservation && (booking->teams[job->team] || booking->users[job->user]);
}

int calendar_entitlement(struct replay *replay, const fsim_job *job)
{
    struct calendar_of_site *calendar = &replay->calendar;
    for (size_t i = 0; i < calendar->bookings.count; i++)
        calendar->entitled[i] = may_use(&calendar->bookings.items[i], job);
    return names_add_n(calendar->entitlements, calendar->entitled,
                       calendar->bookings.count * sizeof(bool));
}

void calendar_bar(struct replay *replay, const fsim_job *job, fsim_span span)
{
    if (!replay->calendar.bookings.count)
        return;
    EACH_LIVE_BOOKING (replay)
        if (booking->span.from < span.to && booking->span.to > span.from && !may_use(booking, job))
            select_bar(&replay->placing, booking->nodes.words);
}

static const struct booking *own_booking(const struct replay *replay, const fsim_job *job,
                                         fsim_time time)
{
    if (!replay->calendar.bookings.count)
        return NULL;
    EACH_LIVE_BOOKING (replay)
        if (booking->span.from <= time && booking->span.to > time && may_use(booking, job))
            return booking;
    return NULL;
}

/* Leaves the bars as they were. */
static bool place_within(struct replay *replay, const struct view *view, const struct task *task,
                         struct option *option, const struct booking *booking)
{
    fsim_view *placing = &replay->placing;
    uint64_t *others = replay->calendar.others;
    size_t words = bitmap_words(replay->site.nodes.count);
    for (size_t i = 0; i < words; i++)
        others[i] = ~booking->nodes.words[i] & ~placing->barred[i];
    select_bar(placing, others);
    bool placed = select_place(replay, view, task, option, &replay->candidate);
    for (size_t i = 0; i < words; i++)
        placing->barred[i] &= ~others[i];
    return placed;
}

bool calendar_place(struct replay *replay, const struct view *view, const struct task *task,
                    struct option *option, fsim_span span)
{
    const struct booking *own = own_booking(replay, &task->job, span.from);
    calendar_bar(replay, &task->job, span);
    bool placed = (own && place_within(replay, view, task, option, own)) ||
                  select_place(replay, view, task, option, &replay->candidate);
    select_lift_bars(&replay->placing);
    return placed;
}

fsim_time calendar_next_opening(const struct replay *replay, fsim_time time)
{
    fsim_time next = FSIM_NEVER;
    for (size_t i = replay->calendar.past; i < replay->calendar.bookings.count; i++)
        if (replay->calendar.bookings.items[i].span.to > time)
            next = time_min(next, replay->calendar.bookings.items[i].span.to);
    return next;
}

fsim_time calendar_last_closing(const struct replay *replay, fsim_time time)
{
    fsim_time last = TIME_UNKNOWN;
    for (size_t i = replay->calendar.past; i < replay->calendar.bookings.count; i++)
        if (replay->calendar.bookings.items[i].span.from < time)
            last = replay->calendar.bookings.items[i].span.from;
    return last;
}

static bool is_outage_under_way(const struct replay *replay, const struct booking *booking)
{
    return !booking->reservation && booking->span.from <= replay->now &&
           booking->span.to > replay->now;
}

int calendar_outages_on(const struct replay *replay, int node)
{
    int count = 0;
    for (size_t i = replay->calendar.past; i < replay->calendar.bookings.count; i++) {
        const struct booking *booking = &replay->calendar.bookings.items[i];
        count += is_outage_under_way(replay, booking) && bitmap_has(booking->nodes, node);
    }
    return count;
}

void calendar_note_stop(struct replay *replay, const struct task *task)
{
    EACH_LIVE_BOOKING (replay) {
        bool used = false;
        for (size_t i = 0; may_use(booking, &task->job) && i < task->pieces.count; i++)
            used |= bitmap_has(booking->nodes, task->pieces.items[i].node);
        if (used && booking->used_at < replay->now) {
            booking->used_at = replay->now;
            review_at(replay, booking,
                      fsim_after(replay->now, booking->reservation->release_after));
        }
    }
}

static bool has_lapsed(const struct replay *replay, const struct booking *booking)
{
    if (!booking->reservation ||
        fsim_after(booking->used_at, booking->reservation->release_after) > replay->now)
        return false;
    const node_set *nodes = &booking->reservation->nodes;
    for (size_t i = 0; i < nodes->count; i++) {
        const resident_list *residents = &replay->residents[nodes->items[i]];
        for (size_t at = 0; at < residents->count; at++)
            if (may_use(booking, &residents->items[at].task->job))
                return false;
    }
    return true;
}

void calendar_review(struct replay *replay, size_t index)
{
    struct calendar_of_site *calendar = &replay->calendar;
    struct booking *booking = &calendar->bookings.items[index];
    if (has_lapsed(replay, booking))
        booking->span.to = time_min(booking->span.to, replay->now);
    if (booking->span.to == replay->now)
        replay->pass_wanted = replay->job_stopped = true;
    while (calendar->past < calendar->bookings.count &&
           calendar->bookings.items[calendar->past].span.to <= replay->now)
        calendar->past++;
}
