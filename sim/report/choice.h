/* Which policies a report may put forward, from results.json. */
#ifndef REPORT_CHOICE_H
#define REPORT_CHOICE_H

#include "base/json.h"

typedef VECTOR(const cJSON *) policy_list;

/* Each list is in the order of the lineup, and so ranks nothing. */
struct choice {
    const cJSON *baseline;
    policy_list leaders;    /* the largest cut in the mean wait, and any too close to it */
    policy_list helpers;    /* the others that cut it */
    policy_list incomplete; /* they serve less than the baseline, and are in no other list */
};

struct choice choice_make(struct arena *arena, const cJSON *results);

/* Whether no job was submitted in the window. Earlier ones may still run in it. */
bool choice_has_no_jobs(const struct choice *choice);

/* Whether its mean wait differs from the baseline's by more than chance. */
bool choice_is_clear(const cJSON *policy);

/* As "adds backfill and mig, in place of skip". */
const char *choice_difference(struct arena *arena, const cJSON *baseline, const cJSON *policy);

/* As "a, b and c". */
const char *choice_listed(struct arena *arena, const text_list *items);

#endif
