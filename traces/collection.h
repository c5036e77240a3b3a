/* The folder that `fleetsim collect` writes: a trace, a cluster and telemetry at once. */
#ifndef TRACES_COLLECTION_H
#define TRACES_COLLECTION_H

#include "cluster/cluster.h"

#define COLLECTION_MANIFEST "fleetsim-collect.json"
#define COLLECTION_JOBS "jobs"
#define COLLECTION_SITE "site"
#define COLLECTION_USAGE "usage"
#define COLLECTION_NAMESPACES "namespaces.json" /* among a Kubernetes site's dumps */

enum scheduler { SCHEDULER_SLURM, SCHEDULER_KUBE, SCHEDULER_COUNT };

/* What its manifest says. */
struct collection {
    const char *path;
    enum scheduler scheduler;
    const char *cluster; /* its name or id; NULL until the scheduler has told it */
    fsim_span period;
    bool to_now;          /* no end was stated, so each run moves it */
    fsim_span usage;      /* for which the telemetry was fetched whole */
    const char *obstacle; /* what kept the jobs from being fetched; or NULL */
    text_list missing;    /* what the site's dumps lack */
    text_list warnings;   /* for every result */
};

/* Slurm's jobs come in pieces, each a file that is named for its span. Only these files say what is
 * there, so one that is lost leaves a gap. */
struct pieces {
    text_list files; /* those that reach into the period */
    VECTOR(fsim_span) gaps;
};

bool collection_is_at(struct arena *arena, const char *path);
struct collection *collection_open(struct arena *arena, const char *path, fsim_error *error);
bool collection_save(struct arena *arena, const struct collection *collection, fsim_error *error);

/* The one among a command's operands, or NULL. It must be the only one. */
bool collection_find(struct arena *arena, const text_list *paths, struct collection **found,
                     fsim_error *error);

const char *collection_piece_name(struct arena *arena, fsim_span span);
bool collection_pieces(struct arena *arena, const char *folder, fsim_span period,
                       struct pieces *pieces, fsim_error *error);

/* Refuses a folder that lacks some, which would pass for a time with no jobs. */
bool collection_job_files(struct arena *arena, const struct collection *collection,
                          text_list *files, fsim_error *error);

/* Appends the files of one of its folders, if it has that. */
bool collection_list(struct arena *arena, const char *path, const char *folder, text_list *files,
                     fsim_error *error);

/* Appends all that a replay may read, and none of what else was put into the folder. */
bool collection_files(struct arena *arena, const char *path, text_list *files, fsim_error *error);

bool collection_has_cluster(struct arena *arena, const struct collection *collection);

/* Imports the site's dumps. */
const struct cluster *collection_cluster(struct arena *arena, const struct collection *collection,
                                         fsim_error *error);

/* As slurm_import or kube_import, but the first path may be a collected folder. */
const struct cluster *collection_import(struct arena *arena, enum scheduler scheduler,
                                        const text_list *paths, const settings *given,
                                        text_list *read, fsim_error *error);

/* "2026-03-01T08:00:00", in UTC. */
const char *collection_date(struct arena *arena, fsim_time time);

/* "2026-03-01 08:00 to 2026-03-04 08:00 UTC" */
const char *collection_span_text(struct arena *arena, fsim_span span);

#endif
