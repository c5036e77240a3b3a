#include "traces/formats/kube/requests.h"

#include <math.h>
#include <string.h>

static const double MOST_REQUESTED[RESOURCE_COUNT] = {1e6, 1e18, 1e6};

enum resource resource_named(const char *name, const struct gpu_resource *gpu)
{
    return gpu->is_gpu               ? RESOURCE_GPUS
           : !strcmp(name, "cpu")    ? RESOURCE_CPUS
           : !strcmp(name, "memory") ? RESOURCE_BYTES
                                     : RESOURCE_COUNT;
}

bool request_is_sound(enum resource resource, double amount)
{
    return amount >= 0 && amount <= MOST_REQUESTED[resource] &&
           (resource != RESOURCE_GPUS || amount == floor(amount));
}

double request_of_pod(const struct container *containers, enum resource resource,
                      struct request_doubts *doubts)
{
    double sums[CONTAINER_KIND_COUNT] = {0};
    double largest_init = 0;
    for (const struct container *each = containers; each; each = each->next) {
        sums[each->kind] += each->requests[resource];
        if (each->kind == CONTAINER_INIT || each->kind == CONTAINER_UNTOLD)
            largest_init = fmax(largest_init, each->requests[resource]);
    }
    double running = sums[CONTAINER_MAIN] + sums[CONTAINER_SIDECAR];
    double least = fmax(running, largest_init);
    doubts->of_kind |= running + sums[CONTAINER_UNTOLD] > least;
    doubts->of_order |= sums[CONTAINER_SIDECAR] + largest_init > least;
    double request = least + sums[CONTAINER_OVERHEAD];
    return request > 0 ? request : (double)NAN;
}
