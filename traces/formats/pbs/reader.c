/* The accounting logs of OpenPBS, PBS Professional and Torque. docs/pbs.md has the rules. */
#include "base/error.h"
#include "base/limits.h"
#include "traces/formats/pbs/pbs.h"

#include <ctype.h>
#include <string.h>

enum { MOST_TITLE_LINES = 50, MOST_KEYS_LISTED = 200 };

/* A zone's offset is whole quarters of an hour. A start is logged within seconds. */
static const fsim_time ZONE_STEP = 15 * FSIM_MINUTE, WIDEST_ZONE = 14 * FSIM_HOUR;

/* A table too may begin its rows with a date and a letter. */
static bool is_telling(const struct pbs_record *record)
{
    const char *server = strchr(record->id, '.');
    return record->values[PBS_QUEUE] || record->values[PBS_CTIME] ||
           !strcmp(record->id, "license") ||
           (isupper((unsigned char)record->type) && server && isalpha((unsigned char)server[1]));
}

static bool detect(const struct reading *reading, const char *path, const char *head)
{
    (void)path;
    struct pbs_parser *parser = pbs_parser_create(reading->file_scratch);
    for (int lines = 0; *head && lines < MOST_TITLE_LINES && !reading->columns.count; lines++) {
        size_t length = strcspn(head, "\n");
        const struct pbs_record *record = pbs_parse(parser, head, length);
        if (record && is_telling(record))
            return true;
        head += length + (head[length] != '\0');
    }
    return false;
}

/* PBS writes 0 for a time that never came. */
static bool read_instant(const struct pbs_record *record, enum pbs_key key, bool required,
                         fsim_time *time, fsim_error *error)
{
    const char *text = record->values[key];
    int64_t seconds = 0;
    if (text ? !integer_parse(text, &seconds) || seconds < 0 || seconds > TIME_LIMIT / FSIM_SECOND
             : required)
        return pbs_refuse(record, key, "is not a time in seconds", error);
    *time = seconds ? seconds * FSIM_SECOND : TIME_UNKNOWN;
    return true;
}

static bool read_length(const struct pbs_record *record, enum pbs_key key, fsim_time *length,
                        fsim_error *error)
{
    *length = TIME_UNKNOWN;
    return !record->values[key] || duration_parse(record->values[key], length) ||
           pbs_refuse(record, key, "is not a length of time", error);
}

static bool read_end(const struct pbs_record *record, struct pbs_run *run, fsim_error *error)
{
    fsim_time end;
    if (!read_instant(record, PBS_END, true, &end, error))
        return false;
    /* Torque may log an end before it has set the job's time of completion. */
    if (end == TIME_UNKNOWN && run->walltime_used >= 0 && run->walltime_used != FSIM_NEVER)
        end = run->job.start + run->walltime_used;
    if (end < run->job.start || end > TIME_LIMIT)
        return pbs_refuse(record, PBS_END, "is before the start", error);
    run->job.duration = end - run->job.start;
    return true;
}

/* After the start was read. */
static bool read_times(const struct pbs_record *record, bool has_ended, struct pbs_run *run,
                       fsim_error *error)
{
    struct job *job = &run->job;
    if (!read_instant(record, PBS_CTIME, true, &job->submit, error) ||
        !read_instant(record, PBS_ETIME, false, &job->eligible, error) ||
        !read_length(record, PBS_WALLTIME, &job->time_limit, error) ||
        !read_length(record, PBS_USED_WALLTIME, &run->walltime_used, error))
        return false;
    if (job->submit == TIME_UNKNOWN)
        return pbs_refuse(record, PBS_CTIME, "does not say when the job was submitted", error);
    if (job->time_limit <= 0)
        job->time_limit = FSIM_NEVER;
    job->duration = TIME_UNKNOWN;
    return !has_ended || read_end(record, run, error);
}

/* Negative statuses are the server's own, and PBS and Torque number them differently. */
static const char *state_of(const struct pbs_record *record, const struct pbs_run *run)
{
    int64_t status;
    if (record->type == 'R')
        return "REQUEUED";
    if (!record->values[PBS_EXIT_STATUS] ||
        !integer_parse(record->values[PBS_EXIT_STATUS], &status))
        return "";
    if (!status)
        return "COMPLETED";
    return run->walltime_used >= run->job.time_limit ? "TIMEOUT" : "FAILED";
}

static int name_of(struct names *names, const char *value)
{
    return value ? names_add(names, value) : 0;
}

