#include "traces/formats/sacct/columns.h"

#include "base/error.h"

#include <ctype.h>

static const struct {
    struct sacct_column column;
    const char *meaning;
} USED[SACCT_FIELD_COUNT] = {
#define FIELD(field, name, shape, meaning) [field] = {{name, shape, field}, meaning}
    FIELD(SACCT_ID, "JobID", SHAPE_ID, "job_id"),
    FIELD(SACCT_RAW_ID, "JobIDRaw", SHAPE_ID, "raw_id"),
    FIELD(SACCT_CLUSTER, "Cluster", SHAPE_WORD, "the cluster to pick"),
    FIELD(SACCT_NAME, "JobName", SHAPE_FREE, "name"),
    FIELD(SACCT_USER, "User", SHAPE_WORD, "user"),
    FIELD(SACCT_ACCOUNT, "Account", SHAPE_WORD, "team"),
    FIELD(SACCT_PARTITION, "Partition", SHAPE_PARTITIONS, "partition"),
    FIELD(SACCT_QOS, "QOS", SHAPE_WORD, "qos"),
    FIELD(SACCT_SUBMIT, "Submit", SHAPE_TIME, "submit"),
    FIELD(SACCT_ELIGIBLE, "Eligible", SHAPE_TIME, "eligible"),
    FIELD(SACCT_START, "Start", SHAPE_TIME, "start"),
    FIELD(SACCT_END, "End", SHAPE_TIME, "duration (if no Elapsed)"),
    FIELD(SACCT_ELAPSED, "Elapsed", SHAPE_AMOUNT, "duration"),
    FIELD(SACCT_ELAPSED_RAW, "ElapsedRaw", SHAPE_AMOUNT, "duration (seconds)"),
    FIELD(SACCT_SUSPENDED, "Suspended", SHAPE_AMOUNT, "duration (if no Elapsed)"),
    FIELD(SACCT_LIMIT, "Timelimit", SHAPE_AMOUNT, "time_limit"),
    FIELD(SACCT_LIMIT_RAW, "TimelimitRaw", SHAPE_AMOUNT, "time_limit (minutes)"),
    FIELD(SACCT_STATE, "State", SHAPE_STATE, "state"),
    FIELD(SACCT_PRIORITY, "Priority", SHAPE_AMOUNT, "priority"),
    FIELD(SACCT_NODES, "NNodes", SHAPE_AMOUNT, "nodes (if no AllocTRES)"),
    FIELD(SACCT_CPUS, "NCPUS", SHAPE_AMOUNT, "cpus (if no AllocTRES)"),
    FIELD(SACCT_REQ_CPUS, "ReqCPUS", SHAPE_AMOUNT, "cpus (if no NCPUS)"),
    FIELD(SACCT_REQ_MEM, "ReqMem", SHAPE_AMOUNT, "mem_gb (if no AllocTRES)"),
    FIELD(SACCT_REQ_TRES, "ReqTRES", SHAPE_TRES, "gpus_requested, gpu_model"),
    FIELD(SACCT_ALLOC_TRES, "AllocTRES", SHAPE_TRES, "gpus, cpus, mem_gb, nodes"),
    FIELD(SACCT_ALLOC_GRES, "AllocGRES", SHAPE_GRES, "gpus (if no AllocTRES)"),
    FIELD(SACCT_NODE_LIST, "NodeList", SHAPE_HOSTS, "node_list"),
    FIELD(SACCT_TASKS, "NTasks", SHAPE_AMOUNT, "the tasks behind a step's usage"),
    FIELD(SACCT_USAGE_AVE, "TRESUsageInAve", SHAPE_TRES, "peaks of use and memory"),
    FIELD(SACCT_USAGE_MAX, "TRESUsageInMax", SHAPE_TRES, "peaks of use and memory"),
    FIELD(SACCT_USAGE_TOT, "TRESUsageInTot", SHAPE_TRES, "peaks of use and memory"),
    FIELD(SACCT_AVE_RSS, "AveRSS", SHAPE_AMOUNT, "mem_used_gb"),
    FIELD(SACCT_MAX_RSS, "MaxRSS", SHAPE_AMOUNT, "mem_used_gb (if no AveRSS)"),
    FIELD(SACCT_ADMIN_COMMENT, "AdminComment", SHAPE_FREE, "measured use (jobstats)"),
    FIELD(SACCT_CONSTRAINTS, "Constraints", SHAPE_FREE, "constraint"),
    FIELD(SACCT_RESERVATION, "Reservation", SHAPE_UNKNOWN, "reservation"),
    FIELD(SACCT_SUBMIT_LINE, "SubmitLine", SHAPE_FREE, "dependency and other scheduling options"),
    FIELD(SACCT_THROTTLE, "ArrayTaskThrottle", SHAPE_UNKNOWN, "array_throttle"),
#undef FIELD
};

