/* A gate on what a site recorded: one period of a trend, against an earlier one. */
#ifndef STUDY_CHECK_PERIOD_GATE_H
#define STUDY_CHECK_PERIOD_GATE_H

#include "study/check/check.h"

struct period_gate {
    struct gate gate;    /* its `results` are a trend, and its `baseline` is another, or NULL */
    const char *period;  /* a label; NULL for the last whole one */
    const char *earlier; /* a label; NULL for the last whole one before it */
    bool compares;       /* as well as testing the requirements */
};

/* NULL if a period is missing or partial. */
const struct gate_verdict *check_periods(struct arena *arena, const struct period_gate *gate,
                                         fsim_error *error);

#endif