static void read_names(struct trace *trace, const struct pbs_record *record, struct pbs_run *run)
{
    const char *const *values = record->values;
    const char *team = values[PBS_ACCOUNT] ? values[PBS_ACCOUNT] : values[PBS_PROJECT];
    if (!team || !strcmp(team, "_pbs_project_default"))
        team = values[PBS_GROUP];
    run->job.user = name_of(trace->users, values[PBS_USER]);
    run->job.team = name_of(trace->teams, team);
    run->job.partition = name_of(trace->partitions, values[PBS_QUEUE]);
    run->job.state = name_of(trace->states, state_of(record, run));
    run->name = name_of(trace->texts, values[PBS_NAME]);
}

static void note_keys(struct pbs_log *log, const struct pbs_record *record)
{
    for (size_t i = 0; i < PBS_KEY_COUNT + record->other_keys.count; i++) {
        bool known = i < PBS_KEY_COUNT;
        int listed = names_count(log->keys);
        const char *name = known ? PBS_KEYS[i].name : record->other_keys.items[i - PBS_KEY_COUNT];
        if ((known ? record->values[i] != NULL : listed < MOST_KEYS_LISTED) &&
            names_add(log->keys, name) == listed)
            trace_note_column(log->reading->trace, name, known ? PBS_KEYS[i].read_as : NULL);
    }
}

/* Leaves `event->run` NULL for a job that never started. */
static bool read_run(struct pbs_log *log, const struct pbs_record *record, struct event *event,
                     fsim_error *error)
{
    struct reading *reading = log->reading;
    struct pbs_run run = {.job = reading->trace->blank_job};
    if (!read_instant(record, PBS_START, event->kind != EVENT_RAN || !record->values[PBS_END],
                      &run.job.start, error))
        return false;
    if (run.job.start == TIME_UNKNOWN)
        return true;
    struct arena *arena = arena_child(reading->file_scratch);
    bool read = read_times(record, event->kind == EVENT_RAN, &run, error) &&
                pbs_read_allocation(arena, reading->trace, record, &run.held, error);
    arena_destroy(arena);
    if (!read)
        return false;
    /* PBS sees only the processes that it started, which on other nodes may be none. */
    if (run.held.nodes > 1 || run.held.lost_chunks || !record->values[PBS_USED_MEM] ||
        !pbs_size_parse(record->values[PBS_USED_MEM], &run.mem_used_gb) || !(run.mem_used_gb > 0))
        run.mem_used_gb = NAN;
    if (record->other_gpus && !(run.held.gpus > 0) && !log->other_gpus)
        log->other_gpus = arena_text(reading->scratch, record->other_gpus);
    read_names(reading->trace, record, &run);
    note_keys(log, record);
    event->run = arena_copy(reading->scratch, &run, 1, sizeof run);
    return true;
}

/* TIME_UNKNOWN if it cannot be read. Nothing but the end of a run may rest on a stamp. */
static fsim_time stamp_of(struct calendar *stamps, const struct pbs_record *record)
{
    fsim_time time;
    fsim_error ignored;
    return calendar_read(stamps, record->stamp, &time, &ignored) ? time : TIME_UNKNOWN;
}

/* A record's stamp names no zone, but an S record has the same instant in Unix time. That also
 * shows if a spreadsheet has put the day first. */
static void learn_clock(struct pbs_log *log, const struct pbs_record *record, fsim_time start)
{
    for (int tries = 0; tries < 2; tries++) {
        fsim_time stamp = stamp_of(&log->stamps, record);
        if (stamp >= start - WIDEST_ZONE && stamp <= start + WIDEST_ZONE + FSIM_MINUTE) {
            log->offset = llround((double)(stamp - start) / (double)ZONE_STEP) * ZONE_STEP;
            return;
        }
        log->stamps.order =
            log->stamps.order == ORDER_DAY_FIRST ? ORDER_MONTH_FIRST : ORDER_DAY_FIRST;
    }
}

static enum event_kind kind_of(const struct pbs_record *record)
{
    static const struct {
        char type;
        enum event_kind kind;
    } KINDS[] = {{'Q', EVENT_QUEUED},  {'E', EVENT_RAN},      {'S', EVENT_STARTED},
                 {'c', EVENT_SHRUNK},  {'s', EVENT_SHRUNK},   {'z', EVENT_SUSPENDED},
                 {'r', EVENT_RESUMED}, {'R', EVENT_REQUEUED}, {'D', EVENT_DELETED},
                 {'A', EVENT_ABORTED}, {'M', EVENT_MOVED}};
    /* PBS writes R as it does E. Torque's is empty. */
    if (record->type == 'R' && record->values[PBS_END])
        return EVENT_RAN;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (KINDS[i].type == record->type)
            return KINDS[i].kind;
    return EVENT_OTHER;
}

/* 7[].head or 7[1-4].head, where 7[3].head is a job. */
static bool names_an_array(const char *id)
{
    const char *index = strchr(id, '[');
    return index && (index[1] == ']' || index[1 + strspn(index + 1, "0123456789")] != ']');
}

