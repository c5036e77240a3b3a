/* sacct --json, of Slurm 21.08 to 26.05. Each job and step is spelt as the row that -P gives. */
#include "base/error.h"
#include "base/json_stream.h"
#include "traces/formats/sacct/sacct.h"

#include <string.h>

struct json_reader {
    struct sacct_dump *dump;
    struct input *input;
    struct arena *arena; /* ends with the job */
    long line;
};

bool sacct_json_detect(const char *head)
{
    head += strspn(head, " \t\n");
    if (*head == '[') /* which may also begin a shell's prompt */
        head += 1 + strspn(head + 1, " \t\n");
    if (*head != '{')
        return false;
    return (strstr(head, "\"jobs\"") && strcasestr(head, "\"slurm\"")) ||
           (strstr(head, "\"submission\"") && strstr(head, "\"job_id\""));
}

static const cJSON *member(const cJSON *object, const char *outer, const char *inner)
{
    return json_get(json_get(object, outer), inner);
}

/* From 23.02 on, a number may be {set, infinite, number}. NULL if it is not set, or infinite. */
static const cJSON *plain(const cJSON *item)
{
    if (!cJSON_IsObject(item))
        return item;
    bool unset = cJSON_IsFalse(json_get(item, "set")) || cJSON_IsTrue(json_get(item, "infinite"));
    return unset ? NULL : json_get(item, "number");
}

/* From 23.11 on, a state is a list, with the state itself before its flags. */
static const char *spell(struct arena *arena, const cJSON *item)
{
    item = cJSON_IsArray(item) ? item->child : plain(item);
    if (cJSON_IsNumber(item))
        return arena_text(arena, number_format(item->valuedouble).text);
    return cJSON_IsString(item) ? item->valuestring : "";
}

/* NAN if it is none. A tool that the dump went through may have put it in quotes. */
static double number_of(const cJSON *item)
{
    double number;
    item = plain(item);
    if (cJSON_IsString(item) && number_parse(item->valuestring, &number))
        return number;
    return cJSON_GetNumberValue(item);
}

static bool is_set(const cJSON *item)
{
    return number_of(item) < SLURM_NO_VALUE;
}

static bool is_positive(const cJSON *item)
{
    return is_set(item) && number_of(item) > 0;
}

static const char *spell_tres(struct arena *arena, const cJSON *list)
{
    text_buffer text = {0};
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        const char *type = spell(arena, json_get(item, "type"));
        const char *name = spell(arena, json_get(item, "name"));
        const char *count = spell(arena, json_get(item, "count"));
        if (*count)
            text_append(arena, &text, "%s%s%s=%s,", type, *name ? "/" : "", name, count);
    }
    return text.items ? text.items : "";
}

static const char *spell_id(struct arena *arena, const cJSON *job)
{
    const cJSON *array = member(job, "array", "job_id"), *task = member(job, "array", "task_id");
    const cJSON *whole = member(job, "het", "job_id"), *part = member(job, "het", "job_offset");
    const char *range = spell(arena, member(job, "array", "task"));
    if (is_positive(array) && is_set(task))
        return arena_format(arena, "%s_%s", spell(arena, array), spell(arena, task));
    if (is_positive(array) && *range)
        return arena_format(arena, "%s_[%s]", spell(arena, array), range);
    if (is_positive(whole) && is_set(part))
        return arena_format(arena, "%s+%s", spell(arena, whole), spell(arena, part));
    return spell(arena, json_get(job, "job_id"));
}

static const struct {
    enum sacct_field field;
    const char *outer, *inner;
} JOB_KEYS[] = {
    {SACCT_RAW_ID, "job_id"},
    {SACCT_CLUSTER, "cluster"},
    {SACCT_NAME, "name"},
    {SACCT_USER, "user"},
    {SACCT_ACCOUNT, "account"},
    {SACCT_PARTITION, "partition"},
    {SACCT_QOS, "qos"},
    {SACCT_SUBMIT, "time", "submission"},
    {SACCT_ELIGIBLE, "time", "eligible"},
    {SACCT_START, "time", "start"},
    {SACCT_END, "time", "end"},
    {SACCT_ELAPSED_RAW, "time", "elapsed"},
    {SACCT_LIMIT_RAW, "time", "limit"},
    {SACCT_STATE, "state", "current"},
    {SACCT_PRIORITY, "priority"},
    {SACCT_NODES, "allocation_nodes"},
    {SACCT_NODE_LIST, "nodes"},
    {SACCT_REQ_TRES, "tres", "requested"},
    {SACCT_ALLOC_TRES, "tres", "allocated"},
    {SACCT_ADMIN_COMMENT, "comment", "administrator"},
    {SACCT_CONSTRAINTS, "constraints"},
    {SACCT_RESERVATION, "reservation", "name"},
    {SACCT_SUBMIT_LINE, "submit_line"},
};

static const char *spell_field(struct arena *arena, enum sacct_field field, const cJSON *item)
{
    if (field == SACCT_REQ_TRES || field == SACCT_ALLOC_TRES)
        return spell_tres(arena, item);
    if (field == SACCT_RESERVATION && !cJSON_IsString(item)) /* 22.05 writes 0 for any name */
        return NULL;
    bool is_instant = field >= SACCT_SUBMIT && field <= SACCT_END;
    return is_instant && !isnan(number_of(item)) && !is_positive(item) ? "" : spell(arena, item);
}

