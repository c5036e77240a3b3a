#include "policies/deploy/priorities.h"

#include "policies/deploy/lines.h"

#include <inttypes.h>
#include <string.h>

static bool gather(const fsim_host *host, struct priorities *found)
{
    for (size_t i = 0; i < host->census->jobs; i++) {
        int64_t priority = host->survey(host, i)->priority;
        int at = 0;
        while (at < found->count && found->values[at] < priority)
            at++;
        if (at < found->count && found->values[at] == priority)
            continue;
        if (found->count == MOST_PRIORITIES)
            return false;
        memmove(found->values + at + 1, found->values + at,
                (size_t)(found->count++ - at) * sizeof priority);
        found->values[at] = priority;
    }
    return true;
}

struct priorities deploy_priorities(const fsim_host *host)
{
    struct priorities found = {0};
    if (!gather(host, &found)) {
        host->deploy(host, "other",
                     "Slurm gets no lines for the jobs' own priorities: each needs a QOS, and the "
                     "trace has over %d.",
                     MOST_PRIORITIES);
        return (struct priorities){0};
    }
    if (found.count < 2)
        return (struct priorities){0};
    host->declare(host, FSIM_QOS_BY_PRIORITY);
    for (int i = 0; i < found.count; i++) {
        found.qos[i] = deploy_format(host, "priority%" PRId64, found.values[i]);
        deploy_job_qos(host, found.qos[i], true);
    }
    host->deploy(host, "other",
                 "In Slurm, a job of priority N must be submitted to the QOS priorityN.");
    return found;
}

void deploy_ranks(const fsim_host *host, const struct priorities *priorities)
{
    for (int i = 0; i < priorities->count; i++)
        deploy_modify(host, "qos", priorities->qos[i], "Priority=%d", i);
}
