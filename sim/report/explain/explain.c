#include "report/explain/explain.h"

#include "base/error.h"
#include "base/folder.h"
#include "base/json_reader.h"
#include "report/explain/job_rows.h"
#include "study/results/envelope.h"
#include "study/results/figures.h"
#include "study/results/preamble.h"
#include "study/results/results.h"
#include "traces/table/cell.h"

#include <string.h>
#include <unistd.h>

enum { STORY_FORMAT = 1 };

static const struct job_column JOB_COLUMNS[] = {
    {"user"},
    {"team"},
    {"partition"},
    {"class"},
    {"gpus", true},
    {"duration", true},
    {"submit", true},
    {"start", true},
    {"end", true},
    {"outcome"},
    {"cause"},
    {"wait", true},
    {"wait_quota", true},
    {"wait_capacity", true},
    {"wait_restricted", true},
    {"wait_fragmentation", true},
    {"wait_order", true},
    {"run", true},
    {"evictions", true},
    {"expiries", true},
    {"gpu_hours", true},
    {"busy_gpu_hours", true},
    {"lost_gpu_hours", true},
    {0},
};

/* The first columns are the same on every node of a stretch. */
enum { RUN_SHARES = 3 };

static const struct job_column RUN_COLUMNS[] = {
    {"start", true}, {"end", true}, {"ended_by"}, {"node"},
    {"gpus", true},  {"devices"},   {"slice"},    {0},
};

struct source {
    struct arena *arena;
    const char *folder, *job;
    fsim_error *error;
};

static bool names_a_folder(const char *label)
{
    return label && *label && *label != '.' && !strchr(label, '/');
}

static bool has_labels(const cJSON *results)
{
    const cJSON *policies = json_get(results, "policies");
    const cJSON *policy;
    cJSON_ArrayForEach (policy, policies)
        if (!names_a_folder(json_text(policy, "label")))
            return false;
    return cJSON_IsArray(policies) && policies->child;
}

static const cJSON *read_results(const struct source *source)
{
    const char *path = arena_format(source->arena, "%s/results.json", source->folder);
    struct json_reader reader = {source->arena, source->error};
    if (!folder_exists(source->folder) || access(path, F_OK))
        error_input(source->error, "%s is not a folder with a results.json", source->folder);
    else if (!json_reader_load(&reader, path) || !results_check_format(&reader))
        return NULL;
    else if (has_labels(reader.root))
        return reader.root;
    else
        error_input(source->error, "%s does not hold the policies of a comparison", path);
    error_remedy(source->error, "name the folder that 'fleetsim compare -o DIR' wrote");
    return NULL;
}

static bool choose_labels(const struct source *source, const cJSON *results, text_list *labels)
{
    text_list known = {0};
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(results, "policies"))
        PUSH(source->arena, known, json_text(policy, "label"));
    for (size_t i = 0; i < labels->count; i++)
        if (!results_policy(results, labels->items[i]))
            return text_unknown(source->error, "policy", labels->items[i], &known);
    *labels = labels->count ? *labels : known;
    return true;
}

/* runs.csv has a row for each node of a stretch, one after another. */
static void add_runs(const cJSON *rows, cJSON *entry)
{
    cJSON *runs = json_add_array(entry, "runs");
    cJSON *run = NULL;
    for (const cJSON *row = rows->child; row; row = row->next) {
        if (json_number(run, "start") != json_number(row, "start") ||
            json_number(run, "end") != json_number(row, "end")) {
            run = json_add_object(runs, NULL);
            for (const struct job_column *column = RUN_COLUMNS; column < RUN_COLUMNS + RUN_SHARES;
                 column++)
                json_add_copy(run, column->name, json_get(row, column->name));
            json_add_array(run, "places");
        }
        cJSON *place = json_add_object(json_get(run, "places"), NULL);
        for (const struct job_column *column = RUN_COLUMNS + RUN_SHARES; column->name; column++)
            json_add_copy(place, column->name, json_get(row, column->name));
    }
}

static cJSON *read_file(const struct source *source, const char *label, const char *name,
                        const struct job_column *columns)
{
    return job_rows_read(source->arena,
                         arena_format(source->arena, "%s/%s/%s", source->folder, label, name),
                         columns, source->job, source->error);
}

static bool add_policy(struct source *source, const char *label, cJSON *policies)
{
    const cJSON *jobs = read_file(source, label, "jobs.csv", JOB_COLUMNS);
    if (jobs && !jobs->child && source->job[cell_id_length(source->job)]) { /* 11.0, for 11 */
        source->job = cell_id(arena_text(source->arena, source->job));
        jobs = read_file(source, label, "jobs.csv", JOB_COLUMNS);
    }
    if (jobs && !jobs->child) {
        error_input(source->error, "there is no job '%s' in %s/%s/jobs.csv", source->job,
                    source->folder, label);
        return error_remedy(
            source->error,
            "give a job_id of that file; 'fleetsim inspect' says which rows were dropped");
    }
    const cJSON *runs = jobs ? read_file(source, label, "runs.csv", RUN_COLUMNS) : NULL;
    if (!runs)
        return false;
    cJSON *policy = json_add_object(policies, NULL);
    json_add_text(policy, "label", label);
    json_add_copy(policy, "jobs", jobs);
    add_runs(runs, policy);
    return true;
}

const cJSON *explain_read(struct arena *arena, const char *folder, const char *job,
                          const text_list *labels, fsim_error *error)
{
    struct source source = {arena, folder, job, error};
    text_list chosen = *labels;
    const cJSON *results = read_results(&source);
    if (!results || !choose_labels(&source, results, &chosen))
        return NULL;
    cJSON *story = document_create(arena, STORY_FORMAT);
    json_add_text(story, "job_id", job);
    json_add_text(story, "unit", preamble_read(arena, results)->unit);
    json_add_text(story, "signal", json_text(json_get(results, "trace"), "signal"));
    json_add_bool(story, "synthetic", cJSON_IsTrue(figure_at(results, "trace.synthetic")));
    json_add_bool(story, "unix_time", cJSON_IsTrue(figure_at(results, "window.unix_time")));
    if (json_text(json_get(results, "validation"), "verdict"))
        json_add_text(json_add_object(story, "validation"), "verdict",
                      json_text(json_get(results, "validation"), "verdict"));
    cJSON *policies = json_add_array(story, "policies");
    for (size_t i = 0; i < chosen.count; i++)
        if (!add_policy(&source, chosen.items[i], policies))
            return NULL;
    return story;
}
