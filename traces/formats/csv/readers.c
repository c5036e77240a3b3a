/* The native table or any other, and the published tables whose names alone would mislead. */
#include "traces/attempts.h"
#include "traces/formats/csv/jobs.h"
#include "traces/formats/csv/mapping.h"

#include <string.h>

static struct dialect dialect_of(const struct reading *reading, const char *head, map_entries *map)
{
    text_list given = settings_all(reading->file_scratch, reading->given, "map");
    fsim_error reported_on_reading;
    mapping_parse(reading->file_scratch, text_join(reading->file_scratch, &given, ","), map,
                  &reported_on_reading);
    struct dialect_hint hint = {reading->columns, mapping_knows, map, NULL};
    return dialect_detect(reading->file_scratch, head, &hint);
}

static bool has_columns(const struct reading *reading, const char *head, const char *names)
{
    text_list wanted = text_split(reading->file_scratch, names, ',');
    for (size_t i = 0; i < wanted.count; i++) {
        const char *last_word = strrchr(wanted.items[i], '_');
        if (!strcasestr(head, last_word ? last_word + 1 : wanted.items[i]))
            return false;
    }
    map_entries map = {0};
    struct dialect dialect = dialect_of(reading, head, &map);
    for (size_t i = 0; i < wanted.count; i++)
        if (dialect_column(&dialect, wanted.items[i]) < 0)
            return false;
    return true;
}

/* Two of the three fields that a job needs make it a job table, whose faults are then reported. */
static bool csv_detect(const struct reading *reading, const char *path, const char *head)
{
    (void)path;
    map_entries map = {0};
    struct dialect dialect = dialect_of(reading, head, &map);
    struct mapping mapping;
    fsim_error fault;
    const struct source *sources = mapping.sources;
    return mapping_bind(reading->file_scratch, &map, &dialect, &mapping, &fault) ||
           sources[FIELD_SUBMIT].present + sources[FIELD_DURATION].present +
                   sources[FIELD_GPUS].present >=
               2;
}

static bool csv_read(struct reading *reading, struct input *input, fsim_error *error)
{
    return job_table_read(reading, input, "", error);
}

static bool link_attempts(struct reading *reading, fsim_error *error)
{
    return attempts_link(reading->trace, error);
}

static bool helios_detect(const struct reading *reading, const char *path, const char *head)
{
    (void)path;
    return has_columns(reading, head, "vc,gpu_num,node_num,submit_time,duration,queue");
}

/* A virtual cluster is a tenant, and had nodes of its own. */
static bool helios_read(struct reading *reading, struct input *input, fsim_error *error)
{
    return job_table_read(reading, input, "team=vc,partition=vc", error);
}

static bool acme_detect(const struct reading *reading, const char *path, const char *head)
{
    (void)path;
    return has_columns(reading, head, "type,gpu_num,submit_time,start_time,end_time,gpu_time");
}

/* In Kalos `duration` counts from the submit time, so the run is taken from start to end. */
static bool acme_read(struct reading *reading, struct input *input, fsim_error *error)
{
    return job_table_read(reading, input, "duration=", error);
}

static bool openb_detect(const struct reading *reading, const char *path, const char *head)
{
    (void)path;
    return has_columns(reading, head, "num_gpu,gpu_milli,creation_time,scheduled_time");
}

static bool openb_read(struct reading *reading, struct input *input, fsim_error *error)
{
    return job_table_read(
        reading, input,
        "job_id=name,name=,submit=creation_time,start=scheduled_time,"
        "end=deletion_time,gpus=num_gpu*gpu_milli/1000,nodes=1,"
        "cpus=cpu_milli/1000,mem_gb=memory_mib,gpu_model=gpu_spec,state=pod_phase",
        error);
}

const struct reader csv_reader = {"csv", csv_detect, csv_read, link_attempts};
const struct reader helios_reader = {"helios", helios_detect, helios_read, link_attempts};
const struct reader acme_reader = {"acme", acme_detect, acme_read, link_attempts};
const struct reader openb_reader = {"openb", openb_detect, openb_read, link_attempts};
