/* Jobs that are held for others (docs/requests.md), and that leave the queue (docs/model.md). */
#include "reference/state.h"

static const char *text_of(const struct plain *plain, const struct plain_job *job, int column)
{
    return trace_text(plain->in->trace, job->index, column);
}

static bool is_named(const struct plain *plain, const struct plain_job *job, const char *id)
{
    return !strcmp(job->row->id, id) || !strcmp(text_of(plain, job, TEXT_ARRAY_JOB), id);
}

static bool is_namesake(const struct plain *plain, const struct plain_job *a,
                        const struct plain_job *b)
{
    return a->row->user == b->row->user && *text_of(plain, a, TEXT_NAME) &&
           !strcmp(text_of(plain, a, TEXT_NAME), text_of(plain, b, TEXT_NAME));
}

struct term_state {
    fsim_time met_at; /* TIME_UNKNOWN if it names no job; FSIM_NEVER if it is not met yet */
    bool fails;       /* by the recorded outcomes */
};

static struct term_state state_of(const struct plain *plain, const struct plain_job *job,
                                  struct dependency term)
{
    fsim_time last = TIME_UNKNOWN;
    bool all_ok = true;
    bool any_bad = false;
    EACH_JOB (plain, other) {
        if (other->original)
            break;
        if (term.type == DEPEND_SINGLETON
                ? other >= job || !is_namesake(plain, job, other)
                : !is_named(plain, other, term.id) || other->row->submit > job->row->submit)
            continue;
        const char *state = names_text(plain->in->trace->states, other->row->state);
        fsim_time start = time_min(other->first_start, other->ended_at);
        last =
            time_max(last, term.type == DEPEND_AFTER ? fsim_after(start, term.minutes * FSIM_MINUTE)
                                                     : other->ended_at);
        all_ok &= !strcmp(state, "COMPLETED");
        any_bad |= !strcmp(state, "FAILED") || other->row->never_started;
    }
    bool fails =
        term.type == DEPEND_AFTER_OK ? any_bad : term.type == DEPEND_AFTER_NOT_OK && all_ok;
    return (struct term_state){last, last != TIME_UNKNOWN && fails};
}

/* TIME_UNKNOWN if nothing holds it. A job that ran was let go, whatever the outcomes were. */
static fsim_time dependency_met_at(const struct plain *plain, const struct plain_job *job)
{
    const struct dependencies *all = &job->dependencies;
    fsim_time first = FSIM_NEVER;
    fsim_time first_sound = FSIM_NEVER;
    fsim_time last = TIME_UNKNOWN;
    size_t failed = 0;
    for (size_t i = 0; i < all->terms.count; i++) {
        struct term_state term = state_of(plain, job, all->terms.items[i]);
        failed += term.fails;
        first = time_min(first, term.met_at);
        first_sound = term.fails ? first_sound : time_min(first_sound, term.met_at);
        last = time_max(last, term.met_at);
    }
    bool hopeless = all->any ? failed == all->terms.count : failed > 0;
    if (hopeless && job->row->never_started)
        return FSIM_NEVER;
    return !all->any ? last : hopeless ? first : first_sound;
}

static fsim_time free_at(const struct plain *plain, const struct plain_job *job)
{
    fsim_time after_attempt =
        job->previous ? fsim_after(job->previous->ended_at, job->pause) : TIME_UNKNOWN;
    return time_max(after_attempt, dependency_met_at(plain, job));
}

static bool is_fellow(const struct plain *plain, const struct plain_job *a,
                      const struct plain_job *b)
{
    return a != b && *text_of(plain, a, TEXT_ARRAY_JOB) &&
           !strcmp(text_of(plain, a, TEXT_ARRAY_JOB), text_of(plain, b, TEXT_ARRAY_JOB));
}

static void admit(struct plain *plain, struct plain_job *job)
{
    int seated = 0;
    EACH_JOB (plain, other)
        seated += is_fellow(plain, job, other) && other->has_slot;
    job->arrival = plain->now;
    job->ticket = plain->tickets++;
    job->state = THROTTLED;
    double throttle = plain_figure(plain, job, FIGURE_ARRAY_THROTTLE);
    job->has_slot = !(throttle > 0) || seated < throttle;
    if (job->has_slot)
        plain_arrive(plain, job);
}

void plain_pass_slot_on(struct plain *plain, struct plain_job *job)
{
    struct plain_job *next = NULL;
    EACH_JOB (plain, other)
        if (job->has_slot && is_fellow(plain, job, other) && other->state == THROTTLED &&
            !other->has_slot && (!next || other->ticket < next->ticket))
            next = other;
    job->has_slot = false;
    if (next)
        next->has_slot = true;
}

void plain_come_due(struct plain *plain, struct plain_job *job)
{
    job->state = HELD;
    if (job->row->never_started) {
        fsim_time until = trace_queued_until(plain->in->trace, job->index);
        if (until <= plain->now) {
            plain_cancel(plain, job);
            return;
        }
        plain_set_timer(plain, until, IS_CANCELLED, job);
    }
    if (free_at(plain, job) <= plain->now)
        admit(plain, job);
}

fsim_time plain_release_time(const struct plain *plain, const struct plain_job *job)
{
    if (job->state == THROTTLED && job->has_slot)
        return plain->now;
    return job->state == HELD ? time_max(free_at(plain, job), plain->now) : FSIM_NEVER;
}

void plain_release(struct plain *plain)
{
    EACH_JOB (plain, job)
        job->is_released = plain_release_time(plain, job) == plain->now;
    EACH_JOB (plain, job) {
        if (job->is_released && job->state == HELD)
            admit(plain, job);
        else if (job->is_released)
            plain_arrive(plain, job);
    }
}
