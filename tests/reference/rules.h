/* A stack, as the plain replay reads it. */
#ifndef TESTS_REFERENCE_RULES_H
#define TESTS_REFERENCE_RULES_H

#include "base/text.h"

enum { HOURS_IN_WEEK = 7 * 24 };

enum plain_key { KEY_PRIORITY, KEY_LIMIT, KEY_DURATION, KEY_FAIRSHARE, KEY_TIER, KEY_KINDS };
enum plain_placer { FIRSTFIT, BESTFIT, SPREAD, FGD, TOPOLOGY, ADJACENT };

struct rules {
    enum plain_key keys[KEY_KINDS];
    int key_count;
    text_list tiers; /* partitions, the highest first; with none, the file's tiers hold */
    struct {
        bool on, classic;
        fsim_time half_life, period, max_age;
        double weight, age, size, priority, tres_gpu, bill_cpu, bill_gpu, bill_mem;
    } fair;

    bool strict; /* neither skip nor backfill */
    double depth;
    bool keep, history;
    struct {
        fsim_time interval, window, resolution, release;
        double max_test, max_user, max_array;
        bool whole_nodes;
    } slurm;

    struct {
        bool on;
        fsim_time delay, period;
    } mainpass;

    enum plain_placer placer;
    bool scatters;
    fsim_time patience;

    struct {
        bool on, lends, strict, serving_lends;
        fsim_time reclaim, min_run;
    } floors;
    struct {
        bool site, refuses;
        unsigned classes;
        text_list partitions;
        fsim_time max_wall;
        double max_gpus, user_gpus, user_jobs, large;
        bool large_hours[HOURS_IN_WEEK]; /* from Monday */
    } limits;
    struct {
        bool on, before_lend;
        fsim_time grace, min_run;
    } preempt;
    struct {
        unsigned classes;
        fsim_time idle, max_age;
    } expiry;
    struct {
        unsigned classes;
        bool dynamic;
        double headroom, max_slowdown;
        fsim_time reconfigure;
    } mig;
};

/* From a stack with every default spelled out. Modules that it does not know fail the test. */
struct rules rules_read(struct arena *arena, const char *stack);

#endif
