/* The parts of an import. Each adds to the cluster's document, and may rely on those above it. */
#ifndef TRACES_CLUSTER_SLURM_SITE_H
#define TRACES_CLUSTER_SLURM_SITE_H

#include "base/json.h"
#include "base/settings.h"
#include "traces/cluster/mig_gpus.h"
#include "traces/cluster/slurm/config.h"

#define SLURM_FEATURES "Feature/Features/AvailableFeatures"

struct machine {
    const char *name;
    struct record record;
    stock_list gpus; /* by Slurm's type */
    int carved_gpus; /* as the files of gres.conf tell; else 0 */
    text_list partitions, location;
    text_list parts; /* its names in the cluster file: none if it is left out */
};

/* What one CPU, one GPU and one GB add to usage. */
struct billing {
    double cpu, gpu, mem;
};

struct slurm_site {
    struct arena *arena;
    fsim_error *error;
    struct config *config;
    cJSON *document;
    struct catalogue catalogue;

    VECTOR(struct machine) machines;
    struct names *machine_names; /* numbered as `machines` */
    record_list partitions;
    settings models; /* by Slurm's type, of whole GPUs */

    bool has_switches, has_blocks;
    bool has_limits, tiers_differ, billing_differs;
    struct billing billing; /* of the first partition */
};

bool slurm_find_machines(struct slurm_site *site);
bool slurm_count_gpus(struct slurm_site *site);
void slurm_name_models(struct slurm_site *site);
bool slurm_import_topology(struct slurm_site *site);
bool slurm_import_nodes(struct slurm_site *site);
bool slurm_import_rules(struct slurm_site *site);
bool slurm_import_accounts(struct slurm_site *site);
bool slurm_import_calendar(struct slurm_site *site, const settings *given);
bool slurm_import_stack(struct slurm_site *site);
void slurm_list_unmodelled(struct slurm_site *site);

/* Appends the numbers of the machines that a field names: by host lists, node sets or ALL. */
typedef VECTOR(int) machine_list;
bool slurm_machines_of(const struct slurm_site *site, const struct field *field, bool must_exist,
                       machine_list *found);

/* Whether it is now in one of these states, by scontrol or else by slurm.conf. */
bool slurm_has_state(struct arena *arena, const struct machine *machine, const char *spellings);

/* The CPUs that jobs may have, by a node's line or else its dump; NAN if neither says. */
bool slurm_usable_cpus(const struct slurm_site *site, const struct record *record, double *cpus);

/* One part of a list of TRES. It leaves `amount` as it is if `part` is NULL. */
bool slurm_read_amount(const struct slurm_site *site, const struct field *part, double *amount);

/* Adds the `limits` of a QOS or an association to `owner`, which has its name. */
bool slurm_import_limits(struct slurm_site *site, const struct record *record, cJSON *owner);
bool slurm_import_wall(struct slurm_site *site, const struct field *field, cJSON *owner);

/* The `limits` of `owner`, or one scope of them. They are made if they are not there. */
cJSON *slurm_limits_at(struct slurm_site *site, cJSON *owner, const char *scope);

/* What a record's PreemptMode does to a victim: "requeue", "cancel", "never", or NULL. */
const char *slurm_fate_of(struct slurm_site *site, const struct record *record, const char *name);

#endif
