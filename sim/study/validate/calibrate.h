/* A cluster file from a trace, and how well it does on the part of the trace that did not choose
 * its stack. docs/calibrate.md has the method. */
#ifndef STUDY_VALIDATE_CALIBRATE_H
#define STUDY_VALIDATE_CALIBRATE_H

#include "study/validate/ceilings.h"
#include "study/validate/validate.h"

/* The model against the record, for the jobs that were submitted in a window. */
struct trial {
    fsim_span window;
    struct brief brief;
};

struct calibration {
    const struct results *results; /* of the fitted weeks */
    const cJSON *file;             /* the cluster file */
    size_t inferred_outages;
    struct trial fitted, held_out;
    struct trial forecast;  /* held out, without the inferred outages, which nobody knew ahead */
    double unchanged_error; /* of taking the held-out mean wait to be the fitted weeks' */
    ceiling_list ceilings;
};

const struct calibration *calibration_make(struct arena *arena, const struct study *study,
                                           const struct progress *progress, fsim_error *error);

cJSON *calibration_document(struct arena *arena, const struct calibration *calibration);

#endif
