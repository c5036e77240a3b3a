/* What the parts that collect a Slurm site share. */
#ifndef CLI_COLLECT_SLURM_H
#define CLI_COLLECT_SLURM_H

#include "cli/collect/collector.h"
#include "cli/process.h"

struct slurm {
    struct collector *collector;
    struct arena *arena;
    settings controller, database; /* of slurm.conf and slurmdbd.conf; none if they did not say */
    bool is_operator;              /* from whom PrivateData hides nothing */
    text_list fields;              /* that this sacct has */
    const char *usual_messages;    /* what sacct says of slurm.conf whenever it runs */
};

/* ---- slurm_query.c ---- */

/* One of Slurm's commands, ready to run. `line` has its words between spaces. */
struct process slurm_command(const struct slurm *slurm, const char *line);

/* Runs it. NULL if it answered in full; else why not, in Slurm's words if it had any. */
const char *slurm_ask(const struct slurm *slurm, struct process *process);

/* The lines `Key = value` of a configuration. */
settings slurm_read_settings(struct arena *arena, const char *text);

/* "" if it is absent or unset. */
const char *slurm_setting(const settings *config, const char *key);

/* Whether the setting, a list between commas, has this item. */
bool slurm_lists(struct arena *arena, const settings *config, const char *key, const char *item);

bool slurm_has_database(const struct slurm *slurm);
bool slurm_has_field(const struct slurm *slurm, const char *name);

/* ---- slurm_redact.c: each gives the part of a text that may be stored ---- */

typedef const char *redaction(struct arena *arena, const char *text);

redaction redact_config, redact_records, redact_job_name, redact_admin_comment;

/* ---- slurm_lacks.c ---- */

enum private_data {
    PRIVATE_NONE,
    PRIVATE_JOBS,
    PRIVATE_NODES,
    PRIVATE_PARTITIONS,
    PRIVATE_RESERVATIONS,
    PRIVATE_PAST_RESERVATIONS,
    PRIVATE_EVENTS,
    PRIVATE_USERS,
    PRIVATE_USAGE,
    PRIVATE_COUNT
};

/* Whether PrivateData hides it from this user. */
bool slurm_hides(const struct slurm *slurm, enum private_data data);

/* Notes what the site does not record or hides, and what to turn on. `nodes` is their dump. */
void slurm_note_lacks(const struct slurm *slurm, const char *nodes);

/* ---- slurm_jobs.c ---- */

/* Where a user's jobs go if the others' are hidden, so that they never pass for the site's. */
#define OWN_JOBS "own-jobs"

bool slurm_fetch_jobs(const struct slurm *slurm, fsim_error *error);

#endif
