/* Which of a folder's files is which. Slurm's own files go by their names, and the dumps, which
 * people name as they like, by what they hold. */
#include "base/error.h"
#include "base/folder.h"
#include "base/yaml_reader.h"
#include "traces/cluster/slurm/config.h"

#include <string.h>

static const struct {
    const char *mark, *other_mark;
    bool (*read)(struct config *, struct input *);
} DUMPS[] = {
    {"SchedulerType  ", "SelectType  ", dump_read_config},
    {"Configuration data as of", " = ", dump_read_config},
    {"NodeName=", "CPUTot=", dump_read_records},
    {"PartitionName=", "TotalNodes=", dump_read_records},
    {"SwitchName=", "Level=", dump_read_records},
    {"BlockName=", "BlockIndex=", dump_read_records},
    {"RingName=", "Nodes=", dump_read_records},
    {"TorusName=", "Dims=", dump_read_records},
    {"ReservationName=", "StartTime=", dump_read_records},
    {"No reservations", "in the system", dump_read_records},
    {"Cluster - ", "Parent - ", dump_read_accounts},
    {"QOS - '", "':", dump_read_accounts},
};

/* By columns of the header. The first that fits counts. */
static const struct {
    const char *column, *other_column;
    enum topic topic;
} TABLES[] = {
    {"JobID/JobIDRaw", NULL, TOPIC_COUNT}, /* a trace */
    {"Account", "RawShares/RawUsage/NormUsage", TOPIC_SHARE},
    {"Account", "Share/Shares/Fairshare/ParentName/GrpTRES", TOPIC_ASSOCIATION},
    {"Name", "TimeStart/Start", TOPIC_PAST_RESERVATION},
    {"NodeName", "TimeStart/Start", TOPIC_EVENT},
    {"Name", "Priority/Preempt/GraceTime/MaxWall/MaxTRESPU/GrpTRES", TOPIC_QOS},
};

/* What --json and --yaml print is not read. A list of this name shows which dump it is. */
static const struct {
    const char *key;
    enum topic topic;
    const char *command;
} SERIALIZED[] = {
    {"nodes", TOPIC_NODE, "scontrol show nodes"},
    {"partitions", TOPIC_PARTITION, "scontrol show partitions"},
    {"reservations", TOPIC_RESERVATION, "scontrol show reservations"},
    {"qos", TOPIC_QOS, "sacctmgr -P show qos"},
    {"associations", TOPIC_ASSOCIATION, "sacctmgr -P show assoc"},
    {"shares", TOPIC_SHARE, "sshare -a -l -P"},
};

#define TOPOLOGY_YAML "topology.yaml/topology.yml"

enum { HEADER_LINES = 10 };

static text_list words_of(struct arena *arena, char *line)
{
    text_list words = {0};
    const char *separators = strchr(line, '|') ? "|" : ",; \t";
    while (line)
        PUSH(arena, words, dump_column_name(arena, strsep(&line, separators)));
    return words;
}

/* Whatever stands between its words: a table in another form is then refused, not passed over.
 * Gives the line of its header, from 1; or 0 if it is no table. */
static long find_header(struct arena *arena, const char *head, enum topic *topic)
{
    char *rest = arena_text(arena, head);
    for (long line = 1; rest && line <= HEADER_LINES; line++) {
        char *text = strsep(&rest, "\n");
        text_list columns = words_of(arena, text);
        for (size_t i = 0; *text != '#' && i < COUNT_OF(TABLES); i++) {
            *topic = TABLES[i].topic;
            if (dump_has_column(&columns, TABLES[i].column) &&
                (!TABLES[i].other_column || dump_has_column(&columns, TABLES[i].other_column)))
                return line;
        }
    }
    return 0;
}

static bool is_named(const char *path, const char *names)
{
    return is_spelt(strrchr(path, '/') ? strrchr(path, '/') + 1 : path, names);
}

/* Slurm's own JSON and YAML have `meta`, which tells them from a cluster file. */
static bool note_serialized(struct config *config, const struct json_reader *file)
{
    for (size_t i = 0; json_get(file->root, "meta") && i < COUNT_OF(SERIALIZED); i++)
        if (cJSON_GetObjectItem(file->root, SERIALIZED[i].key)) {
            config->serialized[SERIALIZED[i].topic] = arena_text(config->arena, file->path);
            return true;
        }
    return json_get(file->root, "not_modelled"); /* what an earlier import wrote */
}

static bool looks_serialized(const char *path, const char *head)
{
    head += strspn(head, " \t\n");
    return strspn(head, "{%") || text_starts_with(head, "---") || text_starts_with(head, "- ") ||
           text_ends_with(path, ".json") || text_ends_with(path, ".yaml") ||
           text_ends_with(path, ".yml");
}

/* A folder may hold any other JSON or YAML, so only a topology has to be well-formed. */
static bool read_serialized(struct config *config, struct arena *scratch, struct input *input,
                            bool *known)
{
    const char *head = input_peek(input, INPUT_HEAD_BYTES);
    bool is_file = is_named(input_name(input), TOPOLOGY_YAML);
    bool is_topology = is_file || strstr(head, "cluster_default") || strstr(head, "- topology:");
    bool is_trace = strstr(head, "\"jobs\": [") || strstr(head, "\"jobs\":["); /* perhaps large */
    yaml_documents documents = {0};
    *known = is_trace && !is_topology;
    if (*known)
        return true;
    if (!yaml_or_json_read(scratch, input, &documents, config->error))
        return !is_topology;
    *known = is_topology && documents.count;
    if (*known)
        PUSH(config->arena, config->read, arena_text(config->arena, input_name(input)));
    for (size_t i = 0; i < documents.count; i++)
        if (!is_topology)
            *known |= note_serialized(config, &documents.items[i]);
        else if (!topologies_read(config, &documents.items[i], is_file ? SOURCE_FILE : SOURCE_DUMP))
            return false;
    return true;
}

