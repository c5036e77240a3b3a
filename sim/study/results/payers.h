/* Who pays for a policy: what it costs each team and each user beyond another policy, and beyond
 * chance. docs/report.md has the rules. */
#ifndef STUDY_RESULTS_PAYERS_H
#define STUDY_RESULTS_PAYERS_H

#include "base/json.h"
#include "study/run/compare.h"

enum burden {
    BURDEN_UNSERVED_JOBS,
    BURDEN_UNSERVED_HOURS,
    BURDEN_EVICTIONS,
    BURDEN_LOST_HOURS,
    BURDEN_EXPIRIES,
    BURDEN_INTERRUPTIONS,
    BURDEN_SLOWED_JOBS,
    BURDEN_MEAN_WAIT,
    BURDEN_P95_WAIT,
    BURDEN_LONGEST_WAIT,
    BURDENS
};

/* Both are 0 where there is no clear rise. */
struct rise {
    double by, from;
};

struct module_rise {
    const char *path; /* of the figure, as modules.lend.slo_breaches */
    struct rise rise; /* by NAN for money that has no price */
};

struct payer {
    const char *name; /* "" for the jobs that name none */
    double jobs;
    struct rise rises[BURDENS];
    VECTOR(struct module_rise) modules; /* modules name no users */
};

typedef VECTOR(struct payer) payer_list;

struct payers {
    struct payer all;        /* the jobs together, among which one's gain offsets another's loss */
    payer_list teams, users; /* those who pay anything, and most often hit first */
};

struct payers payers_find(struct arena *arena, const struct comparison *comparison, size_t stack,
                          size_t against);

/* As the keys `added_costs`, `who_pays` and `who_pays_by_user` of a policy or an option. */
void payers_write(const struct payers *payers, cJSON *parent);
struct payers payers_read(struct arena *arena, const cJSON *parent);

#endif
