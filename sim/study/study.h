/* The inputs and the terms that all the replays of a comparison share. It is a plain value: copy it
 * and change the cluster, the trace or a term, for a variant. */
#ifndef STUDY_STUDY_H
#define STUDY_STUDY_H

#include "cluster/cluster.h"
#include "study/policy/registry.h"
#include "traces/trace.h"

/* -c, --window, --overrun, --seed, --replicas, --shake, --threads and --no-plugin-check. A command
 * that loads a study takes TRACE_OPTIONS, SIGNAL_OPTIONS and REGISTRY_OPTIONS too, and may take
 * DEMAND_OPTIONS. */
extern const struct option_spec STUDY_OPTIONS[];

enum window_kind {
    WINDOW_PERIOD, /* that the trace covers; see period.h */
    WINDOW_ALL,    /* from the first submit to the last end, with a cold start */
    WINDOW_STATED
};

struct study {
    const struct trace *trace;
    const struct trace *recorded; /* as it was read, before `loads` */
    text_list loads;              /* see load_scale.h */
    const struct cluster *cluster;
    const struct registry *registry;
    const char *currency; /* or NULL */
    const double *price;  /* of every GPU-hour in the reports, in place of the models'; or NULL */
    enum figure signal;
    bool cut_overruns, checks_plugins;
    bool tallies_all; /* see totals_of_all in compare.h */
    size_t blocks;    /* for the jackknife; 0 for none */
    enum window_kind window_kind;
    fsim_span window; /* as stated, or else the trace's period */
    int64_t seed, replicas, threads;
    fsim_time shake;
    int first_shake; /* the replica whose arrivals the first replay has; usually 0, unshaken */
};

bool study_load(struct arena *arena, const text_list *paths, const settings *given,
                struct study *study, fsim_error *error);

/* The part of study_load that reads --window. It needs only a `trace` that has jobs. */
bool study_read_window(struct arena *arena, const settings *given, struct study *study,
                       fsim_error *error);

/* Without its --load. */
static inline struct study study_as_recorded(const struct study *study)
{
    struct study recorded = *study;
    recorded.trace = study->recorded;
    recorded.loads = (text_list){0};
    return recorded;
}

/* What --shake is unless given. */
fsim_time study_usual_shake(const struct study *study);

/* Of a job that has a recorded start. */
static inline fsim_time study_recorded_wait(const struct job *job)
{
    return time_max(job->start - job_arrival(job), 0);
}

#endif
