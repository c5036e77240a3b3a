/* Asking Slurm's commands, and reading their settings. */
#include "cli/collect/slurm.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Times in seconds, dates in UTC, whole ranges of tasks, hidden partitions too, and only this
 * cluster of a federation. */
static const char *const OWN_VARIABLES[] = {
    "SLURM_TIME_FORMAT=%s", "TZ=UTC0",       "LC_ALL=C",        "SLURM_BITSTR_LEN=0",
    "SCONTROL_ALL=1",       "SACCT_LOCAL=1", "SCONTROL_LOCAL=1"};

/* By their beginnings. scontrol follows SLURM_CLUSTERS to another cluster, but sacct does not. */
static const char *const DROPPED_VARIABLES[] = {
    "SLURM_TIME_FORMAT=", "TZ=",   "LC_ALL=",   "LANGUAGE=", "SLURM_BITSTR_LEN=",
    "SLURM_CLUSTERS=",    "SACCT", "SCONTROL_", "SSHARE_",   "SLURM_DEBUG"};

static text_list environment_of(struct arena *arena)
{
    text_list variables = {0};
    for (char **variable = environ; *variable; variable++) {
        bool kept = true;
        for (size_t i = 0; i < COUNT_OF(DROPPED_VARIABLES); i++)
            kept &= !text_starts_with(*variable, DROPPED_VARIABLES[i]);
        if (kept)
            PUSH(arena, variables, *variable);
    }
    for (size_t i = 0; i < COUNT_OF(OWN_VARIABLES); i++)
        PUSH(arena, variables, OWN_VARIABLES[i]);
    return variables;
}

struct process slurm_command(const struct slurm *slurm, const char *line)
{
    return (struct process){.words = text_split(slurm->arena, line, ' '),
                            .environment = environment_of(slurm->arena),
                            .patience = slurm->collector->patience};
}

/* Past the program's name, which may be followed by the level. */
static const char *message_of(const char *line)
{
    const char *colon = strstr(line, ": ");
    return colon ? colon : line;
}

/* The first line of its messages that tells of a fault, or NULL. */
static const char *slurm_complaint(const struct slurm *slurm, const struct process *process)
{
    char *rest = arena_text(slurm->arena, process->messages.items);
    while (rest) {
        const char *line = text_trim(strsep(&rest, "\n"));
        bool is_usual = slurm->usual_messages && strstr(slurm->usual_messages, message_of(line));
        if (*line && !is_usual && (process->code || strcasestr(line, "error")))
            return line;
    }
    return NULL;
}

/* Slurm's commands may print an error and an empty table, and still end with status 0. */
const char *slurm_ask(const struct slurm *slurm, struct process *process)
{
    bool succeeded = process_run(slurm->arena, process);
    const char *complaint = slurm_complaint(slurm, process);
    if (complaint && process->ending == PROCESS_EXITED)
        return arena_format(slurm->arena, "%.300s", complaint);
    return succeeded ? NULL : process_ending(slurm->arena, process);
}

settings slurm_read_settings(struct arena *arena, const char *text)
{
    settings config = {0};
    for (char *rest = arena_text(arena, text); rest;) {
        char *value = strsep(&rest, "\n");
        const char *key = text_trim(strsep(&value, "="));
        if (value)
            settings_add(arena, &config, key, text_trim(value));
    }
    return config;
}

const char *slurm_setting(const settings *config, const char *key)
{
    const char *value = settings_text(config, key);
    bool is_unset = !value || !strcmp(value, "(null)") || !strcasecmp(value, "none") ||
                    text_ends_with(value, "/none");
    return is_unset ? "" : value;
}

static bool is_among(const text_list *items, const char *item)
{
    for (size_t i = 0; i < items->count; i++)
        if (!strcasecmp(items->items[i], item))
            return true;
    return false;
}

bool slurm_lists(struct arena *arena, const settings *config, const char *key, const char *item)
{
    text_list items = text_split(arena, slurm_setting(config, key), ',');
    return is_among(&items, item);
}

/* With no word from the controller, it is worth a try. */
bool slurm_has_database(const struct slurm *slurm)
{
    return !settings_text(&slurm->controller, "AccountingStorageType") ||
           *slurm_setting(&slurm->controller, "AccountingStorageType");
}

bool slurm_has_field(const struct slurm *slurm, const char *name)
{
    return is_among(&slurm->fields, name);
}
