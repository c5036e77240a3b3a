/* The Standard Workload Format of the Parallel Workloads Archive. A processor stands for a GPU. */
#include "traces/reader.h"
#include "base/delimited.h"
#include "base/error.h"
#include "traces/formats/csv/ids.h"
#include "traces/formats/swf/header.h"
#include "traces/formats/swf/record.h"

#include <string.h>

static const char *const STATES[] = {"failed", "completed", "", "", "", "cancelled"};

enum { FIRST_PARTIAL_STATUS = 2, LAST_PARTIAL_STATUS = 4, CANCELLED_STATUS = 5 };
enum { SMALL_NUMBERS = 2048 };

#define NO_NUMBER INT64_MAX

struct swf {
    struct reading *reading;
    struct swf_header header;
    bool below_header, has_three_decimals, keeps_cancelled;
    fsim_time shift; /* from this log's clock to the trace's */
    struct delimited *extras;
    text_buffer text;
    int64_t last_number; /* of the last job, or NO_NUMBER unless it was plain */
    int width;           /* of the first line that was read */
    /* In the trace's names, or 0 until one is met. */
    int states[COUNT_OF(STATES)], users[SMALL_NUMBERS], groups[SMALL_NUMBERS],
        partitions[SMALL_NUMBERS];
    int columns[2 * FIELD_COUNT]; /* by field: its text column, or 0 until it has a value */
};

/* Its wait is then the time until it was cancelled. */
static bool was_cancelled_waiting(const struct record *record)
{
    return record->numbers[STATUS] == CANCELLED_STATUS * ONE && record->numbers[WAIT] > 0;
}

static const char *reason_to_drop(const struct swf *swf, const struct record *record)
{
    const int64_t *numbers = record->numbers;
    int64_t capacity = swf->reading->trace->pool_size * ONE;
    if (numbers[RUN_TIME] <= 0 && !(swf->keeps_cancelled && was_cancelled_waiting(record)))
        return "no run time";
    if (record_size(record) <= 0)
        return "no processors";
    if (capacity && (numbers[REQUESTED] > capacity || numbers[ALLOCATED] > capacity))
        return "larger than the machine";
    return numbers[SUBMIT] < 0 ? "no submit time" : NULL;
}

/* Users and groups are small numbers, so each is looked up by its text only once. */
static int name_of(struct names *names, int *known, const struct record *record, enum field field)
{
    uint64_t number = (uint64_t)record->numbers[field] / ONE;
    if (number < SMALL_NUMBERS && known[number])
        return known[number];
    if (record->numbers[field] == -ONE)
        return 0;
    int name = names_add_n(names, record->texts[field], record_length(record, field));
    if (number < SMALL_NUMBERS)
        known[number] = name;
    return name;
}

static int state_of(struct swf *swf, const struct record *record)
{
    uint64_t status = (uint64_t)record->numbers[STATUS] / ONE;
    if (status >= COUNT_OF(STATES))
        return 0;
    if (!swf->states[status])
        swf->states[status] = names_add(swf->reading->trace->states, STATES[status]);
    return swf->states[status];
}

static void keep_text(struct swf *swf, int field, const char *text, size_t length)
{
    static const char *const NAMES[FIELD_COUNT] = {[EXECUTABLE] = "executable",
                                                   [QUEUE] = "qos",
                                                   [PRECEDING_JOB] = "preceding_job",
                                                   [THINK_TIME] = "think_time"};
    struct trace *trace = swf->reading->trace;
    struct arena *arena = swf->reading->file_scratch;
    if (!swf->columns[field])
        swf->columns[field] = trace_add_text_column(
            trace, field < FIELD_COUNT ? NAMES[field] : arena_format(arena, "field_%d", field + 1));
    swf->text.count = 0;
    text_append_n(arena, &swf->text, text, length);
    trace_set_text(trace, trace->jobs.count - 1, swf->columns[field], swf->text.items);
}

/* A queue has limits and a priority, as a QOS does. The others are for plug-ins. */
static void keep_texts(struct swf *swf, const struct record *record)
{
    for (enum field field = EXECUTABLE; field < FIELD_COUNT; field++)
        if (record->numbers[field] != -ONE && field != PARTITION)
            keep_text(swf, (int)field, record->texts[field], record_length(record, field));
    if (swf->width == FIELD_COUNT)
        return;
    delimited_split(swf->extras, record->extras, strlen(record->extras));
    for (int i = 0; i < (int)swf->extras->cells.count && FIELD_COUNT + i < swf->width; i++) {
        const char *text = swf->extras->cells.items[i];
        if (strcmp(text, "-1") != 0)
            keep_text(swf, FIELD_COUNT + i, text, strlen(text));
    }
}

/* A log may follow a job's own line with one for each burst between its checkpoints. */
static bool is_burst(const struct swf *swf, const struct record *record)
{
    const struct trace *trace = swf->reading->trace;
    int64_t status = record->numbers[STATUS];
    return status >= FIRST_PARTIAL_STATUS * ONE && status <= LAST_PARTIAL_STATUS * ONE &&
           record->numbers[JOB] == swf->last_number &&
           trace->jobs.items[trace->jobs.count - 1].state;
}

/* While plain numbers rise, so do their texts, and no id can repeat. */
static void admit_id(struct swf *swf, const struct record *record)
{
    struct job_ids *ids = swf->reading->state;
    int64_t number = record->numbers[JOB];
    if (ids->seen || number <= swf->last_number)
        job_ids_admit(swf->reading->scratch, ids, swf->reading->trace, 0);
    swf->last_number = number == UNREAD || *record->texts[JOB] < '1' ? NO_NUMBER : number;
}

