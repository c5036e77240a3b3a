/* Choosing victims for a job that does not fit, and starting it once they have left. */
#include "reference/state.h"

struct hunt {
    struct plain *plain;
    struct plain_job *claimant;
    uint64_t ways;
    fsim_time length; /* for which the calendar must leave its nodes free */
    job_list victims;
    struct spot spot;
    bool fits;
};

bool plain_has_room(const struct plain *plain, const struct plain_job *job, uint64_t ways)
{
    struct rooms rooms;
    struct spot spot;
    plain_rooms_unclaimed(plain, &rooms);
    return plain_place_best(plain, &rooms, job, ways, &spot);
}

static struct hunt begin_hunt(struct plain *plain, struct plain_job *job, uint64_t ways)
{
    fsim_time length = time_min(job->estimate, plain_max_age(plain, job));
    return (struct hunt){plain, job, ways, time_max(fsim_after(length, job->restart), 1)};
}

/* A claim outranks backfill's reservations, but not the calendar. */
static bool claimant_fits(struct hunt *hunt)
{
    struct rooms rooms;
    plain_rooms_unclaimed(hunt->plain, &rooms);
    plain_bar(hunt->plain, hunt->claimant, hunt->plain->now, hunt->length, &rooms);
    return plain_place_best(hunt->plain, &rooms, hunt->claimant, hunt->ways, &hunt->spot);
}

/* If the claimant would last into a further booking, this sets the hunt up for that length. */
static bool must_hunt_again(struct hunt *hunt)
{
    struct plain *plain = hunt->plain;
    struct plain_job *job = hunt->claimant;
    if (!hunt->fits)
        return false;
    fsim_time start = plain->now;
    for (size_t i = 0; i < hunt->victims.count; i++)
        if (hunt->victims.items[i]->imagined_gone)
            start = time_max(start, hunt->victims.items[i]->leaves_at);
    fsim_time end = fsim_after(
        start, plain_planned_length(plain, job, job->estimate, hunt->spot.way, hunt->spot.spread));
    if (!plain_booking_begins(plain, fsim_after(plain->now, hunt->length), end))
        return false;
    for (size_t i = 0; i < hunt->victims.count; i++)
        hunt->victims.items[i]->imagined_gone = false;
    *hunt = (struct hunt){plain, job, hunt->ways, end == FSIM_NEVER ? end : end - plain->now};
    return true;
}

/* A floor holds against other teams, whichever module would evict. */
static bool is_protected(const struct hunt *hunt, const struct plain_job *job)
{
    return job->claimant || job->imagined_gone || !job->row->preemptible ||
           job->row->job_class == FSIM_SERVING ||
           (hunt->plain->rules->floors.on && job->gpus &&
            plain_is_under_floor(hunt->plain, job, hunt->claimant->team));
}

static void take(struct hunt *hunt, struct plain_job *job, fsim_time min_run, fsim_time delay)
{
    struct plain *plain = hunt->plain;
    if (hunt->fits || plain->now - job->stay.start < min_run || is_protected(hunt, job))
        return;
    job->imagined_gone = true;
    job->leaves_at = plain->now + delay;
    PUSH(plain->arena, hunt->victims, job);
    hunt->fits = claimant_fits(hunt);
}

static bool is_taken_sooner(const struct plain_job *a, const struct plain_job *b, bool by_priority)
{
    if (by_priority && a->row->priority != b->row->priority)
        return a->row->priority < b->row->priority;
    return a->stay.start != b->stay.start ? a->stay.start > b->stay.start : a > b;
}

/* The running job that comes next after `last`, which may be NULL. */
static struct plain_job *next_running(const struct plain *plain, const struct plain_job *last,
                                      bool by_priority)
{
    struct plain_job *next = NULL;
    EACH_JOB (plain, job)
        if (job->state == RUNNING && (!last || is_taken_sooner(last, job, by_priority)) &&
            (!next || is_taken_sooner(job, next, by_priority)))
            next = job;
    return next;
}

static void take_borrowers(struct hunt *hunt)
{
    const struct plain *plain = hunt->plain;
    fsim_gpus gpus = hunt->claimant->ways.items[__builtin_ctzll(hunt->ways)].gpus;
    for (struct plain_job *job = NULL; (job = next_running(plain, job, false));)
        if (job->gpus && plain_borrows_from(plain, job, hunt->claimant, gpus))
            take(hunt, job, plain->rules->floors.min_run, plain->rules->floors.reclaim);
}

