/* Where each stack begins to meet its targets, along an axis on which more should be easier.
 *
 * Waits are not monotonic, so bisection only finds a place to look. The search then widens until a
 * margin of steps below the first pass all miss, and as many above the last miss all pass. */
#ifndef STUDY_CAPACITY_SEARCH_H
#define STUDY_CAPACITY_SEARCH_H

#include "study/results/target.h"
#include "study/run/compare.h"
#include "study/run/journal.h"

enum { SCAN_MARGIN = 8 };

struct scan_axis {
    int least, most, step;
    int start, stride; /* the first place tried, and the first leap from it */
    bool exhaustive;   /* try every step from least to most, and nothing else */
    int margin;        /* in steps; 0 for SCAN_MARGIN */
    bool only_eases;   /* with no pass at the top, none is sought further down */
};

/* One stack at one place. */
struct trial {
    int at;
    bool met;
    double *values;                           /* by target; NAN if unknown */
    bool *held;                               /* by target */
    const char *fault;                        /* why it misses whatever its figures are, or NULL */
    const char *held_by;                      /* the main reason for waiting, in words; or NULL */
    double gpus, nodes, added_cost;           /* NAN if it could not be replayed */
    double unserved_jobs, unserved_gpu_hours; /* the most in any replica */
    struct wait_shift *shifts;                /* by block of the study */
};

typedef VECTOR(struct trial) curve; /* by rising place */

struct scan {
    const struct study *study;
    const struct policy_set *policy_set;
    const target_list *targets;
    struct scan_axis axis;
    const void *context;
    /* Changes a copy of the study for that place. Bad input is the trial's fault, and no error. */
    bool (*vary)(const void *context, struct arena *arena, int at, struct study *study,
                 fsim_error *error);
    /* It stands for the baseline in the rule of target.h on unserved work. May be NULL. */
    const struct trial *allowance;
    const struct progress *progress; /* or NULL */
    const cJSON *baseline;           /* the policy that a target means by that word */
    /* Has the last word on whether a trial is met. May be NULL. */
    bool (*accepts)(const void *context, const struct trial *trial);
    /* With a journal, a trial is replayed only once. `name` must then tell all that `vary`
     * makes of the study. */
    struct journal *journal;
    const char *name;
};

/* A curve for each stack, the same on any number of threads; NULL on failure. */
curve *scan_run(struct arena *arena, const struct scan *scan, fsim_error *error);

/* Side by side, on the threads and with the progress of the first. The curves are by scan, and then
 * by stack. */
curve *scan_run_all(struct arena *arena, const struct scan *scans, size_t count, fsim_error *error);

/* Refuses targets with a label, or on a figure that no policy of `results` has. */
bool scan_check_targets(struct arena *arena, const target_list *targets, const cJSON *results,
                        fsim_error *error);

/* The places to try next; none once the curve is settled. */
node_set scan_next(struct arena *arena, const struct scan_axis *axis, const curve *tried);

/* The first that meets the targets, and the one from which all do; NULL if there is none. */
const struct trial *curve_first_pass(const curve *tried);
const struct trial *curve_steady_pass(const curve *tried);

/* Adds `met`, `values` (one for each target) and `fault`. */
void trial_describe(const struct trial *trial, const target_list *targets, cJSON *object);

/* Adds `targets`: the text and the figure of each. */
void scan_describe_targets(const target_list *targets, const figure_list *modules, cJSON *object);

/* Replays one stack of the scan at `trial->at`, and fills the trial in. */
bool trial_run(struct arena *arena, const struct scan *scan, size_t stack, int64_t threads,
               struct trial *trial, fsim_error *error);

/* Whether it leaves more unserved than the allowance, which may be NULL. */
bool trial_serves_less(const struct trial *trial, const struct trial *allowance);

/* Fills it in from the scan's journal, if that has it. */
bool trial_recall(struct arena *arena, const struct scan *scan, size_t stack, struct trial *trial);

#endif
