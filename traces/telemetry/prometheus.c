#include "traces/telemetry/prometheus.h"

#include "base/error.h"
#include "base/json_stream.h"
#include "base/limits.h"
#include "base/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { PART_POINTS = 1 << 14 };

struct walk {
    struct arena *arena;
    struct input *input;
    struct json_stream *stream;
    const struct series_visitor *visitor;
    struct series series; /* its labels are NULL between series */
    VECTOR(struct point) points;
    bool answered;
};

bool prometheus_detect(const char *head)
{
    head += strspn(head, " \t\n");
    return (*head == '{' || *head == '[') &&
           (strstr(head, "\"resultType\"") || strstr(head, "\"metric\"") ||
            strstr(head, "\"errorType\""));
}

const char *series_label(const struct series *series, const char *name)
{
    const char *value = json_text(series->labels, name);
    return value ? value : "";
}

const char *series_any_label(const struct series *series, const char *const *names)
{
    while (names[1] && !*series_label(series, *names))
        names++;
    return series_label(series, *names);
}

static bool hand_over(struct walk *walk, fsim_error *error)
{
    walk->series.points = walk->points.items;
    walk->series.count = walk->points.count;
    walk->points.count = 0;
    return !walk->series.count ||
           walk->visitor->visit(walk->visitor->context, &walk->series, error);
}

static bool is_wanted(const struct walk *walk)
{
    const struct series_visitor *visitor = walk->visitor;
    return !walk->series.labels || !visitor->wants ||
           visitor->wants(visitor->context, walk->series.name);
}

static const char *next_scalar(struct json_stream *stream)
{
    return json_stream_next(stream) ? json_stream_scalar(stream) : NULL;
}

static bool parse_value(const char *text, double *value)
{
    if (number_parse(text, value))
        return true;
    *value = (double)NAN;
    const char *word = text + (*text == '+' || *text == '-');
    return !strcasecmp(word, "NaN") || !strcasecmp(word, "Inf") || !strcmp(word, "null");
}

static bool refuse_point(const char *text, const char *what, fsim_error *error)
{
    if (text)
        return error_input(error, "'%.100s' is not %s", text, what);
    return error_input(error, "a sample is not a pair of a time and a value");
}

static bool read_point(struct walk *walk, fsim_error *error)
{
    struct point point;
    double seconds;
    const char *text = json_stream_enter(walk->stream, '[') ? next_scalar(walk->stream) : NULL;
    if (!text || !number_parse(text, &seconds) || !time_from_seconds(seconds, &point.time))
        return refuse_point(text, "a time in seconds", error);
    text = next_scalar(walk->stream);
    if (!text || !parse_value(text, &point.value))
        return refuse_point(text, "a sample's value", error);
    if (json_stream_next(walk->stream))
        return refuse_point(NULL, NULL, error);
    PUSH(walk->arena, walk->points, point);
    if (walk->series.labels)
        return walk->points.count < PART_POINTS || hand_over(walk, error);
    return walk->points.count * sizeof point <= MAX_RECORD_BYTES ||
           error_input(error, "the values before a series' labels pass the limit of %d MiB",
                       MAX_RECORD_BYTES >> 20);
}

static bool read_points(struct walk *walk, fsim_error *error)
{
    json_stream_enter(walk->stream, '[');
    while (json_stream_next(walk->stream))
        if (!read_point(walk, error))
            return false;
    return true;
}

static bool read_labels(struct walk *walk, fsim_error *error)
{
    walk->series.labels = json_stream_record(walk->stream);
    walk->series.name = json_text(walk->series.labels, "__name__");
    walk->answered = true;
    if (!cJSON_IsObject(walk->series.labels))
        return error_input(error, "'metric' is not an object of labels");
    const cJSON *label;
    cJSON_ArrayForEach (label, walk->series.labels)
        if (!cJSON_IsString(label))
            return error_input(error, "the label '%.100s' is not text in quotes", label->string);
    return true;
}

static bool end_series(struct walk *walk, fsim_error *error)
{
    if (!walk->series.labels && walk->points.count)
        return error_input(error, "a series has values, but no 'metric' with its labels");
    if (!is_wanted(walk))
        walk->points.count = 0;
    bool visited = hand_over(walk, error);
    walk->series.labels = NULL;
    return visited;
}

static bool refuse_answer(struct walk *walk, fsim_error *error)
{
    const char *cause = cJSON_GetStringValue(json_stream_record(walk->stream));
    error_input(error, "Prometheus refused this query: %.500s", cause ? cause : "");
    return error_remedy(error, "fetch it again; fleetsim-prometheus pages a long period");
}

static void pass_on_warnings(struct walk *walk)
{
    const cJSON *warnings = json_stream_record(walk->stream);
    const cJSON *warning;
    cJSON_ArrayForEach (warning, warnings)
        if (cJSON_IsString(warning))
            text_note(walk->visitor->warnings_arena, walk->visitor->warnings,
                      "Prometheus warned in %s: %.300s", input_name(walk->input),
                      warning->valuestring);
}

static bool read_value(struct walk *walk, fsim_error *error);

static bool read_member(struct walk *walk, fsim_error *error)
{
    struct json_stream *stream = walk->stream;
    if (json_stream_at(stream, "metric"))
        return read_labels(walk, error);
    if (json_stream_at(stream, "values"))
        return !is_wanted(walk) || read_points(walk, error);
    if (json_stream_at(stream, "value"))
        return read_point(walk, error);
    if (walk->series.labels) /* another record would end the labels' life */
        return true;
    if (json_stream_at(stream, "error"))
        return refuse_answer(walk, error);
    if (json_stream_at(stream, "warnings"))
        pass_on_warnings(walk);
    else if (json_stream_at(stream, "isPartial") && json_stream_peek(stream) == 't')
        text_note(walk->visitor->warnings_arena, walk->visitor->warnings,
                  "the server marked an answer in %s as partial", input_name(walk->input));
    walk->answered |= json_stream_at(stream, "result");
    if (json_stream_at(stream, "data") || json_stream_at(stream, "result"))
        return json_stream_peek(stream) == 'n' /* null */ || read_value(walk, error);
    return true;
}

/* The stream's limit on nesting bounds the recursion. */
static bool read_value(struct walk *walk, fsim_error *error)
{
    bool is_array = json_stream_peek(walk->stream) == '[';
    json_stream_enter(walk->stream, is_array ? '[' : '{');
    while (json_stream_next(walk->stream))
        if (!(is_array ? read_value(walk, error) : read_member(walk, error)))
            return false;
    return is_array || end_series(walk, error);
}

bool prometheus_read(struct arena *arena, struct input *input, const struct series_visitor *visitor,
                     fsim_error *error)
{
    struct walk walk = {arena, input, json_stream_open(arena, input), visitor};
    bool read = true;
    while (read && json_stream_peek(walk.stream))
        read = read_value(&walk, error);
    if (!json_stream_check(walk.stream, error))
        return false;
    if (read && !walk.answered) {
        error_input(error, "this JSON holds no answer from Prometheus");
        read = error_remedy(error, "save what /api/v1/query_range returns, as it is");
    }
    return read || json_stream_locate(walk.stream, error);
}
