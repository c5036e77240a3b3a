/* `outages` from node events and states, and `reservations`. */
#include "base/datetime.h"
#include "base/error.h"
#include "base/hostlist.h"
#include "base/number.h"
#include "traces/cluster/slurm/site.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <strings.h>

struct entry {
    machine_list machines;
    text_list nodes; /* their names in the cluster file */
    fsim_span span;
};

/* SLURM_TIME_FORMAT=relative leaves out the day, the year or the time of day. */
static bool is_relative(const char *text)
{
    static const char *const FORMS[] = {"??:??:??", "[A-Z]*[a-z] ??:??", "*[0-9] ??? ??:??",
                                        "? ??? 2???", "?? ??? 2???"};
    for (size_t i = 0; i < COUNT_OF(FORMS); i++)
        if (!fnmatch(FORMS[i], text, 0))
            return true;
    return false;
}

static bool read_time(const struct slurm_site *site, struct calendar *calendar,
                      const struct field *field, fsim_time *time)
{
    *time = FSIM_NEVER;
    if (!field || is_spelt(field->value, "Unknown"))
        return true;
    if (is_relative(field->value))
        error_input(site->error,
                    "'%s' is only part of a date and time, as "
                    "SLURM_TIME_FORMAT=relative prints them",
                    field->value);
    else if (calendar_read(calendar, field->value, time, site->error))
        return true;
    error_remedy(site->error, "take the dump again with SLURM_TIME_FORMAT=%%s");
    return field_blame(field, site->error);
}

/* Leaves it without nodes if it takes nothing from this cluster. */
static bool read_entry(const struct slurm_site *site, struct calendar *calendar,
                       const struct record *record, struct entry *entry)
{
    const struct field *nodes = record_field(record, "Nodes");
    const struct record own = {record->fields};
    if (record_field(&own, "NodeName/NodeNames"))
        nodes = record_field(&own, "NodeName/NodeNames");
    if (!read_time(site, calendar, record_field(&own, "TimeStart/Start/StartTime"),
                   &entry->span.from) ||
        !read_time(site, calendar, record_field(&own, "TimeEnd/End/EndTime"), &entry->span.to) ||
        !slurm_machines_of(site, nodes, false, &entry->machines))
        return false;
    for (size_t i = 0; entry->span.from < entry->span.to && i < entry->machines.count; i++) {
        const text_list *parts = &site->machines.items[entry->machines.items[i]].parts;
        for (size_t at = 0; at < parts->count; at++)
            PUSH(site->arena, entry->nodes, parts->items[at]);
    }
    return true;
}

static cJSON *add_entry(const struct slurm_site *site, const char *key, const struct entry *entry)
{
    cJSON *list = json_get(site->document, key);
    cJSON *item = json_add_object(list ? list : json_add_array(site->document, key), NULL);
    json_add_text(item, "nodes", hostlist_compress(site->arena, &entry->nodes));
    json_add_number(item, "from", time_in_seconds(entry->span.from));
    if (entry->span.to == FSIM_NEVER)
        json_add_text(item, "to", "never");
    else
        json_add_number(item, "to", time_in_seconds(entry->span.to));
    return item;
}

static void add_flag(cJSON *item, const char *key, bool holds)
{
    if (holds)
        json_add_bool(item, key, true);
}

/* `last` is, by machine, its latest outage so far. Only maintenance is known ahead. */
static bool add_event(struct slurm_site *site, struct calendar *calendar,
                      const struct record *event, fsim_span *last)
{
    const char *state = record_text(event, "State");
    bool is_down = !*state || !strncasecmp(state, "DOWN", strlen("DOWN"));
    bool is_drained = strcasestr(state, "DRAIN") || strcasestr(state, "DRNG") ||
                      strcasestr(state, "FAIL") || strcasestr(state, "BOOT") ||
                      strcasestr(state, "INVAL");
    struct entry entry = {{0}};
    if (!is_down && !is_drained && !strcasestr(state, "MAINT"))
        return true;
    if (!read_entry(site, calendar, event, &entry))
        return false;
    if (!entry.nodes.count)
        return true;
    for (size_t i = 0; i < entry.machines.count; i++)
        if (entry.span.to > last[entry.machines.items[i]].to)
            last[entry.machines.items[i]] = entry.span;
    if (is_drained && entry.span.to != FSIM_NEVER)
        config_omit(site->config, NULL,
                    "when past drains began: Slurm dates one from the end of its last job");
    cJSON *outage = add_entry(site, "outages", &entry);
    add_flag(outage, is_drained ? "drain" : "planned", !is_down);
    if (*record_text(event, "Reason"))
        json_add_text(outage, "description", record_text(event, "Reason"));
    return true;
}

/* A node that is out of use now has been so since its reason was given. Its event, if it has one
 * yet, begins only once it is empty. */
static bool add_state(struct slurm_site *site, struct calendar *calendar,
                      const struct machine *machine, fsim_span last)
{
    bool is_drained = slurm_has_state(site->arena, machine, "DRAIN/DRAINED/DRAINING/FAIL/FAILING");
    const struct field *since = record_field(&machine->record, "ReasonTime");
    struct entry entry = {.nodes = machine->parts};
    if (!entry.nodes.count || !(is_drained || slurm_has_state(site->arena, machine, "DOWN")))
        return true;
    if (!read_time(site, calendar, since, &entry.span.from))
        return false;
    bool has_event = last.to == FSIM_NEVER;
    entry.span.to = has_event ? last.from : FSIM_NEVER;
    if (since &&
        (has_event ? is_drained && entry.span.from < last.from : entry.span.from >= last.to))
        add_flag(add_entry(site, "outages", &entry), "drain", is_drained);
    else if (!since && !has_event)
        config_omit(site->config, machine->name,
                    "nodes that are down or drained now: no dump says since when, so they count "
                    "as up");
    return true;
}

