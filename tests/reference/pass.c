/* One scheduling pass: every waiting job in turn starts, claims, reserves or waits. */
#include "reference/state.h"

enum { MOST_PARTITIONS = 8, MOST_QUEUES = 16, MOST_USERS = 8 };

enum scope { EVERY_JOB, OWED_JOBS, OTHER_JOBS };

struct round {
    struct plain *plain;
    job_list queue;
    bool strict;
    int tested, tested_of_user[MOST_USERS];
    bool lifts;        /* a job has ended, so kept reservations are sought anew */
    bool has_reserved; /* or tried to */
    bool outdated;     /* reservations have been overturned */
    struct {
        int reserved;
        bool stopped;
    } partitions[MOST_QUEUES];
};

/* The jobs of a reservation wait apart from those of their partition. The dice name r0 or r1. */
static int queue_of(const struct plain *plain, const struct plain_job *job)
{
    const char *name = trace_text(plain->in->trace, job->index, TEXT_RESERVATION);
    return plain_is_reserved(plain, job) ? MOST_PARTITIONS + name[1] - '0' : job->row->partition;
}

void plain_drop_reservations(struct plain *plain)
{
    EACH_JOB (plain, job)
        job->reserved = false;
}

/* Whether any was dropped. */
static bool drop_unconfirmed(struct plain *plain, int partition)
{
    bool dropped = false;
    EACH_JOB (plain, job) {
        if ((partition < 0 || queue_of(plain, job) == partition) && job->reserved &&
            !job->confirmed) {
            job->reserved = false;
            dropped = true;
        }
    }
    return dropped;
}

/* Jobs were planned around what is dropped, so all are planned again. */
static bool void_later_reservations(struct round *round, int partition)
{
    if (drop_unconfirmed(round->plain, partition))
        round->outdated = round->lifts = true;
    return round->outdated;
}

static void reserve(struct round *round, struct plain_job *job, uint64_t ways)
{
    struct plain *plain = round->plain;
    fsim_time latest = fsim_after(plain->now, plain->rules->slurm.window);
    job->confirmed = job->reserved = plain_plan(plain, job, ways, latest, &job->reservation);
    if (job->reserved)
        plain_round_reservation(plain, &job->reservation);
    round->has_reserved = true;
}

static void block(struct round *round, struct plain_job *job, uint64_t ways)
{
    const struct rules *rules = round->plain->rules;
    int partition = queue_of(round->plain, job);
    if (job->blocked)
        return;
    job->blocked = true;
    if (round->strict && rules->mainpass.on) {
        plain_withhold(round->plain, job);
        if (job->is_pinned)
            return;
    }
    round->partitions[partition].stopped = round->strict;
    if (!round->strict && round->partitions[partition].reserved++ < rules->depth)
        reserve(round, job, ways);
    else
        void_later_reservations(round, partition);
}

static bool keeps_reservation(struct round *round, struct plain_job *job)
{
    if (!job->reserved || job->confirmed)
        return false;
    job->reserved = !round->lifts && job->reservation.from > round->plain->now;
    job->lifted = !job->reserved;
    job->confirmed = job->blocked = job->reserved;
    round->partitions[queue_of(round->plain, job)].reserved += job->reserved;
    return job->reserved;
}

/* A claim outranks every reservation. */
static bool claim(struct round *round, struct plain_job *job, uint64_t ways, uint64_t owed)
{
    if (!ways || !plain_claim(round->plain, job, ways, !(ways & ~owed)))
        return false;
    round->outdated =
        round->has_reserved || plain_reservation_begins(round->plain, INT64_MIN, FSIM_NEVER);
    plain_drop_reservations(round->plain);
    return true;
}

static int tasks_ahead(const struct round *round, const struct plain_job *job)
{
    const struct trace *trace = round->plain->in->trace;
    int array = trace_text_number(trace, job->index, TEXT_ARRAY_JOB);
    int ahead = 0;
    for (struct plain_job **other = round->queue.items; array && *other != job; other++)
        ahead += (*other)->state == WAITING && (*other)->row->partition == job->row->partition &&
                 trace_text_number(trace, (*other)->index, TEXT_ARRAY_JOB) == array;
    return ahead;
}

static bool may_test(struct round *round, const struct plain_job *job)
{
    const struct rules *rules = round->plain->rules;
    if (!round->strict && rules->slurm.interval &&
        tasks_ahead(round, job) >= rules->slurm.max_array)
        return false;
    return round->strict || (round->tested_of_user[job->row->user]++ < rules->slurm.max_user &&
                             round->tested++ < rules->slurm.max_test);
}

