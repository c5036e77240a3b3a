/* The parameters of preempt, and the terms on which they let a job be taken. */
#ifndef POLICIES_PREEMPT_TERMS_H
#define POLICIES_PREEMPT_TERMS_H

#include "fleetsim/policy.h"

enum { BY_PRIORITY, BY_QOS, BY_PARTITION };
enum { FIRST_YOUNGEST, FIRST_SMALLEST, FIRST_YOUNGEST_OF_ALL };

struct preempt_terms {
    int by, first;
    int fate; /* counted from FSIM_REQUEUE */
    fsim_time grace, min_run, requeue_delay;
};

struct victim_terms {
    fsim_fate fate;
    fsim_time grace, exempt;
};

/* Of the jobs of a QOS or a partition; `rules` may be NULL. */
static inline struct victim_terms victim_terms_of(const struct preempt_terms *terms,
                                                  const fsim_rules *rules)
{
    return (struct victim_terms){
        rules && rules->preempted ? rules->preempted : (fsim_fate)(FSIM_REQUEUE + terms->fate),
        rules && rules->grace >= 0 ? rules->grace : terms->grace,
        rules && rules->exempt >= 0 ? rules->exempt : terms->min_run,
    };
}

#endif
