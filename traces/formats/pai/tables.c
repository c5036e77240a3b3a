#include "traces/formats/pai/tables.h"

#include "base/error.h"
#include "base/limits.h"
#include "traces/table/table.h"

#include <string.h>

/* Far beyond any of its times and amounts. */
static const double LARGEST_TIME = 1e10, LARGEST_AMOUNT = 1e6;

enum { JOB_NAME, TASK_NAME };
enum { JOB_USER = 2, JOB_STATUS, JOB_START, JOB_END };
enum { TASK_INSTANCES = 2, TASK_START = 4, TASK_END, TASK_CPU, TASK_MEM, TASK_GPU, TASK_GPU_TYPE };
enum { SENSOR_CPU = 6, SENSOR_GPU, SENSOR_MEM = 9, SENSOR_GPU_MEM = 11 };

static bool read_number(const struct table *table, size_t column, double most, double *value,
                        fsim_error *error)
{
    const char *cell = table->cells[column];
    struct quantity quantity = {NAN, false};
    bool read = cell_is_missing(cell) ||
                cell_quantity(cell, DECIMAL_POINT, MEASURE_COUNT, &quantity, error);
    if (read && (quantity.value < 0 || quantity.value > most))
        read = error_input(error, "'%.100s' is not between 0 and %g", cell, most);
    *value = quantity.value;
    return read || table_blame(table, column, error);
}

static int job_named(struct reading *reading, const char *name)
{
    struct pai *pai = reading->state;
    int number = names_add(pai->job_names, name);
    if ((size_t)number == pai->jobs.count)
        PUSH(reading->scratch, pai->jobs, (struct pai_job){.first_task = -1});
    return number;
}

static struct pai_task *task_of_row(struct reading *reading, const struct table *table)
{
    struct pai *pai = reading->state;
    int job = job_named(reading, table->cells[JOB_NAME]);
    const char *name = table->cells[TASK_NAME];
    pai->key.count = 0;
    text_append_n(reading->scratch, &pai->key, (const char *)&job, sizeof job);
    text_append_n(reading->scratch, &pai->key, name, strlen(name));
    int number = names_add_n(pai->task_keys, pai->key.items, pai->key.count);
    if ((size_t)number == pai->tasks.count) {
        int *first = &pai->jobs.items[job].first_task;
        PUSH(reading->scratch, pai->tasks, (struct pai_task){.next = *first, .gpu_mem_gb = NAN});
        *first = number;
    }
    return &pai->tasks.items[number];
}

static bool read_job(struct reading *reading, const struct table *table, fsim_error *error)
{
    struct pai *pai = reading->state;
    double submit;
    double end;
    if (!read_number(table, JOB_START, LARGEST_TIME, &submit, error) ||
        !read_number(table, JOB_END, LARGEST_TIME, &end, error))
        return false;
    int number = job_named(reading, table->cells[JOB_NAME]);
    struct pai_job *job = &pai->jobs.items[number];
    if (job->listed) {
        trace_tally(reading->trace, ROW_DROPPED, "job listed twice", 0);
        return true;
    }
    job->listed = true;
    job->user = names_add(reading->trace->users, table->cells[JOB_USER]);
    job->state = names_add(reading->trace->states, table->cells[JOB_STATUS]);
    job->submit = submit;
    job->end = end;
    PUSH(reading->scratch, pai->order, number);
    return true;
}

static bool read_task(struct reading *reading, const struct table *table, fsim_error *error)
{
    struct pai_task *task = task_of_row(reading, table);
    if (task->listed) {
        trace_tally(reading->trace, ROW_DROPPED, "task listed twice", 0);
        return true;
    }
    task->gpu_model = names_add(reading->trace->gpu_models, table->cells[TASK_GPU_TYPE]);
    task->listed = read_number(table, TASK_INSTANCES, LARGEST_AMOUNT, &task->instances, error) &&
                   read_number(table, TASK_START, LARGEST_TIME, &task->start, error) &&
                   read_number(table, TASK_END, LARGEST_TIME, &task->end, error) &&
                   read_number(table, TASK_CPU, LARGEST_AMOUNT, &task->cpu, error) &&
                   read_number(table, TASK_MEM, LARGEST_AMOUNT, &task->mem_gb, error) &&
                   read_number(table, TASK_GPU, LARGEST_AMOUNT, &task->gpu, error);
    return task->listed;
}

