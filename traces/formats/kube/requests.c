#include "traces/formats/kube/requests.h"

#include <math.h>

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