static bool add_job(struct swf *swf, const struct record *record, fsim_error *error)
{
    struct trace *trace = swf->reading->trace;
    const int64_t *numbers = record->numbers;
    double size = (double)record_size(record) / ONE;
    bool burst = is_burst(swf, record);
    const char *reason = burst ? "a burst of a job" : reason_to_drop(swf, record);
    if (reason) {
        trace_tally(trace, burst ? ROW_MERGED : ROW_DROPPED, reason,
                    fmax(size, 0) * fmax(time_in_hours(numbers[RUN_TIME]), 0));
        return true;
    }
    struct job *job = trace_add_job(trace, error);
    if (!job)
        return false;
    job->id = arena_text_n(trace->arena, record->texts[JOB], record_length(record, JOB));
    job->submit = numbers[SUBMIT] + swf->shift;
    job->start = numbers[WAIT] >= 0 ? job->submit + numbers[WAIT] : TIME_UNKNOWN;
    job->duration = numbers[RUN_TIME];
    job->time_limit = numbers[LIMIT] > 0 ? numbers[LIMIT] : FSIM_NEVER;
    job->gpus = size;
    job->user = name_of(trace->users, swf->users, record, USER);
    job->team = name_of(trace->teams, swf->groups, record, GROUP);
    job->partition = name_of(trace->partitions, swf->partitions, record, PARTITION);
    job->state = state_of(swf, record);
    if (job->duration <= 0)
        trace_set_never_started(trace, trace->jobs.count - 1, job->start);
    keep_texts(swf, record);
    admit_id(swf, record);
    return true;
}

/* Puts the job on the clock of the first log. */
static bool set_clock(struct swf *swf, struct record *record, fsim_error *error)
{
    int64_t *submit = &record->numbers[SUBMIT];
    if (!swf->below_header)
        swf->shift = swf_header_apply(&swf->header, swf->reading->trace, *submit);
    swf->below_header = true;
    return *submit + swf->shift + time_max(record->numbers[WAIT], 0) <= TIME_LIMIT ||
           error_input(error, "the submit time and UnixStartTime add up to too large a time");
}

static bool has_three_decimals(const struct record *record, enum field field)
{
    const char *point = memchr(record->texts[field], '.', record_length(record, field));
    return point && *record->texts[field] > '0' && record->ends[field] == point + strlen(".600");
}

static bool read_line(struct swf *swf, struct input *input, char *line, size_t length,
                      fsim_error *error)
{
    const char *start = line;
    while (*start && !in_field(*start))
        start++;
    if (*start == ';') {
        swf->below_header = false; /* logs may have been joined */
        return swf_header_read(&swf->header, swf->reading->trace, line + strspn(line, "; \t"),
                               error);
    }
    if (!*start)
        return true;
    struct record record;
    if (!swf_parse_line(&swf->width, start, line + length, &record, error) ||
        !set_clock(swf, &record, error))
        return reading_bad_row(swf->reading, input, error);
    swf->has_three_decimals |= record.has_unread && (has_three_decimals(&record, RUN_TIME) ||
                                                     has_three_decimals(&record, LIMIT));
    return add_job(swf, &record, error);
}

/* A spreadsheet's 3.600 is 3600. Then no run time or limit seems to reach 1000 s. */
static bool check_points(const struct swf *swf, size_t first_job, fsim_error *error)
{
    const struct reading *reading = swf->reading;
    const struct trace *trace = reading->trace;
    const char *mark = settings_text(reading->given, "decimal");
    if (!swf->has_three_decimals || (mark && !strcmp(mark, "point")))
        return true;
    for (size_t i = first_job; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        if (time_max(job->duration, job->time_limit == FSIM_NEVER ? 0 : job->time_limit) >=
            1000 * ONE)
            return true;
    }
    error_input(error, "times such as 3.600 are ambiguous: the point could mark thousands");
    return error_remedy(error, "give --decimal point if it marks decimals; else save it without");
}

static bool swf_read(struct reading *reading, struct input *input, fsim_error *error)
{
    static const char *const CHOICES[] = {"drop", "keep", NULL};
    int keeps = 0;
    if (!settings_choice(reading->given, "cancelled", CHOICES, &keeps, error))
        return false;
    struct swf swf = {.reading = reading, .keeps_cancelled = keeps, .last_number = NO_NUMBER};
    swf.extras = delimited_create(reading->file_scratch, " ");
    swf.extras->quotes_are_text = true;
    if (!reading->state)
        reading->state = NEW(reading->scratch, struct job_ids);
    size_t length, first_job = reading->trace->jobs.count;
    for (char *line; (line = input_line(input, &length));)
        if (!read_line(&swf, input, line, length, error))
            return false;
    return check_points(&swf, first_job, error);
}

static bool swf_detect(const struct reading *reading, const char *path, const char *head)
{
    const char *line = head + strspn(head, " \t\n");
    while (*line == ';') {
        line += strcspn(line, "\n");
        line += strspn(line, " \t\n");
    }
    /* Any log has fields of -1. By its name, one with a faulty first line is told what is wrong. */
    bool named = (text_ends_with(path, ".swf") || text_ends_with(path, ".swf.gz")) &&
                 strstr(head, "-1") && !strcasestr(head, "gpu") &&
                 !settings_text(reading->given, "map");
    return ((named || swf_resembles_line(line)) && !reading->columns.count) ||
           (*head == ';' && strstr(head, "; MaxProcs:"));
}

const struct reader swf_reader = {"swf", swf_detect, swf_read, NULL};
