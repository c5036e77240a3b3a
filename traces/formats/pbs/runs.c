/* From the events of each id to its runs, and from those to the trace's jobs. */
#include "traces/attempts.h"
#include "traces/formats/pbs/pbs.h"

#include <stdlib.h>
#include <string.h>

/* The most that a prologue and an epilogue are taken to add to the walltime that a job used. */
static const fsim_time SETTING_UP = 5 * FSIM_MINUTE;

/* PBS ends a job at its limit, so one that seems to run this long past it has lost its record. */
static const fsim_time OVERDUE = FSIM_HOUR;

static const char FURTHER_RECORD[] = "a further record of a job";

/* A run, or the part of one up to a release of nodes. */
struct part {
    struct pbs_run run;
    const char *pbs_id;
    bool was_suspended, is_remainder;
};

struct assembly {
    struct trace *trace;
    struct arena *scratch;
    const struct pbs_log *log;
    fsim_time log_end;
    VECTOR(struct part) parts;
    size_t never_started, running, lost;
};

/* A run, as the events since its start leave it. */
struct course {
    struct part part;
    fsim_time end; /* or FSIM_NEVER */
    fsim_time suspended, suspended_since;
    bool has_end_record;
};

static int compare_times(fsim_time a, fsim_time b)
{
    return (a > b) - (a < b);
}

static int by_id_and_time(const void *first, const void *second)
{
    const struct event *a = first, *b = second;
    int order = a->id != b->id ? compare_times(a->id, b->id) : compare_times(a->when, b->when);
    if (!order)
        order = compare_times(a->kind, b->kind);
    return order || !a->run ? order : compare_times(a->run->job.duration, b->run->job.duration);
}

static fsim_time unix_time_of(const struct pbs_log *log, const struct event *event)
{
    fsim_time offset = event->offset == TIME_UNKNOWN ? log->offset : event->offset;
    bool known = event->when != TIME_UNKNOWN && offset != TIME_UNKNOWN;
    return known ? event->when - offset : TIME_UNKNOWN;
}

/* Puts every event on Unix time, and gives the latest instant that the log names. */
static fsim_time settle_clock(struct pbs_log *log)
{
    fsim_time latest = unix_time_of(log, &log->last_passed);
    for (size_t i = 0; i < log->events.count; i++) {
        struct event *event = &log->events.items[i];
        event->when = unix_time_of(log, event);
        fsim_time length = event->kind == EVENT_RAN ? event->run->job.duration : 0;
        latest = time_max(latest, event->when + length);
    }
    return latest;
}

static void set_state(const struct assembly *assembly, struct part *part, const char *state)
{
    part->run.job.state = names_add(assembly->trace->states, state);
}

static bool has_state(const struct assembly *assembly, const struct part *part, const char *state)
{
    return !strcmp(names_text(assembly->trace->states, part->run.job.state), state);
}

/* Ends the part at `end`, less the time for which it was suspended. */
static void measure(struct course *course, fsim_time end)
{
    struct job *job = &course->part.run.job;
    if (course->suspended_since != FSIM_NEVER) {
        course->suspended += end - course->suspended_since;
        course->suspended_since = end;
    }
    job->duration = time_max(0, end - job->start - course->suspended);
    course->part.was_suspended = course->suspended > 0;
    course->suspended = 0;
}

/* The E record has the first allocation. What was left after a release is a job of its own. */
static bool shrink(struct assembly *assembly, struct course *course, const struct event *event)
{
    struct pbs_run *run = &course->part.run;
    bool begins_part = event->when > run->job.start;
    if (begins_part) {
        measure(course, event->when);
        PUSH(assembly->scratch, assembly->parts, course->part);
        set_state(assembly, &assembly->parts.items[assembly->parts.count - 1], "RESIZING");
        run->job.start = run->job.eligible = event->when;
        run->mem_used_gb = NAN;
        course->part.is_remainder = true;
    }
    run->held = event->run->held;
    return begins_part;
}

/* Only S counts the GPUs that came with an exclusive node. */
static void take_assigned(struct allocation *held, const struct allocation *at_start)
{
    if (at_start->gpus > held->gpus) {
        held->gpus = at_start->gpus;
        held->gpus_requested = at_start->gpus_requested;
    }
}

static void stop(const struct assembly *assembly, struct course *course, fsim_time when,
                 const char *state)
{
    if (!course->has_end_record)
        course->end = when;
    if (!has_state(assembly, &course->part, "COMPLETED") &&
        !has_state(assembly, &course->part, "REQUEUED"))
        set_state(assembly, &course->part, state);
}

