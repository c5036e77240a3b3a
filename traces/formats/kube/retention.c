#include "traces/formats/kube/retention.h"

#include "traces/attempts.h"

#include <gsl/gsl_statistics_double.h>

#define REMEDY "run collect more often into one folder, or read the series of a Prometheus"

/* A time with no ends is no chance if it would have held this many at the later rate, and is this
 * many times as long as the median job's stay. */
enum { LEAST_MISSING = 20, LEAST_STAYS = 10 };

/* With fewer, a cluster may well have seen none of its jobs finish. */
enum { LEAST_RUNNING = 10 };

void retention_check(struct arena *scratch, struct trace *trace)
{
    fsim_time first_submit = FSIM_NEVER, first_end = FSIM_NEVER, last = TIME_UNKNOWN;
    size_t running = 0;
    VECTOR(double) stays = {0};
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        if (job->never_started || attempt_ended_as(trace, i, "PREEMPTED"))
            continue;
        fsim_time end = job->start + job->duration;
        first_submit = time_min(first_submit, job->submit);
        last = time_max(last, end);
        running += job->unfinished;
        if (!job->unfinished) {
            first_end = time_min(first_end, end);
            PUSH(scratch, stays, (double)(end - job->submit));
        }
    }
    if (!stays.count && running >= LEAST_RUNNING)
        text_note(trace->arena, &trace->warnings,
                  "none of the jobs has finished, so finished objects have evidently been deleted, "
                  "and the load is too low; " REMEDY);
    if (!stays.count)
        return;
    double gap = (double)(first_end - first_submit);
    if (gap * (double)(stays.count - 1) <= LEAST_MISSING * (double)(last - first_end) ||
        gap <= LEAST_STAYS * gsl_stats_median(stays.items, 1, stays.count))
        return;
    trace->opens = first_end;
    text_note(trace->arena, &trace->warnings,
              "finished objects have evidently been deleted: the jobs go back %s hours, but none "
              "ended before the last %s, so the trace opens then; " REMEDY,
              number_grouped(time_in_hours(last - first_submit), 1).text,
              number_grouped(time_in_hours(last - first_end), 1).text);
}
