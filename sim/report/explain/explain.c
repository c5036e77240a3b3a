#include "report/explain/explain.h"

#include "base/error.h"
#include "base/folder.h"
#include "base/json_reader.h"
#include "report/explain/job_rows.h"
#include "study/results/envelope.h"
#include "study/results/results.h"
#include "study/results/typed.h"
#include "traces/table/cell.h"

#include <string.h>
#include <unistd.h>

enum { STORY_FORMAT = 1 };

#define JOB(member) offsetof(struct told_job, member)
#define PLACE(member) offsetof(struct told_place, member)

static const struct job_column JOB_COLUMNS[] = {
    {"user", JOB(user)},
    {"team", JOB(team)},
    {"partition", JOB(partition)},
    {"class", JOB(job_class)},
    {"gpus", JOB(gpus), true},
    {"duration", JOB(duration), true},
    {"submit", JOB(submit), true},
    {"start", JOB(start), true},
    {"end", JOB(end), true},
    {"outcome", JOB(outcome)},
    {"cause", JOB(cause)},
    {"wait", JOB(wait), true},
    {"wait_quota", JOB(waited[REASON_QUOTA]), true},
    {"wait_capacity", JOB(waited[REASON_CAPACITY]), true},
    {"wait_restricted", JOB(waited[REASON_RESTRICTED]), true},
    {"wait_fragmentation", JOB(waited[REASON_FRAGMENTATION]), true},
    {"wait_order", JOB(waited[REASON_ORDER]), true},
    {"run", JOB(run), true},
    {"evictions", JOB(evictions), true},
    {"expiries", JOB(expiries), true},
    {"gpu_hours", JOB(gpu_hours), true},
    {"busy_gpu_hours", JOB(busy_gpu_hours), true},
    {"lost_gpu_hours", JOB(lost_gpu_hours), true},
    {"held", JOB(held), true, .may_lack = true},
    {"left_waiting", JOB(left_waiting), .may_lack = true},
    {0},
};

static const struct job_column RUN_COLUMNS[] = {
    {"start", PLACE(start), true}, {"end", PLACE(end), true},
    {"ended_by", PLACE(ended_by)}, {"node", PLACE(node)},
    {"gpus", PLACE(gpus), true},   {"devices", PLACE(devices)},
    {"slice", PLACE(slice)},       {0},
};

/* The first columns are the same on every node of a run. */
enum { RUN_SHARES = 3 };

struct source {
    struct arena *arena;
    const char *folder, *job;
    fsim_error *error;
};

static bool names_a_folder(const char *label)
{
    return label && *label && *label != '.' && !strchr(label, '/');
}

static bool has_labels(const struct results *results)
{
    EACH_POLICY (results, policy)
        if (!names_a_folder(policy->label))
            return false;
    return results->policies.count;
}

static const struct results *read_results(const struct source *source)
{
    const char *path = arena_format(source->arena, "%s/results.json", source->folder);
    struct json_reader reader = {source->arena, source->error};
    const struct results *results;
    if (!folder_exists(source->folder) || access(path, F_OK))
        error_input(source->error, "%s is not a folder with a results.json", source->folder);
    else if (!json_reader_load(&reader, path) || !results_check_format(&reader))
        return NULL;
    else if (has_labels(results = results_read(source->arena, reader.root)))
        return results;
    else
        error_input(source->error, "%s does not hold the policies of a comparison", path);
    error_remedy(source->error, "name the folder that 'fleetsim compare -o DIR' wrote");
    return NULL;
}

static bool choose_labels(const struct source *source, const struct results *results,
                          text_list *labels)
{
    text_list known = {0};
    EACH_POLICY (results, policy)
        PUSH(source->arena, known, policy->label);
    for (size_t i = 0; i < labels->count; i++)
        if (!policy_labelled(results, labels->items[i]))
            return text_unknown(source->error, "policy", labels->items[i], &known);
    *labels = labels->count ? *labels : known;
    return true;
}

/* runs.csv has a row for each node of a run, one after another. */
static void add_runs(struct arena *arena, const struct told_place *places, size_t count,
                     struct told_policy *policy)
{
    for (size_t i = 0; i < count; i++) {
        if (!i || places[i].start != places[i - 1].start || places[i].end != places[i - 1].end)
            PUSH(arena, policy->runs, (struct told_run){&places[i]});
        policy->runs.items[policy->runs.count - 1].place_count++;
    }
}

