#include "reference/record.h"

#include <inttypes.h>
#include <string.h>

/* In GPU-hours. Ends are rounded to the millisecond, and the two ledgers round at other points. */
#define LEDGER_TOLERANCE 1e-4

static const char *const ENDINGS[] = {"finished", "evicted", "expired",
                                      "failed",   "killed",  "never started"};

static void tell_stay(struct arena *arena, text_buffer *text, const struct stay *stay)
{
    text_append(arena, text, "%" PRId64 "..%" PRId64 " on", stay->start, stay->end);
    for (size_t i = 0; i < stay->seats.count; i++) {
        const struct seat *seat = &stay->seats.items[i];
        text_append(arena, text, seat->cells ? " n%d:%d@%#x" : " n%d:%d", seat->node, seat->device,
                    seat->cells);
    }
    text_append(arena, text, " %s; ", ENDINGS[stay->ending]);
}

static const char *tell(struct arena *arena, const struct story *story)
{
    text_buffer text = {0};
    for (size_t i = 0; i < story->stays.count; i++)
        tell_stay(arena, &text, &story->stays.items[i]);
    text_append(arena, &text, "%s", ENDINGS[story->ending]);
    for (int i = 0; i < REASON_COUNT; i++)
        text_append(arena, &text, ", %s %" PRId64, REASON_NAMES[i], story->waited[i]);
    return text.items;
}

/* When the first stay began that the two tell differently; FSIM_NEVER if there is none. */
static fsim_time parting_time(struct arena *arena, const struct story *a, const struct story *b)
{
    for (size_t i = 0; i < a->stays.count || i < b->stays.count; i++) {
        if (i == a->stays.count || i == b->stays.count)
            return (i == a->stays.count ? b : a)->stays.items[i].start;
        text_buffer first = {0};
        text_buffer second = {0};
        tell_stay(arena, &first, &a->stays.items[i]);
        tell_stay(arena, &second, &b->stays.items[i]);
        if (strcmp(first.items, second.items) != 0)
            return time_min(a->stays.items[i].start, b->stays.items[i].start);
    }
    return FSIM_NEVER;
}

/* Later differences mostly follow from the earliest. */
static const char *different_stories(struct arena *arena, const struct record *engine,
                                     const struct record *plain)
{
    const char *found = NULL;
    fsim_time earliest = FSIM_NEVER;
    for (size_t job = 0; job < engine->jobs; job++) {
        const char *got = tell(arena, &engine->stories[job]);
        const char *wanted = tell(arena, &plain->stories[job]);
        if (!strcmp(got, wanted))
            continue;
        fsim_time time = parting_time(arena, &engine->stories[job], &plain->stories[job]);
        if (!found || time < earliest)
            found =
                arena_format(arena, "job %zu\n  engine: %s\n  plain:  %s\n", job + 1, got, wanted);
        earliest = time_min(earliest, time);
    }
    return found;
}

static const char *different_amount(struct arena *arena, const char *name, double got,
                                    double wanted)
{
    return fabs(got - wanted) <= LEDGER_TOLERANCE
               ? NULL
               : arena_format(arena, "%s\n  engine: %f\n  plain:  %f\n", name, got, wanted);
}

const char *record_difference(struct arena *arena, const struct record *engine,
                              const struct record *plain)
{
    const char *found = different_stories(arena, engine, plain);
    for (int row = 0; !found && row < LEDGER_ROWS; row++)
        found = different_amount(arena, LEDGER_NAMES[row], engine->ledger[row], plain->ledger[row]);
    return found ? found
                 : different_amount(arena, "stranded", engine->stranded_gpu_hours,
                                    plain->stranded_gpu_hours);
}
