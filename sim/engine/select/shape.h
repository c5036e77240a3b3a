/* Jobs that are placed alike share a shape: the ways to serve them, worked out once. */
#ifndef ENGINE_SELECT_SHAPE_H
#define ENGINE_SELECT_SHAPE_H

#include "base/guard.h"
#include "base/limits.h"
#include "engine/resource/allocation.h"
#include "engine/resource/inventory.h"
#include "engine/workload/confinement.h"

enum { MAX_OPTIONS = 64 };

/* Bit n stands for a shape's option n. */
typedef uint64_t option_mask;

/* Whether an option fitted a view, and how the view stood then. */
struct memo {
    bool known, fits;
    uint64_t changes, growths;
};

/* In this cycle, a job of that length or more starts no sooner than `time`. */
struct start_bound {
    fsim_time length, time;
};

/* One way to serve a job, on one GPU model. */
struct option {
    const struct node_group *set;
    fsim_gpus gpus;
    int model; /* -1 for a job with no GPUs */
    int rank;  /* the lower is preferred; the placer's cost decides between equals */
    int offer; /* or -1 */
    /* The needs of its nodes. A scattered option has one small need for each GPU, and a node
     * takes as many of those as it can. */
    struct need large, small;
    int large_count, small_count;
    bool scatters, insists;
    const struct enclosure *enclosure; /* or NULL */
    double
        kernel_scale; /* the speed of the model that its jobs were recorded on, over this one's */
    bool counting_decides; /* the placer takes any legal placement */
    int only_node;         /* where the placer has no choice to make; otherwise -1 */
    struct memo memos[2];  /* for the real and the open view */

    VECTOR(struct start_bound) start_bounds;
    uint64_t start_bounds_stamp;

    int fewest_nodes;
    int fewest_domains[MAX_LEVELS]; /* that could hold it on the empty cluster */
    /* What the placer gives it there; set if it insists. */
    int tightest_nodes, tightest_domains[MAX_LEVELS];
};

/* A node that cannot take this is of no use to the option. */
static inline const struct need *option_least_need(const struct option *option)
{
    return option->small_count ? &option->small : &option->large;
}

/* For the modules' gates. */
static inline fsim_ask option_ask(const struct option *option)
{
    return (fsim_ask){option->gpus, option->model};
}

struct shape {
    int number;
    int partition; /* in which it waits its turn; past the trace's, the queues of reservations */
    const struct confinement *confinement;
    fsim_time gives_in; /* how long its jobs hold out for their enclosure; or FSIM_NEVER */
    fsim_gpus ask;      /* what it counts as asking for while it waits */
    const struct node_group *asked;  /* the nodes that its request allows */
    const struct node_group *usable; /* with those of other models, if it was offered any */
    VECTOR(struct option) options;   /* only those that fit the empty cluster */
    const char *cause;               /* why there are none */

    /* Over all its jobs so far. */
    fsim_time longest_restart;
    bool has_deadlines;

    struct shape_range *range; /* whose groups it shares; NULL if it has its own */
    struct request_group *groups;
    struct equiv_class *only_class; /* where the stack tells no jobs of a shape apart */
    struct equiv_class *claim_class;
};

/* Shapes that differ only in their CPUs and memory, and not by much. None of them fits where
 * `least` does not, and all fit where `most` does. No job has either of these two shapes. */
struct shape_range {
    struct shape least, most;
    size_t shapes;
};

static inline option_mask shape_option_bit(const struct shape *shape, const struct option *option)
{
    return bit_at((int)(option - shape->options.items));
}

#endif
