/* The slow, plain replay: the model's rules, one by one, for small inputs. It keeps no index and
 * remembers no answer: whatever it needs, it works out anew from a scan of all the jobs.
 * It shares with the engine only its inputs: the readers, the static MIG layouts and the times at
 * which nodes fail. */
#ifndef TESTS_REFERENCE_REFERENCE_H
#define TESTS_REFERENCE_REFERENCE_H

#include "reference/record.h"
#include "reference/rules.h"

struct plain_inputs {
    const struct trace *recorded; /* with every attempt */
    const struct trace *trace;    /* with the preempted ones joined to the next */
    const struct cluster *cluster;
    const fsim_node *nodes; /* the cluster's, with the stack's static MIG layouts */
    struct rules rules;
    enum figure signal;
    bool cut_overruns;
    fsim_span window;
    uint64_t seed; /* of the failures */
};

struct record plain_replay(struct arena *arena, const struct plain_inputs *inputs);

#endif
