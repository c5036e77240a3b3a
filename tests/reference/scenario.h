/* Small random traces, clusters and stacks, and the search for one that shows a fault. */
#ifndef TESTS_REFERENCE_SCENARIO_H
#define TESTS_REFERENCE_SCENARIO_H

#include "base/text.h"

struct scenario {
    const char *cluster;
    text_list rows;    /* the trace's, without the header */
    text_list modules; /* the stack's */
    bool whole_window, cut_overruns;
    bool conserves_busy; /* its GPUs are equally fast, and no job is busier than its spans allow */
};

extern const char SCENARIO_HEADER[];

enum scenario_kind {
    PLAIN_MODULES, /* those that the plain replay knows */
    ANY_MODULES    /* the what-ifs and the limits too, and jobs of several components */
};

/* The seed also decides which features the scenario has at all. */
struct scenario scenario_draw(struct arena *arena, enum scenario_kind kind, uint64_t seed);

/* What is wrong, or NULL. */
typedef const char *scenario_check(struct arena *arena, const struct scenario *scenario);

/* Checks `count` scenarios, or as many as FLEETSIM_SCENARIOS says, from the seed 1 or from
 * FLEETSIM_FIRST_SEED. The first that fails is cut down to what matters, and fails the test. */
void scenarios_check(enum scenario_kind kind, uint64_t count, scenario_check *check);

#endif
