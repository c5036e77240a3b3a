/* Stranded GPUs: the free capacity of a node that a typical job could not use (FGD, ATC'23). */
#ifndef ENGINE_RESOURCE_STRANDED_H
#define ENGINE_RESOURCE_STRANDED_H

#include "base/arena.h"

struct view;
struct piece;

/* The jobs that ask one node for the same GPUs. */
struct mix_size {
    fsim_gpus gpus;
    double jobs;
    VECTOR(struct mix_cpus {
        int64_t cpus;
        double jobs;
    })
    by_cpus; /* most first */
};

/* How common each shape of job is. A job of several nodes counts as its largest piece. */
struct mix {
    struct arena *arena;
    fsim_gpus largest_node;
    double jobs;
    VECTOR(struct mix_size) sizes; /* smallest first */
};

struct mix mix_create(struct arena *arena, int largest_node);
void mix_add(struct mix *mix, fsim_gpus gpus, int64_t cpus, int nodes);

/* Summed over the mix's jobs, in fixed-point GPUs, so that equal amounts compare equal.
 * `extra` is a piece to count as placed there too, or NULL. */
double stranded_on(const struct mix *mix, const struct view *view, int node,
                   const struct piece *extra);

#endif