/* Other names of the used columns, and those whose shapes help to tell their neighbours apart. */
static const struct sacct_column OTHERS[] = {
    {"AllocNodes", SHAPE_AMOUNT, SACCT_NODES},
    {"AllocCPUS", SHAPE_AMOUNT, SACCT_CPUS},
    {"Time", SHAPE_AMOUNT, SACCT_LIMIT},
#define UNUSED(name, shape)                                                                        \
    {                                                                                              \
        name, shape, SACCT_UNUSED                                                                  \
    }
    UNUSED("Comment", SHAPE_FREE),
    UNUSED("SystemComment", SHAPE_FREE),
    UNUSED("Container", SHAPE_FREE),
    UNUSED("Extra", SHAPE_FREE),
    UNUSED("WorkDir", SHAPE_FREE),
    UNUSED("StdIn", SHAPE_FREE),
    UNUSED("StdOut", SHAPE_FREE),
    UNUSED("StdErr", SHAPE_FREE),
    UNUSED("Flags", SHAPE_FLAGS),
    UNUSED("ReqGRES", SHAPE_GRES),
    UNUSED("Group", SHAPE_WORD),
    UNUSED("ExitCode", SHAPE_AMOUNT),
    UNUSED("DerivedExitCode", SHAPE_AMOUNT),
    UNUSED("UID", SHAPE_AMOUNT),
    UNUSED("GID", SHAPE_AMOUNT),
    UNUSED("AssocID", SHAPE_AMOUNT),
    UNUSED("CPUTime", SHAPE_AMOUNT),
    UNUSED("CPUTimeRAW", SHAPE_AMOUNT),
    UNUSED("TotalCPU", SHAPE_AMOUNT),
    UNUSED("ReqNodes", SHAPE_AMOUNT),
#undef UNUSED
};

/* TRESUsageInMin, TRESUsageOutMaxNode and the like. */
static const struct sacct_column OTHER_USAGE = {"TRESUsage", SHAPE_TRES, SACCT_UNUSED};

/* What follows `known` in `name`, or NULL if it does not begin so. */
static const char *after_name(const char *name, const char *known)
{
    for (;; name++, known++) {
        while (*name == ' ' || *name == '_' || *name == '-')
            name++;
        if (!*known)
            return name;
        if (tolower((unsigned char)*name) != tolower((unsigned char)*known))
            return NULL;
    }
}

const struct sacct_column *sacct_column_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(USED) + COUNT_OF(OTHERS); i++) {
        const struct sacct_column *known =
            i < COUNT_OF(USED) ? &USED[i].column : &OTHERS[i - COUNT_OF(USED)];
        const char *rest = after_name(name, known->name);
        if (rest && (!*rest || *rest == '%'))
            return known;
    }
    return after_name(name, OTHER_USAGE.name) ? &OTHER_USAGE : NULL;
}

const char *sacct_field_name(enum sacct_field field)
{
    return USED[field].column.name;
}

const char *sacct_field_meaning(enum sacct_field field)
{
    return USED[field].meaning;
}

bool sacct_advise_export(fsim_error *error)
{
    return error_remedy(error,
                        "export with: SLURM_TIME_FORMAT=%%s sacct -a -D -P --noconvert "
                        "-S now-30days -E now -o JobID,JobIDRaw,Cluster,User,Account,Partition,QOS,"
                        "Submit,Eligible,Start,End,Elapsed,Timelimit,State,Priority,NodeList,"
                        "ReqTRES,AllocTRES,Constraints,Reservation,AdminComment,NTasks,"
                        "TRESUsageInAve,JobName,SubmitLine");
}
