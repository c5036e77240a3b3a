/* Collecting a Slurm site: who asks, the dumps, and then the jobs. Every command only shows. */
#include "cli/collect/slurm.h"

#include "base/error.h"
#include "base/input.h"
#include "base/names.h"

#include <string.h>
#include <unistd.h>

enum { LONGEST_DUMP = 1 << 30 };

/* What a site must have for a dump to be there. */
enum need { NEEDS_NOTHING, NEEDS_TOPOLOGY, NEEDS_TOPOCONF, NEEDS_DATABASE, NEEDS_FAIR_SHARE };

static const struct dump {
    const char *file, *what, *command;
    redaction *redact;
    enum private_data data; /* that denies it altogether */
    enum need need;
    bool of_cluster; /* the database may hold several */
    bool of_period;  /* its first three columns name a row */
} DUMPS[] = {
    {"nodes.txt", "the nodes", "scontrol show nodes", redact_records, PRIVATE_NODES},
    {"partitions.txt", "the partitions", "scontrol show partitions", .data = PRIVATE_PARTITIONS},
    {"reservations.txt", "the reservations", "scontrol show reservations", redact_records},
    {"topology.txt", "the topology", "scontrol show topology", .need = NEEDS_TOPOLOGY},
    {"topoconf.txt", "the topologies", "scontrol show topoconf", .need = NEEDS_TOPOCONF},
    {"qos.txt", "the QOS", "sacctmgr -P show qos", .need = NEEDS_DATABASE},
    {"assoc.txt", "the accounts and their limits",
     "sacctmgr -P show assoc WOPLimits " /* each limit where it was set, and not on the heirs too */
     "format=Cluster,Account,ParentName,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,"
     "GrpWall,GrpTRESMins,GrpTRESRunMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,"
     "MaxTRESMins,QOS,DefaultQOS",
     .need = NEEDS_DATABASE, .of_cluster = true},
    {"events.txt", "node events",
     "sacctmgr -P show event format=Cluster,NodeName,TimeStart,TimeEnd,State", NULL, PRIVATE_EVENTS,
     NEEDS_DATABASE, .of_cluster = true, .of_period = true},
    {"past-reservations.txt", "past reservations",
     "sacctmgr -P show reservation "
     "format=Cluster,Name,TimeStart,TimeEnd,Nodenames,Flags,Associations,TRES",
     NULL, PRIVATE_PAST_RESERVATIONS, NEEDS_DATABASE, .of_cluster = true, .of_period = true},
    {"sshare.txt", "the past usage", "sshare -a -l -P", .need = NEEDS_FAIR_SHARE},
};

static const struct dump CONFIG = {"config.txt", "the settings", "scontrol show config",
                                   redact_config};

static bool is_had(const struct slurm *slurm, enum need need)
{
    const settings *config = &slurm->controller;
    const char *topology = slurm_setting(config, "TopologyPlugin");
    switch (need) {
    case NEEDS_TOPOLOGY:
        return *topology && !strstr(topology, "/default") && !strstr(topology, "/flat");
    case NEEDS_TOPOCONF:
        return strverscmp(slurm_setting(config, "SLURM_VERSION"), "25.05") >= 0;
    case NEEDS_DATABASE:
        return slurm_has_database(slurm);
    case NEEDS_FAIR_SHARE:
        return slurm_has_database(slurm) &&
               strcmp(slurm_setting(config, "PriorityType"), "priority/basic") != 0;
    default:
        return true;
    }
}

/* NULL, with the failure noted, if there was no answer. */
static const char *ask_for(const struct slurm *slurm, const struct dump *dump)
{
    struct arena *arena = slurm->arena;
    struct collector *collector = slurm->collector;
    const struct collection *collection = collector->collection;
    struct process process = slurm_command(slurm, dump->command);
    if (dump->of_cluster && collection->cluster)
        PUSH(arena, process.words, arena_format(arena, "cluster=%s", collection->cluster));
    if (dump->of_period) { /* to the present, since a replay goes on past its period */
        PUSH(arena, process.words,
             arena_format(arena, "start=%s", collection_date(arena, collection->period.from)));
        PUSH(arena, process.words,
             arena_format(arena, "end=%s", collection_date(arena, collector->now + FSIM_SECOND)));
    }
    const char *failure = slurm_ask(slurm, &process);
    if (failure)
        collector_fail(collector, dump->what, failure);
    else
        collector_tell(collector, "%s", dump->what);
    return failure ? NULL : process.output.items;
}

/* "" if there is none. */
static const char *stored(const struct slurm *slurm, const char *file)
{
    const char *path = collector_dump_path(slurm->collector, file);
    fsim_error ignored;
    struct input *input = access(path, F_OK) ? NULL : input_open(slurm->arena, path, &ignored);
    const char *text = input ? input_all(input, LONGEST_DUMP, &ignored) : NULL;
    return text ? text : "";
}

static size_t key_length(const char *row)
{
    size_t length = 0;
    for (int bars = 0; row[length] && (bars += row[length] == '|') < 3;)
        length++;
    return length;
}

