#include "study/validate/calibrate.h"

#include "base/datetime.h"
#include "base/error.h"
#include "study/results/envelope.h"
#include "study/results/results.h"
#include "traces/cluster/infer/infer.h"
#include "traces/cluster/infer/room.h"
#include "traces/period.h"

#include <string.h>

enum { CALIBRATION_FORMAT = 1 };

struct calibrating {
    struct arena *arena;
    struct study study;
    struct policy_set baseline;
    const struct progress *progress;
    fsim_error *error;
};

/* Half of it, and whole weeks if it has them, so that weekends weigh as they usually do. */
static fsim_time length_to_fit(fsim_span period)
{
    fsim_time half = (period.to - period.from) / 2;
    return half < WEEK ? half / FSIM_SECOND * FSIM_SECOND : (half + WEEK / 2) / WEEK * WEEK;
}

static const struct study *study_within(const struct calibrating *calibrating, fsim_span window)
{
    struct study *study = arena_copy(calibrating->arena, &calibrating->study, 1, sizeof *study);
    study->window = window;
    study->window_kind = WINDOW_STATED;
    return study;
}

static const struct comparison *run_trial(const struct calibrating *calibrating,
                                          struct trial *trial)
{
    const struct comparison *comparison =
        compare_run(calibrating->arena, study_within(calibrating, trial->window),
                    &calibrating->baseline, NULL, calibrating->progress, calibrating->error);
    if (comparison) {
        struct recorded recorded = recorded_waits(calibrating->arena, comparison);
        trial->brief = validation_brief(comparison, 0, &recorded);
    }
    return comparison;
}

static bool run_forecast(struct calibrating calibrating, struct calibration *calibration)
{
    const struct cluster *cluster = calibrating.study.cluster;
    struct cluster *blind = arena_copy(calibrating.arena, cluster, 1, sizeof *cluster);
    memset(&blind->outages, 0, sizeof blind->outages);
    for (size_t i = 0; i < cluster->outages.count; i++)
        if (!cluster->outages.items[i].inferred)
            PUSH(calibrating.arena, blind->outages, cluster->outages.items[i]);
    calibrating.study.cluster = blind;
    calibration->forecast = calibration->held_out;
    return !calibration->inferred_outages || run_trial(&calibrating, &calibration->forecast);
}

static bool has_start_in(const struct trace *trace, fsim_span window)
{
    for (size_t i = 0; i < trace->jobs.count; i++)
        if (trace->jobs.items[i].start != TIME_UNKNOWN &&
            fsim_submitted_in(window, trace->jobs.items[i].submit))
            return true;
    return false;
}

static bool divide(const struct study *study, struct calibration *calibration, fsim_error *error)
{
    fsim_span period = span_overlap(study->window, trace_submits(study->trace));
    fsim_time middle = period.from + length_to_fit(period);
    calibration->fitted.window = (fsim_span){period.from, middle - 1};
    calibration->held_out.window = (fsim_span){middle, period.to};
    if (!room_is_recorded(study->trace)) {
        error_input(error, "too few of the jobs have a recorded start to calibrate on");
        return error_remedy(error, "supply a start column, as sacct's Start");
    }
    if (has_start_in(study->trace, calibration->fitted.window) &&
        has_start_in(study->trace, calibration->held_out.window))
        return true;
    error_input(error, "one half of the window has no jobs, so none can be held out");
    return error_remedy(error, "give a longer trace, or another --window");
}

static cJSON *container(cJSON *file, const char *key, cJSON *(*add)(cJSON *, const char *))
{
    return json_get(file, key) ? json_get(file, key) : add(file, key);
}

