/* What several modules ask about the trace and the cluster, in `setup`. */
#ifndef POLICIES_SURVEY_H
#define POLICIES_SURVEY_H

#include "fleetsim/policy.h"

#include <string.h>

static inline bool survey_any_job(const fsim_host *host, const void *self,
                                  bool (*holds)(const void *self, const fsim_job *))
{
    for (size_t i = 0; i < host->census->jobs; i++)
        if (holds(self, host->survey(host, i)))
            return true;
    return false;
}

/* For a module that goes by priority. It cannot act, if no two jobs differ in that. */
static inline void survey_priorities(const fsim_host *host)
{
    host->declare(host, FSIM_READS_PRIORITY);
    int64_t first = host->census->jobs ? host->survey(host, 0)->priority : 0;
    for (size_t i = 1; i < host->census->jobs; i++)
        if (host->survey(host, i)->priority != first)
            return;
    host->cannot_act(host, "every job has the same priority; supply a priority column");
}

/* A job that names no partition may use any node. */
static inline bool node_serves(const fsim_node *node, const char *partition)
{
    for (int i = 0; i < node->partition_count; i++)
        if (!strcmp(node->partitions[i], partition))
            return true;
    return !node->partition_count || !*partition;
}

/* One GPU at least. */
static inline fsim_gpus survey_largest_node(const fsim_host *host)
{
    int largest = 1;
    for (int i = 0; i < host->census->nodes; i++)
        largest = host->node(host, i)->gpus > largest ? host->node(host, i)->gpus : largest;
    return largest * FSIM_GPU;
}

/* As many as the job states, or else the fewest that hold `gpus`. */
static inline int64_t nodes_needed(const fsim_job *job, fsim_gpus gpus, fsim_gpus largest_node)
{
    return job->nodes ? job->nodes : gpus ? (gpus - 1) / largest_node + 1 : 1;
}

/* -1 if no job is in it. */
static inline int survey_partition(const fsim_host *host, const char *name)
{
    int at = host->census->partitions - 1;
    while (at >= 0 && strcmp(host->partition_name(host, at), name) != 0)
        at--;
    return at;
}

/* The count of a list such as "urgent/train"; -1, with the error set, if it names others. */
static inline int survey_partitions(const fsim_host *host, const char *list, const int **partitions)
{
    size_t size = strlen(list) + 1;
    char *rest = memcpy(host->allocate(host, size, 1), list, size);
    int *found = host->allocate(host, size, sizeof(int));
    int count = 0;
    for (*partitions = found; *list && rest; count++) {
        const char *name = strsep(&rest, "/");
        found[count] = survey_partition(host, name);
        if (found[count] < 0) {
            host->reject(host, "no job is in the partition '%s'", name);
            return -1;
        }
    }
    return count;
}

#endif
