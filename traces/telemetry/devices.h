/* The GPUs and MIG slices that telemetry speaks of, each under one number however it is named. */
#ifndef TRACES_TELEMETRY_DEVICES_H
#define TRACES_TELEMETRY_DEVICES_H

#include "base/names.h"

/* As one series or row names it. What it does not say is "". */
struct device_name {
    int host;                  /* of job_index.h; -1 if none is named */
    int label;                 /* of job_index.h; it tells apart samples that name no GPU */
    const char *uuid, *index;  /* of the GPU; a slice carries its parent's */
    const char *instance;      /* of a slice */
    const char *profile;       /* of a slice */
    bool pooled;               /* it may be a mean over a job's GPUs, on the host if one is named */
    bool util_holds_for_slice; /* a person's table, and no exporter's false zero */
};

struct device {
    int host;
    int index; /* -1 if unknown */
    bool has_uuid, is_slice, pooled, util_holds_for_slice;
    bool clock_unsure;  /* its times or the trace's lack a zone, and the others have one */
    fsim_gpus fraction; /* of a slice's profile, else 0 */
    fsim_span seen;     /* from its first sample to its last, both included */
};

typedef VECTOR(int) device_numbers;

struct devices {
    struct arena *arena;
    VECTOR(struct device) all;
    VECTOR(device_numbers) by_host;
    struct names *keys;
    device_numbers by_key;
    VECTOR(char) key;
};

struct devices *devices_create(struct arena *arena);

int devices_number(struct devices *devices, const struct device_name *name);

/* Counts the devices of its host and size that have samples within `span`, itself included, up to
 * one more than `most`. */
int devices_count_alike(const struct devices *devices, const struct device *device, fsim_span span,
                        int most);

#endif
