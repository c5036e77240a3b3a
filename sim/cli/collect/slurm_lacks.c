/* What a site does not record or hides, and what to turn on. */
#include "cli/collect/slurm.h"

#include <stdlib.h>
#include <string.h>

#define AS_OPERATOR "collect as root, or as a user with AdminLevel=Operator"

static const struct {
    const char *word;
    bool of_database; /* slurmdbd.conf's PrivateData counts, and not slurm.conf's */
    const char *what;
} PRIVATE_DATA[PRIVATE_COUNT] = {
    [PRIVATE_JOBS] = {"jobs", true, "other users' jobs"},
    [PRIVATE_NODES] = {"nodes", false, "the nodes"},
    [PRIVATE_PARTITIONS] = {"partitions", false, "the partitions"},
    [PRIVATE_RESERVATIONS] = {"reservations", false, "other users' reservations"},
    [PRIVATE_PAST_RESERVATIONS] = {"reservations", true, "past reservations"},
    [PRIVATE_EVENTS] = {"events", true, "node events"},
    [PRIVATE_USERS] = {"users", true, "other users' shares and limits"},
    [PRIVATE_USAGE] = {"usage", false, "other users' past usage"},
};

/* Sites tend to set both alike, so slurm.conf stands in where slurmdbd did not say. */
static bool is_private(const struct slurm *slurm, enum private_data data)
{
    bool of_database = PRIVATE_DATA[data].of_database && slurm->database.count;
    return data != PRIVATE_NONE &&
           slurm_lists(slurm->arena, of_database ? &slurm->database : &slurm->controller,
                       "PrivateData", PRIVATE_DATA[data].word);
}

bool slurm_hides(const struct slurm *slurm, enum private_data data)
{
    return !slurm->is_operator && is_private(slurm, data);
}

static void note_private_data(const struct slurm *slurm)
{
    struct arena *arena = slurm->arena;
    struct collector *collector = slurm->collector;
    text_list hidden = {0};
    for (enum private_data data = 0; data < PRIVATE_COUNT; data++) {
        if (is_private(slurm, data))
            PUSH(arena, hidden, PRIVATE_DATA[data].what);
        if (slurm_hides(slurm, data) && data != PRIVATE_JOBS)
            text_note(arena, &collector->collection->missing, "%s, which PrivateData hid",
                      PRIVATE_DATA[data].what);
    }
    if (hidden.count)
        text_note(arena, &collector->advice, "PrivateData hides %s from %s.",
                  text_join(arena, &hidden, ", "),
                  slurm->is_operator ? "users, but not from you. Keep the folder as private"
                                     : "you: " AS_OPERATOR);
    if (slurm_hides(slurm, PRIVATE_JOBS))
        collector->collection->obstacle = "PrivateData hides other users' jobs: " AS_OPERATOR
                                          ". The folder " OWN_JOBS " has those that were shown";
}

/* As in "12 months", or "30 days*" where they are archived first. */
static fsim_time retention_of(const char *setting)
{
    char *unit;
    long count = strtol(setting, &unit, 10);
    if (count <= 0 || count > UINT16_MAX)
        return FSIM_NEVER;
    return count * (strstr(unit, "hour")  ? FSIM_HOUR
                    : strstr(unit, "day") ? FSIM_DAY
                                          : 31 * FSIM_DAY);
}

static void note_purges(const struct slurm *slurm)
{
    static const char *const PURGES[][2] = {{"PurgeJobAfter", "jobs"},
                                            {"PurgeStepAfter", "jobs' peaks of use"},
                                            {"PurgeEventAfter", "node events"},
                                            {"PurgeResvAfter", "reservations"}};
    struct collector *collector = slurm->collector;
    for (size_t i = 0; i < COUNT_OF(PURGES); i++) {
        const char *setting = slurm_setting(&slurm->database, PURGES[i][0]);
        if (retention_of(setting) < collector->now - collector->collection->period.from)
            text_note(slurm->arena, &collector->collection->warnings,
                      "the period reaches back past slurmdbd's %s of %.*s, so its first %s may be "
                      "missing. Raise that, or collect into the same folder more often",
                      PURGES[i][0], (int)strcspn(setting, "*"), setting, PURGES[i][1]);
    }
}

