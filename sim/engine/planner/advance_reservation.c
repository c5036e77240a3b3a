#include "engine/planner/plan.h"

#include <limits.h>
#include <string.h>

/* Declares `resv`. */
#define EACH_LIVE_RESERVATION(plan)                                                                \
    for (struct advance_reservation *resv = (plan)->advance.all.items + (plan)->advance.past;      \
         resv < (plan)->advance.all.items + (plan)->advance.all.count; resv++)

static bool is_named(const struct plan *plan, const struct advance_reservation *resv,
                     const struct confinement *confinement)
{
    return resv->reservation && confinement->reservations &&
           confinement->reservations[resv->reservation - plan->site->cluster->reservations.items];
}

/* A team's reservation serves its descendants too. */
static void find_owners(struct plan *plan, const fsim_census *census,
                        struct advance_reservation *resv)
{
    const struct workload *workload = plan->selector->workload;
    resv->teams = NEW_ARRAY(plan->arena, bool, census->teams);
    resv->users = NEW_ARRAY(plan->arena, bool, census->users);
    for (int i = 0; i < census->teams; i++) {
        const fsim_team *team = workload->teams.items[i];
        resv->teams[i] = text_is_listed(&resv->reservation->teams, team->name) ||
                         (team->parent >= 0 && resv->teams[team->parent]);
    }
    for (int i = 0; i < census->users; i++)
        resv->users[i] =
            text_is_listed(&resv->reservation->users, names_text(workload->trace->users, i));
    for (size_t i = 0; i < workload->confinements.all.count; i++) {
        const struct confinement *confinement = workload->confinements.all.items[i];
        resv->is_awaited |= confinement->queue && is_named(plan, resv, confinement);
    }
}

static void book(struct plan *plan, const fsim_census *census, const node_set *nodes,
                 fsim_span span, const struct reservation *reservation)
{
    struct advance_reservation resv = {bitmap_create(plan->arena, plan->site->nodes.count), span,
                                       reservation, .used_at = span.from};
    for (size_t i = 0; i < nodes->count; i++)
        bitmap_add(resv.nodes, nodes->items[i]);
    if (reservation)
        find_owners(plan, census, &resv);
    struct advance_reservations *advance = &plan->advance;
    PUSH(plan->arena, advance->all, resv);
    struct advance_reservation *at = &advance->all.items[advance->all.count - 1];
    for (; at > advance->all.items && at[-1].span.from > span.from; at--)
        *at = at[-1];
    *at = resv;
}

static void review_at(struct plan *plan, const struct advance_reservation *resv, fsim_time time)
{
    if (time != FSIM_NEVER)
        clock_schedule_for_site(plan->clock, time, EVENT_REVIEW,
                                (size_t)(resv - plan->advance.all.items));
}

void advance_init(struct plan *plan, const fsim_census *census)
{
    const struct cluster *cluster = plan->site->cluster;
    struct advance_reservations *advance = &plan->advance;
    for (size_t i = 0; i < cluster->outages.count; i++)
        if (cluster->outages.items[i].planned)
            book(plan, census, &cluster->outages.items[i].nodes, cluster->outages.items[i].span,
                 NULL);
    for (size_t i = 0; i < cluster->reservations.count; i++) {
        const struct reservation *reservation = &cluster->reservations.items[i];
        book(plan, census, &reservation->nodes, reservation->span, reservation);
        node_jobs_keep(plan);
    }
    if (!advance->all.count)
        return;
    advance->entitlements = names_create(plan->arena);
    advance->entitled = NEW_ARRAY(plan->arena, bool, advance->all.count);
    advance->others = NEW_ARRAY(plan->arena, uint64_t, bitmap_words(plan->site->nodes.count));
    EACH_LIVE_RESERVATION (plan) {
        review_at(plan, resv, resv->span.to);
        if (resv->is_awaited)
            review_at(plan, resv, resv->span.from);
        if (resv->reservation)
            review_at(plan, resv, fsim_after(resv->span.from, resv->reservation->release_after));
    }
}