static struct sacct_row job_row(struct arena *arena, const cJSON *job)
{
    struct sacct_row row = {.cells[SACCT_ID] = spell_id(arena, job)};
    for (size_t i = 0; i < COUNT_OF(JOB_KEYS); i++) {
        const cJSON *item = json_get(job, JOB_KEYS[i].outer);
        if (JOB_KEYS[i].inner)
            item = json_get(item, JOB_KEYS[i].inner);
        row.cells[JOB_KEYS[i].field] = spell_field(arena, JOB_KEYS[i].field, item);
    }
    const cJSON *limits = member(json_get(job, "array"), "limits", "max");
    row.cells[SACCT_THROTTLE] = spell(arena, member(limits, "running", "tasks"));
    if (!*row.cells[SACCT_USER])
        row.cells[SACCT_USER] = spell(arena, member(job, "association", "user"));
    return row;
}

/* What a step used stands under "requested". */
static struct sacct_row step_row(struct arena *arena, const char *job_id, const cJSON *step)
{
    const char *name = spell(arena, member(step, "step", "name"));
    const cJSON *usage = member(step, "tres", "requested");
    return (struct sacct_row){{
        [SACCT_ID] = arena_format(arena, "%s.%s", job_id, *name ? name : "0"),
        [SACCT_START] = spell_field(arena, SACCT_START, member(step, "time", "start")),
        [SACCT_STATE] = spell(arena, json_get(step, "state")),
        [SACCT_TASKS] = spell(arena, member(step, "tasks", "count")),
        [SACCT_ALLOC_TRES] = spell_tres(arena, member(step, "tres", "allocated")),
        [SACCT_USAGE_AVE] = spell_tres(arena, json_get(usage, "average")),
        [SACCT_USAGE_MAX] = spell_tres(arena, json_get(usage, "max")),
        [SACCT_USAGE_TOT] = spell_tres(arena, json_get(usage, "total")),
    }};
}

static bool read_job(const struct json_reader *reader, const cJSON *job, fsim_error *error)
{
    if (json_get(job, "submit_time")) {
        error_input(error, "this is the JSON of squeue or scontrol, which holds no history");
        return sacct_advise_export(error);
    }
    struct sacct_row row = job_row(reader->arena, job);
    if (!sacct_add_row(reader->dump, &row, reader->input, reader->line, error))
        return false;
    const cJSON *step;
    cJSON_ArrayForEach (step, json_get(job, "steps")) {
        struct sacct_row more = step_row(reader->arena, row.cells[SACCT_ID], step);
        if (!sacct_add_row(reader->dump, &more, reader->input, reader->line, error))
            return false;
    }
    return true;
}

static bool read_jobs(struct json_reader *reader, struct json_stream *stream, fsim_error *error)
{
    bool read = true;
    const cJSON *job;
    json_stream_enter(stream, '[');
    while (read && json_stream_next(stream) && (job = json_stream_record(stream))) {
        fsim_error place;
        json_stream_locate(stream, &place);
        reader->line = place.line;
        reader->arena = arena_child(reader->dump->reading->file_scratch);
        read = read_job(reader, job, error);
        arena_destroy(reader->arena);
    }
    return read;
}

/* A dump that failed halfway says so only here. */
static void note_errors(struct trace *trace, const cJSON *errors)
{
    if (cJSON_GetArraySize(errors) > 0)
        text_note(trace->arena, &trace->warnings,
                  "sacct listed errors in its JSON, so the dump may lack jobs");
}

static void note_keys(struct trace *trace, struct arena *arena)
{
    for (size_t i = 0; i < COUNT_OF(JOB_KEYS); i++) {
        const char *outer = JOB_KEYS[i].outer, *inner = JOB_KEYS[i].inner;
        trace_note_column(trace, inner ? arena_format(arena, "%s.%s", outer, inner) : outer,
                          sacct_field_meaning(JOB_KEYS[i].field));
    }
    trace_note_column(trace, "steps", sacct_field_meaning(SACCT_USAGE_TOT));
}

static bool read_document(struct json_reader *reader, struct json_stream *stream, fsim_error *error)
{
    if (json_stream_peek(stream) == '[')
        return read_jobs(reader, stream, error);
    json_stream_enter(stream, '{');
    while (json_stream_next(stream)) {
        if (json_stream_at(stream, "errors"))
            note_errors(reader->dump->reading->trace, json_stream_record(stream));
        else if (json_stream_at(stream, "jobs") && !read_jobs(reader, stream, error))
            return false;
    }
    return true;
}

bool sacct_json_read(struct sacct_dump *dump, struct input *input, fsim_error *error)
{
    struct json_reader reader = {dump, input};
    struct json_stream *stream = json_stream_open(dump->reading->file_scratch, input);
    note_keys(dump->reading->trace, dump->reading->file_scratch);
    while (json_stream_peek(stream))
        if (!read_document(&reader, stream, error) || !json_stream_check(stream, error))
            return false;
    return json_stream_check(stream, error);
}
