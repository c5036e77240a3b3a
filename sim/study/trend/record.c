#include "study/trend/record.h"

#include "metrics/ledger.h"
#include "traces/load.h"
#include "traces/period.h"

#include <stdlib.h>
#include <sys/stat.h>

/* A silence is a hole in the record if it outlasts a long weekend, and so many usual pauses that
 * chance cannot explain it. */
#define SHORTEST_HOLE (3 * FSIM_DAY)
enum { HOLE_PAUSES = 20 };

/* Adds the period of one export, without its holes. */
static void add_export(struct arena *arena, const struct trace *trace, struct site_record *record)
{
    struct arena *scratch = arena_child(arena);
    fsim_span period = trace_period(scratch, trace);
    fsim_time *times = NEW_ARRAY(scratch, fsim_time, trace->jobs.count);
    size_t count = 0;
    for (size_t i = 0; i < trace->jobs.count; i++)
        if (fsim_submitted_in(period, trace->jobs.items[i].submit))
            times[count++] = trace->jobs.items[i].submit;
    qsort(times, count, sizeof *times, time_compare);
    int64_t pauses = 0;
    for (size_t i = 1; i < count; i++)
        pauses += times[i] > times[i - 1];
    fsim_time hole =
        time_max(SHORTEST_HOLE, (period.to - period.from) / (pauses + 1) * HOLE_PAUSES);
    for (size_t i = 1; i < count; i++) {
        fsim_time silence = times[i] - times[i - 1];
        /* A collected folder knows that it lacks nothing. */
        if (silence > hole && !trace->closes) {
            PUSH(arena, record->spans, (fsim_span){period.from, times[i - 1] + 1});
            period.from = times[i];
        } else {
            record->lull = time_max(record->lull, time_min(silence, FSIM_DAY));
        }
    }
    PUSH(arena, record->spans, (fsim_span){period.from, period.to + !trace->closes});
    arena_destroy(scratch);
}

/* Empty unless there are several, and each can be read a second time, as a pipe cannot. */
static text_list exports_of(struct arena *arena, const struct trace *trace)
{
    text_list paths = {0};
    for (size_t i = 0; i < trace->inputs.count && !trace->closes; i++) {
        const struct input_file *file = &trace->inputs.items[i];
        struct stat status;
        if (file->is_usage)
            continue;
        if (stat(file->path, &status) || !S_ISREG(status.st_mode))
            return (text_list){0};
        PUSH(arena, paths, file->path);
    }
    return paths.count > 1 ? paths : (text_list){0};
}

static int earliest_first(const void *first, const void *second)
{
    return time_compare(&((const fsim_span *)first)->from, &((const fsim_span *)second)->from);
}

static void join_spans(span_list *spans, fsim_time across)
{
    size_t kept = 0;
    for (size_t i = 0; i < spans->count; i++) {
        if (kept && spans->items[i].from - spans->items[kept - 1].to <= across)
            spans->items[kept - 1].to = time_max(spans->items[kept - 1].to, spans->items[i].to);
        else
            spans->items[kept++] = spans->items[i];
    }
    spans->count = kept;
}

/* If the last word of the trace is of a job that had not ended, the export was taken then. */
static fsim_time end_of_knowledge(const struct trace *trace)
{
    fsim_time taken = TIME_UNKNOWN, last_submit = TIME_UNKNOWN;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        last_submit = time_max(last_submit, job->submit);
        if (job->unfinished)
            taken = time_max(taken, job->never_started ? trace_queued_until(trace, i)
                                                       : job_begin(job) + job->duration);
    }
    return trace->closes ? trace->closes : taken >= last_submit ? taken + FSIM_MINUTE : FSIM_NEVER;
}

bool record_find(struct arena *arena, const struct trace *trace, const settings *given,
                 const struct cluster *cluster, struct site_record *record, fsim_error *error)
{
    text_list paths = exports_of(arena, trace);
    settings terms = {0};
    for (size_t i = 0; i < given->count; i++)
        if (!text_starts_with(given->items[i].name, "usage"))
            PUSH(arena, terms, given->items[i]);
    *record = (struct site_record){0};
    bool apart = true;
    for (size_t i = 0; i < paths.count && apart; i++) {
        struct arena *scratch = arena_child(arena);
        fsim_error fault = {0};
        const struct trace *own =
            trace_load(scratch, &(text_list){&paths.items[i], 1}, &terms, cluster, &fault);
        if (!own && fault.status == FSIM_FAILED) {
            *error = fault;
            return false;
        }
        if (own && own->jobs.count)
            add_export(arena, own, record);
        apart = own; /* else the files are the tables of one export */
        arena_destroy(scratch);
    }
    if (!apart || !record->spans.count) {
        *record = (struct site_record){0};
        add_export(arena, trace, record);
    }
    qsort(record->spans.items, record->spans.count, sizeof(fsim_span), earliest_first);
    join_spans(&record->spans, record->lull);
    record->most = (fsim_span){time_max(trace->opens, -TIME_LIMIT), end_of_knowledge(trace)};
    return true;
}

span_list record_spans(struct arena *arena, const struct site_record *record,
                       const struct period_rule *rule, fsim_span window)
{
    span_list spans = {0};
    for (size_t i = 0; i < record->spans.count; i++) {
        fsim_span span = record->spans.items[i];
        fsim_time opening = period_around(rule, span.from).from;
        fsim_time closing = period_around(rule, span.to - 1).to;
        if (span.from - opening <= record->lull && opening >= record->most.from)
            span.from = opening;
        if (closing - span.to <= record->lull && closing <= record->most.to)
            span.to = closing;
        span = span_overlap(span, window);
        if (span.to > span.from)
            PUSH(arena, spans, span);
    }
    join_spans(&spans, 0);
    return spans;
}
