/* A node's CPUs, counted as slurmctld does. */
#include "base/hostlist.h"
#include "traces/cluster/slurm/site.h"

#include <math.h>
#include <stdlib.h>

/* Whatever their order on the line. */
static const struct field *stated_cpus(const struct record *record)
{
    const struct field *field = record_field(record, "CPUs");
    return field ? field : record_field(record, "Procs/CPUTot");
}

/* Slurm sets aside the whole core of each CPU in the list. */
static bool count_listed_cores(const struct slurm_site *site, const struct field *list,
                               double cpus_a_core, double *cores)
{
    struct arena *scratch = arena_child(site->arena);
    struct names *seen = names_create(scratch);
    text_list ids = {0};
    bool read =
        hostlist_expand(scratch, arena_format(scratch, "cpu[%s]", list->value), &ids, site->error);
    for (size_t i = 0; read && i < ids.count; i++) {
        double core = floor(strtod(ids.items[i] + sizeof "cpu" - 1, NULL) / cpus_a_core);
        names_add_n(seen, &core, sizeof core);
    }
    *cores = names_count(seen);
    arena_destroy(scratch);
    return read || field_blame(list, site->error);
}

bool slurm_usable_cpus(const struct slurm_site *site, const struct record *record, double *cpus)
{
    const struct record own = {record->fields};
    if (record_field(&own, "CPUEfctv"))
        return field_number(record_field(&own, "CPUEfctv"), cpus, site->error);
    const struct field *sockets_field = record_field(&own, "Sockets/SocketsPerBoard");
    bool has_shape = record_field(&own, "Boards") || sockets_field ||
                     record_field(&own, "CoresPerSocket") || record_field(&own, "ThreadsPerCore");
    if (!has_shape && !stated_cpus(&own))
        return !record->under || slurm_usable_cpus(site, record->under, cpus);
    double boards = 1, sockets = 1, cores = 1, threads = 1, set_aside = 0;
    if (!field_number(record_field(&own, "Sockets") ? NULL : record_field(&own, "Boards"), &boards,
                      site->error) ||
        !field_number(sockets_field, &sockets, site->error) ||
        !field_number(record_field(&own, "CoresPerSocket"), &cores, site->error) ||
        !field_number(record_field(&own, "ThreadsPerCore"), &threads, site->error) ||
        !field_number(record_field(&own, "CoreSpecCount"), &set_aside, site->error))
        return false;
    cores *= boards * sockets;
    *cpus = cores * threads;
    if (!field_number(stated_cpus(&own), cpus, site->error))
        return false;
    /* A node may count its cores as its CPUs, and then their threads are not scheduled. */
    double cpus_a_core = cores >= *cpus ? 1 : fmax(threads, 1);
    const struct field *list = record_field(&own, "CpuSpecList");
    if (list && !count_listed_cores(site, list, cpus_a_core, &set_aside))
        return false;
    *cpus = fmax(*cpus - set_aside * cpus_a_core, 0);
    return true;
}