static bool add_outages(struct slurm_site *site, struct calendar *calendar)
{
    fsim_span *last = NEW_ARRAY(site->arena, fsim_span, site->machines.count);
    record_list events = {0};
    if (!config_of_cluster(site->config, TOPIC_EVENT, &events))
        return false;
    for (size_t i = 0; i < events.count; i++)
        if (!add_event(site, calendar, &events.items[i], last))
            return false;
    for (size_t i = 0; i < site->machines.count; i++)
        if (!add_state(site, calendar, &site->machines.items[i], last[i]))
            return false;
    return true;
}

static const char *name_of(const struct record *reservation)
{
    return record_text(reservation, "ReservationName/Name");
}

/* A cluster file names owners by user and team, and excludes nobody. */
static void add_owners(const struct slurm_site *site, const struct record *record, cJSON *item)
{
    const char *teams = record_text(record, "Accounts");
    const char *users = record_text(record, "Users");
    if ((!*teams && !*users) || *teams == '-' || *users == '-' || record_field(record, "Groups") ||
        record_field(record, "QOS") || record_field(record, "AllowedPartitions")) {
        config_omit(site->config, name_of(record),
                    "the owners of a reservation that is over, or that goes by groups, QOS, "
                    "partitions or exclusions: only the jobs that name it use it");
        return;
    }
    text_list lists[] = {text_split(site->arena, teams, ','), text_split(site->arena, users, ',')};
    if (*teams)
        json_add_texts(item, "teams", &lists[0]);
    if (*users)
        json_add_texts(item, "users", &lists[1]);
    add_flag(item, "needs_both", *teams && *users);
}

/* scontrol lists the cores of such a reservation, and sacctmgr only counts them. */
static bool find_if_partial(const struct slurm_site *site, const struct record *record,
                            const struct entry *entry, bool *is_partial)
{
    struct record tres = field_parts(site->arena, record_field(record, "TRES"));
    double reserved = INFINITY;
    double installed = 0;
    if (!slurm_read_amount(site, record_field(&tres, "cpu"), &reserved))
        return false;
    for (size_t i = 0; i < entry->machines.count; i++) {
        double cpus = 0;
        if (!slurm_usable_cpus(site, &site->machines.items[entry->machines.items[i]].record, &cpus))
            return false;
        installed += cpus;
    }
    /* It may count cores where the nodes count threads. */
    *is_partial = record_field(record, "ReservationName") ? record_field(record, "CoreIDs") != NULL
                                                          : 2 * reserved < installed;
    return true;
}

static bool add_reservation(struct slurm_site *site, struct calendar *calendar,
                            const struct record *record)
{
    const char *flags = record_text(record, "Flags");
    struct entry entry = {{0}};
    bool is_partial = false;
    if (!read_entry(site, calendar, record, &entry) ||
        !find_if_partial(site, record, &entry, &is_partial))
        return false;
    if (!entry.nodes.count || is_partial || strstr(flags, "FLOAT")) {
        config_omit(site->config, name_of(record),
                    "reservations that float, or that no dump gives whole nodes");
        return true;
    }
    if (record_field(record, "ReservationName") && (strstr(flags, "LY") || strstr(flags, "WEEK")))
        config_omit(site->config, name_of(record),
                    "a reservation's repeats, but for those that sacctmgr lists");
    if (record_has_word(record, "Flags", "MAINT")) {
        json_add_bool(add_entry(site, "outages", &entry), "planned", true);
        return true;
    }
    cJSON *reservation = add_entry(site, "reservations", &entry);
    json_add_text(reservation, "name", name_of(record));
    add_owners(site, record, reservation);
    add_flag(reservation, "magnetic", record_has_word(record, "Flags", "MAGNETIC"));
    add_flag(reservation, "flex",
             record_has_word(record, "Flags", "FLEX") ||
                 record_has_word(record, "Flags", "ANY_NODES"));
    return true;
}

/* sacctmgr has a row for each repeat and each change, and scontrol alone names the owners. */
static bool add_reservations(struct slurm_site *site, struct calendar *calendar)
{
    const record_list *live = &site->config->records[SOURCE_DUMP][TOPIC_RESERVATION];
    record_list all = {0};
    if (!config_of_cluster(site->config, TOPIC_PAST_RESERVATION, &all))
        return false;
    size_t rows = all.count;
    for (const struct record *at = live->items; at < live->items + live->count; at++) {
        bool is_listed = false;
        for (struct record *row = all.items; row < all.items + rows; row++) {
            if (strcmp(name_of(row), name_of(at)) != 0)
                continue;
            row->under = at;
            is_listed |= !strcmp(record_text(row, "TimeEnd/End"), record_text(at, "EndTime"));
        }
        if (!is_listed)
            PUSH(site->arena, all, *at);
    }
    for (size_t i = 0; i < all.count; i++)
        if (!add_reservation(site, calendar, &all.items[i]))
            return false;
    return true;
}

bool slurm_import_calendar(struct slurm_site *site, const settings *given)
{
    struct calendar calendar = {0};
    if (!calendar_setup(site->arena, given, &calendar, site->error) ||
        !add_outages(site, &calendar) || !add_reservations(site, &calendar))
        return false;
    calendar_report(site->arena, &calendar, &site->config->warnings);
    return true;
}
