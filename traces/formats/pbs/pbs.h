/* What the parts of the PBS reader share. Records become events; and when the last file is in, the
 * events of each id are followed through in order of time, and its runs become jobs. */
#ifndef TRACES_FORMATS_PBS_PBS_H
#define TRACES_FORMATS_PBS_PBS_H

#include "traces/formats/pbs/record.h"
#include "traces/reader.h"

/* What a run held. The texts are in the trace's names; NAN is unknown. */
struct allocation {
    double gpus, gpus_requested, cpus, mem_gb;
    int nodes, node_list, gpu_model;
    bool lost_chunks; /* it had hosts with no GPU too, which are left out */
};

/* What the records S, E and R say of a run. */
struct pbs_run {
    struct job job; /* its duration is unknown in S, and it has no id yet */
    struct allocation held;
    fsim_time walltime_used; /* or TIME_UNKNOWN */
    double mem_used_gb;
    int name;
};

/* In the order in which those of one instant are taken. A run's end stands at its start. */
enum event_kind {
    EVENT_QUEUED,
    EVENT_RAN,
    EVENT_STARTED,
    EVENT_SHRUNK,
    EVENT_SUSPENDED,
    EVENT_RESUMED,
    EVENT_REQUEUED,
    EVENT_DELETED,
    EVENT_ABORTED,
    EVENT_MOVED,
    EVENT_OTHER,
};

struct event {
    int id; /* in the log's ids */
    enum event_kind kind;
    fsim_time when;            /* a run's start; else the record's stamp, on the server's clock */
    fsim_time offset;          /* of that clock from Unix time, or TIME_UNKNOWN */
    const struct pbs_run *run; /* of RAN, STARTED and SHRUNK */
};

struct pbs_log {
    struct reading *reading;
    struct names *ids, *keys;
    VECTOR(struct event) events;
    struct event last_passed; /* the time of the latest record that is of no job */
    struct calendar stamps;   /* reads them as if the server's clock were UTC */
    fsim_time offset;         /* as the last start showed it, or TIME_UNKNOWN */
    const char *other_gpus;   /* a key that seemed to ask for GPUs, of a job that is given none */
};

/* `arena` is for the record alone. The trace gets names only from a record that is sound. */
bool pbs_read_allocation(struct arena *arena, struct trace *trace, const struct pbs_record *record,
                         struct allocation *held, fsim_error *error);

/* 16gb, 512kw, or bytes. */
bool pbs_size_parse(const char *text, double *gb);

/* Accounts for every event. The jobs come in order of submission. */
bool pbs_make_jobs(struct pbs_log *log, fsim_error *error);

#endif