static void add_to_mean(struct pai_mean *mean, double value)
{
    if (!isnan(value))
        *mean = (struct pai_mean){mean->sum + value, mean->count + 1};
}

static bool read_sensor(struct reading *reading, const struct table *table, fsim_error *error)
{
    double cpu;
    double gpu;
    double mem_gb;
    double gpu_mem_gb;
    if (!read_number(table, SENSOR_CPU, LARGEST_AMOUNT, &cpu, error) ||
        !read_number(table, SENSOR_GPU, LARGEST_AMOUNT, &gpu, error) ||
        !read_number(table, SENSOR_MEM, LARGEST_AMOUNT, &mem_gb, error) ||
        !read_number(table, SENSOR_GPU_MEM, LARGEST_AMOUNT, &gpu_mem_gb, error))
        return false;
    struct pai_task *task = task_of_row(reading, table);
    task->sensor_rows++;
    add_to_mean(&task->cpu_use, cpu);
    add_to_mean(&task->gpu_use, gpu);
    add_to_mean(&task->mem_use, mem_gb);
    add_to_mean(&task->gpu_mem_use, gpu_mem_gb);
    task->gpu_mem_gb = fmax(task->gpu_mem_gb, gpu_mem_gb);
    return true;
}

static const struct {
    const char *name, *columns;
    bool (*read_row)(struct reading *reading, const struct table *table, fsim_error *error);
} TABLES[PAI_TABLE_COUNT] = {
    [PAI_JOBS] = {"pai_job_table", "job_name,inst_id,user,status,start_time,end_time", read_job},
    [PAI_TASKS] = {"pai_task_table",
                   "job_name,task_name,inst_num,status,start_time,end_time,plan_cpu,plan_mem,"
                   "plan_gpu,gpu_type",
                   read_task},
    [PAI_SENSORS] = {"pai_sensor_table",
                     "job_name,task_name,worker_name,inst_id,machine,gpu_name,cpu_usage,"
                     "gpu_wrk_util,avg_mem,max_mem,avg_gpu_wrk_mem,max_gpu_wrk_mem,read,write,"
                     "read_count,write_count",
                     read_sensor},
};

/* The tables have no header, so only a file's name tells which it is. -1 if none. */
static int table_at(const char *path)
{
    const char *slash = strrchr(path, '/');
    for (int i = 0; i < PAI_TABLE_COUNT; i++)
        if (text_starts_with(slash ? slash + 1 : path, TABLES[i].name) &&
            !text_ends_with(path, ".header"))
            return i;
    return -1;
}

static bool pai_detect(const struct reading *reading, const char *path, const char *head)
{
    (void)reading;
    (void)head;
    return table_at(path) >= 0;
}

static bool read_table(struct reading *reading, struct input *input, int which, fsim_error *error)
{
    const struct pai *pai = reading->state;
    struct dialect_hint hint = {text_split(reading->file_scratch, TABLES[which].columns, ',')};
    struct table *table = table_open(reading->file_scratch, input, &hint, error);
    if (!table)
        return false;
    for (enum table_step step; (step = table_next(table, error)) != TABLE_END;) {
        if (pai->jobs.count > MAX_JOBS)
            return trace_refuse_size(error);
        if (step == TABLE_ROW && TABLES[which].read_row(reading, table, error))
            continue;
        if (step == TABLE_FAILED || !reading_bad_row(reading, input, error))
            return false;
    }
    return true;
}

static bool pai_read(struct reading *reading, struct input *input, fsim_error *error)
{
    int which = table_at(input_name(input));
    if (which < 0) {
        error_input(error, "this is not one of PAI's tables of jobs, tasks or sensors");
        return error_remedy(error, "keep their published names, such as pai_job_table.csv");
    }
    if (!reading->state) {
        struct pai fresh = {.job_names = names_create(reading->scratch),
                            .task_keys = names_create(reading->scratch)};
        reading->state = arena_copy(reading->scratch, &fresh, 1, sizeof fresh);
    }
    struct pai *pai = reading->state;
    if (pai->was_read[which]) { /* as when an archive lies beside what was unpacked from it */
        text_note(reading->trace->arena, &reading->trace->warnings,
                  "%s was not used: %s was read from another file", input_name(input),
                  TABLES[which].name);
        return true;
    }
    pai->was_read[which] = true;
    return read_table(reading, input, which, error);
}

const struct reader pai_reader = {"pai", pai_detect, pai_read, pai_join};