/* Leaves `known` false for a file that is none of Slurm's. */
static bool read_dump(struct config *config, struct arena *scratch, struct input *input,
                      bool *known)
{
    const char *head = input_peek(input, INPUT_HEAD_BYTES);
    enum topic topic;
    long header = find_header(scratch, head, &topic);
    *known = true;
    if (header)
        return topic == TOPIC_COUNT || dump_read_table(config, input, topic, header);
    for (size_t i = 0; i < COUNT_OF(DUMPS); i++)
        if (strstr(head, DUMPS[i].mark) && strstr(head, DUMPS[i].other_mark))
            return DUMPS[i].read(config, input);
    *known = false;
    return !looks_serialized(input_name(input), head) ||
           read_serialized(config, scratch, input, known);
}

static bool read_opened(struct config *config, struct arena *scratch, struct input *input,
                        bool in_folder)
{
    const char *path = input_name(input);
    bool known = true;
    if (is_named(path, "gres.conf"))
        return conf_read_gres(config, input);
    if (text_ends_with(path, ".conf"))
        return conf_read(config, input);
    if (!(is_named(path, TOPOLOGY_YAML) ? read_serialized : read_dump)(config, scratch, input,
                                                                       &known))
        return false;
    if (!known && in_folder)
        PUSH(config->arena, config->passed_over, arena_text(config->arena, path));
    if (known || (in_folder && input_is_binary(input)))
        return true;
    if (!input_finish(input, config->error))
        return false;
    if (in_folder)
        return true;
    error_input(config->error, "it is no .conf file, and no dump of scontrol, sacctmgr or sshare");
    error_remedy(config->error, "'fleetsim import-slurm --help' shows the commands to run");
    return error_locate(config->error, path, 0);
}

static bool read_file(struct config *config, const char *path, bool in_folder)
{
    if (is_named(path, "job_submit.lua")) {
        config_omit(config, NULL, "job_submit.lua: the trace holds the jobs as it left them");
        return true;
    }
    bool is_own = !in_folder || is_named(path, "slurm.conf/gres.conf/topology.conf");
    if (!is_own && (text_ends_with(path, ".conf") || text_ends_with(path, ".key")))
        return true;
    struct arena *scratch = arena_child(config->arena);
    struct input *input = input_open_encoded(scratch, path, config->encoding, config->error);
    bool read = input && read_opened(config, scratch, input, in_folder);
    arena_destroy(scratch);
    return read;
}

/* It does no harm where another file says the same. */
static bool check_serialized(const struct config *config)
{
    for (size_t i = 0; i < COUNT_OF(SERIALIZED); i++) {
        enum topic topic = SERIALIZED[i].topic;
        if (!config->serialized[topic] || config->records[SOURCE_FILE][topic].count ||
            config->records[SOURCE_DUMP][topic].count)
            continue;
        error_input(config->error, "a dump in JSON or YAML is not read");
        error_remedy(config->error, "put in its place what '%s' prints without --json or --yaml",
                     SERIALIZED[i].command);
        return error_locate(config->error, config->serialized[topic], 0);
    }
    return true;
}

/* One of them may have been included since. */
static void warn_of_passed_over(struct config *config)
{
    text_list unused = {0};
    for (size_t i = 0; i < config->passed_over.count; i++) {
        const char *path = config->passed_over.items[i];
        size_t at = 0;
        while (at < config->read.count && strcmp(config->read.items[at], path) != 0)
            at++;
        if (at == config->read.count)
            PUSH(config->arena, unused, path);
    }
    if (unused.count)
        text_note(config->arena, &config->warnings,
                  "passed over, as empty or as no dump of scontrol, sacctmgr or sshare: %s",
                  text_join(config->arena, &unused, ", "));
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        if (config->serialized[topic])
            text_note(config->arena, &config->warnings,
                      "passed over, since dumps in JSON or YAML are not read: %s",
                      config->serialized[topic]);
}

static bool read_path(struct config *config, const char *path)
{
    text_list files = {0};
    if (!folder_exists(path))
        return read_file(config, path, false);
    if (!folder_list(config->arena, path, &files, config->error))
        return false;
    for (size_t i = 0; i < files.count; i++)
        if (!read_file(config, files.items[i], true))
            return false;
    return true;
}

struct config *config_load(struct arena *arena, const text_list *paths, const char *encoding,
                           fsim_error *error)
{
    struct config *config = NEW(arena, struct config);
    *config = (struct config){arena, error, encoding, .omissions = omissions_create(arena)};
    config->config = &config->settings[SOURCE_FILE];
    config->settings[SOURCE_FILE].under = &config->settings[SOURCE_DUMP];
    for (size_t i = 0; i < paths->count; i++)
        if (!read_path(config, paths->items[i]))
            return NULL;
    warn_of_passed_over(config);
    return check_serialized(config) ? config : NULL;
}
