/* Whether the first stack of a comparison reproduces the waits that the trace recorded.
 * docs/validate.md has the keys, and the bounds of each verdict. */
#ifndef STUDY_VALIDATE_VALIDATE_H
#define STUDY_VALIDATE_VALIDATE_H

#include "study/results/typed.h"
#include "study/validate/recorded.h"
#include "study/validate/wait_split.h"

enum trust { TRUST_TRUSTED, TRUST_ROUGH, TRUST_UNTESTED, TRUST_UNTRUSTED, TRUSTS };

extern const char *const TRUST_NAMES[TRUSTS];

/* The waits of some jobs. Simulated ones are means over the replicas, if there are any. */
struct sides {
    const char *name;
    struct waits_result recorded, simulated;
    double error; /* of the mean; NAN if only the replay has any waiting */
};

typedef VECTOR(struct sides) sides_list;

/* The dimensions whose groups are judged. */
enum { JUDGED_COUNT = 4 };

extern const enum dimension JUDGED[JUDGED_COUNT];

struct brief {
    const char *label;
    double jobs; /* submitted in the window */
    struct sides all;
    double group_errors[DIMENSIONS]; /* of those that are judged */
    enum trust verdict;
};

/* Whether enough jobs have a start, and waited long enough, to test a stack against. */
bool validation_has_queue(const struct recorded *recorded);

struct brief validation_brief(const struct comparison *comparison, size_t stack,
                              const struct recorded *recorded);

void validation_put_brief(const struct brief *brief, cJSON *object);

/* As a share of what was recorded; NAN if only the prediction has any waiting. */
double validation_error(double predicted, double recorded);

/* Adds the baseline's brief under `validation`, if jobs of the window have recorded starts. Under
 * a --load, that takes replays of the trace as it was recorded. */
bool validation_summarize(struct arena *arena, const struct comparison *comparison, cJSON *results,
                          fsim_error *error);

/* What an answer must say of that `validation`, if it is rough or untrusted; else NULL. */
const char *validation_caution(struct arena *arena, const cJSON *brief);

struct validation {
    const struct results *results; /* of the one stack */
    struct brief brief;
    sides_list groups[DIMENSIONS];
    struct occupancy recorded, simulated;
    struct wait_split split;
    text_list causes;
};

/* The whole check. NULL if no job of the window has a recorded start. */
const struct validation *validation_make(struct arena *arena, const struct comparison *comparison,
                                         const struct occupancy *simulated, fsim_error *error);

cJSON *validation_document(struct arena *arena, const struct validation *validation);

#endif
