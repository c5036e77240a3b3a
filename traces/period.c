#include "traces/period.h"

#include <stdlib.h>

/* A lead-in of under a hundredth of the period moves no figure by much. */
enum { NOTABLE_PARTS = 100 };

/* Strays are a handful, or come at a twentieth of the usual pace. More are the site at work, before
 * a holiday or an outage. */
enum { FEW_STRAYS = 5, THIN_PARTS = 20 };

/* It takes this many jobs to show a pace. */
enum { LEAST_JOBS = 20 };

/* The instants at which jobs arrive, up to the last submit, in order. An array counts once. */
struct history {
    const struct trace *trace;
    const fsim_time *times;
    size_t count;
    fsim_time last;
};

fsim_span trace_submits(const struct trace *trace)
{
    fsim_span submits = {FSIM_NEVER, TIME_UNKNOWN};
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++)
        submits =
            (fsim_span){time_min(submits.from, job->submit), time_max(submits.to, job->submit)};
    return submits;
}

static struct history history_of(struct arena *arena, const struct trace *trace, fsim_time last)
{
    fsim_time *times = NEW_ARRAY(arena, fsim_time, trace->jobs.count);
    size_t count = 0;
    bool in_order = true;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        times[count] = job_arrival(&trace->jobs.items[i]);
        in_order &= !count || times[count - 1] <= times[count];
        count += times[count] <= last;
    }
    if (!in_order)
        qsort(times, count, sizeof *times, time_compare);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (!distinct || times[i] != times[distinct - 1])
            times[distinct++] = times[i];
    return (struct history){trace, times, distinct, last};
}

static bool is_notable(const struct history *history, fsim_time from, fsim_time to)
{
    return to < history->last && (to - from) * NOTABLE_PARTS >= history->last - to;
}

/* How many arrivals there would be from `from` to `to`, at the pace of those from `next` on. */
static double usual_before(const struct history *history, fsim_time from, size_t next, fsim_time to)
{
    return (double)(history->count - next) * (double)(to - from) / (double)(history->last - to);
}

/* Whether the arrivals before `first` are strays. `lull` is the longest silence after it. */
static bool follows_strays(const struct history *history, size_t first, fsim_time lull)
{
    const fsim_time *times = history->times;
    fsim_time silence = times[first] - times[first - 1];
    /* Beside a last burst, all the rest would seem thin. */
    if (2 * first > history->count || silence < FSIM_HOUR ||
        !is_notable(history, times[first - 1], times[first]))
        return false;
    bool stands_out = silence > 2 * lull;
    bool are_few = first <= FEW_STRAYS;
    if (history->count - first < LEAST_JOBS)
        return stands_out && are_few && silence >= FSIM_DAY &&
               (history->trace->jobs.items->start != TIME_UNKNOWN ||
                history->trace->jobs.items->never_started);
    bool are_thin =
        (double)first * THIN_PARTS <= usual_before(history, times[0], first, times[first]);
    return (stands_out && are_few) || (are_thin && (stands_out || silence >= FSIM_DAY));
}

/* The first arrival after the last silence that parts strays from the rest; else 0. */
static size_t after_silence(const struct history *history)
{
    fsim_time lull = 0;
    size_t first = history->count - 1;
    for (; first && !follows_strays(history, first, lull); first--)
        lull = time_max(lull, history->times[first] - history->times[first - 1]);
    return first;
}

/* Of the jobs that arrive at `from` or later. With no recorded start, a job ends no sooner. */
static fsim_time first_end(const struct trace *trace, fsim_time from)
{
    fsim_time first = FSIM_NEVER;
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++)
        if (!job->unfinished && !job->never_started && job_arrival(job) >= from)
            first = time_min(first, time_max(job_arrival(job), job->start) + job->duration);
    return first;
}

/* The fewest arrivals that follow any one within `length`, from the one at `first` on. */
static double quietest(const struct history *history, size_t first, fsim_time length)
{
    double fewest = INFINITY;
    for (size_t end = first;
         first < history->count && history->times[first] + length <= history->last; first++) {
        while (end < history->count && history->times[end] <= history->times[first] + length)
            end++;
        fewest = fmin(fewest, (double)(end - first - 1));
    }
    return fewest;
}

/* sacct -S keeps a job only if it ended later. So before that time no job ends, and the arrivals
 * thin out. A new cluster with long jobs has no ends either, but it has its usual arrivals. */
static fsim_time after_survivors(const struct history *history, size_t first)
{
    fsim_time from = history->times[first];
    fsim_time opening = first_end(history->trace, from);
    size_t next = first;
    while (next < history->count && history->times[next] < opening)
        next++;
    size_t early = next - first;
    size_t later = history->count - next;
    if (later < LEAST_JOBS || opening - from < FSIM_HOUR || !is_notable(history, from, opening))
        return from;
    double usual = usual_before(history, from, next, opening);
    double fewest = quietest(history, next, opening - from);
    /* A trace may just begin at night, or in a lull; but not one that had many strays before that.
     */
    if (first <= FEW_STRAYS && (opening - from < FSIM_DAY || (early < LEAST_JOBS && fewest == 0)))
        usual = fmin(usual, fewest);
    return 2 * (double)early < usual ? opening : from;
}

/* Of the jobs as they were recorded. One that had not ended lasts to the export's end. */
static fsim_time last_sign_of_life(const struct trace *trace)
{
    fsim_time last = TIME_UNKNOWN;
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++)
        last = time_max(last, job->unfinished ? FSIM_NEVER : job_begin(job) + job->duration);
    return last;
}

/* An export that tells its period has just that, less any time at either end of which it has no
 * record: the accounting may be younger, or purged. `settled` is where its stragglers end. */
static fsim_span stated_period(const struct trace *trace, fsim_time first_submit, fsim_time settled)
{
    fsim_time from =
        settled - trace->opens > FSIM_DAY ? settled : time_max(trace->opens, first_submit);
    return (fsim_span){from, time_max(from, time_min(trace->closes, last_sign_of_life(trace)))};
}

fsim_span trace_period(struct arena *arena, const struct trace *trace)
{
    fsim_span period = trace_submits(trace);
    struct arena *scratch = arena_child(arena);
    struct history history = history_of(scratch, trace, period.to);
    fsim_time from = history.count ? after_survivors(&history, after_silence(&history)) : period.to;
    from = time_max(from, trace->opens);
    if (trace->closes && period.to >= trace->opens)
        period = stated_period(trace, period.from, from);
    else if (is_notable(&history, period.from, from))
        period.from = from;
    arena_destroy(scratch);
    return period;
}