/* Slurm keeps out even an owner's job that does not name it. Not every trace can say. */
static bool may_use(const struct plan *plan, const struct advance_reservation *resv,
                    const fsim_job *job)
{
    const struct workload *workload = plan->selector->workload;
    const struct reservation *reservation = resv->reservation;
    if (!reservation)
        return false;
    if (workload->trace->tells_reservations) {
        if (is_named(plan, resv, workload_confinement(workload, job)))
            return true;
        if (!reservation->magnetic)
            return false;
    }
    return reservation->needs_both ? resv->teams[job->team] && resv->users[job->user]
                                   : resv->teams[job->team] || resv->users[job->user];
}

int advance_entitlement(struct plan *plan, const fsim_job *job)
{
    struct advance_reservations *advance = &plan->advance;
    for (size_t i = 0; i < advance->all.count; i++)
        advance->entitled[i] = may_use(plan, &advance->all.items[i], job);
    return names_add_n(advance->entitlements, advance->entitled, advance->all.count * sizeof(bool));
}

/* Slurm would hold for good a job that has missed its reservation. Here it then goes anywhere. */
static void bar_all_but_its_own(struct plan *plan, const struct confinement *confinement,
                                fsim_time time)
{
    size_t words = bitmap_words(plan->site->nodes.count);
    uint64_t *others = memset(plan->advance.others, UCHAR_MAX, words * sizeof *others);
    bool is_bound = false;
    EACH_LIVE_RESERVATION (plan) {
        if (resv->span.to <= time || !is_named(plan, resv, confinement))
            continue;
        is_bound = true;
        for (size_t i = 0; resv->span.from <= time && i < words; i++)
            others[i] &= ~resv->nodes.words[i];
    }
    if (is_bound)
        select_bar(&plan->selector->question, others);
}

void advance_bar(struct plan *plan, const fsim_job *job, fsim_span span)
{
    if (plan->advance.withholds)
        select_bar(&plan->selector->question, plan->advance.withheld);
    if (!plan->advance.all.count)
        return;
    EACH_LIVE_RESERVATION (plan)
        if (resv->span.from < span.to && resv->span.to > span.from && !may_use(plan, resv, job))
            select_bar(&plan->selector->question, resv->nodes.words);
    const struct confinement *confinement = workload_confinement(plan->selector->workload, job);
    if (confinement->queue)
        bar_all_but_its_own(plan, confinement, span.from);
}

void advance_withhold(struct plan *plan, const uint64_t *nodes)
{
    struct advance_reservations *advance = &plan->advance;
    size_t words = bitmap_words(plan->site->nodes.count);
    if (!advance->withheld)
        advance->withheld = NEW_ARRAY(plan->arena, uint64_t, words);
    for (size_t i = 0; i < words; i++)
        advance->withheld[i] = nodes[i] | (advance->withholds ? advance->withheld[i] : 0);
    advance->withholds = true;
}

void advance_withhold_partition(struct plan *plan, int partition)
{
    const struct names *names = plan->selector->workload->trace->partitions;
    struct advance_reservations *advance = &plan->advance;
    if (!advance->of_partition)
        advance->of_partition = NEW_ARRAY(plan->arena, uint64_t *, names_count(names));
    uint64_t **nodes = &advance->of_partition[partition];
    if (!*nodes) {
        *nodes = NEW_ARRAY(plan->arena, uint64_t, bitmap_words(plan->site->nodes.count));
        for (int node = 0; node < plan->site->node_count; node++)
            if (site_node_serves(&plan->site->nodes.items[node], names_text(names, partition)))
                (*nodes)[node >> 6] |= bit_at(node);
    }
    advance_withhold(plan, *nodes);
}

static const struct advance_reservation *own_reservation(const struct plan *plan,
                                                         const fsim_job *job, fsim_time time)
{
    if (!plan->advance.all.count)
        return NULL;
    EACH_LIVE_RESERVATION (plan)
        if (resv->span.from <= time && resv->span.to > time && may_use(plan, resv, job))
            return resv;
    return NULL;
}