static bool tracks(const struct slurm *slurm, const char *gres)
{
    return slurm_lists(slurm->arena, &slurm->controller, "AccountingStorageTRES",
                       arena_format(slurm->arena, "gres/%s", gres));
}

/* As in gpu:h100, from the nodes' Gres=gpu:h100:8(S:0-1). */
static text_list gpu_types(struct arena *arena, const char *nodes)
{
    text_list types = {0};
    for (const char *line = nodes; (line = strstr(line, " Gres=")); line++) {
        const char *list = arena_text_n(arena, line, strcspn(line, "\n"));
        for (const char *at = list; (at = strstr(at, "gpu:")); at++) {
            int length = (int)(strlen("gpu:") + strcspn(at + strlen("gpu:"), ":,( "));
            if (at[length] == ':' && strchr("=,", at[-1]))
                text_note(arena, &types, "%.*s", length, at);
        }
    }
    return types;
}

static void note_untracked(const struct slurm *slurm, const char *nodes)
{
    static const char *const KINDS[] = {"gpu", "shard", "mps"};
    struct arena *arena = slurm->arena;
    text_list *warnings = &slurm->collector->collection->warnings;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        bool is_had = !i || slurm_lists(arena, &slurm->controller, "GresTypes", KINDS[i]);
        if (is_had && !tracks(slurm, KINDS[i]))
            text_note(arena, warnings,
                      "Slurm does not record jobs' gres/%s, so they seem to hold none. Add it to "
                      "AccountingStorageTRES in slurm.conf; jobs have it from then on",
                      KINDS[i]);
    }
    text_list types = gpu_types(arena, nodes), untracked = {0};
    for (size_t i = 0; types.count > 1 && i < types.count; i++)
        if (!tracks(slurm, types.items[i]))
            text_note(arena, &untracked, "gres/%s", types.items[i]);
    if (untracked.count)
        text_note(arena, warnings,
                  "Slurm does not record which jobs asked for these types of GPU, so a replay may "
                  "give them another. Add them to AccountingStorageTRES in slurm.conf: %s",
                  text_join(arena, &untracked, ","));
}

static void note_unmeasured(const struct slurm *slurm)
{
    text_list *advice = &slurm->collector->advice;
    if (!*slurm_setting(&slurm->controller, "JobAcctGatherType"))
        text_note(slurm->arena, advice,
                  "Slurm does not measure what jobs use. For their peaks of memory, set "
                  "JobAcctGatherType=jobacct_gather/cgroup in slurm.conf.");
    if (!tracks(slurm, "gpuutil"))
        text_note(slurm->arena, advice,
                  "Slurm does not record jobs' peaks of GPU use. From 23.02 it does, with gres/gpu "
                  "in AccountingStorageTRES and AutoDetect=nvml or rsmi in gres.conf.");
}

void slurm_note_lacks(const struct slurm *slurm, const char *nodes)
{
    struct collection *collection = slurm->collector->collection;
    note_private_data(slurm);
    if (!slurm_has_database(slurm)) {
        collection->obstacle = "Slurm keeps no record of its jobs: run slurmdbd, and set "
                               "AccountingStorageType=accounting_storage/slurmdbd in slurm.conf";
        return;
    }
    note_purges(slurm);
    if (slurm->controller.count) {
        note_untracked(slurm, nodes);
        note_unmeasured(slurm);
    }
    if (slurm->fields.count && !slurm_has_field(slurm, "SubmitLine"))
        text_note(slurm->arena, &collection->warnings,
                  "this Slurm does not record submit lines, so dependencies, --nodelist, --exclude "
                  "and --nice are not replayed. Slurm 21.08 and later do");
}
