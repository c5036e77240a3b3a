#include "traces/telemetry/gpu_indexes.h"

#include <stdlib.h>
#include <string.h>

/* A cell is "0,2-3" or Slurm's "gpu:3(IDX:0,2-3)": one list for all the job's nodes, or one for
 * each with ';' between. */
const char *indexes_of(const struct trace *trace, int column, const struct run *run)
{
    if (column < 0)
        return NULL;
    const char *list = trace_text(trace, run->job, column);
    for (int node = strchr(list, ';') ? run->node : 0; list && node > 0; node--)
        list = strchr(list, ';') ? strchr(list, ';') + 1 : NULL;
    const char *mark = list ? memmem(list, strcspn(list, ";"), "IDX:", 4) : NULL;
    list = mark ? mark + 4 : list ? list + strspn(list, " [") : NULL;
    return list && *list >= '0' && *list <= '9' ? list : NULL;
}

bool indexes_hold(const char *list, long index)
{
    for (char *end; *list >= '0' && *list <= '9'; list = end + strspn(end, ", ")) {
        long first = strtol(list, &end, 10);
        long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        if (index >= first && index <= last)
            return true;
    }
    return false;
}
