/* What a job needs of one node, and what it holds there. */
#ifndef ENGINE_RESOURCE_ALLOCATION_H
#define ENGINE_RESOURCE_ALLOCATION_H

#include "base/arena.h"
#include "fleetsim/policy.h"

/* CPUs and gigabytes are counted in millionths. A node that states none has more than enough. */
#define AMOUNT_UNIT 1000000
#define AMOUNT_UNBOUNDED (INT64_C(1) << 61)

/* 0 if unstated. */
static inline int64_t amount_of(double stated)
{
    const double most = 1e9;
    return stated > 0 ? (int64_t)((stated < most ? stated : most) * AMOUNT_UNIT + 0.5) : 0;
}

/* Whole GPUs, or one share, or some slices, or no GPU at all. */
struct need {
    int whole;
    int slices;
    fsim_gpus part;              /* the share, or each slice's fraction */
    const fsim_profile *profile; /* of the slices */
    int profile_number;          /* among its model's */
    bool carves;                 /* a slice may turn a whole GPU into a carved one */
    int64_t cpus, memory;
};

/* A job has a piece on each of its nodes, or one for each of its slices. */
struct piece {
    int node;
    int whole;
    int device; /* of a share or slice; FSIM_FRESH_DEVICE while it stands for any whole GPU */
    int start;  /* of a slice */
    fsim_gpus part;
    const fsim_profile *profile;
    int64_t cpus, memory;
};

typedef VECTOR(struct piece) piece_list;

static inline fsim_gpus piece_gpus(const struct piece *piece)
{
    return piece->whole * FSIM_GPU + piece->part;
}

/* The whole GPUs that it takes away, not counting a named device. */
static inline int piece_whole(const struct piece *piece)
{
    return piece->whole + (piece->part && piece->device < 0);
}

#endif
