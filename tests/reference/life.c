/* A job joins the queue, starts, stops, and perhaps comes back. */
#include "reference/state.h"

enum { MOST_FRUITLESS = 100 };

void plain_set_timer(struct plain *plain, fsim_time time, enum timer_kind kind,
                     struct plain_job *job)
{
    if (time != FSIM_NEVER)
        PUSH(plain->arena, plain->timers, (struct timer){time, kind, job});
}

static void cancel_timers(struct plain *plain, const struct plain_job *job, bool leaving_only)
{
    size_t kept = 0;
    for (size_t i = 0; i < plain->timers.count; i++) {
        struct timer timer = plain->timers.items[i];
        if (timer.job != job || (leaving_only && timer.kind != LEAVES))
            plain->timers.items[kept++] = timer;
    }
    plain->timers.count = kept;
}

void plain_let_off(struct plain *plain, struct plain_job *victim)
{
    victim->claimant = NULL;
    cancel_timers(plain, victim, true);
    plain_drop_reservations(plain);
}

static void end(struct plain *plain, struct plain_job *job, enum ending ending)
{
    job->state = DONE;
    job->story->ending = ending;
    job->ended_at = plain->now;
    PUSH(plain->arena, plain->ended, job);
    cancel_timers(plain, job, false);
    plain_pass_slot_on(plain, job);
}

/* The mean of the user's last two jobs that ran in one stay. */
static fsim_time recent_runs(const struct plain *plain, const struct plain_job *job)
{
    fsim_time sum = 0;
    int count = 0;
    for (size_t i = plain->ended.count; i-- && count < 2;) {
        const struct plain_job *past = plain->ended.items[i];
        if (past->row->user == job->row->user && past->story->stays.count == 1) {
            sum += past->stay.end - past->stay.start;
            count++;
        }
    }
    return count ? time_max(sum / count, FSIM_SECOND) : FSIM_NEVER;
}

static fsim_time patience_ends(const struct plain *plain, const struct plain_job *job)
{
    bool may_span = job->gpus > FSIM_GPU || job->row->nodes > 1 || !job->gpus;
    return fsim_after(job->queued_at, may_span ? plain->rules->patience : 0);
}

void plain_set_terms(struct plain *plain, struct plain_job *job)
{
    job->state = WAITING;
    if (job->switch_wait != FSIM_NEVER)
        plain_find_ways(plain, job);
    job->holds_out = plain->now < patience_ends(plain, job) && !(job->is_enclosed && job->segment);
    job->reserved = false;
    job->estimate =
        time_min(job->limit, plain->rules->history ? recent_runs(plain, job) : FSIM_NEVER);
}

static void stand_in_line(struct plain *plain, struct plain_job *job)
{
    if (job->has_entries)
        plain_enter_partitions(plain, job);
    plain_set_terms(plain, job);
    plain->pass_wanted = true;
}

static void join_queue(struct plain *plain, struct plain_job *job)
{
    job->queued_at = plain->now;
    stand_in_line(plain, job);
    if (job->switch_wait)
        plain_set_timer(plain, fsim_after(plain->now, job->switch_wait), GIVES_IN, job);
    plain_keep_beat(plain);
    plain_ask_for_main_pass(plain);
    if (plain->now < patience_ends(plain, job))
        plain_set_timer(plain, patience_ends(plain, job), GIVES_IN, job);
}

static void join_at_back(struct plain *plain, struct plain_job *job)
{
    job->arrival = plain->now;
    job->ticket = plain->tickets++;
    join_queue(plain, job);
}

bool plain_can_run(struct plain *plain, struct plain_job *job)
{
    bool can_run = false;
    plain_find_ways(plain, job);
    for (size_t i = 0; i < job->ways.count; i++)
        can_run |= plain_admits(plain, job, &job->ways.items[i]);
    return can_run;
}

void plain_arrive(struct plain *plain, struct plain_job *job)
{
    job->state = AWAY;
    job->queued_at = plain->now;
    if (job->has_entries ? plain_enter_partitions(plain, job) : plain_can_run(plain, job))
        join_queue(plain, job);
    else
        end(plain, job, ENDED_NEVER_STARTED);
}

void plain_cancel(struct plain *plain, struct plain_job *job)
{
    if (job->state == CLAIMING)
        plain_cancel_claim(plain, job);
    if (plain_waits(job))
        plain->pass_wanted = plain->job_stopped = true;
    job->reserved = false;
    plain_leave_partitions(plain, job);
    end(plain, job, ENDED_NEVER_STARTED);
}

static fsim_time time_of_idle_expiry(const struct plain *plain, const struct plain_job *job)
{
    for (size_t i = 0; plain_can_expire(plain, job) && i < job->idle.count; i++) {
        double from = fmax((double)job->idle.spans[i].from, job->saved);
        double to = (double)time_min(job->idle.spans[i].to, job->length);
        fsim_time due = fsim_after(plain_time_at(job, from), plain->rules->expiry.idle);
        if (from < to && due < plain_time_at(job, to))
            return due;
    }
    return FSIM_NEVER;
}

static void begin(struct plain *plain, struct plain_job *job)
{
    const struct rules *rules = plain->rules;
    job->state = RUNNING;
    job->stay.start = plain->now;
    job->first_start = time_min(job->first_start, plain->now);
    job->work_start = plain->now + job->restart;
    fsim_time finish = plain_time_at(job, (double)job->length);
    fsim_time too_old = fsim_after(job->work_start, plain_max_age(plain, job));
    plain_set_timer(plain, time_min(finish, too_old), too_old < finish ? GROWS_OLD : ENDS, job);
    if (job->planned_end < job->limit_end && job->estimate < job->limit)
        plain_set_timer(plain, job->planned_end, OUTLIVES, job);
    plain_set_timer(plain, time_of_idle_expiry(plain, job), EXPIRES, job);
    if (rules->floors.min_run && job->row->job_class != FSIM_SERVING)
        plain_set_timer(plain, fsim_after(plain->now, rules->floors.min_run), WANTS_PASS, job);
    if (rules->preempt.min_run)
        plain_set_timer(plain, fsim_after(plain->now, rules->preempt.min_run), WANTS_PASS, job);
}

