/* A gate: results against requirements, and against a baseline. docs/check.md has the rules, and
 * the keys of the verdict. */
#ifndef STUDY_CHECK_CHECK_H
#define STUDY_CHECK_CHECK_H

#include "study/check/tolerance.h"
#include "study/results/target.h"

enum { CHECK_FORMAT = 1 };

struct gate {
    const cJSON *results;
    const cJSON *baseline; /* or NULL */
    tolerance_list tolerances;
    target_list requirements;
};

enum check_verdict {
    CHECK_SAME,
    CHECK_MOVED,
    CHECK_UNCLEAR,
    CHECK_IMPROVED,
    CHECK_TOLERATED,
    CHECK_MET,
    CHECK_FAILED,
    CHECK_VERDICTS
};

extern const char *const CHECK_VERDICT_NAMES[CHECK_VERDICTS];

/* One figure, in the baseline and in the results. */
struct movement {
    const struct figure_row *figure;
    struct reading_of_figure before, after;
    double allowed; /* INFINITY for any */
    double chance;  /* half the 95% interval of the difference */
};

struct gate_check {
    const char *policy; /* NULL for a check of the cluster */
    const char *name;
    enum check_verdict verdict;
    const char *reason;       /* or NULL */
    struct movement movement; /* if that has a figure */
    bool is_requirement;      /* that was tested, and then: */
    struct attainment attainment;
};

struct gate_verdict {
    VECTOR(struct gate_check) checks;
    size_t failures;
    text_list notes;
    bool of_periods; /* of a trend, which then stand where policies do */
};

/* NULL if the baseline is unlike the results, or a tolerance names a figure that neither has. */
const struct gate_verdict *check_run(struct arena *arena, const struct gate *gate,
                                     fsim_error *error);

const cJSON *check_document(struct arena *arena, const struct gate_verdict *verdict);

#endif
