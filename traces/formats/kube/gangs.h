/* A family's pods that run together are one gang, and any other pod is a gang of one. */
#ifndef TRACES_FORMATS_KUBE_GANGS_H
#define TRACES_FORMATS_KUBE_GANGS_H

#include "traces/formats/kube/pods.h"

struct member {
    const struct pod *pod;
    fsim_span run;       /* its pod's; but it has not started while its gang waits for the rest */
    int generation;      /* the same for those that their controller made at one go */
    bool takes_place_of; /* a member that had failed, and so adds nothing to the request */
};

/* It becomes a row of the trace. */
struct gang {
    const struct member *members;
    size_t count;
    fsim_span run; /* if it never started, it waited until the end of this */
    fsim_time submit;
    fsim_time created; /* of its first pod */
    const char *state;
    bool unfinished;
    bool is_inferred;  /* an attempt that left no pod: the members are those of a later one */
    bool is_continued; /* the next gang is its next attempt */
    const char *id, *previous_id;
};

typedef VECTOR(struct gang) gang_list;

/* In order of submission. The pods that are in none are counted among the trace's rows. */
gang_list gangs_form(struct pods *pods);

static inline bool gang_has_started(const struct gang *gang)
{
    return gang->run.from != TIME_UNKNOWN;
}

#endif
