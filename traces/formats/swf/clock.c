#include "traces/formats/swf/clock.h"

#include "base/error.h"
#include "base/number.h"

#include <string.h>

/* The name comes from a file, so it may neither leave the folder of zones nor be this machine's. */
bool swf_clock_set_zone(struct arena *arena, struct swf_clock *clock, const char *name)
{
    fsim_error unknown;
    bool plain = *name && !strstr(name, "..") && strcmp(name, "local") != 0;
    const struct zone *zone = plain ? zone_load(arena, name, &unknown) : NULL;
    if (zone)
        *clock = (struct swf_clock){clock->start, zone, arena_text(arena, name)};
    return zone;
}

const char *swf_clock_format(struct arena *arena, const struct swf_clock *clock)
{
    return arena_format(arena, "%s%s%s", time_format(clock->start).text, clock->zone ? " " : "",
                        clock->zone ? clock->zone_name : "");
}

struct swf_clock *swf_clock_parse(struct arena *arena, const char *text, fsim_error *error)
{
    struct swf_clock *clock = NEW(arena, struct swf_clock);
    size_t length = strcspn(text, " ");
    double seconds;
    if (number_parse(arena_text_n(arena, text, length), &seconds) &&
        time_from_seconds(seconds, &clock->start) &&
        (!text[length] || swf_clock_set_zone(arena, clock, text + length + 1)))
        return clock;
    error_input(error, "'%.100s' is not a Unix time and a zone that is known here", text);
    error_remedy(error, "install the package tzdata, or ignore the column with --map swf_clock=");
    return NULL;
}

fsim_time swf_local_time(const struct swf_clock *clock, fsim_time time)
{
    time += clock ? clock->start : 0;
    return clock && clock->zone ? time + zone_offset(clock->zone, time / FSIM_SECOND) * FSIM_SECOND
                                : time;
}