/* Takes an event within the run. Whether its record became a job. */
static bool follow(struct assembly *assembly, struct course *course, const struct event *event)
{
    if (event->kind == EVENT_STARTED) {
        take_assigned(&course->part.run.held, &event->run->held);
    } else if (event->kind == EVENT_SHRUNK) {
        return shrink(assembly, course, event);
    } else if (event->kind == EVENT_SUSPENDED) {
        course->suspended_since = time_min(course->suspended_since, event->when);
    } else if (event->kind == EVENT_RESUMED && course->suspended_since != FSIM_NEVER) {
        course->suspended += event->when - course->suspended_since;
        course->suspended_since = FSIM_NEVER;
    } else if (event->kind == EVENT_REQUEUED && event->when > course->part.run.job.start) {
        course->end = event->when; /* Torque's E has this start if the job never ran again */
        set_state(assembly, &course->part, "REQUEUED");
    } else if (event->kind == EVENT_DELETED || event->kind == EVENT_ABORTED) {
        stop(assembly, course, event->when, event->kind == EVENT_DELETED ? "CANCELLED" : "FAILED");
    }
    return false;
}

/* Torque logs no suspension, nor does an extract of E records; but walltime stands still in one. */
static void measure_by_walltime(struct part *part)
{
    fsim_time used = part->run.walltime_used;
    if (part->was_suspended || part->is_remainder || used <= 0 ||
        used >= part->run.job.duration - SETTING_UP)
        return;
    part->run.job.duration = used;
    part->was_suspended = true;
}

static void conclude(struct assembly *assembly, struct course *course, fsim_time next_start)
{
    struct part *part = &course->part;
    struct job *job = &part->run.job;
    job->unfinished = course->end == FSIM_NEVER;
    measure(course, time_min(job->unfinished ? assembly->log_end : course->end, next_start));
    measure_by_walltime(part);
    if (!course->has_end_record && ((job->unfinished && next_start != FSIM_NEVER) ||
                                    job->duration > fsim_after(job->time_limit, OVERDUE))) {
        trace_tally(assembly->trace, ROW_DROPPED, "started, with no record of its end", 0);
        assembly->lost++;
        return;
    }
    if (job->unfinished)
        set_state(assembly, part, "RUNNING");
    assembly->running += job->unfinished;
    PUSH(assembly->scratch, assembly->parts, *part);
}

static bool begins_run(const struct event *event)
{
    return event->kind == EVENT_RAN || event->kind == EVENT_STARTED;
}

/* Takes the run that `first` begins. Returns the event that begins the next, or `last`. */
static const struct event *take_run(struct assembly *assembly, const struct event *first,
                                    const struct event *last)
{
    bool has_end = first->kind == EVENT_RAN;
    struct course course = {.part = {*first->run, names_text(assembly->log->ids, first->id)},
                            .end = has_end ? first->when + first->run->job.duration : FSIM_NEVER,
                            .suspended_since = FSIM_NEVER,
                            .has_end_record = has_end};
    const struct event *event = first + 1;
    for (; event < last && !(begins_run(event) && event->when > first->when); event++) {
        /* A job that failed to start may be tried again within the second. */
        if (event->kind == EVENT_RAN && course.end == first->when && event->run->job.duration)
            break;
        if (event->when > course.end || !follow(assembly, &course, event))
            trace_tally(assembly->trace, ROW_MERGED, FURTHER_RECORD, 0);
    }
    conclude(assembly, &course, event < last ? event->when : FSIM_NEVER);
    return event;
}

/* A rerun keeps the job's ctime, and waits from the end of the run before. */
static void order_runs(struct assembly *assembly, size_t first)
{
    struct part *parts = assembly->parts.items;
    for (size_t i = assembly->parts.count; i-- > first;) {
        struct job *job = &parts[i].run.job;
        struct job *earlier = i > first ? &parts[i - 1].run.job : NULL;
        if (earlier && earlier->submit == job->submit) {
            job->submit = parts[i].is_remainder ? job->start : earlier->start + earlier->duration;
            if (!has_state(assembly, &parts[i - 1], "RESIZING"))
                set_state(assembly, &parts[i - 1], "REQUEUED");
        }
        job->submit = time_min(job->submit, job->start);
        if (job->eligible != TIME_UNKNOWN)
            job->eligible = time_min(time_max(job->eligible, job->submit), job->start);
        job->id =
            i + 1 == assembly->parts.count
                ? arena_text(assembly->trace->arena, parts[i].pbs_id)
                : arena_format(assembly->trace->arena, "%s#%zu", parts[i].pbs_id, i - first + 1);
    }
}