static void visit(struct round *round, struct plain_job *job, enum scope scope)
{
    struct plain *plain = round->plain;
    struct verdict verdict = plain_gate(plain, job);
    uint64_t ways = scope == OWED_JOBS ? verdict.owed : verdict.allowed;
    bool evicts = plain->rules->preempt.on ||
                  (scope == OWED_JOBS && plain->rules->floors.reclaim != FSIM_NEVER);
    bool is_due = job->reserved && !job->confirmed && job->reservation.from <= plain->now;
    if (!ways || (scope == OTHER_JOBS && ways == verdict.owed) || !may_test(round, job) ||
        keeps_reservation(round, job))
        return;
    if (plain_plan(plain, job, ways, plain->now, &job->spot))
        plain_start(plain, plain_choose_partition(plain, job));
    else if (is_due && plain_has_room(plain, job, ways) && void_later_reservations(round, -1))
        return;
    else if (!claim(round, job, evicts ? ways : 0, verdict.owed))
        block(round, job, ways);
}

/* An owed job may come to the head of a strict queue after their turn, so another pass follows. */
static void walk(struct round *round, enum scope scope)
{
    for (size_t i = 0; i < round->queue.count && !round->outdated; i++) {
        struct plain_job *job = round->queue.items[i];
        if (job->state != WAITING || round->partitions[queue_of(round->plain, job)].stopped ||
            plain_stands_behind_head(round->plain, job))
            continue;
        visit(round, job, scope);
        if (scope == OTHER_JOBS && !plain_waits(job) && plain_strict_queue(round->plain, job) >= 0)
            plain_set_timer(round->plain, round->plain->now, WANTS_PASS, NULL);
    }
}

/* One at "never" promises nothing, and is not kept. The earliest causes a pass when its time comes.
 */
static void keep_reservations(struct plain *plain)
{
    fsim_time earliest = FSIM_NEVER;
    drop_unconfirmed(plain, -1);
    EACH_JOB (plain, job) {
        job->reserved &= job->reservation.from < PLANNED_NEVER;
        earliest = job->reserved ? time_min(earliest, job->reservation.from) : earliest;
    }
    if (earliest > plain->now + 1)
        plain_set_timer(plain, earliest, WANTS_PASS, NULL);
}

static void walk_until_settled(struct plain *plain, bool strict, bool lifts)
{
    struct arena *scratch = arena_child(plain->arena);
    struct round round;
    do {
        round = (struct round){plain, plain_queue(plain, scratch), strict, .lifts = lifts};
        EACH_JOB (plain, job)
            job->blocked = job->lifted = job->confirmed = false;
        walk(&round, plain->rules->floors.lends ? OWED_JOBS : EVERY_JOB);
        if (plain->rules->floors.lends)
            walk(&round, OTHER_JOBS);
        memset(plain->withheld, 0, sizeof plain->withheld);
        lifts = round.lifts;
    } while (round.outdated);
    arena_destroy(scratch);
    if (plain->rules->keep)
        keep_reservations(plain);
    else
        plain_drop_reservations(plain);
}

bool plain_anybody_waits(const struct plain *plain)
{
    EACH_JOB (plain, job)
        if (plain_waits(job))
            return true;
    return false;
}

/* Backfill's timer runs only while jobs wait. */
void plain_keep_beat(struct plain *plain)
{
    fsim_time interval = plain->rules->slurm.interval;
    if (!interval || plain->backfill_is_timed || !plain_anybody_waits(plain))
        return;
    plain->backfill_is_timed = true;
    plain_set_timer(plain, plain->now + interval - (plain->now - plain->first_submit) % interval,
                    BACKFILL_IS_DUE, NULL);
}

/* With an interval, passes are strict, and a round of backfill follows when it is due. */
void plain_pass(struct plain *plain)
{
    bool lifts = plain->job_stopped;
    plain->pass_wanted = plain->job_stopped = false;
    plain_settle_claims(plain);
    bool walks = plain_begin_main_pass(plain);
    if (!plain_anybody_waits(plain))
        return;
    walks |= plain_reservation_begins(plain, INT64_MIN, plain->now + 1);
    plain->job_stopped = lifts && !walks;
    if (walks)
        walk_until_settled(plain, plain->rules->strict || plain->rules->slurm.interval, lifts);
    if (plain->backfill_is_due)
        walk_until_settled(plain, false, lifts);
    plain->backfill_is_due = false;
}
