/* What became of the telemetry: every sample that was read has exactly one fate. A row of per-job
 * figures counts as one sample. */
#ifndef TRACES_TELEMETRY_COVERAGE_H
#define TRACES_TELEMETRY_COVERAGE_H

#include "base/json.h"

enum sample_fate {
    SAMPLE_JOINED,
    SAMPLE_DUPLICATE,
    SAMPLE_AMBIGUOUS,
    /* Dropped */
    SAMPLE_BLANK,
    SAMPLE_MEANINGLESS,
    SAMPLE_SHARED,
    SAMPLE_OTHER_METRIC,
    SAMPLE_BAD_ROW,
    /* Unmatched */
    SAMPLE_UNKNOWN_JOB,
    SAMPLE_OUTSIDE_RUN,
    SAMPLE_UNKNOWN_HOST,
    SAMPLE_NO_HOST,
    SAMPLE_FREE_GPU,
    SAMPLE_FATE_COUNT
};

struct usage_account {
    struct arena *arena;
    size_t samples[SAMPLE_FATE_COUNT];
    text_list examples[SAMPLE_FATE_COUNT]; /* the first few jobs, hosts or metrics of a fate */
    size_t jobs;                           /* that got a figure */
    double job_gpu_hours;                  /* of those jobs */
    double covered_gpu_hours;              /* in which their activity was in fact measured */
};

struct usage_account *account_create(struct arena *arena);

/* `example` may be NULL. */
void account_add(struct usage_account *account, enum sample_fate fate, size_t count,
                 const char *example);

void account_note_coverage(const struct usage_account *account, text_list *assumptions);
void account_warn(const struct usage_account *account, text_list *warnings);

/* Fills in: samples, joined, duplicate, ambiguous; dropped and unmatched, as {CAUSE: samples};
 * examples, as {CAUSE: [NAME]}; jobs, job_gpu_hours and covered_gpu_hours. */
void account_summarize(const struct usage_account *account, cJSON *object);

#endif