static const char *why_never_started(const struct event *first, const struct event *last)
{
    const char *cause = "of a job whose start and end are not in the log";
    for (; first < last; first++) {
        if (first->kind == EVENT_DELETED)
            return "never started: deleted";
        if (first->kind == EVENT_ABORTED)
            return "never started: aborted";
        if (first->kind == EVENT_MOVED)
            return "never started: moved to another server";
        if (first->kind == EVENT_QUEUED)
            cause = "never started: still queued";
    }
    return cause;
}

static void take_job(struct assembly *assembly, const struct event *first, const struct event *last)
{
    const struct event *run = first;
    while (run < last && !begins_run(run))
        run++;
    const char *cause = run < last ? FURTHER_RECORD : why_never_started(first, last);
    assembly->never_started += text_starts_with(cause, "never started");
    for (; first < run; first++)
        trace_tally(assembly->trace, run < last ? ROW_MERGED : ROW_DROPPED, cause, 0);
    size_t first_part = assembly->parts.count;
    while (run < last)
        run = take_run(assembly, run, last);
    order_runs(assembly, first_part);
}

static int by_submission(const void *first, const void *second)
{
    const struct job *a = &((const struct part *)first)->run.job;
    const struct job *b = &((const struct part *)second)->run.job;
    int order = compare_times(a->submit, b->submit);
    if (!order)
        order = compare_times(!strchr(a->id, '#'), !strchr(b->id, '#'));
    return order ? order : strverscmp(a->id, b->id);
}

static void tally_repairs(struct trace *trace, const struct part *part, const struct job *job)
{
    const char *const causes[] = {
        job->unfinished ? "still running: replayed for its time so far" : NULL,
        part->was_suspended ? "suspended: replayed for the time that it ran" : NULL,
        part->is_remainder ? "released nodes: what it kept is a job of its own" : NULL,
        part->run.held.lost_chunks ? "its hosts with no GPU were left out" : NULL,
    };
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i])
            trace_tally(trace, ROW_REPAIRED, causes[i], trace_job_gpu_hours(trace, job));
}

static bool add_job(struct assembly *assembly, const struct part *part, fsim_error *error)
{
    struct trace *trace = assembly->trace;
    const struct allocation *held = &part->run.held;
    size_t index = trace->jobs.count;
    struct job *job = trace_add_job(trace, error);
    if (!job)
        return false;
    *job = part->run.job;
    job->gpus = held->gpus;
    job->nodes = held->nodes;
    job->gpu_model = held->gpu_model;
    trace_set_figure(trace, index, FIGURE_CPUS, held->cpus);
    trace_set_figure(trace, index, FIGURE_MEM_GB, held->mem_gb);
    trace_set_figure(trace, index, FIGURE_GPUS_REQUESTED, held->gpus_requested);
    trace_set_figure(trace, index, FIGURE_MEM_USED_GB, part->run.mem_used_gb);
    trace_set_text(trace, index, TEXT_NAME, names_text(trace->texts, part->run.name));
    trace_set_text(trace, index, TEXT_NODE_LIST, names_text(trace->texts, held->node_list));
    /* Telemetry often names a job without its server. */
    trace_set_text(trace, index, TEXT_RAW_ID,
                   arena_text_n(assembly->scratch, part->pbs_id, strcspn(part->pbs_id, ".")));
    tally_repairs(trace, part, job);
    return true;
}

static void report(const struct assembly *assembly)
{
    struct trace *trace = assembly->trace;
    if (assembly->never_started)
        text_note(trace->arena, &trace->assumptions,
                  "Jobs that never started have no length, and are not replayed: %zu.",
                  assembly->never_started);
    if (assembly->running)
        text_note(trace->arena, &trace->assumptions,
                  "Jobs that were still running are replayed for their time so far: %zu.",
                  assembly->running);
    if (assembly->lost)
        text_note(trace->arena, &trace->warnings,
                  "runs with no record of their end are left out (%zu): each was started again, or "
                  "is long past its limit. See that no day's log is missing",
                  assembly->lost);
}

bool pbs_make_jobs(struct pbs_log *log, fsim_error *error)
{
    struct assembly assembly = {log->reading->trace, log->reading->scratch, log, settle_clock(log)};
    struct event *events = log->events.items;
    size_t count = log->events.count;
    if (count)
        qsort(events, count, sizeof *events, by_id_and_time);
    for (size_t first = 0, last = 0; first < count; first = last) {
        while (last < count && events[last].id == events[first].id)
            last++;
        take_job(&assembly, events + first, events + last);
    }
    if (assembly.parts.count)
        qsort(assembly.parts.items, assembly.parts.count, sizeof(struct part), by_submission);
    for (size_t i = 0; i < assembly.parts.count; i++)
        if (!add_job(&assembly, &assembly.parts.items[i], error))
            return false;
    report(&assembly);
    return attempts_link(assembly.trace, error);
}
