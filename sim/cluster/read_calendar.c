/* What takes nodes out of use: `outages`, `reservations` and `failures`. */
#include "base/datetime.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/number.h"
#include "cluster/sections.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const OUTAGE_KEYS[] = {"nodes", "from",     "to",          "planned", "drain",
                                          "gpus",  "inferred", "description", NULL};
static const char *const RESERVATION_KEYS[] = {
    "nodes",         "from",       "to",       "name", "teams",       "users",
    "release_after", "needs_both", "magnetic", "flex", "description", NULL};
static const char *const FAILURE_KEYS[] = {"per_1000_node_days", "repair", NULL};

struct calendar_reading {
    const struct json_reader *reader;
    struct cluster *cluster;
    struct calendar calendar;
    size_t nodes_named;
};

static int rising(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static bool refuse_node(const struct calendar_reading *reading, const cJSON *item, const char *name)
{
    text_list known = {0};
    for (size_t i = 0; i < reading->cluster->nodes.count; i++)
        PUSH(reading->reader->arena, known, reading->cluster->nodes.items[i].name);
    text_unknown(reading->reader->error, "node", name, &known);
    return json_blame(reading->reader, item);
}

static void sort_uniquely(node_set *nodes)
{
    size_t count = nodes->count;
    if (count)
        qsort(nodes->items, count, sizeof *nodes->items, rising);
    nodes->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!i || nodes->items[i] != nodes->items[i - 1])
            nodes->items[nodes->count++] = nodes->items[i];
}

static bool find_nodes(const struct calendar_reading *reading, struct arena *scratch,
                       const cJSON *item, node_set *nodes)
{
    struct arena *arena = reading->reader->arena;
    text_list hosts = {0};
    if (!cluster_read_hosts(reading->reader, scratch, item, &hosts))
        return false;
    for (size_t i = 0; i < hosts.count; i++) {
        int node = names_find(reading->cluster->node_names, hosts.items[i]);
        if (node >= 0)
            PUSH(arena, *nodes, node);
        else if (hosts.count > 1 || strcasecmp(hosts.items[i], "all") != 0)
            return refuse_node(reading, item, hosts.items[i]);
    }
    if (!nodes->count) /* "all" */
        for (size_t i = 0; i < reading->cluster->nodes.count; i++)
            PUSH(arena, *nodes, (int)i);
    return true;
}

static bool read_nodes(struct calendar_reading *reading, const cJSON *item, node_set *nodes)
{
    struct arena *scratch = arena_child(reading->reader->arena);
    bool found = find_nodes(reading, scratch, item, nodes);
    arena_destroy(scratch);
    reading->nodes_named += nodes->count;
    sort_uniquely(nodes);
    return found && (reading->nodes_named <= MAX_CALENDAR_NODES ||
                     json_refuse(reading->reader, item,
                                 "the outages and reservations pass the limit of %d nodes in all",
                                 MAX_CALENDAR_NODES));
}

static bool read_instant(struct calendar_reading *reading, const cJSON *item, fsim_time *time)
{
    const struct json_reader *reader = reading->reader;
    const char *text = NULL;
    if (!json_read_text(reader, item, &text))
        return false;
    /* As lengths in Slurm's notation, 08:00 would be eight minutes, and 2026-03 over five years. */
    bool is_length = !strpbrk(text, ":-") && duration_parse(text, time);
    if (is_length || calendar_read(&reading->calendar, text, time, reader->error))
        return true;
    error_remedy(reader->error, "give seconds on the trace's clock, or a date and time such as "
                                "\"2026-03-01T08:00\"");
    return json_blame(reader, item);
}

static bool read_span(struct calendar_reading *reading, const cJSON *item, fsim_span *span)
{
    if (!read_instant(reading, json_get(item, "from"), &span->from) ||
        !read_instant(reading, json_get(item, "to"), &span->to))
        return false;
    return span->from < span->to ||
           json_refuse(reading->reader, json_get(item, "to"), "must be later than 'from'");
}

static bool read_part_of_pool(const struct calendar_reading *reading, cJSON *item,
                              struct outage *outage)
{
    const struct json_reader *reader = reading->reader;
    if (!json_read_integer(reader, item, 1, GPU_LIMIT, &outage->gpus))
        return false;
    if (!item || (reading->cluster->is_pool && outage->drain))
        return true;
    json_refuse(reader, item, "only a drain of a pool can take a count of GPUs");
    return error_remedy(reader->error, reading->cluster->is_pool ? "add \"drain\": true"
                                                                 : "name the nodes that were out");
}

static bool read_outage(struct calendar_reading *reading, cJSON *item)
{
    const struct json_reader *reader = reading->reader;
    struct outage outage = {0};
    if (!json_read_object(reader, item, OUTAGE_KEYS, 3) ||
        !read_nodes(reading, json_get(item, "nodes"), &outage.nodes) ||
        !read_span(reading, item, &outage.span) ||
        !json_read_bool(reader, json_get(item, "planned"), &outage.planned) ||
        !json_read_bool(reader, json_get(item, "drain"), &outage.drain) ||
        !json_read_bool(reader, json_get(item, "inferred"), &outage.inferred) ||
        !read_part_of_pool(reading, json_get(item, "gpus"), &outage))
        return false;
    if (outage.planned && outage.drain) {
        json_refuse(reader, json_get(item, "drain"), "an outage is planned or a drain, not both");
        return error_remedy(reader->error, "keep \"planned\" if the scheduler knew of it ahead");
    }
    PUSH(reader->arena, reading->cluster->outages, outage);
    return true;
}