/* Leaves the bars as they were. */
static bool place_within(struct plan *plan, const struct view *view, const struct job_record *job,
                         struct option *option, const struct advance_reservation *resv)
{
    fsim_view *question = &plan->selector->question;
    uint64_t *others = plan->advance.others;
    size_t words = bitmap_words(plan->site->nodes.count);
    for (size_t i = 0; i < words; i++)
        others[i] = ~resv->nodes.words[i] & ~question->barred[i];
    select_bar(question, others);
    bool placed = select_place(plan->selector, view, job, option, &plan->candidate);
    for (size_t i = 0; i < words; i++)
        question->barred[i] &= ~others[i];
    return placed;
}

bool advance_place(struct plan *plan, const struct view *view, const struct job_record *job,
                   struct option *option, fsim_span span)
{
    const struct advance_reservation *own = own_reservation(plan, &job->info, span.from);
    advance_bar(plan, &job->info, span);
    bool placed = (own && place_within(plan, view, job, option, own)) ||
                  select_place(plan->selector, view, job, option, &plan->candidate);
    select_lift_bars(&plan->selector->question);
    return placed;
}

fsim_time advance_next_opening(const struct plan *plan, fsim_time time)
{
    fsim_time next = FSIM_NEVER;
    for (size_t i = plan->advance.past; i < plan->advance.all.count; i++) {
        const struct advance_reservation *resv = &plan->advance.all.items[i];
        fsim_time opening =
            resv->is_awaited && resv->span.from > time ? resv->span.from : resv->span.to;
        next = opening > time ? time_min(next, opening) : next;
    }
    return next;
}

fsim_time advance_last_closing(const struct plan *plan, fsim_time time)
{
    fsim_time last = TIME_UNKNOWN;
    for (size_t i = plan->advance.past; i < plan->advance.all.count; i++)
        if (plan->advance.all.items[i].span.from < time)
            last = plan->advance.all.items[i].span.from;
    return last;
}

static bool is_outage_under_way(const struct plan *plan, const struct advance_reservation *resv)
{
    return !resv->reservation && resv->span.from <= plan->clock->now &&
           resv->span.to > plan->clock->now;
}

int advance_outages_on(const struct plan *plan, int node)
{
    int count = 0;
    for (size_t i = plan->advance.past; i < plan->advance.all.count; i++) {
        const struct advance_reservation *resv = &plan->advance.all.items[i];
        count += is_outage_under_way(plan, resv) && bitmap_has(resv->nodes, node);
    }
    return count;
}

void advance_note_stop(struct plan *plan, const struct job_record *job)
{
    EACH_LIVE_RESERVATION (plan) {
        bool used = false;
        for (size_t i = 0; may_use(plan, resv, &job->info) && i < job->pieces.count; i++)
            used |= bitmap_has(resv->nodes, job->pieces.items[i].node);
        if (used && resv->used_at < plan->clock->now) {
            resv->used_at = plan->clock->now;
            review_at(plan, resv, fsim_after(plan->clock->now, resv->reservation->release_after));
        }
    }
}

static bool has_lapsed(const struct plan *plan, const struct advance_reservation *resv)
{
    if (!resv->reservation ||
        fsim_after(resv->used_at, resv->reservation->release_after) > plan->clock->now)
        return false;
    const node_set *nodes = &resv->reservation->nodes;
    for (size_t i = 0; i < nodes->count; i++) {
        const node_job_list *node_jobs = &plan->node_jobs[nodes->items[i]];
        for (size_t at = 0; at < node_jobs->count; at++)
            if (may_use(plan, resv, &node_jobs->items[at].job->info))
                return false;
    }
    return true;
}

void advance_review(struct plan *plan, size_t index)
{
    struct advance_reservations *advance = &plan->advance;
    struct advance_reservation *resv = &advance->all.items[index];
    if (has_lapsed(plan, resv))
        resv->span.to = time_min(resv->span.to, plan->clock->now);
    if (resv->span.to == plan->clock->now ||
        (resv->is_awaited && resv->span.from == plan->clock->now))
        plan->clock->cycle_wanted = plan->clock->room_came_free = true;
    while (advance->past < advance->all.count &&
           advance->all.items[advance->past].span.to <= plan->clock->now)
        advance->past++;
}