/* slurmdbd may since have purged what an earlier run saw. A row with no end yet would get none. */
static const char *with_earlier_rows(struct arena *arena, const char *table, const char *earlier)
{
    struct names *keys = names_create(arena);
    text_buffer all = {0};
    const char *tables[] = {table, earlier};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (char *rest = arena_text(arena, tables[i]); rest && *rest;) {
            const char *row = strsep(&rest, "\n");
            size_t length = key_length(row);
            if (!i)
                names_add_n(keys, row, length);
            if (!i || (names_find_n(keys, row, length) < 0 &&
                       !text_starts_with(row + length, "|Unknown")))
                text_append(arena, &all, "%s\n", row);
        }
    return all.items ? all.items : "";
}

static bool store(const struct slurm *slurm, const struct dump *dump, const char *answer,
                  fsim_error *error)
{
    if (answer && dump->of_period)
        answer = with_earlier_rows(slurm->arena, answer, stored(slurm, dump->file));
    if (answer && !answer[strspn(answer, " \n")])
        answer = "";
    else if (answer && dump->redact)
        answer = dump->redact(slurm->arena, answer);
    return collector_store_dump(slurm->collector, dump->file, dump->what, answer, error);
}

static bool meet_controller(struct slurm *slurm, fsim_error *error)
{
    struct collection *collection = slurm->collector->collection;
    const char *answer = ask_for(slurm, &CONFIG);
    slurm->controller =
        slurm_read_settings(slurm->arena, answer ? answer : stored(slurm, CONFIG.file));
    const char *name = settings_text(&slurm->controller, "ClusterName");
    if (name && collection->cluster && strcmp(name, collection->cluster) != 0) {
        error_input(error, "it holds the cluster '%s', and this is '%s'", collection->cluster,
                    name);
        error_remedy(error, "name another folder with -o");
        return error_locate(error, collection->path, 0);
    }
    collection->cluster = name ? name : collection->cluster;
    return store(slurm, &CONFIG, answer, error);
}

/* "" if it fails. */
static char *answer_to(const struct slurm *slurm, const char *line)
{
    struct process process = slurm_command(slurm, line);
    return slurm_ask(slurm, &process) ? arena_text(slurm->arena, "") : process.output.items;
}

/* `id` knows of the users in a directory, which a static program cannot look up. */
static bool is_operator(const struct slurm *slurm)
{
    struct arena *arena = slurm->arena;
    const char *id = text_trim(answer_to(slurm, "id -u"));
    if (!strcmp(id, "0") || text_ends_with(slurm_setting(&slurm->controller, "SlurmUser"),
                                           arena_format(arena, "(%s)", id)))
        return true;
    const char *name = text_trim(answer_to(slurm, "id -un"));
    if (!*name || strchr(name, ' ') || !slurm_has_database(slurm))
        return false;
    const char *level = answer_to(
        slurm, arena_format(arena, "sacctmgr -n -P show user name=%s format=AdminLevel", name));
    return strstr(level, "Operator") || strstr(level, "Administrator");
}

static void meet_database(struct slurm *slurm)
{
    const char *config = strstr(answer_to(slurm, "sacctmgr show config"), "SlurmDBD configuration");
    slurm->database = slurm_read_settings(slurm->arena, config ? config : "");
}

/* Gives why it failed, or NULL. */
static const char *meet_sacct(struct slurm *slurm)
{
    struct process sacct = slurm_command(slurm, "sacct --helpformat");
    if (!process_run(slurm->arena, &sacct))
        return process_ending(slurm->arena, &sacct);
    slurm->usual_messages = sacct.messages.items;
    for (char *rest = sacct.output.items; rest;) {
        const char *name = strsep(&rest, " \t\n");
        if (*name)
            PUSH(slurm->arena, slurm->fields, name);
    }
    return slurm_has_field(slurm, "Submit") ? NULL
                                            : "'sacct --helpformat' does not list its fields";
}

bool collect_slurm(struct collector *collector, fsim_error *error)
{
    struct slurm slurm = {collector, collector->arena};
    struct collection *collection = collector->collection;
    const char *no_sacct = meet_sacct(&slurm);
    if (!meet_controller(&slurm, error))
        return false;
    if (slurm_has_database(&slurm))
        meet_database(&slurm);
    slurm.is_operator = is_operator(&slurm);
    for (const struct dump *dump = DUMPS; dump < DUMPS + COUNT_OF(DUMPS); dump++)
        if (is_had(&slurm, dump->need) && !slurm_hides(&slurm, dump->data) &&
            !store(&slurm, dump, ask_for(&slurm, dump), error))
            return false;
    slurm_note_lacks(&slurm, stored(&slurm, DUMPS[0].file));
    if (!collection_save(slurm.arena, collection, error))
        return false;
    if (!slurm_has_database(&slurm))
        return true;
    if (no_sacct)
        collector_fail(collector, "the jobs", no_sacct);
    return no_sacct || slurm_fetch_jobs(&slurm, error);
}
