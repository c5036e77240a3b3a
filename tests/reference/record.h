/* What one replay did, in a form that the engine and the plain replay can both give. */
#ifndef TESTS_REFERENCE_RECORD_H
#define TESTS_REFERENCE_RECORD_H

#include "metrics/ledger.h"

/* One GPU that a job held, or part of one. */
struct seat {
    int node;
    int device; /* -1 on a node where the job holds no GPU */
    fsim_gpus gpus;
    unsigned cells;       /* the memory slices of a MIG slice */
    int64_t cpus, memory; /* in millionths; on the first seat of each node */
};

struct stay {
    fsim_time start, end;
    enum ending ending;
    VECTOR(struct seat) seats;
    bool goes_on; /* from the one before, at another pace; the engine's only */
};

struct story {
    VECTOR(struct stay) stays;
    fsim_time waited[REASON_COUNT];
    enum ending ending;
    const char *cause; /* the engine's only */
};

struct record {
    struct story *stories; /* by job */
    size_t jobs;
    double ledger[LEDGER_ROWS];
    double stranded_gpu_hours;
};

/* The first difference in words, or NULL. */
const char *record_difference(struct arena *arena, const struct record *engine,
                              const struct record *plain);

#endif