static bool read_file(const struct source *source, const char *label, const char *name,
                      struct job_rows *rows)
{
    return job_rows_read(source->arena,
                         arena_format(source->arena, "%s/%s/%s", source->folder, label, name),
                         source->job, rows, source->error);
}

static bool read_policy(struct source *source, struct told_policy *policy)
{
    struct job_rows jobs = {JOB_COLUMNS, sizeof(struct told_job)};
    struct job_rows places = {RUN_COLUMNS, sizeof(struct told_place)};
    bool read = read_file(source, policy->label, "jobs.csv", &jobs);
    if (read && !jobs.count && source->job[cell_id_length(source->job)]) { /* 11.0, for 11 */
        source->job = cell_id(arena_text(source->arena, source->job));
        read = read_file(source, policy->label, "jobs.csv", &jobs);
    }
    if (read && !jobs.count) {
        error_input(source->error, "there is no job '%s' in %s/%s/jobs.csv", source->job,
                    source->folder, policy->label);
        return error_remedy(
            source->error,
            "give a job_id of that file; 'fleetsim inspect' says which rows were dropped");
    }
    if (!read || !read_file(source, policy->label, "runs.csv", &places))
        return false;
    policy->jobs = jobs.items;
    policy->job_count = jobs.count;
    add_runs(source->arena, places.items, places.count, policy);
    return true;
}

const struct story *explain_read(struct arena *arena, const char *folder, const char *job,
                                 const text_list *labels, fsim_error *error)
{
    struct source source = {arena, folder, job, error};
    text_list chosen = *labels;
    const struct results *results = read_results(&source);
    if (!results || !choose_labels(&source, results, &chosen))
        return NULL;
    struct story *story = NEW(arena, struct story);
    *story = (struct story){job, results->about};
    for (size_t i = 0; i < chosen.count; i++) {
        struct told_policy policy = {chosen.items[i], policy_labelled(results, chosen.items[i])};
        if (!read_policy(&source, &policy))
            return NULL;
        PUSH(arena, story->policies, policy);
    }
    return story;
}

static void describe_policy(const struct told_policy *policy, cJSON *object)
{
    json_add_text(object, "label", policy->label);
    cJSON *kept_free = json_add_object(object, "kept_free_gpus");
    for (int reason = 0; reason < REASON_COUNT; reason++)
        json_add_number(kept_free, REASON_NAMES[reason], policy->result->kept_free[reason]);
    cJSON *jobs = json_add_array(object, "jobs");
    for (size_t i = 0; i < policy->job_count; i++)
        job_row_describe(JOB_COLUMNS, SIZE_MAX, &policy->jobs[i], json_add_object(jobs, NULL));
    cJSON *runs = json_add_array(object, "runs");
    for (size_t i = 0; i < policy->runs.count; i++) {
        struct told_run run = policy->runs.items[i];
        cJSON *entry = json_add_object(runs, NULL);
        job_row_describe(RUN_COLUMNS, RUN_SHARES, run.places, entry);
        cJSON *places = json_add_array(entry, "places");
        for (size_t at = 0; at < run.place_count; at++)
            job_row_describe(RUN_COLUMNS + RUN_SHARES, SIZE_MAX, &run.places[at],
                             json_add_object(places, NULL));
    }
}

const cJSON *explain_document(struct arena *arena, const struct story *story)
{
    const struct preamble *about = story->about;
    cJSON *document = document_create(arena, STORY_FORMAT);
    json_add_text(document, "job_id", story->job_id);
    json_add_text(document, "unit", about->unit);
    json_add_text(document, "signal", about->trace.signal);
    json_add_bool(document, "synthetic", about->trace.synthetic);
    json_add_bool(document, "unix_time", about->window.has_dates);
    if (about->validation.verdict)
        json_add_text(json_add_object(document, "validation"), "verdict",
                      about->validation.verdict);
    cJSON *policies = json_add_array(document, "policies");
    for (size_t i = 0; i < story->policies.count; i++)
        describe_policy(&story->policies.items[i], json_add_object(policies, NULL));
    return document;
}
