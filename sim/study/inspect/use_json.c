#include "study/inspect/use.h"

static const char *const KEYS[USE_FIRST_SIGNAL] = {
    [USE_JOBS] = "jobs",
    [USE_GPU_HOURS] = "gpu_hours",
    [USE_SHARE] = "share",
    [USE_UNREQUESTED_HOURS] = "unrequested_gpu_hours",
    [USE_MEASURED_HOURS] = "measured_gpu_hours",
    [USE_COVERAGE] = "coverage",
    [USE_BUSY_HOURS] = "busy_gpu_hours",
    [USE_IDLE_HOURS] = "idle_gpu_hours",
    [USE_BUSY] = "busy",
    [USE_GPUS_USED] = "gpus_used",
    [USE_GPU_MEM_GB] = "gpu_mem_gb",
    [USE_GPU_MEMORY] = "gpu_memory_used",
    [USE_HOST_MEMORY] = "host_memory_used",
    [USE_TIME_LIMIT] = "time_limit_used",
    [USE_WAIT_JOBS] = "jobs",
    [USE_WAIT_MEAN] = "mean",
    [USE_WAIT_P50] = "p50",
    [USE_WAIT_P95] = "p95",
    [USE_WAIT_P99] = "p99",
    [USE_WAIT_MAX] = "max",
};

static void put_range(const double *figures, enum use_figure first, enum use_figure last,
                      cJSON *object)
{
    for (enum use_figure figure = first; figure <= last; figure++)
        json_add_number(object, KEYS[figure], figures[figure]);
}

static void put_group(const struct use_result *group, cJSON *object)
{
    put_range(group->figures, USE_JOBS, USE_TIME_LIMIT, object);
    put_range(group->jobs_with, USE_GPUS_USED, USE_TIME_LIMIT,
              json_add_object(object, "jobs_with"));
    cJSON *signals = json_add_object(object, "signals");
    for (int i = 0; i < MEASURED_COUNT; i++)
        if (!isnan(group->figures[USE_FIRST_SIGNAL + i]))
            json_add_number(signals, FIGURE_NAMES[FIRST_MEASURED + i],
                            group->figures[USE_FIRST_SIGNAL + i]);
    put_range(group->figures, USE_WAIT_JOBS, USE_WAIT_MAX, json_add_object(object, "wait"));
}

static void put_holder(const struct idle_holder *holder, cJSON *entry)
{
    json_add_text(entry, "job_id", holder->job_id);
    json_add_text(entry, "name", holder->name);
    json_add_text(entry, "user", holder->user);
    json_add_text(entry, "team", holder->team);
    json_add_text(entry, "partition", holder->partition);
    json_add_text(entry, "class", CLASS_NAMES[holder->job_class]);
    json_add_number(entry, "gpus", holder->gpus);
    json_add_number(entry, "duration", holder->duration);
    json_add_number(entry, "busy", holder->busy);
    json_add_number(entry, "idle_gpu_hours", holder->idle_gpu_hours);
    json_add_text(entry, "cause", holder->cause);
    json_add_text(entry, "next_time", holder->next_time);
}

void recorded_use_put(const struct recorded_use *use, cJSON *object)
{
    put_group(&use->overall, json_add_object(object, "overall"));
    for (enum dimension by = 0; by < DIMENSIONS; by++) {
        cJSON *groups =
            json_add_object(object, by == BY_OUTCOME ? "by_outcome" : DIMENSION_NAMES[by]);
        for (size_t i = 0; i < use->groups[by].count; i++)
            put_group(&use->groups[by].items[i],
                      json_add_object(groups, use->groups[by].items[i].name));
    }
    cJSON *holders = json_add_array(object, "idle_holders");
    for (size_t i = 0; i < use->holders.count; i++)
        put_holder(&use->holders.items[i], json_add_object(holders, NULL));
}
