/* What the placers share. The instance of each begins with a `struct placer`. */
#ifndef POLICIES_PLACER_H
#define POLICIES_PLACER_H

#include "fleetsim/policy.h"

enum { SPLIT_FEWEST, SPLIT_ANY };

struct placer {
    const fsim_host *host;
    int split;
};

#define SPLIT_PARAMETER                                                                            \
    {                                                                                              \
        "split", FSIM_CHOICE, offsetof(struct placer, split), "fewest",                            \
            "a job takes the fewest nodes, or may be scattered over any", .choices = "fewest/any"  \
    }

static inline bool placer_setup(void *self, const fsim_host *host)
{
    struct placer *placer = self;
    placer->host = host;
    return true;
}

static inline void placer_shape(void *self, const fsim_job *job, fsim_shape *shape)
{
    const struct placer *placer = self;
    (void)job;
    shape->may_scatter = placer->split == SPLIT_ANY;
}

static inline const char *placer_action(const void *self, const fsim_words *words, const char *rule)
{
    const struct placer *placer = self;
    return placer->split == SPLIT_ANY
               ? words->format(words, "%s; let a job be scattered over any nodes", rule)
               : rule;
}

#endif