/* A record of no job still shows that the log went on until then. */
static void pass_over(struct pbs_log *log, const struct pbs_record *record, enum row_fate fate,
                      const char *cause)
{
    fsim_time stamp = stamp_of(&log->stamps, record);
    trace_tally(log->reading->trace, fate, cause, 0);
    if (stamp > log->last_passed.when)
        log->last_passed = (struct event){.when = stamp, .offset = log->offset};
}

static bool add_record(struct pbs_log *log, const struct pbs_record *record, fsim_error *error)
{
    struct event event = {.kind = kind_of(record)};
    if (!isdigit((unsigned char)*record->id) && event.kind > EVENT_SHRUNK) {
        pass_over(log, record, ROW_DROPPED, "of a reservation or the server");
        return true;
    }
    if (!*record->id)
        return error_input(error, "this %c record has no job id", record->type);
    if (names_an_array(record->id)) {
        pass_over(log, record, ROW_MERGED, "of a whole array, whose subjobs are the jobs");
        return true;
    }
    bool has_run = event.kind >= EVENT_RAN && event.kind <= EVENT_SHRUNK;
    if (has_run && !read_run(log, record, &event, error))
        return false;
    if (has_run && !event.run)
        event.kind = event.kind == EVENT_RAN ? EVENT_ABORTED : EVENT_OTHER;
    if (event.kind == EVENT_STARTED)
        learn_clock(log, record, event.run->job.start);
    bool at_start = event.kind == EVENT_RAN || event.kind == EVENT_STARTED;
    event.when = at_start ? event.run->job.start : stamp_of(&log->stamps, record);
    event.offset = at_start ? 0 : log->offset;
    event.id = names_add(log->ids, record->id);
    PUSH(log->reading->scratch, log->events, event);
    return true;
}

static bool begin(struct reading *reading, fsim_error *error)
{
    struct pbs_log *log = reading->state = NEW(reading->scratch, struct pbs_log);
    *log = (struct pbs_log){reading, names_create(reading->scratch), names_create(reading->scratch),
                            .stamps = {.order = ORDER_MONTH_FIRST}, .offset = TIME_UNKNOWN};
    log->last_passed.when = TIME_UNKNOWN;
    reading->trace->has_dates = true;
    return !settings_text(reading->given, "map") ||
           error_input(error, "this is a PBS accounting log, and --map does not apply to one") ||
           error_remedy(error, "leave it out, or give it for the trace that 'convert' writes");
}

/* What stands above the first record is a title, unless it is a record that was cut. */
static bool is_passed_over(const char *line, bool above_records)
{
    line += strspn(line, " \t;,|\"");
    return !*line || *line == '#' || *line == '`' || (above_records && !strstr(line, "time="));
}

static bool read_file(struct reading *reading, struct input *input, fsim_error *error)
{
    if (!reading->state && !begin(reading, error))
        return false;
    struct pbs_log *log = reading->state;
    struct pbs_parser *parser = pbs_parser_create(reading->file_scratch);
    bool above_records = true;
    size_t length;
    for (const char *line; (line = input_line(input, &length));) {
        const struct pbs_record *record = *line == '#' ? NULL : pbs_parse(parser, line, length);
        above_records &= !record && input_line_number(input) <= MOST_TITLE_LINES;
        if (names_count(log->ids) > MAX_JOBS)
            return trace_refuse_size(error);
        if (record ? add_record(log, record, error) : is_passed_over(line, above_records))
            continue;
        if (!record)
            error_input(error, "'%.60s' is not a record of the form DATE TIME;TYPE;ID;...", line);
        if (!reading_bad_row(reading, input, error))
            return false;
    }
    return true;
}

static bool finish(struct reading *reading, fsim_error *error)
{
    struct pbs_log *log = reading->state;
    struct trace *trace = reading->trace;
    if (!pbs_make_jobs(log, error))
        return false;
    bool has_gpus = false;
    for (size_t i = 0; i < trace->jobs.count; i++)
        has_gpus |= trace->jobs.items[i].gpus > 0;
    if (log->other_gpus)
        text_note(trace->arena, &trace->warnings,
                  "jobs that seem to ask for GPUs by %.100s are read as CPU-only; if it counts a "
                  "job's GPUs, rename it to Resource_List.ngpus",
                  log->other_gpus);
    else if (trace->jobs.count && !has_gpus)
        text_note(trace->arena, &trace->warnings,
                  "no record counts GPUs as ngpus or gpus, so every job is read as CPU-only");
    return true;
}

const struct reader pbs_reader = {"pbs", detect, read_file, finish};
