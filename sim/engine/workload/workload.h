/* A trace bound to a cluster: what every replay of a comparison shares, read-only. */
#ifndef ENGINE_WORKLOAD_WORKLOAD_H
#define ENGINE_WORKLOAD_WORKLOAD_H

#include "cluster/cluster.h"
#include "cluster/models.h"
#include "engine/resource/stranded.h"
#include "engine/workload/confinement.h"
#include "engine/workload/partition_lists.h"
#include "engine/workload/recording.h"
#include "fleetsim/policy.h"
#include "traces/links/links.h"

/* What one value of the trace's gpu_model column asks for. */
struct wish {
    text_list models;    /* empty: any */
    const char *profile; /* or NULL */
    fsim_gpus fraction;  /* of that profile */
    double speed;        /* of the model that such a job was recorded on */
};

static inline bool model_suits(const fsim_model *model, const struct wish *wish)
{
    if (wish->profile)
        return model_profile(model, wish->profile);
    for (size_t i = 0; i < wish->models.count; i++)
        if (model_serves(model, wish->models.items[i]))
            return true;
    return !wish->models.count;
}

struct workload {
    const struct trace *trace; /* the work (see work.h), which may have fewer jobs than was given */
    const struct cluster *cluster;
    enum figure signal;
    bool cut_overruns;
    bool one_queue; /* the jobs' partitions are set aside */

    VECTOR(const fsim_team *) teams; /* the cluster's, then those that only the trace names */
    int *team_of;                    /* by the trace's number for a team */
    struct wish *wishes;             /* by the trace's number for a gpu_model */
    int *hetjob_of;                  /* by job, from 1; 0 for a job on its own. May be NULL */
    int hetjob_count;
    const struct links *links; /* or NULL */
    size_t left_waiting;       /* jobs that never started at the site */
    int largest_node;          /* in GPUs */
    struct mix mix;
    fsim_span submits;
    struct confinements confinements;
    struct partition_lists partition_lists;
    text_list assumptions, warnings;
};

struct arrival {
    fsim_time time;
    size_t job;
};

/* The order in which the jobs come. */
struct arrivals {
    const struct arrival *sorted; /* NULL if they come in the trace's order, at their own times */
    bool shaken;
    uint64_t seed;
};

struct workload *workload_create(struct arena *arena, const struct trace *trace,
                                 const struct cluster *cluster, enum figure signal,
                                 bool cut_overruns);

struct arrival_terms {
    uint64_t seed;
    int replica;     /* 0 is the trace as it is; any other moves each arrival */
    fsim_time shake; /* by up to this much, either way */
    /* A job that arrived before this comes when it was recorded to start, or then if it was still
     * queued. An export lacks the jobs that made it wait. TIME_UNKNOWN leaves all as they are. */
    fsim_time warm_until;
};

struct arrivals workload_arrivals(struct arena *arena, const struct workload *workload,
                                  struct arrival_terms terms);

/* The request, as the trace states it. */
void workload_describe(const struct workload *workload, size_t index, fsim_job *job);

static inline const struct confinement *workload_confinement(const struct workload *workload,
                                                             const fsim_job *job)
{
    const struct confinements *confinements = &workload->confinements;
    return confinements->of_job || confinements->is_down
               ? confinement_of(confinements, workload->trace, job->index, job->partition)
               : confinements->all.items[0];
}

/* NULL for a job that waits in its own partition alone, as every component of a job does. */
static inline const partition_list *workload_partitions(const struct workload *workload, size_t job)
{
    const partition_list *by_text = workload->partition_lists.by_text;
    if (!by_text || workload->one_queue || (workload->hetjob_of && workload->hetjob_of[job]))
        return NULL;
    const partition_list *list = &by_text[trace_text_number(workload->trace, job, TEXT_PARTITIONS)];
    return list->count ? list : NULL;
}

fsim_gpus workload_gpus(const struct workload *workload, const struct job *job);
fsim_usage workload_usage(const struct workload *workload, size_t index);

/* A job measured at exactly 0 was idle throughout. No other mean says when a GPU was idle. */
bool workload_never_used(const struct workload *workload, size_t index);

static inline struct recorded_run workload_recording(const struct workload *workload, size_t index)
{
    const struct job *job = &workload->trace->jobs.items[index];
    fsim_time length =
        workload->cut_overruns ? time_min(job->duration, job->time_limit) : job->duration;
    return (struct recorded_run){length, trace_idle(workload->trace, index)};
}

/* The job's signal, from 0 to 1; NAN if it was not measured. */
static inline double workload_signal(const struct workload *workload, size_t index)
{
    return trace_figure(workload->trace, index, workload->signal) / 100;
}

#endif
