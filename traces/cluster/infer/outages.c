#include "traces/cluster/infer/outages.h"

#include "base/hostlist.h"
#include "base/json.h"
#include "base/limits.h"
#include "traces/cluster/infer/infer.h"
#include "traces/period.h"

#include <time.h>

/* Fewer jobs do not show what the machine does when it is up, so any late start would pass. */
enum { LEAST_JOBS = 20 };

static bool has_long_waits(const struct trace *trace)
{
    for (size_t i = 0; i < trace->jobs.count; i++)
        if (trace->jobs.items[i].start >= job_arrival(&trace->jobs.items[i]) + SHORTEST_OUTAGE)
            return true;
    return false;
}

outage_list outages_find(struct arena *arena, const struct trace *trace,
                         const struct cluster *cluster, enum outage_search search)
{
    outage_list found = {0};
    if (trace->jobs.count < LEAST_JOBS || !has_long_waits(trace) || !room_is_recorded(trace))
        return found;
    struct arena *scratch = arena_child(arena);
    const struct room_record *record = room_record_create(scratch, trace, cluster);
    fsim_span period = trace_period(scratch, trace);
    find_downtime(arena, record, period, &found);
    if (search == FIND_LOST_CAPACITY_TOO)
        find_lost_capacity(arena, record, period, &found);
    for (size_t i = 0; i < found.count; i++)
        found.items[i].inferred = true;
    arena_destroy(scratch);
    return found;
}

static const char *names_of(struct arena *arena, const struct cluster *cluster,
                            const struct outage *outage)
{
    if (outage->nodes.count == cluster->nodes.count && names_find(cluster->node_names, "all") < 0)
        return "all";
    text_list names = {0};
    for (size_t i = 0; i < outage->nodes.count; i++)
        PUSH(arena, names, cluster->nodes.items[outage->nodes.items[i]].name);
    return hostlist_compress(arena, &names);
}

/* As a date where it is one, since the file is for people to check. */
static void write_instant(const struct trace *trace, fsim_time time, const char *key, cJSON *entry)
{
    struct tm parts;
    char date[sizeof "2026-03-01T08:00:00Z"];
    if (trace->has_dates && time > 0 && time % FSIM_SECOND == 0 &&
        gmtime_r(&(time_t){time / FSIM_SECOND}, &parts) &&
        strftime(date, sizeof date, "%FT%TZ", &parts))
        json_add_text(entry, key, date);
    else
        json_add_number(entry, key, time_in_seconds(time));
}

static void write_outage(struct arena *arena, const struct trace *trace,
                         const struct cluster *cluster, const struct outage *outage, cJSON *entry)
{
    json_add_text(entry, "nodes", names_of(arena, cluster, outage));
    if (outage->gpus)
        json_add_number(entry, "gpus", outage->gpus);
    write_instant(trace, outage->span.from, "from", entry);
    write_instant(trace, outage->span.to, "to", entry);
    json_add_bool(entry, outage->planned ? "planned" : "drain", true);
    json_add_bool(entry, "inferred", true);
}

const struct cluster *cluster_infer_outages(struct arena *arena, const struct trace *trace,
                                            const struct cluster *cluster, fsim_error *error)
{
    if (cluster->outages.count)
        return cluster;
    struct arena *scratch = arena_child(arena);
    outage_list found = outages_find(scratch, trace, cluster, FIND_LOST_CAPACITY_TOO);
    cJSON *document = json_own(scratch, cJSON_Duplicate(cluster->document, true));
    cJSON_DeleteItemFromObject(document, "outages");
    cJSON *outages = json_add_array(document, "outages");
    for (size_t i = 0; i < found.count; i++)
        write_outage(scratch, trace, cluster, &found.items[i], json_add_object(outages, NULL));
    struct cluster *built = found.count ? cluster_build(arena, document, error) : NULL;
    arena_destroy(scratch);
    if (!built)
        return found.count ? NULL : cluster;
    text_list notes = built->assumptions;
    built->path = cluster->path;
    built->checksum = cluster->checksum;
    built->assumptions = (text_list){0};
    for (size_t i = 0; i < cluster->assumptions.count; i++)
        text_note(arena, &built->assumptions, "%s", cluster->assumptions.items[i]);
    for (size_t i = 0; i < notes.count; i++)
        text_note(arena, &built->assumptions, "%s", notes.items[i]);
    if (trace_is_swf(trace) && !cluster->path)
        text_note(arena, &built->assumptions,
                  "With a stack of your own (-p), an SWF log replays without those, as in the "
                  "literature; 'fleetsim calibrate' writes a cluster file that keeps them.");
    return built;
}
