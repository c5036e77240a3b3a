/* Which of a folder's files is which. The .conf files go by their names, and the dumps, which
 * people name as they like, by what they hold. */
#include "base/error.h"
#include "base/folder.h"
#include "traces/slurm/dossier.h"

#include <string.h>

static const struct {
    const char *mark, *other_mark;
    bool (*read)(struct dossier *, struct input *);
} DUMPS[] = {
    {"SchedulerType  ", "SelectType  ", dump_read_config},
    {"Configuration data as of", " = ", dump_read_config},
    {"NodeName=", "CPUTot=", dump_read_records},
    {"PartitionName=", "TotalNodes=", dump_read_records},
    {"SwitchName=", "Level=", dump_read_records},
    {"BlockName=", "BlockIndex=", dump_read_records},
    {"ReservationName=", "StartTime=", dump_read_records},
    {"No reservations", "in the system", dump_read_records},
    {"Cluster - ", "Parent - ", dump_read_accounts},
};

/* By columns of the header. The first that fits counts. */
static const struct {
    const char *column, *other_column;
    enum topic topic;
} TABLES[] = {
    {"JobID/JobIDRaw", NULL, TOPIC_COUNT}, /* a trace */
    {"Account", "RawShares/RawUsage/NormUsage", TOPIC_SHARE},
    {"Account", "Share/Shares/Fairshare/ParentName/GrpTRES", TOPIC_ASSOCIATION},
    {"NodeName", "TimeStart/Start", TOPIC_EVENT},
    {"Name", "Priority/Preempt/GraceTime/MaxWall/MaxTRESPU/GrpTRES", TOPIC_QOS},
};

enum { HEADER_LINES = 10 };

static bool has_column(const text_list *columns, const char *spellings)
{
    for (size_t i = 0; spellings && i < columns->count; i++)
        if (is_spelt(columns->items[i], spellings))
            return true;
    return !spellings;
}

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
            if (has_column(&columns, TABLES[i].column) &&
                has_column(&columns, TABLES[i].other_column))
                return line;
        }
    }
    return 0;
}

static bool is_named(const char *path, const char *names)
{
    return is_spelt(strrchr(path, '/') ? strrchr(path, '/') + 1 : path, names);
}

/* Leaves `known` false for a file that is none of Slurm's. */
static bool read_dump(struct dossier *dossier, struct arena *scratch, struct input *input,
                      bool *known)
{
    const char *head = input_peek(input, INPUT_HEAD_BYTES);
    enum topic topic;
    long header = find_header(scratch, head, &topic);
    *known = true;
    if (header)
        return topic == TOPIC_COUNT || dump_read_table(dossier, input, topic, header);
    for (size_t i = 0; i < COUNT_OF(DUMPS); i++)
        if (strstr(head, DUMPS[i].mark) && strstr(head, DUMPS[i].other_mark))
            return DUMPS[i].read(dossier, input);
    *known = false;
    return true;
}

static bool read_opened(struct dossier *dossier, struct arena *scratch, struct input *input,
                        bool in_folder)
{
    const char *path = input_name(input);
    bool known = true;
    if (is_named(path, "gres.conf"))
        return conf_read_gres(dossier, input);
    if (text_ends_with(path, ".conf"))
        return conf_read(dossier, input);
    if (!read_dump(dossier, scratch, input, &known))
        return false;
    if (!known && in_folder)
        PUSH(dossier->arena, dossier->passed_over, arena_text(dossier->arena, path));
    if (known || (in_folder && input_is_binary(input)))
        return true;
    if (!input_finish(input, dossier->error))
        return false;
    if (in_folder)
        return true;
    error_input(dossier->error, "it is no .conf file, and no dump of scontrol, sacctmgr or sshare");
    error_remedy(dossier->error, "'fleetsim import-slurm --help' shows the commands to run");
    return error_locate(dossier->error, path, 0);
}

static bool read_file(struct dossier *dossier, const char *path, bool in_folder)
{
    if (is_named(path, "job_submit.lua/topology.yaml")) {
        dossier_omit(dossier, NULL, "%s",
                     is_named(path, "topology.yaml")
                         ? "topology.yaml: 'scontrol show topology' stands in for it"
                         : "job_submit.lua: the trace holds the jobs as it left them");
        return true;
    }
    bool is_own = !in_folder || is_named(path, "slurm.conf/gres.conf/topology.conf");
    if (!is_own && (text_ends_with(path, ".conf") || text_ends_with(path, ".json") ||
                    text_ends_with(path, ".key")))
        return true;
    struct arena *scratch = arena_child(dossier->arena);
    struct input *input = input_open_encoded(scratch, path, dossier->encoding, dossier->error);
    bool read = input && read_opened(dossier, scratch, input, in_folder);
    arena_destroy(scratch);
    return read;
}

/* One of them may have been included since. */
static void warn_of_passed_over(struct dossier *dossier)
{
    text_list unused = {0};
    for (size_t i = 0; i < dossier->passed_over.count; i++) {
        const char *path = dossier->passed_over.items[i];
        size_t at = 0;
        while (at < dossier->read.count && strcmp(dossier->read.items[at], path) != 0)
            at++;
        if (at == dossier->read.count)
            PUSH(dossier->arena, unused, path);
    }
    if (unused.count)
        text_note(dossier->arena, &dossier->warnings,
                  "passed over, as empty or as no dump of scontrol, sacctmgr or sshare: %s",
                  text_join(dossier->arena, &unused, ", "));
}

static bool read_path(struct dossier *dossier, const char *path)
{
    text_list files = {0};
    if (!folder_exists(path))
        return read_file(dossier, path, false);
    if (!folder_list(dossier->arena, path, &files, dossier->error))
        return false;
    for (size_t i = 0; i < files.count; i++)
        if (!read_file(dossier, files.items[i], true))
            return false;
    return true;
}

struct dossier *dossier_load(struct arena *arena, const text_list *paths, const char *encoding,
                             fsim_error *error)
{
    struct dossier *dossier = NEW(arena, struct dossier);
    *dossier = (struct dossier){arena, error, encoding, .omissions = omissions_create(arena)};
    dossier->config = &dossier->settings[SOURCE_FILE];
    dossier->settings[SOURCE_FILE].under = &dossier->settings[SOURCE_DUMP];
    for (size_t i = 0; i < paths->count; i++)
        if (!read_path(dossier, paths->items[i]))
            return NULL;
    warn_of_passed_over(dossier);
    return dossier;
}