static void take_lower_priorities(struct hunt *hunt)
{
    const struct plain *plain = hunt->plain;
    for (struct plain_job *job = NULL; (job = next_running(plain, job, true));)
        if (job->row->priority < hunt->claimant->row->priority)
            take(hunt, job, plain->rules->preempt.min_run, plain->rules->preempt.grace);
}

static void spare_the_unnecessary(struct hunt *hunt)
{
    for (size_t i = hunt->victims.count; i--;) {
        hunt->victims.items[i]->imagined_gone = false;
        hunt->victims.items[i]->imagined_gone = !claimant_fits(hunt);
    }
    claimant_fits(hunt);
}

static void commit(struct hunt *hunt)
{
    struct plain *plain = hunt->plain;
    struct plain_job *claimant = plain_choose_partition(plain, hunt->claimant);
    fsim_time due = plain->now;
    for (size_t i = 0; i < hunt->victims.count; i++) {
        struct plain_job *victim = hunt->victims.items[i];
        if (!victim->imagined_gone)
            continue;
        victim->claimant = claimant;
        due = time_max(due, victim->leaves_at);
        plain_set_timer(plain, victim->leaves_at, LEAVES, victim);
    }
    claimant->state = CLAIMING;
    claimant->spot = hunt->spot;
    claimant->planned_end = plain_planned_end(plain, claimant, due, claimant->estimate);
    PUSH(plain->arena, plain->claims, claimant);
}

static void choose_victims(struct hunt *hunt, bool owed)
{
    const struct rules *rules = hunt->plain->rules;
    if (rules->preempt.on && rules->preempt.before_lend)
        take_lower_priorities(hunt);
    if (owed && rules->floors.reclaim != FSIM_NEVER)
        take_borrowers(hunt);
    if (rules->preempt.on && !rules->preempt.before_lend)
        take_lower_priorities(hunt);
    if (hunt->fits)
        spare_the_unnecessary(hunt);
}

bool plain_claim(struct plain *plain, struct plain_job *job, uint64_t ways, bool owed)
{
    struct hunt hunt = begin_hunt(plain, job, ways);
    if (plain_has_room(plain, job, ways))
        return false; /* only a reservation stands in its way */
    do
        choose_victims(&hunt, owed);
    while (must_hunt_again(&hunt));
    if (hunt.fits)
        commit(&hunt);
    for (size_t i = 0; i < hunt.victims.count; i++)
        hunt.victims.items[i]->imagined_gone = false;
    return hunt.fits;
}

static bool has_victims(const struct plain *plain, const struct plain_job *claimant)
{
    EACH_JOB (plain, job)
        if (job->claimant == claimant)
            return true;
    return false;
}

/* In the way for which its quota is held. */
static bool fits_without_victims(struct plain *plain, struct plain_job *claimant)
{
    struct hunt hunt =
        begin_hunt(plain, claimant, UINT64_C(1) << (claimant->spot.way - claimant->ways.items));
    claimant->imagined_gone = true;
    do
        hunt.fits = claimant_fits(&hunt);
    while (must_hunt_again(&hunt));
    claimant->imagined_gone = false;
    if (hunt.fits)
        claimant->spot = hunt.spot;
    return hunt.fits;
}

static void let_victims_off(struct plain *plain, const struct plain_job *claimant)
{
    EACH_JOB (plain, job)
        if (job->claimant == claimant)
            plain_let_off(plain, job);
    plain_drop_reservations(plain);
}

void plain_cancel_claim(struct plain *plain, struct plain_job *claimant)
{
    size_t kept = 0;
    for (size_t i = 0; i < plain->claims.count; i++)
        if (plain->claims.items[i] != claimant)
            plain->claims.items[kept++] = plain->claims.items[i];
    plain->claims.count = kept;
    let_victims_off(plain, claimant);
    plain_ask_for_main_pass(plain);
}

void plain_settle_claims(struct plain *plain)
{
    size_t kept = 0;
    for (size_t i = 0; i < plain->claims.count; i++) {
        struct plain_job *claimant = plain->claims.items[i];
        if (has_victims(plain, claimant) && !fits_without_victims(plain, claimant)) {
            plain->claims.items[kept++] = claimant;
            continue;
        }
        let_victims_off(plain, claimant);
        plain_start(plain, claimant);
    }
    plain->claims.count = kept;
}
