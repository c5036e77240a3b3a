/* Slurm's lists of resources: cpu=8,gres/gpu=2,gres/gpu:a100=2,mem=64G. */
#ifndef TRACES_FORMATS_SACCT_TRES_H
#define TRACES_FORMATS_SACCT_TRES_H

#include "cluster/catalogue.h"

enum { MOST_TYPE_BYTES = 128 };

#define BYTES_PER_MB 1048576.0
#define MB_PER_GB 1024.0

/* NAN where the list says nothing. */
struct tres {
    double cpus, nodes;
    double memory; /* in MB where it is an allocation, and in bytes where it is a step's usage */
    double gpu_util, gpu_memory_bytes;
    double shards, mps;
    double gpus;                /* whole ones, or slices of the profile `type`; 0 if none */
    char type[MOST_TYPE_BYTES]; /* several are joined by '/'; empty unless every GPU has one */
    bool mixed_slices;          /* of several sizes: `gpus` is their sum in the smallest size */
};

enum tres_kind { TRES_ALLOCATION, TRES_USAGE };

bool tres_parse(const struct catalogue *catalogue, const char *text, enum tres_kind kind,
                struct tres *tres, fsim_error *error);

/* AllocGRES, as in nic:3,gpu:a100:6. */
bool tres_parse_gres(const struct catalogue *catalogue, const char *text, struct tres *tres,
                     fsim_error *error);

/* A number with K, M, G, T or P for powers of 1024, divided by `unit`; one without is as it
 * stands. sacct's "?" gives NAN. False for anything else, and for what is negative or absurd. */
bool tres_amount(const char *text, size_t length, double unit, double *amount);

#endif