/* Results repeat `not_modelled`, so a guess does not pass for the site's word once it is a file. */
static const cJSON *write_file(const struct calibrating *calibrating)
{
    const struct cluster *cluster = calibrating->study.cluster;
    const char *guess = calibrating->baseline.guess.stack;
    cJSON *file = json_own(calibrating->arena, cJSON_Duplicate(cluster->document, true));
    if (!cluster->path)
        json_add_text(
            container(file, "not_modelled", json_add_array), NULL,
            "hardware that the trace does not show, since the nodes were inferred from it");
    if (guess) {
        json_add_text(container(file, "policies", json_add_object), "today", guess);
        json_add_text(container(file, "not_modelled", json_add_array), NULL,
                      "the site's own policy, since 'today' is a guess from the recorded waits");
    }
    return file;
}

static double recorded_mean(const struct trial *trial)
{
    return trial->brief.all.recorded.figures[HEADLINE_WAIT_MEAN];
}

const struct calibration *calibration_make(struct arena *arena, const struct study *study,
                                           const struct progress *progress, fsim_error *error)
{
    struct calibration *calibration = NEW(arena, struct calibration);
    struct calibrating *calibrating = NEW(arena, struct calibrating);
    *calibrating = (struct calibrating){arena, *study, .progress = progress, error};
    const struct cluster *cluster = study->cluster;
    if (!divide(study, calibration, error) ||
        (cluster->path && !(cluster = cluster_infer_outages(arena, study->trace, cluster, error))))
        return NULL;
    calibrating->study.cluster = cluster;
    calibration->inferred_outages = cluster_inferred_outages(cluster);
    if (!policy_set_of_baseline(arena, study_within(calibrating, calibration->fitted.window),
                                &calibrating->baseline, error))
        return NULL;
    const struct comparison *fit = run_trial(calibrating, &calibration->fitted);
    if (!fit || !run_trial(calibrating, &calibration->held_out) ||
        !run_forecast(*calibrating, calibration))
        return NULL;
    calibration->results = results_read(arena, results_document(arena, fit));
    calibration->file = write_file(calibrating);
    calibration->unchanged_error = validation_error(recorded_mean(&calibration->fitted),
                                                    recorded_mean(&calibration->held_out));
    calibration->ceilings = ceilings_find(arena, study->trace, cluster, study->window);
    return calibration;
}

static void put_trial(const struct trial *trial, cJSON *object)
{
    json_add_number(object, "from", time_in_seconds(trial->window.from));
    json_add_number(object, "to", time_in_seconds(trial->window.to));
    validation_put_brief(&trial->brief, object);
}

cJSON *calibration_document(struct arena *arena, const struct calibration *calibration)
{
    static const char *const TERMS[] = {"seed",         "replicas", "shake",   "overrun",
                                        "inputs",       "trace",    "cluster", "baseline_guessed",
                                        "baseline_fit", NULL};
    const cJSON *results = calibration->results->json;
    cJSON *document = document_create(arena, CALIBRATION_FORMAT);
    document_copy_keys(results, TERMS, document);
    document_copy_keys(calibration->results->policies.items->json,
                       (const char *const[]){"stack", "brief_stack", NULL}, document);
    json_add_number(document, "inferred_outages", (double)calibration->inferred_outages);
    put_trial(&calibration->fitted, json_add_object(document, "fitted"));
    put_trial(&calibration->held_out, json_add_object(document, "held_out"));
    put_trial(&calibration->forecast, json_add_object(document, "held_out_without_outages"));
    json_add_number(document, "same_as_before_error", calibration->unchanged_error);
    cJSON *ceilings = json_add_array(document, "ceilings");
    for (size_t i = 0; i < calibration->ceilings.count; i++) {
        const struct ceiling *ceiling = &calibration->ceilings.items[i];
        cJSON *entry = json_add_object(ceilings, NULL);
        json_add_text(entry, "user", ceiling->user);
        json_add_number(entry, ceiling->unit == CEILING_GPUS ? "gpus" : "jobs", ceiling->level);
        json_add_number(entry, "share", ceiling->share);
    }
    document_copy_keys(results, (const char *const[]){"assumptions", "warnings", NULL}, document);
    return document;
}
