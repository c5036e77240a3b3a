#include "traces/telemetry/sharing.h"

#include "traces/telemetry/gpu_indexes.h"

#include <stdlib.h>

/* From the first to the last sample of a device that names a job within its run. */
struct naming {
    const struct device *device;
    fsim_span span;
};

struct sharing {
    struct telemetry *telemetry;
    int index_column;
    const struct device *device;
    struct naming *namings; /* by job; stale unless of that device */
    struct run_search by_label, by_host;
    size_t job; /* the last answer, which holds as long as `by_host` does */
    bool possible;
};

struct sharing *sharing_create(struct telemetry *telemetry, int index_column)
{
    struct sharing *sharing = NEW(telemetry->arena, struct sharing);
    sharing->telemetry = telemetry;
    sharing->index_column = index_column;
    sharing->namings = NEW_ARRAY(telemetry->arena, struct naming, telemetry->trace->jobs.count);
    return sharing;
}

static void note_naming(struct sharing *sharing, const struct sample *sample)
{
    const run_list *runs = holders_of_label(sharing->telemetry->holders, sample->label);
    runs_search(sharing->telemetry->arena, &sharing->by_label, runs, sample->time);
    for (size_t i = 0; i < sharing->by_label.found.count; i++) {
        struct naming *naming = &sharing->namings[sharing->by_label.found.items[i]->job];
        if (naming->device != sharing->device)
            *naming = (struct naming){sharing->device, {sample->time, sample->time}};
        naming->span.from = time_min(naming->span.from, sample->time);
        naming->span.to = time_max(naming->span.to, sample->time);
    }
}

void sharing_turn_to(struct sharing *sharing, const struct device *device, const track *tracks)
{
    sharing->device = device;
    sharing->by_host.list = NULL;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        for (size_t i = 0; i < tracks[metric].count; i++)
            if (tracks[metric].items[i].label != NO_LABEL)
                note_naming(sharing, &tracks[metric].items[i]);
}

static bool named_in_turn(const struct sharing *sharing, size_t job, size_t other)
{
    const struct naming *a = &sharing->namings[job], *b = &sharing->namings[other];
    return a->device == sharing->device && b->device == sharing->device &&
           a->span.from <= b->span.to && b->span.from <= a->span.to;
}

static bool never_named_here(const struct sharing *sharing, size_t job)
{
    return holders_labelled(sharing->telemetry->holders, job) &&
           sharing->namings[job].device != sharing->device;
}

/* The scheduler's index can differ from the exporter's, so only its own two lists are compared. */
static bool listed_together(const struct sharing *sharing, const char *own, double gpus,
                            const char *other)
{
    long index = gpus <= 1 ? strtol(own, NULL, 10) : sharing->device->index;
    return indexes_hold(own, index) && indexes_hold(other, index);
}

static bool may_share(const struct sharing *sharing, const struct run *own, const struct run *other)
{
    const struct trace *trace = sharing->telemetry->trace;
    double gpus = trace->jobs.items[own->job].gpus, other_gpus = trace->jobs.items[other->job].gpus;
    const char *indexes = indexes_of(trace, sharing->index_column, own);
    const char *other_indexes = indexes_of(trace, sharing->index_column, other);
    if (named_in_turn(sharing, own->job, other->job))
        return true;
    /* The logs of two jobs each have a GPU 0, and do not tell whether it is the same. */
    const struct device *device = sharing->device;
    bool is_identified = device->has_uuid || (device->host >= 0 && device->index >= 0);
    if (is_identified && never_named_here(sharing, other->job))
        return false;
    bool are_shares = gpus + other_gpus < 1 + 1e-6;
    /* Slices have their parent's index, and are measured each alone. */
    bool of_slices =
        device->is_slice || trace_job_gpus(trace, &trace->jobs.items[other->job]) < other_gpus;
    if (indexes && other_indexes)
        return (are_shares || !of_slices) && listed_together(sharing, indexes, gpus, other_indexes);
    return are_shares && !(device->pooled && never_named_here(sharing, other->job));
}

static bool any_may_share(const struct sharing *sharing, size_t job)
{
    const struct run *const *runs = sharing->by_host.found.items;
    size_t count = sharing->by_host.found.count;
    size_t own = 0;
    while (own < count && runs[own]->job != job)
        own++;
    for (size_t other = 0; own < count && other < count; other++)
        if (other != own && may_share(sharing, runs[own], runs[other]))
            return true;
    return false;
}

bool sharing_is_possible(struct sharing *sharing, size_t job, fsim_time time)
{
    const struct holders *holders = sharing->telemetry->holders;
    int host = holders_node_count(holders, job) == 1 ? holders_first_host(holders, job)
                                                     : sharing->device->host;
    if (host <= NAMELESS_HOST)
        return false;
    const run_list *runs = holders_of_host(holders, host);
    if (runs_search(sharing->telemetry->arena, &sharing->by_host, runs, time) ||
        job != sharing->job)
        sharing->possible = any_may_share(sharing, job);
    sharing->job = job;
    return sharing->possible;
}
