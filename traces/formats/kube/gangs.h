/* A Job's pods that run together are one gang, and any other pod is a gang of one. */
#ifndef TRACES_FORMATS_KUBE_GANGS_H
#define TRACES_FORMATS_KUBE_GANGS_H

#include "traces/formats/kube/pods.h"
#include "traces/trace.h"

struct member {
    const struct pod *pod;
    const char *family;    /* its Job's name, or its own */
    fsim_time job_created; /* or TIME_UNKNOWN */
    fsim_span run;
    bool of_job, unfinished;
};

struct gang {
    const struct member *members;
    size_t count;
    fsim_span run;
    fsim_time submit;
    bool hides_wait; /* it has no kube_job_created */
    const char *id;
};

typedef VECTOR(struct gang) gang_list;

/* In order of submission. The pods that are in none are counted as the trace's dropped rows. */
gang_list gangs_form(struct pods *pods, struct trace *trace);

double pod_gpu_hours(const struct trace *trace, const struct pod *pod, fsim_span run);

#endif
