#include "traces/formats/csv/fields.h"

#include "traces/table/dialect.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

static const char BEFORE_NAME[] = "#_ ([";

#define FIGURE(figure) (FIELD_FIRST_FIGURE + FIGURE_##figure)
#define TEXT(column) (FIELD_FIRST_TEXT + TEXT_##column)

const struct field_spec FIELDS[] = {
    [FIELD_ID] = {"job_id", KIND_TEXT, 0, "id job jid job_number job_no"},
    [FIELD_SUBMIT] =
        {"submit", KIND_INSTANT, MEASURE_SECONDS,
         "submit_time submission_time submitted submitted_time submitted_at submission "
         "submit_date submit_ts time_submit arrival arrival_time queued_at"},
    [FIELD_ELIGIBLE] = {"eligible", KIND_INSTANT, MEASURE_SECONDS,
                        "eligible_time eligible_at time_eligible"},
    [FIELD_START] = {"start", KIND_INSTANT, MEASURE_SECONDS,
                     "start_time started started_at start_date start_ts time_start"},
    [FIELD_DURATION] = {"duration", KIND_QUANTITY, MEASURE_SECONDS,
                        "run_time running_time elapsed elapsed_time execution_time exec_time "
                        "job_duration"},
    [FIELD_TIME_LIMIT] = {"time_limit", KIND_QUANTITY, MEASURE_SECONDS,
                          "requested_time req_time requested_wall_time req_wall_time "
                          "wall_time_limit wall_limit max_run_time wall_time"},
    [FIELD_GPUS] = {"gpus", KIND_QUANTITY, MEASURE_COUNT,
                    "gpu num_gpu num_gpus gpu_num n_gpu n_gpus gpu_count number_of_gpus "
                    "total_gpus"},
    [FIELD_NODES] = {"nodes", KIND_QUANTITY, MEASURE_COUNT,
                     "num_nodes num_node node_num n_nodes node_count number_of_nodes"},
    [FIELD_GPU_MODEL] = {"gpu_model", KIND_TEXT, 0, "gpu_type"},
    [FIELD_USER] = {"user", KIND_TEXT, 0, "user_name user_id uid owner"},
    [FIELD_TEAM] = {"team", KIND_TEXT, 0, "account vc tenant project namespace group"},
    [FIELD_PARTITION] = {"partition", KIND_TEXT, 0, "partition_name queue_name"},
    [FIELD_CLASS] = {"class", KIND_TEXT, 0, NULL},
    [FIELD_PRIORITY] = {"priority", KIND_QUANTITY, MEASURE_COUNT, "prio"},
    [FIELD_PREEMPTIBLE] = {"preemptible", KIND_TRUTH, 0, "preemptable"},
    [FIELD_STATE] = {"state", KIND_TEXT, 0, "status job_state job_status"},
    [FIELD_UNFINISHED] = {"unfinished", KIND_TRUTH, 0, NULL},
    [FIGURE(CPUS)] = {"cpus", KIND_QUANTITY, MEASURE_COUNT,
                      "num_cpus num_cpu cpu_num n_cpus cpu_count cores cpu_cores"},
    [FIGURE(MEM_GB)] = {"mem_gb", KIND_QUANTITY, MEASURE_GB, "mem memory ram"},
    [FIGURE(CHECKPOINT)] = {"checkpoint", KIND_QUANTITY, MEASURE_SECONDS, "checkpoint_interval"},
    [FIGURE(GPUS_REQUESTED)] = {"gpus_requested", KIND_QUANTITY, MEASURE_COUNT,
                                "requested_gpus req_gpus"},
    [FIGURE(QUEUED_UNTIL)] = {"queued_until", KIND_INSTANT, MEASURE_SECONDS, NULL},
    [FIGURE(ARRAY_TASK)] = {"array_task", KIND_QUANTITY, MEASURE_COUNT, "array_task_id"},
    [FIGURE(ARRAY_THROTTLE)] = {"array_throttle", KIND_QUANTITY, MEASURE_COUNT, NULL},
    [FIGURE(NICE)] = {"nice", KIND_QUANTITY, MEASURE_COUNT, NULL},
    [FIGURE(SWITCHES)] = {"switches", KIND_QUANTITY, MEASURE_COUNT, NULL},
    [FIGURE(SWITCH_WAIT)] = {"switch_wait", KIND_QUANTITY, MEASURE_SECONDS, NULL},
    [FIGURE(SEGMENT_SIZE)] = {"segment_size", KIND_QUANTITY, MEASURE_COUNT, NULL},
    [FIGURE(GPU_UTIL)] = {"gpu_util", KIND_QUANTITY, MEASURE_PERCENT,
                          "gpu_utilization gpu_utilisation avg_gpu_util mean_gpu_util "
                          "gpu_util_avg gpu_util_mean"},
    [FIGURE(SM_ACTIVE)] = {"sm_active", KIND_QUANTITY, MEASURE_PERCENT, "sm_activity"},
    [FIGURE(MEM_BW)] = {"mem_bw", KIND_QUANTITY, MEASURE_PERCENT, "dram_active"},
    [FIGURE(TENSOR_ACTIVE)] = {"tensor_active", KIND_QUANTITY, MEASURE_PERCENT, NULL},
    [FIGURE(MFU)] = {"mfu", KIND_QUANTITY, MEASURE_PERCENT, NULL},
    [FIGURE(CPU_UTIL)] = {"cpu_util", KIND_QUANTITY, MEASURE_PERCENT,
                          "cpu_utilization cpu_utilisation"},
    [FIGURE(IO_WAIT)] = {"io_wait", KIND_QUANTITY, MEASURE_PERCENT, NULL},
    [FIGURE(GPU_UTIL_PEAK)] = {"gpu_util_peak", KIND_QUANTITY, MEASURE_PERCENT,
                               "peak_gpu_util max_gpu_util gpu_util_max"},
    [FIGURE(GPU_MEM_GB)] = {"gpu_mem_gb", KIND_QUANTITY, MEASURE_GB, "gpu_mem gpu_memory"},
    [FIGURE(GPUS_USED)] = {"gpus_used", KIND_QUANTITY, MEASURE_COUNT, "used_gpus"},
    [FIGURE(MEM_USED_GB)] = {"mem_used_gb", KIND_QUANTITY, MEASURE_GB, NULL},
    [FIELD_IDLE] = {"idle", KIND_TEXT, 0, NULL},
    [FIELD_IDLE_KNOWN] = {"idle_known", KIND_TRUTH, 0, NULL},
    [TEXT(NODE_LIST)] = {"node_list", KIND_TEXT, 0, "host_list"},
    [TEXT(NAME)] = {"name", KIND_TEXT, 0, "job_name"},
    [TEXT(QOS)] = {"qos", KIND_TEXT, 0, NULL},
    [TEXT(RAW_ID)] = {"raw_id", KIND_TEXT, 0, "job_id_raw"},
    [TEXT(STARTS_WITH)] = {"starts_with", KIND_TEXT, 0, NULL},
    [TEXT(PREVIOUS_ATTEMPT)] = {"previous_attempt", KIND_TEXT, 0, NULL},
    [TEXT(DEPENDENCY)] = {"dependency", KIND_TEXT, 0, NULL},
    [TEXT(ARRAY_JOB)] = {"array_job", KIND_TEXT, 0, "array_job_id"},
    [TEXT(PARTITIONS)] = {"partitions", KIND_TEXT, 0, NULL},
    [TEXT(CONSTRAINT)] = {"constraint", KIND_TEXT, 0, NULL},
    [TEXT(REQUIRED_NODES)] = {"required_node_list", KIND_TEXT, 0, NULL},
    [TEXT(EXCLUDED_NODES)] = {"excluded_node_list", KIND_TEXT, 0, NULL},
    [TEXT(RESERVATION)] = {"reservation", KIND_TEXT, 0, NULL},
    [FIELD_POOL_SIZE] = {"pool_size", KIND_QUANTITY, MEASURE_COUNT, NULL},
    [FIELD_SWF_CLOCK] = {"swf_clock", KIND_TEXT, 0, NULL},
    [FIELD_SYNTHETIC] = {"synthetic", KIND_TRUTH, 0, NULL},
    [FIELD_TRACE_FORMAT] = {"trace_format", KIND_TEXT, 0, NULL},
    [FIELD_END] = {"end", KIND_INSTANT, MEASURE_SECONDS,
                   "end_time ended ended_at end_date end_ts time_end finish finish_time "
                   "finished_at completion_time"},
    [FIELD_WAIT] = {"wait", KIND_QUANTITY, MEASURE_SECONDS, "wait_time waiting_time"},
};

