/* What size.c finds, and size_json.c describes. */
#ifndef STUDY_CAPACITY_SIZING_H
#define STUDY_CAPACITY_SIZING_H

#include "study/capacity/resize.h"
#include "study/capacity/search.h"

struct sizing {
    struct arena *arena;
    struct scan scan;
    target_list targets;
    struct elastic_group group;
    double price;         /* of a GPU-hour; NAN for the models' own */
    const cJSON *today;   /* the results of every stack on the cluster as it is */
    figure_list modules;  /* the rows of those results */
    struct trial excused; /* what the baseline leaves unserved at any size */
    const curve *curves;
};

const cJSON *sizing_document(const struct sizing *sizing);

#endif
