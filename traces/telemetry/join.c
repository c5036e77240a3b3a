#include "traces/telemetry/join.h"

#include "traces/telemetry/match.h"

struct join {
    struct telemetry *telemetry;
    struct matcher *matcher;
    struct job_uses *uses;
    tick_list owners, ticks;
    struct arena *device_arena;
    VECTOR(struct stay) stays; /* of the device in hand */
    size_t *stay_of;           /* by job; stale unless that stay is the job's */
};

static struct stay *stay_for(struct join *join, size_t job)
{
    size_t *at = &join->stay_of[job];
    if (*at >= join->stays.count || join->stays.items[*at].job != job) {
        *at = join->stays.count;
        PUSH(join->telemetry->arena, join->stays, (struct stay){.job = job});
    }
    return &join->stays.items[*at];
}

/* The part of the run that a tick stands for. The first also stands for the less than one step
 * between the start and itself. */
static fsim_span span_within(const struct tick *tick, const struct run *run, bool is_first)
{
    fsim_span span = {tick->span.from, time_min(tick->span.to, run->span.to)};
    if (is_first && run->span.from > span.from - (tick->span.to - tick->span.from))
        span.from = run->span.from;
    return span;
}

static void add_zero(struct arena *arena, span_list *zeroes, fsim_span span, fsim_time start)
{
    span = (fsim_span){span.from - start, span.to - start};
    if (zeroes->count && zeroes->items[zeroes->count - 1].to == span.from)
        zeroes->items[zeroes->count - 1].to = span.to;
    else
        PUSH(arena, *zeroes, span);
}

static void add_tick(struct join *join, const struct tick *tick, enum metric metric)
{
    struct match match = matcher_match(join->matcher, tick, metric);
    if (!match.run)
        return;
    struct stay *stay = stay_for(join, match.run->job);
    struct sum *sum = &stay->sums[metric];
    fsim_span span = span_within(tick, match.run, sum->weight <= 0);
    double weight = (double)(tick->span.to - tick->span.from);
    sum->weighted += weight * match.value;
    sum->weight += weight;
    sum->covered += span.to - span.from;
    if (match.value > sum->peak)
        sum->peak = match.value;
    if (match.value <= 0 && (int)metric < ACTIVITY_COUNT && match.run->span.from != TIME_UNKNOWN)
        add_zero(join->device_arena, &stay->zeroes[metric], span, match.run->span.from);
}

static void join_device(struct join *join, int number)
{
    struct telemetry *telemetry = join->telemetry;
    const struct device *device = &telemetry->devices->all.items[number];
    const track *tracks = samples_of(telemetry->samples, number);
    fsim_time finest_step = samples_finest_step(telemetry->samples);
    join->device_arena = arena_child(telemetry->arena);
    join->stays.count = 0;
    ticks_of(telemetry->arena, &tracks[METRIC_OWNER], finest_step, &join->owners);
    matcher_turn_to(join->matcher, device, tracks, &join->owners);
    for (enum metric metric = 0; metric < METRIC_OWNER; metric++) {
        ticks_of(telemetry->arena, &tracks[metric], finest_step, &join->ticks);
        for (size_t i = 0; i < join->ticks.count; i++)
            add_tick(join, &join->ticks.items[i], metric);
    }
    for (size_t i = 0; i < join->stays.count; i++)
        job_uses_add(join->uses, device, &join->stays.items[i]);
    arena_destroy(join->device_arena);
}

struct job_uses *telemetry_join(struct telemetry *telemetry, fsim_error *error)
{
    struct join join = {.telemetry = telemetry,
                        .matcher = matcher_create(telemetry),
                        .uses = job_uses_create(telemetry),
                        .stay_of =
                            NEW_ARRAY(telemetry->arena, size_t, telemetry->trace->jobs.count)};
    for (size_t device = 0; device < telemetry->devices->all.count; device++)
        join_device(&join, (int)device);
    return matcher_check_clock(join.matcher, error) ? join.uses : NULL;
}
