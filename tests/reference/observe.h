/* Runs a scenario through the engine, in this process. */
#ifndef TESTS_REFERENCE_OBSERVE_H
#define TESTS_REFERENCE_OBSERVE_H

#include "reference/reference.h"
#include "reference/scenario.h"
#include "study/run/compare.h"

struct observed {
    const char *failure; /* or NULL; nothing else is set then */
    const struct comparison *comparison;
    struct record record;       /* of the first stack */
    struct plain_inputs inputs; /* but for the rules */
};

/* `more` holds further options: "policy" adds a stack. `spy` joins the first one, or is NULL. */
struct observed observe(struct arena *arena, const struct scenario *scenario, settings more,
                        const struct module_use *spy);

#endif
