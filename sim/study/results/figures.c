#include "study/results/figures.h"

#include <string.h>

double installed_gpu_hours(const struct totals *totals, fsim_span window)
{
    return gpus_as_number(totals->installed) * time_in_hours(window.to - window.from);
}

double figure_of_group(const struct group *group, enum headline figure)
{
    size_t started = group->counts[COUNT_STARTED];
    if (!started && figure <= HEADLINE_BOUNDED_SLOWDOWN)
        return NAN;
    switch (figure) {
    case HEADLINE_WAIT_MEAN:
        return group_mean_wait(group);
    case HEADLINE_WAIT_P50:
    case HEADLINE_WAIT_P95:
    case HEADLINE_WAIT_P99:
        return time_in_seconds(group->percentiles[figure - HEADLINE_WAIT_P50]);
    case HEADLINE_WAIT_MAX:
        return time_in_seconds(group->longest_wait);
    case HEADLINE_SUBMIT_TO_END:
        return group->submit_to_end / (double)started / (double)FSIM_SECOND;
    case HEADLINE_BOUNDED_SLOWDOWN:
        return group->slowdown_sum / (double)started;
    case HEADLINE_UNSERVED:
        return group->unserved_gpu_hours;
    case HEADLINE_EVICTIONS:
        return (double)group->counts[COUNT_EVICTIONS];
    case HEADLINE_INTERRUPTIONS:
        return (double)group->counts[COUNT_INTERRUPTIONS];
    case HEADLINE_LOST:
        return group->ledger[LEDGER_LOST];
    default:
        return NAN;
    }
}

static double gpu_hours_behind(const struct totals *totals, enum headline share)
{
    const double *ledger = totals->ledger;
    switch (share) {
    case HEADLINE_ALLOCATION:
        return ledger_allocated(ledger);
    case HEADLINE_UTILIZATION:
        return totals->measured ? ledger[LEDGER_BUSY] : (double)NAN;
    case HEADLINE_UTILIZATION_MAX:
        return ledger[LEDGER_BUSY] + ledger[LEDGER_UNMEASURED];
    case HEADLINE_FRAGMENTATION:
        return ledger[LEDGER_FREE_FRAGMENTATION];
    default:
        return totals->stranded_gpu_hours;
    }
}

double figure_of_totals(const struct totals *totals, fsim_span window, enum headline figure)
{
    if (figure >= HEADLINE_WAIT_MEAN)
        return figure_of_group(&totals->all, figure);
    double installed = installed_gpu_hours(totals, window);
    double share = installed > 0 ? gpu_hours_behind(totals, figure) / installed : (double)NAN;
    return share > 1 ? 1 : share; /* by rounding alone */
}

const cJSON *figure_at(const cJSON *object, const char *path)
{
    const cJSON *child;
    cJSON_ArrayForEach (child, object) {
        if (!child->string || !text_starts_with(path, child->string))
            continue;
        const char *rest = path + strlen(child->string);
        const cJSON *found = *rest == '.' ? figure_at(child, rest + 1) : NULL;
        if (found || !*rest)
            return found ? found : child;
    }
    return NULL;
}

double figure_number(const cJSON *object, const char *path)
{
    const cJSON *item = figure_at(object, path);
    return cJSON_IsNumber(item) ? item->valuedouble : (double)NAN;
}