static int rank_in(const struct field_spec *spec, const char *name)
{
    int initial = tolower((unsigned char)name[strspn(name, BEFORE_NAME)]);
    if (*spec->name == initial && column_names_match(spec->name, name))
        return 0;
    int rank = 1;
    for (const char *at = spec->synonyms; at && *at; rank++) {
        char synonym[LONGEST_NAME] = "";
        size_t length = strcspn(at, " ");
        if (*at == initial && column_names_match(memcpy(synonym, at, length), name))
            return rank;
        at += length + (at[length] == ' ');
    }
    return -1;
}

/* Splits "Run time (min)", run_time_min or RunTimeMin into the stem and its last word. */
static double split_unit(const char *name, enum measure measure, char stem[LONGEST_NAME])
{
    if (snprintf(stem, LONGEST_NAME, "%s", name) >= LONGEST_NAME)
        return 0;
    size_t end = strlen(stem);
    while (end && !isalnum((unsigned char)stem[end - 1]) && stem[end - 1] != '%')
        stem[--end] = '\0';
    for (size_t at = 1; at < end; at++) {
        unsigned char before = (unsigned char)stem[at - 1];
        bool begins_word =
            !isalnum(before) || (islower(before) && isupper((unsigned char)stem[at]));
        double unit = begins_word ? unit_size(measure, stem + at) : 0;
        if (unit > 0) {
            stem[at] = '\0';
            return unit;
        }
    }
    return 0;
}

double heading_unit(const char *name, enum measure measure)
{
    char stem[LONGEST_NAME];
    return split_unit(name, measure, stem);
}

struct heading heading_read(const char *name)
{
    if (!isalpha((unsigned char)name[strspn(name, BEFORE_NAME)]))
        return (struct heading){.field = -1};
    for (int field = 0; field < FIELD_COUNT; field++) {
        int rank = rank_in(&FIELDS[field], name);
        if (rank >= 0)
            return (struct heading){field, rank, !rank && FIELDS[field].measure == MEASURE_GB};
    }
    for (enum measure measure = MEASURE_SECONDS; measure <= MEASURE_PERCENT; measure++) {
        char stem[LONGEST_NAME];
        double unit = split_unit(name, measure, stem);
        for (int field = 0; unit > 0 && field < FIELD_COUNT; field++) {
            int rank = FIELDS[field].measure == measure ? rank_in(&FIELDS[field], stem) : -1;
            if (rank >= 0)
                return (struct heading){field, rank + 1, unit};
        }
    }
    return (struct heading){.field = -1};
}
