/* The baseline of a site that has not said what it runs. docs/compare.md has the method. */
#ifndef STUDY_VALIDATE_BASELINE_FIT_H
#define STUDY_VALIDATE_BASELINE_FIT_H

#include "study/study.h"

/* A stack that was replayed against the record. */
struct candidate {
    const char *stack;
    const char *verdict; /* of validate.h */
    double mean_wait;
    double misfit; /* 0 is a perfect fit */
};

struct guess {
    const char *stack;              /* NULL if the baseline was given */
    const char *grounds;            /* in sentences */
    VECTOR(struct candidate) tried; /* none if the trace has no waits to fit */
};

/* It goes by the trace as recorded, whatever the study's load, seed, shake and replicas. */
bool guess_baseline(struct arena *arena, const struct study *study, struct guess *guess,
                    fsim_error *error);

#endif
