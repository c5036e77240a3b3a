#include "traces/transform/work.h"

#include "base/limits.h"
#include "traces/attempts.h"
#include "traces/transform/estimate.h"
#include "traces/transform/selection.h"

/* A job that completed in less than this share of an earlier attempt did not begin afresh. */
#define RESUMED_BELOW 0.9

/* In seconds: the interval that stands for a job which loses nothing. */
#define CONSTANT_CHECKPOINTS 1.0

struct attempt {
    const struct job *job;
    fsim_time saved; /* by the attempts before it */
};

/* The attempts that make one job. All but the last were preempted. */
struct history {
    VECTOR(struct attempt) attempts; /* empty for a job of one attempt */
    size_t first, longest, last;
    fsim_time length;
    bool resumed;
};

struct folding {
    struct arena *arena;
    const struct trace *trace;
    size_t *next; /* by job: the attempt that followed its preemption, or NO_ATTEMPT */
    size_t jobs, preemptions, resumed, lone;
    double lost_gpu_hours, lone_gpu_hours;
};

static bool was_preempted(const struct trace *trace, size_t job)
{
    return attempt_ended_as(trace, job, "PREEMPTED");
}

/* By the rule of a replay's own evictions. */
static fsim_time saved_of(const struct trace *trace, const struct history *history,
                          fsim_time reached)
{
    double seconds = trace_figure(trace, history->longest, FIGURE_CHECKPOINT);
    if (history->resumed || trace->jobs.items[history->longest].job_class != FSIM_BATCH)
        return reached;
    double interval = round(seconds * (double)FSIM_SECOND);
    return interval > 0 ? (fsim_time)(floor((double)reached / interval) * interval) : 0;
}

static bool shows_resuming(const struct trace *trace, const struct history *history)
{
    const struct job *longest = &trace->jobs.items[history->longest];
    return longest->job_class == FSIM_BATCH &&
           !(trace_figure(trace, history->longest, FIGURE_CHECKPOINT) > 0) &&
           attempt_ended_as(trace, history->last, "COMPLETED") &&
           (double)trace->jobs.items[history->last].duration <
               RESUMED_BELOW * (double)longest->duration;
}

static struct history history_from(struct folding *folding, size_t first)
{
    const struct trace *trace = folding->trace;
    const struct job *jobs = trace->jobs.items;
    struct history history = {.first = first, .longest = first, .last = first};
    if (folding->next[first] == NO_ATTEMPT)
        return history;
    while (folding->next[history.last] != NO_ATTEMPT) {
        history.last = folding->next[history.last];
        if (jobs[history.last].duration >= jobs[history.longest].duration)
            history.longest = history.last;
    }
    history.resumed = shows_resuming(trace, &history);
    fsim_time saved = 0;
    for (size_t at = first; at != NO_ATTEMPT; at = folding->next[at]) {
        PUSH(folding->arena, history.attempts, (struct attempt){&jobs[at], saved});
        fsim_time reached = time_min(saved + jobs[at].duration, TIME_LIMIT);
        history.length = time_max(history.length, reached);
        saved = saved_of(trace, &history, reached);
        folding->lost_gpu_hours += trace_job_gpu_hours(trace, &jobs[at]);
    }
    return history;
}

static void take_text(struct trace *work, size_t job, int column, const struct trace *trace,
                      size_t from)
{
    if (work->text_columns.items[column].values.count)
        work->text_columns.items[column].values.items[job] = trace_text_number(trace, from, column);
}

static void fold_job(struct folding *folding, struct trace *work, size_t index)
{
    const struct history *history = &work->histories[index];
    const struct trace *trace = folding->trace;
    const struct job *first = &trace->jobs.items[history->first];
    const struct job *last = &trace->jobs.items[history->last];
    struct job *job = &work->jobs.items[index];
    job->submit = first->submit;
    job->eligible = first->eligible;
    job->follows_links = first->follows_links;
    job->start = first->start;
    job->duration = history->length;
    job->id = last->id;
    job->state = last->state;
    job->unfinished = last->unfinished;
    take_text(work, index, TEXT_PREVIOUS_ATTEMPT, trace, history->first);
    take_text(work, index, TEXT_DEPENDENCY, trace, history->first);
    take_text(work, index, TEXT_STARTS_WITH, trace, history->last);
    if (history->resumed)
        trace_set_figure(work, index, FIGURE_CHECKPOINT, CONSTANT_CHECKPOINTS);
    folding->jobs++;
    folding->resumed += history->resumed;
    folding->lost_gpu_hours -= trace_job_gpu_hours(work, job);
}

