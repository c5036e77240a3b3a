/* The Standard Workload Format of the Parallel Workloads Archive. A processor stands for a GPU. */
#include "traces/reader.h"
#include "base/error.h"
#include "traces/csv/ids.h"
#include "traces/swf/record.h"

#include <string.h>
#include <strings.h>

static const char *const STATES[] = {"failed", "completed", "", "", "", "cancelled"};

enum { FIRST_PARTIAL_STATUS = 2, LAST_PARTIAL_STATUS = 4 };
enum { SMALL_NUMBERS = 2048 };

#define NO_NUMBER INT64_MAX

struct swf {
    struct reading *reading;
    int64_t max_nodes;
    int64_t last_number; /* of the last job, or NO_NUMBER unless it was plain */
    int width;           /* of the first line that was read */
    /* In the trace's names, or 0 until one is met. */
    int states[COUNT_OF(STATES)], users[SMALL_NUMBERS], groups[SMALL_NUMBERS];
};

static const char *reason_to_drop(const struct trace *trace, const struct record *record)
{
    const int64_t *numbers = record->numbers;
    int64_t capacity = trace->pool_size * ONE;
    if (numbers[RUN_TIME] <= 0)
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
    const char *reason = burst ? "a burst of a job" : reason_to_drop(trace, record);
    if (reason) {
        trace_tally(trace, burst ? ROW_MERGED : ROW_DROPPED, reason,
                    fmax(size, 0) * fmax(time_in_hours(numbers[RUN_TIME]), 0));
        return true;
    }
    struct job *job = trace_add_job(trace, error);
    if (!job)
        return false;
    job->id = arena_text_n(trace->arena, record->texts[JOB], record_length(record, JOB));
    job->submit = numbers[SUBMIT];
    job->start = numbers[WAIT] >= 0 ? job->submit + numbers[WAIT] : TIME_UNKNOWN;
    job->duration = numbers[RUN_TIME];
    job->time_limit = numbers[LIMIT] > 0 ? numbers[LIMIT] : FSIM_NEVER;
    job->gpus = size;
    job->user = name_of(trace->users, swf->users, record, USER);
    job->team = name_of(trace->teams, swf->groups, record, GROUP);
    job->state = state_of(swf, record);
    admit_id(swf, record);
    return true;
}

/* "; MaxProcs: 100". A value may have a remark after it, and -1 is unknown. */
static bool read_header_size(char *comment, const char *key, int64_t *size, fsim_error *error)
{
    if (strncasecmp(comment, key, strlen(key)) != 0)
        return true;
    char *value = text_trim(comment + strlen(key));
    value[strcspn(value, " \t")] = '\0';
    int64_t stated;
    if (!integer_parse(value, &stated) || stated > GPU_LIMIT)
        return error_input(error, "%s '%.100s' is not a count up to the limit of %d", key, value,
                           GPU_LIMIT);
    if (stated > 0 && *size && stated != *size)
        return error_input(error, "%s %s differs from the earlier %lld", key, value,
                           (long long)*size) ||
               error_remedy(error, "replay the logs of different machines one at a time");
    if (stated > 0)
        *size = stated;
    return true;
}

static bool read_line(struct swf *swf, struct input *input, char *line, size_t length,
                      fsim_error *error)
{
    struct trace *trace = swf->reading->trace;
    const char *start = line;
    while (*start && !in_field(*start))
        start++;
    if (*start == ';') {
        char *comment = line + strspn(line, "; \t");
        return read_header_size(comment, "MaxProcs:", &trace->pool_size, error) &&
               read_header_size(comment, "MaxNodes:", &swf->max_nodes, error);
    }
    if (!*start)
        return true;
    if (!trace->pool_size && swf->max_nodes) {
        trace->pool_size = swf->max_nodes;
        text_note(trace->arena, &trace->assumptions, "the log has no MaxProcs: MaxNodes stands in");
    }
    struct record record;
    if (!swf_parse_line(&swf->width, start, line + length, &record, error))
        return reading_bad_row(swf->reading, input, error);
    return add_job(swf, &record, error);
}

static bool swf_read(struct reading *reading, struct input *input, fsim_error *error)
{
    struct swf swf = {.reading = reading, .last_number = NO_NUMBER};
    if (!reading->state)
        reading->state = NEW(reading->scratch, struct job_ids);
    size_t length;
    for (char *line; (line = input_line(input, &length));)
        if (!read_line(&swf, input, line, length, error))
            return false;
    return true;
}

static bool swf_detect(const struct reading *reading, const char *path, const char *head)
{
    (void)path;
    const char *line = head + strspn(head, " \t\n");
    while (*line == ';') {
        line += strcspn(line, "\n");
        line += strspn(line, " \t\n");
    }
    return (swf_resembles_line(line) && !reading->columns.count) ||
           (*head == ';' && strstr(head, "; MaxProcs:"));
}

const struct reader swf_reader = {"swf", swf_detect, swf_read, NULL};
