/* One job's story under each policy, read back from the folder that `compare -o` wrote. */
#ifndef REPORT_EXPLAIN_EXPLAIN_H
#define REPORT_EXPLAIN_EXPLAIN_H

#include "study/results/typed.h"

/* A row of jobs.csv. Here and below, what is empty is NAN or NULL. */
struct told_job {
    const char *user, *team, *partition, *job_class, *outcome, *cause, *left_waiting;
    double gpus, duration, submit, held, start, end, wait, waited[REASON_COUNT], run;
    double evictions, expiries, gpu_hours, busy_gpu_hours, lost_gpu_hours;
};

/* A row of runs.csv: a run, on one of its nodes. */
struct told_place {
    double start, end, gpus;
    const char *ended_by, *node, *devices, *slice;
};

struct told_run {
    const struct told_place *places;
    size_t place_count;
};

struct told_policy {
    const char *label;
    const struct policy_result *result;
    const struct told_job *jobs; /* several, if they share the id */
    size_t job_count;
    VECTOR(struct told_run) runs;
};

struct story {
    const char *job_id;
    const struct preamble *about;
    VECTOR(struct told_policy) policies;
};

/* For the policies in `labels`, or for all if it is empty. NULL on failure. */
const struct story *explain_read(struct arena *arena, const char *folder, const char *job,
                                 const text_list *labels, fsim_error *error);

/* docs/explain.md lists the keys. */
const cJSON *explain_document(struct arena *arena, const struct story *story);

/* For a terminal. */
const char *explain_text(struct arena *arena, const struct story *story);

#endif