static const struct trace *fold(struct folding *folding, const size_t *previous)
{
    const struct trace *trace = folding->trace;
    size_t count = trace->jobs.count - folding->preemptions;
    struct history *histories = NEW_ARRAY(folding->arena, struct history, count);
    size_t *picks = NEW_ARRAY(folding->arena, size_t, count);
    for (size_t i = 0, made = 0; i < trace->jobs.count; i++) {
        if (previous[i] != NO_ATTEMPT && folding->next[previous[i]] == i)
            continue;
        histories[made] = history_from(folding, i);
        picks[made] = histories[made].longest;
        made++;
    }
    struct trace *work = trace_select(folding->arena, trace, picks, count);
    work->histories = histories;
    for (size_t i = 0; i < count; i++) {
        work->places[i] = trace_place(trace, histories[i].first);
        if (histories[i].attempts.count)
            fold_job(folding, work, i);
    }
    return work;
}

static void count_lone(struct folding *folding, const struct trace *work)
{
    bool any = false;
    for (int state = 0; state < names_count(work->states); state++)
        any |= attempt_state_is(names_text(work->states, state), "PREEMPTED");
    for (size_t i = 0; any && i < work->jobs.count; i++) {
        if (was_preempted(work, i)) {
            folding->lone++;
            folding->lone_gpu_hours += trace_job_gpu_hours(work, &work->jobs.items[i]);
        }
    }
}

static void note_folding(const struct folding *folding, text_list *notes)
{
    if (folding->jobs)
        text_note(
            folding->arena, notes,
            "Jobs that were preempted and ran again are replayed once each: %zu. With no "
            "checkpoint stated, a batch job is taken to have begun afresh, so its work is its "
            "longest attempt. The %s GPU-hours that this leaves out are lost again only under "
            "a stack that evicts.",
            folding->jobs, number_grouped(fmax(folding->lost_gpu_hours, 0), 1).text);
    if (folding->resumed)
        text_note(folding->arena, notes,
                  "Of those, %zu completed in less time than an earlier attempt ran, and so had "
                  "checkpoints: all their attempts count as work, and an eviction costs them none.",
                  folding->resumed);
    if (folding->lone)
        text_note(folding->arena, notes,
                  "Jobs that were preempted and did not run again are replayed for as long as they "
                  "got: %zu, of %s GPU-hours. The rest of their work is not known, so a replay "
                  "evicts them less often than the site did.",
                  folding->lone, number_grouped(folding->lone_gpu_hours, 1).text);
}

const struct trace *work_of_trace(struct arena *arena, const struct trace *trace, text_list *notes)
{
    struct arena *scratch = arena_child(arena);
    const size_t *previous = attempts_previous(scratch, trace);
    size_t count = previous ? trace->jobs.count : 0;
    struct folding folding = {arena, trace, NEW_ARRAY(scratch, size_t, count)};
    for (size_t i = 0; i < count; i++)
        folding.next[i] = NO_ATTEMPT;
    for (size_t i = 0; i < count; i++) {
        if (previous[i] != NO_ATTEMPT && was_preempted(trace, previous[i]) &&
            !trace->jobs.items[i].never_started) {
            folding.next[previous[i]] = i;
            folding.preemptions++;
        }
    }
    const struct trace *work = folding.preemptions ? fold(&folding, previous) : trace;
    count_lone(&folding, work);
    note_folding(&folding, notes);
    arena_destroy(scratch);
    return trace_with_estimates(arena, work, notes);
}

static size_t attempt_count(const struct trace *work, size_t job)
{
    size_t count = work->histories ? work->histories[job].attempts.count : 0;
    return count ? count : 1;
}

static struct attempt attempt_at(const struct trace *work, size_t job, size_t at)
{
    return attempt_count(work, job) > 1 ? work->histories[job].attempts.items[at]
                                        : (struct attempt){&work->jobs.items[job]};
}

fsim_time work_recorded_wait(const struct trace *work, size_t job)
{
    fsim_time wait = 0;
    fsim_time free_from = TIME_UNKNOWN;
    for (size_t at = 0; at < attempt_count(work, job); at++) {
        const struct job *attempt = attempt_at(work, job, at).job;
        wait += time_max(job_begin(attempt) - time_max(job_arrival(attempt), free_from), 0);
        free_from = job_begin(attempt) + attempt->duration;
    }
    return wait;
}

fsim_time work_recorded_end(const struct trace *work, size_t job)
{
    const struct job *last = attempt_at(work, job, attempt_count(work, job) - 1).job;
    return job_begin(last) + last->duration;
}

fsim_time work_warm_start(const struct trace *work, size_t job, fsim_time time)
{
    if (work->jobs.items[job].never_started)
        return time_min(trace_queued_until(work, job), time);
    struct attempt attempt = attempt_at(work, job, 0);
    for (size_t at = 1; at < attempt_count(work, job); at++)
        if (job_begin(attempt.job) + attempt.job->duration <= time)
            attempt = attempt_at(work, job, at);
    fsim_time start = attempt.job->start;
    return start == TIME_UNKNOWN ? start : time_min(start, time) - attempt.saved;
}
