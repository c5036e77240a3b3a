/* What the modules share in writing the lines that deploy them. docs/deploy.md says how each
 * target's lines are applied. */
#ifndef POLICIES_DEPLOY_LINES_H
#define POLICIES_DEPLOY_LINES_H

#include "fleetsim/policy.h"

#define SLURM_CONF "slurm.conf"
#define SLURM_EDITS "slurm.conf edits"

/* Text that lasts as long as the replay. */
const char *deploy_format(const fsim_host *host, const char *format, ...) FSIM_PRINTF(2, 3);

/* A list with commas, and one more item. */
const char *deploy_list(const fsim_host *host, const char *list, const char *item);

/* A setting of Slurm's that is a whole number. */
struct whole_setting {
    const char *key;
    double least, most;
};

/* The nearest value that the setting takes. A note says so if that is not `value`. */
int64_t deploy_whole(const fsim_host *host, struct whole_setting setting, double value);
int64_t deploy_seconds(const fsim_host *host, const char *key, fsim_time length);
int64_t deploy_minutes(const fsim_host *host, const char *key, fsim_time length);

/* PreemptExemptTime's value. */
const char *deploy_exempt_time(const fsim_host *host, fsim_time length);

/* An account, a user or a QOS as sacctmgr takes it for a value. NULL, with a note, for a name that
 * it would read as another, or as several. */
const char *deploy_name(const fsim_host *host, const char *name);

/* "modify KIND NAME set ...", where KIND is account or qos. */
void deploy_modify(const fsim_host *host, const char *kind, const char *name, const char *format,
                   ...) FSIM_PRINTF(4, 5);

/* The same for a user in an account, or with a NULL `user` for all of the account's. */
void deploy_modify_user(const fsim_host *host, const char *account, const char *user,
                        const char *format, ...) FSIM_PRINTF(4, 5);

/* Adds a QOS that jobs must be submitted to. With `for_all`, every account may use it. */
void deploy_job_qos(const fsim_host *host, const char *name, bool for_all);

/* The partitions of the cluster file, and then those that only the trace names. */
struct named_partition {
    const char *name;
    const fsim_rules *rules; /* or NULL */
    int index;               /* the jobs' number for it; -1 if none is in it */
};

/* Ends with one that has no name. */
const struct named_partition *deploy_partitions(const fsim_host *host);

/* A setting for a partition's own line, since a second line for it would stop slurmctld. */
void deploy_partition(const fsim_host *host, const char *name, const char *format, ...)
    FSIM_PRINTF(3, 4);

/* The nodes as slurm.conf lists them; NULL, with a note, if it could not hold their names. */
const char *deploy_nodes(const fsim_host *host, const int *nodes, int count);

/* The TRES that counts a model's GPUs, or with -1 all GPUs. NULL, with a note, if the site's type
 * for the model is not known. */
const char *deploy_gpu_tres(const fsim_host *host, int model);

#endif
