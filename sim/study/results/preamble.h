/* What a command's document says besides its answer: what was read, on what terms, how well that
 * matches the record, and the notes. What is absent or unknown is NAN, NULL or empty. */
#ifndef STUDY_RESULTS_PREAMBLE_H
#define STUDY_RESULTS_PREAMBLE_H

#include "engine/replay.h"
#include "study/results/figure_table.h"

struct input_result {
    const char *path, *checksum;
};

/* The rows that were merged, dropped or repaired for one cause. */
struct fate_result {
    const char *fate, *cause;
    double rows, gpu_hours;
};

struct signal_result {
    const char *name;
    double gpu_hours, coverage, mean;
};

struct trace_result {
    bool synthetic;
    double rows, jobs, replayed_jobs, gpu_hours;
    VECTOR(struct fate_result) fates;
    double dropped_rows, repaired_rows;
    const char *signal; /* what counts as busy */
    double coverage;    /* the share of the GPU-hours that have it */
    VECTOR(struct signal_result) signals;
    double samples, unused_samples; /* of telemetry */
};

struct cluster_result {
    double gpus;
    bool inferred;
    text_list not_modelled;
};

struct window_result {
    double from, to, offered_load;
    bool has_dates;
};

struct waits_result {
    double jobs, figures[HEADLINES]; /* from HEADLINE_WAIT_MEAN to HEADLINE_WAIT_MAX */
};

/* The baseline against the recorded waits. With no `verdict`, that was not checked. */
struct validation_result {
    const char *verdict, *label;
    const char *caution; /* see validation_caution */
    struct waits_result recorded, simulated;
};

struct preamble {
    const char *version;
    const char *unit; /* "GPU", or "processor" for an SWF log */
    double replicas;
    VECTOR(struct input_result) inputs;
    struct trace_result trace;
    struct cluster_result cluster;
    struct window_result window;
    struct validation_result validation;
    bool baseline_guessed, baseline_fitted;
    text_list targets;             /* as typed */
    VECTOR(struct remark) skipped; /* by policy */
    text_list assumptions, warnings;
};

/* Of any document, a damaged one too. Its texts are the document's. */
const struct preamble *preamble_read(struct arena *arena, const cJSON *document);

#endif