fsim_time plain_planned_end(const struct plain *plain, const struct plain_job *job, fsim_time start,
                            fsim_time limit)
{
    fsim_time length = plain_planned_length(plain, job, limit, job->spot.way, job->spot.spread);
    return time_min(fsim_after(start, length), PLANNED_NEVER);
}

/* In `job->spot`. */
void plain_start(struct plain *plain, struct plain_job *job)
{
    job->state = AWAY;
    job->reserved = false;
    cancel_timers(plain, job, false);
    fsim_time ready = plain_take_gpus(plain, job);
    job->state = RECONFIGURING;
    job->planned_end = plain_planned_end(plain, job, ready, job->estimate);
    job->limit_end = plain_planned_end(plain, job, ready, job->limit);
    plain_set_pace(plain, job);
    if (ready == plain->now)
        begin(plain, job);
    else
        plain_set_timer(plain, ready, IS_READY, job);
}

static void return_room(struct plain *plain, struct plain_job *job)
{
    cancel_timers(plain, job, false);
    plain_give_gpus(plain, job);
    plain_note_use(plain, job);
    job->state = AWAY;
    plain_ask_for_main_pass(plain);
    plain->pass_wanted = plain->job_stopped = true;
}

static void stop(struct plain *plain, struct plain_job *job, enum ending ending, double kept)
{
    job->stay.end = plain->now;
    job->stay.ending = ending;
    PUSH(plain->arena, job->story->stays, job->stay);
    plain_book_stay(plain, job, kept,
                    ending != ENDED_FINISHED && kept < plain_position_at(job, plain->now));
    if (job->claimant)
        plain_let_off(plain, job);
    return_room(plain, job);
}

/* False if that kills the job. */
static bool interrupt(struct plain *plain, struct plain_job *job, enum ending ending, double kept,
                      double resume)
{
    job->fruitless = resume > job->saved ? 0 : job->fruitless + 1;
    bool killed = job->fruitless == MOST_FRUITLESS;
    stop(plain, job, killed ? ENDED_KILLED : ending, kept);
    job->saved = resume;
    job->restart = plain->cluster->restart_cost;
    if (killed)
        end(plain, job, ENDED_KILLED);
    return !killed;
}

static void evict(struct plain *plain, struct plain_job *job, enum ending ending)
{
    double kept = plain_position_at(job, plain->now);
    double every = plain_figure(plain, job, FIGURE_CHECKPOINT) * (double)FSIM_SECOND;
    if (job->row->job_class == FSIM_BATCH)
        kept = fmax(every > 0 ? floor(kept / every + 1e-12) * every : 0, job->saved);
    if (interrupt(plain, job, ending, kept, kept))
        join_queue(plain, job);
}

/* One of its nodes has gone down. */
void plain_strike(struct plain *plain, struct plain_job *job)
{
    if (job->state == RUNNING) {
        evict(plain, job, ENDED_FAILED);
    } else if (job->state == RECONFIGURING) {
        return_room(plain, job);
        join_queue(plain, job);
    } else {
        plain_cancel_claim(plain, job);
        stand_in_line(plain, job);
    }
}

/* The user comes back when the idle span would have ended, or at once if the job was active. */
static void expire(struct plain *plain, struct plain_job *job)
{
    double reached = plain_position_at(job, plain->now);
    double resume = reached;
    for (size_t i = 0; i < job->idle.count && resume == reached; i++)
        if ((double)job->idle.spans[i].from <= reached + 1 &&
            reached < (double)job->idle.spans[i].to)
            resume = (double)time_min(job->idle.spans[i].to, job->length);
    fsim_time back = time_max(plain_time_at(job, resume), plain->now);
    if (!interrupt(plain, job, ENDED_EXPIRED, reached, resume))
        return;
    if (resume < (double)job->length)
        plain_set_timer(plain, back, RETURNS, job);
    else
        end(plain, job, ENDED_EXPIRED);
}

void plain_fire(struct plain *plain, struct timer timer)
{
    struct plain_job *job = timer.job;
    switch (timer.kind) {
    case ENDS:
        stop(plain, job, ENDED_FINISHED, (double)job->length);
        end(plain, job, ENDED_FINISHED);
        break;
    case IS_READY:
        begin(plain, job);
        break;
    case GROWS_OLD:
    case EXPIRES:
        expire(plain, job);
        break;
    case OUTLIVES:
        job->planned_end = job->limit_end;
        plain_drop_reservations(plain);
        plain->pass_wanted = true;
        break;
    case RETURNS:
        join_at_back(plain, job);
        break;
    case IS_CANCELLED:
        plain_cancel(plain, job);
        break;
    case LEAVES:
        evict(plain, job, ENDED_EVICTED);
        break;
    case GIVES_IN:
        if (job->state == WAITING)
            stand_in_line(plain, job);
        break;
    case WANTS_PASS:
        plain->pass_wanted = true;
        break;
    case BACKFILL_IS_DUE:
        plain->backfill_is_timed = false;
        plain_keep_beat(plain);
        plain->backfill_is_due = plain->backfill_is_timed;
        plain->pass_wanted = true;
        break;
    default:
        plain_fire_for_nodes(plain, timer);
    }
}
