/* Which GPU of its node a job gets, and the time that turning it whole or carved takes. */
#ifndef ENGINE_RESOURCE_GPU_INDEX_H
#define ENGINE_RESOURCE_GPU_INDEX_H

#include "engine/resource/availability.h"

struct gpu {
    bool converted; /* since it last stood empty */
    bool busy;      /* held whole */
    bool carved;    /* on demand */
};

struct devices {
    struct site *site;
    const struct view *real, *open;
    struct gpu *gpus;    /* NULL where GPUs have no indexes */
    fsim_time *ready_at; /* of those that were converted */
    bool splits;
};

/* The GPUs that one job was given. */
struct gpu_grant {
    fsim_time at;
    VECTOR(int) devices; /* of its pieces' whole GPUs, in order */
    int reconfiguring;   /* how many are down until it can begin */
};

/* Gives the GPUs indexes. Without this call, the others do nothing. */
void devices_name(struct devices *devices);

/* How long these pieces would wait for their GPUs, if they were placed now. */
fsim_time devices_delay(const struct devices *devices, const piece_list *pieces, fsim_time now);

/* Names the pieces' GPUs, before the views take them. Gives the time at which they are ready. */
fsim_time devices_take(struct devices *devices, const piece_list *pieces, struct gpu_grant *grant,
                       fsim_time now);

/* After the views have got the pieces back. A GPU that this empties is ready, even if an outage has
 * cut its reconfiguring short. */
void devices_give(struct devices *devices, const piece_list *pieces, const struct gpu_grant *grant);

#endif
