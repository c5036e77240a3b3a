/* `outages` from node events, and `reservations`. */
#include "base/datetime.h"
#include "base/error.h"
#include "base/hostlist.h"
#include "base/number.h"
#include "traces/cluster/slurm/site.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

struct entry {
    text_list nodes;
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
                       const struct record *record, const char *nodes_key, struct entry *entry)
{
    machine_list found = {0};
    if (!read_time(site, calendar, record_field(record, "TimeStart/Start/StartTime"),
                   &entry->span.from) ||
        !read_time(site, calendar, record_field(record, "TimeEnd/End/EndTime"), &entry->span.to) ||
        !slurm_machines_of(site, record_field(record, nodes_key), false, &found))
        return false;
    for (size_t i = 0; entry->span.from < entry->span.to && i < found.count; i++) {
        const text_list *parts = &site->machines.items[found.items[i]].parts;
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

/* A drained node kills no job, so its outage is a planned one. */
static bool add_event(struct slurm_site *site, struct calendar *calendar,
                      const struct record *event)
{
    const char *state = record_text(event, "State");
    bool is_down = !strncasecmp(state, "DOWN", strlen("DOWN"));
    bool is_drained = strcasestr(state, "DRAIN") || strcasestr(state, "DRNG") ||
                      strcasestr(state, "FAIL") || strcasestr(state, "MAINT") ||
                      strcasestr(state, "BOOT") || strcasestr(state, "INVAL");
    struct entry entry = {{0}};
    if (*state && !is_down && !is_drained)
        return true;
    if (!read_entry(site, calendar, event, "NodeName", &entry))
        return false;
    if (!entry.nodes.count)
        return true;
    cJSON *outage = add_entry(site, "outages", &entry);
    if (is_drained && !is_down) {
        json_add_bool(outage, "planned", true);
        config_omit(site->config, NULL,
                    "that a draining node lets its jobs finish: it is emptied beforehand");
    }
    if (*record_text(event, "Reason"))
        json_add_text(outage, "description", record_text(event, "Reason"));
    return true;
}

static void add_holders(const struct slurm_site *site, const struct record *record, const char *key,
                        cJSON *reservation, const char *as)
{
    text_list names = text_split(site->arena, record_text(record, key), ',');
    if (*record_text(record, key))
        json_add_texts(reservation, as, &names);
}

/* Whether it holds whole nodes at a fixed time, for users and accounts that it names. */
static bool is_plain(const struct record *reservation)
{
    static const char *const NARROWERS[] = {"CoreIDs", "Groups", "QOS", "AllowedPartitions"};
    for (size_t i = 0; i < COUNT_OF(NARROWERS); i++)
        if (record_field(reservation, NARROWERS[i]))
            return false;
    return !strstr(record_text(reservation, "Flags"), "FLOAT") &&
           *record_text(reservation, "Users") != '-' &&
           *record_text(reservation, "Accounts") != '-';
}

static bool add_reservation(struct slurm_site *site, struct calendar *calendar,
                            const struct record *record)
{
    const char *name = record->fields.items[0].value;
    const char *flags = record_text(record, "Flags");
    struct entry entry = {{0}};
    if (!read_entry(site, calendar, record, "Nodes", &entry))
        return false;
    if (!entry.nodes.count || !is_plain(record)) {
        config_omit(
            site->config, name,
            "reservations that float, are not of whole nodes, or name groups, QOS, partitions or "
            "exclusions");
        return true;
    }
    if (strstr(flags, "LY") || strstr(flags, "WEEK"))
        config_omit(site->config, name, "a reservation's repeats");
    if (record_has_word(record, "Flags", "MAINT")) {
        json_add_bool(add_entry(site, "outages", &entry), "planned", true);
        return true;
    }
    cJSON *reservation = add_entry(site, "reservations", &entry);
    json_add_text(reservation, "name", name);
    add_holders(site, record, "Accounts", reservation, "teams");
    add_holders(site, record, "Users", reservation, "users");
    return true;
}

bool slurm_import_calendar(struct slurm_site *site, const settings *given)
{
    const record_list *reservations = &site->config->records[SOURCE_DUMP][TOPIC_RESERVATION];
    struct calendar calendar = {0};
    record_list events = {0};
    if (!calendar_setup(site->arena, given, &calendar, site->error) ||
        !config_of_cluster(site->config, TOPIC_EVENT, &events))
        return false;
    for (size_t i = 0; i < events.count; i++)
        if (!add_event(site, &calendar, &events.items[i]))
            return false;
    for (size_t i = 0; i < reservations->count; i++)
        if (!add_reservation(site, &calendar, &reservations->items[i]))
            return false;
    calendar_report(site->arena, &calendar, &site->config->warnings);
    return true;
}
