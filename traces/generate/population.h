/* Who works at the made-up site, and what they run. Every figure is invented. */
#ifndef TRACES_GENERATE_POPULATION_H
#define TRACES_GENERATE_POPULATION_H

#include "fleetsim/types.h"

enum { NODE_GPUS = 8, NODE_CPUS = 128, NODE_MEM_GB = 1024, SIZE_STEPS = 7 };

enum work { DEBUGGING, SWEEP, TRAINING, GANG, NOTEBOOK, SERVICE, WORK_COUNT };

#define LARGE_PARTITION "large" /* of the jobs that take whole nodes */

struct range {
    double low, high;
};

struct work_kind {
    const char *name;
    fsim_class job_class;
    double size_weights[SIZE_STEPS]; /* of 1, 2, 4, ... GPUs */
    double median_hours, sigma;      /* durations are log-normal, up to the longest */
    double longest_hours;
    double mean_copies;     /* submitted together */
    double office_bias;     /* 0 comes evenly, 1 in office hours alone */
    double kernel_share;    /* mean share of its active time in which a kernel runs */
    struct range width;     /* share of the GPU that a kernel fills */
    struct range memory_gb; /* peak, on each GPU */
    double checkpoint_hours;
};

struct site_team {
    const char *name, *parent;
    int shares;
    double floor;            /* share of the GPUs */
    double burstiness;       /* sigma of the log of its daily demand */
    double work[WORK_COUNT]; /* percent of all the site's GPU-hours */
    enum work campaign;      /* what it runs in its campaigns, if it has any */
};

/* The first teams take turns at a campaign, such as a model to train or a paper's experiments,
 * which lasts some days. The campaigns are the rest of the site's GPU-hours, in percent. */
enum { TEAM_COUNT = 6, CAMPAIGN_TEAMS = 3, CAMPAIGN_WORK = 15 };
enum { SHORTEST_CAMPAIGN = 2, LONGEST_CAMPAIGN = 6 };

extern const struct work_kind WORK_KINDS[WORK_COUNT];
extern const struct site_team SITE_TEAMS[TEAM_COUNT];

#endif
