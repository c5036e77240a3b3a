/* What size.c finds, and size_summary.c sums up. */
#ifndef STUDY_CAPACITY_SIZING_H
#define STUDY_CAPACITY_SIZING_H

#include "study/capacity/resize.h"
#include "study/capacity/size.h"

enum { FLOORS_GROW, FLOORS_SHARED };

struct sizing {
    struct arena *arena;
    struct scan scan;
    target_list targets;
    struct elastic_group group;
    int floors;   /* the choice of --floors */
    double price; /* of a GPU-hour; NAN for the models' own */
    const struct results *today;
    struct trial excused; /* what the baseline leaves unserved at any size */
    const curve *curves;
};

const struct sizes *sizing_summarize(const struct sizing *sizing);

#endif