static bool read_reservation(struct calendar_reading *reading, cJSON *item)
{
    const struct json_reader *reader = reading->reader;
    size_t number = reading->cluster->reservations.count + 1;
    struct reservation reservation = {.name = arena_format(reader->arena, "reservation%zu", number),
                                      .release_after = FSIM_NEVER};
    if (!json_read_object(reader, item, RESERVATION_KEYS, 3) ||
        !json_read_text(reader, json_get(item, "name"), &reservation.name) ||
        !read_nodes(reading, json_get(item, "nodes"), &reservation.nodes) ||
        !read_span(reading, item, &reservation.span) ||
        !json_read_texts(reader, json_get(item, "teams"), &reservation.teams) ||
        !json_read_texts(reader, json_get(item, "users"), &reservation.users) ||
        !json_read_timer(reader, json_get(item, "release_after"), &reservation.release_after) ||
        !json_read_bool(reader, json_get(item, "needs_both"), &reservation.needs_both) ||
        !json_read_bool(reader, json_get(item, "magnetic"), &reservation.magnetic) ||
        !json_read_bool(reader, json_get(item, "flex"), &reservation.flex))
        return false;
    PUSH(reader->arena, reading->cluster->reservations, reservation);
    return true;
}

static bool read_each(struct calendar_reading *reading, const char *key,
                      bool (*read_one)(struct calendar_reading *, cJSON *))
{
    const cJSON *list = json_get(reading->reader->root, key);
    if (!json_read_array(reading->reader, list))
        return false;
    cJSON *item;
    cJSON_ArrayForEach (item, list)
        if (!read_one(reading, item))
            return false;
    return true;
}

static bool read_failures(const struct json_reader *reader, struct cluster *cluster)
{
    cJSON *item = json_get(reader->root, "failures");
    struct failures *failures = &cluster->failures;
    if (!json_read_object(reader, item, FAILURE_KEYS, 2) ||
        !json_read_number(reader, json_get(item, "per_1000_node_days"), 0, 1e6,
                          &failures->per_1000_node_days) ||
        !json_read_duration(reader, json_get(item, "repair"), &failures->repair))
        return false;
    if (failures->per_1000_node_days > 0)
        text_note(reader->arena, &cluster->assumptions,
                  "Nodes fail at random, %s times in 1,000 node-days, and a repair takes %s.",
                  number_format(failures->per_1000_node_days).text,
                  duration_format(failures->repair).text);
    return true;
}

static bool read_timezone(struct calendar_reading *reading)
{
    const struct json_reader *reader = reading->reader;
    const cJSON *item = json_get(reader->root, "timezone");
    const char *zone = NULL;
    if (!item || !json_read_text(reader, item, &zone))
        return !item;
    settings given = {0};
    settings_add(reader->arena, &given, "timezone", zone);
    return calendar_setup(reader->arena, &given, &reading->calendar, reader->error) ||
           json_blame(reader, item);
}

static void note_inferred(struct arena *arena, struct cluster *cluster)
{
    double whole = 0, partial = 0, down = 0;
    for (size_t i = 0; i < cluster->outages.count; i++) {
        const struct outage *outage = &cluster->outages.items[i];
        bool takes_all = outage->nodes.count == cluster->nodes.count && !outage->gpus;
        whole += outage->inferred && takes_all;
        partial += outage->inferred && !takes_all;
        if (outage->inferred && takes_all && outage->span.to != FSIM_NEVER)
            down += time_in_seconds(outage->span.to - outage->span.from);
    }
    if (whole > 0)
        text_note(arena, &cluster->assumptions,
                  "Outages of the whole cluster were inferred from the trace, and not recorded: "
                  "%s, of %s in all.",
                  number_grouped(whole, 0).text, duration_rounded(down).text);
    if (partial > 0)
        text_note(
            arena, &cluster->assumptions,
            "Spells in which a part of the cluster was out were inferred from the trace, and "
            "not recorded: %s. A limit or a reservation may have kept that part idle instead.",
            number_grouped(partial, 0).text);
}

bool cluster_read_calendar(const struct json_reader *reader, struct cluster *cluster)
{
    struct calendar_reading reading = {reader, cluster};
    if (!read_timezone(&reading) || !read_each(&reading, "outages", read_outage) ||
        !read_each(&reading, "reservations", read_reservation))
        return false;
    if (reading.calendar.zone)
        calendar_report(reader->arena, &reading.calendar, &cluster->warnings);
    else if (reading.calendar.zoneless)
        text_note(reader->arena, &cluster->warnings,
                  "The cluster file's dates state no time zone, and were read as UTC; its key "
                  "'timezone' names another.");
    note_inferred(reader->arena, cluster);
    return read_failures(reader, cluster);
}
