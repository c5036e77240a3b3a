/* Alibaba's PAI trace of 2020, as its tables have it. A job has tasks, and a task has instances. */
#ifndef TRACES_FORMATS_PAI_TABLES_H
#define TRACES_FORMATS_PAI_TABLES_H

#include "traces/reader.h"

struct pai_mean {
    double sum;
    size_t count;
};

/* Amounts are for each instance; CPUs and GPUs are in percent of one. NAN is unknown. */
struct pai_task {
    bool listed; /* in the table of tasks, and not only named by a sensor */
    int next;    /* of the same job, or -1 */
    int gpu_model;
    double instances, start, end, cpu, mem_gb, gpu;
    size_t sensor_rows;
    struct pai_mean cpu_use, gpu_use, mem_use, gpu_mem_use; /* memory is of each peak */
    double gpu_mem_gb;
};

struct pai_job {
    bool listed;
    int first_task; /* or -1 */
    int user, state;
    double submit, end;
};

enum pai_table { PAI_JOBS, PAI_TASKS, PAI_SENSORS, PAI_TABLE_COUNT };

struct pai {
    bool was_read[PAI_TABLE_COUNT];
    struct names *job_names, *task_keys; /* numbered as `jobs` and `tasks` */
    VECTOR(struct pai_job) jobs;
    VECTOR(struct pai_task) tasks;
    VECTOR(int) order; /* the listed jobs, as their table has them */
    text_buffer key;
};

/* The reader's last step: joins the tables into the trace's jobs. */
bool pai_join(struct reading *reading, fsim_error *error);

#endif
