#include "traces/formats/csv/idle.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static bool scan_bound(const char **at, const char *ends, fsim_time *time)
{
    char word[40] = "";
    size_t length = strcspn(*at, ends);
    if (length >= sizeof word)
        return false;
    memcpy(word, *at, length);
    *at += length;
    return duration_parse(text_trim(word), time) && *time != FSIM_NEVER;
}

static int by_start(const void *a, const void *b)
{
    fsim_time first = ((const fsim_span *)a)->from;
    fsim_time second = ((const fsim_span *)b)->from;
    return (first > second) - (first < second);
}

static void unite(span_list *spans)
{
    qsort(spans->items, spans->count, sizeof *spans->items, by_start);
    size_t last = 0;
    for (size_t i = 1; i < spans->count; i++) {
        if (spans->items[i].from < spans->items[last].to)
            spans->items[last].to = time_max(spans->items[last].to, spans->items[i].to);
        else
            spans->items[++last] = spans->items[i];
    }
    spans->count = last + 1;
}

bool idle_parse(struct arena *arena, const char *text, span_list *spans, fsim_error *error)
{
    for (const char *at = text; *at; at += strspn(at, "; ")) {
        fsim_span span;
        if (!scan_bound(&at, "-;", &span.from) || *at++ != '-' || !scan_bound(&at, ";", &span.to) ||
            span.to < span.from) {
            error_input(error, "'%.100s' is not a list of spans", text);
            return error_remedy(error, "write seconds from the start, as in 600-4200;5000-9000");
        }
        if (span.to > span.from)
            PUSH(arena, *spans, span);
    }
    if (spans->count > 1)
        unite(spans);
    return true;
}

const char *idle_format(struct arena *arena, struct idle_spans idle, text_buffer *buffer)
{
    buffer->count = 0;
    for (size_t i = 0; i < idle.count; i++)
        text_append(arena, buffer, "%s%s-%s", i ? ";" : "", time_format(idle.spans[i].from).text,
                    time_format(idle.spans[i].to).text);
    return idle.count ? buffer->items : "";
}
