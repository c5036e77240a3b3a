#include "traces/formats/swf/header.h"

#include "base/error.h"
#include "traces/reader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MINUTE = 60, HOUR = 3600, WIDEST_ZONE = 14 * HOUR };

/* -1 is unknown. */
static bool read_size(const char *key, const char *value, int64_t *size, fsim_error *error)
{
    int64_t stated;
    if (!integer_parse(value, &stated) || stated > GPU_LIMIT)
        return error_input(error, "%s: '%.100s' is not a count up to the limit of %d", key, value,
                           GPU_LIMIT);
    if (stated > 0 && *size && stated != *size)
        return error_input(error, "%s: %s differs from the earlier %lld", key, value,
                           (long long)*size) ||
               error_remedy(error, "replay the logs of different machines one at a time");
    if (stated > 0)
        *size = stated;
    return true;
}

/* The jobs can be replayed without it, so a value that is no time stops nothing. */
static void read_start(struct swf_header *header, struct trace *trace, const char *value)
{
    double seconds = 0;
    if ((*value && !number_parse(value, &seconds)) ||
        !time_from_seconds(fmax(seconds, 0), &header->start))
        text_note(trace->arena, &trace->warnings,
                  "UnixStartTime '%.100s' is not a time in seconds, and was left out", value);
}

/* Seconds east of Greenwich. */
static const char *offset_of(struct arena *arena, const char *value)
{
    int64_t east;
    if (!integer_parse(value, &east) || east < -WIDEST_ZONE || east > WIDEST_ZONE || east % MINUTE)
        return NULL;
    return arena_format(arena, "%c%02lld:%02lld", east < 0 ? '-' : '+', llabs(east) / HOUR,
                        llabs(east) % HOUR / MINUTE);
}

bool swf_header_read(struct swf_header *header, struct trace *trace, char *comment,
                     fsim_error *error)
{
    char *colon = strchr(comment, ':');
    if (!colon)
        return true;
    *colon = '\0';
    const char *key = text_trim(comment);
    char *value = text_trim(colon + 1);
    value[strcspn(value, " \t")] = '\0'; /* a remark may follow */
    if (!strcasecmp(key, "MaxProcs"))
        return read_size(key, value, &trace->pool_size, error);
    if (!strcasecmp(key, "MaxNodes"))
        return read_size(key, value, &header->max_nodes, error);
    if (!strcasecmp(key, "UnixStartTime"))
        read_start(header, trace, value);
    else if (!strcasecmp(key, "TimeZoneString"))
        header->zone_name = arena_text(trace->arena, value);
    else if (!strcasecmp(key, "TimeZone"))
        header->offset = offset_of(trace->arena, value);
    return true;
}

static void adopt_clock(const struct swf_header *header, struct trace *trace, fsim_time start)
{
    struct swf_clock *clock = trace->swf_clock = NEW(trace->arena, struct swf_clock);
    clock->start = start;
    if (header->zone_name && swf_clock_set_zone(trace->arena, clock, header->zone_name))
        return;
    if (header->offset)
        swf_clock_set_zone(trace->arena, clock, header->offset);
    if (header->zone_name)
        text_note(trace->arena, &trace->assumptions,
                  "The log's zone '%.100s' is not known here, so its hours are those of UTC%s.",
                  header->zone_name, clock->zone ? clock->zone_name : "");
}

fsim_time swf_header_apply(const struct swf_header *header, struct trace *trace,
                           fsim_time first_submit)
{
    if (!trace->pool_size && header->max_nodes) {
        trace->pool_size = header->max_nodes;
        text_note(trace->arena, &trace->assumptions, "the log has no MaxProcs: MaxNodes stands in");
    }
    /* Some converters state a start, and leave the jobs in Unix time all the same. */
    bool in_unix_time = header->start > FIRST_YEAR_ENDS && first_submit >= header->start;
    if (!trace->swf_clock)
        adopt_clock(header, trace, in_unix_time ? 0 : header->start);
    if (in_unix_time)
        return -trace->swf_clock->start;
    return header->start && trace->swf_clock->start ? header->start - trace->swf_clock->start : 0;
}
