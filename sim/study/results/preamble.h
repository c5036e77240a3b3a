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

typedef VECTOR(struct fate_result) fate_results;

struct signal_result {
    const char *name;
    double gpu_hours, coverage, mean;
};

typedef VECTOR(struct signal_result) signal_results;

/* What became of the samples. */
struct telemetry_result {
    double samples, joined, duplicate, ambiguous, unused;
    fate_results fates; /* of the unused; each `rows` counts samples */
    double jobs, job_gpu_hours, covered_gpu_hours;
};

struct trace_result {
    const char *format;
    bool synthetic;
    double rows, jobs, replayed_jobs, left_waiting_jobs, gpu_hours;
    fate_results fates;
    double dropped_rows, repaired_rows;
    const char *signal; /* what counts as busy */
    double coverage;    /* the share of the GPU-hours that have it */
    signal_results signals;
    struct telemetry_result telemetry;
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
    const char *currency;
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

/* The `signals` of a trace's summary, or of an inspection. */
signal_results signals_read(struct arena *arena, const cJSON *parent);

#endif
